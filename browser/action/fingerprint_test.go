package action

import (
	"reflect"
	"testing"
)

func TestVariablesAreNamedOnlyWhereTheyStandWhole(t *testing.T) {
	vars := Variables{"first": "Ada", "full": "Ada King", "n": "100", "short": "of", "word": "PASS", "city": "東京都"}.WithOrigin("http://localhost:80/shop")
	for text, want := range map[string]string{
		"Ada King, Ada of Adams": "{{full}}, {{first}} of Adams",
		"100 of 1000":            "{{n}} of 1000",
		"{{PASS}} PASS":          "{{PASS}} {{word}}",
		"http://localhost:80/a http://localhost:8080": "{{url}}/a http://localhost:8080",
		"東京都に行く":                                      "{{city}}に行く",
	} {
		if got := vars.Name(text); got != want || vars.Fill(got) != text {
			t.Errorf("%q became %q, and then %q; want %q", text, got, vars.Fill(got), want)
		}
	}
}

func TestAMovedActionKeepsTheRestAndReadsBack(t *testing.T) {
	to := []Point{{7, 8}, {9, 10}}
	for _, c := range []struct{ from, want Action }{
		{Upload{Point{1, 2}, Naming{}, "cv.pdf"}, Upload{Point{7, 8}, Naming{}, "cv.pdf"}},
		{Type{Point: &Point{1, 2}, Text: "a", Effect: Submit}, Type{Point: &Point{7, 8}, Text: "a", Effect: Submit}},
		{Drag{Point{1, 2}, Naming{}, 3, 4, nil, 0}, Drag{Point{7, 8}, Naming{}, 9, 10, nil, 0}},
		{Scroll{Point{1, 2}, Naming{}, 0, 300}, Scroll{Point{1, 2}, Naming{}, 0, 300}},
		{Key{"ctrl+p", 0, 0, NoEffect}, Key{"ctrl+p", 0, 0, NoEffect}},
	} {
		got, err := Unmarshal(Marshal(WithPoints(c.from, to[:len(Points(c.from))])))
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v became %+v (%v), want %+v", c.from, got, err, c.want)
		}
	}
}
