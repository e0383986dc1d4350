package gif

import (
	"errors"
	"image"
	"image/color"
	"image/draw"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// A screen keeps its own pixels, and so its sharpness, up to longestSide.
	longestSide  = 1280
	narrowest    = 640
	lowestScreen = 200
	// reach is how far the pointer, a ring or an arrowhead extends from its point.
	reach = 28

	// rowHeight and letterWidth are about those of overlay.Card's text.
	rowHeight   = 30
	letterWidth = 11
	padding     = 8
	// textShades is how many steps lead from paper to ink. Few keep a JPEG's noise out.
	textShades = 7
)

var (
	dark   = color.RGBA{0x1b, 0x1f, 0x27, 0xff}
	green  = color.RGBA{0x14, 0x5c, 0x38, 0xff}
	red    = color.RGBA{0x84, 0x26, 0x22, 0xff}
	bright = color.RGBA{0xff, 0xff, 0xff, 0xff}
	muted  = color.RGBA{0xb4, 0xbe, 0xcc, 0xff}
)

// slide is one picture of the animation.
type slide struct {
	// frame is nil if the picture is lost.
	frame           *overlay.Frame
	gestures        []overlay.Gesture
	pointer         *image.Point
	caption, detail string
	// ending is set for the last slide.
	ending history.Status
}

// layout lays slides out: the title, the screen, the caption and its detail, from top to bottom.
type layout struct {
	picture                 *image.RGBA
	screen, caption, detail image.Rectangle
}

func newLayout(screen image.Point, title string) (*layout, error) {
	screen = fit(screen, image.Pt(longestSide, longestSide))
	width, top := max(screen.X, narrowest), 0
	band := func(height int) image.Rectangle {
		top += height
		return image.Rect(0, top-height, width, top)
	}
	heading := band(2*rowHeight + 2*padding)
	s := &layout{screen: band(max(screen.Y, lowestScreen)), caption: band(2 * rowHeight), detail: band(rowHeight + padding)}
	s.picture = image.NewRGBA(image.Rect(0, 0, width, top))
	return s, s.write(heading, title, bright, dark)
}

// fit shrinks a size, if need be, to lie within room.
func fit(size, room image.Point) image.Point {
	if size.X > room.X {
		size = image.Pt(room.X, max(size.Y*room.X/size.X, 1))
	}
	if size.Y > room.Y {
		size = image.Pt(max(size.X*room.Y/size.Y, 1), room.Y)
	}
	return size
}

func (s *layout) set(now slide) error {
	paper := red
	switch now.ending {
	case "":
		paper = dark
	case history.Success:
		paper = green
	}
	if err := s.write(s.caption, now.caption, bright, paper); err != nil {
		return err
	}
	if err := s.write(s.detail, now.detail, muted, paper); err != nil {
		return err
	}
	if now.frame == nil {
		return s.write(s.screen, "This picture is missing from the run folder.", muted, dark)
	}
	return s.show(now)
}

// show puts the slide's screen in place. Drawing encodes a whole JPEG anew, which would change
// every pixel a little, so only the surroundings of what was drawn are taken from that.
func (s *layout) show(now slide) error {
	whole := now.frame.Size()
	size := fit(whole, s.screen.Size())
	view := overlay.Optics{Style: overlay.Style{Pointer: true}, MaxSide: max(size.X, size.Y)}.View(whole)
	corner := s.screen.Min.Add(s.screen.Size().Sub(size).Div(2))
	paste := func(from *overlay.Frame, areas ...image.Rectangle) error {
		pixels, err := from.Pixels()
		if err != nil {
			return err
		}
		for _, area := range areas {
			area = image.Rectangle{Min: area.Min.Mul(size.X).Div(whole.X), Max: area.Max.Mul(size.X).Div(whole.X)}
			area = area.Inset(-reach).Intersect(pixels.Rect)
			draw.Draw(s.picture, area.Add(corner), pixels, area.Min, draw.Src)
		}
		return nil
	}
	plain, err := asFrame(view.Before(now.frame, nil, false))
	if err != nil {
		return err
	}
	drawn, err := asFrame(view.Before(plain, now.gestures, false))
	if err == nil {
		drawn, err = asFrame(view.After(drawn, now.pointer, nil))
	}
	if err != nil {
		return err
	}
	draw.Draw(s.picture, s.screen, image.NewUniform(dark), image.Point{}, draw.Src)
	return errors.Join(paste(plain, image.Rectangle{Max: whole}), paste(drawn, now.touched()...))
}

// touched lists where the pointer and the gestures lie.
func (s slide) touched() (areas []image.Rectangle) {
	if s.pointer != nil {
		areas = append(areas, image.Rectangle{Min: *s.pointer, Max: *s.pointer})
	}
	for _, gesture := range s.gestures {
		areas = append(areas, gesture.Boxes...)
		for i, point := range gesture.Path {
			areas = append(areas, image.Rectangle{Min: gesture.Path[max(i-1, 0)], Max: point}.Canon())
		}
	}
	return areas
}

func asFrame(picture overlay.Picture, err error) (*overlay.Frame, error) {
	if err != nil {
		return nil, err
	}
	return overlay.NewFrame(picture.JPEG)
}

// write fills a band with centred text. The card is dark on light, and is used as a stencil.
func (s *layout) write(band image.Rectangle, text string, ink, paper color.RGBA) error {
	card, err := overlay.Card(band.Size(), guard.Line(text, band.Dy()/rowHeight*band.Dx()/letterWidth))
	if err != nil {
		return err
	}
	stencil, err := card.Pixels()
	if err != nil {
		return err
	}
	const cardPaper, cardInk = 0xe8, 0x30
	for y := range band.Dy() {
		for x := range band.Dx() {
			depth := cardPaper - int(stencil.Y[stencil.YOffset(x, y)])
			shade := min(max((2*depth*textShades/(cardPaper-cardInk)+1)/2, 0), textShades)
			mix := func(from, to uint8) uint8 { return uint8(int(from) + (int(to)-int(from))*shade/textShades) }
			s.picture.SetRGBA(band.Min.X+x, band.Min.Y+y, color.RGBA{mix(paper.R, ink.R), mix(paper.G, ink.G), mix(paper.B, ink.B), 0xff})
		}
	}
	return nil
}
