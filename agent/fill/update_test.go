package fill_test

import (
	"context"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

func itemsOf(text string) (items []filltest.Item) {
	for line := range strings.SplitSeq(text, " / ") {
		c := strings.Split(line, ",")
		items = append(items, filltest.Item{SKU: c[0], Price: c[1], Note: c[2], Size: c[3], Active: c[4], Shelf: "by " + c[0]})
	}
	return items
}

const stocked = "A-100,1,,S,yes / A-1001,2,old,M,no / A-100-B,3,=1+1,,yes / B-200,4.50,same,L,no / D-900,5,,S,no / D-900,6,,S,no / X-300,7,,S,no"

// newStock has a model that takes the same turns for each row.
func newStock(t *testing.T, options filltest.StockOptions, start, rows string, turns ...turn) (*fixture, *filltest.Stock) {
	d := newFixture(t, filltest.Options{}, filltest.StockModel(func(sku string) []turn {
		if sku == "X-300" {
			return append(slices.Clone(turns[:len(turns)-1]), turns[len(turns)-1][:1], turns[len(turns)-1][:1])
		}
		return turns
	}))
	stock := filltest.ServeStock(itemsOf(stocked), options)
	t.Cleanup(stock.Close)
	d.job.Task, d.job.Config.URL = "Change each item.", stock.URL+start
	d.give(rows)
	return d, stock
}

func (d *fixture) read(path string) {
	var err error
	d.job.Sheet, err = sheet.Read(path, sheet.Options{})
	check.Must(d.t, err)
}

func wantStock(t *testing.T, stock *filltest.Stock, want string, wantWrites map[string]int) {
	t.Helper()
	if items, writes := stock.Items(); !slices.Equal(items, itemsOf(want)) || !maps.Equal(writes, wantWrites) {
		t.Fatalf("the site has\n%v, written %v; want\n%v, written %v", items, writes, itemsOf(want), wantWrites)
	}
}

func TestAnUpdateIsPlannedAppliedAndUndone(t *testing.T) {
	d, stock := newStock(t, filltest.StockOptions{}, "/list",
		"SKU,Price,Note,Size,Active / A-100,10,new,,no / A-1001,,(clear),(clear),yes / A-100-B,,plain,L, / B-200,4.5,same,L,no / D-900,1,,, / A-10,1,,, / Z-1,1,,,",
		filltest.SearchStock, filltest.OpenItem(0), filltest.EditItem)
	d.job.Ledger.DryRun = true
	d.job.Ledger.Rows, _ = fill.ParseRange("1-2")
	result, _ := d.fill("pending pending pending pending pending pending pending")
	plan, err := os.ReadFile(result.Plan)
	check.Must(t, err)
	check.Words(t, string(plan), "2,A-100,change,Price,1,10,", "2,A-100,change,Active,yes,no,", "3,A-1001,change,Size,M,,")
	wantStock(t, stock, stocked, nil)

	var asked fill.Plan
	d.job.Ledger.DryRun, d.job.Ledger.Rows = false, fill.Range{}
	d.job.Confirm = func(_ context.Context, p fill.Plan) (bool, error) { asked = p; return true, nil }
	result, rows := d.fill("saved saved saved unchanged failed not_found not_found")
	wantCalls(t, result, 2)
	check.Words(t, rows[4]["fovea_reason"], `2 records have the SKU "D-900"`)
	if c := asked.Mapping[0].Change; c == nil || c.Old != "1" || c.New != "10" || len(asked.Unused) > 0 {
		t.Errorf("the person was asked about %+v", asked)
	}
	wantStock(t, stock, "A-100,10,new,S,no / A-1001,2,,,yes / A-100-B,3,plain,L,yes / B-200,4.50,same,L,no / D-900,5,,S,no / D-900,6,,S,no / X-300,7,,S,no",
		map[string]int{"A-100": 1, "A-1001": 1, "A-100-B": 1})

	d.read(result.Undo)
	result, _ = d.fill("saved saved saved")
	wantCalls(t, result, 0)
	wantStock(t, stock, stocked, map[string]int{"A-100": 2, "A-1001": 2, "A-100-B": 2})
}

func TestNothingIsSentToARecordThatDoesNotShowTheKey(t *testing.T) {
	d, stock := newStock(t, filltest.StockOptions{Opens: map[string]string{"X-300": "A-1001"}}, "/list",
		"SKU,Price,Note,Size,Active / A-1001,9,,, / X-300,8,,,", filltest.SearchStock, filltest.OpenItem(0), filltest.EditItem)
	d.fill("saved failed")
	wantStock(t, stock, strings.Replace(stocked, "A-1001,2", "A-1001,9", 1), map[string]int{"A-1001": 1})
}

func TestARowActionGoesByItsRowAndAFurtherPageMayHoldTheRest(t *testing.T) {
	retire := modeltest.Click(525, 120)
	retire.Effect = action.Submit
	d, stock := newStock(t, filltest.StockOptions{PageSize: 3}, "/list", "SKU / A-100 / A-100-B / B-200")
	d.answerWith(filltest.StockModel(func(sku string) []turn { return map[string][]turn{"A-100": {{retire}}}[sku] }))
	d.fill("saved saved failed")
	wantStock(t, stock, strings.ReplaceAll(stocked, "yes", "no"), map[string]int{"A-100": 1, "A-100-B": 1})
}

func TestAnAddressOpensEachRecordAndTheTasksOwnValueIsUndoneToo(t *testing.T) {
	d, stock := newStock(t, filltest.StockOptions{}, "/item/{{SKU}}", "SKU / A-100 / Z-1 / B-200",
		turn{action.Select{Point: action.Point{X: 350, Y: 220}, Option: "L"}, filltest.EditItem[4]})
	d.job.Task = "Set the size to L."
	update := d.job.Sheet
	first, _ := fill.ParseRange("1")
	result, _ := d.fill("saved not_found unchanged")
	wantCalls(t, result, 2)
	d.read(result.Undo)
	d.fill("saved")
	wantStock(t, stock, stocked, map[string]int{"A-100": 2})

	d.job.Sheet, d.job.Config.Out, d.job.Ledger.Rows = update, t.TempDir(), first
	d.fill("saved pending pending")
	wantStock(t, stock, strings.Replace(stocked, ",S,yes", ",L,yes", 1), map[string]int{"A-100": 3})
}

func TestAnUpdateChangesNoFieldThatNothingNames(t *testing.T) {
	shelf := action.Type{Point: &action.Point{X: 350, Y: 320}, Text: "unknown", Replace: true}
	d, stock := newStock(t, filltest.StockOptions{}, "/item/{{SKU}}", "SKU,Price / A-100,9", turn{filltest.EditItem[0], shelf, filltest.EditItem[4]}, filltest.EditItem[4:])
	_, rows := d.fill("failed")
	check.Words(t, rows[0]["fovea_reason"], "Shelf has been changed")
	wantStock(t, stock, stocked, nil)
}

func TestAnUndoRestoresADrawnListOrTheRunSaysSoBeforeItWrites(t *testing.T) {
	choose := func(y float64, column string) action.Action {
		return action.Select{Point: action.Point{X: 350, Y: y}, Option: "{{" + column + "}}"}
	}
	edit := turn{choose(70, "Plan"), action.Select{Point: action.Point{X: 350, Y: 170}}, choose(170, "Tags"), choose(270, "Labels"), filltest.EditItem[4]}
	d := newFixture(t, filltest.Options{}, filltest.StockModel(func(string) []turn { return []turn{edit} }))
	site := sitetest.Serve("")
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("GET /item/A-1", func(w http.ResponseWriter, _ *http.Request) {
		saved := append([]string{"Basic Red Green"}, site.Recorded()...)
		plan, tags, _ := strings.Cut(saved[len(saved)-1], " ")
		options := "<option>Red<option>Green<option>Blue"
		for tag := range strings.FieldsSeq(tags) {
			options = strings.Replace(options, ">"+tag, " selected>"+tag, 1)
		}
		site.Write(w, `<h1>Item A-1</h1><form method=post><input type=hidden name=plan id=plan>
			<button type=button role=combobox aria-label=Plan style="--x:300;--y:50" onclick="offer(this, true)"><div>`+plan+`</div><div>a month</div></button>
			<select name=tags aria-label=Tags multiple style="--x:300;--y:150">`+options+`</select>
			<button type=button aria-haspopup=menu style="--x:300;--y:250" onclick="offer(this)">Labels</button>
			<button style="--x:300;--y:400">Save</button></form><div id=list role=listbox hidden style="position:absolute;left:600px;top:100px"></div>
			<script>function offer(opener, shows) {
				list.hidden = !list.hidden
				list.innerHTML = ['Basic', 'Gold'].map(name => '<div role=' + (shows ? 'option' : 'menuitem') + '><div>' + name + '</div><div>a month</div></div>').join('')
				for (const item of list.children) item.onclick = () => { list.hidden = true; if (shows) { opener.innerHTML = item.innerHTML; plan.value = item.firstChild.textContent } }
			}</script>`)
	})
	site.Mux.HandleFunc("POST /item/A-1", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.FormValue("plan") + " " + strings.Join(r.Form["tags"], " "))
		site.Write(w, "<p class=success>Saved.")
	})
	var early []string
	d.job.Task, d.job.Config.URL = "Change each item.", site.URL+"/item/{{SKU}}"
	d.job.Config.OnWarning = func(text string) {
		if len(site.Recorded()) == 0 {
			early = append(early, text)
		}
	}
	d.give("SKU,Plan,Tags,Labels / A-1,Gold,Blue,Gold")
	result, _ := d.fill("saved")
	check.Words(t, strings.Join(early, " "), "An undo cannot restore Labels.")
	if d.read(result.Undo); !slices.Equal(d.job.Sheet.Rows[0].Cells, []string{"A-1", "Basic", "Red; Green"}) {
		t.Errorf("the undo sheet has %q", d.job.Sheet.Rows[0].Cells)
	}
	d.fill("saved")
	d.give("SKU,Plan,Tags,Labels / A-1,Gold,,") // The model's own emptying of the list is not replayed.
	d.fill("saved")
	if got := site.Recorded(); !slices.Equal(got, []string{"Gold Blue", "Basic Red Green", "Gold Red Green"}) {
		t.Errorf("the site has saved %q", got)
	}
}

func TestAnAddressDoesNotHideASecondRecordWithTheKey(t *testing.T) {
	d, stock := newStock(t, filltest.StockOptions{}, "/list", "SKU,Price,Note,Size,Active / A-100,9,,, / D-900,8,,,")
	d.answerWith(filltest.StockModel(func(string) []turn { return []turn{{action.Goto{URL: stock.URL + "/item/{{SKU}}"}}, filltest.EditItem} }))
	_, rows := d.fill("saved failed")
	check.Words(t, rows[1]["fovea_reason"], `2 records have the SKU "D-900"`)

	stock.Mux.HandleFunc("GET /all/{sku}", func(w http.ResponseWriter, r *http.Request) {
		form := `<section><h1>Item ` + r.PathValue("sku") + `</h1><form method=post action=/item/` + r.PathValue("sku") + `>`
		stock.Write(w, form+`<input name=price aria-label=Price value=1 style="--x:300;--y:100"><button style="--x:300;--y:400">Save</button></form></section>`+
			map[string]string{"D-900": form + `<input name=price aria-label=Cost value=6 style="--x:300;--y:500"></form></section>`}[r.PathValue("sku")])
	})
	d.answerWith(filltest.StockModel(func(string) []turn { return []turn{{filltest.EditItem[0], filltest.EditItem[4]}} }))
	d.job.Config.URL, d.job.Config.Out = stock.URL+"/all/{{SKU}}", t.TempDir()
	d.give("SKU,Price / A-100,9 / D-900,8")
	d.fill("saved failed")
	if _, writes := stock.Items(); writes["D-900"] > 0 {
		t.Error("one of the two records was written to")
	}
}

func (d *fixture) answerWith(script func(modeltest.Request) modeltest.Reply) {
	endpoint := modeltest.Serve(script)
	d.t.Cleanup(endpoint.Close)
	d.job.Config.Model.BaseURL = endpoint.URL
}

func TestEachOfSeveralClicksBeforeTheSearchIsReplayed(t *testing.T) {
	d, stock := newStock(t, filltest.StockOptions{}, "/a", "SKU,Price,Note,Size,Active / A-1001,9,,, / B-200,8,,,",
		turn{modeltest.Click(50, 20)}, turn{modeltest.Click(50, 20)}, filltest.SearchStock, filltest.OpenItem(0), filltest.EditItem)
	stock.Page("/a", `<a href=/b style="--x:0;--y:0">Stock</a>`)
	stock.Page("/b", `<a href=/list style="--x:0;--y:0">Items</a>`)
	result, _ := d.fill("saved saved")
	wantCalls(t, result, 6)
}
