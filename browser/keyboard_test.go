package browser

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/input"
)

func TestTheCommandsOfMacOSMakeTheSameEditsAsLinux(t *testing.T) {
	t.Parallel()
	for _, goos := range []string{"linux", "darwin"} {
		v := open(t, `<textarea id=a style="--x:0;--y:0" oninput="record(value)">one two three</textarea><script>a.focus()</script>`)
		current := v.browser.window.Current()
		for _, keys := range []string{
			"ctrl+End", "ctrl+Backspace", "meta+z", "ctrl+y", "ctrl+Home", "ctrl+Delete", "ctrl+End", "ctrl+shift+ArrowLeft", "shift+1", "meta+a", "X",
		} {
			c, err := action.ParseChord(keys)
			must(t, err)
			must(t, input.Keystroke(current, input.KeyDown(goos, c)).Err(t.Context()))
		}
		v.wantRecorded("one two ", "one two three", "one two ", " two ", " !", "X")
	}
}

func TestCtrlAndMetaAreTheCommandKeyOfChromesSystem(t *testing.T) {
	t.Parallel()
	v := openWith(t, Options{Headless: true}, serve(t, ""))
	for agent, want := range map[string]string{"(Macintosh; Intel Mac OS X 10_15_7)": "meta", "(Windows NT 10.0; Win64; x64)": "ctrl"} {
		v = start(t, v.browser, serve(t, `<button style="--x:0;--y:0">Row</button><script>
			onclick = onkeydown = (e) => { record(e.type + (e.ctrlKey ? ' ctrl' : '') + (e.metaKey ? ' meta' : '')); document.title++ }</script>`))
		v.browser.window.Update(func() { v.browser.window.Chrome.About.UserAgent = agent })
		for _, given := range []string{"ctrl", "meta"} {
			v.do(action.Click{Point: at(100, 20), Button: "left", Count: 1, Modifiers: []string{given}}, chord(given+"+k"))
		}
		v.wantRecorded("click "+want, "keydown "+want, "click "+want, "keydown "+want)
	}
}

func TestKeysMoveTheFocusAndSendAForm(t *testing.T) {
	t.Parallel()
	v := open(t, `<form onsubmit="record(a.value + ',' + b.value); title++; return false">
		<input id=a style="--x:0;--y:0"><input id=b style="--x:0;--y:50"><button hidden></button></form>`)
	v.do(click(100, 20), chord("Tab"), chord("é"), chord("shift+Tab"), chord("shift+a"), chord("Space"), chord("Enter"))
	v.wantRecorded("A ,é")
	v.wantRefusal("not a key chord", chord("ctrl+nonsense"))
}

func TestTheClipboardIsTheBrowsersOwn(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, `<input id=a style="--x:0;--y:0" value="ours "><input id=b style="--x:0;--y:50">`+
		reporter(`a.value + ',' + b.value`)+`<script>
		oncut = onpaste = (e) => { e.isTrusted && record('the system clipboard was used') }</script>`))
	v.wantRefusal("nothing to paste", click(100, 70), chord("ctrl+v"))
	v.do(click(100, 20), chord("ctrl+a"), chord("meta+x"), click(100, 70), chord("ctrl+v"), chord("shift+Insert"),
		action.Click{Point: at(190, 70), Button: "middle", Count: 1}, report)
	v.wantRecorded(",ours ours ours ")
}

func TestEnterIsReleasedOnlyAfterItsFormHasLeft(t *testing.T) {
	t.Parallel()
	site := serve(t, `<form action=/sent onsubmit="dirty = false"><input name=q style="--x:0;--y:0" onkeyup="dirty = true"></form>
		<script>var dirty; onbeforeunload = (event) => { if (dirty) event.preventDefault() }</script>`)
	site.Page("/sent", `<script>record(location.search)</script>`)
	v := openSite(t, site)
	v.do(action.Type{Point: new(at(100, 20)), Text: "mug", Enter: true})
	v.wantRecorded("?q=mug")
}
