package form

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyAClockMayMoveWhileAPersonDecides(t *testing.T) {
	for _, c := range []struct {
		was, is string
		holds   bool
	}{
		{"Total 10", "Total 10", true},
		{"Total 10", "Total 11", false},
		{"Total 10.00", "Total 10.01", false},
		{"Pay Ada", "Pay Bob", false},
		{"Held for 10:02", "Held for 9:55", true},
		{"It is 09:59:58", "It is 10:00:05", true},
		{"Expires in 8 seconds", "Expires in 1 second", true},
		{"Departs 10:30", "Departs 14:00", false},
		{"10 seats, held for 5:00", "11 seats, held for 4:55", false},
	} {
		if got := new(Drift).Holds([]string{c.was}, []string{c.is}, 7*time.Second); got != c.holds {
			t.Errorf("%q became %q, and Holds is %v", c.was, c.is, got)
		}
	}
	if new(Drift).Holds([]string{"Total 10"}, []string{"Total 10", "Fee 5"}, 0) {
		t.Error("a new line is a change")
	}
}

func TestTextThatKeepsChangingIsNamedBeforeItIsLetChange(t *testing.T) {
	page := func(total, offer string) []string { return []string{"Total " + total, "Offer: " + offer} }
	var d Drift
	for _, offers := range [][2]string{{"mugs", "hats"}, {"pens", "caps"}} {
		if len(d.Restless(page("10", offers[0]))) > 0 || d.Holds(page("10", offers[0]), page("10", offers[1]), 0) {
			t.Fatalf("the change %q was let through", offers)
		}
	}
	if got := d.Restless(page("10", "bags")); !slices.Equal(got, []string{"Offer: bags"}) {
		t.Errorf("the restless lines are %q", got)
	}
	if other := d; other.Holds(page("10", "bags"), page("9500", "ties"), 0) {
		t.Error("the total changed with the offer")
	}
	if !d.Holds(page("10", "bags"), page("10", "ties"), 0) || d.Holds(page("10", "ties"), page("10", "mugs"), 0) {
		t.Error("the offer is to be let change for one approval")
	}
}
