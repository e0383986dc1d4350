package engine

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// run is a task in progress.
type run struct {
	*Session
	task string
	// background is the Task's, followed by what the person has answered.
	background string
	// given are the Task's Variables, and vars also the origin and what has been read.
	given, vars, cells       action.Variables
	schema                   *action.DataSchema
	mayBeRejected, isChecked bool
	// pageBehind is the last page that a model was shown and that could be read. clearPages has the last without a dialog.
	pageBehind *place.Page
	clearPages []*place.Page
	// latest are the model's last turns, and repeating is set from its Repeat until the last pass.
	latest    []*turn
	repeating *repetition
	// mustRead is Task.Reads, and valuesRead what this task has read.
	mustRead   string
	valuesRead []Value
	// pause is Config.Hold, or nil for a single turn, whose caller sets the pace.
	pause               func(context.Context) (touched bool, err error)
	handover, rejection string
	// marks are the places that the handover is about.
	marks []image.Rectangle
	// refusal is why the last turn's action was refused, or nil.
	refusal error
	// turns counts all of the task's turns, since the model knows of no other task.
	turns    int
	window   *history.Window
	progress progress
	doubts   int
	// lastSubmit is the latest step that did an action with an effect, or 0.
	lastSubmit int
	// droppedSubmit is as in Outcome.
	droppedSubmit string
	// before shows the last turn's actions on the screen that they were done to. It is nil if
	// there is nothing to show. drawing waits for one that is drawn ahead.
	before  func() (overlay.Picture, error)
	drawing sync.WaitGroup
	dialogue
}

// turn is one pass through the loop: a decision, its actions, and a look at the result.
type turn struct {
	Decision
	events []event.Event
	// acted is set once an action may have changed the page.
	acted bool
	// dropped is set once a person has taken over, after which nothing more of the turn is done.
	dropped bool
	// failure is the event of the reply or the action that came to nothing, or nil.
	failure *event.Event
	// pending is the act whose consequences the next look tells, or nil.
	pending *history.Act
	// unseenEnd is the index of a done that follows other actions, or nil. sceneBefore is from before the last of those.
	unseenEnd   *int
	sceneBefore fact.Scene
	// zooms are those that the look after it brought.
	zooms []browser.Crop
	end   *Outcome
}

func (r *run) loop(ctx context.Context, decider Decider) (Outcome, error) {
	defer r.drawing.Wait()
	for {
		if end := r.progress.verdict(r.config, r.modelTurns); end != nil {
			return *end, nil
		}
		if _, err := r.hold(ctx, nil); err != nil {
			return Outcome{}, err
		}
		t, err := r.takeTurn(ctx, decider)
		if err != nil {
			return Outcome{}, err
		}
		r.remember(t)
		if t.end != nil {
			return *t.end, nil
		}
	}
}

// remember keeps a turn for the model, which is told of a repeat's passes only in sum.
func (r *run) remember(t *turn) {
	if t.Model == history.Repeated {
		r.repeating.note(t)
		return
	}
	r.turns++
	shown := t.Step
	shown.Number = r.turns
	r.window.Add(shown)
	r.latest = append(r.latest[max(0, len(r.latest)-longestPass):], t)
}

func (r *run) takeTurn(ctx context.Context, decider Decider) (*turn, error) {
	decision, err := decider.Decide(ctx, Observation{Session: r.Session, Refusal: r.refusal, run: r})
	if err != nil {
		return nil, err
	}
	t := &turn{Decision: decision}
	err = r.play(ctx, t)
	t.Notices, t.Remarks = r.word(t.events), r.remarks(t.events)
	if t.hands != nil {
		t.hands.endTurn(t)
	}
	// A turn that is cut short is recorded too, since some of it may have been done.
	if t.Keep != KeepNothing && !t.isUnrecorded {
		err = errors.Join(err, r.record(t.Step))
	}
	return t, err
}

// hold lets a person pause the run, and looks again if they have touched the browser. t is the turn in hand, or nil.
func (r *run) hold(ctx context.Context, t *turn) (touched bool, err error) {
	if r.pause == nil {
		return false, nil
	}
	isRecorded := r.lend(t, func() { touched, err = r.pause(ctx) })
	if !touched || err != nil {
		return false, err
	}
	r.touched, r.lastPress = r.touched || !isRecorded, aimedAction{}
	if err := r.Look(ctx); err != nil {
		return false, err
	}
	r.events, r.before, r.progress, r.latest = append(r.events, event.Event{Kind: event.TookOver}), nil, progress{}, nil
	return true, nil
}

// play does a turn's actions, and looks at what came of them.
func (r *run) play(ctx context.Context, t *turn) (err error) {
	if t.unusable != nil {
		// The same screen is put to the model again. Whatever changes meanwhile, Aim finds out.
		t.fail(event.Event{Kind: event.ReplyUnusable, Detail: r.line(t.unusable.Error(), longestNotice)})
		r.events = append(slices.DeleteFunc(r.events, func(e event.Event) bool { return e.Kind == event.ReplyUnusable }), *t.failure)
		r.progress.noteUnusable(*t.failure)
		return nil
	}
	if t.dropped, err = r.hold(ctx, t); t.dropped || err != nil {
		r.drop(t)
		return err
	}
	acting := time.Now()
	defer func() { t.ActionMillis = millisSince(acting) }()
	r.before = nil
	r.browser.DecodeAhead(t.bySight)
	if err := r.act(ctx, t); err != nil {
		return err
	}
	if t.dropped {
		r.drop(t)
		return nil
	}
	if t.Keep == KeepWords {
		t.After = ""
	}
	if t.Keep == KeepNothing || t.Keep != KeepPicture && t.failure == nil || t.end != nil && !t.acted {
		return nil
	}
	if err := r.lookAfter(ctx, t); err != nil || t.unseenEnd == nil {
		return err
	}
	return r.endUnseen(ctx, t, *t.unseenEnd)
}

// drop ends a turn on the screen that the person has left.
func (r *run) drop(t *turn) {
	why := event.Event{Kind: event.TurnDropped}
	if len(t.Acts) > 0 && t.Acts[0].Outcome == history.Performed {
		why.Kind = event.TurnCut
	}
	t.tell(why)
	t.After, r.refusal = r.frame, &browser.Refusal{Reason: why.String(), Stale: true}
}

func (r *run) lookAfter(ctx context.Context, t *turn) error {
	r.drawBefore(t)
	if err := r.Look(ctx); err != nil {
		return err
	}
	t.events = append(t.events, r.events...)
	r.notePartialCopy(t)
	if err := r.noteLastAnswer(ctx, t); err != nil {
		return err
	}
	if t.bySight {
		t.events = append(t.events, r.progress.noteTurn(t, r.screen.Changed())...)
	}
	t.After, r.events, r.zoomMoments = r.frame, slices.Clone(t.events), momentsOfZooms(t)
	for _, crop := range r.screen.Crops {
		if !crop.Vanished {
			t.zooms = append(t.zooms, crop)
			t.Zooms++
		}
		path, err := r.folder.SaveFrame(crop.Frame.Bytes())
		if err != nil {
			return err
		}
		t.Crops = append(t.Crops, path)
	}
	return nil
}

func (t *turn) tell(e event.Event) { t.events = append(t.events, e) }

func (t *turn) fail(e event.Event) {
	t.failure = &e
	t.tell(e)
}
