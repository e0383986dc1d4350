package fill_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

var people = []string{"Ann Lee", "Bo Birch", "Cy Cedar"}

// register is a site with a record for each of people, and a way for the model to open the nth.
type register struct {
	// item is a record's entry in the list, with NAME, LAST, FIRST and N in it, and form is its page.
	item, form, start string
	open              func(site string, n int) turn
	// learnedRows is how many rows the model must do, and isNew means that each row adds a record.
	learnedRows int
	isNew       bool
}

const noteForm = `<form method=post action=/save/N><label>Note <input name=note style="--x:300;--y:300"></label>
	<button style="--x:300;--y:400">Save</button></form>`

func clickItem(_ string, n int) turn { return turn{modeltest.Click(50, float64(70+50*n))} }

func (r register) serve(t *testing.T) *fixture {
	worded := func(text string, n int) string {
		first, last, _ := strings.Cut(people[n], " ")
		return strings.NewReplacer("NAME", people[n], "FIRST", first, "LAST", last, "TOP", strconv.Itoa(50+50*n), "/N", "/"+string(rune('a'+n)), "ID", strconv.Itoa(n+1)).Replace(text)
	}
	site := sitetest.Serve("")
	t.Cleanup(site.Close)
	site.Mux.HandleFunc("/list", func(w http.ResponseWriter, request *http.Request) {
		page := `<form><input name=q aria-label=Search style="--x:300;--y:0"></form><a href=/record/a style="--x:600;--y:0">New note</a><table>`
		for n, name := range people {
			if q := request.FormValue("q"); q == "" {
				page += "<tr>" + worded(r.item, n)
			} else if q == name {
				page += "<tr>" + worded(strings.ReplaceAll(r.item, "TOP", "50"), n)
			}
		}
		site.Write(w, page+"</table>")
	})
	for n := range people {
		site.Page(worded("/record/N", n), worded(r.form+noteForm, n))
		site.Page(worded("/record/ID", n), worded(r.form+noteForm, n))
		site.Mux.HandleFunc(worded("/save/N", n), func(w http.ResponseWriter, request *http.Request) {
			site.Record(fmt.Sprint(n, "=", request.FormValue("note")))
			site.Write(w, "<p class=success>Saved.")
		})
	}
	d := newFixture(t, filltest.Options{}, func(request modeltest.Request) modeltest.Reply {
		n, _ := strconv.Atoi(regexp.MustCompile(`note(\d)`).FindStringSubmatch(request.Text())[1])
		opening := r.open(site.URL, n)
		switch at := filltest.Turn(request) - 1; {
		case at < len(opening):
			return modeltest.Decide(opening[at])
		case at == len(opening):
			save := modeltest.Click(350, 420)
			save.Effect = action.Submit
			return modeltest.Decide(action.Type{Point: &action.Point{X: 350, Y: 320}, Text: "{{Note}}", Replace: true}, save)
		}
		return modeltest.Decide(action.Done{Success: true, Unused: []string{"Name"}})
	})
	path := filepath.Join(t.TempDir(), "notes.csv")
	err := os.WriteFile(path, []byte("Name,Note\nAnn Lee,note0\nBo Birch,note1\nCy Cedar,note2\n"), 0o600)
	if err == nil {
		d.job.Sheet, err = sheet.Read(path, sheet.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	d.job.Config.URL, d.register = site.URL+cmp.Or(r.start, "/list"), site
	return d
}

func TestNoRowGoesIntoAnotherRowsRecord(t *testing.T) {
	const link = `<td><a href=/record/N style="--x:0;--y:TOP">`
	visit := func(site string, n int) turn { return turn{action.Goto{URL: fmt.Sprint(site, "/record/", n+1)}} }
	for name, r := range map[string]register{
		"a list that shows nothing of the row": {item: link + `Open</a><td>Record ID`, open: clickItem, learnedRows: 3},
		"an address":                           {open: visit, learnedRows: 3},
		"a start page that is the first row's": {start: "/record/a", form: `<h1>NAME</h1>`, learnedRows: 3, open: func(site string, n int) turn {
			return visit(site, n)[:min(n, 1)]
		}},
		"a search whose hit is named by the key": {item: link + `NAME</a>`, learnedRows: 1, open: func(string, int) turn {
			return turn{action.Type{Point: &action.Point{X: 350, Y: 20}, Text: "{{Name}}", Enter: true}, modeltest.Click(50, 70)}
		}},
		"a list that turns the name round": {item: link + `LAST, FIRST</a>`, form: `<h1>LAST FIRST</h1>`, open: clickItem, learnedRows: 1},
		"the same item for every row":      {item: link + `Board ID</a>`, learnedRows: 2, isNew: true, open: func(site string, _ int) turn { return clickItem(site, 0) }},
	} {
		t.Run(name, func(t *testing.T) {
			d := r.serve(t)
			result, _ := d.fill("saved saved saved")
			want := []string{"0=note0", "1=note1", "2=note2"}
			if r.isNew {
				want = []string{"0=note0", "0=note1", "0=note2"}
			}
			if got := d.register.Recorded(); !slices.Equal(got, want) {
				t.Errorf("the site saved %q, want %q", got, want)
			}
			learned := 0
			for n := range people {
				if slices.ContainsFunc(d.asked, func(text string) bool { return strings.Contains(text, fmt.Sprint("note", n)) }) {
					learned++
				}
			}
			if learned != r.learnedRows {
				t.Errorf("the model did %d rows in %d calls, want %d rows", learned, result.ModelCalls, r.learnedRows)
			}
		})
	}
}

func TestARecipeStoredWithoutItsChoiceOpensNoOtherRowsRecord(t *testing.T) {
	d := register{item: `<td><a href=/record/N style="--x:0;--y:TOP">NAME</a>`, open: clickItem}.serve(t)
	whole := d.job
	d.job.Ledger.Rows, _ = journal.ParseRange("1")
	if _, err := fill.Run(t.Context(), d.job); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(d.job.Config.Out, "learned.json")
	learned, err := os.ReadFile(path)
	older := regexp.MustCompile(`,"choice":\{.*?\]\}`).ReplaceAll(learned, nil)
	if err != nil || len(older) == len(learned) || os.WriteFile(path, older, 0o600) != nil {
		t.Fatalf("no choice was taken out of %s: %v", learned, err)
	}
	d.job = whole
	d.fill("saved saved saved")
	if got, want := d.register.Recorded(), []string{"0=note0", "1=note1", "2=note2"}; !slices.Equal(got, want) {
		t.Errorf("the site saved %q, want %q", got, want)
	}
}

func TestANewFolderAddsNoNoteToARecordAgain(t *testing.T) {
	d := register{item: `<td><a href=/record/N style="--x:0;--y:TOP">NAME</a>`, form: `<h1>NAME</h1>`, open: clickItem}.serve(t)
	result, _ := d.fill("saved saved saved")
	d.job.Config.Out = t.TempDir()
	d.fill("saved saved saved")
	if got := d.register.Recorded(); len(got) != len(people) || result.Undo != "" {
		t.Errorf("the site saved %q, and the undo sheet is %q", got, result.Undo)
	}
}
