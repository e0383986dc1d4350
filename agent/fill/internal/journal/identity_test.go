package journal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
)

func TestAChangedSheetResumesRightly(t *testing.T) {
	t.Parallel()
	const head = "Name,Email,City / "
	for _, c := range []struct {
		name, before, after, key string
		// sent is what the second run sends, and statuses are its results.
		sent, statuses string
	}{
		{"sorted and extended", people, head + "Di,di@x,Oslo / Cy,cy@x,Bern / Bob,bob@x,Rome / Ann,ann@x,Oslo", "", "Di,di@x,Oslo", "saved / saved / saved / saved"},
		{"columns reordered", people, "city,Name,Email / Oslo,Ann,ann@x / Rome,Bob,bob@x", "", "", "saved / saved"},
		{"column added", people, "Name,Age,Email,City / Ann,3,ann@x,Oslo / Bob,4,bob@x,Rome / Cy,5,cy@x,Bern / Di,6,di@x,Oslo", "", "Di,6,di@x,Oslo", "saved / saved / saved / saved"},
		{"column removed", people, "Name,City / Ann,Oslo / Bob,Rome / Cy,Bern", "", "", "saved / saved / saved"},
		{"all columns renamed", people, "Who,Mail,Town / Ann,ann@x,Oslo / Bob,bob@x,Rome / Cy,cy@x,Bern", "", "", "saved / saved / saved"},
		{"a renamed column still tells rows apart", people, "Name,Mail,City / Ann,other@x,Oslo / Ann,ann@x,Oslo / Bob,bob@x,Rome / Cy,cy@x,Bern", "", "Ann,other@x,Oslo", "saved / saved / saved / saved"},
		{"one column for another", people, "Name,Phone,City / Ann,1,Oslo / Di,2,Lima", "", "Di,2,Lima", "pending / saved"},
		{"edited and sorted", people, head + "Cy,cy@x,Bern / Ann,ann@x,Oslo / Bob,bobby@x,Rome", "", "", "saved / saved / pending"},
		{"rewritten in its place", people, head + "Ann,ann@x,Oslo / Robert,rob@x,Roma / Cy,cy@x,Bern / Di,di@x,Oslo", "", "", "saved / pending / saved / pending"},
		{"edited in a single column", "Code / a / b / c", "Code / a / B / c", "", "", "saved / pending / saved"},
		{"every row reformatted", people, head + "ANN,ANN@X,Oslo / BOB,BOB@X,Rome / CY,CY@X,Bern", "", "", "pending / pending / pending"},
		{"an unknown row edited", head + "Ann,lost,Oslo", head + "Ann,ann@x,Oslo", "", "", "pending"},
		{"a rejected row corrected", head + "Ann,ann@x,Oslo / Bob,bad,Oslo", head + "Ann,ann@x,Oslo / Bob,bob@x,Oslo", "", "Bob,bob@x,Oslo", "saved / saved"},
		{"only the corrected row is left", "A,B,C,D / Ann,ann@x,Oslo,yes / Bob,bad,Oslo,yes", "A,B,C,D / Bob,bob@x,Oslo,yes", "A", "Bob,bob@x,Oslo,yes", "saved"},
		{"moved and wholly rewritten", people, head + "Robert,rob@x,Roma / Cy,cy@x,Bern / Ann,ann@x,Oslo", "", "", "pending / saved / saved"},
		{"the next batch without a key", head + "Ann,ann@x,Oslo / Bob,bob@x,Oslo", head + "Di,di@x,Oslo / Ed,ed@x,Oslo / Flo,flo@x,Oslo", "", "Di,di@x,Oslo / Ed,ed@x,Oslo / Flo,flo@x,Oslo", "saved / saved / saved"},
		{"the next batch, with an old row", people, head + "Cy,cy@x,Bern / Di,di@x,Lima", "", "Di,di@x,Lima", "saved / saved"},
		{"the next batch, with an edit", people, head + "Di,di@x,Lima / Robert,BOB@x,Lima", "", "Di,di@x,Lima", "saved / pending"},
		{"the next batch, with one column that tells", "Name,Plan / Ann,Gold / Bob,Gold", "Name,Plan / Anne,Gold", "", "", "pending"},
		{"zeros dropped from every row", "Zip,Phone / 01,030 / 02,040", "Zip,Phone / 1,30 / 2,40", "", "", "pending / pending"},
		{"the next batch", people, head + "Di,di@x,Lima / Ed,ed@x,Oslo", "Email", "Di,di@x,Lima / Ed,ed@x,Oslo", "saved / saved"},
		{"a key knows a rewritten row", people, head + "Robert,bob@x,Roma", "email", "", "pending"},
		{"a key knows a look-alike", people, head + "Ann,ann2@x,Oslo", "Email", "Ann,ann2@x,Oslo", "saved"},
		{"a key outlasts one column for another", people, "Name,Email,Age / Ann,ann@x,3", "Email", "", "saved"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir, o := t.TempDir(), Options{Key: c.key}
			send(t, open(t, dir, c.before, o))
			wantSent(t, dir, c.after, o, c.sent)
			wantColumn(t, wantSent(t, dir, c.after, o, "").Results, sheet.StatusColumn, c.statuses)
		})
	}
}

func TestAnEditStaysHeldThroughMoreEditsUntilItIsAskedFor(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	send(t, open(t, dir, people, Options{}))
	wantSent(t, dir, "Name,Email,City / Ann,ann@x,Oslo / Bob,bob@y,Rome / Cy,cy@x,Bern", Options{}, "")
	const drifted = "Name,Email,City / Rob,bob@y,Rome / Ann,ann@x,Oslo / Cy,cy@x,Bern"
	tally := wantSent(t, dir, drifted, Options{Retry: true, Resend: Resend{Unknown: true, Duplicates: true}}, "")
	if wantWords(t, column(t, tally.Results, "fovea_reason"), "--resend edited"); tally.Unsaved != 1 {
		t.Errorf("a held row is no shortfall: %+v", tally)
	}
	wantSent(t, dir, drifted, Options{Resend: Resend{Edited: true}}, "Rob,bob@y,Rome")
	wantSent(t, dir, drifted, Options{Resend: Resend{Edited: true}}, "")
}

func TestRowsThatMayBeEditsAskForAKeyAndAreSentWithOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	send(t, open(t, dir, people, Options{}))
	const next = "Name,Email,City / Ann,ann2@x,Oslo / Di,di@x,Rome / Bob,bob@x,Roma"
	l := open(t, dir, next, Options{})
	wantWords(t, strings.Join(l.Notes(), " "), "3 rows", "--key")
	_, tally := send(t, l)
	wantWords(t, column(t, tally.Results, "fovea_reason"), "--key")
	wantSent(t, dir, next, Options{Key: "Email"}, "Ann,ann2@x,Oslo / Di,di@x,Rome")
	wantSent(t, dir, next, Options{}, "")
}

func TestARowThatStoodBesideTheMissingOnesIsSent(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first, _ := ParseRange("1")
	send(t, open(t, dir, people, Options{Rows: first}))
	wantSent(t, dir, "Name,Email,City / Bob,bob@x,Rome / Cy,cy@x,Bern", Options{}, "Bob,bob@x,Rome / Cy,cy@x,Bern")
	wantSent(t, dir, "Name,Email,City / Bob,bob@x,Rome / Cy,cy@x,Bern / Anne,anne@x,Oslo", Options{}, "")
}

func TestAKeyThatASentRowLackedCannotClearItsEdit(t *testing.T) {
	t.Parallel()
	for _, before := range []string{"Name / Ann", "Name,Email / Ann,"} {
		dir := t.TempDir()
		send(t, open(t, dir, before, Options{}))
		wantSent(t, dir, "Name,Email / Anne,ann@x", Options{Key: "Email"}, "")
	}
}

func TestOnlyTheFirstOfEqualRowsIsSentUnasked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const rows = "Item / mug / cup / mug / mug"
	l := open(t, dir, rows, Options{})
	wantWords(t, strings.Join(l.Notes(), " "), "line 4 repeats line 2, line 5 repeats line 2", "--resend duplicates")
	if sent, tally := send(t, l); sent != "mug / cup" || tally.Pending != 2 || tally.Unsaved != 2 {
		t.Errorf("sent %q: %+v", sent, tally)
	}
	wantSent(t, dir, "Item / cup / mug", Options{}, "")
	wantSent(t, dir, rows, Options{Resend: Resend{Duplicates: true}}, "mug / mug")
	wantSent(t, dir, rows+" / mug", Options{Resend: Resend{Duplicates: true}}, "mug")
	keyed := t.TempDir()
	wantSent(t, keyed, rows, Options{Key: "Item"}, "mug / cup")
	wantSent(t, keyed, "Item / mug / mug / pot", Options{Key: "Item"}, "pot")
}

func TestABadKeyNamesItsLines(t *testing.T) {
	t.Parallel()
	const rows = "Name,Email / Ann,a / Bob, / Cy,a"
	wantRefusal(t, t.TempDir(), rows, Options{Key: "Email"}, "line 3 has none, line 4 repeats line 2")
	wantRefusal(t, t.TempDir(), rows, Options{Key: "Mail"}, `no column "Mail"`, "Name, Email")
}

// Between runs, which are killed at any moment, the sheet and the split change in any way.
func TestNoPersonIsSentTwiceOrForgottenWhateverHappens(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		random, state := rand.New(rand.NewPCG(seed, 7)), t.TempDir()
		type person struct {
			cells     map[string]string
			mayBeHeld bool
			sends     int
		}
		columns, o := []string{"Name", "Email", "City", "Plan"}, Options{Key: []string{"", "Email"}[seed%2], StateDir: state}
		var persons []*person
		edited := false
		text := func() string {
			lines := []string{strings.Join(columns, ",")}
			for _, p := range persons {
				var cells []string
				for _, name := range columns {
					cells = append(cells, p.cells[name])
				}
				lines = append(lines, strings.Join(cells, ","))
			}
			return strings.Join(lines, " / ")
		}
		for round := range 12 {
			n := fmt.Sprint(round)
			persons = append(persons, &person{cells: map[string]string{"Name": "n" + n, "Email": "e" + n, "City": "c" + n, "Plan": "basic", "Age": n}})
			switch p := persons[random.IntN(len(persons))]; random.IntN(4) {
			case 0:
				p.cells[[]string{"Name", "City"}[random.IntN(2)]] += "'"
				p.mayBeHeld, edited = true, true
			case 1:
				columns = append(slices.DeleteFunc(columns, func(name string) bool { return name == "Age" }), "Age")
			}
			if edited && o.Key == "" { // A sent row may be missing, and then any new one may be its edit.
				persons[len(persons)-1].mayBeHeld = true
			}
			random.Shuffle(len(persons), func(i, j int) { persons[i], persons[j] = persons[j], persons[i] })
			random.Shuffle(len(columns), func(i, j int) { columns[i], columns[j] = columns[j], columns[i] })
			o.Shard.Count = 1 + random.IntN(3)
			o.Shard.Index = 1 + random.IntN(o.Shard.Count)
			if round == 11 {
				o.Shard = shard.Shard{}
			}
			l := open(t, DefaultDir(table(text()), o), text(), o)
			for _, row := range l.Todo() {
				must(t, l.Sending(row))
				if persons[row.Number-1].sends++; round < 11 && random.IntN(4) == 0 {
					break
				}
				must(t, l.Finish(row, Outcome{Status: Saved}))
			}
			kill(t, l)
		}
		for _, p := range persons {
			if p.sends > 1 || p.sends == 0 && !p.mayBeHeld {
				t.Errorf("seed %d: %v was sent %d times", seed, p.cells, p.sends)
			}
		}
	}
}
