package model

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/fovea-agent/fovea/history"
)

const (
	bytesPerToken = 4
	// typicalOutputTokens is a decision and a little reasoning.
	typicalOutputTokens = 400
	// cacheWriteFactor is what OpenAI and Anthropic charge for a token written to the cache, over a plain one.
	cacheWriteFactor = 1.25
)

// Prices are dollars per million tokens.
type Prices struct {
	Input  float64 `json:"input"`
	Cached float64 `json:"cached"`
	// CacheWrite is 1.25 times Input if it is 0.
	CacheWrite float64 `json:"cache_write"`
	Output     float64 `json:"output"`
}

// ParsePrices reads "IN,CACHED,OUT", or "IN,OUT" where cached tokens cost as much as others.
func ParsePrices(text string) (*Prices, error) {
	malformed := fmt.Errorf("cannot read the prices %q: give IN,CACHED,OUT or IN,OUT in dollars per million tokens, such as 1,0.05,5", text)
	var amounts []float64
	for field := range strings.SplitSeq(text, ",") {
		amount, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0) {
			return nil, malformed
		}
		amounts = append(amounts, amount)
	}
	switch len(amounts) {
	case 2:
		return &Prices{Input: amounts[0], Cached: amounts[0], Output: amounts[1]}, nil
	case 3:
		return &Prices{Input: amounts[0], Cached: amounts[1], Output: amounts[2]}, nil
	}
	return nil, malformed
}

// dollars returns nil if p is nil.
func (p *Prices) dollars(u history.Usage) *float64 {
	if p == nil {
		return nil
	}
	plain := max(u.InputTokens-u.CachedTokens-u.CacheWriteTokens, 0)
	return new((float64(plain)*p.Input +
		float64(u.CachedTokens)*p.Cached +
		float64(u.CacheWriteTokens)*cmp.Or(p.CacheWrite, cacheWriteFactor*p.Input) +
		float64(u.OutputTokens)*p.Output) / 1e6)
}

// Estimate returns what q is likely to take if nothing is read from the provider's cache, so
// that a caller can stop before a budget is passed. Dollars is nil when prices are unknown.
func (c *Client) Estimate(q Question) history.Usage {
	stable := len(q.Instructions) + len(q.Schema)
	for _, text := range q.Stable {
		stable += len(text)
	}
	usage := history.Usage{InputTokens: ceilDiv(stable, bytesPerToken), OutputTokens: typicalOutputTokens}
	if c.negotiate(q).cache != noMarks {
		usage.CacheWriteTokens = usage.InputTokens
	}
	for _, part := range q.Tail {
		usage.InputTokens += ceilDiv(len(part.Text), bytesPerToken)
		if part.Picture != nil {
			usage.InputTokens += c.pictureTokens(part.Picture.Size)
		}
	}
	usage.Dollars = c.Profile().Prices.dollars(usage)
	return usage
}

// pictureTokens returns the input tokens that a picture of this size takes.
func (c *Client) pictureTokens(size image.Point) int {
	patches := ceilDiv(size.X, c.traits.Patch) * ceilDiv(size.Y, c.traits.Patch)
	return int(math.Round(float64(patches) * c.traits.TokensPerPatch))
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

// reportedCost returns the dollars in OpenRouter's usage object. Other providers give a cost other shapes.
func reportedCost(usage string) *float64 {
	if cost := gjson.Get(usage, "cost"); cost.Type == gjson.Number && cost.Num >= 0 {
		return &cost.Num
	}
	return nil
}

// charge returns what one attempt at q cost.
func (c *Client) charge(q Question, result outcome) history.Usage {
	if result.usage == nil {
		if result.answered {
			return c.Estimate(q) // An endpoint that reports no usage must not escape a budget.
		}
		return history.Usage{}
	}
	usage := *result.usage
	if usage.Dollars == nil || c.config.Prices != nil {
		usage.Dollars = c.Profile().Prices.dollars(usage)
	}
	return usage
}
