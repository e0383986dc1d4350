package engine

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// counter is a page whose button, at 100,20, counts its clicks and records each.
const counter = `<title>Counter</title><button style="--x:0;--y:0" onclick="record(++this.textContent)">0</button>`

var (
	decide  = modeltest.Decide
	press   = modeltest.Click(100, 20)
	succeed = action.Done{Success: true, Answer: "all done"}
)

// fixture is one run of a scripted model on a site.
type fixture struct {
	*testing.T
	site   *sitetest.Site
	config Config
	task   string
	ctx    context.Context

	mu       sync.Mutex
	requests []modeltest.Request
	result   history.Result
	err      error
}

func newFixture(t *testing.T, page string) *fixture {
	t.Parallel()
	site := sitetest.Serve(page)
	t.Cleanup(site.Close)
	f := &fixture{T: t, site: site, task: "press the button", ctx: t.Context()}
	f.config = Config{URL: site.URL, Out: t.TempDir()}
	f.config.Browser = browsertest.Options()
	return f
}

// play answers with the replies in order, and repeats the last.
func (f *fixture) play(replies ...modeltest.Reply) {
	f.run(func(n int, _ modeltest.Request) modeltest.Reply { return replies[min(n, len(replies)-1)] })
}

// run numbers the requests from 0.
func (f *fixture) run(script func(n int, request modeltest.Request) modeltest.Reply) {
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.requests = append(f.requests, request)
		return script(len(f.requests)-1, request)
	})
	defer endpoint.Close()
	f.config.Model.BaseURL = endpoint.URL
	f.result, f.err = Run(f.ctx, Task{Text: f.task}, f.config)
}

func (f *fixture) wantEnding(status history.Status, reason string) {
	f.Helper()
	if f.result.Status != status || !strings.Contains(f.result.Reason, reason) || (f.err != nil) != (status == history.Errored) {
		f.Fatalf("ended %s (%s), error %v; want %s with %q", f.result.Status, f.result.Reason, f.err, status, reason)
	}
}

func (f *fixture) wantRecorded(want ...string) {
	f.Helper()
	if got := f.site.Recorded(); !slices.Equal(got, want) {
		f.Fatalf("the site recorded %q, want %q", got, want)
	}
}

// wantTold looks in the part of a request that is new, and not in the past turns.
func (f *fixture) wantTold(request int, part string) {
	f.Helper()
	texts := f.requests[request].Texts()
	tail := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, "(current)") })
	if told := strings.Join(texts[tail:], "\n"); !strings.Contains(told, part) {
		f.Fatalf("request %d lacks %q:\n%s", request, part, told)
	}
}

func (f *fixture) steps() []history.Step {
	f.Helper()
	record, err := history.Open(f.result.RunDir)
	if err != nil {
		f.Fatal(err)
	}
	var steps []history.Step
	for step, err := range record.AllSteps() {
		if err != nil {
			f.Fatal(err)
		}
		steps = append(steps, step)
	}
	return steps
}

func (f *fixture) pictures(request int) []image.Image {
	f.Helper()
	var all []image.Image
	for _, data := range f.requests[request].Pictures() {
		picture, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			f.Fatal(err)
		}
		all = append(all, picture)
	}
	return all
}
