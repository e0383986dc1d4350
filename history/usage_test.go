package history

import "testing"

func TestUsageAddsUpAndReadsWell(t *testing.T) {
	priced := Usage{InputTokens: 6200, CachedTokens: 4550, OutputTokens: 155, Dollars: new(0.00255)}
	unpriced := Usage{InputTokens: 100, OutputTokens: 5}
	for _, c := range []struct {
		sum  Usage
		want string
	}{
		{Usage{}.Plus(Usage{}), "no tokens used"},
		{Usage{}.Plus(priced).Plus(priced).Plus(Usage{}), "12,400 tokens in (9,100 cached), 310 out, $0.0051"},
		{priced.Plus(unpriced).Plus(priced), "12,500 tokens in (9,100 cached), 315 out, cost unknown"},
		{Usage{InputTokens: 2_000_000, Dollars: new(2.5)}, "2,000,000 tokens in, 0 out, $2.50"},
	} {
		if got := c.sum.String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
