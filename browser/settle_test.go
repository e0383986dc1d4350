package browser

import (
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestThePictureHoldsWhatAClickStarted(t *testing.T) {
	t.Parallel()
	for _, delay := range sitetest.Delays {
		t.Run(delay.Name, func(t *testing.T) {
			v := openSite(t, serve(t, delay.Page))
			// A socket's ticks count as the page's own only once they have been seen to repeat.
			_, err := page.Evaluate[page.Empty](mainFrame(t, v.browser), `typeof socket == 'undefined' ? undefined :
				new Promise((ticked) => socket.addEventListener('message', (e) => e.data >= 2 && ticked()))`).Wait(t.Context())
			must(t, err)
			// The second round repeats call sites and addresses, which must not pass for polling.
			for round := 1; round <= 2; round++ {
				v.do(click(100, 20))
				v.wantHue(sitetest.Lamp.X, sitetest.Lamp.Y, sitetest.LampHue(round))
			}
		})
	}
}

func TestAPageThatNeverRestsIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	for _, restless := range sitetest.Restless {
		t.Run(restless.Name, func(t *testing.T) {
			v := open(t, restless.Page)
			for round := 1; round <= 3; round++ {
				time.Sleep(120 * time.Millisecond) // The page changes while the model thinks.
				v.do(click(100, 20))
				v.wantHue(sitetest.Lamp.X, sitetest.Lamp.Y, sitetest.LampHue(round))
				if len(v.screen.Events)+len(v.screen.Crops) > 0 {
					t.Fatalf("events = %q and %d crops, want none", v.screen.Events, len(v.screen.Crops))
				}
			}
		})
	}
}

func TestAFetchWhoseBodyIsNeverReadIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	v := open(t, `<button style="--x:0;--y:0" onclick="fetch('/events').then(() => document.body.style.background = '#0f0')">Go</button>`)
	v.do(click(100, 20))
	v.wantHue(600, 400, "green")
	if len(v.screen.Events) > 0 {
		t.Fatalf("events = %q", v.screen.Events)
	}
}

func TestWaitEndsOnAChangeButNotOnASpinner(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>@keyframes spin { to { rotate: 1turn } }</style>
		<div style="--x:300;--y:300; width:40px; background:#00f; animation: spin 1s linear infinite"></div>
		<div id=lamp style="--x:0;--y:100"></div>
		<button style="--x:0;--y:0" onclick="this.textContent = 'Working'; setTimeout(() => { lamp.style.background = '#0f0'; setTimeout(() => record('too late'), 8000) }, 1500)">Go</button>`)
	v.do(click(100, 20))
	v.wantHue(100, 120, "white")
	v.do(action.Wait{Seconds: 20})
	v.wantHue(100, 120, "green")
	v.wantRecorded()
}

func TestWaitOutlastsWhatWasMovingAlready(t *testing.T) {
	t.Parallel()
	for name, motion := range map[string]string{
		"a clock":         `<p id=clock>0 s</p><script>let n = 0; setInterval(() => clock.textContent = ++n * 111 + ' s', 300)</script>`,
		"a blinking lamp": `<style>@keyframes blink { 50% { opacity: 0 } }</style><p style="background:#00f; animation: blink .7s steps(1) infinite">On air</p>`,
		"a progress bar":  `<div id=bar style="height:30px; width:0px; background:#00f"></div><script>let n = 0; setInterval(() => bar.style.width = ++n * 50 + 'px', 300)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := open(t, motion+`<div id=lamp style="--x:0;--y:100"></div>
				<button style="--x:0;--y:200" onclick="this.textContent = 'Working'; setTimeout(() => { lamp.style.background = '#0f0'; setTimeout(() => record('too late'), 8000) }, 1200)">Go</button>`)
			v.do(click(100, 220))
			v.do(action.Wait{Seconds: 20})
			v.wantHue(100, 120, "green")
			v.wantRecorded()
		})
	}
}

func TestTheFirstPictureWaitsForAScriptsFirstDraw(t *testing.T) {
	t.Parallel()
	const draw = `<script>const draw = () => app.innerHTML = '<p style="--x:0;--y:100; background:#0f0">Ready'; `
	for name, body := range map[string]string{
		"from a worker":      `<div id=app>Loading…</div>` + draw + `new Worker(URL.createObjectURL(new Blob(['setTimeout(() => postMessage(1), 400)']))).onmessage = draw</script>`,
		"after a long timer": `<h1>Shop</h1><div id=app></div>` + draw + `setTimeout(draw, 1100)</script>`,
		"on an interval":     `<h1>Shop</h1><div id=app> </div>` + draw + `setInterval(draw, 400)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open(t, body).wantHue(150, 130, "green")
		})
	}
}

func TestAMessageThatCameAndWentIsCropped(t *testing.T) {
	t.Parallel()
	const toast = `<div id=toast hidden style="--x:600;--y:600; background:#f00">Not saved</div><button style="--x:0;--y:0" onclick="save()">Save</button>
		<script>const flash = () => { toast.hidden = false; setTimeout(() => { toast.hidden = true; record('gone') }, 1000) };`
	for name, script := range map[string]string{
		"while the page settles": `const save = flash`,
		"while the model thinks": `const save = () => {}; whenReleased(flash)`,
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, toast+script+`</script>`)
			if name == "while the model thinks" {
				v.release()
				time.Sleep(1200 * time.Millisecond)
			}
			v.do(click(100, 20))
			v.wantHue(700, 620, "white")
			if len(v.screen.Crops) != 1 || !v.screen.Crops[0].Vanished {
				t.Fatalf("crops = %v, want the toast", v.screen.Crops)
			}
			crop := v.screen.Crops[0]
			pixels, err := crop.Frame.Pixels()
			must(t, err)
			if hue := sitetest.Hue(pixels, 700-crop.Region.Min.X, 620-crop.Region.Min.Y); hue != "red" {
				t.Fatalf("the crop of %v is %s, want red", crop.Region, hue)
			}
		})
	}
}

func TestTheScriptOfAWorkerIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	site := serve(t, `<p>Ready</p><script>new SharedWorker('/slow?ms=0'); new Worker('/slow?ms=1'); setTimeout(() => record('too late'), 4000)</script>`)
	openSite(t, site).wantRecorded()
}

func TestAFormThatIsDimmedForAMomentIsNoMessage(t *testing.T) {
	t.Parallel()
	v := open(t, `<form id=form style="--x:0;--y:100; width:600px">Some words of a form <input value=Ada><hr>and more of them</form>
		<div id=ring hidden style="--x:250;--y:90; width:56px; height:56px; border:5px solid; border-radius:50%"></div>
		<button style="--x:0;--y:0" onclick="busy(true); setTimeout(busy, 900, false)">Save</button>
		<script>const busy = (is) => { form.style.opacity = is ? 0.3 : 1; ring.hidden = !is }</script>`)
	if v.do(click(100, 20)); len(v.screen.Crops) > 0 {
		t.Fatalf("crops = %v", v.screen.Crops)
	}
}
