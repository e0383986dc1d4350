package main

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/fovea-agent/fovea/cmd/bench/verdicts"
)

// sitesPerCore keeps a core busy while most sites wait for a timer.
const sitesPerCore = 4

// simulate does the sites of the given seeds, or else the first 300. It uses the library, not the binary.
func (b *bench) simulate(ctx context.Context, given ...string) error {
	var seeds []uint64
	for _, text := range given {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return fmt.Errorf("%q is no seed: give a number", text)
		}
		seeds = append(seeds, seed)
	}
	for len(given) == 0 && len(seeds) < b.times(300) {
		seeds = append(seeds, uint64(len(seeds))+1)
	}
	start, wrong := time.Now(), 0
	var results []verdicts.Result
	err := verdicts.Simulate(ctx, seeds, sitesPerCore*runtime.GOMAXPROCS(0), func(r verdicts.Result) {
		results = append(results, r)
		if len(r.Findings) > 0 {
			wrong++
			fmt.Println(r)
		}
	})
	columns := []string{"job", "sites", "endings", "with nothing stored"}
	for _, fault := range verdicts.Faults {
		columns = append(columns, "sites with "+string(fault))
	}
	header(columns...)
	for _, job := range []verdicts.Job{verdicts.Run, verdicts.Test, verdicts.Fill} {
		row(tallyOf(job, results)...)
	}
	fmt.Printf("\n%d sites in %.0f s.\n", len(results), time.Since(start).Seconds())
	if err == nil && wrong > 0 {
		err = fmt.Errorf("%d sites had a wrong ending; `go run ./cmd/bench verdicts SEED` does one again", wrong)
	}
	return err
}

func tallyOf(job verdicts.Job, results []verdicts.Result) []string {
	var sites, endings, unstored int
	faulty := map[verdicts.Fault]int{}
	for _, r := range results {
		if r.Job != job {
			continue
		}
		sites, endings, unstored = sites+1, endings+r.Endings, unstored+r.Unstored
		for _, fault := range verdicts.Faults {
			if slices.ContainsFunc(r.Findings, func(f verdicts.Finding) bool { return f.Fault == fault }) {
				faulty[fault]++
			}
		}
	}
	cells := []string{string(job), strconv.Itoa(sites), strconv.Itoa(endings), strconv.Itoa(unstored)}
	for _, fault := range verdicts.Faults {
		cells = append(cells, strconv.Itoa(faulty[fault]))
	}
	return cells
}
