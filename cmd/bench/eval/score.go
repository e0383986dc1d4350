package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/cmd/bench/tokens"
	"github.com/fovea-agent/fovea/history"
)

// score prints the totals and the failures of each suite and seed in a folder.
func score(w io.Writer, dir string) error {
	results, err := readResults(dir)
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return fmt.Errorf("%s holds no results: name the -out folder of an evaluation", dir)
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Task, b.Task) })
	groups := map[string][]result{}
	for _, r := range results {
		title := fmt.Sprintf("%s, seed %d", r.Suite, r.Seed)
		groups[title] = append(groups[title], r)
	}
	for _, title := range slices.Sorted(maps.Keys(groups)) {
		if _, err := fmt.Fprintf(w, "%s: %s\n", title, summary(groups[title])); err != nil {
			return err
		}
	}
	return nil
}

func summary(results []result) string {
	count := func(holds func(result) bool) (n int) {
		for _, r := range results {
			if holds(r) {
				n++
			}
		}
		return n
	}
	var b strings.Builder
	passed := count(func(r result) bool { return r.Passed })
	fmt.Fprintf(&b, "%d of %d passed (%.1f%%)\n", passed, len(results), 100*float64(passed)/float64(len(results)))
	fmt.Fprintf(&b, "false successes: %d\n", count(func(r result) bool { return r.FalseSuccess }))
	if count(func(r result) bool { return r.Reward != nil || r.Unfinished }) > 0 {
		fmt.Fprintf(&b, "false successes on a page that never ended: %d\n", count(func(r result) bool { return r.FalseSuccess && r.Unfinished }))
		fmt.Fprintf(&b, "full reward: %d\n", count(func(r result) bool { return r.Reward != nil && *r.Reward >= 1 }))
	}
	fmt.Fprintf(&b, "browser or endpoint errors: %d\n", count(func(r result) bool { return r.Status == history.Errored }))

	var calls int
	var used history.Usage
	var spent tokens.Spending
	for _, r := range results {
		calls, used = calls+r.ModelCalls, used.Plus(r.Usage)
		if r.Counted != nil {
			spent = spent.Plus(*r.Counted)
		}
	}
	fmt.Fprintf(&b, "model calls: %d; tokens: %d in (%d cached), %d out\n", calls, used.InputTokens, used.CachedTokens, used.OutputTokens)
	if counted := count(func(r result) bool { return r.Counted != nil }); counted > 0 {
		fmt.Fprintf(&b, "counted in %d attempts: %d tokens in (%d uncached), %d out\n", counted, spent.Input, spent.Uncached, spent.Output)
	}
	for _, r := range results {
		if !r.Passed {
			fmt.Fprintf(&b, "\n%s\n  task: %q\n  fovea: %q\n  %s\n", r, r.Text, cmp.Or(r.Reason, r.Answer), r.RunDir)
		}
	}
	return b.String()
}
