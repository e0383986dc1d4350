package overlay

import (
	"image"
	"testing"
)

func TestAStripIsCutBetweenLinesAndWithoutItsMargins(t *testing.T) {
	// Lines of 20 pixels stand 30 apart, so that a cut at a column's full height would go through one.
	var lines []image.Rectangle
	for y := 10; y < 720; y += 30 {
		lines = append(lines, image.Rect(400, y, 900, y+20))
	}
	f, strip := page(image.Pt(1280, 720), 0xff, lines...), NewStrip(1280, 2)
	if added := must(strip.Add(f, f.bounds())) + must(strip.Add(f, f.bounds())) + must(strip.Add(f, f.bounds())); added != 1664 || strip.Room() != 0 {
		t.Fatalf("%d pixels were added, with room for %d more", added, strip.Room())
	}
	pictures := must(strip.Pictures())
	if len(pictures) != 1 || pictures[0].Size().X > 2*(500+48) {
		t.Fatalf("there are %d pictures, the first of %v, want one of two columns", len(pictures), pictures[0].Size())
	}
	img := must(pictures[0].Pixels())
	if edge := inked(img, image.Rect(30, img.Rect.Max.Y-2, 500, img.Rect.Max.Y), 0xff).Union(inked(img, image.Rect(600, 0, 1000, 2), 0xff)); !edge.Empty() {
		t.Errorf("a line is cut at %v", edge)
	}
}
