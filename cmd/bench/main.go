// Command bench measures the built fovea binary, with a scripted model that answers at once. It
// proves speed and plumbing, and says nothing of how well a model does a task.
//
//	go run ./cmd/bench [-fovea PATH] [-scale FACTOR] [-chart FILE] [BENCHMARK...]
//	go run ./cmd/bench verdicts SEED...
//
// One part needs a real model, and so runs only by name. It compares fovea's calls and tokens with
// Midscene's:
//
//	go run ./cmd/bench cost -tool fovea|midscene -base-url URL -model NAME [TASK...]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

type benchmark struct {
	name, title string
	run         func(*bench, context.Context) error
}

var benchmarks = []benchmark{
	{"step", "A click step against a bare click and capture", (*bench).step},
	{"start", "Start to first request against a bare launch and capture", (*bench).start},
	{"actions", "Each action against a click step", (*bench).actions},
	{"settle", "Stale pictures, and pages that never rest", (*bench).settle},
	{"long", "Memory, request size and the report of a long run", (*bench).long},
	{"faults", "A kill, crash or outage at a random moment", (*bench).faults},
	{"replay", "A replayed step against a bare click and capture", (*bench).replay},
	{"mutations", "Replays on pages that have changed", (*bench).mutations},
	{"mcp", "A click through MCP against the same step in run", (*bench).mcp},
	{"ui", "A step under the page, with a viewer, against the same step in run", (*bench).benchUI},
	{"fill", "A sheet into a ten-field form", (*bench).fill},
	{"kills", "A fill that is killed and resumed", (*bench).kills},
	{"wizard", "A wizard that is killed, resumed and settled", (*bench).wizard},
	{"updates", "An update that is killed, resumed and undone", (*bench).updates},
	{"verdicts", "Endings against the records of generated sites", func(b *bench, ctx context.Context) error { return b.simulate(ctx) }},
	{"scale", "Tests on 1 to 16 workers, with a model that takes 2 s", (*bench).workers},
	{"shards", "Four shards of test and of fill, merged", (*bench).shards},
	{"peers", "The same flows through Playwright MCP, Midscene and Magnitude", (*bench).peers},
	{"suite", "A frozen suite against the same tests written by hand for Playwright", (*bench).suite},
	{"sheet", "A learned sheet against a hand-written Playwright loop", (*bench).sheet},
}

type bench struct {
	binary string
	scale  float64
	chart  string
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "fovea", "bin/fovea", "the binary to measure")
	flag.Float64Var(&b.scale, "scale", 1, "multiplies every number of repeats")
	flag.StringVar(&b.chart, "chart", "", "an SVG file for the chart of the scale benchmark")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.runNamed(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) runNamed(ctx context.Context, names []string) error {
	if len(names) > 0 && names[0] == "cost" {
		return b.cost(ctx, names[1:])
	}
	if len(names) > 1 && names[0] == "verdicts" && strings.ContainsAny(names[1], "0123456789") {
		return b.simulate(ctx, names[1:]...)
	}
	var known []string
	for _, each := range benchmarks {
		known = append(known, each.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no benchmark %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	for _, each := range benchmarks {
		if len(names) == 0 || slices.Contains(names, each.name) {
			fmt.Printf("\n## %s\n", each.title)
			if err := each.run(b, ctx); err != nil {
				return fmt.Errorf("%s: %w", each.name, err)
			}
		}
	}
	return nil
}

// times scales a number of repeats.
func (b *bench) times(n int) int { return max(1, int(float64(n)*b.scale)) }

func header(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println(strings.Repeat("|-", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func median[T int | time.Duration](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func ratio[T int | time.Duration](a, b T) string { return fmt.Sprintf("%.2fx", float64(a)/float64(b)) }
