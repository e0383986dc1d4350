package page

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/js"
)

// Frame is one document of a tab. It is replaced rather than changed, so it can be used without the lock.
type Frame struct {
	ID      cdp.FrameID
	Session devtools.Session
	// Origin comes from Chrome, so a page cannot lie about it.
	Origin string
	// pageWorld runs watch.js, and ownWorld the scripts of js/inspect.
	pageWorld, ownWorld runtime.ExecutionContextDescription
}

// Document tells the frame's documents apart, each of which numbers its elements from 1.
func (f *Frame) Document() string { return f.ownWorld.UniqueID }

func (f *Frame) ready() bool {
	return f != nil && f.pageWorld.UniqueID != "" && f.ownWorld.UniqueID != ""
}

// Attachment is the session of a tab, of a frame in a process of its own, or of a worker.
type Attachment struct {
	Tab      *Tab
	Session  devtools.Session
	IsWorker bool
}

// instrument sets up the session of a tab or of an out-of-process frame. It is called from event
// handlers, and so leaves the waiting to its caller.
func (w *Window) instrument(t *Tab, s devtools.Session) devtools.Batch {
	w.followFrames(t, s)
	w.followNavigation(t, s)
	w.followRequests(t, s)
	w.followProblems(s)
	w.Attached.Publish(Attachment{Tab: t, Session: s})
	t.Display.emulateDevice(s)
	if w.Locale != "" {
		// Intl follows Chrome's own language, whose pack may not be installed.
		devtools.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: w.Locale})
	}
	if !w.Clock.IsZero() {
		addScript(s, fmt.Sprintf("(%s)(%d)", js.Clock, w.Clock.UnixMilli()), "")
	}
	if w.Chrome.Attached {
		w.intercept(s)
	}
	devtools.Send(s, cdppage.Enable, cdppage.EnableParams{})
	devtools.Send(s, runtime.Enable, Empty{})
	devtools.Send(s, performance.Enable, performance.EnableParams{})
	// Workers are held at their start even if the filter leaves them out, so it leaves out none.
	autoAttach(s, nil)
	addScript(s, js.Picker, "")
	if w.Secrets.Expected() {
		addScript(s, js.Roots, "")
	}
	// watch.js comes after those that wrap what it does, as it expects to be called by the page directly.
	watching := addScript(s, js.Watch, "")
	w.standIn(s)
	return devtools.Batch{watching, addScript(s, js.Inspect(), ownWorldName)}
}

func (w *Window) followFrames(t *Tab, s devtools.Session) {
	// A frame that has moved to a session of its own may still announce its blank first document here.
	movedOut := map[cdp.FrameID]target.SessionID{}
	On(w, s, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		inner := w.Chrome.Conn.Session(e.SessionID)
		t.parents[inner] = s
		if e.TargetInfo.Type == "iframe" {
			movedOut[cdp.FrameID(e.TargetInfo.TargetID)] = e.SessionID
			w.instrument(t, inner)
			On(w, inner, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.dropFrames(inner) })
		} else {
			w.Attached.Publish(Attachment{Tab: t, Session: inner, IsWorker: true})
			if w.Chrome.Attached {
				w.intercept(inner)
			}
		}
		devtools.Send(inner, runtime.RunIfWaitingForDebugger, Empty{})
	})
	On(w, s, cdppage.FrameAttached, func(e cdppage.EventFrameAttached) { w.frameIDs.Put(e.FrameID, true) })
	On(w, s, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		maps.DeleteFunc(movedOut, func(_ cdp.FrameID, id target.SessionID) bool { return id == e.SessionID })
		t.forget(w.Chrome.Conn.Session(e.SessionID))
	})
	On(w, s, runtime.ExecutionContextCreated, func(e runtime.EventExecutionContextCreated) { t.worldCreated(s, *e.Context, movedOut) })
	On(w, s, runtime.ExecutionContextDestroyed, func(e runtime.EventExecutionContextDestroyed) {
		maps.DeleteFunc(t.frames, func(_ cdp.FrameID, f *Frame) bool { return f.pageWorld.UniqueID == e.ExecutionContextUniqueID })
	})
	On(w, s, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) { t.dropFrames(s) })
}

func (t *Tab) dropFrames(s devtools.Session) {
	maps.DeleteFunc(t.frames, func(_ cdp.FrameID, f *Frame) bool { return f.Session == s })
}

// forget drops a session that has ended, with those inside it, whose end Chrome does not report.
func (t *Tab) forget(s devtools.Session) {
	s.Forget()
	t.dropFrames(s)
	delete(t.parents, s)
	for inner, parent := range t.parents {
		if parent == s {
			t.forget(inner)
		}
	}
}

func (t *Tab) worldCreated(s devtools.Session, world runtime.ExecutionContextDescription, movedOut map[cdp.FrameID]target.SessionID) {
	var about struct {
		FrameID   cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	if json.Unmarshal(world.AuxData, &about) != nil || movedOut[about.FrameID] != "" || (!about.IsDefault && world.Name != ownWorldName) {
		return
	}
	f := Frame{ID: about.FrameID, Session: s}
	if known := t.frames[f.ID]; known != nil && known.Session == s {
		f = *known
	}
	if about.IsDefault {
		f.pageWorld, f.Origin = world, world.Origin
	} else {
		f.ownWorld = world
	}
	t.frames[f.ID] = &f
}
