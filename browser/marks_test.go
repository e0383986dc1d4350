package browser

import (
	"image"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestEachMarkHitsOneThingThatCanBeClicked(t *testing.T) {
	t.Parallel()
	const listen = `<script>onclick = (e) => { const {id} = e.composedPath().find((at) => at.id); if (e.detail) record(id); document.title += id; e.preventDefault() }</script>`
	site := serve(t, listen+`<a id=edge href=# style="--x:1200;--y:700">Edge</a>
		<div id=hand style="--x:300;--y:4; cursor:pointer"><b>Looks</b> <i>clickable</i></div>
		<a href=# style="--x:0;--y:0"><button id=nested style="--x:0;--y:0">Go</button></a>
		<label id=styled style="--x:0;--y:50"><input type=checkbox hidden>Styled</label>
		<label style="--x:300;--y:50"><input id=plain type=checkbox>Plain</label>
		<button style="--x:600;--y:50" disabled>Off</button><button style="--x:0;--y:900">Below</button>
		<iframe style="--x:0;--y:100; height:100px; border:0" src="OTHER/inner"></iframe><div style="--x:0;--y:150; background:#fff"></div>
		<button id=peeking style="--x:0;--y:300">Half covered</button><div style="--x:80;--y:300; background:#fff"></div>
		<x-card id=closed style="--x:0;--y:400"></x-card><script>document.querySelector('x-card').attachShadow({mode: 'closed'}).innerHTML = '<button>In</button>'</script>`)
	site.Page("/inner", listen+`<button id=framed style="--x:0;--y:0">Framed</button><button style="--x:0;--y:50">Covered</button>`)
	v := openWith(t, pooled(Options{Marks: true}), site)
	var clicks []action.Action
	for _, mark := range v.screen.Marks {
		if !mark.In(image.Rectangle{Max: DefaultViewport}) {
			t.Errorf("mark %v leaves the screen", mark)
		}
		clicks = append(clicks, click(float64(mark.Min.X+mark.Max.X)/2, float64(mark.Min.Y+mark.Max.Y)/2))
	}
	v.do(clicks...)
	v.wantRecorded("nested", "hand", "styled", "plain", "framed", "peeking", "closed", "edge")
}
