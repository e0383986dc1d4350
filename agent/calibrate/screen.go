package calibrate

import (
	"cmp"
	_ "embed"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
)

// A screen is a page of cards, each with a few controls of which one is a target.
const (
	columns, rows   = 5, 4
	controlsPerCard = 3
	headerHeight    = 48
	cardGap         = 12
	cardPadding     = 4
	// labelRoom is the widest that a control and its label can be.
	labelRoom = 100
)

//go:embed words.txt
var words string

type widget string

const (
	checkbox widget = "checkbox"
	radio    widget = "radio button"
	button   widget = "button"
)

// shape is a kind of control. Its height is what results call its size.
type shape struct {
	widget widget
	size   image.Point
}

var shapes = []shape{
	{checkbox, image.Pt(12, 12)},
	{radio, image.Pt(18, 18)},
	{button, image.Pt(60, 26)},
	{button, image.Pt(96, 40)},
}

type control struct {
	widget widget
	label  string
	box    image.Rectangle
}

func (c control) String() string { return fmt.Sprintf("the %s labelled %q", c.widget, c.label) }

func (c control) centre() point {
	return point{float64(c.box.Min.X+c.box.Max.X) / 2, float64(c.box.Min.Y+c.box.Max.Y) / 2}
}

type screen struct {
	size     image.Point
	dark     bool
	cards    []image.Rectangle
	controls []control
	// targets hold every shape equally often, in an order that says nothing of their places.
	targets []control
}

// newScreen returns the same screen for the same size and number. Odd numbers are dark.
func newScreen(size image.Point, number uint64) *screen {
	random := rand.New(rand.NewPCG(number, 0))
	s := &screen{size: size, dark: number%2 == 1}
	labels := strings.Fields(words)
	random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })

	cell := image.Pt((size.X-cardGap)/columns, (size.Y-headerHeight-cardGap)/rows)
	for n, place := range random.Perm(columns * rows) {
		corner := image.Pt(place%columns*cell.X, headerHeight+place/columns*cell.Y)
		card := image.Rectangle{Min: image.Pt(cardGap, cardGap), Max: cell}.Add(corner)
		s.cards = append(s.cards, card)

		inner := card.Inset(cardPadding)
		lineHeight := inner.Dy() / controlsPerCard
		for i, line := range random.Perm(controlsPerCard) {
			kind := shapes[(n+i)%len(shapes)]
			at := inner.Min.Add(image.Pt(
				random.IntN(inner.Dx()-labelRoom),
				line*lineHeight+random.IntN(lineHeight-kind.size.Y)))
			c := control{kind.widget, labels[len(s.controls)], image.Rectangle{Max: kind.size}.Add(at)}
			s.controls = append(s.controls, c)
			if i == 0 {
				s.targets = append(s.targets, c)
			}
		}
	}
	return s
}

// boxes are in reading order, so that a mark's number says nothing of the list of targets.
func (s *screen) boxes() []image.Rectangle {
	boxes := make([]image.Rectangle, len(s.controls))
	for i, c := range s.controls {
		boxes[i] = c.box
	}
	slices.SortFunc(boxes, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	return boxes
}
