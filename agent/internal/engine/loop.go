package engine

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// run is a task in progress.
type run struct {
	*Session
	task          string
	vars          action.Variables
	pilot         Pilot
	unseen        bool
	startsBlank   bool
	mayBeRejected bool
	firstStep     int
	handover      string
	// refusal is why the last turn's action was refused, or nil.
	refusal error
	// steps counts the turns that were the model's, which are those that MaxSteps limits.
	steps int
	// turns counts all of the task's turns, since the model knows of no other task.
	turns    int
	window   *history.Window
	progress progress
	// before shows the last turn's actions on the screen that they were done to. It is nil if
	// there is nothing to show.
	before  beforePicture
	doubts  int
	sources sources
}

// turn is one pass through the loop: a decision, its actions, and a look at the result.
type turn struct {
	history.Step
	// seat is nil in a Pilot's turn.
	seat    *seat
	view    overlay.View
	actions []action.Action
	// unseen is set for a turn that takes no picture and is not recorded.
	unseen bool
	// acted is set once an action may have changed the page.
	acted bool
	// failure is why the reply or one of its actions came to nothing.
	failure string
	end     *Outcome
}

func (r *run) loop(ctx context.Context) (Outcome, error) {
	for {
		if end := r.progress.verdict(r.config, r.steps); end != nil {
			return *end, nil
		}
		if _, err := r.hold(ctx); err != nil {
			return Outcome{}, err
		}
		t, err := r.decide(ctx)
		if err != nil {
			return Outcome{}, err
		}
		// A turn that is cut short is recorded too, since some of it may have been done.
		if err = r.play(ctx, t); !t.unseen {
			err = errors.Join(err, r.record(t.Step))
		}
		if err != nil {
			return Outcome{}, err
		}
		r.turns++
		t.Number = r.turns
		r.window.Add(t.Step)
		if t.end != nil {
			return *t.end, nil
		}
	}
}

const touchedNotice = "The person took over and worked in the browser. Go on from this screen, and do nothing twice."

// hold lets a person pause the run, and looks again if they have touched the browser.
func (r *run) hold(ctx context.Context) (touched bool, err error) {
	if r.config.Hold == nil {
		return false, nil
	}
	if touched, err = r.config.Hold(ctx); !touched || err != nil {
		return false, err
	}
	r.touched = true
	if err := r.Look(ctx); err != nil {
		return false, err
	}
	r.notices, r.before, r.progress = append(r.notices, touchedNotice), nil, progress{}
	return true, nil
}

// decide has the pilot choose the next actions while it can, and the model after that.
func (r *run) decide(ctx context.Context) (*turn, error) {
	if r.pilot != nil {
		next, err := r.pilot.Next(ctx, r.Session, r.refusal)
		handover, givesUp := errors.AsType[*Handover](err)
		if !givesUp {
			t := r.newTurn(nil)
			t.actions, t.unseen = []action.Action{next}, r.unseen
			return t, err
		}
		r.pilot, r.handover = nil, r.line(handover.Reason, longestRationale)
		if r.noModel != nil {
			return nil, fmt.Errorf("%s, and %w", r.handover, r.errNoModel())
		}
		if r.unseen || r.outdated {
			if err := r.Look(ctx); err != nil {
				return nil, err
			}
		}
		r.notices = append(r.notices, "The turns so far repeated an earlier run. That stopped because "+
			r.handover+". Go on from this screen, and do nothing twice.")
	}
	s, err := r.seatFor(ctx, r.progress.struggling())
	if err != nil {
		return nil, err
	}
	r.steps++
	t := r.newTurn(s)
	// The page is read while the model thinks, which costs the turn no time.
	var page browser.PageText
	var reading sync.WaitGroup
	reading.Go(func() { page = r.browser.PageText(ctx) })
	err = r.askForActions(ctx, t)
	reading.Wait()
	r.sources.noteScreen(t.Number, page.Lines(r.vars), len(r.screen.Crops) > 0, t.Notes)
	return t, err
}

func (r *run) newTurn(s *seat) *turn {
	name, optics := history.Replayed, overlay.Optics{}
	if s != nil {
		name, optics = s.client.Name(), s.optics
	} else if r.regular != nil {
		optics = r.regular.optics // The model may come to read this turn, in its own coordinates.
	}
	return &turn{Step: r.newStep(r.task, name), seat: s, view: optics.View(r.screen.Frame.Size())}
}

// play does a turn's actions, and looks at what came of them.
func (r *run) play(ctx context.Context, t *turn) error {
	if t.failure != "" {
		// The same screen is put to the model again. Whatever changes meanwhile, Aim finds out.
		t.Notices = []string{t.failure}
		r.notices = append(r.progress.withoutRejection(r.notices), t.failure)
		r.progress.noteRejection(t.failure)
		return nil
	}
	if touched, err := r.hold(ctx); touched || err != nil {
		t.After, t.Notices = r.frame, []string{"Nothing of this turn was done, since the person took over."}
		r.refusal = &browser.Refusal{Reason: t.Notices[0], Stale: true}
		return err
	}
	acting := time.Now()
	defer func() { t.ActionMillis = millisSince(acting) }()
	if err := r.act(ctx, t); err != nil || t.unseen || (t.end != nil && !t.acted) {
		return err
	}
	if replayer, replays := r.pilot.(Replayer); replays && t.failure == "" && replayer.GoesOnUnseen() {
		r.before, r.outdated = nil, true
		return nil
	}
	r.drawBefore(t)
	r.browser.DecodeAhead(t.seat != nil)
	if err := r.Look(ctx); err != nil {
		return err
	}
	t.Notices = append(t.Notices, r.notices...)
	if t.seat != nil {
		t.Notices = append(t.Notices, r.progress.noteTurn(t, r.screen.Changed())...)
	}
	t.After, r.notices = r.frame, t.Notices
	for _, crop := range r.screen.Crops {
		path, err := r.folder.SaveFrame(crop.Frame.Bytes())
		if err != nil {
			return err
		}
		t.Crops = append(t.Crops, path)
	}
	return nil
}
