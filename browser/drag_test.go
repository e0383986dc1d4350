package browser

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func dragFrom(x, y, toX, toY float64) action.Drag {
	return action.Drag{Point: at(x, y), ToX: toX, ToY: toY}
}

const (
	cardAndZone = `<div draggable=true style="--x:0;--y:0" ondragstart="event.dataTransfer.setData('text/x-card', 'ace')"
		ondragend="record('end ' + event.dataTransfer.dropEffect)">Card</div>
		<div style="--x:0;--y:200" ondragover="return false" ondrop="record('drop ' + event.dataTransfer.getData('text/x-card')); return false">Zone</div>`
	// The thumb starts to follow at the sixth small move, and records where it is let go.
	shySlider = `<div id=thumb style="--x:0;--y:100; width:40px; touch-action:none"></div><script>
		let last, small;
		thumb.onpointerdown = (e) => { last = e.clientX; small = 0 };
		onpointermove = (e) => {
			if (!e.buttons) return;
			if (small >= 6) thumb.style.left = Math.round(e.clientX) + 'px';
			else if (Math.abs(e.clientX - last) < 8) small++;
			last = e.clientX;
		};
		onpointerup = () => record('thumb ' + thumb.offsetLeft)</script>`
)

func checkDrags(v *visit) {
	v.do(dragFrom(100, 20, 100, 220))
	v.wantRecorded("drop ace", "end copy")
}

func TestAnHTML5DragDropsOnceWithItsData(t *testing.T) {
	t.Parallel()
	v := open(t, cardAndZone)
	checkDrags(v)
	v.do(dragFrom(100, 20, 600, 400))
	v.wantRecorded("drop ace", "end copy", "end none")
}

func TestAnHTML5DragWorksInAFrameOfAnotherSiteButCannotLeaveIt(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="--x:0;--y:0; width:400px; height:300px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", cardAndZone)
	v := openSite(t, site)
	checkDrags(v)
	v.wantRefusal("two sites", dragFrom(100, 20, 600, 400))
	v.wantRecorded("drop ace", "end copy", "end none")
}

func TestASliderThatStartsAfterSeveralSmallMovesEndsAtTheTarget(t *testing.T) {
	t.Parallel()
	v := open(t, shySlider)
	v.do(dragFrom(20, 120, 500, 120))
	v.wantRecorded("thumb 500")
}

func TestADragThatLeavesItsFrameIsReleasedInIt(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="--x:100;--y:0; width:300px; height:300px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", shySlider)
	v := openSite(t, site)
	v.do(dragFrom(120, 120, 600, 120))
	v.wantRecorded("thumb 500")
}

func TestADragThatEndsOverAFrameIsReleasedWhereItBegan(t *testing.T) {
	t.Parallel()
	site := serve(t, shySlider+`<iframe style="--x:300;--y:0; width:400px; height:300px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", `<div style="--x:0;--y:0" onclick="record('framed click'); this.title++">`)
	v := openSite(t, site)
	v.do(dragFrom(20, 120, 500, 120))
	v.do(click(400, 20))
	v.wantRecorded("thumb 500", "framed click")
}

func TestADragSetsANativeRangeAndSelectsText(t *testing.T) {
	t.Parallel()
	v := open(t, `<input type=range max=10 value=0 style="--x:0;--y:0" onchange="record(value)">
		<p style="--x:10;--y:100; font:20px monospace" onmouseup="record(getSelection())">one two three</p>`)
	v.do(dragFrom(8, 20, 100, 20), dragFrom(11, 112, 94, 112))
	v.wantRecorded("5", "one two")
}

func TestADragRestsBeforeItLetsGoSoThatAMapDoesNotFling(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=map style="--x:0;--y:0; width:600px; height:400px"></div><script>
		const trail = [];
		map.onmousemove = (e) => { if (e.buttons) trail.push({x: map.title = e.clientX, time: Date.now()}) };
		map.onmouseup = (e) => record(trail.some(({x, time}) => Date.now() - time <= 50 && x !== e.clientX) ? 'flung' : 'left at ' + map.title)</script>`)
	v.do(dragFrom(100, 100, 400, 100))
	v.wantRecorded("left at 400")
}

func TestAStrokePassesItsPointsWithTheButtonDown(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=pad style="position:fixed;inset:0"></div><script>
		const passed = new Set;
		pad.onmousemove = (e) => e.buttons && passed.add(e.clientX + ',' + e.clientY);
		pad.onmouseup = (e) => record(pad.textContent = ['200,100', '200,200', '100,100'].every((p) => passed.has(p)) && passed.size > 6)</script>`)
	loop := dragFrom(100, 100, 100, 100)
	loop.Via = []action.Point{at(200, 100), at(200, 200)}
	v.do(loop)
	v.wantRecorded("true")
}
