package fill

import (
	"context"
	"errors"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
)

// replayer is the Decider that plays a recipe's steps for the worker's row.
type replayer struct {
	*worker
	steps  []step
	player *replay.Player
	// unexamined is the recipe, if it was stored without its Choice.
	unexamined *recipe
	// mismatch is why the page did not fit, while nothing of the row had been sent.
	mismatch *engine.Handover
	// isAbsent means that the mismatch is that the site has no record for the row.
	isAbsent bool
	// atLastStep, if set, is called in place of the last step, with its action.
	atLastStep func(context.Context, action.Action)
	// leavesSubmit hands the last step to the model.
	leavesSubmit bool
	// tried are the recipes that the row has followed.
	tried []*recipe
	// at is the step in hand. Those before absentUntil belong to pages that the row does not get.
	at, absentUntil int
	// complaint is what a page has said to a press since the last entry.
	complaint error
}

func (w *worker) newReplayer(steps []step) *replayer {
	r := &replayer{worker: w, steps: steps}
	r.player = w.newPlayer(steps, r.bind)
	return r
}

func (w *worker) newPlayer(steps []step, bind replay.Binder) *replay.Player {
	recorded := make([]replay.Step, len(steps))
	for i, s := range steps {
		recorded[i] = s.Recorded
	}
	return replay.NewPlayer(recorded, bind, replay.Options{Patience: w.job.patience, Unrecorded: true})
}

// Decide hands a row over on the spot only if part of it has been sent. Any other begins again.
func (r *replayer) Decide(ctx context.Context, o engine.Observation) (engine.Decision, error) {
	decision, err := r.player.Decide(ctx, o)
	if handover, givesUp := errors.AsType[*engine.Handover](err); givesUp {
		return r.takeOver(ctx, o, handover)
	}
	return decision, err
}

// bind is the replay.Binder of a row that is being entered.
func (r *replayer) bind(ctx context.Context, _ *engine.Session, i int) (replay.Binding, error) {
	t, s := r.attempt, r.steps[i]
	if sent := t.lastSend(); sent != nil && (turnedDown(sent.reply) && (s.Picks == nil || t.record != nil) || r.asksForLogin(sent.reply)) {
		return replay.Binding{Action: action.Done{Success: true}}, nil // What came of the row is for the worker to judge.
	}
	if err := t.passStage(r.steps[i:]...)(); err != nil {
		return replay.Binding{}, err
	}
	if r.at = i; i >= r.absentUntil {
		if absent := r.absentStages(ctx, i); absent > 0 { // A step may be bound ahead of its turn, and then an earlier one again.
			r.absentUntil = i + absent
		}
	}
	if i < r.absentUntil {
		return replay.Binding{}, nil
	}
	if len(t.steps) == 0 && len(r.tried) > 0 && r.tried[0].Choice != nil {
		t.choice = r.tried[0].Choice.clone()
	}
	if len(t.steps) > 0 && t.steps[len(t.steps)-1].takesFrom(t.row) {
		r.complaint = nil
	} else if r.complaint == nil && s.skips(t.row) { // The next press would find it on the page already.
		r.complaint = r.pageComplaint(ctx)
	}
	later := r.steps[i+1:]
	t.noteSubmitted(r.steps[:i], r.steps[i:])
	if err := r.noteSaved(r.steps[i:]); err != nil {
		return replay.Binding{}, err
	}
	if err := r.reach(ctx, s); err != nil {
		return replay.Binding{}, err
	}
	if err := r.findAttachment(ctx, s); err != nil {
		return replay.Binding{}, err
	}
	if s.Submit && !s.enters() && !slices.ContainsFunc(later, step.enters) && r.holdsRow() { // Its button may be disabled.
		return replay.Binding{}, t.end(journal.Outcome{Status: journal.Unchanged})
	}
	bound := r.targetOf(r.steps, i)
	bound.Middleware = func(ctx context.Context, a action.Action, next engine.Performer) error {
		return r.replayStep(ctx, request{
			step: s, action: a, next: next, isReplayed: true, settles: r.leavesSubmit, leadsOn: slices.ContainsFunc(later, step.enters),
			isFollowed: len(later) > 0 && later[0].followsEntry(),
			sendsLater: slices.ContainsFunc(later, func(s step) bool { return s.Submit }),
		})
	}
	bound.Before = func(ctx context.Context, aimed action.Action) error {
		if r.unexamined != nil && r.choosesRecord(ctx, s, aimed, r.unexamined.recorded) {
			return &engine.Handover{Reason: "the learned steps may open another row's record"}
		}
		if r.atLastStep != nil && len(later) == 0 {
			r.atLastStep(ctx, aimed)
			return &engine.Halt{Reason: "the record has been looked at"}
		}
		if r.leavesSubmit && len(later) == 0 {
			return atDrySubmit
		}
		if aimed == nil {
			t.skip(s)
		}
		return nil
	}
	// Reading back takes the focus off the last field, which may move what is aimed at next.
	return bound, r.readBackBefore(ctx, s)
}

// targetOf says how the target of step i is found for the row in hand.
func (w *worker) targetOf(steps []step, i int) replay.Binding {
	t, s := w.attempt, steps[i]
	a := s.Recorded.Action()
	bound := replay.Binding{
		Action: a, Variables: w.variablesFor(s, a),
		Find: w.findLine(s), InPlace: func(ctx context.Context) bool { return w.isInPlace(ctx, s, steps) },
	}
	switch skips := s.isBound() && s.skips(t.row); {
	case is[action.Read](s):
		bound.Variables = w.readVariables(s)
	case skips && (s.Updates && len(action.Points(a)) > 0 || w.mayCarryOver(s)):
		bound.Presence = replay.IfPresent
	case skips:
		bound.Action = nil // Its field need not even be there.
	case is[action.Click](s) && s.isOn(action.ButtonRole, action.LinkRole) && !t.hasCells && s.Files == 0 &&
		!slices.ContainsFunc(steps[i:min(i+2, len(steps))], step.needsKey) && !slices.ContainsFunc(steps[:i], step.enters):
		bound.Presence = replay.MayBeGone // as a cookie banner's button is after one row
	}
	return bound
}

// shows reports whether one of a recipe's first steps can be done at once.
func (w *worker) shows(ctx context.Context, steps []step) bool {
	return w.newPlayer(steps, func(_ context.Context, _ *engine.Session, i int) (replay.Binding, error) {
		return w.targetOf(steps, i), nil
	}).CanBegin(ctx, w.session)
}

// replayStep ends the row where the model could only alter a value, or be told the same again.
func (w *worker) replayStep(ctx context.Context, q request) error {
	_, err := w.perform(ctx, q)
	if err == nil {
		err = w.awaitFiles(ctx, q.step)
	}
	switch refusal, refused := errors.AsType[cellRefusal](err); {
	case errors.As(err, new(vetoError)):
		return &engine.Halt{Reason: err.Error()}
	case !refused:
		return err
	case refusal.Stale:
		return refusal.Refusal
	case refusal.Altered, is[action.Upload](q.step), w.isHopeless(refusal.about(q.step)):
		return &engine.Halt{Reason: refusal.about(q.step)}
	default:
		return w.attempt.reject(q.step, refusal)
	}
}

// isInPlace reports whether a field without a label is where it was, under its name in the form.
// Its pixels would not do, since they take in the recorded row's values in the fields around it.
func (w *worker) isInPlace(ctx context.Context, s step, all []step) bool {
	isShared := slices.ContainsFunc(all, func(other step) bool { return other.Field == s.Field && !other.sameTarget(s) })
	return s.Field != "" && !isShared && w.browser.Settle(ctx) == nil && w.form.FieldName(ctx, s.Recorded.Action()) == s.Field
}

// choosesRecord examines a step of a recipe that has no Choice, which was learned on the given row.
// aimed is nil for a step that is left out.
func (w *worker) choosesRecord(ctx context.Context, s step, aimed action.Action, learnedOn sheet.Row) bool {
	var target action.Wording
	if seen, _ := w.browser.Targets(ctx, aimed, nil, ""); len(seen) > 0 { // The action meets any failure too.
		target = seen[0].Wording
	}
	w.examineArrival(ctx, target, learnedOn)
	w.examineTarget(s, target, learnedOn)
	return len(w.attempt.choice.Steps)+len(w.attempt.choice.Columns) > 0
}
