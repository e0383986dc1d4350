package calibrate

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/fovea-agent/fovea/overlay"
)

const (
	// nearShare of the picture's diagonal is how far off a guess may be and still show the
	// coordinate system. A wrong system is off by several times as much.
	nearShare = 0.04
	// quorum is the share of targets that need a near guess.
	quorum = 0.6
	// A gain is believed only if it is in range, is not 1 to within noise, and at least
	// halves the error, since a free number always fits a little better.
	leastGain, mostGain = 0.2, 4
	gainNoise           = 0.01
	gainAdvantage       = 2
)

// InconclusiveError says that a model's answers fit no coordinate system that fovea has.
type InconclusiveError struct {
	// Swapped is true if they would fit with x and y exchanged.
	Swapped bool
	// Answered of the Asked targets got a point at all.
	Answered, Asked int
}

func (e *InconclusiveError) Error() string {
	switch {
	case e.Swapped:
		return "the model swaps x and y, so its clicks would miss; choose another --model"
	case e.Answered == 0:
		return "the model gave no usable points; run fovea doctor to see whether it takes pictures and keeps to a schema"
	default:
		return fmt.Sprintf("the model cannot point: its answers for %d of %d targets fit no coordinate system; choose another --model",
			e.Answered, e.Asked)
	}
}

type point struct{ x, y float64 }

// pair is a target's place in the picture, and what the model gave for it.
type pair struct{ truth, said point }

// system is a coordinate system. A gain of 0 is no rescaling.
type system struct {
	units overlay.Units
	gain  float64
}

// evidence is a model's guesses at one picture.
type evidence struct {
	picture image.Point
	pairs   []pair
	asked   int
}

// identify returns the system that the model pointed in, or an *InconclusiveError.
func (e evidence) identify() (system, error) {
	if found, ok := e.fit(); ok {
		return found, nil
	}
	swapped := evidence{picture: e.picture, asked: e.asked}
	for _, p := range e.pairs {
		swapped.pairs = append(swapped.pairs, pair{p.truth, point{p.said.y, p.said.x}})
	}
	_, fits := swapped.fit()
	return system{}, &InconclusiveError{Swapped: fits, Answered: len(e.pairs), Asked: e.asked}
}

func (e evidence) fit() (system, bool) {
	if len(e.pairs) == 0 {
		return system{}, false
	}
	named := []system{{units: overlay.Pixels}, {units: overlay.Thousandths}, {units: overlay.Fractions}}
	best := slices.MinFunc(named, func(a, b system) int { return cmp.Compare(e.typicalError(a), e.typicalError(b)) })

	scaled := system{overlay.Pixels, e.gain()}
	if scaled.gain >= leastGain && scaled.gain <= mostGain && math.Abs(scaled.gain-1) > gainNoise &&
		gainAdvantage*e.typicalError(scaled) < e.typicalError(best) {
		best = scaled
	}
	return best, float64(len(e.near(best))) >= quorum*float64(e.asked)
}

// gain takes the median ratio, which wild guesses do not move, and refines it by least squares
// over the guesses that agree with it.
func (e evidence) gain() float64 {
	ratios := make([]float64, len(e.pairs))
	for i, p := range e.pairs {
		ratios[i] = math.Hypot(p.said.x, p.said.y) / math.Hypot(p.truth.x, p.truth.y)
	}
	var product, square float64
	for _, p := range e.near(system{overlay.Pixels, median(ratios)}) {
		product += p.said.x*p.truth.x + p.said.y*p.truth.y
		square += p.truth.x*p.truth.x + p.truth.y*p.truth.y
	}
	if square == 0 {
		return 0
	}
	return math.Round(1000*product/square) / 1000
}

// miss returns how far off a guess is, in pixels of the picture, if the model uses s.
func (e evidence) miss(s system, p pair) float64 {
	x, y := overlay.Optics{Units: s.units, Gain: s.gain}.View(e.picture).ToScreen(p.said.x, p.said.y)
	return math.Hypot(x-p.truth.x, y-p.truth.y)
}

func (e evidence) typicalError(s system) float64 {
	misses := make([]float64, len(e.pairs))
	for i, p := range e.pairs {
		misses[i] = e.miss(s, p)
	}
	return median(misses)
}

func (e evidence) near(s system) []pair {
	reach := nearShare * math.Hypot(float64(e.picture.X), float64(e.picture.Y))
	return slices.DeleteFunc(slices.Clone(e.pairs), func(p pair) bool { return e.miss(s, p) > reach })
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
