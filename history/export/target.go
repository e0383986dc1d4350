package export

import (
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// find returns the expression for a target's locator.
func (s *spec) find(t action.Target) string {
	var options []string
	if t.Record.Kind != "" {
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
	if t.Spot.X > 0 {
		options = append(options, fmt.Sprintf("spot: { x: %d, y: %d }", t.Spot.X, t.Spot.Y))
	}
	if len(slot.Names(t.Words)) > 0 {
		options = append(options, "exact: true")
	}
	return fmt.Sprintf("find(page, %s, %s%s)", quote(string(t.Role)), s.text(t.Words), when(options != nil, ", "+object(options)))
}

// needsCoordinates does not hold for a control without words, which can be found as the one of its role that has none.
func needsCoordinates(t action.Target) bool {
	return t.NeedsPixels() && !slices.Contains([]action.Role{action.ButtonRole, action.FieldRole, action.ListRole, action.CheckboxRole, action.RadioRole}, t.Role)
}
