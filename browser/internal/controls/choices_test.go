package controls

import (
	"strings"
	"testing"
)

func TestOnlyAPlainMatchStandsForALabel(t *testing.T) {
	for _, c := range []struct{ label, choices, want string }{
		{"priority::high", "priority low|priority high", "priority high"},
		{"Full time", "Full-time|Part-time", "Full-time"},
		{"Level 2", "Level 2: Objective data|Level 20: All", "Level 2: Objective data"},
		{"US Dollar", "USD - US Dollar|AUD - Australian Dollar", "USD - US Dollar"},
		{"Paris", "Paris (France)|Paris (Texas)", ""},
		{"Blue mug", "Blue mug XL", ""},
		{"Active", "Inactive|Not active", ""},
		{"Austria", "Australia", ""},
		{"C", "C++|C#", ""},
		{"15", "1.5|-15|150|15%", ""},
		{"-", "None|--", ""},
	} {
		var choices []choice
		for label := range strings.SplitSeq(c.choices, "|") {
			choices = append(choices, choice{Label: label})
		}
		if got, isNear := plainMatch(choices, c.label); isNear != (c.want != "") || isNear && got.Label != c.want {
			t.Errorf("%q among %s = %q, %t; want %q", c.label, c.choices, got.Label, isNear, c.want)
		}
	}
}
