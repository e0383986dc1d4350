package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

const (
	thinkingTime   = 2 * time.Second
	sampleInterval = time.Second
)

//go:embed scale.svg
var chartText string

var (
	testNumber = regexp.MustCompile(`Sign as (guest \d+)\.`)
	pssLine    = regexp.MustCompile(`(?m)^Pss:\s*(\d+)`)
)

// guestbook is a site that records who signs it, and a file of tests that each sign once.
type guestbook struct {
	dir    string
	guests []string
	site   *sitetest.Site
}

func newGuestbook(tests int) (*guestbook, error) {
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return nil, err
	}
	g := &guestbook{dir: dir, site: sitetest.Serve(`<input id=guest aria-label=Name style="--x:0;--y:50">
		<button style="--x:0;--y:0" onclick="record(guest.value); this.textContent = 'Signed'">Sign</button>`)}
	file := fmt.Appendf(nil, "url: %s\ntests:\n", g.site.URL)
	for n := range tests {
		g.guests = append(g.guests, fmt.Sprintf("guest %d", n+1))
		file = fmt.Appendf(file, "  - name: %s\n    steps:\n      - do: Sign as %[1]s.\n", g.guests[n])
	}
	return g, os.WriteFile(g.path("guests.yaml"), file, 0o600)
}

func (g *guestbook) path(name string) string { return filepath.Join(g.dir, name) }

func (g *guestbook) close() {
	g.site.Close()
	_ = os.RemoveAll(g.dir)
}

// beginTests runs the guestbook's tests with a model that takes three turns for each, and thinks before every one.
func (b *bench) beginTests(ctx context.Context, g *guestbook, thinking time.Duration, flags ...string) (*session, error) {
	var running *session
	return b.launch(ctx, func(_ int, request modeltest.Request) modeltest.Reply {
		// A session answers one request at a time, and a model thinks about many at once.
		running.mu.Unlock()
		time.Sleep(thinking)
		running.mu.Lock()
		guest := testNumber.FindStringSubmatch(request.Text())
		if guest == nil {
			return modeltest.Decide(action.Done{Answer: "The request names no guest."})
		}
		typing := action.Type{Point: &action.Point{X: 100, Y: 70}, Text: guest[1]}
		return filltest.Script([]action.Action{typing}, []action.Action{pressGo}, []action.Action{succeed})(request)
	}, func(s *session) []string {
		running = s
		return append([]string{"test", g.path("guests.yaml")}, flags...)
	})
}

// audit fails unless each test has signed once, and the result, in JSON, holds each once as passed.
func (g *guestbook) audit(output []byte) (suite.Result, error) {
	var result suite.Result
	if err := json.Unmarshal(output, &result); err != nil {
		return result, fmt.Errorf("no result was printed: %w", err)
	}
	var reported []string
	for _, test := range result.Tests {
		if test.Status != suite.Recorded {
			return result, fmt.Errorf("%s ended as %s: %s", test.Name, test.Status, test.Reason)
		}
		reported = append(reported, test.Name)
	}
	return result, errors.Join(eachOnce("the result", reported, g.guests), eachOnce("the site", g.site.Recorded(), g.guests))
}

func eachOnce(where string, got, want []string) error {
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		return fmt.Errorf("%s has %s, and not each of the %d once", where, strings.Join(got, ", "), len(want))
	}
	return nil
}

// load is what one number of workers achieved.
type load struct {
	workers, tests int
	seconds        float64
	// memory is the peak of fovea and Chrome together, in KiB.
	memory int
}

func (l load) perMinute() float64 { return float64(l.tests) * 60 / l.seconds }

func (b *bench) workers(ctx context.Context) error {
	header("Workers", "Tests", "Tests a minute", "Against one worker", "Peak memory (PSS)", "For each worker")
	var loads []load
	for _, workers := range []int{1, 2, 4, 8, 16} {
		l, err := b.measureLoad(ctx, workers)
		if err != nil {
			return fmt.Errorf("%d workers: %w", workers, err)
		}
		loads = append(loads, l)
		row(strconv.Itoa(workers), strconv.Itoa(l.tests), fmt.Sprintf("%.1f", l.perMinute()), fmt.Sprintf("%.1fx", l.perMinute()/loads[0].perMinute()),
			megabytes(l.memory), megabytes(l.memory/workers))
	}
	if b.chart == "" {
		return nil
	}
	return writeChart(b.chart, loads)
}

func (b *bench) measureLoad(ctx context.Context, workers int) (load, error) {
	l := load{workers: workers, tests: workers * b.times(3)}
	g, err := newGuestbook(l.tests)
	if err != nil {
		return l, err
	}
	defer g.close()
	began := time.Now()
	s, err := b.beginTests(ctx, g, thinkingTime, "--workers", strconv.Itoa(workers))
	if err != nil {
		return l, err
	}
	defer s.close()
	ended := make(chan time.Duration)
	go func() {
		s.wait()
		ended <- time.Since(began)
	}()
	for samples := time.Tick(sampleInterval); l.seconds == 0; {
		select {
		case <-samples:
			l.memory = max(l.memory, s.totalMemory())
		case took := <-ended:
			l.seconds = took.Seconds()
		}
	}
	_, err = g.audit(s.stdout.Bytes())
	return l, err
}

// totalMemory is that of fovea and its Chrome in KiB. A page that processes share is counted once.
func (s *session) totalMemory() (total int) {
	for _, process := range append(s.chromeProcesses(), chromeProcess{pid: s.command.Process.Pid}) {
		maps, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", process.pid)) // It may have ended.
		if found := pssLine.FindSubmatch(maps); found != nil {
			size, _ := strconv.Atoi(string(found[1]))
			total += size
		}
	}
	return total
}

// panel is one of the two bar charts of scale.svg.
type panel struct {
	Left  int
	Title string
	Bars  []bar
}

type bar struct{ Centre, Height, Value, Workers int }

func newPanel(left int, title string, loads []load, value func(load) float64) panel {
	const pitch, tallest = 60, 160
	p, most := panel{Left: left, Title: title}, 1.0
	for _, l := range loads {
		most = max(most, value(l))
	}
	for i, l := range loads {
		p.Bars = append(p.Bars, bar{Centre: pitch * (i + 1), Height: int(tallest * value(l) / most), Value: int(value(l) + 0.5), Workers: l.workers})
	}
	return p
}

func writeChart(path string, loads []load) error {
	var svg bytes.Buffer
	err := template.Must(template.New("").Parse(chartText)).Execute(&svg, []panel{
		newPanel(0, "Tests a minute", loads, load.perMinute),
		newPanel(360, "Peak memory of fovea and Chrome, MB", loads, func(l load) float64 { return float64(l.memory) * 1024 / 1e6 }),
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, svg.Bytes(), 0o666)
}
