package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/history"
)

// handwork is what the page shows beside the browser while a job needs the person's own hands.
type handwork struct {
	// Path is where a test is to be saved, and Unique the text that stands for {{unique}} in it.
	Path   string `json:"path"`
	Unique string `json:"unique"`
	// Row is the one that they enter, and Why is why it needs them.
	Row *fill.RowInHand `json:"row"`
	Why string          `json:"why"`
}

// seat gives the person the browser, until leave or the next wish but that to take over.
func (j *job) seat(takeBack context.CancelFunc) remote.Seat {
	gestures := make(chan gesture.Gesture, mostGestures)
	j.update(func(s *state) { s.Lent, s.takeBack, s.gestures = true, takeBack, gestures })
	return remote.Seat{Gestures: gestures, Show: func(view browser.View) { j.update(func(s *state) { s.show(view, nil) }) }}
}

func (j *job) leave() {
	j.update(func(s *state) {
		s.Lent, s.Screen.Dialog, s.Screen.Offer, s.Screen.Refusal, s.Hand.Row = false, nil, nil, "", nil
	})
}

// pageGesture is a gesture with the file that it is about: one that was uploaded, or one to write.
type pageGesture struct {
	gesture.Gesture
	File string `json:"file"`
}

func (s *Server) gesture(ctx context.Context, made []pageGesture) (err error) {
	gestures := make([]gesture.Gesture, len(made))
	for i, g := range made {
		switch gestures[i] = g.Gesture; {
		case g.File == "":
		case g.Kind == gesture.Choose:
			gestures[i].Path, err = s.chosenPath(g.File)
		case g.Kind == gesture.Finish:
			gestures[i].Path, err = newTestPath(g.File)
		}
		if err != nil {
			return err
		}
	}
	return s.stateStore.gesture(ctx, gestures)
}

// chosenPath is where a file that the person has chosen for a page is kept until fovea ends.
func (s *Server) chosenPath(name string) (string, error) {
	_, err := s.sheetPath(name)
	return filepath.Join(s.sheetsDir, ".chosen", name), err
}

func (s *Server) uploadChosen(w http.ResponseWriter, r *http.Request) { receive(w, r, s.chosenPath) }

// newTestPath reads a path as people type it, and makes sure that nothing is there.
func newTestPath(typed string) (string, error) {
	path, err := expanded(typed)
	if err != nil {
		return "", err
	}
	if filepath.Ext(path) == "" {
		path += ".yaml"
	}
	return path, suite.CheckNewPath(path)
}

// FreeTestPath returns a name for a recorded test that a folder does not have yet.
func FreeTestPath(dir string) string {
	for n := 1; ; n++ {
		path := filepath.Join(dir, strings.TrimSuffix("recorded-"+strconv.Itoa(n), "-1")+".yaml")
		if _, err := os.Stat(filepath.Dir(path)); err != nil || suite.CheckNewPath(path) == nil {
			return path
		}
	}
}

type recordRequest struct{ URL, Folder string }

func (s *Server) startRecording(ctx context.Context, r recordRequest) error {
	config, err := s.config(ctx, false)
	if err != nil {
		return err
	}
	if config.URL, err = startPage(r.URL); err != nil {
		return err
	} else if config.URL == "" {
		return refuse("give the page to begin on")
	}
	dir, err := absolute(cmp.Or(r.Folder, "."))
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	config.Secrets = withReserve(nil, config.Secrets)
	return s.record(config, FreeTestPath(dir), func(suite.Saved, error) {})
}

// ServeRecording is Serve for one test that the person records, and ends with that.
func (s *Server) ServeRecording(ctx context.Context, path string) (saved suite.Saved, failure error) {
	config := s.options.Config
	config.Out = history.NewDir(s.runsDir)
	err := s.serve(ctx, func() error {
		return s.record(config, path, func(result suite.Saved, err error) { saved, failure = result, err })
	})
	return saved, errors.Join(failure, err)
}

func (s *Server) record(config agent.Config, path string, ended func(suite.Saved, error)) error {
	return s.start(recordJob, "Recording a test", func(ctx context.Context, j *job) {
		config = j.watched(config)
		config.OnStep = j.noteDeed
		j.work(ctx, func(ctx context.Context) (entry, []link) {
			defer j.leave()
			saved, err := suite.Record(ctx, suite.Recording{
				Config: config, Path: path, Seat: j.seat(func() {}),
				OnBegin: func(unique string) { j.update(func(s *state) { s.Hand = handwork{Path: path, Unique: unique} }) },
				OnCheck: func(step suite.Step) {
					j.update(func(s *state) { s.add(entry{Kind: "check", Title: string(step.Kind) + ": " + step.Text}) })
				},
			})
			ended(saved, err)
			switch {
			case errors.Is(err, suite.ErrDiscarded):
				return entry{Status: string(history.Stopped), Text: err.Error()}, nil
			case saved.Path == "":
				return failure(ctx, err), nil
			}
			return entry{Status: string(history.Success), Title: "Saved as " + saved.Path, Text: strings.Join(Advice(saved), "\n")}, nil
		})
	})
}

// Advice says what to know of a test that has been recorded, and how to run it.
func Advice(saved suite.Saved) []string {
	advice := saved.Warnings
	if saved.Checks == 0 {
		advice = append(advice, "It has no check, so it fails only if a step cannot be done.")
	}
	if len(saved.Secrets) > 0 {
		advice = append(advice, fmt.Sprintf("The password is in no file. Before you run the test, set %s in the environment or in .env; fovea ui asks for it.", strings.Join(saved.Secrets, " and ")))
	}
	return append(advice, fmt.Sprintf("Keep %s beside it. To run it: fovea test --frozen %s", filepath.Base(saved.Recordings), saved.Path))
}

// noteDeed gives a line to what the person has done, and leaves the rest of the steps to addStep.
func (j *job) noteDeed(step history.Step) {
	if step.Model == history.ByHand {
		j.update(func(s *state) { s.addStep(step) })
	}
}

// ServeFill is Serve for one fill whose first row the person enters, and ends with that. The Job's own
// callbacks are called as well as the page's.
func (s *Server) ServeFill(ctx context.Context, work fill.Job) (result fill.Result, failure error) {
	work.Config.OffLimits, work.Config.Browser.Headless = s.options.Config.OffLimits, true
	o := fillOrder{title: filepath.Base(work.Sheet.Path) + ": " + work.Task, task: work.Task, sheet: work.Sheet, rows: work.Ledger, isByHand: true, given: work}
	err := s.serve(ctx, func() error {
		return s.launchFill(o, work.Config, nil, func(ended fill.Result, err error) { result, failure = ended, err })
	})
	return result, errors.Join(failure, err)
}

// clerk is the person as a fill.Clerk.
type clerk struct{ *job }

func (c clerk) Seat() remote.Seat { return c.seat(func() {}) }
func (c clerk) Leave()            { c.leave() }

func (c clerk) Show(row fill.RowInHand) { c.update(func(s *state) { s.Hand.Row = &row }) }

func (c clerk) Choose(ctx context.Context, question string, answers []string) (int, error) {
	answer, err := c.ask(ctx, prompt{Kind: choice, Text: question, Answers: answers}, nil)
	return answer.Choice, err
}
