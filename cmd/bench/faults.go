package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

//go:embed pages/order.html
var orderPage string

// hangLimit is far more than any run of the order page may take.
const hangLimit = 90 * time.Second

// faultRun is one run that orders from a site, and what a fault can do to it.
type faultRun struct {
	*session
	site      *sitetest.Site
	siteFails atomic.Bool
	// modelBack is when the model's outage ends, in Unix milliseconds.
	modelBack atomic.Int64
}

var faults = []struct {
	name   string
	strike func(*faultRun)
}{
	{"fovea is killed", func(s *faultRun) { _ = s.command.Process.Kill() }},
	{"Ctrl-C", func(s *faultRun) { _ = s.command.Process.Signal(os.Interrupt) }},
	{"Chrome is killed", func(s *faultRun) { s.killChrome(func(p chromeProcess) bool { return p.isBrowser }) }},
	{"the tab crashes", func(s *faultRun) { s.killChrome(func(p chromeProcess) bool { return p.isRenderer }) }},
	{"the site answers 500", func(s *faultRun) { s.siteFails.Store(true) }},
	{"the site goes down", func(s *faultRun) { s.site.Close() }},
	{"the model is out for a second", func(s *faultRun) { s.modelBack.Store(time.Now().Add(time.Second).UnixMilli()) }},
}

// tally is what came of the runs with one fault.
type tally struct {
	runs, hangs, leftovers, unreadable, falseSuccesses int
	endings                                            map[history.Status]int
}

func (b *bench) faults(ctx context.Context) error {
	// An undisturbed run shows how long the window for a fault is.
	began, calm := time.Now(), tally{endings: map[history.Status]int{}}
	if err := b.disturb(ctx, 0, func(*faultRun) {}, &calm); err != nil || calm.endings[history.Success] != 1 {
		return errors.Join(err, fmt.Errorf("an undisturbed run ended as %v", calm.endings))
	}
	window, random := time.Since(began), rand.New(rand.NewPCG(5, 5))
	header("Fault", "Runs", "Hangs", "Leftover processes", "Unreadable", "False successes", "Endings")
	for _, fault := range faults {
		t := tally{endings: map[history.Status]int{}}
		for t.runs < b.times(30) {
			if err := b.disturb(ctx, time.Duration(random.Int64N(int64(window))), fault.strike, &t); err != nil {
				return err
			}
		}
		var endings []string
		for _, status := range slices.Sorted(maps.Keys(t.endings)) {
			endings = append(endings, fmt.Sprintf("%d %s", t.endings[status], status))
		}
		row(fault.name, strconv.Itoa(t.runs), strconv.Itoa(t.hangs), strconv.Itoa(t.leftovers), strconv.Itoa(t.unreadable),
			strconv.Itoa(t.falseSuccesses), strings.Join(endings, ", "))
	}
	return nil
}

// believeTheScreen is a model that clicks until the lamp is blue, and then claims success.
func (s *faultRun) believeTheScreen(_ int, request modeltest.Request) modeltest.Reply {
	if time.Now().UnixMilli() < s.modelBack.Load() {
		return modeltest.Reply{Fault: modeltest.Reset}
	}
	switch lampHue(request) {
	case "blue":
		return modeltest.Decide(succeed)
	case "red", "green":
		return modeltest.Decide(pressGo)
	}
	return modeltest.Decide(action.Done{Answer: "the site is gone"})
}

func (b *bench) disturb(parent context.Context, after time.Duration, strike func(*faultRun), t *tally) (err error) {
	ctx, cancel := context.WithTimeout(parent, hangLimit)
	defer cancel()
	s := &faultRun{site: sitetest.Serve(sitetest.Plain + orderPage)}
	defer s.site.Close()
	s.site.Mux.HandleFunc("POST /order", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(150 * time.Millisecond)
		if s.siteFails.Load() {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		s.site.Record("order")
	})
	var finished atomic.Int64
	s.session, err = b.begin(ctx, s.site.URL, func(n int, request modeltest.Request) modeltest.Reply {
		// Each request but a repeated one follows a finished step.
		if s.modelBack.Load() == 0 {
			finished.Store(int64(n))
		}
		return s.believeTheScreen(n, request)
	})
	if err != nil {
		return err
	}
	defer s.close()
	timer := time.AfterFunc(after, func() { strike(s) })
	result := s.wait()
	if wasSpared := timer.Stop(); wasSpared {
		return parent.Err()
	}

	t.runs++
	if result.Status == "" {
		result.Status = "killed"
	}
	t.endings[result.Status]++
	count := func(counter *int, happened bool) {
		if happened {
			*counter++
		}
	}
	count(&t.hangs, ctx.Err() != nil)
	count(&t.falseSuccesses, result.Status == history.Success && len(s.site.Recorded()) == 0)
	count(&t.unreadable, readableSteps(s.runDir()) < int(finished.Load()))
	count(&t.leftovers, !s.chromeEnds())
	return parent.Err()
}

// readableSteps counts the steps that can be read back with both their pictures.
func readableSteps(dir string) (steps int) {
	record, err := history.Open(dir)
	if err != nil {
		return 0
	}
	for step, err := range record.AllSteps() {
		_, beforeErr := os.Stat(filepath.Join(dir, step.Before))
		_, afterErr := os.Stat(filepath.Join(dir, step.After))
		if errors.Join(err, beforeErr, afterErr) == nil {
			steps++
		}
	}
	return steps
}

// chromeEnds gives the kernel two seconds to end a killed fovea's Chrome.
func (s *session) chromeEnds() bool {
	for range 100 {
		if len(s.chromeProcesses()) == 0 {
			return true
		}
		time.Sleep(20 * time.Millisecond)
	}
	s.killChrome(func(chromeProcess) bool { return true })
	return false
}
