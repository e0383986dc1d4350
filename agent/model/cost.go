package model

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

const (
	bytesPerToken = 4
	// typicalOutputTokens is a decision and a little reasoning.
	typicalOutputTokens = 400
	// cacheWriteFactor is what OpenAI charges for a token written to the cache, over a plain one.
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
	if c.currentDialect().cacheMarks {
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

// wireUsage is the usage object of either API.
type wireUsage struct {
	Input         int          `json:"input_tokens"`
	InputDetails  tokenDetails `json:"input_tokens_details"`
	Output        int          `json:"output_tokens"`
	OutputDetails tokenDetails `json:"output_tokens_details"`

	Prompt            int          `json:"prompt_tokens"`
	PromptDetails     tokenDetails `json:"prompt_tokens_details"`
	Completion        int          `json:"completion_tokens"`
	CompletionDetails tokenDetails `json:"completion_tokens_details"`

	Total int `json:"total_tokens"`
	// Cost is a number of dollars at OpenRouter. Other providers give it other shapes.
	Cost any `json:"cost"`
}

type tokenDetails struct {
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	Reasoning  int `json:"reasoning_tokens"`
}

// charge returns what one attempt at q cost.
func (c *Client) charge(q Question, result outcome) history.Usage {
	wire := result.usage
	if wire == nil {
		if result.answered {
			return c.Estimate(q) // An endpoint that reports no usage must not escape a budget.
		}
		return history.Usage{}
	}
	in := cmp.Or(wire.InputDetails, wire.PromptDetails)
	usage := history.Usage{
		InputTokens:      cmp.Or(wire.Input, wire.Prompt),
		CachedTokens:     in.Cached,
		CacheWriteTokens: in.CacheWrite,
		ReasoningTokens:  cmp.Or(wire.OutputDetails, wire.CompletionDetails).Reasoning,
	}
	// Thinking that shows only in the total is still charged as output.
	usage.OutputTokens = max(wire.Output, wire.Completion, wire.Total-usage.InputTokens)
	usage.Dollars = c.Profile().Prices.dollars(usage)
	if reported, ok := wire.Cost.(float64); ok && reported >= 0 && c.config.Prices == nil {
		usage.Dollars = &reported
	}
	return usage
}
