package match

import (
	"image"
	"image/draw"
	"testing"
)

// pasted is a captured screen with cells of the sheet at these corners.
func pasted(t testing.TB, cells map[image.Point]*image.RGBA) *image.YCbCr {
	screen := image.NewRGBA(image.Rect(0, 0, 640, 240))
	draw.Draw(screen, screen.Rect, image.White, image.Point{}, draw.Src)
	for at, c := range cells {
		draw.Draw(screen, c.Rect.Add(at), c, image.Point{}, draw.Src)
	}
	return captured(t, screen, 80)
}

// recordedPatch has been through JPEG twice, as a recording's has.
func recordedPatch(t testing.TB, c *image.RGBA) *image.YCbCr {
	return captured(t, pasted(t, map[image.Point]*image.RGBA{{}: c}).SubImage(c.Rect), 92)
}

func TestAPatchIsFoundAtAnyOffsetUnlessItHasChanged(t *testing.T) {
	sheet := readSheet(t)
	for row, change := range changes {
		t.Run(change.name, func(t *testing.T) {
			was, is := cell(sheet, row, before, 0), cell(sheet, row, after, 0)
			patch := recordedPatch(t, was)
			for n := range 8 {
				at := image.Pt(100+n, 50+n*3%8)
				if got, presence := Find(pasted(t, map[image.Point]*image.RGBA{at: was}), patch); presence != Unique || got != at {
					t.Errorf("at %v: found %v, presence %d", at, got, presence)
				}
				if got, presence := Find(pasted(t, map[image.Point]*image.RGBA{at: is}), patch); !change.same && presence == Unique && got == at {
					t.Errorf("at %v: the changed cell passed for the patch", at)
				}
			}
		})
	}
}

func TestWhatShowsTwiceOrIsBlankIsAmbiguous(t *testing.T) {
	c := cell(readSheet(t), digitRow, before, 0)
	screen := pasted(t, map[image.Point]*image.RGBA{{3, 5}: c, {300, 110}: c})
	for name, patch := range map[string]*image.YCbCr{
		"twice": recordedPatch(t, c), "blank": cut(screen, image.Rect(560, 0, 620, 40)), "tiny": cut(screen, image.Rect(90, 50, 97, 57)),
	} {
		if _, presence := Find(screen, patch); presence != Ambiguous {
			t.Errorf("%s: presence %d", name, presence)
		}
	}
	if _, presence := Find(recordedPatch(t, c), screen); presence != Absent {
		t.Errorf("a patch larger than the frame: presence %d", presence)
	}
}

func TestAPatchGrowsToItsRowWhenItHasALookAlike(t *testing.T) {
	sheet := readSheet(t)
	twin, other := cell(sheet, 3, before, 0), cell(sheet, digitRow, before, 0)
	alone := pasted(t, map[image.Point]*image.RGBA{{400, 0}: twin})
	p := centre.Add(image.Pt(400, 0))
	if part, ok := PatchAround(alone, p, alone.Rect); !ok || !p.In(part) || part.Dx() > cellSize.X {
		t.Errorf("alone: %v, %v", part, ok)
	}
	rows := pasted(t, map[image.Point]*image.RGBA{{0, 0}: other, {400, 0}: twin, {400, 100}: twin})
	if part, ok := PatchAround(rows, p, rows.Rect); !ok || !p.In(part) || !centre.In(part) || part.Max.Y > 100 {
		t.Errorf("with a twin: %v, %v", part, ok)
	}
	if part, ok := PatchAround(rows, p, twin.Rect.Add(image.Pt(400, 0))); ok {
		t.Errorf("a twin with nothing beside it got the patch %v", part)
	}
}
