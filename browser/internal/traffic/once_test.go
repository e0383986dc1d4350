package traffic

import "testing"

func TestWhenNothingOfASubmitHasLeft(t *testing.T) {
	for script, want := range map[string]bool{
		"submit | 0 POST /save name=Ada":                                   true,
		"submit | 200 POST /wip name=Ada blur | 0 POST /save name=Ada":     true,
		`submit | 200 POST /t {"event":"clicked"} | 0 POST /save name=Ada`: true,
		"enter | 0 PUT /me name=Ada":                                       true,
		"submit | 201 POST /save name=Ada | 0 POST /mail name=Ada":         false,
		"submit | 502 POST /save name=Ada | 0 POST /save name=Ada":         false,
		"enter | 200 PUT /me name=Ada | 0 PUT /me city=Oslo":               false,
	} {
		all := history(t, script)
		for _, w := range all {
			w.failedUnheld = w.first.Status == 0
		}
		if noneLeft(all) != want {
			t.Errorf("%s: want %t", script, want)
		}
	}
}
