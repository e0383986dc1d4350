package history

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Usage counts tokens and dollars. Cached and written tokens are part of InputTokens, and
// reasoning tokens are part of OutputTokens.
type Usage struct {
	InputTokens      int `json:"input_tokens"`
	CachedTokens     int `json:"cached_tokens"`
	CacheWriteTokens int `json:"cache_write_tokens"`
	OutputTokens     int `json:"output_tokens"`
	ReasoningTokens  int `json:"reasoning_tokens"`
	// Dollars is nil when a price is unknown.
	Dollars *float64 `json:"cost_usd"`
}

// Plus returns the sum of u and v. The zero Usage adds nothing; apart from that, one
// unknown price makes the price of the sum unknown.
func (u Usage) Plus(v Usage) Usage {
	switch {
	case u == Usage{}:
		return v
	case v == Usage{}:
		return u
	}
	sum := Usage{
		InputTokens:      u.InputTokens + v.InputTokens,
		CachedTokens:     u.CachedTokens + v.CachedTokens,
		CacheWriteTokens: u.CacheWriteTokens + v.CacheWriteTokens,
		OutputTokens:     u.OutputTokens + v.OutputTokens,
		ReasoningTokens:  u.ReasoningTokens + v.ReasoningTokens,
	}
	if u.Dollars != nil && v.Dollars != nil {
		sum.Dollars = new(*u.Dollars + *v.Dollars)
	}
	return sum
}

// Since returns what has been added to a running total, which was once earlier.
func (u Usage) Since(earlier Usage) Usage {
	if u == earlier {
		return Usage{}
	}
	negated := Usage{-earlier.InputTokens, -earlier.CachedTokens, -earlier.CacheWriteTokens, -earlier.OutputTokens, -earlier.ReasoningTokens, nil}
	if earlier.Dollars != nil {
		negated.Dollars = new(-*earlier.Dollars)
	}
	return u.Plus(negated)
}

// KnownDollars returns Dollars, or 0 if a price is unknown.
func (u Usage) KnownDollars() float64 {
	if u.Dollars == nil {
		return 0
	}
	return *u.Dollars
}

// HasTokens reports whether a model has read or written anything.
func (u Usage) HasTokens() bool { return u.InputTokens > 0 || u.OutputTokens > 0 }

// String describes u for people: "12,400 tokens in (9,100 cached), 310 out, $0.0051".
func (u Usage) String() string {
	if !u.HasTokens() {
		return "no tokens used"
	}
	grouped := message.NewPrinter(language.English)
	cached := ""
	if u.CachedTokens > 0 {
		cached = grouped.Sprintf(" (%d cached)", u.CachedTokens)
	}
	return grouped.Sprintf("%d tokens in%s, %d out, %s", u.InputTokens, cached, u.OutputTokens, u.cost())
}

func (u Usage) cost() string {
	switch {
	case u.Dollars == nil:
		return "cost unknown"
	case *u.Dollars < 1:
		return fmt.Sprintf("$%.4f", *u.Dollars)
	default:
		return fmt.Sprintf("$%.2f", *u.Dollars)
	}
}
