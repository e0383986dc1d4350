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
	chosen, err := s.areaAt(ctx, t, region)
	if chosen == nil || err != nil {
		return false, err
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
	strip, left, err := s.unroll(ctx, w, chosen, min(room, mostWholePictures))
	if err != nil {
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

// areaAt picks the smallest area that holds most of a region, or else the one that holds the most of it.
func (s *Screen) areaAt(ctx context.Context, t *page.Tab, region image.Rectangle) (*page.Element, error) {
	areas, err := page.ReadAll[area](ctx, t, "areas", page.Empty{})
	if err != nil {
		return nil, err
	}
	pixels := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	shown := func(a page.Finding[area]) image.Rectangle { return s.view.ToScreen(a.In, a.Value.Window) }
	held := func(a page.Finding[area]) int { return min(pixels(shown(a).Intersect(region)), pixels(region)/2) }
	slices.SortStableFunc(areas, func(a, b page.Finding[area]) int { return cmp.Or(held(b)-held(a), pixels(shown(a))-pixels(shown(b))) })
	for _, a := range areas {
		if held(a) == 0 {
			break
		}
		// One behind a dialog is not meant.
		middle := s.view.BoxToPage(shown(a).Intersect(region)).Centre()
		isMeant, err := page.Inspect[bool](ctx, a.In.Frame, "showsArea", areaPoint{a.Value.ID, a.In.Place.Inward(middle)})
		if isMeant && isReachedAt(ctx, a.In, middle) || err != nil {
			return a.In.Sibling(a.Value.ID), err
		}
	}
	return nil, nil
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
