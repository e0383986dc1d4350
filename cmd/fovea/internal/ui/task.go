package ui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	longestTask      = 20_000
	longestReference = 1000
	// mostCollected items are shown with an ending. The report has them all.
	mostCollected = 50
)

type taskRequest struct {
	Task, URL string
	// Values are those of the task's parameters.
	Values map[string]string
	// Files name those that the person has attached, for the task to upload.
	Files []string
}

// taskStarted lists the parameters or secrets that still need a value. With none, the job has started.
type taskStarted struct {
	Missing []string `json:"missing"`
	// Files are those that a replay uploads, and has not been given.
	Files []string `json:"files"`
}

func checkTask(task string) error {
	switch {
	case strings.TrimSpace(task) == "":
		return refuse("say what fovea should do")
	case len(task) > longestTask:
		return refuse("the task has %d bytes, and at most %d fit; shorten it", len(task), longestTask)
	}
	return nil
}

// startPage completes an address as it was typed, which may be empty.
func startPage(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	address, err := guard.NormalizeURL(typed)
	if err == nil {
		err = (*guard.Hosts)(nil).CheckNavigation(address)
	}
	if err != nil {
		return "", agent.BadInput(err)
	}
	return address, nil
}

func (s *Server) startTask(ctx context.Context, r taskRequest) (taskStarted, error) {
	config, err := s.config(ctx, true)
	if err != nil {
		return taskStarted{}, err
	}
	config.Secrets = withReserve(r.namedSecrets(config.Secrets), config.Secrets)
	text, address, missing := r.filled(config.Secrets)
	if len(missing) > 0 {
		return taskStarted{Missing: missing}, nil
	}
	if err := checkTask(text); err != nil {
		return taskStarted{}, err
	}
	if config.URL, err = startPage(address); err != nil {
		return taskStarted{}, err
	}
	if config.Browser.Files, err = s.withAttached(config.Browser.Files, r.Files); err != nil {
		return taskStarted{}, err
	}
	return taskStarted{}, s.start(taskJob, text, func(ctx context.Context, j *job) {
		(&conversation{job: j, config: config}).run(ctx, text, nil)
	})
}

// withAttached adds the paths of files that have been uploaded to the page, in place of any of the same name.
func (s *Server) withAttached(paths, names []string) ([]string, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return slices.Contains(names, filepath.Base(path)) })
	for _, name := range names {
		path, err := s.chosenPath(name)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// followUp is a task that waits for the job to take it, with the model that was connected when it was given.
type followUp struct {
	task  string
	model model.Config
}

func (s *Server) followUp(ctx context.Context, r taskRequest) (taskStarted, error) {
	config, noModel := s.config(ctx, true)
	text, _, missing := r.filled(s.options.Config.Secrets)
	if len(missing) > 0 {
		return taskStarted{Missing: missing}, nil
	}
	if err := checkTask(text); err != nil {
		return taskStarted{}, err
	}
	return taskStarted{}, s.stateStore.try(func(s *state) error {
		if s.Working || !s.Open {
			return refuse("a follow-up needs a task that has ended, and its browser still open")
		}
		if noModel != nil {
			return noModel
		}
		s.next, s.Working, s.Since = &followUp{text, config.Model}, true, time.Now()
		s.setWish(goOn)
		return nil
	})
}

// conversation is a task and its follow-ups, in one browser and one run folder.
type conversation struct {
	*job
	config  agent.Config
	session *remote.Session
	// asked, outcome and err are those of the last task.
	asked    string
	outcome  agent.Outcome
	err      error
	lastStep history.Step
	// earlier say how the tasks before it ended.
	earlier []string
	// collected counts what the task in hand has collected, of which items are the first.
	collected int
	items     []line
}

// run returns when ctx ends or the browser has gone. again is set if the first task is a replay.
func (t *conversation) run(ctx context.Context, first string, again *replay.Job) {
	t.config, t.asked = t.watched(t.config), first
	t.config.Person, t.config.OnStep = t.job, t.noteStep
	t.work(ctx, func(ctx context.Context) (entry, []link) {
		if t.session, t.err = remote.Open(ctx, first, t.config); t.err != nil {
			return failure(ctx, t.err), nil
		}
		t.takeover = t.session.Lend
		t.update(func(s *state) { s.Open, s.dir = true, t.session.Dir() })
		if again == nil {
			t.outcome, t.err = t.session.Do(ctx, remote.Task{Text: first})
		} else {
			t.outcome, t.err = again.Do(ctx, t.session.Session)
		}
		return t.ending()
	})
	if t.session == nil {
		return
	}
	for open := true; open && !errors.Is(t.err, browser.ErrGone); {
		open = t.followUp(ctx)
	}
	if len(t.earlier) > 0 { // The run bears the first task's name, and the last one's ending.
		t.outcome.Reason = fmt.Sprintf("the follow-up %q ended so: %s. Before it, %s", guard.Line(t.asked, longestCaption), t.outcome.Reason, strings.Join(t.earlier, "; "))
	}
	result, err := t.session.Close(t.outcome, t.err)
	t.update(func(s *state) {
		if err != nil && t.err == nil {
			s.add(entry{Kind: "warning", Title: err.Error()})
		}
		s.Working, s.Open, s.Wish, s.Usage = false, false, goOn, result.Usage
		s.Links = append(downloadLinks(result.Downloads), reportLink(result.RunDir)...)
	})
}

// followUp waits for the next task and does it. It reports false if none can come.
func (t *conversation) followUp(ctx context.Context) bool {
	_, _ = t.await(ctx, t.takeover, func(s state) bool { return s.next != nil }) // A task that has been accepted meets the same failure.
	var next *followUp
	t.update(func(s *state) { next, s.next, s.Open = s.next, nil, s.next != nil })
	if next == nil {
		return false
	}
	before := t.asked
	t.asked, t.earlier = next.task, append(t.earlier, endedSo(before, t.outcome))
	t.update(func(s *state) {
		s.add(entry{Kind: "task", Title: t.asked})
	})
	// The model remembers nothing of an earlier task, to which "the same for May" may refer.
	task := remote.Task{LooksFirst: true, Text: t.asked, Background: fmt.Sprintf("(For reference only, the task before this one was %q, and its answer %q.)",
		guard.Line(before, longestReference), guard.Line(t.outcome.Answer, longestReference))}
	t.collected, t.items = 0, nil
	t.session.ForgetCollected() // Its list is whole, whatever an earlier one had.
	t.work(ctx, func(ctx context.Context) (entry, []link) {
		// The earlier answer may quote a page, which must not call up a secret.
		if err := errors.Join(t.session.UseModel(next.model), t.session.Secrets().Admit(t.asked)); err != nil {
			t.outcome, t.err = agent.Outcome{Status: history.Errored, Reason: err.Error()}, err
		} else {
			t.outcome, t.err = t.session.Do(ctx, task)
		}
		return t.ending()
	})
	return true
}

func endedSo(task string, end agent.Outcome) string {
	switch task = strconv.Quote(guard.Line(task, longestCaption)); {
	case end.Status != history.Success:
		return task + " did not succeed"
	case end.Answer == "":
		return task + " succeeded"
	}
	return fmt.Sprintf("%s succeeded with %q", task, guard.Line(end.Answer, longestCaption))
}

func (t *conversation) noteStep(step history.Step) {
	for _, item := range step.Collected {
		if t.collected++; t.collected <= mostCollected {
			t.items = append(t.items, line{Text: guard.Line(item.Text, longestCaption)})
		}
	}
	t.lastStep = step
	t.update(func(s *state) {
		s.addStep(step)
		s.Done = step.Number
	})
}

func (t *conversation) ending() (entry, []link) {
	e := entry{Status: string(t.outcome.Status), Title: t.outcome.Answer, Text: t.lastStep.Reword(t.outcome.Reason), Lines: t.items}
	if more := t.collected - len(t.items); more > 0 {
		e.Lines = append(e.Lines, line{Text: fmt.Sprintf("and %d more, which are in the report", more)})
	}
	// A task that succeeded has waited for its downloads. Of any other, the whole files are listed.
	return e, downloadLinks(t.session.Downloads())
}
