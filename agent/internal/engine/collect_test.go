package engine

import (
	"strings"
	"testing"
)

func TestOnlyWhatWasCollectedAlreadyIsLeftOut(t *testing.T) {
	for _, c := range []struct{ what, known, items, added string }{
		{"", "a", "a b b", "b"},
		{"links", "a", "b a b", "b"},
		{"table", "", "head a a", "head a a"},
		{"table", "head a", "head a a b", "a b"},
		{"text", "", "1 ann 2 ann", "1 ann 2 ann"},
		{"text", "1 ann 2 ann", "3 ann 4 ann", "3 ann 4 ann"},
		{"text", "1 ann 2 ann", "2 ann 3 ann", "3 ann"},
		{"text", "1 ann 2 ann 3", "1 ann", ""},
	} {
		if got := strings.Join(newItems(strings.Fields(c.known), strings.Fields(c.items), c.what), " "); got != c.added {
			t.Errorf("%q %q after %q adds %q, want %q", c.what, c.items, c.known, got, c.added)
		}
	}
}
