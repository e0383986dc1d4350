// Package screen waits for what an action started, and takes the pictures, with secrets masked.
package screen

import (
	"context"
	"errors"
	"image"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// Options say how a Screen is used.
type Options struct {
	// Marks makes each Look list what can be clicked, and Headless says that nobody's pointer is over the page.
	Marks, Headless bool
}

// Screen is what has been seen of a Window. Its methods are called one at a time.
type Screen struct {
	// Waiting is published, without the lock, each time that a tab is found to be still at work.
	Waiting page.Topic[*page.Tab]
	// DecodesAhead has a picture's pixels decoded while the last checks are made.
	DecodesAhead bool
	// Hurries has Settle wait only for the last action's requests.
	Hurries bool
	// MostLoads bounds how often a walk has a list without an end grow.
	MostLoads int

	window  *page.Window
	writes  *traffic.Writes
	options Options

	seen Picture
	// earlier is the frame before that, which callers compare with it and then have no use for.
	earlier *overlay.Frame
	// view is the document to which the points of actions refer. It may be later than the picture's.
	view       page.View
	last       lastAction
	origin     origin
	transients *transients
	crops      []Crop
	// skims is set if the last picture was skimmed, so that the next is likely to be.
	skims bool
	// canvas is the box of a still canvas that an action has touched, and moving what changes by itself.
	canvas image.Rectangle
	moving match.Regions
	// unpainted are the documents that have changed in a way that watch.js cannot see.
	unpainted []*page.Frame
}

// Crop is a picture of one region of the screen.
type Crop struct {
	Frame  *overlay.Frame
	Region image.Rectangle
	// Vanished is set for something that came and went, and unset for the result of a zoom.
	Vanished bool
	// Whole is set for one of the pictures, in order, of all that scrolls in Region. It has no place on the screen.
	Whole bool
	// IsOnScreen is set for a Whole where nothing scrolls, if no action has followed it: the Screen shows the same.
	IsOnScreen bool
}

// Sight is the result of a Look.
type Sight struct {
	Frame, Previous *overlay.Frame
	Crops           []Crop
	Marks           []image.Rectangle
	Extent          []event.Event
	Consequences    action.Consequences
}

// New returns a Screen that has seen nothing.
func New(w *page.Window, writes *traffic.Writes, options Options) *Screen {
	return &Screen{MostLoads: 40, window: w, writes: writes, options: options, transients: &transients{}}
}

// NoteSkim has the page begin its next skim as soon as the next picture is taken, while that is decoded.
func (s *Screen) NoteSkim() { s.skims = true }

// Seen is the last picture.
func (s *Screen) Seen() Picture { return s.seen }

// View is the document to which points refer.
func (s *Screen) View() page.View { return s.view }

// Look waits for what the last action started, and takes a picture.
func (s *Screen) Look(ctx context.Context) (Sight, error) {
	if s.earlier != nil && s.earlier != s.seen.Frame {
		s.earlier.Shrink()
	}
	now, err := s.stillPicture(ctx)
	if errors.Is(err, page.ErrDialog) {
		now, err = s.pictureBehindDialog()
	}
	if err != nil {
		return Sight{}, err
	}
	sight := Sight{Frame: now.Frame, Previous: s.seen.Frame, Extent: now.extent, Crops: append(s.crops, s.transients.vanished(now)...)}
	if now.pdf.isNew(s.seen.pdf) {
		s.announcePDF(ctx, now.Tab)
	}
	s.earlier = s.seen.Frame
	s.seen, s.view, s.crops, s.moving = now, now.View, nil, match.Regions{}
	s.concludeAction(ctx)
	sight.Consequences = s.consequences(now.activity)
	if s.options.Marks {
		sight.Marks = s.listMarks(ctx)
	}
	if f, err := now.Tab.Frame(now.Tab.MainFrameID()); err == nil && s.DecodesAhead && s.skims && s.ShowsSeen(now.Tab) {
		page.Ask[page.Empty](f, "skimAhead", page.Empty{})
	}
	s.skims = false
	s.transients = &transients{base: now, revision: now.activity.Revision}
	s.transients.watch(s.window)
	return sight, nil
}

// pictureBehindDialog stands in for a capture, which hangs while a dialog is open.
func (s *Screen) pictureBehindDialog() (Picture, error) {
	t := s.window.Current()
	if s.seen.IsShownBy(t) {
		return s.seen, nil
	}
	frame, err := overlay.Card(t.Display.Picture, "A dialog is open in front of this page.")
	return Picture{Frame: frame, View: page.View{Tab: t, Documents: -1, Scale: 1}}, err
}

// DropCrops forgets what has been seen since the last picture.
func (s *Screen) DropCrops() {
	s.window.StopIdleWork()
	s.crops, s.transients = nil, &transients{base: s.seen, revision: s.seen.activity.Revision}
}

// ShowsSeen reports whether a tab still has the document of the last picture, and can answer.
func (s *Screen) ShowsSeen(t *page.Tab) bool { return s.seen.IsShownBy(t) && t.State().Answers() }

// ErrUnanswered means that the page cannot be asked about its elements just now.
var ErrUnanswered = errors.New("the page is loading, busy or behind a dialog")

// Consult runs work on the current tab, unless that cannot answer. Points refer to its document
// from then on, even if no picture has been taken of that.
func (s *Screen) Consult(ctx context.Context, work func(context.Context, *page.Tab) error) error {
	ctx, t, done := s.window.Operation(ctx, s.window.Limits.Answer)
	defer done()
	if !t.State().Answers() {
		return ErrUnanswered
	}
	err := s.Orient(ctx, t)
	if err == nil {
		err = work(ctx, t)
	}
	if page.MovedOn(err) || page.IsUnwell(err) {
		return ErrUnanswered
	}
	return page.AsGone(err)
}

// Orient makes points refer to the tab's document.
func (s *Screen) Orient(ctx context.Context, t *page.Tab) error {
	if s.view.IsShownBy(t) {
		return nil
	}
	documents := t.State().Documents
	now, err := t.Probe(ctx)
	if err == nil {
		s.view = page.View{Tab: t, Documents: documents, Scale: now.Scale}
	}
	return err
}
