package suite

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// smallestPatch is the side under which a piece of a picture is too small to be told from others.
	smallestPatch = 16
	// drift is how far evidence may lie from where its anchor puts it.
	drift = 4
)

var aboutToday = regexp.MustCompile(`(?i)\b(today|tomorrow|yesterday|(this|next|last|current) (date|day|week|month|year))\b`)

// newBaseline keeps the pixels that a statement rests on: its evidence, or with none the whole screen.
func (t *testRun) newBaseline(c checking, evidence, varying, anchor []image.Rectangle) *baseline {
	fresh := &baseline{Statement: c.pictureKey, view: view{Picture: pictureOf(t.session.Screen().Frame)}, Evidence: evidence}
	if len(evidence) > 0 {
		fresh.Varies, fresh.Anchor = varying, anchor[:min(len(anchor), 1)]
	}
	if aboutToday.MatchString(c.statement) {
		fresh.Today = new(t.today().Format(time.DateOnly))
	}
	return fresh
}

// confirmLooks compares the latest look with the check's pictures. anchor is where its facts stand now.
func (t *testRun) confirmLooks(c checking, anchor []image.Rectangle) (miss, error) {
	// A screen of format 1 shows the evidence too, for a platform that has yet to rewrite it.
	screens := slices.DeleteFunc(slices.Clone(c.screens), func(p baseline) bool {
		return p.Statement != c.pictureKey || p.Today != nil && *p.Today != t.today().Format(time.DateOnly)
	})
	if len(screens) == 0 {
		why := "the check rests on pixels, and has no picture for " + c.pixels.platform
		if others := c.pixels.otherPlatforms(); len(c.screens) > 0 {
			why = "the check rests on pixels, and has no picture for these values or this date"
		} else if len(others) > 0 {
			why += ", only for " + strings.Join(others, " and ")
		}
		return miss{Finding: fact.Finding{Fault: why}, cure: "to record one on this platform, " + t.howToRecord(), isFinal: true}, nil
	}
	found := comparison{seen: view{Picture: pictureOf(t.session.Screen().Frame)}}
	for i := range screens {
		regions, err := screens[i].differsFrom(found.seen.Picture, anchor)
		if err != nil || regions.Empty() {
			return miss{}, err
		}
		if found.closest == nil {
			found.closest, found.regions = &screens[i], regions
		}
	}
	what := "screen"
	if len(found.closest.Evidence) > 0 {
		what = "evidence"
	}
	return miss{Finding: fact.Finding{Fault: fmt.Sprintf("the %s differs from the picture on which the check held", what)}, pixels: &found}, nil
}

// differsFrom returns where a picture does not show the baseline's evidence, in its place or moved with its anchor.
func (p *baseline) differsFrom(now *picture, anchor []image.Rectangle) (match.Regions, error) {
	size := p.Picture.Size()
	changed, err := differing(p.Picture, now, match.Covering(size, p.Varies...))
	if err != nil || len(p.Evidence) == 0 {
		return changed, err
	}
	var differ []image.Rectangle
	for _, box := range p.Evidence {
		if !changed.Overlaps(box) {
			continue
		}
		box = box.Inset(min(box.Dx()-smallestPatch, box.Dy()-smallestPatch, 0) / 2).Intersect(image.Rectangle{Max: size})
		at, presence, err := findPatch(now.Frame, p.Picture.Frame, box)
		if err != nil {
			return changed, err
		}
		if len(p.Anchor) > 0 && len(anchor) > 0 {
			box = box.Add(anchor[0].Min.Sub(p.Anchor[0].Min))
		}
		if isInPlace := at.In(image.Rectangle{box.Min, box.Min}.Inset(-drift)); presence != match.Unique || len(p.Anchor) > 0 && !isInPlace {
			differ = append(differ, box)
		}
	}
	if len(differ) > 0 && match.Covering(now.Size(), differ...).Empty() {
		return changed, nil // It has left the screen.
	}
	return match.Covering(now.Size(), differ...), nil
}

// findPatch looks in one frame for a box of another.
func findPatch(in, from *overlay.Frame, box image.Rectangle) (image.Point, match.Presence, error) {
	source, err := from.Pixels()
	if err != nil {
		return image.Point{}, match.Absent, err
	}
	pixels, err := in.Pixels()
	if err != nil {
		return image.Point{}, match.Absent, err
	}
	at, presence := match.Find(pixels, source.SubImage(box).(*image.YCbCr))
	return at, presence, nil
}
