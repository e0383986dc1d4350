package fill

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// attempt is one try at a row, from a fresh form.
type attempt struct {
	row sheet.Row
	// steps are what has been done since the last login.
	steps []step
	// unrepeatable is set once something was done that no step can stand for.
	unrepeatable bool
	// choice is what the steps have shown of an existing record. The last one began on page, and aimedAt that.
	choice  choice
	page    *browser.PageText
	aimedAt action.Wording

	opening
	intake

	// hasCells is set once something of the row is in the form.
	hasCells bool
	// rejected are the entries of cells that the form has refused, and that have not been made good.
	rejected []rejectedValue
	// disputed are the columns that the model has tried to enter once, though the group's lines differ in them.
	disputed []int
	// readBack is what was wrong with the form just before the step in hand.
	readBack []string
	// objections are what the model has been refused.
	objections []error
	sends      []*send
	// sentEarlier are the columns of the stages that an earlier run has sent.
	sentEarlier []string
	// marked is set if the page has been marked since the last send, whose reply is then final.
	marked bool
	// submit is the latest mark.
	submit *browser.Submit
	dryProgress
	// leadsOn is set if the step in hand is replayed, and entries follow it.
	leadsOn bool
	// named are the targets of the step in hand, if a person's hand has met them before its turn.
	named []action.Sighting
	// isPast is set if the page has had that step from them already.
	isPast bool
	// entersNext is set while the model types a text that Enter is to follow.
	entersNext bool
	// loggedIn is set from a login until the step after it.
	loggedIn bool
	// triedLogin is the last login that was sent, and password the entry before it.
	triedLogin *send
	password   step
	// login holds the steps of the login that the model has made.
	login []step

	// shown and unused are what the model said in the end.
	shown  evidence
	unused []string
}

// rejectedValue is a cell that is not in the form.
type rejectedValue struct {
	step
	reason string
	// altered means that the form cut or changed it. Otherwise it was no choice of a list, which
	// may word it differently.
	altered bool
}

// send is a submit that has been made.
type send struct {
	step
	// at is the step's index.
	at       int
	hasCells bool
	reply    browser.Reply
	// ledTo is the page that showed afterwards.
	ledTo string
	// overtaken is set once something new has been entered.
	overtaken bool
	// logsIn is set for a login's submit, and awaited for one whose reply was read.
	logsIn, awaited bool
	// advance is set if the site has kept it, and journals it as a stage.
	advance func() error
}

// mayHaveStored passes over a field's own check or draft.
func (s *send) mayHaveStored() bool {
	typed, _ := s.Recorded.Action().(action.Type)
	return s.hasCells && !s.reply.NeverLeft && (!s.enters() || typed.Enter || !s.reply.Held)
}

func (t *attempt) lastSend() *send {
	if len(t.sends) == 0 {
		return nil
	}
	return t.sends[len(t.sends)-1]
}

// sentCells reports whether anything of the row may have reached the site.
func (t *attempt) sentCells() bool {
	return len(t.sentEarlier) > 0 || slices.ContainsFunc(t.sends, func(s *send) bool { return s.hasCells })
}

// typedVariable stands for the last entry in the fingerprint of a step that follows it.
const typedVariable = "entered"

// variablesFor lets a click find the suggestion, or the search result, for this row's own value.
// Other steps know no values: a cell that says "Email" must not make a field's label vary.
func (t *attempt) variablesFor(a action.Action, origin action.Variables) action.Variables {
	if _, clicks := a.(action.Click); !clicks {
		return origin
	}
	for _, s := range slices.Backward(t.steps) {
		if is[action.Type](s) && s.takesFrom(t.row) {
			if values, _ := s.values(t.row); len(values) == 1 {
				return action.Variables{typedVariable: values[0], "url": origin["url"]}
			}
		}
		if s.enters() {
			break
		}
	}
	return origin
}

func overlap(these, those []int) bool {
	return slices.ContainsFunc(these, func(column int) bool { return slices.Contains(those, column) })
}

// formAt returns the page that an address stands for: a form that a submit has brought back, still
// filled, is the same form.
func (t *attempt) formAt(address string) string {
	isNew := !slices.ContainsFunc(t.steps, func(s step) bool { return s.Page == address })
	for _, sent := range t.sends {
		if isNew && sent.reply.Held && sent.ledTo == address {
			return sent.Page
		}
	}
	return address
}

// note adds a step that has been done.
func (t *attempt) note(s step) {
	isNew := s.enters() && !slices.ContainsFunc(t.steps, func(earlier step) bool {
		return s.sameTarget(earlier) && s.text() == earlier.text()
	})
	for _, sent := range t.sends {
		sent.overtaken = sent.overtaken || isNew
	}
	t.rejected = slices.DeleteFunc(t.rejected, func(d rejectedValue) bool {
		sameCell := s.Line == d.Line && overlap(s.columns(t.row), d.columns(t.row))
		return sameCell || (!d.altered && (d.sameTarget(s) || (is[action.Click](s) && !s.Submit && (d.Line == 0 || !s.presses()))))
	})
	if t.moved = t.moved && !s.Updates; !s.enters() {
		t.noteClick(s)
	}
	t.steps = append(t.steps, s)
}

// recipeSteps returns the steps up to the last submit, read or download, without the detours: submits that were turned
// down, and entries that a later one replaced.
func (t *attempt) recipeSteps() []step {
	steps := t.steps
	for len(steps) > 0 && !steps[len(steps)-1].Submit && !steps[len(steps)-1].brings() {
		steps = steps[:len(steps)-1]
	}
	var kept []step
	for i, s := range steps {
		inVain := slices.ContainsFunc(t.sends, func(sent *send) bool { return sent.at == i && sent != t.lastSend() && turnedDown(sent.reply) })
		// A button that was said to submit may only have turned the page.
		s.Submit = s.Submit && !slices.ContainsFunc(t.sends, func(sent *send) bool {
			return sent.at == i && sent.awaited && sent.reply.Writes == 0 && slices.ContainsFunc(steps[i+1:], step.enters)
		})
		if !inVain && !s.isReplacedAmong(steps[i+1:]) {
			kept = append(kept, s)
		}
	}
	return essentials(kept)
}

func (s step) isReplacedAmong(later []step) bool {
	for i, next := range later {
		if s.replacedBy(next) && !s.isOnOtherPage(next, later[:i]) {
			return true
		}
	}
	return false
}

func (s step) replacedBy(later step) bool {
	if !s.enters() || s.Submit || !later.enters() || !s.sameTarget(later) {
		return false
	}
	switch a := later.Recorded.Action().(type) {
	case action.Type:
		return a.Replace && s.Widget != "combobox"
	case action.Select:
		return s.text() == "" && s.Updates || s.text() == later.text() || s.Widget != "listbox"
	}
	return true
}

// finalReply reads the last send's reply again, unless the page has been worked on since.
func (t *attempt) finalReply(ctx context.Context) (browser.Reply, error) {
	if t.marked || t.submit == nil {
		return t.lastSend().reply, nil
	}
	return t.submit.Reply(ctx)
}

// forgetSteps begins the row anew, after a login.
func (t *attempt) forgetSteps() {
	t.opening, t.intake = opening{}, intake{}
	t.steps, t.sends, t.choice, t.page, t.submit, t.marked = nil, nil, choice{}, nil, nil, false
}

// skip adds an entry whose cell is empty in this row.
func (t *attempt) skip(s step) {
	s.Submit = false
	t.note(s)
}
