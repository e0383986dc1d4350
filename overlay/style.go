package overlay

import (
	"fmt"
	"slices"
	"strings"
)

const defaultGridStep = 100

// Style says which overlays are drawn on the current screen.
type Style struct {
	Grid, Labels, Pointer, Marks bool
	// GridStep is the distance between grid lines in the model's coordinates,
	// counted in thousandths when those are Fractions. Zero means 100.
	GridStep int
}

// DefaultStyle suits a general model that has not been trained to point.
var DefaultStyle = Style{Grid: true, Labels: true, Pointer: true, GridStep: defaultGridStep}

type styleSwitch struct {
	name string
	on   *bool
}

func (s *Style) switches() []styleSwitch {
	return []styleSwitch{{"grid", &s.Grid}, {"labels", &s.Labels}, {"pointer", &s.Pointer}, {"marks", &s.Marks}}
}

// ParseStyle reads "none", or a list such as "grid,labels,pointer,marks".
func ParseStyle(list string) (Style, error) {
	style := Style{GridStep: defaultGridStep}
	if strings.TrimSpace(list) == "none" {
		return style, nil
	}
	switches := style.switches()
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(switches, func(s styleSwitch) bool { return s.name == name })
		if i < 0 {
			return Style{}, fmt.Errorf("unknown overlay %q: list any of grid, labels, pointer and marks, or give none alone", name)
		}
		*switches[i].on = true
	}
	return style, nil
}

// String returns the overlays in the form that ParseStyle reads.
func (s Style) String() string {
	var names []string
	for _, each := range s.switches() {
		if *each.on {
			names = append(names, each.name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ",")
}

// Units is the scale in which a model points. The zero value means Pixels.
type Units string

// Thousandths and Fractions span the whole picture, gutter included.
const (
	Pixels      Units = "pixels"
	Thousandths Units = "1000"
	Fractions   Units = "unit"
)

// ParseUnits reads "pixels", "1000" or "unit".
func ParseUnits(name string) (Units, error) {
	if units := Units(name); units == Pixels || units == Thousandths || units == Fractions {
		return units, nil
	}
	return "", fmt.Errorf("unknown coordinates %q: use pixels, 1000 or unit", name)
}

// notches is how many of the smallest steps worth naming make one unit.
func (u Units) notches() float64 {
	if u == Fractions {
		return 1000
	}
	return 1
}
