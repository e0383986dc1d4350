package overlay

import (
	"image"
	"image/color"
	"math"
	"strconv"
)

// markInks tie each tag to its box. All carry white digits and show on black.
var markInks = []color.YCbCr{
	inkOf(0xd9, 0x26, 0x26), inkOf(0x1a, 0x66, 0xe0), inkOf(0x0f, 0x85, 0x3b),
	inkOf(0x9b, 0x35, 0xd9), inkOf(0xb8, 0x5c, 0x00), inkOf(0x00, 0x7f, 0x8c),
}

// What a tag pays for each pixel that it covers, in levels of hidden contrast.
const (
	costOfTag       = 2000
	costOfNeighbour = 12
	// costOfRank is paid once for each better-liked place that is passed over.
	costOfRank = 150
)

var tagPadding = image.Pt(2, 2)

func (c *canvas) marks(boxes []image.Rectangle) {
	for i, box := range boxes {
		if box.Overlaps(c.clip) {
			c.outline(box, 1, markInks[i%len(markInks)])
		}
	}
	c.tags(boxes, markInks...)
}

// tags numbers the boxes from 1, taking inks in turn. A box off the canvas
// keeps its number and gets no tag.
func (c *canvas) tags(boxes []image.Rectangle, inks ...color.YCbCr) {
	var taken []image.Rectangle
	for i, box := range boxes {
		if !box.Overlaps(c.clip) {
			continue
		}
		number := strconv.Itoa(i + 1)
		tag := c.placeTag(numberSize(number).Add(tagPadding.Mul(2)), box, boxes, taken)
		taken = append(taken, tag)
		c.fill(tag, inks[i%len(inks)])
		c.write(number, tag.Min.Add(tagPadding), white)
	}
}

// placeTag finds the place on the edge of box that hides the least, is clear
// of the tags already placed, and does not seem to belong to another box.
func (c *canvas) placeTag(size image.Point, box image.Rectangle, boxes, taken []image.Rectangle) image.Rectangle {
	var best image.Rectangle
	least := math.MaxInt
	for rank, corner := range tagCorners(box.Intersect(c.clip), size) {
		cost := rank * costOfRank
		if cost >= least {
			break
		}
		tag := nudge(image.Rectangle{Max: size}.Add(corner), c.clip)
		cost += c.detail(tag) + costOfTag*overlap(tag.Inset(-1), taken...) +
			costOfNeighbour*(overlap(tag, boxes...)-overlap(tag, box))
		if cost < least {
			best, least = tag, cost
		}
	}
	return best
}

// tagCorners lists where a tag's top left corner may go, the best liked first.
func tagCorners(box image.Rectangle, size image.Point) []image.Point {
	left, right := box.Min.X, box.Max.X-size.X
	top, bottom := box.Min.Y, box.Max.Y-size.Y
	before, after := left-size.X, box.Max.X
	above, below := top-size.Y, box.Max.Y
	middle := (left + right) / 2
	return []image.Point{
		{left - 1, above}, {before, top - 1}, {left, top}, {after, top - 1}, {right + 1, above}, {right, top},
		{left - 1, below}, {right + 1, below}, {left, bottom}, {right, bottom},
		{middle, above}, {middle, below}, {before, bottom}, {after, bottom},
		{before, above}, {after, above}, {before, below}, {after, below},
	}
}

// overlap sums the pixels that box shares with each of the others.
func overlap(box image.Rectangle, others ...image.Rectangle) int {
	pixels := 0
	for _, other := range others {
		shared := box.Intersect(other)
		pixels += shared.Dx() * shared.Dy()
	}
	return pixels
}

// detail measures how much there is to see in area: text scores high, and a
// plain background or a level rule scores nothing.
func (c *canvas) detail(area image.Rectangle) int {
	luma := planesOf(&c.YCbCr, area.Intersect(c.clip))[0]
	sum := 0
	for y := range luma.height {
		row := luma.row(y)
		for x, sample := range row[1:] {
			sum += int(max(sample, row[x]) - min(sample, row[x]))
		}
	}
	return sum
}
