// Package remote lets someone outside the loop work a browser: a calling program, one action at a
// time, or a person who takes over. It serves fovea's own commands, and makes no promise to others.
package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// The title of a caller's run, and what its steps have in place of a model's name.
const (
	CallerTitle = "Actions and tasks from a client"
	callerName  = "client"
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
	// Text holds the notices and the tabs. It is inert, and has no secrets.
	Text string
	// Pictures are captioned. The last is the screen, to which the next action's coordinates refer.
	Pictures []model.Part
	// Refused means that the action was refused or did not work. A notice says why.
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

// Open is agent.Open for a Session.
func Open(ctx context.Context, title string, c engine.Config) (*Session, error) {
	s, err := engine.Open(ctx, title, c)
	if err != nil {
		return nil, err
	}
	return &Session{Session: s, viewer: engine.CallerViewer(c)}, nil
}

// call is the engine.Decider of one of the menu's tools.
type call struct {
	viewer    engine.Viewer
	tool      string
	arguments json.RawMessage
}

func (c call) Decide(_ context.Context, o engine.Observation) (engine.Decision, error) {
	d, screen := c.viewer.Begin(o, callerName)
	a, err := c.viewer.Menu.ParseCall(c.tool, c.arguments, screen)
	if err != nil {
		return d, engine.BadInput(err)
	}
	d.Actions, d.Rationale = []action.Action{a}, fmt.Sprintf("The client acts on %q", guard.Line(d.URL, longestURL))
	return d, nil
}

const longestURL = 300

// Act performs one of the menu's tools as a step, aimed at the last Observation. An error matches
// agent.ErrInput if the arguments are wrong, and then nothing was done.
func (s *Session) Act(ctx context.Context, tool string, arguments json.RawMessage) (Observation, error) {
	s.ForgetCollected() // The caller is given all that it copies.
	step, end, err := s.Turn(ctx, call{s.viewer, tool, arguments})
	if err != nil {
		return Observation{}, err
	}
	seen, err := s.Observe()
	if end != nil {
		seen.Text = "Notice: " + end.Reason + "\n" + seen.Text
	}
	seen.Refused = step.Acts[0].Outcome != history.Performed
	for _, item := range step.Collected {
		seen.Copied = append(seen.Copied, item.Text)
	}
	return seen, err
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

// Takeover gives a browser to a person until ctx ends, as Browser.HandOver does. The task goes on with
// a new look.
type Takeover func(ctx context.Context, gestures <-chan browser.Gesture, show func(browser.View)) error

// Takeover is for the time between two tasks, and within Config.Hold and Person.Answer.
func (s *Session) Takeover() Takeover { return s.Browser().HandOver }

// TakeoverIn returns the Takeover of the browser that a call of Person.Answer is about, from that
// call's context. It is for a job, which opens its browsers itself.
func TakeoverIn(ctx context.Context) Takeover { return engine.AskingBrowser(ctx).HandOver }

// Approval is what a person is shown of an action before it is done.
type Approval = engine.Approval

// ApprovalIn returns what a call of Person.Approve is about, from that call's context.
func ApprovalIn(ctx context.Context) Approval { return engine.ApprovalIn(ctx) }
