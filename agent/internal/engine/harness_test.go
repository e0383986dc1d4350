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

// trial is one run of a scripted model on a site.
type trial struct {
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

func newTrial(t *testing.T, page string) *trial {
	t.Parallel()
	site := sitetest.Serve(page)
	t.Cleanup(site.Close)
	tr := &trial{T: t, site: site, task: "press the button", ctx: t.Context()}
	tr.config = Config{URL: site.URL, Out: t.TempDir()}
	tr.config.Browser = browsertest.Options()
	return tr
}

// play answers with the replies in order, and repeats the last.
func (tr *trial) play(replies ...modeltest.Reply) {
	tr.run(func(n int, _ modeltest.Request) modeltest.Reply { return replies[min(n, len(replies)-1)] })
}

// run numbers the requests from 0.
func (tr *trial) run(script func(n int, request modeltest.Request) modeltest.Reply) {
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		tr.requests = append(tr.requests, request)
		return script(len(tr.requests)-1, request)
	})
	defer endpoint.Close()
	tr.config.Model.BaseURL = endpoint.URL
	tr.result, tr.err = Run(tr.ctx, tr.task, tr.config)
}

func (tr *trial) wantEnding(status history.Status, reason string) {
	tr.Helper()
	if tr.result.Status != status || !strings.Contains(tr.result.Reason, reason) || (tr.err != nil) != (status == history.Errored) {
		tr.Fatalf("ended %s (%s), error %v; want %s with %q", tr.result.Status, tr.result.Reason, tr.err, status, reason)
	}
}

func (tr *trial) wantRecorded(want ...string) {
	tr.Helper()
	if got := tr.site.Recorded(); !slices.Equal(got, want) {
		tr.Fatalf("the site recorded %q, want %q", got, want)
	}
}

// wantTold looks in the part of a request that is new, and not in the past turns.
func (tr *trial) wantTold(request int, part string) {
	tr.Helper()
	texts := tr.requests[request].Texts()
	tail := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, "(current)") })
	if told := strings.Join(texts[tail:], "\n"); !strings.Contains(told, part) {
		tr.Fatalf("request %d lacks %q:\n%s", request, part, told)
	}
}

func (tr *trial) steps() []history.Step {
	tr.Helper()
	record, err := history.Open(tr.result.RunDir)
	if err != nil {
		tr.Fatal(err)
	}
	var steps []history.Step
	for step, err := range record.AllSteps() {
		if err != nil {
			tr.Fatal(err)
		}
		steps = append(steps, step)
	}
	return steps
}

func (tr *trial) pictures(request int) []image.Image {
	tr.Helper()
	var all []image.Image
	for _, data := range tr.requests[request].Pictures() {
		picture, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			tr.Fatal(err)
		}
		all = append(all, picture)
	}
	return all
}
