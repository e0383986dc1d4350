package calibrate

import (
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Result is what Run measured.
type Result struct {
	// Profile is ready for model.Client.SaveProfile.
	Profile model.Profile
	// Scaling is the factor by which the provider rescaled pictures, which Profile allows for.
	// It shows only in a model that points in pixels, and is otherwise 1.
	Scaling float64
	Scores  []Score
	Usage   history.Usage
	Calls   int
}

// Tally counts the targets that a click would have hit.
type Tally struct {
	Hits    int `json:"hits"`
	Targets int `json:"targets"`
}

// Score is how well a model points under one overlay.
type Score struct {
	Style overlay.Style
	Tally
	// BySize runs from the smallest targets up.
	BySize []SizeTally
}

// SizeTally is a Tally of the targets of one height in pixels.
type SizeTally struct {
	Size int `json:"size"`
	Tally
}

func newScore(style overlay.Style) Score {
	score := Score{Style: style}
	for _, kind := range shapes {
		score.BySize = append(score.BySize, SizeTally{Size: kind.size.Y})
	}
	return score
}

func (s *Score) count(target control, hit bool) {
	s.add(hit)
	for i := range s.BySize {
		if s.BySize[i].Size == target.box.Dy() {
			s.BySize[i].add(hit)
		}
	}
}

func (t *Tally) add(hit bool) {
	t.Targets++
	if hit {
		t.Hits++
	}
}

func (t Tally) fraction() string { return fmt.Sprintf("%d/%d", t.Hits, t.Targets) }

// Table returns the hit rates and the choices made, as lines of text.
func (r Result) Table() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%-12s", "overlay")
	for _, kind := range shapes {
		fmt.Fprintf(&out, "%5d px", kind.size.Y)
	}
	fmt.Fprintf(&out, "%8s\n", "all")
	for _, score := range r.Scores {
		fmt.Fprintf(&out, "%-12s", score.Style)
		for _, size := range score.BySize {
			fmt.Fprintf(&out, "%8s", size.fraction())
		}
		fmt.Fprintf(&out, "%8s%5d%%\n", score.fraction(), 100*score.Hits/max(score.Targets, 1))
	}
	optics := r.Profile.Optics
	fmt.Fprintf(&out, "\ncoordinates  %s\nscaling      %s\noverlay      %s\n", optics.Units, r.scaling(), optics.Style)
	return out.String()
}

func (r Result) scaling() string {
	switch optics := r.Profile.Optics; {
	case r.Scaling == 1:
		return "none"
	case optics.Gain == 0:
		return fmt.Sprintf("x%g by the provider, so pictures are kept within %d px", r.Scaling, optics.MaxSide)
	default:
		return fmt.Sprintf("x%g, which is undone in every point", r.Scaling)
	}
}
