package browser

import (
	"errors"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

// chain plays a turn as the engine does, placing each action, and returns why one was refused, if one was.
func (v *visit) chain(actions ...action.Action) string {
	v.Helper()
	must(v.T, v.browser.Aim(v.Context(), actions))
	for _, a := range actions {
		placed, err := v.browser.Place(v.Context(), a, nil)
		if err == nil {
			_, err = v.browser.Do(v.Context(), placed)
		}
		if refused, ok := errors.AsType[*Refusal](err); ok {
			return refused.Reason
		}
		must(v.T, err)
	}
	return ""
}

type chainCase struct {
	name, html string
	turn       []action.Action
	// pressed lists the data-is of what got a click, and refusal is a part of why the turn stopped.
	pressed, refusal string
}

func playChains(t *testing.T, cases []chainCase) {
	t.Helper()
	v := open(t, "")
	for _, c := range cases {
		v.show(c.html)
		v.do(action.Hover{Point: at(1200, 700)})
		refusal := v.chain(c.turn...)
		if got := v.pressed(); got != c.pressed || !strings.Contains(refusal, c.refusal) || (refusal == "") != (c.refusal == "") {
			t.Errorf("%s: pressed %q, refused %q; want %q, %q", c.name, got, refusal, c.pressed, c.refusal)
		}
	}
}

func turn(actions ...action.Action) []action.Action { return actions }

func words(on, within string) action.Naming {
	return action.Naming{On: on, Within: within, Unplaced: true}
}

func clickWords(on, within string) action.Action {
	return action.WithNaming(click(0, 0), words(on, within))
}

func clickNamed(x, y float64, on string) action.Action {
	return action.WithNaming(click(x, y), action.Naming{On: on})
}

// plainSettings are a list and two switches that declare nothing.
const plainSettings = `<style>.trigger, .item, .switch, .link { cursor: pointer } .dropdown { position: relative; width: 200px } .menu { position: absolute; background: #fff }
	.switch { width: 40px; height: 20px; background: #ccc } .knob { width: 18px; height: 18px; background: #fff } .lit .knob { margin-left: 22px } .line { display: flex; gap: 200px }</style>
	<div class=link data-is=sidebar>Dark</div>
	<div class=line><div><div>Theme</div><div>Pick one</div></div><div class=dropdown><div class=trigger onclick="nextSibling.hidden ^= 1">Light</div><div class=menu hidden
		onclick="hidden = true; previousSibling.textContent = event.target.textContent"><div class=item data-is=light><span>✓</span>Light</div><div class=item data-is=dark>Dark</div></div></div></div>
	<div class=line><div><div>Sounds</div><div>Play them</div></div><div><div class="switch lit" data-is=sounds onclick="classList.toggle('lit')"><div class=knob></div></div></div></div>
	<div class=line><div><div>Badges</div><div>Show them</div></div><div><div class=switch data-is=badges onclick="classList.toggle('lit')"><div class=knob></div></div></div></div>`

func TestWordsFindControlsThatAPageDoesNotDeclare(t *testing.T) {
	t.Parallel()
	playChains(t, []chainCase{
		{"a list by its label", plainSettings, turn(action.Select{Naming: words("Theme", ""), Option: "Dark"}), "dark", ""},
		{"an option with a tick", plainSettings, turn(action.Select{Naming: words("Theme", ""), Option: "Light"}), "light", ""},
		{"an open menu before the page", plainSettings, turn(clickWords("Theme", ""), clickWords("Dark", "")), "dark", ""},
		{"switches by their knobs", plainSettings, turn(action.Set{Naming: words("Sounds", ""), Checked: true}, action.Set{Naming: words("Badges", ""), Checked: true}), "badges", ""},
		{"a control before a heading", `<h1>Issues</h1><div style=cursor:pointer data-is=it>Issues <b class=badge>3</b></div>`, turn(clickWords("Issues", "")), "it", ""},
		{"a result before its search box", `<input value=Ada data-is=box><p style=cursor:pointer data-is=it><b>Ada</b><br><i>London</i>`, turn(clickWords("Ada", "")), "it", ""},
		{"an icon by its markup", products(`<button class=row-star data-is=%s>☆</button>`, "Cup=cup", "Mug=mug"), turn(clickWords("Star", "Mug")), "mug", ""},
		{"a sign by its sense", `<button data-is=back>◀</button><button data-is=it>▶</button>`, turn(clickWords("Next page", "")), "it", ""},
		{"a row's box by the row's words", products(`<input type=checkbox data-is=%s>`, "Cup=cup", "Mug=mug"), turn(action.Set{Naming: words("Mug", ""), Checked: true}), "mug", ""},
		{"the first row of a table without a head", `<table><tr><td>Ann<td><button data-is=ann>Edit</button><tr><td>Bo<td><button>Edit</button></table>`, turn(clickWords("Edit", "Ann")), "ann", ""},
	})
}

func TestWordsReachWhatDoesNotShowYetAndNeverATwin(t *testing.T) {
	t.Parallel()
	const (
		dialog  = `<button onclick="d.hidden = false">Delete</button><a href=#>Help</a><div id=d hidden class=modal style="position:fixed;inset:0;background:#0003"><button data-is=it>Delete</button></div>`
		hovered = `<style>tr:not(:hover) button { visibility: hidden }</style>`
		archive = `<button title=Archive data-is=%s>▣</button>`
	)
	playChains(t, []chainCase{
		{"a dialog before the page", dialog, turn(clickWords("Delete", ""), clickWords("Delete", "confirmation dialog")), "it", ""},
		{"below the fold", `<div style=height:3000px></div><button data-is=it>Save</button>`, turn(clickWords("Save", "")), "it", ""},
		{"a moment later", `<button onclick="const w = new Worker('data:,setTimeout(() => postMessage(0), 700)'); w.onmessage = () => b.hidden = false">Ask</button><button id=b hidden data-is=it>Go on</button>`,
			turn(clickWords("Ask", ""), clickWords("Go on", "")), "it", ""},
		{"a hovered row", hovered + products(archive, "Cup=cup", "Mug=mug"), turn(clickWords("Archive", "Mug")), "mug", ""},
		{"twin rows, of which one is hovered", hovered + products(archive, "Mug=a", "Mug=b"), turn(action.Hover{Naming: words("k2x9z0", "")}, clickWords("Archive", "Mug")), "", "several things"},
		{"twins", `<p style=cursor:pointer data-is=a>Open<p style=cursor:pointer data-is=b>Open`, turn(clickWords("Open", "")), "", "several things"},
	})
}

func TestWordsMoveANearMissOntoTheirOneControl(t *testing.T) {
	t.Parallel()
	const save = `<button style="--x:0;--y:0" data-is=save>Save</button>`
	const mail = `<li style="--x:0;--y:0;cursor:pointer;display:block" data-is=ann><b style=display:block>Ann</b><i>Lunch</i></li><nav style="--x:400;--y:0"><a href=#>Inbox</a></nav>`
	final := click(100, 45)
	final.On, final.Effect = "Save", action.Irreversible
	playChains(t, []chainCase{
		{"beside it", save, turn(clickNamed(100, 45, "Save")), "save", ""},
		{"on its neighbour", save + `<button style="--x:0;--y:40" data-is=undo>Undo</button>`, turn(clickNamed(100, 45, "Save")), "save", ""},
		{"far from it", save, turn(clickNamed(100, 200, "Save")), "", `not what "on" names`},
		{"between twins", save + `<button style="--x:0;--y:60" data-is=twin>Save</button>`, turn(clickNamed(100, 48, "Save")), "", `not what "on" names`},
		{"irreversible", save, turn(final), "", `not what "on" names`},
		{"a row within its view", mail, turn(action.WithNaming(click(20, 10), action.Naming{On: "Ann", Within: "Inbox"})), "ann", ""},
		{"a row within another", mail, turn(action.WithNaming(click(20, 10), action.Naming{On: "Ann", Within: "Budget"})), "", "another row"},
		{"a count that is called by what it counts", `<button style="--x:0;--y:0" data-is=it>342</button>`, turn(clickNamed(100, 20, "Like")), "it", ""},
	})
}

func TestAPointKeepsItsControlThroughTheTurnsOwnChanges(t *testing.T) {
	t.Parallel()
	const (
		stacked = `<style>button, select, p:not([hidden]) { display:block; box-sizing:border-box; margin:0; width:200px; height:40px }</style>`
		form    = `<p id=hint hidden>A hint</p><div id=host><button data-is=first>One</button><button data-is=second>Two</button></div>`
		rows    = `<div><b>Ann</b><button style="--x:0;--y:100" data-is=ann>Spam</button></div><div><b>Bo</b><button style="--x:0;--y:200">Spam</button></div>`
		veil    = `<div role=dialog style="position:fixed;inset:0;background:%s"><button style="--x:500;--y:300" onclick=parentNode.remove()>OK</button></div>`
	)
	list := func(onchange string) string {
		return stacked + `<select onchange="` + onchange + `"><option>a<option>b</select>` + form
	}
	playChains(t, []chainCase{
		{"shifted by a select", list(`hint.hidden = false`), turn(selectAt(100, 20, "b"), click(100, 100)), "second", ""},
		{"shifted and drawn anew", list(`hint.hidden = false; host.innerHTML += ''`), turn(selectAt(100, 20, "b"), click(100, 100)), "second", ""},
		{"shifted off the screen", list(`hint.hidden = false; hint.style.height = '2000px'`), turn(selectAt(100, 20, "b"), click(100, 100)), "second", ""},
		{"reworded", list(`host.lastChild.textContent = 'Pay'`), turn(selectAt(100, 20, "b"), click(100, 100)), "", "has other words"},
		{"shifted by a click, and named", stacked + `<button onclick="hint.hidden = false">More</button>` + form, turn(click(100, 20), clickNamed(100, 100, "Two")), "second", ""},
		{"shifted by a click, and not named", stacked + `<button onclick="hint.hidden = false">More</button>` + form, turn(click(100, 20), click(100, 100)), "", "has moved"},
		{"in a row whose star has changed", `<li><input type=checkbox style="--x:0;--y:0" data-is=it>Ann<button style="--x:300;--y:0" onclick="textContent = '★'">☆</button><li><input type=checkbox style="--x:0;--y:50">Bo`,
			turn(click(400, 20), click(100, 20)), "it", ""},
		{"behind a dialog", rows + strings.Replace(veil, "%s", "#0003", 1), turn(click(600, 320), click(100, 120)), "ann", ""},
		{"behind what hid it", rows + strings.Replace(veil, "%s", "#fff", 1), turn(click(600, 320), click(100, 120)), "", "changed"},
		{"covered since", rows + `<button style="--x:500;--y:0" onclick="d.showModal()">Open</button><dialog id=d style="--x:0;--y:100"><button>Buy</button></dialog>`, turn(click(600, 20), click(100, 120)), "", "now covers"},
		{"revealed by a hover", `<style>li:not(:hover) button { display: none }</style><li style="--x:0;--y:0;width:600px">Ann <button style="--x:300;--y:0" data-is=it>Edit</button></li>`,
			turn(action.Hover{Point: at(50, 20)}, clickNamed(400, 20, "Edit")), "it", ""},
	})
}

func TestAClickFollowsALinkToAFragment(t *testing.T) {
	t.Parallel()
	v := open(t, `<a href=# style="--x:0;--y:0">More</a><a href=#/next style="--x:0;--y:50" onclick="view.innerHTML += ''">Next</a>
		<div id=view><button style="--x:0;--y:100" onclick="record('saved')">Save</button><nav><button style="--x:0;--y:150" onclick="record('home')">Home</button></nav></div>`)
	v.do(click(100, 20), click(100, 120))
	v.wantRefusal("another page", click(100, 70), click(100, 170), click(100, 120))
	v.wantRecorded("saved", "home")
}

func TestAClickFollowsTheAnswerToAnAlert(t *testing.T) {
	t.Parallel()
	v := open(t, `<button style="--x:0;--y:0" onclick="alert('Hello')">Greet</button><button style="--x:0;--y:100" onclick="record('saved')">Save</button>`)
	v.do(click(100, 20))
	if refusal := v.chain(action.Dialog{Accept: true}, click(100, 120)); refusal != "" {
		t.Fatal(refusal)
	}
	v.look()
	v.wantRecorded("saved")
}

func TestAControlThatShowedUnderThePointerIsClickedAfterItHasLeft(t *testing.T) {
	t.Parallel()
	v := open(t, `<style>li:not(:hover) button { display: none }</style><button style="--x:0;--y:100">Other</button>
		<li style="--x:0;--y:0;width:600px">Ann <button style="--x:300;--y:0" onclick="record('edit')">Edit</button></li>`)
	v.do(action.Hover{Point: at(50, 20)})
	if refusal := v.chain(click(100, 120), click(400, 20)); refusal != "" {
		t.Fatal(refusal)
	}
	v.look()
	v.wantRecorded("edit")
}

func TestAFieldThatEachKeyRedrawsGetsTheWholeText(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=host oninput="draw(event.target.value)"></div><script>
		const draw = (value) => host.innerHTML = '<input id=size style="--x:0;--y:0" onkeydown="event.key == \'Enter\' && record(value)" value=' + value + '>'; draw(48)</script>`)
	v.do(action.Type{Point: new(at(100, 20)), Text: "120", Replace: true, Enter: true})
	v.do(action.Type{Point: new(at(100, 20)), Text: "55", Enter: true})
	v.wantRecorded("120", "12055")
}

func TestASelectTakesAndTellsItsOnePlainMatch(t *testing.T) {
	t.Parallel()
	v := open(t, `<select style="--x:0;--y:0" onchange="record(value)"><option>None<option>USD - US Dollar<option>Paris (France)<option>Paris (Texas)</select>`)
	v.do(selectAt(100, 20, "usd"))
	v.wantNotice(`"USD - US Dollar" was chosen`)
	v.wantRefusal("no option is labelled", selectAt(100, 20, "Paris"))
	if err := v.row().Enter(t.Context(), selectAt(100, 20, "Texas")); err == nil {
		t.Error("a cell was given a near match")
	}
	v.wantRecorded("USD - US Dollar")
}

func TestWordsMeanWhatAPersonWouldPress(t *testing.T) {
	t.Parallel()
	const prose = `<p data-is=prose style="width:300px">A at non blandit at <span data-is=link style="cursor:pointer">vulputate.</span> Cursus at accumsan.</p>`
	playChains(t, []chainCase{
		{"not what was typed", `<input data-is=field placeholder=From value=RAP>`, turn(clickWords("(RAP)", "")), "", "nothing that shows"},
		{"what was typed, at a point", `<input data-is=field placeholder=From value=RAP style="--x:0;--y:0">`, turn(clickNamed(50, 20, "RAP")), "field", ""},
		{"a field that holds its own name", `<input data-is=field placeholder=From aria-label=Origin value=From>`, turn(clickWords("From", "")), "field", ""},
		{"a button in a tab", `<p role=tab data-is=tab><button data-is=button>Submit</button></p>`, turn(clickWords("Submit", "")), "button", ""},
		{"a button beside a tab", `<p role=tab>Submit</p><button>Submit</button>`, turn(clickWords("Submit", "")), "", "several things"},
		{"a word that shows the hand", prose, turn(clickWords("vulputate.", "")), "link", ""},
	})
}
