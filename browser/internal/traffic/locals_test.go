package traffic

import "testing"

func TestWhichSideARequestComesFrom(t *testing.T) {
	for name, c := range map[string]struct {
		caller
		want   side
		isSure bool
	}{
		"a local page that names itself":       {caller{localSide, publicSide, localSide, false}, localSide, true},
		"a local page's public style sheet":    {caller{publicSide, localSide, localSide, false}, localSide, true},
		"a public page without a referrer":     {caller{unknownSide, publicSide, publicSide, false}, publicSide, true},
		"a public page in a sandbox":           {caller{unknownSide, unknownSide, publicSide, false}, publicSide, true},
		"a public page that has just come":     {caller{unknownSide, localSide, publicSide, false}, localSide, false},
		"a public page that has tried to go":   {caller{unknownSide, publicSide, localSide, false}, publicSide, false},
		"a public page's service worker":       {caller{publicSide, unknownSide, unknownSide, false}, publicSide, true},
		"a service worker that names no owner": {caller{}, unknownSide, true},
		"a frame that is not known yet":        {caller{isEarly: true}, unknownSide, false},
	} {
		if got, isSure := c.side(); got != c.want || isSure != c.isSure {
			t.Errorf("%s: side = %v, %v", name, got, isSure)
		}
	}
}
