package browser

import (
	"net/http"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func submitAt(y float64) action.Click {
	a := click(100, y)
	a.Effect = action.Submit
	return a
}

func TestASubmitIsRefusedOnceAfterTheFormLostAValue(t *testing.T) {
	t.Parallel()
	v := open(t, `<form onsubmit="record('sent'); title++; return false"><input name=street aria-label=Street style="--x:0;--y:0">
		<select name=town style="--x:0;--y:50"><option><option>Bern</select><input type=checkbox name=gift style="--x:0;--y:100">
		<button type=reset style="--x:0;--y:150" onclick="title++">Country</button><button style="--x:0;--y:200">Send</button></form>`)
	v.wantRefusal(`"Elm Road" in "Street"; "Bern" in its field; "checked" in`,
		typeAt(100, 20, "Elm Road"), selectAt(100, 70, "Bern"), setAt(100, 120, true), click(100, 170), submitAt(220))
	v.wantRecorded()
	v.do(submitAt(220))
	v.wantRecorded("sent")
}

func TestAFileIsMissedWhenTheFormComesBackWithoutIt(t *testing.T) {
	t.Parallel()
	form := func(title string) string {
		return `<form method=post action=/save enctype=multipart/form-data><input name=title style="--x:0;--y:0" value="` + title + `">
			<input type=file name=scan style="--x:0;--y:50"><input type=password name=pin style="--x:0;--y:100"><button style="--x:0;--y:150">Send</button></form>`
	}
	site := serve(t, form(""))
	site.Mux.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.FormValue("title"))
		if r.FormValue("title") == "Lease" {
			site.Write(w, form(""))
		} else {
			site.Write(w, form(r.FormValue("title")))
		}
	})
	v := openWithScan(t, site)
	upload := action.Upload{Point: at(40, 60), File: "scan.txt"}

	v.do(typeAt(100, 20, "L"), upload, typeAt(100, 120, "pin-code"), submitAt(170))
	v.wantRefusal(`"scan.txt" in its field; "pin-code"`, retypeAt(100, 20, "Lease"), submitAt(170))
	v.do(upload, submitAt(170))
	// That was accepted, so the empty form owes nothing to the next record.
	v.do(typeAt(100, 20, "Next"), submitAt(170))
	v.wantRecorded("L", "Lease", "Next")
}

func TestWhatAPageTakesOrTheModelChangesIsNoLoss(t *testing.T) {
	t.Parallel()
	v := open(t, `<div><b id=chips style="--x:300;--y:0"></b><input style="--x:0;--y:0" oninput="if (value.endsWith(',')) { chips.append(value); value = '' }"
		onblur="chips.append(value); value = ''"></div>
		<input id=note style="--x:0;--y:50"><input id=extra style="--x:0;--y:100" onblur="remove()"><input type=checkbox style="--x:0;--y:150">
		<input id=chat style="--x:0;--y:200"><button style="--x:0;--y:250" onclick="record(chips.textContent + chat.value); chat.value = ''; title++">Send</button>`)
	v.do(typeAt(100, 20, "red,green"), typeAt(100, 70, "x"), chord("Backspace"), typeAt(100, 120, "gone"), setAt(100, 170, true), click(100, 170),
		typeAt(100, 220, "!"), submitAt(270))
	v.do(submitAt(270))
	v.wantRecorded("red,green!", "red,green")
}
