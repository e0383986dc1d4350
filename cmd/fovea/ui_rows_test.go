//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// opensSheet starts a window whose model follows a script, and fills in the page for a sheet.
func opensSheet(t *testing.T, script func(modeltest.Request) modeltest.Reply, write func(*user) string, address, task string) *person {
	t.Helper()
	u, model := newUser(t), modeltest.Serve(script)
	t.Cleanup(model.Close)
	p := visit(t, u.serveUI("--base-url", model.URL))
	p.sees("What should fovea do?")
	p.drops(write(u))
	p.enters("Address of the form", address)
	p.enters("What to do with each row", task)
	return p
}

func sheetOf(text string) func(*user) string {
	return func(u *user) string {
		u.write("rows.csv", text)
		return u.path("work/rows.csv")
	}
}

// seesRows waits for lines of the table of results, each with its cells parted by spaces.
func (p *person) seesRows(lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		await[bool](p, fmt.Sprintf(`(table => table.checkVisibility() && table.innerText.replace(/\s+/g, ' ').includes(%q))(document.getElementById('rows-table'))`, line))
	}
}

func TestAnUpdateIsPreviewedAppliedUndoneAndDoneAfresh(t *testing.T) {
	t.Parallel()
	before := []filltest.Item{{SKU: "A-1", Price: "1", Size: "S", Active: "yes"}, {SKU: "B-2", Price: "2", Note: "<b>old</b>", Size: "M", Active: "no"}, {SKU: "C-3", Price: "3.25", Active: "no"}}
	after := slices.Clone(before)
	after[0].Price, after[0].Note, after[1].Note = "10", "new", ""
	stock := filltest.ServeStock(before, filltest.StockOptions{})
	t.Cleanup(stock.Close)
	wantStock := func(want []filltest.Item, times int) {
		t.Helper()
		if items, writes := stock.Items(); !slices.Equal(items, want) || writes["A-1"] != times || writes["B-2"] != times || writes["C-3"] != 0 {
			t.Fatalf("the site has %v, written %v; want %v, written %d times", items, writes, want, times)
		}
	}
	p := opensSheet(t, filltest.StockModel(func(string) [][]action.Action { return [][]action.Action{filltest.EditItem} }),
		sheetOf("Price,SKU,Note,Size,Active\n10,A-1,new,S,yes\n,B-2,(clear),,\n3.25,C-3,,,\n4,Z-9,,,\n"), stock.URL+"/item/{{SKU}}", "Change each item.")
	p.chooses("key", "SKU")
	p.clicks("Preview")
	p.seesRows("2 A-1 Would change Price 1 10 Note empty new", "3 B-2 Would change Note <b>old</b> empty", "4 C-3 Unchanged", "5 Z-9 Not found")
	p.sees("Left undone, since a preview sends nothing")
	await[bool](p, "!document.querySelector('#feed .lines [data-tone=bad]')")
	wantStock(before, 0)

	p.clicks("Apply these changes", "Looks right")
	p.seesRows("3 B-2 Saved")
	wantStock(after, 1)
	p.opensResultsAgain()
	p.clicks("Undo")
	p.sees("puts the old values back", "empty →")
	wantStock(after, 1)
	p.clicks("Looks right")
	p.seesRows("B-2 Saved Note empty <b>old</b>")
	wantStock(before, 2)

	p.clicks("Back to the sheet", "Preview")
	p.seesRows("2 A-1 Saved")
	p.clicks("Report")
	await[bool](p, "document.querySelector('iframe')?.contentDocument.body?.innerText.includes('dry run')")
	p.clicks("Back", "Go to the results", "Start afresh", "Start afresh", "Looks right")
	p.seesRows("2 A-1 Saved")
	wantStock(after, 3)
}

func TestALookupShowsEachRowsValuesAndOffersItsFile(t *testing.T) {
	t.Parallel()
	site := serveSite(t, "")
	site.Mux.HandleFunc("/file/{key}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=invoice.html")
		fmt.Fprint(w, "invoice of ", r.PathValue("key"))
	})
	site.Mux.HandleFunc("/order/{key}", func(w http.ResponseWriter, r *http.Request) {
		site.Write(w, fmt.Sprintf(`<h1>Order: %s</h1><p style="--x:0;--y:100">Balance: %d.50</p><a href="/file/%[1]s" style="--x:0;--y:200">Invoice</a>`,
			r.PathValue("key"), len(r.PathValue("key"))))
	})
	read := action.Read{Box: action.Box{Y: 100, W: 400, H: 40}, Name: "Balance"}
	p := opensSheet(t, filltest.Script([]action.Action{read, modeltest.Click(50, 220)}, []action.Action{answer("")}),
		sheetOf("Order\nSO-1001\nreport\n"), site.URL+"/order/{{Order}}", "Read the balance and download the invoice")
	p.clicks("Run all rows")
	p.seesRows("2 SO-1001 Done 7.50 SO-1001.html", "3 report Done 6.50 report.html")
	reply, err := http.Get(await[string](p, "[...document.querySelectorAll('#rows a')][1].href"))
	must(t, err)
	defer reply.Body.Close()
	if file, _ := io.ReadAll(reply.Body); string(file) != "invoice of report" || !strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") {
		t.Errorf("the file came as %v: %s", reply.Header, file)
	}
}

func TestUnknownRowsAreSettledAndADuplicateIsSentOnRequest(t *testing.T) {
	t.Parallel()
	const lookup = "Open the customer."
	site, rows := filltest.Serve(filltest.Options{Extra: `<script>document.forms[0].action = '/unsteady'</script>`}), filltest.Rows(4)
	t.Cleanup(site.Close)
	var isUp atomic.Bool
	// Until the site is up, it keeps every customer but the third, and answers none but the first.
	site.Mux.HandleFunc("POST /unsteady", func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("Name")
		if r.URL.Path = "/customers"; isUp.Load() || name == "Customer 1" {
			site.Mux.ServeHTTP(w, r)
			return
		} else if name != "Customer 3" {
			site.Mux.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	site.Mux.HandleFunc("/customer/{name}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body style="margin:0"><h1 style="margin:0">%s`, r.PathValue("name"))
	})
	plain, find := filltest.Plain(), filltest.Script([]action.Action{modeltest.Click(30, 20)}, []action.Action{answer("")})
	p := opensSheet(t, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), lookup) {
			return find(request)
		}
		return plain(request)
	}, func(u *user) string {
		must(t, filltest.WriteCSV(u.path("work/rows.csv"), append(rows, rows[0])))
		return u.path("work/rows.csv")
	}, site.URL, "Add the customer")
	wantSaved := func(want string) {
		t.Helper()
		got := ""
		for _, saved := range site.Saved() {
			got += strings.TrimPrefix(saved.Get("Name"), "Customer ")
		}
		if got != want {
			t.Fatalf("the site has the customers %s, want %s", got, want)
		}
	}
	p.clicks("Run all rows", "Looks right")
	p.seesRows("same as row 2; “Send anyway” sends it too")
	await[bool](p, "!document.body.innerText.includes('--')")
	isUp.Store(true)

	p.opensResultsAgain()
	p.clicks("It arrived: row 3", "It arrived")
	p.sees("Unknown 2")
	p.clicks("It did not: row 4", "It did not")
	p.sees("Unknown 1")
	p.clicks("Look up unknown rows")
	p.pastes(lookup)
	p.enters("Page to search on, if it is not the form", site.URL+"/customer/{{Name}}")
	p.clicks("Look up")
	p.seesRows("a lookup found its record")
	wantSaved("124")
	p.clicks("Send the rest", "Looks right")
	p.sees("Saved 4")
	wantSaved("1243")
	p.clicks("Send anyway: row 6", "Send anyway", "Looks right")
	p.sees("Saved 5")
	wantSaved("12431")
}

func TestAWizardIsPreviewedAndGoesOnFromThePageThatWasTurnedDown(t *testing.T) {
	t.Parallel()
	var isOpen atomic.Bool
	wizard, rows := filltest.ServeWizard(filltest.WizardOptions{Reject: func(page string, draft url.Values) string {
		return map[bool]string{true: "We do not deliver there."}[page == "address" && draft.Get("City") == "Town 2" && !isOpen.Load()]
	}}), filltest.WizardRows(2)
	t.Cleanup(wizard.Close)
	p := opensSheet(t, filltest.WizardModel, sheetOf("Name,Company,Notes,City,Code\nApplicant 1,Firm 1,Founded in 1900,Town 1,000001\nApplicant 2,,,Town 2,000002\n"),
		wizard.Start, "Apply for each")
	p.clicks("Preview")
	p.seesRows("Not reached: Notes, City, Code", "Not reached: City, Code")
	p.clicks("Send these rows", "Looks right")
	p.seesRows("the site has taken page 1, with Name; the next was turned down: We do not deliver there.")
	isOpen.Store(true)
	p.clicks("Try again", "Looks right")
	p.sees("Saved 2")
	drafts := wizard.Drafts()
	if len(drafts) != len(rows) {
		t.Fatalf("the site has the drafts %v", drafts)
	}
	for i, row := range rows {
		must(t, drafts[i].Mismatch(row))
	}
}

func TestRowsAreGroupedByTheChosenColumn(t *testing.T) {
	t.Parallel()
	site := serveSite(t, `<form method=post action=/orders><input name=item aria-label="Item 1" style="--x:0;--y:0">
		<input name=item aria-label="Item 2" style="--x:0;--y:100"><button style="--x:0;--y:200">Save</button></form>`)
	orders := make(chan string, 2)
	site.Mux.HandleFunc("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		orders <- strings.Join(r.Form["item"], " ")
		site.Write(w, "<p role=status>The order is saved.")
	})
	item := func(y float64, line string) action.Action {
		return action.Type{Point: &action.Point{X: 50, Y: y}, Text: "{{Item|line " + line + "}}"}
	}
	save := modeltest.Click(50, 220)
	save.Effect = action.Submit
	script := filltest.Script([]action.Action{item(20, "1"), item(120, "2"), save}, []action.Action{action.Done{Success: true, Unused: []string{"Order"}}})
	p := opensSheet(t, script, sheetOf("Order,Item\nA,Mug\nA,Pot\n"), site.URL, "Enter each order with its lines")
	p.clicks("Run all rows")
	p.sees(`group the rows by "Order"`)
	p.clicks("Back to the sheet")
	p.sees("2 rows")
	p.chooses("group", "Order")
	p.clicks("Run all rows", "Looks right")
	p.seesRows("2 A Mug Saved", "3 A Pot Saved")
	if order := <-orders; order != "Mug Pot" || len(orders) > 0 {
		t.Errorf("the site got %q, and %d more", order, len(orders))
	}
}
