package filltest

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// Item is a record of a Stock. Active is "yes" or "no", and Shelf is in no sheet.
type Item struct{ SKU, Price, Note, Size, Active, Shelf string }

// Stock is a site with a list of records at /?q=SEARCH, and a form for each at /item/SKU.
type Stock struct {
	*sitetest.Site
	options StockOptions

	mu     sync.Mutex
	items  []Item
	writes map[string]int
}

// StockOptions vary a Stock.
type StockOptions struct {
	// PageSize is how many records the list shows before its Next, if that is not all.
	PageSize int
	// Opens has the keys whose link leads to another key's record.
	Opens map[string]string
	// OnSave is called while the answer to a write is held back.
	OnSave func()
}

// ServeStock starts a Stock. Close stops it.
func ServeStock(items []Item, options StockOptions) *Stock {
	s := &Stock{Site: sitetest.Serve(""), options: options, items: slices.Clone(items), writes: map[string]int{}}
	s.Mux.HandleFunc("GET /list", s.list)
	s.Mux.HandleFunc("GET /item/{sku}", s.form)
	s.Mux.HandleFunc("POST /item/{sku}", s.change(func(item *Item, r *http.Request) {
		*item = Item{item.SKU, r.FormValue("price"), r.FormValue("note"), r.FormValue("size"), map[string]string{"on": "yes", "": "no"}[r.FormValue("active")], r.FormValue("shelf")}
	}))
	s.Mux.HandleFunc("POST /retire/{sku}", s.change(func(item *Item, _ *http.Request) { item.Active = "no" }))
	return s
}

// Items returns the records as they are now, and how often each key was written to.
func (s *Stock) Items() ([]Item, map[string]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.items), maps.Clone(s.writes)
}

func (s *Stock) list(w http.ResponseWriter, r *http.Request) {
	items, _ := s.Items()
	query := r.FormValue("q")
	items = slices.DeleteFunc(items, func(item Item) bool { return !strings.Contains(item.SKU, query) })
	page := fmt.Sprintf(`<form><input name=q aria-label=Find value="%s" style="--x:300;--y:0"></form>`, html.EscapeString(query))
	if size := s.options.PageSize; size > 0 && len(items) > size {
		items, page = items[:size], page+`<a href="?page=2" style="--x:600;--y:0">Next</a>`
	}
	if len(items) == 0 {
		s.Write(w, page+`<p style="--x:0;--y:100">No rows.`)
		return
	}
	page += `<table style="position:absolute;left:0;top:60px;border-spacing:0;table-layout:fixed;width:600px"><tr style="height:40px"><th><th>SKU<th>Price<th>`
	for _, item := range items {
		to := item.SKU
		if other := s.options.Opens[to]; other != "" {
			to = other
		}
		page += fmt.Sprintf(`<tr style="height:40px"><td><a href=/item/%s style="all:revert;display:block">edit</a><td>%s<td>%s
			<td><form method=post action=/retire/%[2]s style="margin:0"><button style="all:revert;width:100%%">Retire</button></form>`, to, item.SKU, item.Price)
	}
	s.Write(w, page+"</table>")
}

func (s *Stock) form(w http.ResponseWriter, r *http.Request) {
	items, _ := s.Items()
	at := slices.IndexFunc(items, func(item Item) bool { return item.SKU == r.PathValue("sku") })
	if at < 0 {
		http.Error(w, "Gone", http.StatusNotFound)
		return
	}
	item := items[at]
	sizes := strings.Replace("<option></option><option>S</option><option>M</option><option>L</option>", ">"+item.Size+"</option>", " selected>"+item.Size+"</option>", 1)
	s.Write(w, fmt.Sprintf(`<h1>Item %s</h1><form method=post>
		<label>Price <input name=price value="%s" style="--x:300;--y:100"></label><label>Note <input name=note value="%s" style="--x:300;--y:150"></label>
		<label>Size <select name=size style="--x:300;--y:200">%s</select></label><label>Active <input type=checkbox name=active %s style="--x:300;--y:250"></label>
		<label>Shelf <input name=shelf value="%s" style="--x:300;--y:300"></label><button style="--x:300;--y:400">Save</button></form>`,
		item.SKU, item.Price, html.EscapeString(item.Note), sizes, map[string]string{"yes": "checked"}[item.Active], item.Shelf))
}

func (s *Stock) change(apply func(*Item, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.writes[r.PathValue("sku")]++
		apply(&s.items[slices.IndexFunc(s.items, func(item Item) bool { return item.SKU == r.PathValue("sku") })], r)
		s.mu.Unlock()
		if s.options.OnSave != nil {
			s.options.OnSave()
		}
		s.Write(w, "<p class=success>Saved.")
	}
}

// The parts of a model's way through a Stock.
var (
	// SearchStock looks for the row's SKU.
	SearchStock = []action.Action{action.Type{Point: &action.Point{X: 350, Y: 20}, Text: "{{SKU}}", Replace: true, Enter: true}}
	// EditItem enters the columns Price, Note, Size and Active, and saves.
	EditItem = []action.Action{
		action.Type{Point: &action.Point{X: 350, Y: 120}, Text: "{{Price}}", Replace: true}, action.Type{Point: &action.Point{X: 350, Y: 170}, Text: "{{Note}}"},
		action.Select{Point: action.Point{X: 350, Y: 220}, Option: "{{Size}}"}, action.Set{Point: action.Point{X: 350, Y: 270}, Bound: "{{Active}}"},
		action.Click{Point: action.Point{X: 350, Y: 420}, Button: "left", Count: 1, Effect: action.Submit},
	}
)

// OpenItem clicks the link of a list's nth record, from 0.
func OpenItem(n int) []action.Action { return []action.Action{modeltest.Click(20, float64(120+40*n))} }

var stockKey = regexp.MustCompile(`\{\{SKU\}\} = \\?"([^"\\]*)`)

// IsAtDrySubmit reports whether the steps of a dry run have just entered the row, and left the submit to the model.
func IsAtDrySubmit(request modeltest.Request) bool {
	return strings.Contains(request.Text(), "Notice: A replay of an earlier run stopped because the steps that a dry run")
}

// StockModel takes the turns that it is given for a row's SKU, and is then done. It gives up a row without any.
func StockModel(turnsFor func(sku string) [][]action.Action) func(modeltest.Request) modeltest.Reply {
	return func(request modeltest.Request) modeltest.Reply {
		key := stockKey.FindStringSubmatch(request.Text())
		if key == nil {
			return Plain()(request)
		}
		turns := turnsFor(key[1])
		if all := slices.Concat(turns...); IsAtDrySubmit(request) {
			return modeltest.Decide(all[len(all)-1])
		}
		if at := Turn(request) - 1; at < len(turns) {
			return modeltest.Decide(turns[at]...)
		}
		return modeltest.Decide(action.Done{Success: len(turns) > 0, Answer: "turn " + strconv.Itoa(len(turns))})
	}
}
