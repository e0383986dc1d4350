package browser

import (
	"fmt"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// In nativePage every press is a reaction, and the reporter counts the pickers that are open.
const nativePage = `<body onchange="record(event.target.value)" onpointerdown="title++" onkeydown="title++">
	<select id=list aria-label=Item style="--x:0;--y:0"></select><input id=day type=date value=2030-01-02 style="--x:0;--y:50">
	<input id=tint type=color hidden><button style="--x:0;--y:100" onclick="tint.click()">Tint</button>
	<button style="--x:0;--y:150" onclick="day.showPicker()">Day</button>
	<input list=towns style="--x:0;--y:200"><datalist id=towns><option>Bern<option>Berlin<option>Oslo</datalist>
	<p style="--x:0;--y:250" oncontextmenu="event.stopPropagation()">Words</p>
	<script>for (let i = 0; i < 200; i++) list.append(new Option('Item ' + i))</script>`

func (v *visit) wantNothingOpen() {
	v.Helper()
	opened, err := page.Evaluate[string](mainFrame(v.T, v.browser), `document.querySelector(':open')?.id`).Wait(v.Context())
	must(v.T, err)
	if opened != "" {
		v.Fatalf("the picker of %s is open", opened)
	}
}

func checkNativeControls(v *visit) {
	const day = `It holds "2030-01-02". Set it with ` + "`type`" + ` at that point, as YYYY-MM-DD`
	for _, step := range []struct {
		notice  string
		actions []action.Action
	}{
		{`"Item" is a native list`, []action.Action{click(100, 20)}},
		{`offers "Item 0", "Item 1"`, []action.Action{chord("Space")}},
		{"more (a label", []action.Action{chord("Enter")}},
		{day, []action.Action{click(188, 70)}},
		{day, []action.Action{chord("alt+ArrowDown")}},
		{day, []action.Action{click(10, 70), chord("Tab"), chord("Tab"), chord("Tab"), chord("Enter")}},
		{day, []action.Action{click(100, 170)}},
		{"#rrggbb", []action.Action{click(100, 120)}},
		{`"Bern", "Berlin", "Oslo"`, []action.Action{click(100, 220)}},
		{`"Bern", "Berlin". Enter`, []action.Action{typeAt(100, 220, "ber")}},
		{"context menu", []action.Action{action.Click{Point: at(20, 260), Button: "right", Count: 1}}},
	} {
		v.do(step.actions...)
		v.wantNotice(step.notice)
		v.wantNothingOpen()
	}
	v.do(selectAt(100, 220, "Oslo"), selectAt(100, 20, "Item 199"), typeAt(100, 120, "#FF8800"))
	v.wantRecorded("ber", "Oslo", "Item 199", "#ff8800")
}

func TestWhatChromeDrawsOutsideThePageStaysClosedAndIsDescribed(t *testing.T) {
	t.Parallel()
	checkNativeControls(open(t, nativePage))
}

func TestISOValuesLandExactlyInAnyLocale(t *testing.T) {
	t.Parallel()
	values := [][2]string{
		{"date", "2031-03-04"}, {"time", "17:05"}, {"datetime-local", "2031-03-04T17:05"}, {"month", "2031-03"},
		{"week", "2031-W09"}, {"color", "#12ab34"}, {"range step=5", "35"},
	}
	body := `<body oninput="heard = event.target.value" onchange="record(heard)">`
	var typed []action.Action
	var want []string
	for i, value := range values {
		body += fmt.Sprintf(`<input type=%s style="--x:0;--y:%d">`, value[0], 50*i)
		typed, want = append(typed, typeAt(100, float64(50*i+20), value[1])), append(want, value[1])
	}
	for _, v := range []*visit{open(t, body), openWith(t, Options{Headless: true, Locale: "de-DE"}, serve(t, body))} {
		v.do(typed...)
		v.wantRefusal(`holds "2031-03-04"; give it as YYYY-MM-DD`, typeAt(100, 20, "03/04/2031"))
		v.wantRefusal("YYYY-MM-DD", typeAt(100, 20, "2031-02-30"))
		v.wantRefusal("#rrggbb", typeAt(100, 270, "reddish"))
		v.wantRefusal("from 0 up to 100 in steps of 5", typeAt(100, 320, "37"))
		v.wantRecorded(want...)
	}
}
