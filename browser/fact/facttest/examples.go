// Package facttest holds the statements on which fovea and an exported test must agree.
package facttest

import (
	"image"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
)

// Change replaces a part of a page. It is harmless unless it has a fault, which the finding must hold.
type Change struct{ Old, With, Fault string }

// Example is a statement about a page. Its box is drawn, by eye, from one text to another.
type Example struct {
	Statement, Page string
	from, to        string
	words, absent   []string
	Changes         []Change
}

// List is a table of products, and Jug a further row for it.
const (
	basket = `<h1>Basket</h1><div><p>Subtotal 17.00</p></div><div><p id=t>Total <b>18.50</b></p></div><!--more--><footer>v1.2.3</footer>`
	List   = `<h1>Products</h1><input type=search value="Mug u11111111"><table><thead><tr><th>id<th>name<th>price<th>created<tbody><!--top-->
		<tr><td>k3j4h5g6f7<td>Mug u11111111<td>18.50<td>2027-01-03 09:15<tr><td>a1b2c3d4e5<td>Red cup<td>3.00<td>2 days ago<!--end--></table>`
	cards = `<h1>Tasks</h1><div><div class=card><h3>Mug u11111111</h3><p>Open</p><label><input type=checkbox checked>Urgent</label></div><!--more--></div>`
	Jug   = `<tr><td>z9y8x7w6v5<td>Jug<td>18.50<td>just now`
)

// Examples are recorded on one day, and changed on the next.
var Examples = []Example{
	{"the total is 18.50", basket, "Total", "18.50", nil, nil, []Change{
		{"<h1>", `<style>body{font:19px serif;background:#222;color:#eee}</style><nav><a href=#>New</a></nav><h1>`, ""},
		{"</h1>", `</h1><div style="height:2000px"><h2>Sale</h2><p>3 days left</p></div>`, ""},
		{"18.50", "16.50", `expected "Total 18.50", found "Total 16.50"`},
		{"18.50", "118.50", `found "Total 118.50"`},
		{"id=t", "style=opacity:0", `found it hidden or covered, after "Subtotal 17.00"`},
		{"18.50</b></p>", "0.00</b></p><p class=error>The till is closed</p>", `; the page shows the error "The till is closed"`},
		{"Total <b>18.50</b>", "Ask us", `expected "Total 18.50" under "Basket", found "Ask us"`},
		{basket, "<h1>Sign in</h1>", `found no such heading, only "Sign in"`},
		{"18.50</b></p>", "16.50</b></p><p>Total 18.50</p>", `found "Total 16.50"`},
		{"<p id=t>Total <b>18.50</b></p>", "<section><h2>Last order</h2><p>Total 18.50</p></section>", `only under "Last order"`},
		{"<p id=t>Total <b>18.50</b></p>", "<p hidden>Total <b>18.50</b></p><p>Last time<p>Total 18.50", `after "Subtotal 17.00", found it hidden`},
		{"<div><p>Subtotal 17.00</p></div><div>", "<p>Total 18.50<div><p>Subtotal 17.00</p></div><div style=color:white>", "found it hidden"},
		{"<p id=t>Total <b>18.50</b></p>", "<p>Free delivery<p hidden>Total 18.50<p>Total 18.50", ""},
		{"<!--more-->", `<div style="position:fixed;inset:0;background:#0008"></div>`, "behind a dialog"},
	}},
	{"it says that the name is taken", `<p>Error: that name is taken. <a href=#>Sign in?</a></p>`, "Error", "taken", []string{"that name is taken."}, nil, []Change{
		{"Sign in?", "Help", ""}, {"is taken", "is taken care of", `expected "Error: that name is taken…"`},
	}},
	{"3 items are in the basket", `<p>You have 3 items, and 12 people are online</p><p>Tip of the day</p>`, "You", "day", []string{"3 items"}, nil, []Change{
		{"12 people are online</p><p>Tip", "nobody is online</p><p>Joke", ""},
		{"3 items", "13 items", `found "You have 13 items`},
	}},
	{"{{product}} costs 18.50", List, "Products", "3.00", []string{"{{product}}", "18.50"}, nil, []Change{
		{"<!--top-->", Jug, ""},
		{"18.50", "16.50<td>just now" + Jug + "<tr><td>1<td>Pot<td>1", `expected "18.50", found "16.50" in the column "price" in the row "Mug u22222222"`},
		{"<td>Mug u22222222", "<td>Mug u11111111", "found no such row"},
		{"<td>Mug u22222222<td>18.50", "<td>Mug u11111111<td>Mug u22222222", `found "Mug u22222222" in the column "price"`},
		{"<td>Mug u22222222", "<td>Mug u22222222 XL", `found "Mug u22222222 XL"`},
		{"<td>18.50", "<td>", `found nothing there; the row has "k3j4h5g6f7"`},
		{"<tr><td>k3j", "<tr hidden><td>k3j", `"Mug u22222222"`},
	}},
	{"{{product}} is listed", List, "id", "3.00", nil, nil, []Change{
		{"<tr><td>k3j4h5g6f7", Jug + "<tr><td>qwertyuiopasdfg", ""},
		{"2027-01-03 09:15", "2027-01-04 23:59", ""},
		{"k3j4h5g6f7", "undefined", `found "undefined"`},
	}},
	{"{{product}} was created today", List, "k3j4h5g6f7", "09:15", []string{"{{product}}", "2027-01-03 09:15"}, nil, []Change{
		{"09:15", "17:00", ""},
		{"2027-01-04", "2027-01-03", `expected "2027-01-04 {{any time}}", found "2027-01-03 09:15"`},
	}},
	{"{{product}} is the first row", List, "k3j4h5g6f7", "09:15", []string{"{{product}}"}, nil, []Change{
		{"<!--end-->", Jug, ""}, {"<!--top-->", Jug, "in row 1, found it in row 2"},
	}},
	{"the list has two rows", List, "k3j4h5g6f7", "ago", []string{"Red cup"}, nil, []Change{{"3.00", "4.00", ""}, {"<!--end-->", Jug, `found 3: "Mug u22222222", "Red cup", "Jug"`}}},
	{"the tag is there", `<p>Ann's "old" cheese`, "Ann", "cheese", nil, nil, []Change{{`'s "old"`, "’s “old”", ""}}},
	{"exactly two rows show, both at 18.50", strings.Replace(List, "3.00", "18.50", 1), "k3j4h5g6f7", "ago", []string{"18.50"}, nil, []Change{
		{"Red cup", "Jug", ""}, {"cup<td>18.50", "cup<td>3.00", `expected "18.50" in each of the 2 rows`}, {"<!--end-->", Jug, "expected 2 rows"},
	}},
	{"{{product}} is the only task", cards, "Tasks", "Urgent", nil, nil, []Change{
		{"Open", "Done", ""}, {"<!--more-->", "<div class=card><h3>Jug</h3><p>Done</p></div>", "expected 1 row in"},
	}},
	{"urgent stands under Labels", `<p>Added<p>urgent<div style=height:99px></div><div role=combobox>Labels</div><p id=l>urgent</p><p>Milestone`, "Labels", "Milestone", []string{"Labels", "urgent"}, nil, []Change{
		{"<p>Added<p>urgent", "", ""}, {"<p id=l>urgent</p><p>Milestone", "<p>None<p>Milestone<p>urgent", `expected "urgent", found "None"`},
	}},
	{"the tickets show, without Teapot", `<div><div class=tool><p>Star<p>1</div><div class=tool><p>Watch<p>2</div></div><div id=all>` +
		`<div class=card><p>A<p>opened</div><div class=card><p>B<p>opened</div><div class=card><p>C<p>opened</div><div class=card><p>D<p>opened</div></div>`,
		"A", "D", nil, []string{"Teapot"}, []Change{{"<p>A<", "<p>E<", ""}, {"id=all", "hidden", "expected a list"}}},
	{"these are the products", `<h1>Shop</h1><ul style=width:60px><li>Mug<li>Cup</ul><p>Bye`, "Mug", "Cup", nil, nil, []Change{
		{"Bye", "So long", ""}, {"<li>Cup", "<li>Jug<li>Cup", `expected "Cup", found "Jug"`}, {"<li>Cup", "<li>Cup<li>Jug", `found "Jug"`},
	}},
	{"Teapot is not listed", strings.Replace(List, `value="Mug u11111111"`, "value=Teapot><p>Deleted Teapot</p", 1), "id", "ago", nil, []string{"Teapot"}, []Change{
		{"<!--top-->", Jug, ""},
		{"<table>", "<p>Teapot sale</p><table>", ""},
		{"<!--end-->", "<tr><td>1<td>Teapot<td>1<td>", `expected no "Teapot", found "Teapot" in the column "name"`},
		{"<table>", "<table hidden>", `expected "id"`},
	}},
	{"the list is empty", `<h1>Orders</h1><table><tr><th>name<th>price<!--rows--></table><footer>v1</footer>`, "name", "price", nil, nil, []Change{
		{"v1", "v2", ""}, {"<!--rows-->", "<tr><td>Mug<td>1", `found "Mug"`},
	}},
	{"no error is shown", `<h1>Sign up</h1><p class=error>Beta</p><!--more-->`, "Sign", "Beta", nil, nil, []Change{
		{"<!--more-->", "<p>News", ""}, {"<!--more-->", "<p class=error>Name is taken", `expected no error, found "Name is taken"`},
	}},
	{"{{product}} is open, and ticked as urgent", cards, "Tasks", "Urgent", []string{"{{product}}", "Open", "Urgent"}, nil, []Change{
		{"<!--more-->", "<div class=card><h3>Jug</h3><p>Done</p></div>", ""},
		{"Open</p>", "Done</p></div><div class=card><h3>Jug</h3><p>Open</p>", `expected "Open"`},
		{" checked", "", `expected "ticked", found "not ticked"`},
	}},
	{"the name is Ann", `<label>Name <input value=Ann></label><label>Friend <input value=Bob></label>`, "Ann", "Ann", []string{"Ann"}, nil, []Change{
		{"Bob", "Cy", ""}, {"Ann></label><label>Friend <input value=Bob", "Bob></label><label>Friend <input value=Ann", `found "Bob" in the field "Name"`},
	}},
	{"the order is due on 3 March 2027", `<p>Order #1042 is due 2027-03-03</p>`, "Order", "2027-03-03", nil, nil, []Change{
		{"1042", "1043", ""}, {"03-03", "03-04", "2027-03-04"},
	}},
}

var (
	first  = action.Variables{"unique": "u11111111", "product": "Mug u11111111"}
	second = action.Variables{"unique": "u22222222", "product": "Mug u22222222"}
	today  = time.Date(2027, 1, 3, 12, 0, 0, 0, time.UTC)
)

// Claim is what a model would say of the example's page.
func (e Example) Claim(p *place.Page) fact.Claim {
	box := p.Find(e.from, "")[0].Box.Union(p.Find(e.to, "")[0].Box)
	claim := fact.Claim{
		Statement: first.Fill(e.Statement), Absent: e.absent, Variables: first, Dates: fact.Dates(today),
		Boxes: []image.Rectangle{image.Rect(box.Min.X-45, box.Min.Y-6, box.Max.X+25, box.Max.Y+3)},
	}
	if strings.Contains(e.Statement, "{{") {
		claim.Names = []string{"product"}
	}
	for _, words := range e.words {
		claim.Words = append(claim.Words, first.Fill(words))
	}
	return claim
}

// Later fills the slots of facts for the next run, which has another name and is on the next day.
func Later(set fact.Set) fact.Set {
	return set.Map(second.Fill).Map(fact.Dates(today.AddDate(0, 0, 1)).Fill)
}

// Changed is the page in the next run.
func (e Example) Changed(c Change) string {
	return strings.Replace(strings.NewReplacer("u11111111", "u22222222", "2027-01-03", "2027-01-04").Replace(e.Page), c.Old, c.With, 1)
}
