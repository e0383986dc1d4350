package browser

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestClicksCarryTheirButtonCountAndModifiers(t *testing.T) {
	t.Parallel()
	v := open(t, `<button style="--x:0;--y:0" onclick="record('click ' + event.detail + event.shiftKey); this.title++"
		ondblclick="record('double')" oncontextmenu="record('menu'); this.title++; return false">Go</button>`)
	v.do(action.Click{Point: at(100, 20), Button: "left", Count: 2, Modifiers: []string{"shift"}},
		action.Click{Point: at(100, 20), Button: "right", Count: 1})
	v.wantRecorded("click 1true", "click 2true", "double", "menu")
}

func TestAMenuThatIsOpenOnlyUnderThePointerTakesTheNextClick(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>div div { display:none } div:hover > div { display:block }</style>
		<div style="--x:0;--y:0">File<div style="--x:0;--y:40">Export<div style="--x:200;--y:0; background:#0f0" onclick="record('pdf'); this.title++"></div></div></div>`)
	v.do(action.Hover{Point: at(100, 20)})
	v.do(action.Hover{Point: at(100, 60)})
	v.wantHue(300, 60, "green")
	v.do(click(300, 60))
	v.wantRecorded("pdf")
}

func TestOnlyThePaneUnderThePointScrolls(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="--x:0;--y:0; height:400px; overflow:auto" onscrollend="record('side ' + scrollTop)"><p style="height:2000px"></div>
		<div style="--x:300;--y:0; height:400px; overflow:auto" onscrollend="record('main ' + scrollLeft)">
		<button style="--x:900;--y:0; width:100px" onclick="record('edit'); this.title++">Edit</button></div>`)
	v.do(action.Scroll{Point: at(100, 100), DY: 300})
	v.wantNotice("down 300 px")
	v.do(action.Scroll{Point: at(400, 100), DX: 5000})
	v.wantNotice("right 800 px, to the end")
	v.do(click(450, 20))
	v.do(action.Scroll{Point: at(400, 100), DY: 300})
	v.wantNotice("Scrolled 0 px")
	v.wantRecorded("side 300", "main 800", "edit")
}

func TestALongPageShowsAScrollbarAndScrollsAtOnce(t *testing.T) {
	t.Parallel()
	v := open(t, `<html style="scroll-behavior:smooth"><div style="height:900px; background:#f00"></div><div style="height:900px; background:#0f0"></div>`)
	v.wantHue(1260, 300, "red")
	if runtime.GOOS != "darwin" { // There the system's settings decide.
		v.wantHue(1274, 690, "white")
	}
	v.do(action.Scroll{Point: at(600, 300), DY: 900})
	v.wantHue(600, 2, "green")
}

func TestAClickLandsOnThePixelChosenAtAnyZoom(t *testing.T) {
	t.Parallel()
	for _, zoom := range []float64{0.5, 1.25, 2, 3} {
		t.Run(fmt.Sprint(zoom), func(t *testing.T) {
			site := serve(t, `<div style="--x:300;--y:200; width:12px; height:12px; background:#00f" onclick="record(devicePixelRatio); this.title++"></div>`)
			v := openWith(t, Options{Headless: true, Zoom: zoom}, site)
			x, y := 306*zoom, 206*zoom
			v.wantHue(int(x), int(y), "blue")
			v.do(click(x, y))
			v.wantRecorded(fmt.Sprint(zoom))
			if size := v.screen.Frame.Size(); size != DefaultViewport {
				t.Fatalf("the picture is %v", size)
			}
		})
	}
}

func TestClicksAndScrollsReachFramesAndShadowRoots(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="--x:100;--y:100; width:400px; height:300px; border:5px solid" src="OTHER/inner"></iframe>`)
	site.Page("/inner", `<script src="/slow?ms=300"></script><x-menu id=host style="--x:0;--y:0"></x-menu><div style="height:2000px"></div><script>
		const root = host.attachShadow({mode: 'closed'});
		root.innerHTML = '<button style="width:200px;height:40px">Go</button>';
		root.firstChild.onclick = () => setTimeout(() => { record('go'); document.body.style.background = '#0f0' }, 600)</script>`)
	v := openSite(t, site)
	v.do(click(150, 120))
	v.wantRecorded("go")
	v.wantHue(300, 300, "green")
	v.do(action.Scroll{Point: at(300, 300), DY: 200})
	v.wantNotice("down 200 px")
}

func TestAWheelThatThePageHandlesIsReportedAsSuch(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="--x:0;--y:0" onwheel="this.title++; return false">Map</div><div style="--x:0;--y:100" onwheel="this.textContent = 'Row 9'">Row 1</div>`)
	v.do(action.Scroll{Point: at(100, 20), DY: 100})
	v.wantNotice("The page handled the wheel")
	v.do(action.Scroll{Point: at(100, 120), DY: 100})
	v.wantNotice("may have handled the wheel")
}

func TestThePictureWaitsForACanvasThatAClickSetInMotion(t *testing.T) {
	t.Parallel()
	v := open(t, `<canvas id=c width=600 height=100 onclick="started = performance.now()"></canvas><script>
		let started = Infinity;
		const pen = c.getContext('2d');
		pen.fillStyle = '#0f0';
		(function draw() { pen.fillRect(0, 0, Math.max(0, performance.now() - started + 30), 100); requestAnimationFrame(draw) })()</script>`)
	v.do(click(300, 50))
	v.wantHue(595, 50, "green")
}

func TestTheScreenIsAsLargeAsTheViewport(t *testing.T) {
	t.Parallel()
	v := open(t, `<script>record([screen.width == innerWidth, screen.height == innerHeight, matchMedia('(max-device-width: 880px)').matches])</script>`)
	v.wantRecorded("true,true,false")
}
