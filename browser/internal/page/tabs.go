package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Leaving is documents of a tab that have gone, or are about to be cut off.
type Leaving struct {
	Tab *Tab
	// Frame is the one that has a new document, from Loader. It is empty if all have gone.
	Frame  cdp.FrameID
	Loader cdp.LoaderID
	// CutOff is set if we gave up on them.
	CutOff bool
}

// TabInfo is an open tab or popup.
type TabInfo struct{ Title, URL string }

// opening is a tab that was asked for and has not appeared yet.
type opening struct {
	until    time.Time
	address  string
	features []string
	byUs     bool
}

func (o opening) expected() bool { return time.Now().Before(o.until) }

// claims reports whether a tab that names no opener is the expected one, rather than the person's.
func (o opening) claims(info *target.Info) bool {
	return o.expected() && info.OpenerID == "" && (info.URL == "" || info.URL == cmp.Or(o.address, Blank))
}

// Current returns the tab that actions go to.
func (w *Window) Current() *Tab { return Read(w, w.CurrentLocked) }

// CurrentLocked is Current under the lock. It is nil before the first tab.
func (w *Window) CurrentLocked() *Tab { return w.current }

// Tabs returns those that are open.
func (w *Window) Tabs() []*Tab { return Read(w, func() []*Tab { return slices.Clone(w.tabs) }) }

func (w *Window) tabWhere(matches func(*Tab) bool) *Tab {
	if i := slices.IndexFunc(w.tabs, matches); i >= 0 {
		return w.tabs[i]
	}
	return nil
}

// TabShowingLocked returns the tab that a frame belongs to, or nil if it is none of ours.
func (w *Window) TabShowingLocked(id cdp.FrameID) *Tab {
	return w.tabWhere(func(t *Tab) bool { return t.MainFrameID() == id || t.frames[id] != nil })
}

func (w *Window) tabWithID(id target.ID) *Tab {
	return w.tabWhere(func(t *Tab) bool { return t.ID == id })
}

func (w *Window) tabAttached(e target.EventAttachedToTarget) {
	// A tab that was opened by us, or by a middle click, names no opener.
	switch claimed := w.opening.claims(e.TargetInfo); {
	case w.Chrome.IsPooled, w.tabWithID(e.TargetInfo.OpenerID) != nil:
		w.adoptLocked(e)
	case claimed && w.opening.byUs && w.Chrome.Attached:
		w.candidates = append(w.candidates, e)
	case claimed, !w.Chrome.Attached && w.current != nil:
		w.adoptLocked(e)
	default:
		w.Chrome.release(e)
	}
}

// chooseCandidateLocked adopts the tab that Chrome made for us, and releases the other candidates.
func (w *Window) chooseCandidateLocked(ours target.ID) {
	for _, e := range w.candidates {
		if e.TargetInfo.TargetID == ours {
			w.adoptLocked(e)
		} else {
			w.Chrome.release(e)
		}
	}
	w.candidates = nil
}

func (w *Window) adoptLocked(e target.EventAttachedToTarget) {
	session, info, asked := w.Chrome.Conn.Session(e.SessionID), e.TargetInfo, w.opening
	w.opening = opening{}
	w.frameIDs.Put(cdp.FrameID(info.TargetID), true)
	if len(w.tabs) >= w.Limits.Tabs && !asked.byUs {
		w.events.Add(event.Event{Kind: event.TooManyTabs, Number: w.Limits.Tabs})
		devtools.Send(session, runtime.RunIfWaitingForDebugger, Empty{})
		w.Chrome.closeTarget(info.TargetID)
		return
	}
	t := &Tab{
		ID: info.TargetID, Session: session, Display: w.Display.popup(asked.features), window: w, opener: cmp.Or(w.tabWithID(info.OpenerID), w.current),
		frames: map[cdp.FrameID]*Frame{}, parents: map[devtools.Session]devtools.Session{}, requests: newRequests(),
	}
	w.tabs = append(w.tabs, t)
	if !asked.byUs {
		w.events.Add(event.Event{Kind: event.TabOpened, Number: len(w.tabs)})
		// An opener starts its popup's navigation only after this. Other tabs have begun theirs.
		if info.CanAccessOpener {
			t.requests.expectNavigation(t.MainFrameID())
		} else if info.URL != Blank {
			t.navigation = &navigation{}
		}
	}
	On(w, session, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
		t.fault = errCrashed
		w.interruptLocked(t)
	})
	w.followDialogs(t)
	t.Display.emulateScreen(session)
	w.Position.emulate(session)
	w.judgeCertificates(session)
	go w.resume(t, w.instrument(t, session), w.Limits.Load)
	w.focusLocked(t)
}

// resume lets a new tab run, and marks it ready once it is set up. A tab that is held in the
// middle of a navigation answers nothing until it runs.
func (w *Window) resume(t *Tab, setUp devtools.Batch, limit time.Duration) {
	ctx, cancel := context.WithTimeout(w.life, limit)
	defer cancel()
	devtools.Send(t.Session, runtime.RunIfWaitingForDebugger, Empty{})
	// A page that believes it has the focus goes on drawing when it is covered or minimised. A
	// renderer that is told so while its first document is on the way crashes.
	if setUp.Err(ctx) == nil {
		focus := emulation.SetFocusEmulationEnabledParams{Enabled: true}
		_ = devtools.Send(t.Session, emulation.SetFocusEmulationEnabled, focus).Err(ctx) // A broken tab shows at its first use.
	}
	w.Update(func() { t.ready = true })
}

func (w *Window) tabDetached(id target.SessionID) {
	t := w.tabWhere(func(t *Tab) bool { return t.Session.ID == id })
	if t == nil {
		return
	}
	t.forget(t.Session)
	w.Left.Publish(Leaving{Tab: t})
	w.tabs = slices.DeleteFunc(w.tabs, func(other *Tab) bool { return other == t })
	switch {
	case len(w.tabs) == 0:
		w.end(errWindowClosed)
		if w.interrupt != nil {
			w.interrupt(errWindowClosed)
		}
	case t == w.current:
		next := w.tabs[len(w.tabs)-1]
		if slices.Contains(w.tabs, t.opener) {
			next = t.opener
		}
		w.focusLocked(next)
		w.events.Add(event.Event{Kind: event.TabClosed, Number: slices.Index(w.tabs, next) + 1})
	}
}

func (w *Window) focusLocked(t *Tab) {
	w.interruptLocked(w.current)
	w.current = t
	devtools.Send(t.Session, cdppage.BringToFront, Empty{})
}

// OpenTab opens a blank tab, which becomes the current one.
func (w *Window) OpenTab(ctx context.Context) (t *Tab, err error) {
	w.Update(func() { w.opening = opening{until: time.Now().Add(w.Limits.Start), byUs: true} })
	created, err := devtools.Call(ctx, w.Chrome.Root, target.CreateTarget, target.CreateTargetParams{URL: Blank, BrowserContextID: w.Context})
	w.Update(func() {
		w.chooseCandidateLocked(created.TargetID)
		if err != nil {
			w.opening = opening{}
		}
	})
	if err != nil {
		return nil, err
	}
	err = w.Await(ctx, func() bool {
		t = w.tabWithID(created.TargetID)
		return t != nil && (t.ready || t.fault != nil)
	})
	if err != nil {
		return nil, err
	}
	return t, t.State().Fault
}

func (w *Window) tabAt(index int) (*Tab, error) {
	tabs := w.Tabs()
	if index < 1 || index > len(tabs) {
		return nil, Refuse("there is no tab %d; the tabs are 1 to %d", index, len(tabs))
	}
	return tabs[index-1], nil
}

// SwitchTab makes a tab, counted from 1, the current one.
func (w *Window) SwitchTab(index int) error {
	t, err := w.tabAt(index)
	if err == nil {
		err = w.Current().RefuseIfBlocked()
	}
	if err == nil {
		w.Update(func() { w.focusLocked(t) })
	}
	return err
}

// CloseTab closes a tab, counted from 1, unless its page asks about unsaved changes.
func (w *Window) CloseTab(ctx context.Context, index int) error {
	t, err := w.tabAt(index)
	switch {
	case err != nil:
		return err
	case len(w.Tabs()) == 1:
		return Refuse("the only tab cannot be closed")
	case !t.State().Answers():
		return w.discard(ctx, t)
	}
	w.Update(func() { t.closing = true })
	devtools.Send(t.Session, cdppage.Close, Empty{})
	return w.awaitClosing(ctx, t, true)
}

// discard closes a tab without asking its page.
func (w *Window) discard(ctx context.Context, t *Tab) error {
	w.Chrome.closeTarget(t.ID)
	return w.awaitClosing(ctx, t, false)
}

func (w *Window) awaitClosing(ctx context.Context, t *Tab, mayAsk bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Answer, ErrNoAnswer)
	defer cancel()
	return w.Await(ctx, func() bool { return !slices.Contains(w.tabs, t) || (mayAsk && t.dialog != nil) })
}

// DiscardIfUnusedLocked closes a popup whose first page will not come, and which so would never draw.
func (t *Tab) DiscardIfUnusedLocked() {
	if !t.loaded && t.opener != nil {
		t.navigation = &navigation{} // So that it is waited for until it has gone.
		t.window.Chrome.closeTarget(t.ID)
	}
}

func (w *Window) closeOwnTabs() {
	ctx, cancel := context.WithTimeout(context.Background(), w.Limits.Answer)
	defer cancel()
	for _, t := range w.Tabs() {
		_ = w.discard(ctx, t) // It fails only if Chrome has gone, and the tab with it.
	}
}

// ListTabs describes the open tabs, and says which is the current one.
func (w *Window) ListTabs(ctx context.Context) (list []TabInfo, current int, err error) {
	ctx, cancel := context.WithTimeout(ctx, w.Limits.Answer)
	defer cancel()
	var asked []devtools.Pending[target.GetTargetInfoResult]
	w.Update(func() {
		current = slices.Index(w.tabs, w.current)
		for _, t := range w.tabs {
			asked = append(asked, w.Chrome.describeTarget(t.ID))
		}
	})
	if current < 0 {
		return nil, 0, ErrGone
	}
	for _, pending := range asked {
		about, err := pending.Wait(ctx)
		switch {
		case err == nil:
			list = append(list, TabInfo{Title: about.TargetInfo.Title, URL: about.TargetInfo.URL})
		case devtools.IsRefusal(err):
			list = append(list, TabInfo{Title: "(closing)"})
		default:
			return nil, 0, err
		}
	}
	return list, current, nil
}
