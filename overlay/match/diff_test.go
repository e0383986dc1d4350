package match

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"testing"
)

func TestDiffIgnoresAnotherQuality(t *testing.T) {
	sheet := readSheet(t)
	sharp := captured(t, sheet, 90)
	for _, quality := range []int{80, 85, 95} {
		if changed := Diff(sharp, captured(t, sheet, quality)); !changed.Empty() {
			t.Errorf("quality %d differs from 90 in %v", quality, changed.Boxes())
		}
	}
}

func TestDiffIgnoresAnotherSubsampling(t *testing.T) {
	img := cell(readSheet(t), 0, before, 3)
	full := image.NewYCbCr(img.Rect, image.YCbCrSubsampleRatio444)
	for i := range full.Y {
		full.Y[i], full.Cb[i], full.Cr[i] = color.RGBToYCbCr(img.Pix[4*i], img.Pix[4*i+1], img.Pix[4*i+2])
	}
	if changed := Diff(full, captured(t, img, 90)); !changed.Empty() {
		t.Errorf("4:4:4 differs from 4:2:0 in %v", changed.Boxes())
	}
}

func TestDiffNamesOnlyTheTilesThatChanged(t *testing.T) {
	img := cell(readSheet(t), 0, before, 3)
	a := captured(t, img, 85)
	draw.Draw(img, image.Rect(180, 84, 189, 93), image.Black, image.Point{}, draw.Src)
	want := []image.Rectangle{image.Rect(176, 80, 189, 93)}
	if got := Diff(a, captured(t, img, 85)).Boxes(); !slices.Equal(got, want) {
		t.Errorf("changed %v, want %v", got, want)
	}
}

func BenchmarkCompare(b *testing.B) {
	sheet := readSheet(b)
	screen := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	for x := 0; x < 1280; x += 2 * cellSize.X {
		draw.Draw(screen, screen.Rect.Add(image.Pt(x, 0)), sheet, image.Point{}, draw.Src)
	}
	first := captured(b, screen, 85)
	draw.Draw(screen, image.Rect(600, 300, 601, 316), image.Black, image.Point{}, draw.Src)
	second, sharper := captured(b, screen, 85), captured(b, screen, 90)
	run := func(name string, compare func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compare()
			}
		})
	}
	run("Diff of a caret", func() { Diff(first, second) })
	run("Diff of another quality", func() { Diff(first, sharper) })
	run("OnlyCaret", func() { OnlyCaret(first, second) })
	run("SameAround", func() { SameAround(first, second, image.Pt(600, 308), Regions{}) })
}
