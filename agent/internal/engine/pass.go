package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// passFor returns the turns of the model's own pass as they would have been for another item. It refuses
// a pass that would work on the first item's record again.
func passFor(first []history.Step, ask action.Repeat, pass int) ([]history.Step, error) {
	var swap itemSwap
	if len(ask.Items) > 0 {
		swap = itemSwap{from: ask.Parts(0), to: ask.Parts(pass), isUsed: make([]bool, len(ask.Parts(0)))}
	}
	turns, acts := slices.Clone(first), 0
	for i := range turns {
		turns[i].Acts = slices.DeleteFunc(slices.Clone(turns[i].Acts), func(act history.Act) bool { return act.Outcome != history.Performed })
		for j := range turns[i].Acts {
			act := &turns[i].Acts[j]
			a, err := action.Unmarshal(act.Action)
			if err == nil && !action.Has(a, action.InLoop) {
				acts++
				err = swap.apply(act, a)
			}
			if err != nil {
				return nil, err
			}
			// What was read before the pass is the same for each.
			act.ReadFrom = slices.DeleteFunc(slices.Clone(act.ReadFrom), func(r history.Reading) bool { return r.Step < first[0].Number })
		}
	}
	if unused := slices.Index(swap.isUsed, false); unused >= 0 {
		return nil, fmt.Errorf("no target or text of the pass holds %q; the first item must be the one that you have done, exactly as it shows", swap.from[unused])
	} else if swap.astray != nil {
		return nil, swap.astray
	} else if acts == 0 {
		return nil, errors.New("the pass has no action")
	}
	return turns, nil
}

// itemSwap puts the parts of one item in place of another's.
type itemSwap struct {
	from, to []string
	isUsed   []bool
	// hasOpened is set once a target or an address has led to the item.
	hasOpened bool
	// astray is set from a press in some other row, until a target leads to the item.
	astray error
}

func (s *itemSwap) in(text string) string {
	// Slots come between, so that one part's new text is not taken for another's old one. Longer parts go first.
	order, values := make([]int, len(s.from)), action.Variables{}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(s.from[b]) - len(s.from[a]) })
	for _, i := range order {
		name := "item part " + strconv.Itoa(i)
		named := place.Replace(text, s.from[i], slot.Of(name))
		s.isUsed[i], values[name], text = s.isUsed[i] || named != text, s.to[i], named
	}
	return values.Fill(text)
}

func (s *itemSwap) holds(text string) bool {
	return slices.ContainsFunc(s.from, func(part string) bool { return place.Contains(text, part) })
}

func (s *itemSwap) apply(act *history.Act, a action.Action) error {
	if s.from == nil {
		return nil
	}
	text, kind := action.TextOf(a)
	isBound := s.holds(text)
	s.hasOpened = s.hasOpened || isBound && kind == action.AddressText
	act.Action, act.Targets = action.Marshal(action.WithText(a, s.in(text))), slices.Clone(act.Targets)
	for i, seen := range act.Targets {
		t := seen.Target
		// The row may have been named by another of its texts.
		if key := slices.IndexFunc(s.from, func(part string) bool { return place.Contains(seen.Wording.Row, part) }); key >= 0 && t.Record.Kind != "" && !s.holds(t.Words) {
			t.Record.Words, t.Nth, t.Of = s.from[key], 0, 0
		} else if s.holds(t.Words) && key >= 0 && !s.holds(t.Record.Words) {
			t.Record.Words = ""
		}
		isOfItem := s.holds(t.Words + "\n" + t.Record.Words + "\n" + t.Section)
		if t.Record.Kind != "" && seen.Wording.Listed && !isOfItem && !s.hasOpened && !action.Has(a, action.Enters) && !slices.Contains([]action.Role{action.OptionRole, action.MenuItemRole}, t.Role) {
			s.astray = fmt.Errorf("%s is in a row that does not show the item, so each pass would work on that same row", act.Text)
		} else if isOfItem && !s.hasOpened {
			s.astray = nil // That row only led to the item's list.
		}
		act.Targets[i].Target, isBound, s.hasOpened = t.Map(s.in), isBound || isOfItem, s.hasOpened || isOfItem
	}
	if s.astray != nil && (action.HasEffect(a) || act.Caused.Wrote) {
		return s.astray
	}
	if isBound {
		act.ReadFrom = nil
	} else if action.HasEffect(a) && !slices.Contains(s.isUsed, true) {
		return fmt.Errorf("%s comes before anything that holds the item, so each pass would send the same", act.Text)
	}
	return nil
}
