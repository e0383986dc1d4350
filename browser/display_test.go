package browser

import (
	"image"
	"io"
	"net/http"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestEveryActionFindsItsPixelOnAnyDisplay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options Options
		pointer string
	}{
		"iPhone 15":        {Options{Device: "iPhone 15"}, "touch"},
		"iPad":             {Options{Device: "iPad"}, "touch"},
		"small and zoomed": {Options{Viewport: image.Pt(500, 400), Zoom: 1.25}, "mouse"},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Headless = true
			b := openWith(t, c.options, serve(t, "")).browser
			for name, viewport := range map[string]string{
				"without a viewport tag": ``,
				"wider than the screen":  `<meta name=viewport content="width=device-width,initial-scale=1"><div style="width:1200px; height:1px"></div>`,
			} {
				t.Run(name, func(t *testing.T) { checkDisplay(t, b, viewport, c.pointer) })
			}
			v := start(t, b, serve(t, shySlider))
			s := b.screen.View().Scale
			v.do(dragFrom(20*s, 120*s, 300*s, 120*s))
			v.wantRecorded("thumb 300")
		})
	}
}

// checkDisplay scrolls to a small button, and then copies, enlarges and clicks it.
func checkDisplay(t *testing.T, b *Browser, viewport, pointer string) {
	site := serve(t, `<script>location.replace('/bare')</script>`)
	site.Mux.HandleFunc("/bare", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body style="margin:0; height:9000px">`+viewport+`
			<button style="position:absolute; left:100px; top:700px; width:40px; height:40px; border:0; background:#00f; color:#00f"
			onclick="fetch('/record', {method: 'POST', body: event.pointerType + ' ' + (Math.hypot(event.offsetX - 20, event.offsetY - 20) < 3)})">Go</button>
			<p style="position:absolute; top:5000px">far down</p>`)
	})
	v := start(t, b, site)
	s := b.screen.View().Scale
	v.do(action.Scroll{Point: at(50, 50), DY: 600 * s})
	v.wantNotice("Scrolled down")
	v.wantHue(int(104*s), int(104*s), "blue")
	v.wantHue(int(136*s), int(136*s), "blue")
	v.wantCopied(copyBox("text", 100*s, 100*s, 40*s, 40*s), "Go")
	region := zoomBox(100*s, 100*s, 80*s, 80*s)
	v.do(region)
	v.wantCrop(region.Rect().Size().Mul(4), "blue", "white")
	v.do(click(120*s, 120*s))
	v.wantRecorded(pointer + " true")
	v.do(findNth("far down", 1))
	if highlightOf(v).Empty() {
		t.Fatal("the match is not on the screen")
	}
}
