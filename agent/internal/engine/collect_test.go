package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// listed is a copy of the words of a text, one below the other from a row on, and in elements from a number on.
func listed(what, text string, row, element int) collection {
	c := collection{what: what}
	for i, word := range strings.Fields(text) {
		c.Items = append(c.Items, browser.CopiedItem{Text: word, Top: 30 * (row + i), Element: element + i, IsHead: word == "head"})
	}
	c.Document, c.Address, c.Words = "first", "/list", element+len(text)
	return c
}

func TestOnlyWhatWasCollectedAlreadyIsLeftOut(t *testing.T) {
	scrolled := func(*collection) {}
	pressed := func(c *collection) { c.Presses, c.Words = 1, -1 }
	reloaded := func(c *collection) { c.Document = "second" }
	linked := func(c *collection) { c.Document, c.Address = "second", "/list?2" }
	for name, c := range map[string]struct {
		before, now collection
		since       func(*collection)
		added       string
	}{
		"a model's own":                  {listed("", "a", 0, 1), listed("", "a b b", 0, 1), linked, "b"},
		"links":                          {listed("links", "a", 0, 1), listed("links", "b a b", 0, 1), linked, "b"},
		"a page that begins as one ends": {listed("text", "a b", 0, 1), listed("text", "b c", 0, 1), linked, "b c"},
		"a page that is all the same":    {listed("text", "a b c", 0, 1), listed("text", "a b c", 0, 1), linked, "a b c"},
		"a row of an earlier page":       {listed("table", "head a b", 0, 1), listed("table", "head a c", 0, 1), linked, "a c"},
		"a page in the same elements":    {listed("table", "head a b c", 0, 1), listed("table", "head a b d", 0, 1), pressed, "a b d"},
		"a like value of another record": {listed("text", "price 9", 0, 1), listed("text", "price 9", 0, 1), pressed, "price 9"},
		"like rows drawn anew":           {listed("text", "a b c", 0, 1), listed("text", "a b c", 0, 9), pressed, "a b c"},
		"copied twice":                   {listed("text", "a a b", 0, 1), listed("text", "a a b", 0, 1), scrolled, ""},
		"copied after a vain press":      {listed("text", "a a b", 0, 1), listed("text", "a a b", 0, 1), pressed, ""},
		"copied after a reload":          {listed("table", "a a b", 0, 1), listed("table", "a a b", 0, 1), reloaded, ""},
		"grown":                          {listed("table", "a b", 0, 1), listed("table", "a b b a", 0, 1), pressed, "b a"},
		"grown below a new banner":       {listed("text", "a b", 0, 1), listed("text", "a b c", 2, 1), pressed, "c"},
		"grown and drawn anew":           {listed("text", "a b more", 0, 1), listed("text", "a b b c more", 0, 9), pressed, "b c more"},
		"grown by a link":                {listed("text", "a b", 0, 1), listed("text", "a b a", 0, 1), linked, "a"},
		"sorted":                         {listed("table", "a b c", 0, 1), listed("table", "c b a", 0, 9), pressed, ""},
		"changed by itself":              {listed("table", "a b c", 0, 1), listed("table", "a x c", 0, 1), scrolled, "x"},
		"scrolled":                       {listed("text", "a b c", 0, 1), listed("text", "b c b", 1, 2), scrolled, "b"},
		"scrolled to a like line":        {listed("text", "a b", 0, 1), listed("text", "b c", 2, 3), scrolled, "b c"},
		"scrolled in used elements":      {listed("text", "a b c", 0, 1), listed("text", "c c d", 2, 1), scrolled, "c d"},
		"moved without scrolling":        {listed("text", "a b c", 0, 1), listed("text", "b c d", 0, 9), scrolled, "d"},
	} {
		c.since(&c.now)
		if got := strings.Join(newItems([]collection{c.before}, c.now), " "); got != c.added {
			t.Errorf("%s: adds %q, want %q", name, got, c.added)
		}
	}
}

func TestEqualDataOfAnotherPageIsKeptAndAnOverlapIsNot(t *testing.T) {
	const pages = `<script>const pages = [['Ann', 'Bob', 'Cy'], ['Cy', 'Bob', 'Di']], page = Number(location.search.slice(1))
		const rows = (names) => '<tr><th>Name' + names.map((name) => '<tr><td>' + name).join('')
		const lines = (names) => names.map((name) => '<li>' + name).join('')</script>`
	const both = "Ann Bob Cy Cy Bob Di"
	for name, c := range map[string]struct{ what, list, draw, next, want string }{
		"lines, by a link":    {"text", "ul", "lines", `location.search = 1`, both},
		"rows, by a script":   {"table", "table", "rows", `list.innerHTML = rows(pages[1])`, "Name " + both},
		"lines that grow":     {"text", "ul", "lines", `list.innerHTML = lines(pages.flat())`, both},
		"rows that only stay": {"table", "table", "rows", `this.textContent = 'No more'`, "Name Ann Bob Cy"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, pages+`<button style="--x:0;--y:0" onclick="`+c.next+`">Next</button>
				<`+c.list+` id=list style="--x:0;--y:100; height:auto"></`+c.list+`><script>list.innerHTML = `+c.draw+`(pages[page])</script>`)
			copyAll := decide(action.Copy{Box: action.Box{X: 0, Y: 90, W: 400, H: 400}, What: c.what})
			f.play(copyAll, decide(press), copyAll, copyAll, decide(succeed))
			if f.wantEnding(history.Success, ""); !slices.Equal(f.result.Collected, strings.Fields(c.want)) {
				t.Errorf("collected %q, want %s", f.result.Collected, c.want)
			}
		})
	}
}
