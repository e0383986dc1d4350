package browser

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func (v *visit) newRow(permit func(Write) bool) { v.entered = v.browser.NewRow(permit) }

// row returns the test's row. Unless it has asked for another, that may write anything.
func (v *visit) row() *Row {
	if v.entered == nil {
		v.newRow(func(Write) bool { return true })
	}
	return v.entered
}

func (v *visit) mark() {
	v.Helper()
	var err error
	v.marked, err = v.row().MarkSubmit(v.Context())
	must(v.T, err)
}

func TestARowAndItsSubmitEndWithTheNext(t *testing.T) {
	t.Parallel()
	v := open(t, `<input style="--x:0;--y:0" oninput="record(value)">`)
	v.mark()
	row, submit := v.row(), v.marked
	v.mark()
	_, replying := submit.Reply(t.Context())
	v.newRow(nil)
	_, reading := row.ReadBack(t.Context())
	for i, err := range []error{replying, reading, row.Enter(t.Context(), typeAt(100, 20, "Ada"))} {
		if !errors.Is(err, errSuperseded) {
			t.Errorf("call %d returned %v", i, err)
		}
	}
	v.wantRecorded()
}

// tryEntering returns the refusal of the first action that has one.
func (v *visit) tryEntering(actions ...action.Action) *Refusal {
	v.Helper()
	must(v.T, v.browser.Aim(v.Context(), actions))
	for _, a := range actions {
		err := v.row().Enter(v.Context(), a)
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			return refusal
		}
		must(v.T, err)
	}
	return nil
}

func (v *visit) enter(actions ...action.Action) {
	v.Helper()
	if refusal := v.tryEntering(actions...); refusal != nil {
		v.Fatalf("refused: %s", refusal)
	}
	v.look()
}

func (v *visit) wantFaults(want ...string) {
	v.Helper()
	got, err := v.row().ReadBack(v.Context())
	must(v.T, err)
	if !slices.Equal(got, want) {
		v.Fatalf("faults:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEnterRefusesATextThatTheFieldAltersAtOnce(t *testing.T) {
	t.Parallel()
	v := openSite(t, serve(t, `<input aria-label=Code maxlength=4 style="--x:0;--y:0"><input aria-label=Town value=old style="--x:0;--y:50">
		<input aria-label=Name oninput="value = value.toUpperCase()" style="--x:0;--y:100"><input aria-label=Price type=number style="--x:0;--y:150">`))
	want := []string{`"Code" cut "AB-123" short, to "AB-1" (4 of 6 characters)`, `"Town" holds "oldBern", but "Bern" was entered`, `"Name" holds "ADA", but "Ada" was entered`,
		`"Price" takes only a plain number such as 1234.5, and "n/a" is none`}
	for i, text := range []string{"AB-123", "Bern", "Ada", "n/a"} {
		if got := v.tryEntering(typeAt(100, float64(50*i+20), text)); got == nil || !got.Altered || got.Reason != want[i] {
			t.Errorf("refusal = %+v, want %q", got, want[i])
		}
		v.look()
	}
	v.wantFaults(want...)
	v.enter(retypeAt(100, 20, "AB"), retypeAt(100, 70, "Bern"), retypeAt(100, 120, ""), retypeAt(100, 170, "12"))
	v.wantFaults()
}

func TestEnterTypesASecretsNameAsItStands(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, `<input style="--x:0;--y:0" onchange="record(value)">`)
	const name = "{{PASS}}"
	v.enter(typeAt(100, 20, name))
	v.wantFaults()
	v.wantRecorded(name)
}

func TestValuesOfEveryKindThatStayAreNoFault(t *testing.T) {
	t.Parallel()
	v := openWithScan(t, serve(t, `<form onsubmit="record([...new FormData(this).values()].map((v) => v.name ?? v)); return false">
		<select name=firm style="--x:0;--y:0"><option>A1 Globex<option>Globex</select>
		<select name=tags multiple style="--x:0;--y:50"><option>a<option>b<option>c</select>
		<input name=gift type=checkbox checked style="--x:0;--y:100">
		<label style="--x:0;--y:150"><input type=radio name=size value=S>S</label><label style="--x:300;--y:150"><input type=radio name=size value=L>L</label>
		<input type=file name=scan style="--x:0;--y:200"><input type=datetime-local name=at style="--x:0;--y:250">
		<div><b id=chips></b><input style="--x:0;--y:300" onblur="chips.append(value); value = ''"></div>
		<input name=row style="--x:0;--y:350"><input name=row style="--x:300;--y:350" onblur="value = (+value).toFixed(2)"><button></button></form>`))
	v.enter(selectAt(100, 20, "Globex"), selectAt(100, 70, "a"), selectAt(100, 70, "c"), setAt(100, 120, false), selectAt(10, 160, "L"),
		uploadAt(40, 210, "scan.txt"), retypeAt(100, 270, "2024-03-04 10:00"), typeAt(100, 320, "red"), typeAt(100, 370, "one"))
	v.enter(typeAt(400, 370, "2.5"))
	v.wantFaults()
	v.look()
	v.do(chord("Enter"))
	v.wantRecorded("Globex,a,c,L,scan.txt,2024-03-04T10:00,one,2.50")
}

func TestReadBackFindsWhatChangedLaterOrOnBlur(t *testing.T) {
	t.Parallel()
	site := serve(t, `<form><select id=firm aria-label=Firm style="--x:0;--y:0"><option><option>A1 Globex<option>Globex</select>
		<input id=gift aria-label=Gift type=checkbox style="--x:0;--y:50"><input id=note aria-label=Note style="--x:0;--y:100">
		<input id=vat aria-label=VAT style="--x:0;--y:150"><iframe src=OTHER/inner style="--x:0;--y:200;border:0"></iframe>
		<label for=day>Day:</label><input id=day style="--x:0;--y:250" onblur="value = value.replace(/(..).(..)/, '$2/$1');
			firm.selectedIndex = 1; gift.checked = true; note.value = ''; note.style.top = '3000px'; vat.disabled = true"></form>`)
	site.Page("/inner", `<input aria-label=Price style="--x:0;--y:0" onchange="value = Math.round(value)">`)
	v := openSite(t, site)
	v.enter(selectAt(100, 20, "Globex"), setAt(100, 70, false), typeAt(100, 120, "Hi"), typeAt(100, 170, "CH1"), typeAt(100, 220, "9.75"), typeAt(100, 270, "03/04/2024"))
	v.wantFaults(`"Firm" holds "A1 Globex", but "Globex" was entered`, `"Gift" holds "checked", but "unchecked" was entered`,
		`"Note" is empty, but "Hi" was entered`, `"VAT" was disabled or removed by the form, so it would not be sent`,
		`"Price" holds "10", but "9.75" was entered`, `"Day" holds "04/03/2024", but "03/04/2024" was entered`)
	if got := v.row().FieldName(t.Context(), typeAt(100, 270, "")); got != "Day" {
		t.Errorf("FieldName = %q, want Day", got)
	}
}

func TestAFormThatCameBackIsReadAgainAndOneThatWasAcceptedIsNot(t *testing.T) {
	t.Parallel()
	form := func(title string) string {
		return `<form method=post action=/save enctype=multipart/form-data><input name=title style="--x:0;--y:0" value="` + title + `">
			<input type=file name=scan aria-label=Scan style="--x:0;--y:50"><input type=password name=pin aria-label=PIN style="--x:0;--y:100">
			<button style="--x:0;--y:150">Send</button></form>`
	}
	site := serve(t, form(""))
	site.Mux.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		site.Write(w, form(strings.TrimPrefix(r.FormValue("title"), "Lease")))
	})
	v := openWithScan(t, site)
	fragile := []action.Action{uploadAt(40, 60, "scan.txt"), typeAt(100, 120, "pin-code")}
	v.enter(append(fragile, typeAt(100, 20, "L"))...)
	v.do(submitAt(170))
	v.wantFaults(`"Scan" is empty, but "scan.txt" was entered`, `"PIN" no longer holds the password that was entered`)
	v.enter(append(fragile, retypeAt(100, 20, "Lease"))...)
	v.wantFaults()
	v.do(submitAt(170))
	v.wantFaults()
}

func TestAFileIsFoundOnlyWithinItsFolder(t *testing.T) {
	top := t.TempDir()
	folder := filepath.Join(top, "scans")
	must(t, os.MkdirAll(filepath.Join(folder, "2024"), 0o700))
	inside, outside := filepath.Join(folder, "2024", "a.pdf"), filepath.Join(top, "private.pdf")
	must(t, errors.Join(os.WriteFile(inside, nil, 0o600), os.WriteFile(outside, nil, 0o600), os.Symlink(outside, filepath.Join(folder, "link.pdf"))))
	options := Options{Files: []string{folder}}
	must(t, options.Check())
	for _, name := range []string{"2024/a.pdf", `2024\a.pdf`, `.\2024\a.pdf`} {
		if got, err := options.FindFile(name); got != inside {
			t.Errorf("FindFile(%q) = %q, %v", name, got, err)
		}
	}
	for _, name := range []string{"", "scans", "2024", "b.pdf", "link.pdf", "../private.pdf", `..\private.pdf`, outside} {
		if got, err := options.FindFile(name); err == nil {
			t.Errorf("FindFile(%q) = %q, want an error", name, got)
		}
	}
}

func TestAMaskGetsTheKeysThatItNeeds(t *testing.T) {
	t.Parallel()
	v := openSite(t, serve(t, `<input style="--x:0;--y:0" onblur="record(value)"
			onkeypress="if (event.isTrusted) value += event.key + (value.length == 2 ? '-' : ''); return false">
		<input style="--x:0;--y:50" onkeydown="if (event.keyCode == 190) record('dot')">`))
	v.enter(typeAt(100, 20, "5551234"), typeAt(100, 70, "1.5"))
	v.wantFaults()
	v.wantRecorded("555-1234", "dot")
}

func TestAScriptedListIsReadBack(t *testing.T) {
	t.Parallel()
	v := openSite(t, serve(t, `<div><div id=firm role=combobox aria-label=Firm style="--x:0;--y:0" onclick="list.hidden = false">None</div>
		<ul id=list role=listbox hidden style="--x:0;--y:40" onclick="firm.textContent = event.target.textContent; hidden = true">
		<li role=option>A1 Globex<li role=option>Globex</ul></div><input style="--x:300;--y:0" oninput="firm.textContent = 'A1 Globex'">`))
	v.enter(selectAt(100, 20, "globex"))
	v.wantFaults()
	v.enter(typeAt(400, 20, "x"))
	v.wantFaults(`"Firm" holds "A1 Globex", but "Globex" was entered`)
}

func TestAPopupsSubmitLeavesItsOpenersValuesToBeRead(t *testing.T) {
	t.Parallel()
	site := serve(t, `<input id=who aria-label=Name style="--x:0;--y:0"><button style="--x:0;--y:50" onclick="window.open('/firm')">Add</button>`)
	site.Page("GET /firm", `<form method=post><input name=firm style="--x:0;--y:0"><button style="--x:0;--y:50">Save</button></form>`)
	site.Page("POST /firm", `<script>opener.who.value = ''; close()</script>`)
	v := openSite(t, site)
	v.enter(typeAt(100, 20, "Ada"))
	v.do(click(100, 70))
	v.enter(typeAt(100, 20, "Globex"))
	if reply := v.submit(submitAt(70)); reply.Writes != 1 || reply.Status != http.StatusOK {
		t.Errorf("reply = %+v", reply)
	}
	v.wantFaults(`"Name" is empty, but "Ada" was entered`)
}
