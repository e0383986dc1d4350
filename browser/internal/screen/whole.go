package screen

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
)

// The pictures of one whole zoom, which hold about nine screens, and those of one turn.
const (
	mostWholePictures = 8
	mostWholeInTurn   = 16
)

// zoomWhole pictures all of the area that scrolls at a region, and reports whether there is one.
func (s *Screen) zoomWhole(ctx context.Context, t *page.Tab, region image.Rectangle) (scrolls bool, err error) {
	room := mostWholeInTurn
	for _, crop := range s.crops {
		if crop.Whole {
			room--
		}
	}
	if room <= 0 {
		return false, page.Refuse("a turn can hold at most %d pictures of whole areas", mostWholeInTurn)
	}
	if s.seen.ShowsPDF() {
		return false, page.Refuse("whole cannot take a PDF; scroll through it")
	}
	areas, err := s.areasAt(ctx, t, region)
	for ; len(areas) > 0 && !scrolls && err == nil; areas = areas[1:] {
		scrolls, err = s.zoomArea(ctx, t, areas[0], region, min(room, mostWholePictures))
	}
	return scrolls, err
}

// wholeArea is one that scrolls, or a pane whose list the wheel may move.
type wholeArea struct {
	page.Finding[area]
	isPane bool
}

// zoomArea reports false for a pane that the wheel does not move.
func (s *Screen) zoomArea(ctx context.Context, t *page.Tab, a wholeArea, region image.Rectangle, pictures int) (moves bool, err error) {
	chosen, unroll := a.In.Sibling(a.Value.ID), s.unroll
	if a.isPane {
		unroll = s.unrollByWheel
	}
	w, err := s.beginWalk(ctx, t, chosen.Frame, Course{Area: chosen.ID})
	if err != nil {
		return false, err
	}
	defer func() {
		for e := chosen; e != nil; e = e.Owner {
			err = cmp.Or(err, w.end(ctx, e.Frame, true))
		}
	}()
	strip, left, err := unroll(ctx, w, chosen, pictures)
	if strip == nil || err != nil {
		if w.shortfall != "" {
			s.window.Notify(event.Event{Kind: event.PartOfWhole, Detail: "the area " + w.shortfall})
		}
		return false, err
	}
	frames, err := strip.Pictures()
	for _, frame := range frames {
		s.crops = append(s.crops, Crop{Frame: frame, Region: region, Whole: true})
	}
	var lacks []string
	if sides := left.describe(t.Display.CSS); sides != "" {
		lacks = append(lacks, "the pictures leave out "+sides+"; scroll there and zoom again")
	}
	if w.shortfall != "" {
		lacks = append(lacks, "the area "+w.shortfall)
	}
	if lacks != nil {
		s.window.Notify(event.Event{Kind: event.PartOfWhole, Detail: strings.Join(lacks, "; ")})
	}
	return true, err
}

// areasAt ranks what moves at a region: first the smallest that holds most of it, or else the one that holds the most of it.
// The list ends with the first that is sure to move.
func (s *Screen) areasAt(ctx context.Context, t *page.Tab, region image.Rectangle) (meant []wholeArea, err error) {
	var areas []wholeArea
	for _, kind := range []string{"wheelPanes", "areas"} {
		found, err := page.ReadAll[area](ctx, t, kind, page.Empty{})
		if err != nil {
			return nil, err
		}
		for _, a := range found {
			areas = append(areas, wholeArea{a, kind != "areas"})
		}
	}
	pixels := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	shown := func(a wholeArea) image.Rectangle { return s.view.ToScreen(a.In, a.Value.Window) }
	held := func(a wholeArea) int { return min(pixels(shown(a).Intersect(region)), pixels(region)/2) }
	slices.SortStableFunc(areas, func(a, b wholeArea) int { return cmp.Or(held(b)-held(a), pixels(shown(a))-pixels(shown(b))) })
	for _, a := range areas {
		if held(a) == 0 {
			break
		}
		// One behind a dialog is not meant.
		middle := s.view.BoxToPage(shown(a).Intersect(region)).Centre()
		isMeant, err := page.Inspect[bool](ctx, a.In.Frame, "showsArea", areaPoint{a.Value.ID, a.In.Place.Inward(middle)})
		if err != nil {
			return nil, err
		}
		if isMeant && isReachedAt(ctx, a.In, middle) {
			if meant = append(meant, a); !a.isPane {
				break
			}
		}
	}
	return meant, nil
}

type areaPoint struct {
	ID int        `json:"id"`
	At page.Point `json:"at"`
}

// reveal brings an area into view. It returns the area as it is placed then, and the part of the screen
// that the frames around it leave.
func (s *Screen) reveal(ctx context.Context, t *page.Tab, e *page.Element) (placed *page.Element, clip image.Rectangle, inner *page.Transform, err error) {
	placed, clip = new(*e), image.Rectangle{Max: t.Display.Picture}
	found, err := page.Inspect[page.Located](ctx, e.Frame, "reveal", e.ID)
	if err != nil {
		return nil, clip, nil, err
	}
	if e.Owner != nil {
		owner, outer, way, err := s.reveal(ctx, t, e.Owner)
		if err != nil {
			return nil, clip, nil, err
		}
		placed.Place, clip = page.Transform{Point: owner.Place.Outward(way.Point), Scale: owner.Place.Scale * way.Scale}, outer
	}
	return placed, clip.Intersect(s.view.ToScreen(placed, found.Box)), found.Inner, nil
}

// unroll takes the area's content from its top or, if it is too long for that, from where it stands.
// It returns what is left out on each side.
func (s *Screen) unroll(ctx context.Context, w *walk, area *page.Element, pictures int) (*overlay.Strip, beyond, error) {
	area, clip, _, err := s.reveal(ctx, w.tab, area)
	if err != nil {
		return nil, beyond{}, err
	}
	scale := s.view.Scale * area.Place.Scale
	strip := overlay.NewStrip(s.view.ToScreen(area, w.at.Window).Intersect(clip).Dx(), pictures)
	if err := page.Run(ctx, w.frame, "unhover", page.Empty{}); err != nil {
		return nil, beyond{}, err
	}
	if err := w.moveTo(ctx, max(min(w.at.Top, w.at.Height-float64(strip.Room())/scale), 0)); err != nil {
		return nil, beyond{}, err
	}
	// The content is taken from first to taken, in pixels of the pictures.
	first, taken := -1, -1
	for more := true; more; {
		if err := page.Run(ctx, w.frame, "unpin", first < 0); err != nil {
			return nil, beyond{}, err
		}
		frame, err := capture(ctx, s.window, w.tab)
		if err != nil {
			return nil, beyond{}, err
		}
		window := s.view.ToScreen(area, w.at.Window)
		band, origin := window.Intersect(clip), window.Min.Y-int(math.Round(w.at.Top*scale))
		if band.Empty() {
			return nil, beyond{}, page.Refuse("the area went out of view")
		}
		stride := float64(band.Dy()-2) / scale
		if first < 0 {
			first, taken = band.Min.Y-origin, band.Min.Y-origin
		} else if band.Min.Y-origin > taken+2 {
			w.shortfall = "jumped as it was scrolled, so rows may be missing"
			taken = band.Min.Y - origin
		}
		band.Min.Y = max(band.Min.Y, origin+taken)
		added, err := strip.Add(frame, band)
		if taken += added; err != nil {
			return nil, beyond{}, err
		} else if strip.Room() == 0 {
			break
		}
		if more, err = w.step(ctx, stride); err != nil {
			return nil, beyond{}, err
		}
	}
	left := w.at.Beyond
	left.Above, left.Below = float64(first)/scale, w.at.Height-float64(taken)/scale
	return strip, left, nil
}

// unrollByWheel is unroll for a pane. It first goes through the list, since only its rows tell where a picture belongs.
// The strip is nil if the wheel does not move it.
func (s *Screen) unrollByWheel(ctx context.Context, w *walk, pane *page.Element, pictures int) (strip *overlay.Strip, left beyond, err error) {
	pane, clip, _, err := s.reveal(ctx, w.tab, pane)
	if err == nil {
		w.at, err = page.Inspect[stop](ctx, w.frame, "stop", page.Empty{})
	}
	if err != nil {
		return nil, left, err
	}
	scale, window := s.view.Scale*pane.Place.Scale, s.view.ToScreen(pane, w.at.Window)
	shown := window.Intersect(clip)
	strip = overlay.NewStrip(shown.Dx(), pictures)
	room := int(float64(strip.Room()) / scale)
	list, shortfall, err := s.WheelThroughPane(ctx, w.tab, pane, func(list *WheeledList, _ []WheelRow) (bool, error) {
		stood, _ := list.heightOf(list.stood)
		return list.end > stood+room, nil
	})
	if w.shortfall = shortfall; list == nil || list.end == 0 || shown.Empty() || err != nil {
		return nil, left, err
	}
	stood, _ := list.heightOf(list.stood)
	top, err := list.wheelTo(ctx, min(stood, list.end+int(w.at.Window.H)-room))
	if err != nil {
		return nil, left, err
	}
	left.Above = float64(top)
	inPixels := func(height int) int { return int(math.Round(float64(height) * scale)) }
	// Half a view at a time leaves room for a notch that goes too far.
	for taken, was := inPixels(top), -1; top > was && strip.Room() > 0; {
		frame, err := capture(ctx, s.window, w.tab)
		if err != nil {
			return nil, left, err
		}
		band := shown
		band.Min.Y = max(band.Min.Y, shown.Min.Y+taken-inPixels(top))
		added, err := strip.Add(frame, band)
		if taken, was = taken+added, top; err == nil {
			top, err = list.wheelTo(ctx, top+int(float64(shown.Dy())/scale/2))
		}
		if err != nil {
			return nil, left, err
		}
		left.Below = float64(list.end) + w.at.Window.H - float64(taken)/scale
	}
	return strip, left, list.goBack(ctx)
}
