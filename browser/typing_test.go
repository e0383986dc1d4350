package browser

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func typeAt(x, y float64, text string) action.Type {
	return action.Type{Point: new(at(x, y)), Text: text}
}

func retypeAt(x, y float64, text string) action.Type {
	return action.Type{Point: new(at(x, y)), Text: text, Replace: true}
}

func chord(keys string) action.Key { return action.Key{Keys: keys} }

// reporter is a button that records what an expression gives. A click on it is report.
func reporter(expression string) string {
	return `<button style="--x:1000;--y:0" onclick="record(` + expression + `); this.title++">Report</button>`
}

var report = click(1100, 20)

func TestTypingGivesThePageEachKeysEvents(t *testing.T) {
	t.Parallel()
	v := open(t, `<input id=f style="--x:0;--y:0">`+reporter(`seen.join()`)+`<script>const seen = [];
		for (const type of ['keydown', 'keypress', 'beforeinput', 'input', 'keyup']) f.addEventListener(type, (e) => seen.push(type + ' ' + (e.key ?? e.data)))</script>`)
	v.do(typeAt(100, 20, "Ă"), report)
	v.wantRecorded("keydown Ă,keypress Ă,beforeinput Ă,input Ă,keyup Ă")
}

func TestTextInAnyScriptIsAppendedExactly(t *testing.T) {
	t.Parallel()
	text := "中文\u3000👩‍👩‍👧 e\u0301 <A&b> \"ß\""
	long := strings.Repeat("0123456789", 100)
	v := open(t, `<input id=f style="--x:0;--y:0" value="old "><input id=m type=email style="--x:0;--y:50" value="ada@">
		<textarea id=a style="--x:0;--y:100">one
two</textarea>`+reporter(`[f.value, m.value, a.value].join('|')`))
	v.do(typeAt(5, 20, text), typeAt(5, 70, "example.com"), typeAt(5, 105, "\tx\n"+long), report)
	v.wantRecorded("old " + text + "|ada@example.com|one\ntwo\tx\n" + long)
	if len(v.screen.Events) > 0 {
		t.Fatalf("events = %q", v.screen.Events)
	}
}

func TestWhatTakesNoTextIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	v := open(t, `<body onclick="record('click')"><button style="--x:0;--y:0">Pay</button><a href=/next style="--x:0;--y:50">Next</a>
		<input style="--x:0;--y:100" disabled aria-label=Total><label for=f style="--x:0;--y:150">Code</label><input id=f readonly style="--x:300;--y:0">`)
	v.wantRefusal("a button", retypeAt(100, 20, "x"))
	v.wantRefusal("a link", retypeAt(100, 70, "x"))
	v.wantRefusal(`"Total" is a disabled field`, retypeAt(100, 120, "x"))
	v.wantRefusal(`"Code" is a read-only field`, retypeAt(100, 170, "x"))
	v.wantRefusal("no field has the focus", action.Type{Text: "x"})
	v.wantRecorded()
}

func TestALabelAWrapperAndACanvasTakeTyping(t *testing.T) {
	t.Parallel()
	v := open(t, `<label for=f style="--x:0;--y:0">Name</label><input id=f style="--x:300;--y:0">
		<div style="--x:0;--y:50" onclick="setTimeout(() => g.focus(), 50)">Tags</div><input id=g style="--x:300;--y:50">
		<canvas id=c tabindex=0 style="--x:0;--y:100" onkeydown="title += event.key"></canvas><p style="--x:0;--y:150">Words</p>`+reporter(`[f.value, g.value, c.title]`))
	v.do(typeAt(100, 20, "Ada"), typeAt(100, 70, "red"), typeAt(100, 120, "wasd"), report)
	v.wantRecorded("Ada,red,wasd")
	v.wantRefusal("focused no field", typeAt(100, 170, "x"))
}

func TestAnEditorsPlaceholderTakesTypingThoughItCallsItselfAButton(t *testing.T) {
	t.Parallel()
	v := open(t, `<p role=button tabindex=0 style="--x:0;--y:0;cursor:text" onclick="this.hidden = true; e.focus()">Write here</p>
		<p id=e contenteditable style="--x:0;--y:50"></p>`+reporter(`e.textContent`))
	v.do(typeAt(100, 20, "Roses"))
	v.do(report)
	v.wantRecorded("Roses")
}

func TestReplaceLeavesOnlyTheNewText(t *testing.T) {
	t.Parallel()
	v := open(t, `<input id=f style="--x:0;--y:0" value=old oninput="state = value"><script>let state = 'old'</script>
		<div id=e contenteditable style="--x:0;--y:50; height:200px"><p>First <b>line</b></p><p>Second</p></div>`+reporter(`state + '|' + e.textContent`))
	v.do(retypeAt(100, 20, ""), retypeAt(100, 70, "New words"), report)
	v.do(retypeAt(100, 20, "new"), typeAt(5, 70, ", and more"), report)
	v.wantRecorded("|New words", "new|New words, and more")
}

func TestAMaskFillsFromItsFirstSlot(t *testing.T) {
	t.Parallel()
	v := open(t, `<input id=f style="--x:0;--y:0" onfocus="value ||= '__/__/____'">`+reporter(`f.value`)+`<script>
		f.onbeforeinput = (e) => {
			e.preventDefault();
			const slot = f.value.indexOf('_', f.selectionStart);
			if (slot >= 0 && /\d/.test(e.data)) f.setRangeText(e.data, slot, slot + 1, 'end');
		}</script>`)
	v.do(typeAt(190, 20, "24121999"), report)
	v.wantRecorded("24/12/1999")
	v.wantNotice(`it shows "24/12/1999"`)
}

func TestACellThatAMaskOnlyPunctuatesIsTypedOnce(t *testing.T) {
	t.Parallel()
	v := open(t, `<input id=f style="--x:0;--y:0" onblur="record(value + ' after ' + keys)"
		onkeydown="keys++" oninput="value = value.replace(/\D/g, '').replace(/^(\d{3})(?=\d)/, '($1) ')"><script>let keys = 0</script>`)
	v.enter(typeAt(100, 20, "5551234"))
	v.wantFaults()
	v.wantRecorded("(555) 1234 after 7")
}

const codeBoxes = `<div id=code><input maxlength=1 style="--x:0;--y:0"><input maxlength=1 style="--x:200;--y:0"><input maxlength=1 style="--x:400;--y:0"></div>
	<script>code.oninput = (e) => setTimeout(() => e.target.nextSibling?.focus(), 20)</script>`

func TestACodeFillsOneBoxADigit(t *testing.T) {
	t.Parallel()
	v := open(t, codeBoxes+reporter(`[...code.children].map((box) => box.value)`))
	v.do(typeAt(100, 20, "123"), report)
	v.do(retypeAt(100, 20, "456"), report)
	v.wantRecorded("1,2,3", "4,5,6")
}

func TestLinesMakeOneDraftWhereEnterSends(t *testing.T) {
	t.Parallel()
	v := open(t, `<body onkeydown="if (event.key == 'Enter') { record(event.target.value ?? event.target.innerText); title++; return false }">
		<textarea style="--x:0;--y:0"></textarea><div contenteditable style="--x:0;--y:50; height:100px"></div><input style="--x:300;--y:0">`)
	v.do(typeAt(100, 20, "a\nb\r\nc"), typeAt(100, 70, "d\ne\nf"), typeAt(400, 20, "g\nh\n"))
	v.wantRecorded()
	for _, p := range []action.Point{at(100, 20), at(100, 70), at(400, 20)} {
		v.do(action.Type{Point: &p, Enter: true})
	}
	v.wantRecorded("a\nb\nc", "d\ne\nf", "g h")
}

func TestAnEditorThatClosesBracketsEndsWithTheExactText(t *testing.T) {
	t.Parallel()
	v := open(t, `<textarea id=a style="--x:0;--y:0">go </textarea>`+reporter(`a.value`)+`<script>
		a.oninput = (e) => e.data == '(' && a.setRangeText(')', a.selectionEnd, a.selectionEnd, 'start')</script>`)
	v.do(typeAt(100, 20, "f(g(x))"), report)
	v.wantRecorded("go f(g(x))")
}

func TestAFieldThatDropsFastKeysIsTypedIntoSlowly(t *testing.T) {
	t.Parallel()
	v := open(t, `<input id=f style="--x:0;--y:0" value="a">`+reporter(`f.value`)+`<script>let busy;
		f.onkeydown = () => !busy && !!(busy = setTimeout(() => (busy = 0), 30))</script>`)
	v.do(typeAt(100, 20, "bcdef"), report)
	v.wantRecorded("abcdef")
}

func TestEnterIsHeldBackFromAFieldThatLostText(t *testing.T) {
	t.Parallel()
	v := open(t, `<form onsubmit="record('sent'); return false"><input maxlength=12 style="--x:0;--y:0"></form>
		<input style="--x:0;--y:50" oninput="if (value.length == 2) other.focus()"><input id=other style="--x:0;--y:100" oninput="record('strayed')">`)
	v.wantRefusal(`kept 12 of 15 characters; it shows "ABCDEFGHIJKL"; Enter was not pressed`,
		action.Type{Point: new(at(100, 20)), Text: "ABCDEFGHIJKLMNO", Enter: true})
	v.wantRefusal("kept 2 of 4", typeAt(100, 70, "abcd"))
	v.wantRecorded()
}

func TestTypingStopsAtADialogOrANewPage(t *testing.T) {
	t.Parallel()
	site := serve(t, `<input id=f style="--x:0;--y:0" oninput="if (value == 'a') alert('Stop')" onkeydown="if (event.key == 'z') record('went on')">
		<input style="--x:0;--y:50" oninput="if (value == 'a') location = '/next'">`)
	site.Page("/next", `<input autofocus onkeydown="record('strayed')">`)
	v := openSite(t, site)
	// A longer text would be inserted at once.
	text := strings.Repeat("a", 63) + "z"
	v.wantRefusal("typing stopped", typeAt(100, 20, text))
	v.do(action.Dialog{Accept: true})
	v.wantRefusal("typing stopped", typeAt(100, 70, text))
	v.wantRecorded()
}

func TestALateSuggestionShowsAndTakesAClick(t *testing.T) {
	t.Parallel()
	v := open(t, `<input style="--x:0;--y:0" oninput="clearTimeout(window.timer); timer = setTimeout(() => (s.hidden = false), 300)">
		<div id=s hidden style="--x:0;--y:40; background:#0f0" onclick="record('picked'); hidden = true"></div>`)
	v.do(typeAt(100, 20, "Ber"))
	v.wantHue(100, 60, "green")
	v.do(click(100, 60))
	v.wantRecorded("picked")
}

func TestFieldsWorkInASlowForeignFrameAndClosedShadowRootsAtAZoom(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="--x:100;--y:100; width:400px; height:200px; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", `<script src="/slow?ms=300"></script><x-outer id=host></x-outer><script>
		const outer = host.attachShadow({mode: 'open'});
		outer.innerHTML = '<x-inner></x-inner>';
		const root = outer.firstChild.attachShadow({mode: 'closed'});
		root.innerHTML = '<style>* { display:block; margin:0; width:200px; height:40px; box-sizing:border-box } style { display:none }</style>' +
			'<input value=old><select><option>S<option>M</select><input type=checkbox style="margin-top:400px">';
		root.addEventListener('change', (e) => record(e.target.value))</script>`)
	v := openWith(t, Options{Headless: true, Zoom: 1.5}, site)
	v.do(retypeAt(300, 180, "Ad"), typeAt(160, 180, "a"), click(300, 240))
	v.wantNotice(`offers "S", "M"`)
	v.do(action.Select{Point: at(300, 240), Option: "M"})
	v.do(action.Scroll{Point: at(600, 300), DY: 1000})
	v.do(action.Set{Point: at(300, 420), Checked: true})
	v.wantRecorded("Ada", "M", "on")
}

func TestFieldsWorkInAPopup(t *testing.T) {
	t.Parallel()
	site := serve(t, `<button style="--x:0;--y:0" onclick="window.open('/popup', '', 'width=400,height=300')">Open</button>`)
	site.Page("/popup", `<body onchange="record(event.target.value)"><input style="--x:0;--y:0"><select style="--x:0;--y:50"><option>S<option>M</select>`)
	v := openSite(t, site)
	v.do(click(100, 20))
	v.do(typeAt(100, 20, "Ada"), click(100, 70))
	v.wantNotice("native list")
	v.do(selectAt(100, 70, "M"))
	v.wantRecorded("Ada", "M")
}

func TestTypingWithoutAPointGoesToTheCaret(t *testing.T) {
	t.Parallel()
	v := open(t, `<input style="--x:0;--y:0" value="ad" onblur="record(value)">
		<div style="--x:0;--y:100" contenteditable onblur="record(innerText)">ad</div>`)
	v.do(click(190, 20), chord("ArrowLeft"), action.Type{Text: "bc"})
	v.do(click(190, 110), chord("shift+ArrowLeft"), action.Type{Text: "bc"}, click(100, 20))
	v.wantRecorded("abcd", "abc")
	if len(v.screen.Events) > 0 {
		t.Fatalf("events = %q", v.screen.Events)
	}
}

func TestANumberThatAFieldMakesAnotherIsToldAndNotSent(t *testing.T) {
	t.Parallel()
	v := open(t, `<form onsubmit="record('sent'); return false"><input style="--x:0;--y:0" oninput="value = value.replace('.', '')"></form>`)
	v.do(typeAt(100, 20, "1.50"))
	v.wantNotice(`made another value of what was typed; it shows "150"`)
	v.wantRefusal(`it shows "250"; Enter was not pressed`, action.Type{Point: new(at(100, 20)), Text: "2.50", Replace: true, Enter: true})
	v.wantRecorded()
}

func TestASliderThatTellsNoValueIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	v := open(t, `<div class=ui-slider style="--x:0;--y:0; height:14px" onmousedown="record('press')" onkeydown="record('key')">
		<span class=ui-slider-handle tabindex=0 style="--x:0;--y:0; width:20px; height:20px"></span></div>`)
	v.wantRefusal("`key`", typeAt(10, 8, "129"))
	v.wantRefusal("`key`", typeAt(100, 8, "129"))
	v.wantRecorded()
}
