package journal

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/shard"
)

const orders = "Order,Customer,Item / A,Ann,Mug / B,Bob,Cup / A,,Pot / C,bad,Jar / C,bad,Lid"

// forms lists the lines of each row of Todo.
func forms(l *Journal) string {
	var all []string
	for _, row := range l.Todo() {
		var items []string
		for _, line := range row.Members() {
			items = append(items, line.Cells[2])
		}
		all = append(all, strings.Join(items, "+"))
	}
	return strings.Join(all, " ")
}

func wantForms(t *testing.T, dir, text string, o Options, want string) Tally {
	t.Helper()
	o.Group = "order"
	l := open(t, dir, text, o)
	if got := forms(l); got != want {
		t.Fatalf("of %q the forms are %q, want %q", text, got, want)
	}
	_, tally := send(t, l)
	return tally
}

func TestAGroupIsSentWholeAndOnce(t *testing.T) {
	dir := t.TempDir()
	third, _ := ParseRange("3")
	wantForms(t, dir, orders, Options{Rows: third, Key: "Order"}, "Mug+Pot")
	tally := wantForms(t, dir, orders, Options{}, "Cup Jar+Lid")
	wantColumn(t, tally.Results, "fovea_status", "saved / saved / saved / rejected / rejected")
	wantColumn(t, tally.Results, "fovea_collected", "No. of A / No. of B / No. of A /  / ")
	wantRefusal(t, dir, orders, Options{}, `--group "Order"`)

	// One corrected line brings its group along. A line that is added to a saved group waits.
	changed := strings.Replace(orders, "C,bad,Jar", "C,Cy,Jar", 1) + " / B,Bob,Tray"
	tally = wantForms(t, dir, changed, Options{}, "Jar+Lid")
	wantWords(t, column(t, tally.Results, "fovea_reason"), "its group is sent whole, and line 3")
	if tally.Unsaved != 1 {
		t.Errorf("%d rows are unsaved, want 1", tally.Unsaved)
	}
	wantForms(t, dir, changed, Options{Resend: Resend{Edited: true}}, "Tray")
}

func TestAHeldLineHoldsItsGroup(t *testing.T) {
	const twice = "Order,Customer,Item / A,Ann,Mug / A,Ann,Mug / B,Bob,Cup"
	dir := t.TempDir()
	wantForms(t, dir, twice, Options{}, "Cup")
	wantForms(t, dir, twice, Options{Resend: Resend{Duplicates: true}}, "Mug+Mug")
	wantRefusal(t, t.TempDir(), "Order,Item / A,Mug / ,Pot", Options{Group: "Order"}, "empty on line 3")
	wantRefusal(t, t.TempDir(), orders, Options{Group: "Invoice"}, "--group", "no column")
}

func TestShardsKeepGroupsWhole(t *testing.T) {
	for count := 2; count <= 5; count++ {
		var got []string
		for index := 1; index <= count; index++ {
			l := open(t, t.TempDir(), orders, Options{Group: "Order", Shard: shard.Shard{Index: index, Count: count}})
			got = append(got, strings.Fields(forms(l))...)
			send(t, l)
		}
		if wantWords(t, strings.Join(got, " "), "Mug+Pot", "Cup", "Jar+Lid"); len(got) != 3 {
			t.Errorf("%d shards send %q", count, got)
		}
	}
}
