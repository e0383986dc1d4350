package overlay

import (
	"bytes"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestBadInputIsAnError(t *testing.T) {
	f := page(screen, 0xff)
	truncated := must(NewFrame(f.Bytes()[:len(f.Bytes())/2]))
	v := Optics{Style: DefaultStyle}.View(screen)
	failed := func(_ any, err error) bool { return err != nil }
	for name, refused := range map[string]bool{
		"no JPEG":              failed(NewFrame([]byte("<html>"))),
		"a truncated JPEG":     failed(v.After(truncated, nil, nil)),
		"a cut off the screen": failed(Cut(f, image.Rect(-9, -9, 0, 0))),
		"an empty crop":        failed(v.Crop(f, image.Rectangle{})),
		"no size":              failed(Resize(f, image.Point{})),
		"a huge size":          failed(Resize(f, image.Pt(60000, 60000))),
		"a negative card":      failed(Card(image.Pt(-1, 10))),
	} {
		if !refused {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestBandsDecodeLikeOneWholeJPEG(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		img := image.NewYCbCr(image.Rect(0, 0, 1+random.IntN(70), 1+random.IntN(200)), image.YCbCrSubsampleRatio420)
		// Each round changes one plane's sample and finds the other bands remembered.
		for _, samples := range [][]uint8{img.Y, img.Cb, img.Cr, img.Y} {
			samples[random.IntN(len(samples))] = uint8(128 + random.IntN(128))
			var whole bytes.Buffer
			if err := jpeg.Encode(&whole, img, &jpeg.Options{Quality: quality}); err != nil {
				t.Fatal(err)
			}
			got, want := must(decode(must(encode(img)))), must(decode(whole.Bytes()))
			if got.Rect != want.Rect || !bytes.Equal(got.Y, want.Y) || !bytes.Equal(got.Cb, want.Cb) || !bytes.Equal(got.Cr, want.Cr) {
				t.Fatalf("a picture of %v decodes differently", img.Rect.Size())
			}
		}
	}
}

func TestBandCacheForgetsOldBands(t *testing.T) {
	var cache bandCache
	band := make([]byte, generationBytes/4)
	for i := range 100 {
		cache.put(bandKey{size: image.Pt(i, 1)}, band)
	}
	_, kept := cache.get(bandKey{size: image.Pt(95, 1)})
	if held := len(cache.young) + len(cache.old); held > 8 || !kept {
		t.Errorf("the cache holds %d bands, a recent one among them: %v", held, kept)
	}
}

func TestEverySubsamplingKeepsItsColoursAtAnySize(t *testing.T) {
	for _, ratio := range []image.YCbCrSubsampleRatio{image.YCbCrSubsampleRatio444, image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420} {
		src := image.NewYCbCr(image.Rect(0, 0, 33, 17), ratio)
		for i, p := range planesOf(src, src.Rect) {
			p.fill([]uint8{accent.Y, accent.Cb, accent.Cr}[i])
		}
		f := &Frame{size: src.Rect.Max, pixels: src}
		for _, size := range []image.Point{{1, 1}, {17, 9}, {100, 51}} {
			img := must(must(Resize(f, size)).Pixels())
			if got := img.YCbCrAt(size.X-1, size.Y-1); max(got.Y, accent.Y)-min(got.Y, accent.Y) > 2 ||
				max(got.Cr, accent.Cr)-min(got.Cr, accent.Cr) > 2 {
				t.Errorf("%v at %v: %v, want %v", ratio, size, got, accent)
			}
		}
	}
}

func TestCutAndResizeKeepContentInPlace(t *testing.T) {
	f := page(screen, 0xff, image.Rect(100, 60, 140, 80))
	for name, c := range map[string]struct {
		frame *Frame
		size  image.Point
		box   image.Rectangle
	}{
		"cut":       {must(Cut(f, image.Rect(91, 53, 900, 100))), image.Pt(549, 47), image.Rect(9, 7, 49, 27)},
		"halved":    {must(Resize(f, image.Pt(320, 180))), image.Pt(320, 180), image.Rect(50, 30, 70, 40)},
		"stretched": {must(Resize(f, image.Pt(960, 270))), image.Pt(960, 270), image.Rect(150, 45, 210, 60)},
	} {
		img := pixelsOf(t, Picture{c.frame.Bytes(), c.size})
		wantNear(t, name, inked(img, img.Rect, 0xff), c.box, 2)
	}
}

func TestCardCentresAndWrapsItsText(t *testing.T) {
	for _, text := range []string{strings.Repeat("some words ", 20), strings.Repeat("é", 200)} {
		img := must(must(Card(screen, text)).Pixels())
		got := inked(img, img.Rect, 0xf2)
		middle := around(got.Min.Add(got.Max).Div(2), 0)
		wantNear(t, "the middle of the text", middle, around(screen.Div(2), 0), 6)
		if !got.In(img.Rect.Inset(cardMargin-4)) || got.Dy() < 2*cardLeading {
			t.Errorf("the text covers %v", got)
		}
	}
}

func TestAFrameThatHasShrunkGivesItsPixelsAgain(t *testing.T) {
	f, err := Card(image.Pt(64, 48), "a")
	if err != nil {
		t.Fatal(err)
	}
	before, _ := f.Pixels()
	f.Shrink()
	if after, err := f.Pixels(); err != nil || after == before || !bytes.Equal(after.Y, before.Y) {
		t.Errorf("they were kept or have changed: %v", err)
	}
}
