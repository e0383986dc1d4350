package overlay

import (
	"image"
	"slices"
)

// cutReach is how far above the end of a column a gap between two lines of text is looked for.
const cutReach = 64

// Strip is the content of an area that scrolls, put together from top to end out of parts of frames.
type Strip struct {
	content canvas
	// column is the size of the pieces that it is cut into, and room the height that it may reach.
	column image.Point
	room   int
}

func columnsAcross(width int) int { return max((SheetSize.X+sheetGap)/(width+sheetGap), 1) }

// NewStrip returns an empty strip of a width, which will fit so many pictures.
func NewStrip(width, pictures int) *Strip {
	width = max(width, 1)
	s := &Strip{column: image.Pt(width, min(SheetSize.Y, SheetSize.X*SheetSize.Y/width))}
	s.room = pictures * columnsAcross(width) * (s.column.Y - cutReach)
	s.content.reset(image.Pt(width, 0))
	return s
}

// Room is the height that can still be added.
func (s *Strip) Room() int { return s.room - s.content.Rect.Dy() }

// Add appends as much of a region of f as there is room for, and returns the height of that.
func (s *Strip) Add(f *Frame, region image.Rectangle) (int, error) {
	region.Max.Y = min(region.Max.Y, region.Min.Y+s.Room())
	if region = region.Intersect(f.bounds()); region.Empty() {
		return 0, nil
	}
	c := &s.content
	area := image.Rect(0, c.Rect.Max.Y, c.Rect.Max.X, c.Rect.Max.Y+region.Dy())
	grown := func(pix []uint8, length int) []uint8 { return slices.Grow(pix, length-len(pix))[:length] }
	c.Rect.Max, c.clip.Max = area.Max, area.Max
	c.Y = grown(c.Y, c.YStride*area.Max.Y)
	c.Cb = grown(c.Cb, c.CStride*ceilDiv(area.Max.Y, 2))
	c.Cr = grown(c.Cr, len(c.Cb))
	return region.Dy(), c.paste(f, region, area)
}

// Pictures cuts the strip into columns, between lines of text where it can, and sets those side by side.
func (s *Strip) Pictures() (frames []*Frame, err error) {
	from, to := s.filledSpan()
	width := to - from
	var columns []image.Rectangle
	for top, end := 0, s.content.Rect.Max.Y; top < end; top = columns[len(columns)-1].Max.Y {
		bottom := end
		if end-top > s.column.Y {
			bottom = s.plainestRow(top + s.column.Y)
		}
		columns = append(columns, image.Rect(from, top, to, bottom))
	}
	for group := range slices.Chunk(columns, columnsAcross(width)) {
		var all image.Rectangle
		places := make([]image.Rectangle, len(group))
		for i, column := range group {
			places[i] = column.Sub(column.Min).Add(image.Pt(even(i*(width+sheetGap)), 0))
			all = all.Union(places[i])
		}
		frame, err := compose(all.Max, func(c *canvas) error {
			for i, column := range group {
				c.copyFrom(&s.content.YCbCr, column, places[i])
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		frames = append(frames, frame)
	}
	return frames, nil
}

// filledSpan leaves out the margins on both sides in which nothing stands, since a model pays for each pixel.
func (s *Strip) filledSpan() (from, to int) {
	const faintest, padding = 12, 16
	width := s.column.X
	from, to = width, 0
	for y := range s.content.Rect.Max.Y {
		row := s.content.Y[y*width:][:width]
		differs := func(a, b uint8) bool { return max(a, b)-min(a, b) > faintest }
		if x := slices.IndexFunc(row[:from], func(shade uint8) bool { return differs(shade, row[0]) }); x >= 0 {
			from = x
		}
		for x := width - 1; x >= to; x-- {
			if differs(row[x], row[width-1]) {
				to = x + 1
			}
		}
	}
	if from >= to {
		return 0, width
	}
	return even(max(from-padding, 0)), min(to+padding, width)
}

// plainestRow finds the height, not far above the lowest, around which there is the least to see.
func (s *Strip) plainestRow(lowest int) int {
	best, least := 0, 0
	for y := even(lowest); y > lowest-cutReach; y -= 2 {
		if detail := s.content.detail(image.Rect(0, y-4, s.column.X, y+4)); best == 0 || detail < least {
			best, least = y, detail
		}
	}
	return best
}
