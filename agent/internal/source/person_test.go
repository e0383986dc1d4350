package source

import (
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestAPersonsOwnWordsAreNotTakenForRead(t *testing.T) {
	link := func(words string) []action.Sighting {
		return []action.Sighting{{Target: action.Target{Words: words}, Wording: action.Wording{Label: words}}}
	}
	for name, c := range map[string]struct {
		text    string
		targets []action.Sighting
		want    string
	}{
		"an id":                     {text: "A-1001", want: "A-1001"},
		"a code":                    {text: "WELCOME", want: "WELCOME"},
		"a name after its caption":  {text: "Mary Moss", want: "Mary Moss"},
		"a name that merely shows":  {text: "Silver Lake"},
		"a link with an earlier id": {targets: link("Cancel A-1001"), want: "A-1001"},
		"a link with a price":       {targets: link("Heron Lodge $1420")},
	} {
		var s Tracker
		s.Begin(1, nil)
		s.Note(screen(1, "http://shop.test/", "Order A-1001 is placed", "Use WELCOME next time", "Clerk: Mary Moss", "Cabins on Silver Lake", "From $1420 a week"))
		var got string
		for _, r := range s.OfPerson(action.Type{Text: c.text}, c.targets) {
			got += r.Value
		}
		if got != c.want {
			t.Errorf("%s: %q was read, want %q", name, got, c.want)
		}
	}
}
