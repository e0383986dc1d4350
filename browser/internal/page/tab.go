package page

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Blank is the address of a new tab.
const Blank = "about:blank"

// Empty is the argument or the result of a command or script that has none.
type Empty = cdp.Empty

// Tab is one page target. The Window's lock guards its unexported fields.
type Tab struct {
	ID      target.ID
	Session devtools.Session
	Display Display

	window   *Window
	opener   *Tab
	frames   map[cdp.FrameID]*Frame
	requests requests
	dialog   *Dialog
	ready    bool
	// parents holds, for the session of each frame or worker, the session that it lies in.
	parents map[devtools.Session]devtools.Session
	fault   error
	// closing is set while the page is asked whether it may be closed.
	closing bool
	// loaded is set once it has had a page other than the blank one.
	loaded bool
	// posted is set while the document is the answer to a POST.
	posted        bool
	dialogsInARow int
	navigation    *navigation
	documents     int
	// marked is when the last action on it began, and downloaded when it last began a download.
	marked, downloaded time.Time
}

// OS names the system whose keys the tab's pages expect, as GOOS does.
func (t *Tab) OS() string { return t.window.Chrome.OS() }

// State is a tab at one moment.
type State struct {
	// Documents counts the tab's navigations, those within a document too.
	Documents int
	// IsReady is set once it is set up, and IsLoading while its next document is on the way.
	IsReady, IsLoading, HasDialog bool
	// Fault is why the tab has to be replaced.
	Fault error
}

// Obstacle is why a tab cannot answer until something is done about it, if there is a reason.
func (s State) Obstacle() error {
	if s.Fault == nil && s.HasDialog {
		return ErrDialog
	}
	return s.Fault
}

// Answers reports whether a command would be answered now.
func (s State) Answers() bool { return s.Obstacle() == nil && !s.IsLoading }

// State returns how the tab is now.
func (t *Tab) State() State { return Read(t.window, t.StateLocked) }

// StateLocked is State under the lock.
func (t *Tab) StateLocked() State {
	return State{Documents: t.documents, IsReady: t.ready, IsLoading: t.navigation != nil, HasDialog: t.dialog != nil, Fault: t.fault}
}

// RefuseIfBlocked refuses an action on a tab that has an Obstacle.
func (t *Tab) RefuseIfBlocked() error {
	switch err := t.State().Obstacle(); {
	case err == nil:
		return nil
	case errors.Is(err, ErrDialog):
		return Refuse("not done: a dialog is open, and must be answered with `dialog` first")
	default:
		return Refuse("not done: %s", err)
	}
}

// MainFrameID names the frame of the tab's own document.
func (t *Tab) MainFrameID() cdp.FrameID { return cdp.FrameID(t.ID) }

// Frames lists the tab's documents that can run scripts, the main one first.
func (t *Tab) Frames() []*Frame {
	frames := Read(t.window, func() []*Frame { return slices.Collect(maps.Values(t.frames)) })
	frames = slices.DeleteFunc(frames, func(f *Frame) bool { return !f.ready() })
	slices.SortFunc(frames, func(f, g *Frame) int {
		switch t.MainFrameID() {
		case f.ID:
			return -1
		case g.ID:
			return 1
		}
		return cmp.Compare(f.ID, g.ID)
	})
	return frames
}

// Frame returns one of the tab's documents. Between two documents there is none.
func (t *Tab) Frame(id cdp.FrameID) (*Frame, error) {
	if f := Read(t.window, func() *Frame { return t.frames[id] }); f.ready() {
		return f, nil
	}
	return nil, ErrInterrupted
}

// OriginLocked is that of a frame's document, or "".
func (t *Tab) OriginLocked(id cdp.FrameID) string {
	if f := t.frames[id]; f != nil {
		return f.Origin
	}
	return ""
}

// OriginsLocked lists those of a frame, of its tab and of the tab's opener, as far as they are known.
func (t *Tab) OriginsLocked(id cdp.FrameID) (origins []string) {
	frames := []*Frame{t.frames[id], t.frames[t.MainFrameID()]}
	if t.opener != nil {
		frames = append(frames, t.opener.frames[t.opener.MainFrameID()])
	}
	for _, f := range frames {
		if f != nil {
			origins = append(origins, f.Origin)
		}
	}
	return origins
}

// MarkStart tells the tab that an action begins. What was going on before is not waited for. Input may
// overtake the news, unless a document has answered this or a later question.
func (t *Tab) MarkStart() Survey[Empty] {
	var turn int
	t.window.Update(func() {
		t.requests.forget()
		t.marked, turn = time.Now(), t.window.turn
	})
	return askWatchers[Empty](t, "mark", func(*Frame) int { return turn })
}

// NextTurnLocked numbers the action that begins. Pages learn the number with MarkStart.
func (w *Window) NextTurnLocked() int {
	w.turn++
	return w.turn
}

// HasTimers reports whether a timer is yet to run that one of some actions has started.
func (t *Tab) HasTimers(ctx context.Context, turns []int) (has bool, err error) {
	err = askWatchers[bool](t, "hasTimers", func(*Frame) []int { return turns }).Each(ctx, func(_ *Frame, due bool) { has = has || due })
	return has, err
}

// HadTimersLocked reports whether the last Probe found a timer of any action.
func (t *Tab) HadTimersLocked() bool { return t.requests.hadTimers }

// Activity is what a tab is doing, summed over its documents and the busy sources.
type Activity struct {
	// Busy means that work of the action is outstanding, and Reacted that it changed something.
	Busy    bool `json:"busy"`
	Reacted bool `json:"reacted"`
	// Shifted means that the action changed the DOM or scrolled.
	Shifted bool `json:"shifted"`
	// Restless means that the page also changes by itself.
	Restless  bool `json:"restless"`
	Animating bool `json:"animating"`
	// Revision counts the changes that are not the page's own restlessness.
	Revision int `json:"revision"`
	Scrolls  int `json:"scrolls"`
	// Scale is a picture's pixels to one CSS pixel.
	Scale float64 `json:"scale"`

	// Asking means that the outstanding work includes a request, or the debounce of what was typed.
	Asking bool `json:"asking"`
	// HasArrived means that the action brought the element at Hasten's point, and that this stands still.
	HasArrived bool `json:"hasArrived"`
	// Rerouted means that the action led to another document or route, Dismissed that it closed an overlay
	// that no action had opened, Scrolled that it moved an area, and Changed that it changed the DOM.
	Rerouted  bool `json:"rerouted"`
	Dismissed bool `json:"dismissed"`
	Scrolled  bool `json:"scrolled"`
	Changed   bool `json:"changed"`
}

// question is the argument of probe in watch.js.
type question struct {
	Polls   []string `json:"polls"`
	Hastens bool     `json:"hastens"`
	At      *Point   `json:"at"`
}

// DownloadedSince reports whether a download has begun since then.
func (t *Tab) DownloadedSince(then time.Time) bool {
	return Read(t.window, func() bool { return t.downloaded.After(then) })
}

// Probe asks how far the tab is with the last action.
func (t *Tab) Probe(ctx context.Context) (Activity, error) { return t.probe(ctx, question{}) }

// Hasten is Probe, which first ends the short animations. It may ask about a point of the main document.
func (t *Tab) Hasten(ctx context.Context, at *Point) (Activity, error) {
	return t.probe(ctx, question{Hastens: true, At: at})
}

func (t *Tab) probe(ctx context.Context, q question) (Activity, error) {
	w, sum := t.window, Activity{Scale: t.Display.Detail()}
	type answer struct {
		Activity
		// Polls is null unless it has changed.
		Polls     []string `json:"polls"`
		HasTimers bool     `json:"hasTimers"`
	}
	hasTimers := false
	withPolls := func(f *Frame) question {
		q.Polls = Read(w, func() []string { return t.requests.polls.Get(f.Origin) })
		return q
	}
	err := askWatchers[answer](t, "probe", withPolls).Each(ctx, func(f *Frame, a answer) {
		hasTimers = hasTimers || a.HasTimers
		if a.Polls != nil {
			w.Update(func() { t.requests.polls.Put(f.Origin, a.Polls) })
		}
		sum.Busy = sum.Busy || a.Busy
		sum.Reacted = sum.Reacted || a.Reacted
		sum.Shifted = sum.Shifted || a.Shifted
		sum.Restless = sum.Restless || a.Restless
		sum.Animating = sum.Animating || a.Animating
		sum.Revision += a.Revision
		sum.Scrolls += a.Scrolls
		sum.Asking, sum.Scrolled, sum.Changed = sum.Asking || a.Asking, sum.Scrolled || a.Scrolled, sum.Changed || a.Changed
		if f.ID == t.MainFrameID() && a.Scale > 0 {
			sum.Scale *= a.Scale
			sum.HasArrived, sum.Rerouted, sum.Dismissed = a.HasArrived, a.Rerouted, a.Dismissed
		}
	})
	// Events that came before the answers have been handled by now.
	w.mu.Lock()
	defer w.mu.Unlock()
	t.requests.hadTimers = hasTimers
	sum.Asking = sum.Asking || t.requests.busy() || t.navigation != nil || w.opening.expected() || w.held > 0 ||
		slices.ContainsFunc(w.busy, func(isBusy func() bool) bool { return isBusy() })
	sum.Busy = sum.Busy || sum.Asking
	sum.Reacted = sum.Reacted || t.downloaded.After(t.marked)
	return sum, err
}

// AwaitIdle waits, in the middle of an action, for what that has started so far. No picture is taken
// there, so short animations are ended. The wait ends when the page moves on.
func (t *Tab) AwaitIdle(ctx context.Context, limit time.Duration) error {
	for giveUp := time.Now().Add(limit); ; {
		now, err := t.Hasten(ctx, nil)
		if err != nil || !now.Busy || time.Now().After(giveUp) {
			return err
		}
		if err := t.window.Pause(ctx, PollInterval); err != nil {
			return err
		}
	}
}
