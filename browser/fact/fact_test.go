package fact_test

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// change replaces a part of a page. It is harmless unless it has a fault, which the finding must hold.
type change struct{ old, with, fault string }

// example is a statement about a page. Its box is drawn, by eye, from one text to another.
type example struct {
	statement, page string
	from, to        string
	words, absent   []string
	changes         []change
}

const (
	basket = `<h1>Basket</h1><div><p>Subtotal 17.00</p></div><div><p id=t>Total <b>18.50</b></p></div><!--more--><footer>v1.2.3</footer>`
	list   = `<h1>Products</h1><input type=search value="Mug u11111111"><table><thead><tr><th>id<th>name<th>price<th>created<tbody><!--top-->
		<tr><td>k3j4h5g6f7<td>Mug u11111111<td>18.50<td>2027-01-03 09:15<tr><td>a1b2c3d4e5<td>Red cup<td>3.00<td>2 days ago<!--end--></table>`
	cards = `<h1>Tasks</h1><div><div class=card><h3>Mug u11111111</h3><p>Open</p><label><input type=checkbox checked>Urgent</label></div><!--more--></div>`
	jug   = `<tr><td>z9y8x7w6v5<td>Jug<td>18.50<td>just now`
)

var examples = []example{
	{"the total is 18.50", basket, "Total", "18.50", nil, nil, []change{
		{"<h1>", `<style>body{font:19px serif;background:#222;color:#eee}</style><nav><a href=#>New</a></nav><h1>`, ""},
		{"</h1>", `</h1><div style="height:2000px"><h2>Sale</h2><p>3 days left</p></div>`, ""},
		{"18.50", "16.50", `expected "Total 18.50", found "Total 16.50"`},
		{"18.50", "118.50", `found "Total 118.50"`},
		{"id=t", "style=opacity:0", `found it hidden or covered, after "Subtotal 17.00"`},
		{"Total <b>18.50</b>", "Ask us", `expected "Total 18.50" under "Basket", found "Ask us"`},
		{basket, "<h1>Sign in</h1>", `found no such heading, only "Sign in"`},
		{"18.50</b></p>", "16.50</b></p><p>Total 18.50</p>", `found "Total 16.50"`},
		{"<p id=t>Total <b>18.50</b></p>", "<section><h2>Last order</h2><p>Total 18.50</p></section>", `only under "Last order"`},
		{"<p id=t>Total <b>18.50</b></p>", "<p hidden>Total <b>18.50</b></p><p>Last time<p>Total 18.50", `after "Subtotal 17.00", found it hidden`},
		{"<div><p>Subtotal 17.00</p></div><div>", "<p>Total 18.50<div><p>Subtotal 17.00</p></div><div style=color:white>", "found it hidden"},
		{"<p id=t>Total <b>18.50</b></p>", "<p>Free delivery<p hidden>Total 18.50<p>Total 18.50", ""},
		{"<!--more-->", `<div style="position:fixed;inset:0;background:#0008"></div>`, "behind a dialog"},
	}},
	{"it says that the name is taken", `<p>Error: that name is taken. <a href=#>Sign in?</a></p>`, "Error", "taken", []string{"that name is taken."}, nil, []change{
		{"Sign in?", "Help", ""}, {"is taken", "is taken care of", `expected "Error: that name is taken…"`},
	}},
	{"3 items are in the basket", `<p>You have 3 items, and 12 people are online</p><p>Tip of the day</p>`, "You", "day", []string{"3 items"}, nil, []change{
		{"12 people are online</p><p>Tip", "nobody is online</p><p>Joke", ""},
		{"3 items", "13 items", `found "You have 13 items`},
	}},
	{"{{product}} costs 18.50", list, "Products", "3.00", []string{"{{product}}", "18.50"}, nil, []change{
		{"<!--top-->", jug, ""},
		{"18.50", "16.50<td>just now" + jug + "<tr><td>1<td>Pot<td>1", `expected "18.50", found "16.50" in the column "price" in the row "Mug u22222222"`},
		{"<td>Mug u22222222", "<td>Mug u11111111", `found "Mug u11111111"`},
		{"<td>Mug u22222222", "<td>Mug u22222222 XL", `found "Mug u22222222 XL"`},
		{"<td>18.50", "<td>", `found nothing there; the row has "k3j4h5g6f7"`},
		{"<tr><td>k3j", "<tr hidden><td>k3j", `"Mug u22222222"`},
	}},
	{"{{product}} is listed", list, "id", "3.00", nil, nil, []change{
		{"<tr><td>k3j4h5g6f7", jug + "<tr><td>qwertyuiopasdfg", ""},
		{"2027-01-03 09:15", "2027-01-04 23:59", ""},
		{"k3j4h5g6f7", "undefined", `found "undefined"`},
	}},
	{"{{product}} was created today", list, "k3j4h5g6f7", "09:15", []string{"{{product}}", "2027-01-03 09:15"}, nil, []change{
		{"09:15", "17:00", ""},
		{"2027-01-04", "2027-01-03", `expected "2027-01-04 {{any time}}", found "2027-01-03 09:15"`},
	}},
	{"{{product}} is the first row", list, "k3j4h5g6f7", "09:15", []string{"{{product}}"}, nil, []change{
		{"<!--end-->", jug, ""}, {"<!--top-->", jug, "in row 1, found it in row 2"},
	}},
	{"the list has two rows", list, "k3j4h5g6f7", "ago", []string{"Red cup"}, nil, []change{{"3.00", "4.00", ""}, {"<!--end-->", jug, "expected 2 rows"}}},
	{"exactly two rows show, both at 18.50", strings.Replace(list, "3.00", "18.50", 1), "k3j4h5g6f7", "ago", []string{"18.50"}, nil, []change{
		{"Red cup", "Jug", ""}, {"cup<td>18.50", "cup<td>3.00", `expected "18.50" in each of the 2 rows`}, {"<!--end-->", jug, "expected 2 rows"},
	}},
	{"{{product}} is the only task", cards, "Tasks", "Urgent", nil, nil, []change{
		{"Open", "Done", ""}, {"<!--more-->", "<div class=card><h3>Jug</h3><p>Done</p></div>", "expected 1 row in"},
	}},
	{"urgent stands under Labels", `<p>Added<p>urgent<div style=height:99px></div><div role=combobox>Labels</div><p id=l>urgent</p><p>Milestone`, "Labels", "Milestone", []string{"Labels", "urgent"}, nil, []change{
		{"<p>Added<p>urgent", "", ""}, {"<p id=l>urgent</p><p>Milestone", "<p>None<p>Milestone<p>urgent", `expected "urgent", found "None"`},
	}},
	{"the tickets show, without Teapot", `<div><div class=tool><p>Star<p>1</div><div class=tool><p>Watch<p>2</div></div><div id=all>` +
		`<div class=card><p>A<p>opened</div><div class=card><p>B<p>opened</div><div class=card><p>C<p>opened</div><div class=card><p>D<p>opened</div></div>`,
		"A", "D", nil, []string{"Teapot"}, []change{{"<p>A<", "<p>E<", ""}, {"id=all", "hidden", "expected a list"}}},
	{"these are the products", `<h1>Shop</h1><ul style=width:60px><li>Mug<li>Cup</ul><p>Bye`, "Mug", "Cup", nil, nil, []change{
		{"Bye", "So long", ""}, {"<li>Cup", "<li>Jug<li>Cup", `expected "Cup", found "Jug"`}, {"<li>Cup", "<li>Cup<li>Jug", `found "Jug"`},
	}},
	{"Teapot is not listed", strings.Replace(list, `value="Mug u11111111"`, "value=Teapot><p>Deleted Teapot</p", 1), "id", "ago", nil, []string{"Teapot"}, []change{
		{"<!--top-->", jug, ""},
		{"<table>", "<p>Teapot sale</p><table>", ""},
		{"<!--end-->", "<tr><td>1<td>Teapot<td>1<td>", `expected no "Teapot", found "Teapot" in the column "name"`},
		{"<table>", "<table hidden>", `expected "id"`},
	}},
	{"the list is empty", `<h1>Orders</h1><table><tr><th>name<th>price<!--rows--></table><footer>v1</footer>`, "name", "price", nil, nil, []change{
		{"v1", "v2", ""}, {"<!--rows-->", "<tr><td>Mug<td>1", `found "Mug"`},
	}},
	{"no error is shown", `<h1>Sign up</h1><p class=error>Beta</p><!--more-->`, "Sign", "Beta", nil, nil, []change{
		{"<!--more-->", "<p>News", ""}, {"<!--more-->", "<p class=error>Name is taken", `expected no error, found "Name is taken"`},
	}},
	{"{{product}} is open, and ticked as urgent", cards, "Tasks", "Urgent", []string{"{{product}}", "Open", "Urgent"}, nil, []change{
		{"<!--more-->", "<div class=card><h3>Jug</h3><p>Done</p></div>", ""},
		{"Open</p>", "Done</p></div><div class=card><h3>Jug</h3><p>Open</p>", `expected "Open"`},
		{" checked", "", `expected "ticked", found "not ticked"`},
	}},
	{"the name is Ann", `<label>Name <input value=Ann></label><label>Friend <input value=Bob></label>`, "Ann", "Ann", []string{"Ann"}, nil, []change{
		{"Bob", "Cy", ""}, {"Ann></label><label>Friend <input value=Bob", "Bob></label><label>Friend <input value=Ann", `found "Bob" in the field "Name"`},
	}},
	{"the order is due on 3 March 2027", `<p>Order #1042 is due 2027-03-03</p>`, "Order", "2027-03-03", nil, nil, []change{
		{"1042", "1043", ""}, {"03-03", "03-04", "2027-03-04"},
	}},
}

func TestFactsOutlastHarmlessChangeAndNameEachFault(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve("")
	defer site.Close()
	options := browsertest.Options()
	options.WatchesMessages = true
	b, err := browser.Open(t.Context(), options)
	check.Must(t, err)
	defer b.Close()
	pages := 0
	show := func(body string) fact.Scene {
		pages++
		site.Page(fmt.Sprint("/", pages), body)
		check.Must(t, b.Start(t.Context(), fmt.Sprint(site.URL, "/", pages)))
		check.Must(t, b.Settle(t.Context()))
		scene, err := b.Observe(t.Context())
		check.Must(t, err)
		return scene
	}
	t.Run("a row that the model did not see refutes an absence", func(t *testing.T) {
		scene := show(strings.Replace(list, "<!--end-->", "<tr><td>1<td><a href=#>Jug u33333333</a> — Draft<td>1<td>now", 1))
		box := scene.Page.Find("id", "")[0].Box.Union(scene.Page.Find("ago", "")[0].Box)
		if _, err := fact.Learn(fact.Claim{Statement: "it is gone", Boxes: []image.Rectangle{box}, Absent: []string{"Jug u33333333"}}, scene); !errors.Is(err, fact.ErrContradicted) {
			t.Errorf("found %v", err)
		}
	})
	t.Run("an older row that reads the same does not stand in for a new one", func(t *testing.T) {
		withJugs := func(n int, more string) fact.Scene {
			return show(strings.Replace(list, "<!--top-->", strings.Repeat(jug, n), 1) + more)
		}
		after := func(now fact.Scene, before ...fact.Scene) fact.Scene {
			for _, scene := range before {
				now.Before = append(now.Before, scene.Page)
			}
			return now
		}
		const veil = `<div style="position:fixed;inset:0;background:#0008"></div>`
		none, one, two, again, form := withJugs(0, ""), withJugs(1, ""), withJugs(2, ""), withJugs(1, ""), show(`<h1>New product</h1>`)
		renamed := show(strings.Replace(list, "<!--top-->", strings.Replace(jug, "Jug", "Pot", 1), 1))
		aged := show(strings.Replace(list, "<!--top-->", strings.Replace(jug, "just now", "1 minute ago", 1), 1))
		for name, c := range map[string]struct {
			recorded, added, dropped fact.Scene
			warning                  string
		}{
			"with an older row":      {recorded: after(two, one), added: after(one, none), dropped: after(one, again)},
			"that has aged":          {recorded: after(two, one), added: after(one, none), dropped: after(aged, one)},
			"as the first":           {recorded: after(one, none), added: after(two, one), dropped: after(one, again)},
			"behind its form":        {recorded: after(one, withJugs(0, veil)), added: after(two, withJugs(1, veil)), dropped: after(one, withJugs(1, veil))},
			"on another page":        {recorded: after(one, form, none), added: after(two, form, one), dropped: after(one, form, again)},
			"a task ago":             {recorded: after(one, again, none), added: after(one, again, none), dropped: after(one, again, again)},
			"by changing a row":      {recorded: after(one, renamed), added: after(one, again)},
			"where no list has been": {recorded: after(one, form), added: after(one, form), warning: "{{unique}}"},
		} {
			box := c.recorded.Page.Find("Jug", "")[0].Box
			lesson, err := fact.Learn(fact.Claim{Statement: "Jug is listed", Context: "add Jug", Words: []string{"Jug"}, Boxes: []image.Rectangle{box}}, c.recorded)
			if fault := lesson.Set.Confirm(c.added).Fault; err != nil || fault != "" || (lesson.Warning == "") != (c.warning == "") || !strings.Contains(lesson.Warning, c.warning) {
				t.Errorf("%s: %+v, %v, %s", name, lesson, err, fault)
			}
			if c.dropped.Page != nil && !strings.Contains(lesson.Set.Confirm(c.dropped).Fault, `expected one more "Jug"`) {
				t.Errorf("%s: an old row passes: %+v", name, lesson)
			}
		}
	})
	t.Run("the browser's own objection is a message at its field", func(t *testing.T) {
		submit := func(fields string) fact.Scene {
			defer b.ForgetHappenings(t.Context())
			scene := show(`<form onsubmit="return false">` + fields + `<button>Save</button></form>`)
			at := scene.Page.Find("Save", "")[0].Box.Min
			_, err := b.Look(t.Context())
			check.Must(t, err)
			click := action.Click{Point: action.Point{X: float64(at.X + 5), Y: float64(at.Y + 5)}, Button: "left", Count: 1}
			check.Must(t, b.Aim(t.Context(), []action.Action{click}))
			_, err = b.Do(t.Context(), click)
			check.Must(t, err)
			check.Must(t, b.Settle(t.Context()))
			scene, err = b.Observe(t.Context())
			check.Must(t, err)
			return scene
		}
		const words = "Please fill out this field."
		lesson, err := fact.Learn(fact.Claim{Statement: "a name is required", Words: []string{words}}, submit(`<label>Name <input required></label>`))
		if check.Must(t, err); lesson.Pixels {
			t.Errorf("it rests on pixels: %+v", lesson)
		}
		check.Words(t, lesson.Set.Confirm(submit(`<label>Name <input></label><label>City <input required></label>`)).Fault, `in the field "Name", found "`+words+`" in the field "City"`)
	})
	first := action.Variables{"unique": "u11111111", "product": "Mug u11111111"}
	second := action.Variables{"unique": "u22222222", "product": "Mug u22222222"}
	today := time.Date(2027, 1, 3, 12, 0, 0, 0, time.UTC)
	for _, e := range examples {
		scene := show(e.page)
		box := scene.Page.Find(e.from, "")[0].Box.Union(scene.Page.Find(e.to, "")[0].Box)
		claim := fact.Claim{
			Statement: first.Fill(e.statement), Absent: e.absent, Variables: first, Dates: fact.Dates(today),
			Boxes: []image.Rectangle{image.Rect(box.Min.X-45, box.Min.Y-6, box.Max.X+25, box.Max.Y+3)},
		}
		if strings.Contains(e.statement, "{{") {
			claim.Names = []string{"product"}
		}
		for _, words := range e.words {
			claim.Words = append(claim.Words, first.Fill(words))
		}
		lesson, err := fact.Learn(claim, scene)
		if err != nil || lesson.Pixels || lesson.Warning != "" {
			t.Errorf("%s: %+v, %v", e.statement, lesson, err)
			continue
		}
		// The next run has another name, and is on the next day.
		set := lesson.Set.Map(second.Fill).Map(fact.Dates(today.AddDate(0, 0, 1)).Fill)
		later := strings.NewReplacer("u11111111", "u22222222", "2027-01-03", "2027-01-04").Replace(e.page)
		for _, c := range e.changes {
			got := set.Confirm(show(strings.Replace(later, c.old, c.with, 1))).Fault
			if (got == "") != (c.fault == "") || !strings.Contains(got, c.fault) {
				t.Errorf("%s, with %q for %q: found %q, want %q\n%+v", e.statement, c.with, c.old, got, c.fault, lesson.Set)
			}
		}
	}
}

// sceneOf has a line for each text, 20 pixels under the last.
func sceneOf(texts ...string) fact.Scene {
	blocks, lines := []place.Block{{}}, []place.Line{}
	for i, text := range texts {
		box := image.Rect(0, 20*i, 100, 20*i+16)
		blocks = append(blocks, place.Block{Box: box})
		lines = append(lines, place.Line{Text: text, Words: []place.Word{{Text: text, Box: box}}, Box: box, Block: i + 1})
	}
	return fact.Scene{Page: place.NewPage(blocks, lines), Title: "Orders", Path: "/orders/17", Tabs: 1}
}

var firstLine = []image.Rectangle{image.Rect(0, 0, 100, 16)}

func TestWhatNoPictureShowsCountsWhereItCouldMatter(t *testing.T) {
	t.Parallel()
	goTo := func(path string) func(*fact.Scene) { return func(s *fact.Scene) { s.Path = path } }
	happen := func(events ...event.Event) func(*fact.Scene) { return func(s *fact.Scene) { s.Events = events } }
	saved := func(name string, size int) func(*fact.Scene) {
		return happen(event.Event{Kind: event.DownloadComplete, Subject: name, Value: name, Number: size})
	}
	refused := func(status int) func(*fact.Scene) {
		return happen(event.Event{Kind: event.SubmitFailed, Subject: "POST /orders/17", Status: status})
	}
	alert := func(text string) func(*fact.Scene) { return happen(event.Event{Kind: event.Alert, Subject: text}) }
	toast := func(s *fact.Scene) { s.Messages = []fact.Message{{Text: "Not saved", IsError: true, Floats: true}} }
	for _, c := range []struct {
		statement string
		boxes     []image.Rectangle
		was, now  func(*fact.Scene)
		fault     string
	}{
		{"the total is 5", firstLine, happen(), goTo("/other"), ""},
		{"the total is 5", firstLine, happen(), refused(200), "POST /orders/17 failed"},
		{"the total is 5", firstLine, happen(), alert("Oops"), "Oops"},
		{"the total is 5", firstLine, happen(), toast, "Not saved"},
		{"the total is 5", firstLine, refused(422), refused(403), "403"},
		{"the URL is an order's", nil, happen(), goTo("/orders/18"), ""},
		{"wir sind auf /orders/17", nil, happen(), goTo("/orders/18"), `expected the address "/orders/17", found "/orders/18"`},
		{"the page title is Orders", nil, happen(), func(s *fact.Scene) { s.Title = "Error" }, `found "Error"`},
		{"the export was downloaded", nil, saved("2027-01-03.csv", 9), saved("2027-01-04.csv", 900), ""},
		{"the export was downloaded", nil, saved("a.csv", 9), saved("a.csv", 0), "empty download"},
		{"the export was downloaded", nil, saved("a.csv", 9), happen(), `expected the download "a.csv"`},
		{"it thanks", nil, alert("Thanks"), alert("Sorry"), `found the alert dialog "Sorry"`},
	} {
		was, now := sceneOf("Total 5"), sceneOf("Total 5")
		c.was(&was)
		c.now(&now)
		lesson, err := fact.Learn(fact.Claim{Statement: c.statement, Boxes: c.boxes}, was)
		if got := lesson.Set.Confirm(now).Fault; err != nil || lesson.Pixels || (got == "") != (c.fault == "") || !strings.Contains(got, c.fault) {
			t.Errorf("%s: found %q, want %q; %+v, %v", c.statement, got, c.fault, lesson, err)
		}
	}
}

func TestALessonHoldsNowAndNotWithoutItsEvidence(t *testing.T) {
	t.Parallel()
	_, err := fact.Learn(fact.Claim{Statement: "the total is 5", Boxes: firstLine, Words: []string{"Total 5"}}, sceneOf("Total 6"))
	if !errors.Is(err, fact.ErrContradicted) {
		t.Errorf("a misread figure gave %v", err)
	}
	_, err = fact.Learn(fact.Claim{Statement: "it shows {{id}}", Boxes: firstLine, Variables: action.Variables{"id": "A-17"}}, sceneOf("Order B-2"))
	if !errors.Is(err, fact.ErrContradicted) {
		t.Errorf("a value that does not show gave %v", err)
	}
	lesson, err := fact.Learn(fact.Claim{Statement: "it is saved", Boxes: firstLine}, sceneOf("Saved", "Drafts", "Saved"))
	if err != nil || lesson.Set.Confirm(sceneOf("Drafts", "Saved")).Fault == "" {
		t.Errorf("a twin stands in for the evidence: %+v, %v", lesson, err)
	}
	for _, claim := range []fact.Claim{
		{Statement: "all is well"},
		{Statement: "it is red", Boxes: firstLine, Look: true},
		{Statement: "the logo shows", Boxes: []image.Rectangle{image.Rect(200, 200, 300, 300)}},
		{Statement: "the chart peaks", Boxes: firstLine, Words: []string{"March"}},
	} {
		if lesson, err := fact.Learn(claim, sceneOf("Sales")); err != nil || !lesson.Pixels {
			t.Errorf("%q needs no pixels: %+v, %v", claim.Statement, lesson, err)
		}
	}
}

func TestFactsFollowTheValuesThatTheStatementNames(t *testing.T) {
	t.Parallel()
	was := action.Variables{"unique": "u11111111", "a": "Mug", "name": "Mug", "n": "1"}
	now := action.Variables{"unique": "u22222222", "a": "Mug", "name": "Jug", "n": "32"}
	for _, c := range []struct {
		statement, name string
		words           []string
		was, now        string
	}{
		{"it is number {{n}}", "n", []string{"{{n}}"}, "Issue #1", "Issue #32"},
		{"order {{n}} has 1 item", "n", []string{"Order {{n}}", "1 item"}, "Order 1\n1 item", "Order 32\n1 item"},
		{"the count is {{n}}", "n", []string{"{{n}} entry"}, "1 entry", "32 entries"},
		{"it is closed", "", []string{"Closed"}, "Closed #1", "Closed #32"},
		{"it shows Ku11111111", "unique", []string{"Ku11111111"}, "Ku11111111", "Ku22222222"},
		{"it shows Mug", "name", []string{"Mug"}, "Mug", "Jug"},
	} {
		claim := fact.Claim{Statement: c.statement, Names: []string{c.name}, Words: c.words, Variables: was, Boxes: []image.Rectangle{image.Rect(0, 0, 100, 40)}}
		lesson, err := fact.Learn(claim, sceneOf(strings.Split(c.was, "\n")...))
		set := lesson.Set.Map(now.Fill)
		if fault := set.Confirm(sceneOf(strings.Split(c.now, "\n")...)).Fault; err != nil || fault != "" {
			t.Errorf("%s: %s, %v", c.statement, fault, err)
		}
		if c.name != "" && set.Confirm(sceneOf(strings.Split(c.was, "\n")...)).Fault == "" {
			t.Errorf("%s holds of the old value: %+v", c.statement, lesson.Set)
		}
	}
}
