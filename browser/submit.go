package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
)

const (
	// lateWrite is how long after an action has settled a write still counts as its own.
	lateWrite     = 3 * time.Second
	mostSubmits   = 200
	mostTyped     = 50
	shortestTyped = 3
)

// submits follows what actions wrote to sites, to tell a success that a page shows from a real one.
type submits struct {
	deed  deed
	typed []string
	// chosen holds the latest options that were selected.
	chosen []string
	// routine holds the signatures of the writes that pages make by themselves.
	routine map[string]bool
	// open holds, oldest first, the writes that have no answer yet and the submits that failed.
	open []*write
}

// deed is the last action that could submit something.
type deed struct {
	begun, labelled bool
	settled         time.Time
	// loaders are the documents that it opened. What they send on loading is their own affair.
	loaders []cdp.LoaderID
	// form is the address of a GET form that it sent.
	form string
	// tab is where it began, in the document that documents counts.
	tab       *tab
	documents int
	// enters is set if it only puts a value into a field.
	enters bool
	// wrote is set once it has made a submit, permitted once one has left the checkpoint, and stopped
	// once one has not.
	wrote, permitted, stopped bool
	// refused is set if it was not performed, and noted once its form has been marked as sent.
	refused, noted bool
}

func (d deed) lasts() bool {
	return d.begun && (d.settled.IsZero() || time.Since(d.settled) < lateWrite)
}

// beginAction makes what pages write from now on the work of that action.
func (b *Browser) beginAction(a action.Action) {
	b.update(func() {
		b.noteSentLocked()
		s, labelled := &b.submits, hasEffect(a)
		switch a := a.(type) {
		case action.Wait, action.Zoom, action.Copy, action.Find:
			return
		case action.Goto, action.Back, action.Forward, action.Reload, action.Scroll, action.Hover:
			s.deed = deed{}
		case action.Dialog:
			s.deed = deed{begun: true, labelled: labelled || s.deed.labelled}
			s.noteTyped(*cmp.Or(a.Text, new("")))
		case action.Type:
			s.deed = deed{begun: true, labelled: labelled, enters: !a.Enter && !labelled}
			s.noteTyped(a.Text)
		case action.Select:
			s.deed = deed{begun: true, labelled: labelled, enters: !labelled}
			if !b.entering {
				s.chosen = append(s.chosen[max(0, len(s.chosen)-mostTyped):], a.Option)
			}
		case action.Set, action.Upload:
			s.deed = deed{begun: true, labelled: labelled, enters: !labelled}
		default:
			s.deed = deed{begun: true, labelled: labelled}
		}
		s.deed.tab, s.deed.documents = b.current, b.current.documents
		if b.current.dialog == nil {
			b.current.dialogsInARow = 0
		}
	})
}

// noteSentLocked notes that the last action has sent its tab's form, if it has.
func (b *Browser) noteSentLocked() {
	d := &b.submits.deed
	wrote := d.permitted || (d.wrote && !d.stopped)
	if d.enters || d.noted || b.current.dialog != nil || (!wrote && (!d.labelled || d.refused || d.stopped)) {
		return
	}
	d.noted, b.row.password = true, b.row.password && !wrote
	for _, v := range b.row.values {
		v.sent = v.sent || v.tab == d.tab
	}
}

func (s *submits) noteTyped(text string) {
	if len(text) >= shortestTyped {
		s.typed = append(s.typed[max(0, len(s.typed)-mostTyped):], text)
	}
}

func (s *submits) actionSettled() {
	if s.deed.settled.IsZero() {
		s.deed.settled = time.Now()
	}
}

// FailedSubmit describes a submit whose own request failed and was not put right later, or
// returns "". It first waits for those that are on their way: one that gets no answer has failed.
func (b *Browser) FailedSubmit(ctx context.Context) (string, error) {
	s := &b.submits
	bounded, cancel := context.WithTimeoutCause(ctx, b.limits.answer, errNoAnswer)
	defer cancel()
	err := b.await(bounded, func() bool { return !slices.ContainsFunc(s.open, s.awaits) })
	if err != nil && !errors.Is(err, errNoAnswer) {
		return "", err
	}
	return read(b, func() string {
		for _, w := range slices.Backward(s.open) {
			if w.isSubmit {
				return w.name + " " + cmp.Or(w.failure, "got no answer")
			}
		}
		return ""
	}), nil
}

// rejections are the statuses by which a site turns down what was entered.
var rejections = []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity}

// ExcuseRejections stops holding it against the run that the site has turned input down, for a
// caller that gave bad input on purpose.
func (b *Browser) ExcuseRejections() {
	b.update(func() {
		b.submits.open = slices.DeleteFunc(b.submits.open, func(w *write) bool { return slices.Contains(rejections, w.status) })
	})
}

// awaits reports whether the answer to a write could change what FailedSubmit says.
func (s *submits) awaits(w *write) bool {
	return w.failure == "" && (w.isSubmit || slices.ContainsFunc(s.open, w.repairs))
}

func (s *submits) unanswered(id network.RequestID) *write {
	if i := slices.IndexFunc(s.open, func(w *write) bool { return w.id == id && w.failure == "" }); i >= 0 {
		return s.open[i]
	}
	return nil
}

// abandon forgets unanswered writes whose outcome Chrome will never tell.
func (s *submits) abandon(matches func(*write) bool) {
	s.open = slices.DeleteFunc(s.open, func(w *write) bool { return w.failure == "" && matches(w) })
}

func (b *Browser) writeStarted(t *tab, e network.EventRequestWillBeSent) {
	s := &b.submits
	if w := s.unanswered(e.RequestID); w != nil {
		w.host = hostOf(e.Request.URL) // A redirect keeps the id, and its last hop decides.
		return
	}
	if e.Type == network.ResourceTypeDocument && s.deed.lasts() {
		s.deed.loaders = append(s.deed.loaders, e.LoaderID)
	}
	w := b.writeOf(t, e)
	if w == nil || !s.awaits(w) {
		return
	}
	if w.isSubmit {
		s.deed.wrote, s.deed.noted = true, false
	}
	// Of one request that fails again and again, the last failure says it all.
	s.open = slices.DeleteFunc(s.open, func(old *write) bool {
		return len(s.open) >= mostSubmits && (old.failure == "" || old.endpoint == w.endpoint)
	})
	s.open = append(s.open, w)
}

func (b *Browser) writeAnswered(e network.EventResponseReceived) {
	s := &b.submits
	w := s.unanswered(e.RequestID)
	if w == nil {
		return
	}
	if w.status = int(e.Response.Status); w.status >= http.StatusBadRequest {
		b.failLocked(w, fmt.Sprintf("answered %d", w.status))
		return
	}
	position := slices.Index(s.open, w)
	earlier := slices.DeleteFunc(slices.Clone(s.open[:position]), func(old *write) bool {
		if !w.repairs(old) {
			return false
		}
		if old.failure != "" && !b.events.Retract(event.SubmitFailed, old.name) {
			b.events.Add(event.Event{Kind: event.SubmitAccepted, Subject: w.name})
		}
		return true
	})
	s.open = append(earlier, s.open[position+1:]...)
}

func (b *Browser) writeFailed(e network.EventLoadingFailed) {
	w := b.submits.unanswered(e.RequestID)
	b.receipt.giveUp(func(d *departure) bool { return d.paused.NetworkID == e.RequestID })
	switch isDryRun, stopped := b.checkpoint.stopped[e.RequestID]; {
	case w == nil:
	case stopped && !isDryRun:
		b.failLocked(w, "was not sent")
	case stopped:
		b.submits.abandon(func(other *write) bool { return other == w })
	case !e.Canceled:
		b.failLocked(w, "failed ("+b.causeLocked(w.host, e.ErrorText)+")")
	case w.labelled && !w.isDocument && w.tab.navigation == nil:
		b.failLocked(w, "was given up before its answer came")
	default: // Pages cancel what a newer request or another page has made needless.
		b.submits.abandon(func(other *write) bool { return other == w })
	}
}

func (b *Browser) failLocked(w *write, failure string) {
	if !w.isSubmit {
		b.submits.abandon(func(other *write) bool { return other == w })
		return
	}
	w.failure = failure
	if w.status != 0 {
		failure = ""
	}
	b.events.Add(event.Event{Kind: event.SubmitFailed, Subject: w.name, Status: w.status, Detail: failure})
}

// failUnansweredLocked fails the submits of a tab that is about to be cut off.
func (b *Browser) failUnansweredLocked(t *tab) {
	b.receipt.giveUp(func(d *departure) bool { return d.tab == t })
	for _, w := range slices.Clone(b.submits.open) {
		if w.tab == t && w.failure == "" {
			b.failLocked(w, "got no answer")
		}
	}
}
