package fill_test

import (
	"cmp"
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
	"github.com/fovea-agent/fovea/history"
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
			<a href="/file?of=%s" style="--x:0;--y:200">invoice_%[2]x.pdf</a><p style="--x:0;--y:300">contract_7.pdf`,
			key, key[len(key)-2:], map[string]string{"A-1": "late"}[key], url.QueryEscape(key)))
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
	var atKill atomic.Value
	d.site.Mux.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("of") == "Customer 2" {
			journal, _ := os.ReadFile(filepath.Join(d.job.Config.Out, "journal.jsonl"))
			atKill.Store(journal)
		}
		serveFile(&withheld)(w, r)
	})
	rows := filltest.Rows(3)
	d.load(rows)
	result, results := d.fill("saved saved saved")
	check.Words(t, result.Reason, "not each with its download")
	d.wantFile(results[1], "Customer 2")
	check.Words(t, results[1]["member number"]+" "+results[2]["member number"], "M-000002 M-000003")
	check.Words(t, results[2]["fovea_reason"], "download is missing")
	if asked := strings.Join(d.asked, "\n"); strings.Contains(asked, "M-0000") || strings.Contains(asked, "Customer 2") {
		t.Errorf("the model was told a value that was read, or asked about the second row:\n%s", asked)
	}
	d.job.Ledger.Retry, d.job.Ledger.Resend.Unknown = true, true
	if result, _ = d.fill("saved saved saved"); result.Status != history.Failed {
		t.Errorf("a run that skipped the row without its receipt ended as %s", result.Status)
	}
	d.wantSaved(rows...)

	var err error
	killed := t.TempDir()
	check.Must(t, os.WriteFile(filepath.Join(killed, "journal.jsonl"), atKill.Load().([]byte), 0o600))
	result.Tally, err = fill.Rebuild(killed)
	check.Must(t, err)
	check.Words(t, d.results(result, "saved saved pending")[1]["fovea_reason"], "before its download")
}

func (d *fixture) give(rows string) {
	path := filepath.Join(d.t.TempDir(), "rows.csv")
	check.Must(d.t, os.WriteFile(path, []byte(strings.ReplaceAll(rows, " / ", "\n")), 0o600))
	d.read(path)
}

func TestAFormThatWasNotCalledASubmitIsASearchOnlyOnEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		method, button, want string
		// more is a column that the form has no field for.
		more      string
		onlyShows bool
		calls     int
	}{
		"its words":                      {button: "Find", want: "done done", calls: 3},
		"a second look":                  {button: "Submit", onlyShows: true, want: "done done", calls: 4},
		"neither":                        {button: "Join", want: "saved saved", calls: 4},
		"a GET's words":                  {method: "get", button: "Find", want: "done done", calls: 3},
		"a GET's look":                   {method: "get", button: "Submit", onlyShows: true, want: "done done", calls: 4},
		"a GET of one cell among others": {method: "get", button: "Join", more: ",x", want: "saved saved", calls: 8},
		"a GET that saves":               {method: "get", button: "Join", want: "saved saved", calls: 4},
	} {
		t.Run(name, func(t *testing.T) {
			script := filltest.Script(turn{action.Type{Point: &action.Point{X: 50, Y: 20}, Text: "{{Code}}"}, modeltest.Click(50, 70)},
				turn{readAt(100, "Number")}, turn{action.Done{Success: true}})
			d := newFixture(t, filltest.Options{}, func(request modeltest.Request) modeltest.Reply {
				if filltest.Turn(request) == 0 && c.onlyShows {
					return modeltest.Reply{Text: `{"observed":"A number.","holds":true,"evidence":[]}`}
				}
				return script(request)
			})
			site := sitetest.Serve(`<form method=` + cmp.Or(c.method, "post") + ` action=/member><input name=code aria-label=Code style="--x:0;--y:0"><button style="--x:0;--y:50">` + c.button + `</button></form>`)
			t.Cleanup(site.Close)
			site.Mux.HandleFunc("/member", func(w http.ResponseWriter, r *http.Request) {
				site.Record(r.FormValue("code"))
				site.Write(w, fmt.Sprintf(`<p style="--x:0;--y:100">Your number is: %d`, 7000+len(site.Recorded())))
			})
			d.job.Config.URL = site.URL
			d.give(strings.ReplaceAll("Code% / ann% / bob%", "%", c.more))
			result, rows := d.fill(c.want)
			wantCalls(t, result, c.calls)
			check.Words(t, rows[1]["Number"], "7002")
			if c.want == "saved saved" {
				d.job.Config.Out = t.TempDir()
				d.fill(c.want)
			}
			if got := strings.Join(site.Recorded(), " "); got != "ann bob" {
				t.Errorf("the site was sent %s", got)
			}
		})
	}
}

func TestASearchByAddressReadsOnlyTheRowsOwnRecord(t *testing.T) {
	price := func(row float64) turn {
		return turn{action.Read{Box: action.Box{X: 302, Y: 104 + 40*row, W: 60, H: 32}, Name: "Price"}}
	}
	d := newFixture(t, filltest.Options{}, filltest.StockModel(func(sku string) []turn { return map[string][]turn{"C-101": {price(0), price(1)}}[sku] }))
	stock := filltest.ServeStock(itemsOf("C-1011,11,,S,no / C-101,22,,S,no / C-2021,33,,S,no / C-202,44,,S,no"), filltest.StockOptions{})
	t.Cleanup(stock.Close)
	d.job.Task, d.job.Config.URL = "Read the price.", stock.URL+"/list?q={{SKU}}"
	d.give("SKU / C-101 / C-202 / C-20 / Z-1")
	result, rows := d.fill("done done not_found not_found")
	wantCalls(t, result, 3)
	check.Words(t, strings.Join(d.asked, " "), "that is not this row's record")
	check.Words(t, rows[0]["Price"]+" "+rows[1]["Price"], "22 44")
}

func TestAHintInThePlaceOfAValueIsNoValue(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(turn{readAt(100, "Size")}, turn{action.Done{Success: true}}))
	site := sitetest.Serve("")
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("/{sku}", func(w http.ResponseWriter, r *http.Request) {
		size := map[string]string{"A-1": "<span style=color:#999>N/A</span>", "A-2": "N/A", "A-3": "<i>NULL</i>", "A-4": "<i>XL</i>"}[r.PathValue("sku")]
		site.Write(w, `<h1>Item `+r.PathValue("sku")+`</h1><p style="--x:0;--y:60">Size<p style="--x:0;--y:100">`+size)
	})
	d.job.Task, d.job.Config.URL = "Read the size.", site.URL+"/{{SKU}}"
	d.give("SKU / A-1 / A-2 / A-3 / A-4")
	_, rows := d.fill("done done done done")
	for i, want := range []string{"", "N/A", "", "XL"} {
		if rows[i]["Size"] != want {
			t.Errorf("row %d has %q, want %q", i+1, rows[i]["Size"], want)
		}
	}
}

func TestASearchThatShowsNoKeyCostsTheModelOneMissingRow(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.StockModel(func(sku string) []turn { return map[string][]turn{"A-1": {{readAt(100, "Price")}}}[sku] }))
	site := sitetest.Serve("")
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("/find", func(w http.ResponseWriter, r *http.Request) {
		site.Write(w, map[byte]string{'A': `<p style="--x:0;--y:100">Price: 5`, 'Z': "<p>No results."}[r.FormValue("q")[0]])
	})
	d.job.Task, d.job.Config.URL = "Read the price.", site.URL+"/find?q={{SKU}}"
	d.give("SKU / A-1 / Z-1 / Z-2 / A-2")
	if result, _ := d.fill("done not_found not_found done"); result.ModelRows != 2 {
		t.Errorf("the model did %d rows, want 2", result.ModelRows)
	}
}
