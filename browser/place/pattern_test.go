package place

import "testing"

func TestAPatternKeepsFiguresAndWhatTheHintNames(t *testing.T) {
	for _, c := range []struct{ text, hint, want string }{
		{"Total 1,218.50 EUR for 250g, size 10x20", "", "Total 1,218.50 EUR for 250g, size 10x20"},
		{"Order 17 (#4), k3j4h5g6f7 and A-1001", "", "Order {{any id}} (#{{any id}}), {{any id}} and {{any id}}"},
		{"Order 17 is A-1001", "order 17 is a-1001", "Order 17 is A-1001"},
		{"Order 18.50", "", "Order 18.50"},
		{"mug-u12345678", "Mug u12345678", "mug-u12345678"},
		{"Sun, Jan 3, 2027 at 9:15 pm, 2 hours ago, v1.2.3", "", "{{any time}}, {{any time}}, v1.2.3"},
		{"2027-03-03 and 2027-01-03T09:15:00Z", "due on March 3", "2027-03-03 and {{any time}}"},
	} {
		if got := Lasting(Line{Text: c.text}, c.hint); got != c.want || !Matches(got, c.text) {
			t.Errorf("%q with the hint %q is %q, want %q", c.text, c.hint, got, c.want)
		}
	}
}

func TestAWildcardMatchesOnlyItsOwnKind(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"{{any id}}", "undefined", false},
		{"{{any time}}", "Invalid Date", false},
		{"{{any number}} items", "1 item", true},
		{"{{any number}} items", "NaN items", false},
		{"{{any more}}Saved{{any more}}", "Done. Saved (twice)", true},
		{"{{any more}}saved", "Not saved", false},
		{"a.* {{any id}}", "abc 12", false},
	} {
		if Matches(c.pattern, c.text) != c.want {
			t.Errorf("%q matching %q is not %t", c.pattern, c.text, c.want)
		}
	}
}

func TestWordsAreNoPartOfALongerWordOrFigure(t *testing.T) {
	for words, want := range map[string]bool{"ann's  TOTAL": true, "18.50": true, "8.50": false, "18": false, "50": false, "SO-100": false, "": false} {
		if Contains("Ann’s total: 18.50. SO-1001", words) != want {
			t.Errorf("finding %q is not %t", words, want)
		}
	}
}
