package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Bounds on what is kept of a model's own text.
const (
	longestRationale = 600
	longestReasoning = 4000
	longestPlanStep  = 200
	mostPlanSteps    = 20
	longestNotes     = 1200
	longestNotice    = 3000
)

// Model is the Decider that asks the Session's model.
type Model struct {
	// Rules are added to the instructions.
	Rules string
	// Columns lets actions hold {{Column}} in place of a value, for Middleware to fill in.
	Columns    bool
	Middleware Middleware
	// Player, if set, offers the action repeat. It returns a Decider that does again what some turns did.
	Player func(runDir string, turns []history.Step, vars action.Variables) (Decider, error)
}

// dialogue is what Model keeps from one turn of a task to the next.
type dialogue struct {
	// modelTurns are those that MaxSteps limits.
	modelTurns  int
	startsBlank bool
	offers      map[*modelBinding]offer
	// whereabouts tells of the values that have been read.
	whereabouts string
	// sheets show the zooms of a repeat, in the request after it.
	sheets []*overlay.Frame
}

// offer is the same in each of a task's requests, so that a provider can cache it.
type offer struct {
	menu         action.Menu
	instructions string
	// simpler is for an endpoint that refuses schema.
	schema, simpler []byte
}

// Decide implements Decider.
func (m Model) Decide(ctx context.Context, o Observation) (Decision, error) {
	r := o.run
	if r.repeating != nil {
		if d, goesOn, err := r.nextOfRepeat(ctx, o, m); goesOn || err != nil {
			return d, err
		}
	}
	asked, err := r.modelFor(ctx, r.progress.struggling())
	if o.handover != nil && errors.Is(err, ErrNoModel) {
		err = fmt.Errorf("%s, and %w", r.handover, err)
	}
	if err == nil {
		err = r.Refresh(ctx)
	}
	if err != nil {
		return Decision{}, err
	}
	if o.handover != nil {
		r.events = append(r.events, event.Event{Kind: event.HandedOver, Detail: r.line(o.handover.Reason, longestRationale)})
	}
	r.modelTurns++
	return asked.Decide(ctx, o, asked.name, func(d *Decision, screen action.Screen) error {
		d.Middleware, d.mayEscalate = m.Middleware, r.stronger != nil && asked != r.stronger
		if asked.caller != nil {
			return r.askCallerForActions(ctx, asked, m.offerTo(asked, r), screen, d)
		}
		return r.askForActions(ctx, asked, m.offerTo(asked, r), screen, d)
	})
}

// Decide has choose complete a Decision of the named decider, and keeps what the page said, so that
// the values in its actions can be traced.
func (v Viewer) Decide(ctx context.Context, o Observation, name string, choose func(*Decision, action.Screen) error) (Decision, error) {
	r := o.run
	d, screen := v.begin(o, name)
	d.isTraced = true

	// The page is read while the model thinks, which costs the turn no time.
	seen := source.Screen{Step: d.Number, Size: screen.Size, Address: r.redact(r.screen.Tabs[r.screen.Current].URL), HasCrops: len(r.screen.Crops) > 0}
	var reading sync.WaitGroup
	reading.Go(func() { // A page that cannot answer shows no value.
		if len(r.values) == 0 && (!r.config.Browser.WatchesMessages || name == history.Client) && !seen.HasCrops {
			seen.Page, _ = r.browser.Skim(ctx) // Only describeValues needs the boxes of words, and only a zoom shows far rows.
		} else {
			seen.Page, seen.Messages, _ = r.readPage(ctx, r.config.Browser.WatchesMessages)
		}
	})
	if r.whereabouts = ""; len(r.values) > 0 {
		reading.Wait()
		r.whereabouts = describeValues(r.values, seen.Page, d.view)
	}
	err := choose(&d, screen)
	r.spellOut(&d)
	reading.Wait()
	seen.Notes, r.sheets = d.Notes, nil
	if seen.Page != nil && len(seen.Page.Lines) > 0 {
		r.pageBehind, r.submits.before = seen.Page, seen.Page
		if !seen.Page.HasDialog() {
			r.clearPages = []*place.Page{seen.Page}
		}
	}
	r.sources.Note(seen)
	return d, err
}

func (m Model) offerTo(asked *modelBinding, r *run) offer {
	if made, known := r.offers[asked]; known {
		return made
	}
	v := asked.Viewer
	v.Menu.MaxActions, v.Menu.Rows, v.Menu.Repeats = r.config.MaxActions, m.Columns, m.Player != nil
	for _, own := range r.config.Actions {
		v.Menu.Own = append(v.Menu.Own, own.offer)
	}
	if r.schema != nil {
		v.Menu.Data = r.schema.Strict()
	}
	made := offer{menu: v.Menu}
	if asked.caller != nil {
		made.instructions = v.render("caller.txt")
	} else {
		made.instructions, made.schema, made.simpler = v.render("instructions.txt"), v.Menu.Schema(), v.Menu.SimplerSchema()
	}
	if m.Rules != "" {
		made.instructions += "\n" + m.Rules
	}
	r.offers[asked] = made
	return made
}

// askForActions completes a Decision with the model's reply.
func (r *run) askForActions(ctx context.Context, asked *modelBinding, offered offer, screen action.Screen, d *Decision) error {
	r.config.OnProgress(fmt.Sprintf("step %d: asking %s", d.Number, d.Model))
	question, err := r.question(offered, d.view)
	if err != nil {
		return err
	}
	question.Simpler = offered.simpler
	reply, err := r.callModel(ctx, asked, question, &d.Step)
	for isOverflow(err) && r.window.Fold() {
		question.Stable = r.stableText()
		reply, err = r.callModel(ctx, asked, question, &d.Step)
	}
	if failure, _ := errors.AsType[*model.Error](err); model.IsBadReply(err) {
		d.unusable = errors.New(failure.Cause)
		return nil
	} else if err != nil {
		return err
	}
	said, err := offered.menu.Parse(reply.Text, screen)
	if err == nil {
		r.adopt(d, said, reply.Reasoning)
	}
	d.unusable = err
	return nil
}

func (r *run) adopt(d *Decision, said action.Decision, reasoning string) {
	d.Actions, d.Previous = said.Actions, said.Previous
	// Words are expected only of an action, and a replay would wait for them.
	if end := slices.IndexFunc(d.Actions, is[action.Done]); end >= 0 && !slices.ContainsFunc(d.Actions[:end], func(a action.Action) bool { return !action.Observes(a) || is[action.Repeat](a) }) {
		done, _ := d.Actions[end].(action.Done)
		done.Expect = ""
		d.Actions[end] = done
	}
	d.Rationale, d.Reasoning = r.line(said.Rationale, longestRationale), r.line(reasoning, longestReasoning)
	if said.Plan != nil {
		d.Plan = []string{}
	}
	for _, planned := range said.Plan[:min(len(said.Plan), mostPlanSteps)] {
		d.Plan = append(d.Plan, r.line(planned, longestPlanStep))
	}
	if said.Notes != nil {
		d.Notes = r.line(*said.Notes, longestNotes)
	}
}

func isOverflow(err error) bool {
	failure, ok := errors.AsType[*model.Error](err)
	return ok && failure.Kind == model.Overflow
}
