package overlay

import (
	"image"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

const (
	labelPoints = 14
	labelHeight = 20
	labelMargin = 4
	sheetGap    = 8
)

var (
	// SheetSize is about the largest picture that no provider shrinks.
	SheetSize = image.Pt(1280, 896)
	// sheetScales are the sizes of a crop on a sheet, to that on the screen, the most legible first.
	sheetScales = []float64{1.5, 1.25, 1}
	labelPaper  = inkOf(0x30, 0x30, 0x30)
	sheetPaper  = inkOf(0xa0, 0xa0, 0xa0)
)

// Labelled is one crop for Sheets.
type Labelled struct {
	// Label stands above it, cut short if it is wider than a sheet. The typeface covers Latin, Greek and Cyrillic.
	Label string
	Frame *Frame
	// Size is that of its region on the screen. Zero means the frame's own.
	Size image.Point
}

// Sheets lays crops out in reading order, each under its label, on as few pictures as hold them at
// their size on the screen. Where that takes no more pictures, they are larger.
func Sheets(crops []Labelled) ([]*Frame, error) {
	face := newFace(labelPoints)
	labels := make([]*image.Alpha, len(crops))
	for i, crop := range crops {
		labels[i] = labelOf(face, crop.Label)
	}
	var best [][]cell
	for _, scale := range sheetScales {
		if sheets := arrange(crops, labels, scale); best == nil || len(sheets) < len(best) {
			best = sheets
		}
	}
	frames := make([]*Frame, len(best))
	for i, cells := range best {
		var err error
		if frames[i], err = drawSheet(cells); err != nil {
			return nil, err
		}
	}
	return frames, nil
}

// cell is a crop in its place. bounds take in the label, which may be the wider.
type cell struct {
	frame           *Frame
	label           *image.Alpha
	bounds, picture image.Rectangle
}

func arrange(crops []Labelled, labels []*image.Alpha, scale float64) (sheets [][]cell) {
	var corner image.Point
	bottom := 0
	for i, crop := range crops {
		size := crop.sizeAt(scale)
		whole := image.Pt(max(size.X, labels[i].Rect.Dx()), size.Y+labelHeight)
		if corner.X+whole.X > SheetSize.X {
			corner = image.Pt(0, even(bottom+sheetGap))
		}
		if sheets == nil || corner.Y+whole.Y > SheetSize.Y {
			sheets, corner, bottom = append(sheets, nil), image.Point{}, 0
		}
		c := cell{crop.Frame, labels[i], image.Rectangle{Max: whole}.Add(corner), image.Rectangle{Max: size}.Add(corner.Add(image.Pt(0, labelHeight)))}
		sheets[len(sheets)-1] = append(sheets[len(sheets)-1], c)
		corner.X, bottom = even(c.bounds.Max.X+sheetGap), max(bottom, c.bounds.Max.Y)
	}
	return sheets
}

// even keeps neighbours from sharing a colour sample.
func even(n int) int { return n &^ 1 }

// sizeAt is never larger than the frame, or than a sheet.
func (l Labelled) sizeAt(scale float64) image.Point {
	own := l.Frame.size
	shrink := min(1, float64(SheetSize.X)/float64(own.X), float64(SheetSize.Y-labelHeight)/float64(own.Y))
	if l.Size.X > 0 {
		shrink = min(shrink, scale*float64(l.Size.X)/float64(own.X))
	}
	return image.Pt(max(int(float64(own.X)*shrink+0.5), 1), max(int(float64(own.Y)*shrink+0.5), 1))
}

func labelOf(face font.Face, text string) *image.Alpha {
	text, _ = breakLine(face, strings.Join(strings.Fields(text), " "), fixed.I(SheetSize.X-2*labelMargin))
	mask := image.NewAlpha(image.Rect(0, 0, min(font.MeasureString(face, text).Ceil()+2*labelMargin, SheetSize.X), labelHeight))
	pen := font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.P(labelMargin, labelPoints+1)}
	pen.DrawString(text)
	return mask
}

func drawSheet(cells []cell) (*Frame, error) {
	var all image.Rectangle
	for _, each := range cells {
		all = all.Union(each.bounds)
	}
	return compose(all.Max, func(c *canvas) error {
		for _, each := range cells {
			c.fill(image.Rect(each.bounds.Min.X, each.bounds.Min.Y, each.bounds.Max.X, each.picture.Min.Y), labelPaper)
			c.stamp(each.label, each.bounds.Min, white)
			if err := c.paste(each.frame, each.frame.bounds(), each.picture); err != nil {
				return err
			}
		}
		return nil
	})
}

// compose makes a frame of what draw puts on an empty sheet.
func compose(size image.Point, draw func(*canvas) error) (*Frame, error) {
	if err := checkSize(size); err != nil {
		return nil, err
	}
	c := takeCanvas()
	defer c.putBack()
	c.reset(size)
	c.fill(c.Rect, sheetPaper)
	if err := draw(c); err != nil {
		return nil, err
	}
	data, err := encode(&c.YCbCr)
	if err != nil {
		return nil, err
	}
	return NewFrame(data)
}
