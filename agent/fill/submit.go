package fill

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
)

const dryRunNotice = "this is a dry run, so the submit was held back. The row counts as sent: end with done, success true"

var (
	errDryRun      = errors.New("a dry run sends nothing")
	errSentAlready = errors.New("this has been sent already, and is not sent twice. End with done")
)

// gate decides on each write of the browser's, whatever its action was labelled.
type gate struct {
	mu sync.Mutex
	// cleared must pass before a write leaves. While it is nil, none does.
	cleared func() error
	wrote   bool
	stopped error
}

// nothingToClear is for a login, which is no part of a row.
func nothingToClear() error { return nil }

// open begins an action. Its late writes are put to the same function, until the next one begins.
func (g *gate) open(cleared func() error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cleared, g.wrote, g.stopped = cleared, false, nil
}

// outcome reports whether the action wrote, or why a write of its was stopped.
func (g *gate) outcome() (wrote bool, stopped error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.wrote, g.stopped
}

func (g *gate) permit(browser.Write) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.cleared == nil {
		return false
	}
	g.stopped = g.cleared()
	g.wrote = g.wrote || g.stopped == nil
	return g.stopped == nil
}

// guard does a step, and whatever must come before and after it if it is a submit or turns out one.
func (w *worker) guard(ctx context.Context, s step, act func() error) error {
	t := w.attempt
	logsIn := !t.hasCells && (w.secrets.Uses(s.text()) || w.browser.EnteredPassword())
	mayEnd := s.mayEnd()
	cleared, err := w.clearance(ctx, s, mayEnd)
	if err != nil {
		return err
	}
	if logsIn {
		cleared = nothingToClear
	}
	if s.Submit {
		if err := cleared(); err != nil {
			return w.stop(s, err)
		}
	}
	if mayEnd {
		t.marked = true
		if err := w.browser.MarkSubmit(ctx); err != nil {
			return err
		}
	}
	if w.job.Ledger.DryRun {
		w.browser.BlockWrites(t.hasCells)
	}
	w.gate.open(cleared)
	if err = act(); err == nil && (mayEnd || t.piloted == nil) {
		err = w.browser.Settle(ctx)
	}
	wrote, stopped := w.gate.outcome()
	if w.job.Ledger.DryRun && t.hasCells && w.browser.Blocked() {
		stopped = cleared()
	}
	refusal, refused := errors.AsType[*browser.Refusal](err)
	switch {
	case stopped != nil && (mayEnd || !errors.Is(stopped, errDryRun)):
		return w.stop(s, stopped)
	case !wrote && refused && (refusal.Stale || !s.Submit):
		return err
	}
	s.Submit = s.Submit || wrote
	if t.note(s); !s.Submit {
		return err
	}
	return w.noteSend(ctx, s, logsIn, mayEnd, err)
}

// clearance reads the form back, and returns what must pass before the step sends anything.
func (w *worker) clearance(ctx context.Context, s step, mayEnd bool) (func() error, error) {
	t := w.attempt
	var faults []string
	if mayEnd && t.hasCells {
		if t.piloted == nil {
			if err := w.readBack(ctx); err != nil {
				return nil, err
			}
		}
		faults = slices.Clone(t.readBack)
		for _, d := range t.owed {
			faults = append(faults, d.reason)
		}
	}
	repeats := mayEnd && t.piloted == nil && w.repeats(ctx, s)
	confirms, steps := s.Submit || (mayEnd && t.hasCells), slices.Clone(t.steps)
	return sync.OnceValue(func() error {
		switch {
		case len(faults) > 0:
			return misentry(faults)
		case repeats:
			return errSentAlready
		case w.job.Ledger.DryRun:
			return errDryRun
		}
		if confirms {
			if err := w.confirm(ctx, steps); err != nil {
				return err
			}
		}
		return w.journal(t.row)
	}), nil
}

// repeats reports whether a step would submit a form again with nothing new in it. A later page
// may have the same button, but not the same fields.
func (w *worker) repeats(ctx context.Context, submit step) bool {
	t := w.attempt
	return slices.ContainsFunc(t.sends, func(sent *send) bool {
		if !sent.hasCells || sent.overtaken || !sent.sameTarget(submit) {
			return false
		}
		return sent.reply.Held || slices.ContainsFunc(t.steps[:sent.at], func(s step) bool {
			return s.takesFrom(t.row) && w.shows(ctx, []step{s})
		})
	})
}

func (w *worker) readBack(ctx context.Context) (err error) {
	w.attempt.readBack, err = w.browser.ReadBack(ctx)
	return err
}

// misentry is what the form holds wrongly.
type misentry []string

func (m misentry) Error() string { return strings.Join(m, "; ") }

// stop returns what follows from a submit that was not let through.
func (w *worker) stop(s step, why error) error {
	t := w.attempt
	_, isMisentry := errors.AsType[misentry](why)
	switch {
	case errors.Is(why, errDryRun) && (s.Submit || t.hasCells):
		s.Submit, t.withheld = true, true
		if t.note(s); t.piloted != nil {
			return &engine.Halt{Reason: why.Error()}
		}
		return t.object(dryRunNotice)
	case errors.Is(why, errDryRun):
		return refuse("that would write to the site, which a dry run does not. Go on without it")
	case errors.Is(why, errSentAlready):
		return t.object(why.Error())
	case !isMisentry:
		return why
	case t.piloted != nil || slices.Contains(t.objections, why.Error()):
		return &engine.Halt{Reason: why.Error()}
	}
	t.objections = append(t.objections, why.Error())
	return refuse("not sent, since the form does not hold the row: %v. Enter that again, if another shape would help, or end with success false", why)
}

// noteSend keeps a submit with what the site made of it. failure is the action's own.
func (w *worker) noteSend(ctx context.Context, s step, logsIn, answered bool, failure error) error {
	t := w.attempt
	sent := &send{step: s, at: len(t.steps) - 1, hasCells: t.hasCells, reply: browser.Reply{Held: !answered}}
	if !answered && t.piloted != nil {
		return failure // A field's own check or autosave, which the journal knows of.
	}
	t.sends, t.loggedIn = append(t.sends, sent), logsIn && (answered || w.page() != s.Page)
	if !answered {
		return failure
	}
	reply, err := w.browser.Reply(ctx)
	if err != nil {
		return err
	}
	if reply.Writes == 0 && reply.Failure != "" { // The browser has found a value changed at the last moment.
		t.sends = t.sends[:len(t.sends)-1]
		return &engine.Halt{Reason: reply.Failure}
	}
	if sent.reply, t.marked = reply, false; t.piloted == nil {
		sent.ledTo = w.page()
	}
	return failure
}
