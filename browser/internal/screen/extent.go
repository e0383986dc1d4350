package screen

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	// leastExtent is in CSS pixels. Less than a line of text is only a margin.
	leastExtent = 20
	// leastSideways keeps a table that is a little too wide from being told of with every screen.
	leastSideways = 150
	mostExtents   = 3
)

// area is a part of a document that scrolls.
type area struct {
	ID     int      `json:"id"`
	Window page.Box `json:"window"`
	IsPage bool     `json:"isPage"`
	Beyond beyond   `json:"beyond"`
}

// areasInView is what a document says of itself with each picture. Frames are the windows of those that it shows.
type areasInView struct {
	Areas  []area     `json:"areas"`
	Frames []page.Box `json:"frames"`
	Size   page.Point `json:"size"`
}

// extentOf knows an embedded document's frame by its size, since asking for that would take round trips.
func extentOf(ctx context.Context, t *page.Tab, asked page.Survey[areasInView]) ([]event.Event, error) {
	var main areasInView
	err := asked.Each(ctx, func(f *page.Frame, own areasInView) {
		if f.ID == t.MainFrameID() {
			main = own
			return
		}
		i := slices.IndexFunc(main.Frames, func(b page.Box) bool { return math.Abs(b.W-own.Size.X)+math.Abs(b.H-own.Size.Y) < 2 })
		if i < 0 {
			return
		}
		for _, a := range own.Areas {
			a.Window, a.IsPage = page.Transform{Point: main.Frames[i].Point, Scale: 1}.OutwardBox(a.Window), false
			main.Areas = append(main.Areas, a)
		}
	})
	return describeExtent(main.Areas, image.Pt(int(main.Size.X), int(main.Size.Y))), err
}

// describeExtent tells of the largest areas that go on. It uses no coordinates, since models differ in those.
func describeExtent(areas []area, screen image.Point) (events []event.Event) {
	slices.SortStableFunc(areas, func(a, b area) int { return cmp.Compare(b.Window.W*b.Window.H, a.Window.W*a.Window.H) })
	for _, a := range areas {
		if max(a.Beyond.Left, a.Beyond.Right) < leastSideways {
			a.Beyond.Left, a.Beyond.Right = 0, 0
		}
		if sides := a.Beyond.describe(screen); sides != "" && len(events) < mostExtents {
			events = append(events, event.Event{Kind: event.Extent, Detail: a.name(screen) + " goes on for " + sides})
		}
	}
	return events
}

func (a area) name(screen image.Point) string {
	if a.IsPage {
		return "The page"
	}
	width, height, middle := float64(screen.X), float64(screen.Y), a.Window.Centre()
	if a.Window.W > width/2 && a.Window.H > height/2 {
		return "The main area"
	}
	third := func(at, length float64) int { return min(max(int(3*at/length), 0), 2) }
	return "The area " + [3][3]string{
		{"at the top left", "at the top", "at the top right"},
		{"on the left", "in the middle", "on the right"},
		{"at the bottom left", "at the bottom", "at the bottom right"},
	}[third(middle.Y, height)][third(middle.X, width)]
}

func (b beyond) describe(screen image.Point) string {
	var sides []string
	add := func(length float64, whole int, where string) {
		if length >= leastExtent {
			sides = append(sides, screens(length, whole)+" "+where)
		}
	}
	add(b.Above, screen.Y, "above")
	add(b.Below, screen.Y, "below")
	add(b.Left, screen.X, "to the left")
	add(b.Right, screen.X, "to the right")
	return strings.Join(sides, " and ")
}

func screens(length float64, screen int) string {
	count := max(math.Round(10*length/float64(screen))/10, 0.1)
	switch {
	case count == 1:
		return "1 screen"
	case count > 10:
		count = math.Round(count)
	}
	return strconv.FormatFloat(count, 'f', -1, 64) + " screens"
}
