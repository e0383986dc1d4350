package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/history"
)

// Seat is where a person works a browser from: their gestures come from there, and the screen goes there.
type Seat struct {
	Gestures <-chan gesture.Gesture
	Show     func(browser.View)
}

// Hands is a person as a Decider, in two halves so that a job can come between them: Next waits for a
// deed, and Decide makes a turn of it.
type Hands struct {
	session *Session
	hand    *browser.Hand
	// Variables are those of the targets, and may change between two deeds.
	Variables map[string]string
	// typed is what the person has entered, whose words are preferred to name a row.
	typed []string
	// isLooked is set if the last turn has ended with a picture.
	isLooked bool
	// begun is the screen from before a deed that the page has had at once, until a turn takes it, and
	// noted the last one that the Session's sources have.
	begun, noted source.Screen
	// silent is the last character outside a field, if it did nothing, and silences counts those in a row.
	silent   []history.Act
	silences int
}

// Hands gives the Session's browser to the person in a Seat.
func (s *Session) Hands(seat Seat) *Hands {
	return &Hands{session: s, hand: s.browser.Hand(seat.Gestures, func(view browser.View) {
		view.Tabs = slices.Clone(view.Tabs)
		for i, tab := range view.Tabs {
			view.Tabs[i].URL = s.redact(tab.URL)
		}
		seat.Show(view)
	})}
}

// Tell shows the person why what they did last has come to nothing.
func (h *Hands) Tell(why string) { h.hand.Refuse(h.session.line(why, longestNotice)) }

// Next is that of a browser.Hand.
func (h *Hands) Next(ctx context.Context) (gesture.Deed, error) {
	s := h.session
	if h.isLooked {
		h.hand.Heed(s.screen.Events)
	}
	h.isLooked = false
	known := s.secrets.Names()
	d, err := h.hand.Next(ctx, func(ctx context.Context, a action.Action) ([]action.Sighting, error) {
		h.begun = h.readScreen(ctx)
		return h.name(ctx, a, false)
	})
	for _, name := range s.secrets.Names()[len(known):] {
		if err == nil {
			err = s.folder.AddSecret(name)
		}
	}
	return d, err
}

func (h *Hands) targets(ctx context.Context, a action.Action) ([]action.Sighting, error) {
	return h.session.browser.Targets(ctx, a, h.session.Variables(h.Variables), strings.Join(h.typed, "\n"))
}

// name returns an action's targets. For one without words it takes the picture to cut that from, and
// without the pointer on it, which changes its looks and may hide its tooltip's words.
func (h *Hands) name(ctx context.Context, a action.Action, isInHand bool) ([]action.Sighting, error) {
	seen, err := h.targets(ctx, a)
	if err != nil || len(action.Points(a)) == 0 || !slices.ContainsFunc(action.TargetsOf(seen), action.Target.NeedsPixels) {
		return seen, err
	}
	if err := cmp.Or(h.hand.Unhover(ctx, isInHand), h.session.Look(ctx)); err != nil {
		return nil, err
	}
	return h.targets(ctx, a)
}

// Redo returns a deed that CanRewind as one that is yet to be performed.
func (h *Hands) Redo(ctx context.Context, d gesture.Deed) (gesture.Deed, error) {
	d.IsDone = false
	return d, h.hand.Rewind(ctx)
}

// Decide returns the Decision for a deed that has an action.
func (h *Hands) Decide(ctx context.Context, o Observation, deed gesture.Deed) (Decision, error) {
	s, keep := h.session, KeepPicture
	_, scrolls := deed.Action.(action.Scroll)
	if _, types := deed.Action.(action.Type); types || deed.IsDone && !scrolls {
		keep = KeepStep // The person is typing on.
	}
	var err error
	if deed.IsDone {
		before := s.frame // Its target has been cut from that.
		err = s.Glance(ctx, false)
		s.frame = before
	} else {
		err = s.Look(ctx) // They have aimed at the screen as it is now.
	}
	targets := deed.On.Named
	switch {
	case targets != nil, deed.IsDone, err != nil:
	case deed.On.IsNew: // It may show only under the pointer.
		targets, err = h.targets(ctx, deed.Action)
	default:
		targets, err = h.name(ctx, deed.Action, true)
	}
	d := o.Repeat(deed.Action, keep)
	if err == nil && !deed.IsDone {
		err = h.hand.Vouch(ctx, deed)
	}
	if refusal, refused := errors.AsType[*browser.Refusal](err); refused {
		d.objection, err = refusal, nil
	}
	d.Model, d.Rationale, d.success = history.ByHand, "Done by hand.", "the person saw the task done"
	d.Targets, d.deed, d.hands, d.isTraced, h.isLooked = targets, &deed, h, true, keep == KeepPicture
	if err == nil {
		h.noteScreen(ctx, d)
	}
	if text, kind := action.TextOf(deed.Action); kind == action.TypedText || kind == action.OptionText {
		h.typed = append(h.typed, text)
	}
	return d, err
}

// endTurn comes before a deed's turn is recorded.
func (h *Hands) endTurn(t *turn) {
	h.keepValues(t)
	seen := h.session.screen
	if t.deed.IsStray && !seen.Changed() && !seen.Consequences.Wrote {
		// It may be a part of a password, so it counts only as the first key of a shortcut that works.
		t.isUnrecorded, h.silent, h.silences = true, t.Acts, h.silences+1
		return
	}
	if t.deed.IsStray {
		t.Acts = slices.Concat(h.silent, t.Acts)
		if h.silences > 1 {
			h.Tell("of the keys that you pressed outside a field, only the last two are recorded")
		}
	}
	h.silent, h.silences = nil, 0
}

// alreadyDone is the Performer of a deed that the page has had.
type alreadyDone struct{}

func (alreadyDone) Do(context.Context, action.Action) error                  { return nil }
func (alreadyDone) Enter(context.Context, *browser.Row, action.Action) error { return nil }

// Play does a deed as a turn outside any task, and tells the person if it is refused.
func (h *Hands) Play(ctx context.Context, deed gesture.Deed) error { return h.play(ctx, deed, true) }

func (h *Hands) play(ctx context.Context, deed gesture.Deed, isKept bool) error {
	s := h.session
	ctx, cancel := s.limitTime(context.WithoutCancel(ctx)) // The person has done it, also if they have left since.
	defer cancel()
	r := &run{Session: s, task: s.title, vars: s.Variables(h.Variables)}
	_, err := r.takeTurn(ctx, DeciderFunc(func(ctx context.Context, o Observation) (Decision, error) {
		d, err := h.Decide(ctx, o, deed)
		d.isUnrecorded, d.isTraced = !isKept, isKept
		return d, err
	}))
	if err == nil && r.refusal != nil {
		h.Tell(r.refusal.Error())
	}
	return s.RedactError(err)
}

// lending is how far a task is when a person takes over.
type lending struct {
	// run is the task that waits, and turn its turn, if it is in the middle of one.
	run  *run
	turn *turn
	// isRecorded is set if the person's actions are among the steps.
	isRecorded bool
}

// Lend gives the browser to a person until ctx ends. It is for the time between two tasks, and within
// Config.Hold and Person.Answer. What they do in a task is recorded as steps of it.
func (s *Session) Lend(ctx context.Context, seat Seat) error {
	hands, waits := s.Hands(seat), s.lending
	s.lending.isRecorded = true
	known := s.secrets.Names()
	for {
		deed, err := hands.Next(ctx)
		if err != nil || ctx.Err() != nil && deed.Action == nil {
			if names := s.secrets.Names()[len(known):]; len(names) > 0 && waits.run != nil {
				s.Warn(fmt.Sprintf("The password that you typed is in no file. To replay this run, set it as %s in the environment or in .env, and give --secret %s.",
					strings.Join(names, " and "), strings.Join(names, " --secret ")))
			}
			return err
		}
		if deed.Order != nil {
			continue
		}
		if waits.run != nil {
			hands.Variables = waits.run.vars
			if err := waits.run.recordEarly(waits.turn); err != nil {
				return err
			}
		}
		if err := hands.play(ctx, deed, waits.run != nil); err != nil {
			return err
		}
	}
}

// recordEarly records the turn that a person has cut short, or nil, since their steps follow it.
func (r *run) recordEarly(t *turn) error {
	if t == nil || t.isUnrecorded || t.Keep == KeepNothing {
		return nil
	}
	t.isUnrecorded = true
	return r.record(t.Step)
}

// lend runs a wait in which a person may take over. It reports whether that was through Lend.
func (r *run) lend(t *turn, wait func()) (isRecorded bool) {
	r.lending = lending{run: r, turn: t}
	wait()
	isRecorded, r.lending = r.lending.isRecorded, lending{}
	return isRecorded
}

// Follow has each step from now on given to note, as well as to Config.OnStep.
func (s *Session) Follow(note func(history.Step)) {
	tell := s.config.OnStep
	s.config.OnStep = func(step history.Step) {
		note(step)
		tell(step)
	}
}
