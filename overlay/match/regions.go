package match

import (
	"cmp"
	"image"
	"slices"
)

const (
	tileSide = 16
	// mergeGap is the widest gap, in pixels, across which Boxes merges two areas.
	mergeGap = tileSide
)

// Regions is an immutable set of the 16x16 tiles of a screen. The zero value is
// empty. Sets from screens of different sizes may be combined.
type Regions struct {
	size  image.Point
	tiles []bool // row by row
}

// Covering returns the tiles of a screen of the given size that rects touch.
func Covering(size image.Point, rects ...image.Rectangle) Regions {
	r := newRegions(size)
	for _, rect := range rects {
		r.add(rect)
	}
	return r
}

// Empty reports whether the set has no tile.
func (r Regions) Empty() bool { return !slices.Contains(r.tiles, true) }

// Union returns the tiles that are in either set.
func (r Regions) Union(o Regions) Regions {
	return r.combine(o, func(mine, theirs bool) bool { return mine || theirs })
}

// Intersect returns the tiles that are in both sets.
func (r Regions) Intersect(o Regions) Regions {
	return r.combine(o, func(mine, theirs bool) bool { return mine && theirs })
}

// Without returns the tiles of r that are not in o.
func (r Regions) Without(o Regions) Regions {
	return r.combine(o, func(mine, theirs bool) bool { return mine && !theirs })
}

// Grow returns the set widened on every side by that many tiles, within the screen.
func (r Regions) Grow(tiles int) Regions {
	grown := newRegions(r.size)
	for tile := range r.all {
		grown.add(tile.Inset(-max(tiles, 0) * tileSide))
	}
	return grown
}

// Overlaps reports whether any tile touches rect.
func (r Regions) Overlaps(rect image.Rectangle) bool {
	for tile := range r.all {
		if tile.Overlaps(rect) {
			return true
		}
	}
	return false
}

// Area returns how many pixels of the screen the tiles cover.
func (r Regions) Area() int {
	pixels := 0
	for tile := range r.all {
		pixels += area(tile)
	}
	return pixels
}

// Boxes returns the bounds of the connected areas, largest first. Areas with
// no more than one tile between them count as one.
func (r Regions) Boxes() []image.Rectangle {
	var boxes []image.Rectangle
	for box := range r.all {
		for {
			near := slices.IndexFunc(boxes, box.Inset(-mergeGap-1).Overlaps)
			if near < 0 {
				break
			}
			box = box.Union(boxes[near])
			boxes = slices.Delete(boxes, near, near+1)
		}
		boxes = append(boxes, box)
	}
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return cmp.Compare(area(b), area(a)) })
	return boxes
}

func area(rect image.Rectangle) int { return rect.Dx() * rect.Dy() }

func tilesIn(pixels int) int { return (max(pixels, 0) + tileSide - 1) / tileSide }

func newRegions(size image.Point) Regions {
	return Regions{size, make([]bool, tilesIn(size.X)*tilesIn(size.Y))}
}

func larger(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// add is only for a set that is still being built.
func (r Regions) add(rect image.Rectangle) {
	rect = rect.Intersect(image.Rectangle{Max: r.size})
	for row := rect.Min.Y / tileSide; row < tilesIn(rect.Max.Y); row++ {
		for column := rect.Min.X / tileSide; column < tilesIn(rect.Max.X); column++ {
			r.tiles[row*tilesIn(r.size.X)+column] = true
		}
	}
}

func (r Regions) has(column, row int) bool {
	columns := tilesIn(r.size.X)
	return column < columns && row < tilesIn(r.size.Y) && r.tiles[row*columns+column]
}

// all yields the pixels of each tile in the set.
func (r Regions) all(yield func(image.Rectangle) bool) {
	columns := tilesIn(r.size.X)
	for i, set := range r.tiles {
		if set && !yield(tileAt(i%columns*tileSide, i/columns*tileSide, r.size)) {
			return
		}
	}
}

func tileAt(x, y int, screen image.Point) image.Rectangle {
	return image.Rect(x, y, min(x+tileSide, screen.X), min(y+tileSide, screen.Y))
}

func (r Regions) combine(o Regions, keep func(mine, theirs bool) bool) Regions {
	out := newRegions(larger(r.size, o.size))
	columns := tilesIn(out.size.X)
	for i := range out.tiles {
		column, row := i%columns, i/columns
		out.tiles[i] = keep(r.has(column, row), o.has(column, row))
	}
	return out
}
