package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// kind is what a job runs.
type kind string

const (
	taskJob   kind = "task"
	replayJob kind = "replay"
	testsJob  kind = "tests"
	sheetJob  kind = "sheet"
	recordJob kind = "record"
	// exploration is only ever a past run, of the command.
	exploration kind = "exploration"
)

// mostGestures may wait for a slow page before the person's next ones do.
const mostGestures = 64

// job is the one thing that the server runs. It is the agent.Person of its runs.
type job struct {
	*stateStore
	// takeover is set while there is a browser that the person can have.
	takeover remote.Takeover
	end      context.CancelFunc
	ended    chan struct{}
}

// start has a job run in the background, in place of one that has ended.
func (s *Server) start(k kind, title string, run func(context.Context, *job)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now, _ := s.stateStore.peek(); now.Working {
		return refuse("fovea is still working on %q; let that end, or stop it", guard.Line(now.Title, 60))
	}
	s.job.close()
	if err := s.life.Err(); err != nil {
		return err
	}
	ctx, end := context.WithCancel(s.life)
	j := &job{stateStore: s.stateStore, end: end, ended: make(chan struct{})}
	j.update(func(now *state) {
		*now = state{Job: now.Job + 1, Kind: k, Title: title, Working: true, Since: time.Now(), IsOnly: s.isOnly}
	})
	s.job = j
	go func() {
		defer close(j.ended)
		run(ctx, j)
	}()
	return nil
}

// close returns once the job, if there is one, has saved its run and closed its browser.
func (j *job) close() {
	if j != nil {
		j.end()
		<-j.ended
	}
}

func (s *Server) closeJob() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.job.close()
}

// finish closes the browser that a task has left open.
func (s *Server) finish(context.Context, nothing) error {
	if now, _ := s.stateStore.peek(); now.Working {
		return refuse("stop the task first")
	}
	s.closeJob()
	return nil
}

// config returns the settings of a new run. Unless it can do without a model, it needs one.
func (s *Server) config(ctx context.Context, needsModel bool) (agent.Config, error) {
	config := s.options.Config
	var ready bool
	if config.Model, ready = s.account.model(ctx); needsModel && !ready {
		return config, refuse("no model is connected yet; connect one in Settings")
	}
	config.Out = history.NewDir(s.runsDir)
	// A file that cannot be read may hold a list of sites or a limit on cost, so nothing runs without it.
	saved, err := s.account.saved.load()
	return saved.Limits.applied(config), err
}

// secretsIn returns the secrets that a task names. The others would be bound to its start page too.
func secretsIn(task string, all []guard.Secret) []guard.Secret {
	return slices.DeleteFunc(slices.Clone(all), func(secret guard.Secret) bool { return !strings.Contains(task, secret.String()) })
}

// withReserve adds the secrets that a follow-up may yet name.
func withReserve(named, all []guard.Secret) []guard.Secret {
	given := slices.Clone(named)
	for _, secret := range all {
		if len(secretsIn(secret.String(), named)) == 0 {
			given = append(given, secret.InReserve())
		}
	}
	return given
}

// watched has a run show on the stateStore, and obey it.
func (j *job) watched(config agent.Config) agent.Config {
	config.Hold = j.hold
	config.OnProgress = func(doing string) { j.update(func(s *state) { s.Doing = inWindowWords(doing) }) }
	config.OnWarning = func(text string) { j.update(func(s *state) { s.add(entry{Kind: "warning", Title: text}) }) }
	config.OnScreen = func(look browser.Screen) { j.update(func(s *state) { s.showLook(look) }) }
	return config
}

// work runs one stretch of work, which the person can stop, and shows the ending that it returns.
func (j *job) work(ctx context.Context, do func(context.Context) (entry, []link)) {
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	j.update(func(s *state) {
		s.interrupt = interrupt
		s.setWish(s.Wish)
	})
	ending, links := do(ctx)
	j.update(func(s *state) {
		ending.Kind, ending.Seconds = "ending", time.Since(s.Since).Seconds()
		if s.Wish == stop && ending.Status == string(history.Stopped) {
			ending.Text = "you stopped it"
		}
		s.add(ending)
		s.Working, s.Doing, s.Plan, s.SecondsLeft = false, "", nil, 0
		s.Status, s.Links, s.Seconds = history.Status(ending.Status), links, s.Seconds+ending.Seconds
		if s.Wish != takeOver || !s.Open {
			s.Wish = goOn
		}
	})
}

// failure is the ending of work that could not be done.
func failure(ctx context.Context, err error) entry {
	if ctx.Err() != nil {
		return entry{Status: string(history.Stopped), Text: "interrupted"}
	}
	return entry{Status: string(history.Errored), Text: err.Error()}
}

func reportLink(dir string) []link {
	if dir == "" {
		return nil
	}
	return []link{{Label: "Report", File: history.ReportFile, IsReport: true}}
}

func downloadLinks(paths []string) (links []link) {
	for _, path := range paths {
		links = append(links, link{Label: filepath.Base(path), File: history.DownloadsDir + "/" + filepath.Base(path)})
	}
	return links
}

// hold is agent.Config.Hold.
func (j *job) hold(ctx context.Context) (touched bool, err error) {
	if now, _ := j.peek(); now.Wish == goOn {
		return false, nil
	}
	j.update(func(s *state) { s.Held = true })
	defer j.update(func(s *state) { s.Held = false })
	return j.await(ctx, j.takeover, func(s state) bool { return s.Wish == goOn })
}

// await waits until the state is as wanted. Meanwhile the person may have the browser, if one is given.
func (j *job) await(ctx context.Context, takeover remote.Takeover, wanted func(state) bool) (touched bool, err error) {
	for ctx.Err() == nil {
		now, changed := j.peek()
		switch {
		case now.Wish == takeOver && takeover != nil:
			if touched, err = true, j.lend(ctx, takeover); err != nil {
				return touched, err
			}
		case wanted(now):
			return touched, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return touched, context.Cause(ctx)
}

func (j *job) lend(ctx context.Context, takeover remote.Takeover) error {
	ctx, takeBack := context.WithCancel(ctx)
	defer takeBack()
	seat := j.seat(takeBack)
	defer j.leave()
	j.update(func(s *state) {
		s.setWish(s.Wish) // It may have been withdrawn just now.
		s.takenDuring = s.Prompt
		s.add(entry{Kind: "note", Title: "You took over. A password that you type is kept in no file."})
	})
	return takeover(ctx, seat)
}
