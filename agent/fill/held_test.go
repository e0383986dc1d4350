package fill

import (
	"strings"
	"testing"
)

func TestAFormerChoiceIsKeptOnlyIfChoosingItPutsItBack(t *testing.T) {
	for _, c := range []struct{ before, after, chosen, want string }{
		{"Basic", "Gold", "Gold", "Basic"},
		{"", "Gold", "Gold", ""},
		{"Basic", "", "", "Basic"},
		{"Basic|5 a month", "Gold|9 a month", "gold", "Basic"},
		{"Ann|Lee", "Bo|Birch", "Bo Birch", "Ann Lee"},
		{"Red", "Red|Blue", "Blue", "lost"},
		{"Red|Green", "", "", "lost"},
		{"Labels", "Labels", "bug", "lost"},
		{"", "", "bug", "lost"},
	} {
		parts := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '|' }) }
		got, ok := formerChoice(parts(c.before), parts(c.after), c.chosen)
		if ok != (c.want != "lost") || ok && got != c.want {
			t.Errorf("%+v gives %q, %t", c, got, ok)
		}
	}
}
