package browser

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestAPressIsHeldBeforeItEndsOrMoves(t *testing.T) {
	t.Parallel()
	const page = `<button style="--x:0;--y:0;touch-action:none;user-select:none">Hold</button><script>let down;
		onpointerdown = (event) => down = event.timeStamp;
		onpointermove = onpointerup = (event) => { if (down) record(event.type + (event.timeStamp - down >= 290 ? ' late' : ' early')); down = 0 }</script>`
	for name, options := range map[string]Options{"mouse": {}, "finger": {Device: "Pixel 5"}} {
		t.Run(name, func(t *testing.T) {
			v := openWith(t, pooled(options), serve(t, page))
			held := click(30, 8)
			held.Seconds = 0.3
			v.do(held)
			v.do(action.Drag{Point: at(30, 8), ToX: 30, ToY: 300, Seconds: 0.3})
			v.wantRecorded("pointerup late", "pointermove late")
		})
	}
}

func TestAKeyIsCountedOrHeldWithRepeats(t *testing.T) {
	t.Parallel()
	v := open(t, `<script>let repeats = 0;
		onkeydown = (event) => { repeats += event.repeat; if (event.key == 'q') alert('Quit?') };
		onkeyup = (event) => record(event.key + (repeats ? ' repeated' : ''))</script>`)
	v.do(action.Key{Keys: "a", Count: 3})
	v.do(action.Key{Keys: "b", Seconds: 0.8})
	v.wantRecorded("a", "a", "a", "b repeated")
	v.wantRefusal("at most", action.Key{Keys: "c", Count: 3, Seconds: 30})
	v.wantRefusal("1 of 3", action.Key{Keys: "q", Count: 3})
	v.do(action.Dialog{Accept: true})
}

func TestAHoverTellsTheTooltip(t *testing.T) {
	t.Parallel()
	v := open(t, `<div title="Not spam" style="--x:0;--y:0"><b>x</b><i title="" style="--x:100;--y:0;width:50px">y</i></div>
		<svg style="--x:0;--y:50"><g><title>March: 12</title><rect width=200 height=40 /></g></svg>
		<iframe style="--x:0;--y:100" srcdoc="<body title=Framed style=margin:0;height:99px>"></iframe>`)
	for y, want := range map[float64]string{10: `"Not spam"`, 70: `"March: 12"`, 120: `"Framed"`} {
		v.do(action.Hover{Point: at(4, y)})
		v.wantNotice(want)
	}
	if v.do(action.Hover{Point: at(120, 10)}); len(v.screen.Events) > 0 {
		t.Errorf("an empty title gave %v", v.screen.Events)
	}
}
