package fact_test

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/fact/facttest"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const list, jug = facttest.List, facttest.Jug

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
	t.Run("a row that is deleted does not take all others with it", func(t *testing.T) {
		before, after := show(strings.Replace(list, "<!--top-->", jug, 1)), show(list)
		head, _, _ := strings.Cut(list, "<!--top-->")
		emptied := show(head + "<tr><td colspan=4>No records</table>")
		after.Before, emptied.Before = []*place.Page{before.Page}, []*place.Page{before.Page}
		box := after.Page.Find("id", "")[0].Box.Union(after.Page.Find("ago", "")[0].Box)
		lesson, err := fact.Learn(fact.Claim{Statement: "Jug is gone", Context: "delete Jug", Boxes: []image.Rectangle{box}, Absent: []string{"Jug"}}, after)
		check.Must(t, err)
		check.Words(t, lesson.Set.Confirm(emptied).Fault, "the other 2 rows gone too")
	})
	t.Run("a switch that the model judged by its looks rests on its state", func(t *testing.T) {
		const form = `<input type=checkbox id=a hidden checked><label for=a>active</label>`
		on := show(form)
		claim := fact.Claim{Statement: "the active switch is on", Look: true, Words: []string{"active"}, Boxes: []image.Rectangle{on.Page.Find("active", "")[0].Box}}
		lesson, err := fact.Learn(claim, on)
		if check.Must(t, err); lesson.Pixels {
			t.Errorf("it rests on pixels: %+v", lesson)
		}
		check.Words(t, lesson.Set.Confirm(show(strings.Replace(form, " checked", "", 1))).Fault, `found "not ticked"`)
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
	for _, e := range facttest.Examples {
		scene := show(e.Page)
		lesson, err := fact.Learn(e.Claim(scene.Page), scene)
		if err != nil || lesson.Pixels || lesson.Warning != "" {
			t.Errorf("%s: %+v, %v", e.Statement, lesson, err)
			continue
		}
		for _, c := range e.Changes {
			got := facttest.Later(lesson.Set).Confirm(show(e.Changed(c))).Fault
			if (got == "") != (c.Fault == "") || !strings.Contains(got, c.Fault) {
				t.Errorf("%s, with %q for %q: found %q, want %q\n%+v", e.Statement, c.With, c.Old, got, c.Fault, lesson.Set)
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
