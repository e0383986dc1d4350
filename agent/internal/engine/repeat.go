package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// longestPass is how many earlier turns a Repeat can take in.
	longestPass = 6
	mostSheets  = 12
)

// repetition is a Repeat in progress.
type repetition struct {
	action.Repeat
	// first are the turns of the model's own pass, and usual the kinds of event that it met.
	first []history.Step
	usual []event.Kind
	// finished counts the passes after that. player has the one in hand, which began on the screen start.
	finished int
	player   Decider
	start    *overlay.Frame
	// isBegun is set once the pass in hand has done something.
	isBegun     bool
	isSurprised bool
	zooms       []overlay.Labelled
	// then is the done that the model gave with it, if any.
	then *action.Done
}

func (p *repetition) passes() int {
	if len(p.Items) > 0 {
		return len(p.Items) - 1
	}
	return p.Count
}

// label names a pass. The model's own is 0.
func (p *repetition) label(pass int) string {
	if len(p.Items) > 0 {
		return p.Items[pass]
	}
	return fmt.Sprint("pass ", pass+1)
}

func (p *repetition) keepZooms(t *turn, pass int) {
	for _, crop := range t.zooms {
		zoom := overlay.Labelled{Label: p.label(pass), Frame: crop.Frame}
		if !crop.Whole {
			zoom.Size = crop.Region.Size()
		}
		p.zooms = append(p.zooms, zoom)
	}
}

// note takes in a turn of the pass in hand. A refusal is for its player to judge.
func (p *repetition) note(t *turn) {
	p.keepZooms(t, p.finished+1)
	p.isBegun = p.isBegun || t.acted && t.failure == nil
	p.isSurprised = p.isSurprised || slices.ContainsFunc(t.events, func(e event.Event) bool {
		isFailure := e.Kind == event.SubmitFailed || e.Kind == event.ErrorShown || e.Kind == event.TextAltered
		return isFailure || !e.Kind.IsRoutine() && e.Kind != event.ActionRefused && e.Kind != event.DoneIgnored && !slices.Contains(p.usual, e.Kind)
	})
}

// begin takes the model's own pass from its latest turns, or says why it cannot be repeated.
func (p *repetition) begin(latest []*turn) error {
	if p.Turns >= len(latest) {
		return errors.New("there are not so many turns to repeat")
	}
	for _, t := range latest[len(latest)-1-p.Turns:] {
		p.first = append(p.first, t.Step)
		p.keepZooms(t, 0)
		for _, e := range t.events {
			if p.usual = append(p.usual, e.Kind); e.Kind == event.SubmitFailed {
				return errors.New("a submit of your own pass failed")
			}
		}
	}
	return nil
}

// nextOfRepeat returns the next turn of a repeat, or ends that and tells the model how it went.
func (r *run) nextOfRepeat(ctx context.Context, o Observation, m Model) (d Decision, goesOn bool, err error) {
	p := r.repeating
	if p.first == nil {
		if err := p.begin(r.latest); err != nil {
			return d, false, r.endRepeat(ctx, "Nothing was repeated: "+err.Error())
		}
	}
	for {
		switch {
		case p.isSurprised, slices.ContainsFunc(r.events, func(e event.Event) bool { return e.Kind == event.TookOver }):
			return d, false, r.endRepeat(ctx, p.stopped("see the other notices"))
		case p.finished == p.passes() && p.then != nil && len(p.zooms) == 0:
			d = o.Repeat(*p.then, KeepPicture)
			d.Model, d.Rationale, d.isUnseen, p.then = history.Repeated, "All passes are done.", true, nil
			return d, true, nil
		case p.finished == p.passes():
			return d, false, r.endRepeat(ctx, "That is all of them, with no surprise")
		case p.player == nil:
			turns, err := passFor(p.first, p.Repeat, p.finished+1)
			if err == nil {
				p.player, err = m.Player(r.folder.Dir(), turns, r.vars)
			}
			if err != nil {
				return d, false, r.endRepeat(ctx, "Nothing more was repeated: "+err.Error())
			}
			p.start, p.isBegun = r.screen.Frame, false
		}
		d, err = p.player.Decide(ctx, o)
		if handover, stops := errors.AsType[*Handover](err); stops {
			return d, false, r.endRepeat(ctx, p.stopped(handover.Reason))
		} else if err != nil {
			return d, false, err
		}
		if !is[action.Done](d.Actions[0]) {
			d.Model, d.isTraced = history.Repeated, true
			d.Rationale = r.line(fmt.Sprintf("The same for %s, %d of %d more.", p.label(p.finished+1), p.finished+1, p.passes()), longestRationale)
			return d, true, nil
		}
		p.finished, p.player, p.isBegun = p.finished+1, nil, false
		if len(p.Items) == 0 && isSameScreen(p.start, r.screen.Frame) {
			return d, false, r.endRepeat(ctx, "The last one left the screen as it was")
		}
	}
}

func (p *repetition) stopped(why string) string {
	if len(p.Items) == 0 && !p.isSurprised {
		return fmt.Sprintf("The next, %s, was done up to a step that could not be, as at the end of a list: %s", p.label(p.finished+1), why)
	} else if p.isBegun {
		return fmt.Sprintf("It stopped part way through %q: %s", p.label(p.finished+1), why)
	}
	return fmt.Sprintf("It stopped before changing anything for %q: %s", p.label(min(p.finished+1, p.passes())), why)
}

func isSameScreen(a, b *overlay.Frame) bool {
	was, errBefore := a.Pixels()
	now, errAfter := b.Pixels()
	return errBefore == nil && errAfter == nil && match.OnlyCaret(was, now)
}

func (r *run) endRepeat(ctx context.Context, how string) error {
	p := r.repeating
	r.repeating, r.latest = nil, nil
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	told := event.Event{Kind: event.Repeated, Number: p.finished, Detail: r.line(how, longestRationale)}
	r.events = append(r.events, told)
	r.window.Tell(told.String())
	if p.finished == 0 && !p.isBegun && len(p.zooms) <= len(r.screen.Crops) {
		return nil
	}
	r.before, r.progress, r.screen.Crops = nil, progress{}, nil
	for i := range p.zooms {
		p.zooms[i].Label = r.line(p.zooms[i].Label, longestTitle)
	}
	sheets, err := overlay.Sheets(p.zooms)
	if len(sheets) > mostSheets {
		left := event.Event{Kind: event.PartOfWhole, Detail: "only the first zooms fit into one request, so zoom on less"}
		sheets, r.events = sheets[:mostSheets], append(r.events, left)
	}
	r.sheets = sheets
	return err
}
