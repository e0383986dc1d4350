package main

import (
	"cmp"
	"context"
	"os"

	"github.com/fovea-agent/fovea/cmd/bench/tokens"
)

// tally is what the evaluation itself counted of an attempt, if it was asked to.
type tally struct {
	Counted *tokens.Spending `json:"counted,omitempty"`
	// CountError is why Counted is missing. The verdict stands without it.
	CountError string `json:"count_error,omitempty"`
}

// startCount returns the flags that send one attempt's requests through a counter, and what ends it.
func (o options) startCount(ctx context.Context) (foveaFlags []string, end func() tally) {
	if o.countAt == "" {
		return nil, func() tally { return tally{} }
	}
	proxy := tokens.Proxy{BaseURL: o.countAt, Key: cmp.Or(os.Getenv("FOVEA_API_KEY"), os.Getenv("OPENAI_API_KEY"))}
	endpoint := proxy.Serve(ctx)
	return []string{"--base-url", endpoint.URL}, func() tally {
		endpoint.Close()
		spent, err := proxy.Total()
		if err != nil {
			return tally{CountError: err.Error()}
		}
		return tally{Counted: &spent}
	}
}
