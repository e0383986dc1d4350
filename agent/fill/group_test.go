package fill_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/testdata/check"
)

// orderForm has Customer, Add line and Save at the top. Its lines are tall, so that later ones are out of view.
const orderForm = `<!doctype html><style>body { margin: 0 } input, button { width: 200px; height: 40px; box-sizing: border-box; float: left }
	div { clear: both; height: 200px }</style>
	<form method=post><input name=customer aria-label=Customer><button type=button id=add>Add line</button><button>Save</button>
	<main id=lines></main></form>
	<script>const line = (n) => '<div><input name=item aria-label="Item ' + n + '"><input name=qty value=1></div>';
	lines.innerHTML = line(1); add.onclick = () => { %s }</script>`

const (
	growsLines = `lines.insertAdjacentHTML('beforeend', line(lines.children.length + 1))`
	// listsLines has one pair of fields, which a press empties into a list.
	listsLines = `for (const field of lines.firstChild.children) {
		lines.append(Object.assign(document.createElement('p'), {textContent: field.value}), Object.assign(field.cloneNode(), {type: 'hidden'}));
		field.value = '' }`
	orderLines = "Order,Customer,Item,Qty\nA,Ann,Mug,2\nB,Bob,Cup,3\nA,,Pot,4\nC,Cy,Jar,5\nC,Cy,Lid,6\nC,Cy,Bowl,7\nC,Cy,Fork,8\nC,Cy,Tray,9\nD,Di,Pan,2\nD,Dora,Wok,3\n"
)

func newOrders(t *testing.T, onAdd string, turns ...turn) (*fixture, chan string) {
	d, orders := newFixture(t, filltest.Options{}, filltest.Script(turns...)), make(chan string, 10)
	d.site.Mux.HandleFunc("/order", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprintf(w, orderForm, onAdd)
			return
		}
		order := r.FormValue("customer")
		for i, item := range r.Form["item"] {
			if item != "" {
				order += " " + r.Form["qty"][i] + item
			}
		}
		orders <- order
		_, _ = io.WriteString(w, `<!doctype html><p role=status>The order is saved.`)
	})
	path := filepath.Join(t.TempDir(), "lines.csv")
	check.Must(t, os.WriteFile(path, []byte(orderLines), 0o600))
	var err error
	d.job.Sheet, err = sheet.Read(path, sheet.Options{})
	check.Must(t, err)
	d.job.Task, d.job.Config.URL = "Enter each order.", d.site.URL+"/order"
	return d, orders
}

func typeIn(x, y float64, text string) action.Action {
	return action.Type{Point: &action.Point{X: x, Y: y}, Text: text, Replace: true}
}

var (
	customer   = typeIn(100, 20, "{{Customer}}")
	addLine    = modeltest.Click(300, 20)
	saveOrder  = action.Click{Point: action.Point{X: 500, Y: 20}, Button: "left", Count: 1, Effect: action.Submit}
	orderSaved = turn{action.Done{Success: true, Unused: []string{"Order"}}}
)

func lineAt(y float64, n int) turn {
	return turn{typeIn(100, y, fmt.Sprintf("{{Item|line %d}}", n)), typeIn(300, y, fmt.Sprintf("{{Qty|line %d}}", n))}
}

func TestAGroupOfAnySizeReplaysOnceTwoLinesAreLearned(t *testing.T) {
	for name, c := range map[string]struct {
		onAdd string
		turns []turn
	}{
		"a row of fields for each line": {growsLines, []turn{lineAt(60, 1), {addLine}, lineAt(260, 2), {customer, saveOrder}, orderSaved}},
		"one row that feeds a list":     {listsLines, []turn{slices.Concat(turn{customer}, lineAt(60, 1), turn{addLine}), append(lineAt(60, 2), addLine), {saveOrder}, orderSaved}},
	} {
		t.Run(name, func(t *testing.T) {
			d, orders := newOrders(t, c.onAdd, c.turns...)
			d.job.Ledger.Group = "Order"
			result, results := d.fill("saved saved saved saved saved saved saved saved failed failed")
			wantCalls(t, result, len(c.turns))
			check.Words(t, results[9]["fovea_reason"], `one Customer, but line 10 has "Di" and line 11 has "Dora"`)
			close(orders)
			var got []string
			for order := range orders {
				got = append(got, order)
			}
			if want := "Ann 2Mug 4Pot, Bob 3Cup, Cy 5Jar 6Lid 7Bowl 8Fork 9Tray"; strings.Join(got, ", ") != want {
				t.Errorf("the site has %q, want %s", got, want)
			}
		})
	}
}

func TestNoOrderIsSentShortOfItsLines(t *testing.T) {
	d, orders := newOrders(t, growsLines, turn{customer, typeIn(100, 60, "{{Item}}"), saveOrder}, append(lineAt(60, 1), saveOrder))
	_, err := fill.Run(t.Context(), d.job)
	if !errors.Is(err, engine.ErrInput) {
		t.Fatalf("a form with lines and no --group ended with %v", err)
	}
	check.Words(t, err.Error(), `--group "Order"`)

	d.job.Ledger.Group = "Order"
	d.job.Ledger.Rows, _ = fill.ParseRange("1")
	d.fill("failed pending failed pending pending pending pending pending pending pending")
	if check.Words(t, d.asked[len(d.asked)-1], "Item differs among the lines", "later lines are not in the form"); len(orders) > 0 {
		t.Errorf("the site has %q", <-orders)
	}
}
