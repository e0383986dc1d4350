package fact_test

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
)

func TestSumsOfAValueThatWasRead(t *testing.T) {
	read := action.Variables{"count": "7 items", "price": "$18.50", "range": "1 to 20", "big": "1,200"}
	for statement, want := range map[string]string{
		"there is One more than {{count}}":   "there is 8",
		"it is 10 fewer than {{count}} now":  "it is -3 now",
		"{{price}} minus 0.6, in all":        "17.90, in all",
		"it is {{count}} + 0.25.":            "it is 7.25.",
		"it is more than {{count}}":          "it is more than {{count}}",
		"it is 1,000 more than {{count}}":    "it is 1,000 more than {{count}}",
		"it is {{count}} plus 1,000":         "it is {{count}} plus 1,000",
		"it is {{price}} plus 10%":           "it is {{price}} plus 10%",
		"one more than {{range}}":            "one more than {{range}}",
		"one more than {{big}}":              "one more than {{big}}",
		"one more than {{somethingUnknown}}": "one more than {{somethingUnknown}}",
	} {
		if named, results := fact.Sums(statement, read); results.Fill(named) != want {
			t.Errorf("%q comes to %q with %v, want %q", statement, named, results, want)
		}
	}
}
