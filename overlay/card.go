package overlay

import (
	"image"
	"image/color"
	"image/draw"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

const (
	cardPoints  = 20
	cardLeading = 30
	cardMargin  = 24
)

// Card makes a plain screen with centred text, for when no capture can be had.
// Long lines wrap, and what does not fit the screen is left out. The typeface
// covers Latin, Greek and Cyrillic.
func Card(size image.Point, lines ...string) (*Frame, error) {
	if err := checkSize(size); err != nil {
		return nil, err
	}
	paper := image.NewGray(image.Rectangle{Max: size})
	draw.Draw(paper, paper.Rect, image.NewUniform(color.Gray{Y: 0xf2}), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: paper, Src: image.NewUniform(color.Gray{Y: 0x22}), Face: newFace(cardPoints)}

	var rows []string
	room := max(size.Y/cardLeading, 1)
	for line := range strings.SplitSeq(strings.Join(lines, "\n"), "\n") {
		line = strings.Join(strings.Fields(line), " ")
		for more := true; more && len(rows) < room; more = line != "" {
			var row string
			row, line = breakLine(pen.Face, line, fixed.I(size.X-2*cardMargin))
			rows = append(rows, row)
		}
	}
	baseline := (size.Y-len(rows)*cardLeading)/2 + cardPoints
	for i, row := range rows {
		pen.Dot = fixed.P((size.X-pen.MeasureString(row).Round())/2, baseline+i*cardLeading)
		pen.DrawString(row)
	}
	return FrameOf(paper)
}

// breakLine takes as much of line as fits width, and at least one character.
// It breaks at a space if there is one.
func breakLine(face font.Face, line string, width fixed.Int26_6) (row, rest string) {
	for i, r := range line {
		advance, _ := face.GlyphAdvance(r)
		if width -= advance; width >= 0 || i == 0 {
			continue
		}
		if space := strings.LastIndexByte(line[:i+1], ' '); space > 0 {
			return line[:space], line[space+1:]
		}
		return line[:i], line[i:]
	}
	return line, ""
}
