package browser

import (
	"fmt"
	"net/http"
	"testing"
)

func TestNothingIsClickedThatAppearedAfterThePicture(t *testing.T) {
	t.Parallel()
	const rows = `<table id=list style="--x:0;--y:0"><tr><td>Ada<td><button onclick="record('Ada')">Delete</button>
		<tr><td>Bob<td><button onclick="record('Bob')">Delete</button></table><style>td { height: 40px; padding: 0 } button { width: 150px; height: 36px }</style>`
	for name, page := range map[string]string{
		"a dialog": `<button style="--x:0;--y:0" onclick="record('save')">Save</button>
			<dialog id=d style="--x:0;--y:0" onclick="record('dialog')"><button>Subscribe</button></dialog><script>whenReleased(() => d.showModal())</script>`,
		"a dialog that fades in": `<button style="--x:0;--y:0" onclick="record('save')">Save</button><script>whenReleased(() => {
			const veil = document.body.appendChild(document.createElement('div'));
			veil.style = 'position:fixed; inset:0; background:#000'; veil.onclick = () => record('veil'); veil.animate({opacity: [0, 1]}, 1500) })</script>`,
		"a dialog over plain text": `<p style="--x:0;--y:0">Some words to click on</p><div id=d hidden style="--x:0;--y:0; background:#fff">Subscribe to our letter</div>
			<script>onclick = () => record('click'); whenReleased(() => d.hidden = false)</script>`,
		"another slide": `<div id=slide style="--x:0;--y:0; background:#c33"></div>
			<script>onclick = () => record('click'); whenReleased(() => slide.style.background = '#33c')</script>`,
		"another picture on a canvas": `<canvas id=c style="--x:0;--y:0"></canvas>
			<script>onclick = () => record('click'); whenReleased(() => c.getContext('2d').fillRect(0, 0, 300, 150))</script>`,
		"another price":      `<button id=pay style="--x:0;--y:0" onclick="record('pay')">Pay $10</button><script>whenReleased(() => pay.textContent = 'Pay $18')</script>`,
		"another row":        rows + `<script>whenReleased(() => list.rows[0].remove())</script>`,
		"another row's text": rows + `<script>whenReleased(() => list.rows[0].cells[0].textContent = 'Eve')</script>`,
		"another empty field": `<div id=form style="--x:0;--y:0"><input onfocus="record('first')"><input onfocus="record('second')"></div>
			<style>input { display:block; box-sizing:border-box; width:200px; height:40px }</style><script>whenReleased(() => form.style.top = '-40px')</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, page)
			v.release()
			v.wantRefusal("changed", click(100, 20))
			v.wantRecorded("released")
		})
	}
}

func TestAHarmlessChangeDoesNotStopAClick(t *testing.T) {
	t.Parallel()
	const button = `<div id=host><button id=b style="--x:0;--y:0" onclick="record('save')">Save</button></div><p id=p style="--x:0;--y:30">1</p>`
	for name, change := range map[string]string{
		"text beside it":    `p.textContent = 22`,
		"a redrawn element": `host.innerHTML = host.innerHTML`,
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, button+`<script>whenReleased(() => {`+change+`})</script>`)
			v.release()
			v.do(click(100, 15))
			v.wantRecorded("released", "save")
		})
	}
}

func TestACountdownIsClickedAtTheSecondAttempt(t *testing.T) {
	t.Parallel()
	v := open(t, `<button id=b style="--x:0;--y:0" onclick="record('skip')">Skip 9</button>
		<script>whenReleased(() => { b.textContent = 'Skip 8'; whenReleased(() => b.textContent = 'Skip 7') })</script>`)
	v.release()
	v.wantRefusal("changed", click(100, 20))
	v.release()
	v.do(click(100, 20))
	v.wantRecorded("released", "released", "skip")
}

func TestALaterActionIsDroppedWhenTheLayoutShiftsUnderIt(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>button, input, p { display:block; box-sizing:border-box; margin:0; width:200px; height:40px }</style>
		<button onclick="setTimeout(() => hint.hidden = false, 100)">More</button><div id=hint hidden><p>A hint</p></div>
		<input onfocus="record('first')"><input onfocus="record('second')">`)
	v.wantRefusal("earlier action", click(100, 20), click(100, 100))
	v.wantRecorded()
}

func TestAButtonThatTheTurnEnabledIsClicked(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>:disabled { pointer-events: none; opacity: .5 }</style>
		<input type=checkbox style="--x:0;--y:0" onchange="send.disabled = false">
		<div style="--x:0;--y:50"><button id=send disabled style="--x:0;--y:0" onclick="record('sent')">Send</button></div>`)
	v.do(click(100, 20), click(100, 70))
	v.wantRecorded("sent")
}

func TestAClickFollowsAButtonThatBlurPushesAway(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>button, input, p { display:block; box-sizing:border-box; margin:0; width:200px; height:40px }</style>
		<input onblur="hint.hidden = false"><div id=hint hidden><p>Looks fine</p></div><button onclick="record('sent')">Send</button>`)
	v.do(click(100, 20), click(100, 60))
	v.wantRecorded("sent")
}

func TestAFieldFarDownALongPageIsToldFromItsNeighbour(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>input { display:block; box-sizing:border-box; width:200px; height:40px }</style><div id=list></div><script>
		list.innerHTML = '<div><input onfocus="record(0)"></div>'.repeat(1000);
		scrollTo(0, 20000);
		whenReleased(() => scrollBy(0, 40))</script>`)
	v.release()
	v.wantRefusal("changed", click(100, 220))
	v.wantRecorded("released")
}

func TestAButtonThatTypingHasJustEnabledIsClicked(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>:disabled { pointer-events: none; opacity: .5 }</style>
		<input id=field style="--x:0;--y:0" oninput="send.disabled = !value">
		<div style="--x:0;--y:50"><button id=send disabled style="--x:0;--y:0" onclick="record(field.value)">Send</button></div>`)
	v.do(typeAt(100, 20, "hello"), click(100, 70))
	v.wantRecorded("hello")
}

func TestAClickFollowsAnOptionThatThePointerMoves(t *testing.T) {
	t.Parallel()
	v := open(t, `<div class=menu style="--x:0;--y:0" onclick="record(event.target.textContent)"><p>Above<p onmouseenter="previousSibling.style.height = '80px'">Meant</div>
		<style>p { margin: 0; height: 40px }</style>`)
	v.do(click(100, 60))
	v.wantRecorded("Meant")
}

func TestAClickWaitsForAnIconThatHoverReplaces(t *testing.T) {
	t.Parallel()
	const icon = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>`
	site := serve(t, `<style>span { content: url('data:image/svg+xml,`+icon+`') } span:hover { content: url(/lit.svg) }</style>
		<div style="--x:0;--y:0" onclick="record(event.target.localName)"><span></span></div>`)
	site.Mux.HandleFunc("/lit.svg", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, icon)
	})
	v := openSite(t, site)
	v.do(click(20, 20))
	v.wantRecorded("span")
}
