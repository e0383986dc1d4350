package fill

import (
	"context"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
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
	// piloted is the recorded step that is being replayed, or nil while the model decides.
	piloted *step

	// hasCells is set once something of the row is in the form.
	hasCells bool
	// owed are the entries of cells that the form has refused, and that have not been made good.
	owed []debt
	// readBack is what a pilot has found wrong with the form just before it aimed.
	readBack []string
	// objections are what the model has been refused.
	objections []string
	sends      []*send
	// marked is set if the page has been marked since the last send, whose reply is then final.
	marked bool
	// withheld is set once a dry run has come to its submit.
	withheld bool
	// loggedIn is set from a login until the step after it.
	loggedIn bool
	// login holds the steps of the login that the model has made.
	login []step

	// shown and unused are what the model said in the end.
	shown  pointers
	unused []string
}

// debt is a cell that is not in the form.
type debt struct {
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
}

func (t *attempt) lastSend() *send {
	if len(t.sends) == 0 {
		return nil
	}
	return t.sends[len(t.sends)-1]
}

// sentCells reports whether anything of the row may have reached the site.
func (t *attempt) sentCells() bool {
	return slices.ContainsFunc(t.sends, func(s *send) bool { return s.hasCells })
}

// typedVariable stands for the last entry in the landmark of a step that follows it.
const typedVariable = "entered"

// variablesFor lets a click find the suggestion, or the search result, for this row's own value.
// Other steps know no values: a cell that says "Email" must not make a field's label vary.
func (t *attempt) variablesFor(a action.Action, origin action.Variables) action.Variables {
	if _, clicks := a.(action.Click); !clicks {
		return origin
	}
	for _, s := range slices.Backward(t.steps) {
		if _, types := s.Move.Action().(action.Type); types && s.takesFrom(t.row) {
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

// objection returns why the model may not make a step, or "".
func (t *attempt) objection(s step) string {
	switch s.Move.Action().(type) {
	case action.Back, action.Forward, action.Reload:
		if slices.ContainsFunc(t.sends, func(sent *send) bool { return sent.hasCells && !sent.enters() }) {
			return "that could send the row a second time. Go on from this page, or end with done"
		}
	}
	if s.enters() {
		return t.objectionToEntry(s)
	}
	return ""
}

func (t *attempt) objectionToEntry(entry step) string {
	for _, sent := range t.sends {
		for _, earlier := range t.steps[:sent.at+1] {
			switch {
			case !earlier.takesFrom(t.row) || !entry.redoes(earlier, t.row):
			case !sent.reply.Held:
				return "this row has been sent, and is not entered twice. End with done"
			case !entry.keepsAllOf(earlier, t.row):
				return "a value is never altered to get it accepted. End with success false, and the site's reason"
			}
		}
	}
	for _, d := range t.owed {
		if d.altered && d.sameTarget(entry) && !entry.keepsAllOf(d.step, t.row) {
			return "a value is never altered to make it fit. Give the cell another shape, or end with success false"
		}
	}
	return ""
}

// object refuses an action of the model's, and ends the row if it has been told so before.
func (t *attempt) object(reason string) error {
	if slices.Contains(t.objections, reason) {
		return &engine.Halt{Reason: reason}
	}
	t.objections = append(t.objections, reason)
	return refuse("%s", reason)
}

// redoes reports whether an entry goes into the field of an earlier one. A site may show its form
// again at any address and among other texts, so a field of the same name counts too, unless it
// takes another column.
func (s step) redoes(earlier step, row sheet.Row) bool {
	columns := s.columns(row)
	isConstant := len(columns) == 0 && s.Field != "" && !s.Move.Target().Twins
	return s.sameTarget(earlier) || s.Field == earlier.Field && (isConstant || overlap(columns, earlier.columns(row)))
}

func overlap(these, those []int) bool {
	return slices.ContainsFunc(these, func(column int) bool { return slices.Contains(those, column) })
}

// keepsAllOf reports whether an entry takes at least as much of the cells as an earlier one.
func (s step) keepsAllOf(earlier step, row sheet.Row) bool {
	return s.text() == earlier.text() || !slices.ContainsFunc(earlier.columns(row), func(column int) bool {
		return !s.value.Whole(column)
	})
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
	t.owed = slices.DeleteFunc(t.owed, func(d debt) bool {
		sameCell := overlap(s.columns(t.row), d.columns(t.row))
		_, clicks := s.Move.Action().(action.Click)
		return sameCell || (!d.altered && (d.sameTarget(s) || (clicks && !s.Submit)))
	})
	t.steps = append(t.steps, s)
}

// lesson returns the steps up to the last submit, without the detours: submits that were turned
// down, and entries that a later one replaced.
func (t *attempt) lesson() []step {
	steps := t.steps
	for len(steps) > 0 && !steps[len(steps)-1].Submit {
		steps = steps[:len(steps)-1]
	}
	var kept []step
	for i, s := range steps {
		inVain := slices.ContainsFunc(t.sends, func(sent *send) bool { return sent.at == i && sent != t.lastSend() && turnedDown(sent.reply) })
		if !inVain && !slices.ContainsFunc(steps[i+1:], s.replacedBy) {
			kept = append(kept, s)
		}
	}
	return essentials(kept)
}

func (s step) replacedBy(later step) bool {
	if !s.enters() || s.Submit || !later.enters() || !s.sameTarget(later) {
		return false
	}
	switch a := later.Move.Action().(type) {
	case action.Type:
		return a.Replace && s.Move.Target().Role != "combobox"
	case action.Select:
		return s.text() == later.text() || s.Move.Target().Role != "listbox"
	}
	return true
}

// finalReply reads the last send's reply again, unless the page has been worked on since.
func (t *attempt) finalReply(ctx context.Context, b *browser.Browser) (browser.Reply, error) {
	if t.marked {
		return t.lastSend().reply, nil
	}
	return b.Reply(ctx)
}
