package fill_test

import (
	"encoding/json"
	"html/template"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// rememberingForm offers the last saved text, choice and tick again, to any browser. Before that its
// city is Bern. Its notes are always "None".
func rememberingForm(t *testing.T) *fixture {
	var last atomic.Pointer[url.Values]
	last.Store(&url.Values{"City": {"Bern"}})
	memory := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		form := *last.Load()
		held, _ := json.Marshal([]string{form.Get("City"), form.Get("Company"), form.Get("Active")})
		_, _ = w.Write(append([]byte("var last = "), held...))
	}))
	t.Cleanup(memory.Close)
	entries := filltest.Bind()
	for i, entry := range entries {
		if typed, types := entry.(action.Type); types {
			typed.Replace = true
			entries[i] = typed
		}
	}
	return newFixture(t, filltest.Options{
		Extra: `<script src="` + template.HTML(memory.URL) + `"></script><script>
			const {City, Company, Active, Notes} = document.forms[0];
			[City.value, Company.value, Active.checked] = last;
			Notes.value = "None"</script>`,
		OnSave: func(_ http.ResponseWriter, form url.Values) bool { last.Store(&form); return false },
	}, filltest.Script(entries, turn{filltest.Save}, turn{filltest.Confirmed}))
}

// withGaps returns rows of which every second has empty cells, and what the site should make of them.
func withGaps(n int) (rows, want []filltest.Row) {
	for i, row := range filltest.Rows(n) {
		row["City"], row["Company"], row["Active"], row["Notes"] = "Town "+row["Code"], "Initech", "yes", "Call."
		saved := maps.Clone(row)
		if i%2 == 1 {
			row["City"], row["Company"], row["Active"], row["Notes"] = "", "", "", ""
			saved["City"], saved["Company"], saved["Active"], saved["Notes"] = "Bern", "", "", "None"
		}
		rows, want = append(rows, row), append(want, saved)
	}
	return rows, want
}

func TestAnEmptyCellGetsTheFormsDefaultAndNotTheLastRowsValue(t *testing.T) {
	d := rememberingForm(t)
	rows, want := withGaps(6)
	d.load(rows[:3])
	d.fill("saved saved saved")

	// The folder alone serves a resumed fill, as on another machine.
	d.job.Ledger.StateDir = t.TempDir()
	d.load(rows[:5])
	d.fill("saved saved saved saved saved")

	d.job.Config.Out = t.TempDir()
	d.load(rows[5:])
	d.fill("saved")
	d.wantSaved(want...)
}

func TestAnEmptyCellDoesNotInheritFromAnotherWorkersRow(t *testing.T) {
	d := rememberingForm(t)
	rows, want := withGaps(6)
	d.load(rows)
	d.job.Ledger.Rows, _ = fill.ParseRange("1")
	d.fill("saved pending pending pending pending pending")
	d.job.Ledger.Rows, d.job.Workers = fill.Range{}, 2
	d.fill("saved saved saved saved saved saved")
	d.wantSaved(want...)
}
