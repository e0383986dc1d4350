package browser

import (
	"image"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func zoomBox(x, y, w, h float64) action.Zoom {
	return action.Zoom{Box: action.Box{X: x, Y: y, W: w, H: h}}
}

// wantCrop checks the size of the only crop, give or take rounding, and the hues of its corners.
func (v *visit) wantCrop(size image.Point, topLeft, bottomRight string) *image.YCbCr {
	v.Helper()
	if len(v.screen.Crops) != 1 {
		v.Fatalf("there are %d crops, want 1", len(v.screen.Crops))
	}
	pixels, err := v.screen.Crops[0].Frame.Pixels()
	must(v.T, err)
	got := pixels.Rect.Max
	first, last := sitetest.Hue(pixels, 16, 16), sitetest.Hue(pixels, got.X-16, got.Y-16)
	if !got.Sub(size).In(image.Rect(-8, -8, 9, 9)) || first != topLeft || last != bottomRight {
		v.Fatalf("the crop is %v from %s to %s, want %v from %s to %s", got, first, last, size, topLeft, bottomRight)
	}
	return pixels
}

const finePrint = `<body style="height:3000px" onresize="record('resize')"><svg style="--x:400;--y:1200; width:100px; height:50px" onmouseleave="record('leave')">
		<path d="M0 0h10v10h-10z" fill="#f00"/><path d="M90 40h10v10h-10z" fill="#00f"/><path d="M50 0h.5v50h-.5z"/></svg>`

func TestZoomDrawsABoxAgainAndLeavesThePageAsItWas(t *testing.T) {
	t.Parallel()
	checkZoom(open(t, finePrint))
}

func checkZoom(v *visit) {
	v.do(action.Scroll{Point: at(450, 220), DY: 1000})
	v.do(action.Hover{Point: at(450, 220)})
	v.do(zoomBox(400, 200, 100, 50))
	crop := v.wantCrop(image.Pt(400, 200), "red", "blue")
	if hue := sitetest.Hue(crop, 201, 100); hue != "black" {
		v.Errorf("a line of half a pixel is %s, so the crop was not drawn afresh", hue)
	}
	if v.screen.Changed() {
		v.Error("the screen changed")
	}
	v.do(zoomBox(400, 200, 512, 100))
	v.wantCrop(image.Pt(1024, 200), "red", "white")
	v.do(zoomBox(400, 200, 700, 50))
	if v.wantCrop(image.Pt(1400, 100), "red", "white"); v.screen.Crops[0].BarelyEnlarges() {
		v.Error("twice the size counts as barely enlarged")
	}
	v.do(zoomBox(0, 300, 1280, 50))
	if v.wantCrop(image.Pt(1536, 60), "white", "white"); !v.screen.Crops[0].BarelyEnlarges() {
		v.Error("a box as wide as the screen counts as enlarged")
	}
	v.wantRecorded()
}
