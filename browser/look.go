package browser

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/overlay"
)

// Screen is what a person would see of the browser. Its text is as the page gave it, so it is
// neither bounded nor redacted, except for what Events quote.
type Screen struct {
	Frame *overlay.Frame
	// Tabs[Current] is the tab in the frame.
	Tabs    []Tab
	Current int
	// Pointer is nil until the mouse has moved.
	Pointer *image.Point
	// Marks are the boxes of what can be clicked, if Options.Marks asks for them.
	Marks  []image.Rectangle
	Events []event.Event
	Crops  []Crop
	// Problems are those that came up since the last Screen.
	Problems []Problem

	previous *overlay.Frame
}

// Changed reports whether the frame differs from that of the last Screen by more than a caret.
// It decodes both, which a replay has no need to.
func (s Screen) Changed() bool {
	return s.previous == nil || !changedRegions(s.previous, s.Frame).Empty()
}

// Tab is an open tab or popup.
type Tab struct{ Title, URL string }

// Crop is a picture of one region of the screen.
type Crop struct {
	Frame  *overlay.Frame
	Region image.Rectangle
	// Vanished is set for something that came and went, and unset for the result of a zoom.
	Vanished bool
}

// DecodeAhead says whether the caller will need the pixels of the next Screens. If so, Look starts
// on them while it makes its last checks.
func (b *Browser) DecodeAhead(wanted bool) { b.decodesAhead = wanted }

// Look waits for what the last action started, and returns the screen. Coordinates of later
// actions refer to it.
func (b *Browser) Look(ctx context.Context) (Screen, error) {
	b.stopGlimpsing()
	now, err := b.stillPicture(ctx)
	if errors.Is(err, errDialog) {
		now, err = b.pictureBehindDialog()
	}
	if err != nil {
		return Screen{}, named(err)
	}
	screen := Screen{Frame: now.frame, previous: b.seen.frame, Pointer: b.pointer, Crops: append(b.crops, b.vanished(now)...)}
	if now.pdf.isNew(b.seen.pdf) {
		b.announcePDF(ctx, now.tab)
	}
	b.seen, b.view, b.aim.targets, b.crops, b.sought = now, now.view(), nil, nil, nil
	b.aim.view, b.aim.unseen = b.view, false
	b.concludeAction(ctx)
	if b.options.Marks {
		screen.Marks = b.listMarks(ctx)
	}
	if screen.Tabs, screen.Current, err = b.listTabs(ctx); err != nil {
		return Screen{}, named(err)
	}
	b.update(func() {
		screen.Events = b.events.Take()
		screen.Problems, b.problems = b.problems, nil
		if open := b.current.dialog; open != nil {
			screen.Events = append(screen.Events, b.describeDialog(open))
		}
	})
	b.startGlimpsing()
	return screen, nil
}

func (b *Browser) listTabs(ctx context.Context) (list []Tab, current int, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	var asked []devtools.Pending[target.GetTargetInfoResult]
	b.update(func() {
		current = slices.Index(b.tabs, b.current)
		for _, t := range b.tabs {
			asked = append(asked, devtools.Send(b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id}))
		}
	})
	if current < 0 {
		return nil, 0, ErrGone
	}
	for _, pending := range asked {
		switch about, err := pending.Wait(ctx); {
		case err == nil:
			list = append(list, Tab{Title: about.TargetInfo.Title, URL: about.TargetInfo.URL})
		case devtools.IsRefusal(err):
			list = append(list, Tab{Title: "(closing)"})
		default:
			return nil, 0, err
		}
	}
	return list, current, nil
}

// quote makes a page's text fit for a notice. Secrets go first, as a cut could leave half of one.
func (b *Browser) quote(text string, limit int) string {
	return guard.Line(b.options.Secrets.Redact(text), limit)
}
