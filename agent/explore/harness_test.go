package explore

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

var numberedStep = regexp.MustCompile(`(?m)^\d+\. (.*)$`)

// exploration is one exploration of a site by a scripted model.
type exploration struct {
	*testing.T
	site   *sitetest.Site
	config Config
	// surveys and reviews are the replies about a screen, by the step that led to it. The start
	// page's is under "". Any other screen is in order.
	surveys, reviews map[string]string
	// actions are what the model does for a step, before it says that it is done.
	actions map[string][]action.Action

	mu       sync.Mutex
	requests []modeltest.Request
}

func newExploration(t *testing.T, page string) *exploration {
	t.Parallel()
	x := &exploration{T: t, site: sitetest.Serve(page)}
	t.Cleanup(x.site.Close)
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		reply := x.answer(request)
		reply.Usage.Output = 10_000
		return reply
	})
	t.Cleanup(endpoint.Close)
	x.config.URL, x.config.Out, x.config.Model.BaseURL = x.site.URL, t.TempDir(), endpoint.URL
	x.config.Browser, x.config.Patience = browsertest.Options(), 100*time.Millisecond
	x.config.Browser.Viewport = image.Pt(640, 480)
	return x
}

func (x *exploration) answer(request modeltest.Request) modeltest.Reply {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.requests = append(x.requests, request)
	var step string
	if steps := numberedStep.FindAllStringSubmatch(request.Text(), -1); len(steps) > 0 {
		step = steps[len(steps)-1][1]
	}
	switch request.SchemaName() {
	case "survey":
		return modeltest.Reply{Text: cmp.Or(x.surveys[step], surveyOf(""))}
	case "review":
		return modeltest.Reply{Text: cmp.Or(x.reviews[step], reviewOf("none"))}
	}
	task, _, _ := strings.Cut(strings.TrimPrefix(request.Text(), "Task: "), "\n")
	if actions, waiting := x.actions[task]; waiting {
		delete(x.actions, task)
		return modeltest.Decide(actions...)
	}
	return modeltest.Decide(action.Done{Success: true})
}

func (x *exploration) run(ctx context.Context) Result {
	x.Helper()
	result, err := Run(ctx, x.config)
	if err != nil {
		x.Fatal(err)
	}
	if result.ModelCalls != len(x.requests) {
		x.Errorf("counted %d model calls, but made %d", result.ModelCalls, len(x.requests))
	}
	return result
}

// surveyOf is a survey that finds a fault of that kind in the first row, unless it is "".
func surveyOf(fault Kind, moves ...string) string {
	const box = `{"x":0,"y":0,"w":200,"h":40}`
	var faults string
	if fault != "" {
		faults = fmt.Sprintf(`{"kind":%q,"title":"the survey's own words","box":%s}`, string(fault), box)
	}
	return fmt.Sprintf(`{"observed":"A page.","faults":[%s],"check":"the page shows","evidence":[%s],"more_below":false,"moves":[%s]}`,
		faults, box, strings.Join(moves, ","))
}

func reviewOf(fault Kind) string {
	return fmt.Sprintf(`{"areas":[{"observed":"A second look.","fault":%q}]}`, string(fault))
}

// clickRow is a probe of the control that lies y pixels down.
func clickRow(name string, y int, effect action.Effect) string {
	return fmt.Sprintf(`{"name":%q,"do":%[1]q,"kind":"probe","click":{"x":0,"y":%d,"w":200,"h":40},"effect":%q}`, name, y, effect)
}

func typed(name string, kind moveKind) string {
	return fmt.Sprintf(`{"name":%q,"do":%[1]q,"kind":%q,"click":null,"effect":"submit"}`, name, kind)
}

func (x *exploration) wantFindings(result Result, want ...Kind) {
	x.Helper()
	var got []Kind
	for _, finding := range result.Findings {
		got = append(got, finding.Kind)
	}
	if !slices.Equal(got, want) {
		x.Fatalf("found %+v, want %q; flows: %+v", result.Findings, want, result.Flows)
	}
}

func (x *exploration) wantFlows(result Result, want ...string) {
	x.Helper()
	var got []string
	for _, flow := range result.Flows {
		got = append(got, fmt.Sprintf("%s: %s", flow.Name, flow.Status))
	}
	if !slices.Equal(got, want) {
		x.Fatalf("the flows are %+v, want %q", result.Flows, want)
	}
}
