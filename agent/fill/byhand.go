package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/browser/slot"
)

// handTimeout stands in for the limit on a row, which may wait for its person.
const handTimeout = 24 * time.Hour

// Clerk is a person who does the rows that would otherwise go to the model.
type Clerk interface {
	// Seat gives them the browser, until Leave. They end a row with a gesture of the kind Finish.
	Seat() engine.Seat
	Leave()
	// Show tells them how far the row in hand has come.
	Show(RowInHand)
	// Choose waits for one of some answers, and returns its place. An error means that none came.
	Choose(ctx context.Context, question string, answers []string) (int, error)
}

// RowInHand is the row that a Clerk enters.
type RowInHand struct {
	Line  int    `json:"line"`
	Cells []Cell `json:"cells"`
}

// Cell is one of its cells, with the fields that it has gone into so far.
type Cell struct {
	Column string   `json:"column"`
	Value  string   `json:"value"`
	Fields []string `json:"fields"`
}

// byHand makes a Job fit for its Clerk.
func (j Job) byHand() (Job, error) {
	switch {
	case j.Workers > 1:
		return j, engine.BadInput(errors.New("a fill by hand has one browser, which holds your login; leave out --workers"))
	case j.Ledger.Group != "":
		return j, engine.BadInput(fmt.Errorf("the lines of a group cannot be shown by hand; %s, or use a model", advice.NoGroup))
	}
	j.Config.Frozen, j.Config.Timeout = true, max(j.Config.Timeout, handTimeout)
	return j, nil
}

// errSignedIn ends a try at a row for which a Clerk had only to sign in.
var errSignedIn = &engine.Halt{Reason: "the person has signed in"}

// clerkDecider is the Clerk as the Decider of one try at a row.
type clerkDecider struct {
	*worker
	hands *engine.Hands
	// opening plays what is known of the row, until the person has the browser.
	opening  *replayer
	hasBegun bool
	// wasWarned is set once they have been told that nothing has been sent.
	wasWarned bool
}

// forPerson takes off a refusal what it tells a model to do.
func forPerson(err error) error {
	var refusal *browser.Refusal
	if errors.As(err, &refusal) && advice.WithoutOrders(refusal.Reason) != refusal.Reason {
		shorter := *refusal
		shorter.Reason = advice.WithoutOrders(refusal.Reason)
		return &shorter
	}
	return err
}

func (c *clerkDecider) Decide(ctx context.Context, o engine.Observation) (engine.Decision, error) {
	if d, goesOn, err := c.playOpening(ctx, o); goesOn || err != nil {
		return d, err
	}
	t := c.attempt
	if t.loggedIn && c.cache.recipeFor(t.row, nil) != nil {
		return engine.Decision{}, cmp.Or(c.endLogin(), error(errSignedIn))
	}
	if c.hands == nil {
		c.hands = c.session.Hands(c.job.Clerk.Seat())
	}
	if len(t.steps) == 0 { // Their first keys reach the page before their step, and may look something up.
		row := t.row
		c.permit.open(func() error { return c.clearLookup(row) })
	}
	if o.Refusal != nil {
		c.hands.Tell(advice.WithoutOrders(o.Refusal.Error()))
	}
	waiting, cancel := c.untilStopped(ctx)
	defer cancel()
	for {
		c.job.Clerk.Show(c.rowInHand())
		deed, err := c.hands.Next(waiting)
		if waiting.Err() != nil {
			return engine.Decision{}, c.stopped()
		}
		if err == nil {
			deed, err = c.prepareDeed(waiting, deed)
		}
		if err != nil {
			return engine.Decision{}, err
		}
		if _, ends := deed.Action.(action.Done); ends {
			d := o.Repeat(deed.Action, engine.KeepNothing)
			d.Middleware = c.learnFrom
			return d, nil
		} else if deed.Action != nil {
			d, err := c.hands.Decide(ctx, o, deed)
			d.Middleware = func(ctx context.Context, a action.Action, next engine.Performer) error {
				return forPerson(c.learnDeed(ctx, deed, a, next))
			}
			return d, err
		}
	}
}

// playOpening enters what an earlier row has shown of this one, so that the person has only the rest to do.
func (c *clerkDecider) playOpening(ctx context.Context, o engine.Observation) (_ engine.Decision, goesOn bool, _ error) {
	if !c.hasBegun {
		c.hasBegun = true
		if steps := c.openingSteps(); len(steps) > 0 && c.shows(ctx, steps) {
			c.opening = c.newReplayer(steps)
		}
	}
	if c.opening == nil {
		return engine.Decision{}, false, nil
	}
	d, err := c.opening.player.Decide(ctx, o)
	if err == nil && !action.Observes(d.Actions[0]) {
		return d, true, nil
	}
	if c.opening = nil; errors.As(err, new(*engine.Handover)) {
		err = nil
	}
	return engine.Decision{}, false, err
}

// openingSteps are the nearest recipe's way to its form, and the entries there that suit any row.
func (c *clerkDecider) openingSteps() (steps []step) {
	t := c.attempt
	known, _ := c.nearest(t.row)
	if known == nil || len(t.steps) > 0 || len(t.sentEarlier) > 0 || known.Choice == nil || len(known.Choice.Key)+len(known.Choice.Columns)+len(known.Choice.Steps) > 0 {
		return nil
	}
	// A plain value may stand for a cell that was entered in other words.
	isAccounted := !slices.ContainsFunc(known.differences(t.row), func(column int) bool { return known.recorded.Cells[column] != "" })
	for _, s := range known.Steps {
		_, err := s.values(t.row)
		switch {
		case s.Submit, !s.enters() && slices.ContainsFunc(steps, step.enters):
			return steps
		case !s.enters(), err == nil && (s.isBound() || isAccounted):
			steps = append(steps, s)
		}
	}
	return steps
}

func (c *clerkDecider) rowInHand() RowInHand {
	t := c.attempt
	shown := RowInHand{Line: t.row.Line}
	for i, column := range c.job.Sheet.Columns {
		cell := Cell{Column: column, Value: t.row.Cells[i]}
		for j, s := range t.steps {
			if field := cmp.Or(s.Field, "a field"); slices.Contains(s.value.Columns(), i) && !s.isReplacedAmong(t.steps[j+1:]) && !slices.Contains(cell.Fields, field) {
				cell.Fields = append(cell.Fields, field)
			}
		}
		shown.Cells = append(shown.Cells, cell)
	}
	return shown
}

// prepareDeed binds an entry to the row's cells, and makes an action of an order. It returns none if there is nothing to do.
func (c *clerkDecider) prepareDeed(ctx context.Context, deed gesture.Deed) (_ gesture.Deed, err error) {
	switch order := deed.Order; {
	case order == nil:
	case order.Kind == gesture.Finish:
		return c.finishRow(ctx, order.Accept)
	case order.Kind == gesture.Put && order.Count >= 0 && order.Count < len(c.job.Sheet.Columns):
		deed.Action = action.WithText(deed.Action, slot.Of(c.job.Sheet.Columns[order.Count]))
		return deed, nil
	default:
		return gesture.Deed{}, nil
	}
	if deed.IsStray { // A recipe would keep it, and it may be a part of a password.
		c.hands.Tell("no field has the focus; click on one first")
		return gesture.Deed{}, nil
	}
	if !action.Has(deed.Action, action.Enters) {
		return deed, nil
	}
	if deed.On.SignsIn && !c.attempt.hasCells {
		return deed, nil
	}
	if deed.Action, err = c.bind(ctx, deed); err != nil {
		return deed, c.stopped()
	}
	// Entered anew, it is read back and its field's old value is known, as for any other row.
	if deed.CanRewind {
		return c.hands.Redo(ctx, deed)
	}
	return deed, nil
}

// stopped ends the person's turn. The row is given up first, or it would fail where it is only pending.
func (c *clerkDecider) stopped() error {
	c.dropIfStopped()
	return &engine.Halt{Reason: "the fill was stopped"}
}

// finishRow takes the person's word on the row.
func (c *clerkDecider) finishRow(ctx context.Context, isDone bool) (gesture.Deed, error) {
	t := c.attempt
	if !isDone {
		return gesture.Deed{Action: action.Done{Answer: "you left it out"}}, nil
	}
	if c.noteLateWrite(); !t.sentCells() && !t.withheld && t.record == nil && !c.wasWarned {
		c.wasWarned = true
		c.hands.Tell("nothing of this row has been sent yet; press the form's own button first")
		return gesture.Deed{}, nil
	}
	c.job.Clerk.Leave()
	return gesture.Deed{Action: action.Done{Success: true, Unused: c.unusedColumns(ctx)}}, nil
}

// learnDeed is the engine.Middleware of a person's actions.
func (c *clerkDecider) learnDeed(ctx context.Context, deed gesture.Deed, a action.Action, next engine.Performer) error {
	t := c.attempt
	text, _ := action.TextOf(a)
	isPassword := c.session.Secrets().Uses(text) && !c.secrets.Uses(text)
	// What its field held before is lost, so it could not be told from no change.
	isBlindUpdate := deed.IsDone && action.Has(a, action.Enters) && !deed.On.SignsIn && !deed.On.IsPassword && (t.record != nil || t.picked || c.start.IsBound())
	if isPassword || isBlindUpdate {
		t.unrepeatable, t.hasCells = t.unrepeatable || !action.Has(a, action.AnswersDialog), t.hasCells || isBlindUpdate
		if isBlindUpdate && t.record != nil {
			t.record.isTouched = true
		}
		return next.Do(ctx, a)
	}
	if deed.IsDone || deed.On.Use == gesture.List { // By now something may lie over its target.
		t.named, t.isPast = deed.On.Named, deed.IsDone
		defer func() { t.named, t.isPast = nil, false }()
	}
	return c.learnFrom(ctx, a, next)
}

// check judges a statement about the screen, by the model's eyes or else the Clerk's.
func (w *worker) check(ctx context.Context, s statement) (engine.Verdict, error) {
	if w.job.Clerk == nil {
		return w.session.Check(ctx, s.text)
	}
	ctx, cancel := w.untilStopped(ctx)
	defer cancel()
	answer, err := w.job.Clerk.Choose(ctx, fmt.Sprintf("Row %d: %s", w.attempt.row.Line, s.question), []string{s.yes, s.no})
	return engine.Verdict{Holds: err == nil && answer == 0}, nil
}

// forClerk words a text about the model for the person who has stood in for it.
func (r *run) forClerk(text string) string {
	if r.job.Clerk == nil {
		return text
	}
	return strings.ReplaceAll(text, "the model", "you")
}

func (w *worker) clearLookup(row sheet.Row) error {
	if w.job.Ledger.DryRun {
		return errDryRun
	}
	return w.markSending(journal.DraftWrite, row, nil)
}
