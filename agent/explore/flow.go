package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostSkips is how many entries of a leg may be refused before its flow stops.
	mostSkips = 2
	// planned is the decider of a step that a survey planned.
	planned   = "plan"
	noConsent = "its next step is irreversible, and needs the consent that --yes gives"
)

// flowKind is why a flow is run.
type flowKind string

const (
	changeFlow   flowKind = "change"
	badInputFlow flowKind = "bad_input"
	loginFlow    flowKind = "login"
)

// flow is some moves from a screen, and what came of them.
type flow struct {
	number int
	name   string
	kind   flowKind
	from   *screen
	moves  []move

	screens []*screen
	// stopped is why it did not get to its end, and toldStop says that to a model.
	stopped, toldStop string
	// storage is what a login has left.
	storage *browser.Storage

	// These are under the explorer's lock. proof is words that show that it worked.
	isJudged, worked, isAnnounced bool
	proof                         string
}

func (f *flow) end() *screen {
	if len(f.screens) == 0 {
		return f.from
	}
	return f.screens[len(f.screens)-1]
}

func (f *flow) stop(why string) { f.stopped, f.toldStop = why, why }

// run makes a flow's moves, leg by leg. A change ends with a reload, which shows what was stored.
func (w *worker) run(ctx context.Context, f *flow) error {
	w.config.OnProgress(f.name)
	if w.visit == nil || w.visit.at != f.from {
		if _, err := w.arrive(ctx, f.from); isLost(err) {
			f.stopped, f.toldStop = err.Error(), "the steps to its first screen could not be repeated, perhaps since they have changed the data"
			return nil
		} else if err != nil {
			return err
		}
	}
	moves := f.moves
	if f.kind == changeFlow && !endsReloaded(moves) {
		moves = append(slices.Clone(moves), move{Do: reloadVerb})
	}
	for r := (&runner{worker: w, flow: f, moves: moves}); len(r.moves) > 0 && f.stopped == ""; {
		if err := r.runLeg(ctx); err != nil {
			return err
		}
	}
	var err error
	if f.kind == loginFlow && f.stopped == "" {
		f.storage, err = w.visit.Browser().SaveStorage(ctx)
	}
	return err
}

// endsReloaded reports whether nothing is entered or saved after the last reload.
func endsReloaded(moves []move) bool {
	for _, m := range slices.Backward(moves) {
		if m.Do == reloadVerb || m.Effect != action.NoEffect || !m.isCheck() && m.Do != clickVerb && m.Do != "scroll" {
			return m.Do == reloadVerb
		}
	}
	return false
}

// runner is the Decider that makes a flow's moves. It ends a leg wherever there is something to see.
type runner struct {
	*worker
	flow  *flow
	moves []move
	// typed are the moves that have entered a text since the last reload.
	typed []move

	// reached is the screen that the leg leads to, and sightings are what fovea's own checks have against it.
	reached   *screen
	sightings []sighting
	skips     int
	// ways are those of moves[0] that are left, of which the first is being tried. before is the page before it.
	ways   []action.Action
	before browser.PageText
}

func (r *runner) runLeg(ctx context.Context) error {
	v := r.visit
	s := &screen{parent: r.flow.end(), section: r.flow.from.section, unique: v.vars[suite.UniqueName]}
	s.IsBadInput = r.flow.kind == badInputFlow || s.parent.IsBadInput
	r.reached, r.sightings, r.skips = s, nil, 0
	end, err := v.do(ctx, r.flow.name, r)
	if err != nil {
		return err
	}
	if !errors.Is(end.Cause, errLegEnds) {
		r.flow.stopped, r.flow.toldStop = end.Reason, "it was cut short"
	}
	if r.hosts.CheckNavigation(v.address()) != nil {
		r.flow.stop("it leaves the site")
		return nil
	}
	if len(v.steps) == 0 && (r.flow.stopped != "" || len(r.moves) == 0) {
		return nil
	}
	if s.recording, err = replay.Record(v.Dir(), end, v.Variables(v.vars)); err != nil {
		return err
	}
	s.Steps = slices.DeleteFunc(slices.Clone(s.recording.Steps()), func(step replay.Step) bool { return step.Action() == nil })
	s.IsPartial = s.IsPartial || len(s.Steps) < len(s.recording.Steps())
	s.view, s.URL = v.view(), r.secrets.Redact(v.address())
	scene, err := v.Browser().Observe(ctx)
	if err != nil {
		return err
	}
	r.readScene(scene)
	r.register(s)
	r.flow.screens, v.at = append(r.flow.screens, s), s
	r.noteProblems(s, v.steps)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, seen := range r.sightings {
		r.suspectLocked(s, seen)
	}
	return nil
}

// Decide implements engine.Decider.
func (r *runner) Decide(ctx context.Context, o engine.Observation) (engine.Decision, error) {
	if len(r.ways) > 0 && r.takeIn(ctx, o.Refusal) {
		return engine.Decision{}, errLegEnds
	}
	if len(r.ways) == 0 && !r.begin(ctx) {
		return engine.Decision{}, errLegEnds
	}
	d := o.Repeat(r.ways[0], engine.KeepPicture)
	d.Model, d.Rationale = planned, ""
	return d, nil
}

// begin readies the next move, and reports whether it belongs to this leg.
func (r *runner) begin(ctx context.Context) bool {
	if len(r.moves) == 0 || r.moves[0].isCheck() || r.moves[0].Do == reloadVerb && len(r.visit.steps) > 0 {
		return false
	}
	m, v := r.moves[0], r.visit
	if m.needsConsent() && !r.config.Yes {
		r.flow.stop(noConsent)
		return false
	}
	if r.ways = m.actions(v.vars, v.Screen().Size, len(r.flow.screens)+len(v.steps) == 0); len(r.ways) == 0 {
		r.flow.stop(fmt.Sprintf("the step %s lacks its target: on, or at if it is irreversible", m))
		return false
	}
	if m.Do == clickVerb || m.Do == searchVerb || m.Do == reloadVerb {
		r.before = v.Browser().PageText(ctx)
	}
	return true
}

// takeIn notes what came of the last action, and reports whether the leg ends with it.
func (r *runner) takeIn(ctx context.Context, refusal error) (ends bool) {
	m, tried, s := r.moves[0], r.ways[0], r.reached
	step := r.visit.steps[len(r.visit.steps)-1]
	refused, _ := errors.AsType[*browser.Refusal](refusal)
	if refused != nil && len(r.ways) > 1 && (refused.Stale || action.NamingOf(tried).Unplaced) {
		r.ways = r.ways[1:]
		return false
	}
	r.ways, r.moves = nil, r.moves[1:]
	if refusal != nil || step.Acts[0].Outcome != history.Performed {
		why := cmp.Or(step.Acts[0].Error, "not done")
		s.IsPartial, s.Told = true, append(s.Told, fmt.Sprintf("%s FAILED (%s)", m, why))
		if r.skips++; r.skips > mostSkips || !action.Has(tried, action.Enters) || m.Do == searchVerb {
			r.flow.stopped, r.flow.toldStop = fmt.Sprintf("%s: %s", m, why), "a step failed"
		}
		return r.flow.stopped != ""
	}
	act, told := step.Acts[0], m.String()
	if len(step.Notices) > 0 {
		told += " (" + line(strings.Join(step.Notices, " ")) + ")"
	}
	s.Told, s.Said, s.wrote = append(s.Told, told), append(s.Said, unnamed(act.Sentence())), s.wrote || act.Caused.Wrote
	if found, _ := r.problems(s, []history.Step{step}); slices.ContainsFunc(found, func(s sighting) bool { return s.Kind != BrokenPicture }) {
		s.notes = append(s.notes, "The browser reported an error at the last step, which is known.")
		return true
	}
	return r.check(ctx, m, step) || m.Effect != action.NoEffect || m.Do == searchVerb || m.Do == reloadVerb
}

// readScene keeps what the page says at the end of a leg, and makes the checks that follow it.
func (r *runner) readScene(scene fact.Scene) {
	s := r.reached
	s.text, s.successes = textOf(scene), successesOf(scene)
	if len(r.visit.Screen().Extent) > 0 {
		s.notes = append(s.notes, line(r.visit.Screen().Extent[0].ForModel()))
	}
	s.isMinor = len(s.Told) == 0
	for ; len(r.moves) > 0 && r.moves[0].isCheck() && r.flow.stopped == ""; r.moves = r.moves[1:] {
		if m := r.moves[0]; m.Do != lookVerb && m.Text != "" {
			r.checkWords(m, scene)
		}
	}
	if len(r.moves) == 1 && r.moves[0].Do == reloadVerb && slices.ContainsFunc(scene.Events, fact.IsDialog) {
		r.flow.stop("the browser's dialog is still open")
	}
}
