package calibrate

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/fovea-agent/fovea/overlay"
)

const (
	textPoints = 14
	capHeight  = 10
)

type theme struct {
	page, card, line, text, accent color.RGBA
}

var (
	light = theme{page: rgb(0xeef1f5), card: rgb(0xffffff), line: rgb(0x5f6b7a), text: rgb(0x1b2430), accent: rgb(0x2457c5)}
	dark  = theme{page: rgb(0x12161c), card: rgb(0x222934), line: rgb(0xa3aebd), text: rgb(0xe8ecf1), accent: rgb(0x3567d6)}
	white = rgb(0xffffff)
)

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

type painter struct {
	*image.RGBA
	theme
	face font.Face
}

func (s *screen) paint() (*overlay.Frame, error) {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: textPoints, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		return nil, err
	}
	p := painter{RGBA: image.NewRGBA(image.Rectangle{Max: s.size}), theme: light, face: face}
	if s.dark {
		p.theme = dark
	}
	header := image.Rect(0, 0, s.size.X, headerHeight)
	p.fill(p.Rect, 0, p.page)
	p.fill(header, 0, p.accent)
	p.write("Workspace settings", 2*cardGap, header, white)
	for _, card := range s.cards {
		p.fill(card, 8, p.card)
	}
	for _, c := range s.controls {
		p.control(c)
	}
	return overlay.FrameOf(p.RGBA)
}

func (p painter) control(c control) {
	if c.widget == button {
		p.fill(c.box, 5, p.accent)
		p.write(c.label, c.box.Min.X+(c.box.Dx()-font.MeasureString(p.face, c.label).Round())/2, c.box, white)
		return
	}
	radius := 2
	if c.widget == radio {
		radius = c.box.Dx() / 2
	}
	p.fill(c.box, radius, p.line)
	p.fill(c.box.Inset(1), radius-1, p.card)
	p.write(c.label, c.box.Max.X+7, c.box, p.text)
}

// write starts a text at x, level with the middle of box.
func (p painter) write(text string, x int, box image.Rectangle, ink color.Color) {
	baseline := (box.Min.Y + box.Max.Y + capHeight) / 2
	pen := font.Drawer{Dst: p.RGBA, Src: image.NewUniform(ink), Face: p.face, Dot: fixed.P(x, baseline)}
	pen.DrawString(text)
}

// fill paints a box with rounded corners.
func (p painter) fill(box image.Rectangle, radius int, ink color.Color) {
	source := image.NewUniform(ink)
	draw.Draw(p.RGBA, box.Add(image.Pt(radius, 0)).Intersect(box.Sub(image.Pt(radius, 0))), source, image.Point{}, draw.Src)
	draw.Draw(p.RGBA, box.Add(image.Pt(0, radius)).Intersect(box.Sub(image.Pt(0, radius))), source, image.Point{}, draw.Src)

	disc := image.NewAlpha(image.Rect(-radius, -radius, radius, radius))
	for y := -radius; y < radius; y++ {
		for x := -radius; x < radius; x++ {
			cover := float64(radius) + 0.5 - math.Hypot(float64(x)+0.5, float64(y)+0.5)
			disc.SetAlpha(x, y, color.Alpha{A: uint8(0xff * min(max(cover, 0), 1))})
		}
	}
	in := box.Inset(radius)
	for _, centre := range []image.Point{in.Min, {in.Max.X, in.Min.Y}, {in.Min.X, in.Max.Y}, in.Max} {
		draw.DrawMask(p.RGBA, disc.Rect.Add(centre), source, image.Point{}, disc, disc.Rect.Min, draw.Over)
	}
}
