package fill_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

func readAt(y float64, name string) action.Read {
	return action.Read{Box: action.Box{Y: y, W: 400, H: 40}, Name: name}
}

// serveFile answers with the text of its query, unless that is withheld.
func serveFile(withheld *atomic.Value) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("of") == withheld.Load() {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		w.Header().Set("Content-Disposition", "attachment; filename=paper.txt")
		fmt.Fprint(w, r.FormValue("of"))
	}
}

func (d *fixture) wantFile(row filltest.Row, content string) {
	d.t.Helper()
	if got, err := os.ReadFile(filepath.Join(d.job.Config.Out, row["fovea_files"])); string(got) != content {
		d.t.Errorf("%q holds %q (%v), want %q", row["fovea_files"], got, err, content)
	}
}

func TestEachRowBringsItsOwnValuesAndFile(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(turn{readAt(100, "Balance"), readAt(150, "Remark"), modeltest.Click(50, 220)}, turn{action.Done{Success: true}}))
	site, keys := sitetest.Serve(""), []string{"A-1", "../B 2", "B/3", "B:3", "C-4"}
	t.Cleanup(site.Close)
	var withheld atomic.Value
	withheld.Store("C-4")
	site.Mux.HandleFunc("/file", serveFile(&withheld))
	site.Mux.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		key := r.FormValue("key")
		site.Write(w, fmt.Sprintf(`<h1>Order: %s</h1><p style="--x:0;--y:100">Balance: %x.50</p><input aria-label=Remark style="--x:0;--y:150" value="%s">
			<a href="/file?of=%s" style="--x:0;--y:200">Invoice</a>`, key, key[len(key)-2:], map[string]string{"A-1": "late"}[key], url.QueryEscape(key)))
	})
	path := filepath.Join(t.TempDir(), "orders.csv")
	check.Must(t, os.WriteFile(path, []byte("Order,Name,Balance\n"+strings.Join(keys, ",Ann,\n")+",Bo,\n"), 0o600))
	var err error
	d.job.Sheet, err = sheet.Read(path, sheet.Options{})
	check.Must(t, err)
	d.job.Config.URL, d.job.Ledger.Key, d.job.Workers = site.URL+"/order?key={{Order}}", "Order", 2
	d.job.Ledger.Rows, _ = fill.ParseRange("1-4")
	result, _ := d.fill("done done done done pending")
	wantCalls(t, result, 2)

	d.job.Ledger.Rows = fill.Range{}
	_, rows := d.fill("done done done done failed")
	check.Words(t, rows[4]["fovea_reason"], "download is missing")
	withheld.Store("")
	d.job.Ledger.Retry = true
	result, rows = d.fill("done done done done done")
	wantCalls(t, result, 0)
	for i, key := range keys {
		d.wantFile(rows[i], key)
		if rows[i]["Balance"] != fmt.Sprintf("%x.50", key[len(key)-2:]) || (rows[i]["Remark"] == "late") != (i == 0) || filepath.Dir(rows[i]["fovea_files"]) != "files" {
			t.Errorf("the row of %s is %v", key, rows[i])
		}
	}
	check.Words(t, rows[0]["fovea_files"], "files/A-1.txt")
}

func TestStepsAfterTheSubmitAreReplayedAndNeverResendTheRow(t *testing.T) {
	var withheld atomic.Value
	withheld.Store("Customer 3")
	confirm := func(w http.ResponseWriter, form url.Values) bool {
		fmt.Fprintf(w, `<body style="margin:0"><p role=status style="margin:0;height:40px">Saved. Your member number is M-%s, thank you.</p>
			<form method=post action="/file?of=%s"><button style="width:200px;height:40px">Receipt</button></form>`, form.Get("Code"), url.QueryEscape(form.Get("Name")))
		return true
	}
	script := filltest.Script(filltest.Bind(), turn{filltest.Save}, turn{readAt(0, "member number"), modeltest.Click(50, 60)}, turn{action.Done{Success: true}})
	d := newFixture(t, filltest.Options{OnSave: confirm}, script)
	d.site.Mux.HandleFunc("/file", serveFile(&withheld))
	rows := filltest.Rows(3)
	d.load(rows)
	_, results := d.fill("saved saved unknown")
	d.wantFile(results[1], "Customer 2")
	check.Words(t, results[1]["member number"]+" "+results[2]["member number"], "M-000002 M-000003")
	check.Words(t, results[2]["fovea_reason"], "has saved it", "download is missing")
	if asked := strings.Join(d.asked, "\n"); strings.Contains(asked, "M-0000") || strings.Contains(asked, "Customer 2") {
		t.Errorf("the model was told a value that was read, or asked about the second row:\n%s", asked)
	}
	d.job.Ledger.Retry = true
	d.fill("saved saved unknown")
	d.wantSaved(rows...)
}
