package browser

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	blankPage = "about:blank"
	// openingLimit is how long a tab that a page asked for may take to appear. A blocked popup never does.
	openingLimit = 2 * time.Second
	mostTabs     = 20
)

type empty = cdp.Empty

// tab is one page target. Browser.mu guards its fields, apart from the first four.
type tab struct {
	id      target.ID
	session devtools.Session
	opener  *tab
	display display

	frames   map[cdp.FrameID]*frame
	requests requests
	dialog   *dialog
	ready    bool
	// parents holds, for the session of each frame or worker, the session that it lies in.
	parents map[devtools.Session]devtools.Session
	// fault is why the tab has to be replaced.
	fault error
	// closing is set while the page is asked whether it may be closed.
	closing bool
	// loaded is set once it has had a page other than the blank one.
	loaded bool
	// posted is set while the document is the answer to a POST.
	posted        bool
	dialogsInARow int
	// marked is when the last action on it began.
	marked     time.Time
	navigation *navigation
	// documents counts the tab's navigations, those within a document too.
	documents int
}

func (t *tab) mainFrameID() cdp.FrameID { return cdp.FrameID(t.id) }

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
	return o.expected() && info.OpenerID == "" && (info.URL == "" || info.URL == cmp.Or(o.address, blankPage))
}

func autoAttach(s devtools.Session, kinds target.Filter) devtools.Pending[empty] {
	return devtools.Send(s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: kinds,
	})
}

func (b *Browser) tabWhere(matches func(*tab) bool) *tab {
	if i := slices.IndexFunc(b.tabs, matches); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// tabShowing returns the tab that a frame belongs to, or nil if it is none of ours.
func (b *Browser) tabShowing(id cdp.FrameID) *tab {
	return b.tabWhere(func(t *tab) bool { return t.mainFrameID() == id || t.frames[id] != nil })
}

func (b *Browser) tabWithID(id target.ID) *tab {
	return b.tabWhere(func(t *tab) bool { return t.id == id })
}

func (b *Browser) tabAttached(e target.EventAttachedToTarget) {
	// A tab that was opened by us, or by a middle click, names no opener.
	switch claimed := b.opening.claims(e.TargetInfo); {
	case b.chrome.isPooled, b.tabWithID(e.TargetInfo.OpenerID) != nil:
		b.adoptLocked(e)
	case claimed && b.opening.byUs && b.chrome.Attached:
		b.candidates = append(b.candidates, e)
	case claimed, !b.chrome.Attached && b.current != nil:
		b.adoptLocked(e)
	default:
		b.chrome.release(e)
	}
}

// chooseCandidateLocked adopts the tab that Chrome made for us, and releases the other candidates.
func (b *Browser) chooseCandidateLocked(ours target.ID) {
	candidates := b.candidates
	b.candidates = nil
	for _, e := range candidates {
		if e.TargetInfo.TargetID == ours {
			b.adoptLocked(e)
		} else {
			b.chrome.release(e)
		}
	}
}

func (b *Browser) adoptLocked(e target.EventAttachedToTarget) {
	session, info := b.chrome.Conn.Session(e.SessionID), e.TargetInfo
	opener := b.tabWithID(info.OpenerID)
	remember(&b.frameIDs, cdp.FrameID(info.TargetID), true)
	if len(b.tabs) >= mostTabs && !b.opening.byUs {
		b.opening = opening{}
		b.events.Add(event.Event{Kind: event.TooManyTabs, Number: mostTabs})
		devtools.Send(session, runtime.RunIfWaitingForDebugger, empty{})
		devtools.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		return
	}
	t := &tab{
		id: info.TargetID, session: session, opener: b.current, display: b.display.popup(b.opening.features),
		frames: map[cdp.FrameID]*frame{}, parents: map[devtools.Session]devtools.Session{}, requests: newRequests(),
	}
	if opener != nil {
		t.opener = opener
	}
	b.tabs = append(b.tabs, t)
	if !b.opening.byUs {
		b.events.Add(event.Event{Kind: event.TabOpened, Number: len(b.tabs)})
		// An opener starts its popup's navigation only after this. Other tabs have begun theirs.
		if info.CanAccessOpener {
			t.requests.expectNavigation(t.mainFrameID())
		} else if info.URL != blankPage {
			t.navigation = &navigation{}
		}
	}
	b.opening = opening{}

	on(b, session, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
		t.fault = errCrashed
		b.interruptLocked(t)
	})
	b.followDialogs(t)
	t.display.emulateScreen(session)
	go b.resume(t, b.instrument(t, session))
	b.focusLocked(t)
}

// resume lets a new tab run, and marks it ready once it is set up. A tab that is held in the
// middle of a navigation answers nothing until it runs.
func (b *Browser) resume(t *tab, setUp devtools.Batch) {
	ctx, cancel := context.WithTimeout(context.Background(), loadLimit)
	defer cancel()
	devtools.Send(t.session, runtime.RunIfWaitingForDebugger, empty{})
	// A page that believes it has the focus goes on drawing when it is covered or minimised. A
	// renderer that is told so while its first document is on the way crashes.
	if setUp.Err(ctx) == nil {
		focus := emulation.SetFocusEmulationEnabledParams{Enabled: true}
		_ = devtools.Send(t.session, emulation.SetFocusEmulationEnabled, focus).Err(ctx) // A broken tab shows at its first use.
	}
	b.update(func() { t.ready = true })
}

func (b *Browser) tabDetached(id target.SessionID) {
	t := b.tabWhere(func(t *tab) bool { return t.session.ID == id })
	if t == nil {
		return
	}
	t.forget(t.session)
	b.submits.abandon(func(w *write) bool { return w.tab == t })
	b.receipt.giveUp(func(d *departure) bool { return d.tab == t })
	b.tabs = slices.DeleteFunc(b.tabs, func(other *tab) bool { return other == t })
	switch {
	case len(b.tabs) == 0:
		b.end(errWindowClosed)
		if b.interrupt != nil {
			b.interrupt(errWindowClosed)
		}
	case t == b.current:
		next := b.tabs[len(b.tabs)-1]
		if slices.Contains(b.tabs, t.opener) {
			next = t.opener
		}
		b.focusLocked(next)
		b.events.Add(event.Event{Kind: event.TabClosed, Number: slices.Index(b.tabs, next) + 1})
	}
}

func (b *Browser) focusLocked(t *tab) {
	b.interruptLocked(b.current)
	b.current = t
	devtools.Send(t.session, page.BringToFront, empty{})
}

// openTab opens a blank tab, which becomes the current one.
func (b *Browser) openTab(ctx context.Context) (*tab, error) {
	b.update(func() { b.opening = opening{until: time.Now().Add(answerLimit), byUs: true} })
	created, err := devtools.Call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: blankPage, BrowserContextID: b.context})
	b.update(func() { b.chooseCandidateLocked(created.TargetID) })
	if err != nil {
		return nil, err
	}
	var t *tab
	var fault error
	err = b.await(ctx, func() bool {
		if t = b.tabWithID(created.TargetID); t != nil {
			fault = t.fault
		}
		return t != nil && (t.ready || fault != nil)
	})
	return t, cmp.Or(err, fault)
}

func (b *Browser) tabAt(index int) (*tab, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if index < 1 || index > len(b.tabs) {
		return nil, refuse("there is no tab %d; the tabs are 1 to %d", index, len(b.tabs))
	}
	return b.tabs[index-1], nil
}

func (b *Browser) switchTab(index int) error {
	t, err := b.tabAt(index)
	if err == nil {
		err = b.refuseBehindDialog(read(b, func() *tab { return b.current }))
	}
	if err == nil {
		b.update(func() { b.focusLocked(t) })
	}
	return err
}

func (b *Browser) closeTabAt(ctx context.Context, index int) error {
	t, err := b.tabAt(index)
	if err != nil {
		return err
	}
	if read(b, func() int { return len(b.tabs) }) == 1 {
		return refuse("the only tab cannot be closed")
	}
	if read(b, func() bool { return t.obstacle() != nil || t.navigation != nil }) {
		return b.closeTab(ctx, t)
	}
	// Unlike closeTab, this lets the page ask about unsaved changes.
	b.update(func() { t.closing = true })
	devtools.Send(t.session, page.Close, empty{})
	return b.awaitClosing(ctx, t)
}

func (b *Browser) awaitClosing(ctx context.Context, t *tab) error {
	ctx, cancel := context.WithTimeoutCause(ctx, b.limits.answer, errNoAnswer)
	defer cancel()
	return b.await(ctx, func() bool { return !slices.Contains(b.tabs, t) || t.dialog != nil })
}

func (b *Browser) closeTab(ctx context.Context, t *tab) error {
	devtools.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
	return b.await(ctx, func() bool { return !slices.Contains(b.tabs, t) })
}

func (b *Browser) closeOwnTabs() {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	for _, t := range read(b, func() []*tab { return slices.Clone(b.tabs) }) {
		_ = b.closeTab(ctx, t) // It fails only if Chrome has gone, and the tab with it.
	}
}
