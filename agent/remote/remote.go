// Package remote lets someone outside the loop work a browser: a calling program, call by
// call, or a person who takes over. It serves fovea's own commands, and makes no promise to others.
package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// The title of a caller's run, and what its steps have in place of a model's name.
const (
	CallerTitle = "Actions and tasks from a client"
	callerName  = history.Client
)

// Task is one thing to do in a Session.
type Task = engine.Task

// Session is a browser and a run folder that stay open between requests. A caller's actions are
// guarded and recorded like a model's, and need none.
type Session struct {
	*engine.Session
	viewer engine.Viewer
	// downloads counts the files that have been reported.
	downloads int
}

// Observation is what a caller is shown.
type Observation struct {
	// Text holds the notices, the page's errors and the tabs. It is inert, and has no secrets.
	Text string
	// Pictures are captioned. The last is the screen, to which the next action's coordinates refer.
	Pictures []model.Part
	// Refused means that an action was refused or did not work. A notice says why.
	Refused bool
	// Copied is what a copy took.
	Copied []string
}

// Menu checks a Config without starting anything. It returns a caller's actions under that Config,
// and a sentence on its coordinates.
func Menu(c engine.Config) (menu action.Menu, coordinates string, err error) {
	viewer := engine.CallerViewer(c)
	return viewer.Menu, viewer.Coordinates(), engine.Validate(c)
}

// CheckModel reports why no task could be delegated under a Config.
func CheckModel(c engine.Config) error { return engine.CheckModel(c) }

// Open is agent.Open for a Session.
func Open(ctx context.Context, title string, c engine.Config) (*Session, error) {
	s, err := engine.Open(ctx, title, c)
	if err != nil {
		return nil, err
	}
	return &Session{Session: s, viewer: engine.CallerViewer(c)}, nil
}

const (
	// longestWait, in seconds, keeps a call within the minute that clients commonly give it.
	longestWait = 45
	longestURL  = 300
)

// Call reads a caller's actions, which are aimed at the given screen.
type Call func(action.Menu, action.Screen) ([]action.Action, error)

// Tool is the Call of one of the menu's tools.
func Tool(name string, arguments json.RawMessage) Call {
	return func(menu action.Menu, screen action.Screen) ([]action.Action, error) {
		a, err := menu.ParseCall(name, arguments, screen)
		return withShortWaits([]action.Action{a}), err
	}
}

// Commands is the Call of short commands, or actions as JSON.
func Commands(texts []string) Call {
	return func(menu action.Menu, screen action.Screen) ([]action.Action, error) {
		said, err := menu.ParseCommands(texts, screen)
		if i := slices.IndexFunc(said.Actions, func(a action.Action) bool { return action.Has(a, action.InLoop) }); i >= 0 {
			return nil, fmt.Errorf("%s cannot be one of these actions", said.Actions[i].Type())
		}
		return withShortWaits(said.Actions), err
	}
}

func withShortWaits(actions []action.Action) []action.Action {
	for i, a := range actions {
		if wait, waits := a.(action.Wait); waits {
			wait.Seconds = min(wait.Seconds, longestWait)
			actions[i] = wait
		}
	}
	return actions
}

// turn does a Call as one step.
func (s *Session) turn(ctx context.Context, call Call, vars map[string]string) (history.Step, *engine.Outcome, error) {
	return s.TurnWith(ctx, vars, engine.DeciderFunc(func(ctx context.Context, o engine.Observation) (engine.Decision, error) {
		return s.viewer.Decide(ctx, o, callerName, func(d *engine.Decision, screen action.Screen) (err error) {
			if d.Actions, err = call(s.viewer.Menu, screen); err != nil {
				return engine.BadInput(err)
			}
			d.Rationale = fmt.Sprintf("The client acts on %q", guard.Line(d.URL, longestURL))
			return nil
		})
	}))
}

// Act performs a Call, aimed at the last Observation. vars are as a Task's. An error matches
// agent.ErrInput if the Call is wrong, and then nothing was done.
func (s *Session) Act(ctx context.Context, call Call, vars map[string]string) (Observation, error) {
	s.ForgetCollected() // The caller is given all that it copies.
	step, end, err := s.turn(ctx, call, vars)
	if err != nil {
		return Observation{}, err
	}
	seen, err := s.Observe()
	if end != nil {
		seen.Text = "Notice: " + end.Reason + "\n" + seen.Text
	}
	seen.Refused = slices.ContainsFunc(step.Acts, func(act history.Act) bool { return act.Outcome != history.Performed })
	for _, item := range step.Collected {
		seen.Copied = append(seen.Copied, item.Text)
	}
	return seen, err
}

// Conclude makes all that has been done one task, and judges the caller's word on it as it would a model's.
// A replay waits for the words that it expects, in place of comparing the last screen. The Session may go on,
// or be closed with the Outcome.
func (s *Session) Conclude(ctx context.Context, task string, done action.Done) (engine.Outcome, error) {
	if refused := s.RefusedSubmit(); refused != "" && done.Success {
		return engine.Outcome{Status: history.Unverified, Reason: "the page showed an error after " + refused}, nil
	}
	if err := s.Retitle(task); err != nil {
		return engine.Outcome{}, err
	}
	step, end, err := s.turn(ctx, func(action.Menu, action.Screen) ([]action.Action, error) {
		return []action.Action{done}, nil
	}, nil)
	switch {
	case err != nil:
		return engine.Outcome{}, err
	case end == nil:
		return engine.Outcome{Status: history.Unverified, Reason: step.Acts[0].Error}, nil
	}
	end.Reason = strings.Replace(end.Reason, "the model", "the "+callerName, 1)
	return *end, nil
}

// Locate returns the part of the screen that x, y, w and h cover in the caller's coordinates.
func (s *Session) Locate(box []float64) (image.Rectangle, error) {
	if len(box) == 4 {
		if region := s.viewer.Locate(s.Session)(action.Box{X: box[0], Y: box[1], W: box[2], H: box[3]}); !region.Empty() {
			return region, nil
		}
	}
	return image.Rectangle{}, engine.BadInput(errors.New("give the box as x, y, w and h, on the screen"))
}

// Observe draws the latest look. Each notice, close-up and download is in one Observation only.
func (s *Session) Observe() (Observation, error) {
	text, tabs, pictures, err := s.viewer.Show(s.Session)
	for _, path := range s.newDownloads() {
		text += fmt.Sprintf("Downloaded: %q\n", path)
	}
	return Observation{Text: text + tabs, Pictures: pictures}, err
}

func (s *Session) newDownloads() []string {
	all := s.Downloads()
	fresh := all[s.downloads:]
	s.downloads = len(all)
	return fresh
}

// Do has the model do a task.
func (s *Session) Do(ctx context.Context, task Task) (engine.Outcome, error) {
	task.Decider = replay.Model()
	return s.Session.Do(ctx, task)
}

// Delegate has the model do a task, from the screen as it is now. The Result, and the limit on
// cost, count this task alone. It has no Status if the task did not begin.
func (s *Session) Delegate(ctx context.Context, task Task) (history.Result, error) {
	began := time.Now()
	if err := engine.CheckTask(task.Text); err != nil {
		return history.Result{}, engine.BadInput(err)
	}
	if err := s.Look(ctx); err != nil {
		return history.Result{}, s.RedactError(err)
	}
	s.Browser().ForgetSubmits() // The caller has been told of its own.
	s.ForgetCollected()
	s.Budget.Renew()
	earlier := s.Totals()
	end, err := s.Do(ctx, task)
	now := s.Totals()
	own := history.Result{
		Status: end.Status, Reason: end.Reason, Answer: end.Answer, Data: end.Data, Collected: now.Collected[len(earlier.Collected):],
		Steps: now.Steps - earlier.Steps, Seconds: time.Since(began).Seconds(), Downloads: s.newDownloads(), RunDir: s.Dir(),
	}
	own.ModelCalls, own.Usage = s.Budget.Spent()
	return own, s.RedactError(err)
}

// Approval is what a person is shown of an action before it is done.
type Approval = engine.Approval

// ApprovalIn returns what a call of Person.Approve is about, from that call's context.
func ApprovalIn(ctx context.Context) Approval { return engine.ApprovalIn(ctx) }
