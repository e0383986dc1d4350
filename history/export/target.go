package export

import (
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// find returns the expression for a target's locator.
func (s *spec) find(t action.Target) string {
	var options []string
	if t.Record.Words != "" {
		options = append(options, t.Record.Kind+": "+s.texts(t.Record.Phrases()))
	}
	if t.Section != "" {
		options = append(options, "section: "+s.text(t.Section))
	}
	if t.Region != "" {
		options = append(options, "region: "+quote(t.Region))
	}
	if t.Of > 0 {
		options = append(options, fmt.Sprintf("nth: %d, of: %d", t.Nth, t.Of))
	}
	arguments := fmt.Sprintf("page, %s, %s%s", quote(string(t.Role)), s.text(t.Words), when(options != nil, ", "+object(options)))
	if t.Framed {
		return "(await findInFrame(" + arguments + "))"
	}
	return "find(" + arguments + ")"
}

// needsCoordinates does not hold for a control without words, which can be found as the one of its role that has none.
func needsCoordinates(t action.Target) bool {
	return t.NeedsPixels() && !slices.Contains([]action.Role{action.ButtonRole, action.FieldRole, action.ListRole, action.CheckboxRole, action.RadioRole}, t.Role)
}

// reveal points at the row of a target, since some rows show their actions only then.
func (s *spec) reveal(t action.Target) {
	if t.Record.Kind == "row" && t.Record.Words != "" && t.Role != action.RowRole && t.Role != action.CellRole && t.Of == 0 {
		s.add("await hoverRow(%s);", s.find(action.Target{Role: action.RowRole, Record: t.Record, Region: t.Region, Framed: t.Framed}))
	}
}
