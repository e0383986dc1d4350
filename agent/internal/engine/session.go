package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

// Session is one browser and one run folder, for one task or several in a row. Its methods are
// called one at a time.
type Session struct {
	// Budget pays for the model. It is the Session's own, of Config.MaxCost, unless a job puts a shared one here.
	Budget *Budget
	// Standing, if a job sets it, has a person asked only once about irreversible actions.
	Standing *StandingConsent

	config  Config
	secrets *guard.Secrets
	title   string
	started time.Time
	// stronger is nil without Config.Escalate. Both are nil if noModel says why.
	regular, stronger *modelBinding
	noModel           error
	browser           *browser.Browser
	folder            *history.Folder

	// screen is the latest look, frame the path of its picture in the folder, and events what the
	// model is told with it. It is stale once an action has followed.
	screen browser.Screen
	frame  string
	events []event.Event
	stale  bool
	// problems, and that a person has touched the browser, wait for the next step that is recorded.
	problems []history.Problem
	touched  bool
	submits  submits
	// toldHandover is the last that a step holds.
	toldHandover string
	// untold is what waits for a caller.
	untold untold
	// outside is the run that single turns belong to, or nil.
	outside *run
	// lastPress is the latest action that could have opened a dialog.
	lastPress aimedAction
	lending   lending
	// zoomMoments say when each of the Screen's zooms was taken.
	zoomMoments []string

	// result holds the totals so far.
	result    history.Result
	collected collections
	passwords history.Passwords
	// values are what has been read, by name.
	values  action.Variables
	sources source.Tracker
}

// Open starts a browser on the start page, and a run folder under the given title. A model is
// needed only once one is asked. Unless Open fails, the caller must call Close.
func Open(ctx context.Context, title string, config Config) (*Session, error) {
	s, err := Ready(ctx, title, config)
	if err != nil {
		return nil, err
	}
	if err := s.Begin(ctx); err != nil {
		_, err = s.Close(Outcome{}, err)
		return nil, err
	}
	return s, nil
}

// Ready is the part of Open that the site does not notice, so that a job can do it ahead: the browser
// shows no page until Begin. Unless Ready fails, the caller must call Close, and with a failure if
// the Session has not begun.
func Ready(ctx context.Context, title string, config Config) (*Session, error) {
	s, err := newSession(title, config)
	if err != nil {
		return nil, err
	}
	if err := s.openBrowser(ctx); err != nil {
		_, err = s.Close(Outcome{}, err)
		return nil, err
	}
	return s, nil
}

// newSession checks the Config and makes the run folder.
func newSession(title string, c Config) (*Session, error) {
	if err := c.prepare(title); err != nil {
		return nil, BadInput(err)
	}
	s := &Session{Budget: NewBudget(c.MaxCost), config: c, secrets: c.Browser.Secrets, started: time.Now()}
	s.values = action.Variables{}
	s.title = s.secrets.RedactOwn(strings.TrimSpace(title))
	run := history.Run{Task: s.title, URL: s.redact(c.URL), Started: s.started, Setup: c.setup()}
	s.regular, s.stronger, s.noModel = bindModels(c)
	if s.noModel == nil {
		run.Model = s.regular.name
	}
	s.config.Browser.Marks = c.Overlay != nil && c.Overlay.Marks || s.regular.needsMarks() || s.stronger.needsMarks()
	var err error
	s.folder, err = history.Create(history.OutDir(c.Out), run)
	return s, err
}

func (s *Session) openBrowser(ctx context.Context) (err error) {
	s.config.OnProgress("starting Chrome")
	s.config.Browser.DownloadDir = s.folder.DownloadDir()
	if s.browser, err = browser.Open(ctx, s.config.Browser); err != nil {
		return err
	}
	s.browser.DecodeAhead(s.noModel == nil)
	if s.browser.SandboxOff() {
		s.config.OnWarning("Chrome's sandbox is off, because fovea runs as root.")
	}
	return nil
}

// Begin opens the start page of a Session that is Ready.
func (s *Session) Begin(ctx context.Context) error {
	if err := s.BeginUnseen(ctx); err != nil {
		return err
	}
	return s.Look(ctx)
}

// BeginUnseen is Begin without the wait for a picture. The Screen has no Frame until Refresh.
func (s *Session) BeginUnseen(ctx context.Context) error {
	if s.config.URL != "" {
		s.config.OnProgress("opening the start page")
		if err := s.browser.Start(ctx, s.config.URL); err != nil {
			return err
		}
	}
	s.stale = true
	return s.Glance(ctx, false)
}

// Retitle gives the run's folder the task that its single turns have come to.
func (s *Session) Retitle(task string) error {
	if err := CheckTask(task); err != nil {
		return BadInput(err)
	}
	s.folder.Retitle(s.secrets.RedactOwn(strings.TrimSpace(task)))
	return nil
}

// Browser is for finding targets. Actions go through Do, so that they are guarded and recorded.
func (s *Session) Browser() *browser.Browser { return s.browser }

// Dir is the run folder.
func (s *Session) Dir() string { return s.folder.Dir() }

// Screen is the latest look.
func (s *Session) Screen() browser.Screen { return s.screen }

// Look takes a new picture once the page has settled, and stores it.
func (s *Session) Look(ctx context.Context) error {
	screen, err := s.browser.Look(ctx)
	if err != nil {
		return err
	}
	s.noteProblems(screen.Problems, "")
	s.screen, s.events, s.stale = screen, slices.Clone(screen.Events), false
	if s.config.OnScreen != nil {
		s.config.OnScreen(screen)
	}
	s.frame, err = s.folder.SaveFrame(screen.Frame.Bytes())
	return err
}

// Refresh is Look, unless nothing has been done since the last one.
func (s *Session) Refresh(ctx context.Context) error {
	if !s.stale {
		return nil
	}
	return s.Look(ctx)
}

// Totals returns the Session's steps, model calls, usage and collected items so far.
func (s *Session) Totals() history.Result { return s.result }

// ForgetCollected lets the items that have been collected count as new again.
func (s *Session) ForgetCollected() { s.collected = collections{} }

// Warn tells the person something, through Config.OnWarning.
func (s *Session) Warn(text string) { s.config.OnWarning(text) }

// Hosts are the rules on where requests may go.
func (s *Session) Hosts() *guard.Hosts { return s.config.Browser.Hosts }

// Secrets are the run's secrets, which know its ordinary words.
func (s *Session) Secrets() *guard.Secrets { return s.secrets }

func (s *Session) redact(text string) string { return s.secrets.Redact(text) }

// RedactError returns err without secrets in its words.
func (s *Session) RedactError(err error) error { return s.secrets.RedactError(err) }

// line makes text from a page or a model one inert, bounded line without secrets.
func (s *Session) line(text string, limit int) string {
	return guard.Line(s.redact(guard.Inert(text)), limit)
}

// newStep begins the next step, on the current screen.
func (s *Session) newStep(task, decider string) history.Step {
	if task == s.title {
		task = ""
	}
	page := s.screen.Tabs[s.screen.Current]
	return history.Step{
		Number: s.result.Steps + 1, Started: time.Now(), Task: task, Model: decider,
		URL: s.line(page.URL, longestStoredURL), Title: s.line(page.Title, longestTitle),
		Tab: s.screen.Current + 1, Tabs: len(s.screen.Tabs), Before: s.frame, After: s.frame,
	}
}

func (s *Session) record(step history.Step) error {
	step.Problems, s.problems = s.problems, nil
	step.Touched, s.touched = s.touched, false
	if step.Handover != "" {
		s.toldHandover = step.Handover
	}
	if err := s.folder.Append(step); err != nil {
		return err
	}
	s.result.Steps++
	s.config.OnStep(step)
	return nil
}

// Downloads returns the files that are whole, and waits for none that is still running.
func (s *Session) Downloads() []string {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	paths, _ := s.browser.Downloads(now) // The error tells of those that are not among them.
	return paths
}

func (s *Session) closeBrowser() {
	// A task that succeeded has waited for its downloads. Of any other, the whole files are kept.
	s.result.Downloads = s.Downloads()
	if err := s.browser.Close(); err != nil {
		s.config.OnWarning(err.Error())
	}
}

// lastSight is what no step tells of a run's end.
func (s *Session) lastSight(end Outcome) (last history.End) {
	if !s.stale {
		last.Screen = s.frame
	}
	if end.Handover != s.toldHandover {
		last.Handover = end.Handover
	}
	return last
}

// Close ends the browser, and writes the ending and the report. A failure, if given, is the
// ending. A run that failed before its first picture has nothing to show, and leaves nothing.
func (s *Session) Close(end Outcome, failure error) (history.Result, error) {
	if s.browser != nil {
		if failure == nil && end.Status == history.Success {
			_ = s.browser.AwaitDelayedWrites(context.Background()) // It has its own limits, and a browser that has gone sends nothing.
		}
		s.closeBrowser()
	}
	s.tellTheRest()
	if failure != nil {
		failure = s.RedactError(failure)
		end = Outcome{Status: history.Errored, Reason: failure.Error()}
	}
	result := s.result
	result.Status, result.Reason, result.Answer, result.Data = end.Status, s.redact(end.Reason), s.redact(end.Answer), end.Data
	result.Values = s.Values()
	result.Seconds = time.Since(s.started).Seconds()
	if failure != nil && s.screen.Frame == nil && s.result.Steps == 0 {
		return result, errors.Join(failure, s.folder.Discard())
	}
	result.RunDir = s.folder.Dir()
	s.folder.NoteEnd(s.lastSight(end))
	err := s.folder.Finish(result)
	if err == nil {
		_, err = report.Write(result.RunDir)
	}
	if err != nil && failure == nil {
		failure = fmt.Errorf("the run ended as %s, but could not be saved: %w", result.Status, err)
		result.Status, result.Reason = history.Errored, failure.Error()
	}
	return result, failure
}
