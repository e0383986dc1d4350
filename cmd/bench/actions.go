package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/baseline"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

//go:embed pages/controls.html
var controls string

// move is one turn of the tour. One without a name only prepares the next.
type move struct {
	name string
	action.Action
}

// tour uses every action that needs no person, and ends where it began.
func tour(site string) []move {
	at := func(x, y float64) action.Point { return action.Point{X: x, Y: y} }
	list := action.Box{X: 600, Y: 100, W: 400, H: 300}
	return []move{
		{"", pressGo},
		{"click", pressGo},
		{"hover", action.Hover{Point: at(100, 470)}},
		{"scroll", action.Scroll{Point: at(800, 300), DY: 300}},
		{"type 15 characters", action.Type{Point: new(at(100, 120)), Text: "ada@example.com", Replace: true}},
		{"type 1,000 characters", action.Type{Point: new(at(100, 170)), Text: strings.Repeat("plain text", 100), Replace: true}},
		{"key", action.Key{Keys: "F2"}},
		{"select", action.Select{Point: at(100, 220), Option: "Beech"}},
		{"set", action.Set{Point: at(100, 270), Checked: true}},
		{"upload", action.Upload{Point: at(40, 310), File: "note.txt"}},
		{"drag a slider", action.Drag{Point: at(100, 370), ToX: 180, ToY: 370}},
		{"drag and drop", action.Drag{Point: at(20, 560), ToX: 100, ToY: 670}},
		{"", modeltest.Click(100, 420)},
		{"dialog", action.Dialog{Accept: true}},
		{"find", action.Find{Text: "Item 250", Nth: 1}},
		{"zoom", action.Zoom{Box: list}},
		{"copy", action.Copy{Box: list, What: "links", Whole: true}},
		{"collect", action.Collect{Items: []string{"one"}}},
		{"wait 0.1 s", action.Wait{Seconds: 0.1}},
		{"goto", action.Goto{URL: site + "/?clicks=1"}},
		{"back", action.Back{}},
		{"forward", action.Forward{}},
		{"reload", action.Reload{}},
		{"goto in a new tab", action.Goto{URL: site, NewTab: true}},
		{"tab", action.Tab{Index: 1}},
		{"close_tab", action.CloseTab{Index: 1}},
	}
}

func (b *bench) actions(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "note.txt")
	if err := os.WriteFile(file, []byte("a note"), 0o600); err != nil {
		return err
	}
	site := sitetest.Serve(sitetest.Plain + controls)
	defer site.Close()
	moves := tour(site.URL)
	turns := len(moves) * b.times(15)
	gaps, err := b.drive(ctx, site.URL, func(n int, _ modeltest.Request) modeltest.Reply {
		if n == turns {
			return modeltest.Decide(succeed)
		}
		return modeltest.Decide(moves[n%len(moves)].Action)
	}, "--file", file)
	if err != nil {
		return err
	}
	samples := make([][]time.Duration, len(moves))
	for n, gap := range gaps[1:] {
		samples[n%len(moves)] = append(samples[n%len(moves)], gap)
	}
	click := slices.IndexFunc(moves, func(m move) bool { return m.name == "click" })
	header("Action", "Step", "Against a click")
	for i, m := range moves {
		if m.name != "" {
			row(m.name, millis(median(samples[i])), ratio(median(samples[i]), median(samples[click])))
		}
	}
	load, err := bareLoad(ctx, site.URL, b.times(15))
	fmt.Printf("\nA bare load of this page, with no capture, takes %s.\n", millis(load))
	return err
}

// bareLoad is what a navigation needs of the page itself.
func bareLoad(ctx context.Context, address string, times int) (time.Duration, error) {
	bare, err := baseline.Open(ctx, address)
	if err != nil {
		return 0, err
	}
	var loads []time.Duration
	for n := 0; n < times && err == nil; n++ {
		began := time.Now()
		err = bare.Load(ctx, fmt.Sprintf("%s/?clicks=%d", address, n))
		loads = append(loads, time.Since(began))
	}
	return median(loads), errors.Join(err, bare.Close())
}
