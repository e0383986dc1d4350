package explore

import (
	"cmp"
	"context"
	"encoding/json"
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

var (
	plannedScreen = regexp.MustCompile(`begins at screen (\d+)`)
	flowToJudge   = regexp.MustCompile(`(?m)^Flow (\d+), "(.*)" \(.*\n(?:  .*\n)*?  .* => screen (\d+) at .*\n(?:[^ ]|  It)`)
	caseQuestion  = regexp.MustCompile(`(?m)^  Question: (.*)$`)
)

// exploration is one exploration of a site by a scripted model.
type exploration struct {
	*testing.T
	site   *sitetest.Site
	config Config
	// plans are the flows for each section in turn, by the number of its first screen. Each is given once.
	plans map[string][][]string
	// faults are what the model sees at the end of a flow, by its name. Any other flow has worked.
	faults map[string]Kind
	// reviews answer the questions that hold their key. Any other case is in order.
	reviews map[string]Kind

	mu       sync.Mutex
	requests []modeltest.Request
	// order has the section of each survey that planned.
	order []string
}

func newExploration(t *testing.T, page string) *exploration {
	t.Parallel()
	x := &exploration{T: t, site: sitetest.Serve(page)}
	t.Cleanup(x.site.Close)
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		reply := modeltest.Reply{Text: x.answer(request)}
		reply.Usage.Output = 10_000
		return reply
	})
	t.Cleanup(endpoint.Close)
	x.config.URL, x.config.Out, x.config.Model.BaseURL = x.site.URL, t.TempDir(), endpoint.URL
	x.config.Browser, x.config.Patience = browsertest.Options(), 100*time.Millisecond
	x.config.Browser.Viewport = image.Pt(640, 480)
	return x
}

func (x *exploration) answer(request modeltest.Request) string {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.requests = append(x.requests, request)
	var cases, faults, results, flows []string
	if request.SchemaName() == "review" {
		for _, question := range caseQuestion.FindAllStringSubmatch(request.Text(), -1) {
			verdict := Kind("none")
			for key, kind := range x.reviews {
				if strings.Contains(question[1], key) {
					verdict = kind
				}
			}
			cases = append(cases, fmt.Sprintf(`{"observed":"A second look.","fault":%q}`, string(verdict)))
		}
		return `{"cases":[` + strings.Join(cases, ",") + `]}`
	}
	toJudge, _, _ := strings.Cut(request.Text(), "section to plan")
	for _, f := range flowToJudge.FindAllStringSubmatch(strings.ReplaceAll(toJudge, "\nFlow ", "\n\nFlow "), -1) {
		if kind := x.faults[f[2]]; kind != "" {
			faults = append(faults, fmt.Sprintf(`{"screen":%s,"kind":%q,"title":"the survey's own words","question":"Is %s right?","box":[0,0,200,40]}`, f[3], string(kind), f[2]))
		}
		results = append(results, fmt.Sprintf(`{"flow":%s,"worked":%t}`, f[1], x.faults[f[2]] == ""))
	}
	if section := plannedScreen.FindStringSubmatch(request.Text()); section != nil {
		if x.order = append(x.order, section[1]); len(x.plans[section[1]]) > 0 {
			flows, x.plans[section[1]] = x.plans[section[1]][0], x.plans[section[1]][1:]
		}
	}
	return fmt.Sprintf(`{"observed":"A page.","faults":[%s],"results":[%s],"flows":[%s],"untried":["the rest"]}`,
		strings.Join(faults, ","), strings.Join(results, ","), strings.Join(flows, ","))
}

// plan has the model plan these flows for the start page.
func (x *exploration) plan(flows ...string) { x.plans = map[string][][]string{"1": {flows}} }

func (x *exploration) run(ctx context.Context) Result {
	x.Helper()
	x.requests = nil
	result, err := Run(ctx, x.config)
	if err != nil {
		x.Fatal(err)
	}
	if result.ModelCalls != len(x.requests) {
		x.Errorf("counted %d model calls, but made %d", result.ModelCalls, len(x.requests))
	}
	return result
}

func flowOf(name string, kind flowKind, moves ...move) string {
	steps, _ := json.Marshal(moves)
	return fmt.Sprintf(`{"name":%q,"kind":%q,"steps":%s}`, name, cmp.Or(kind, "look"), steps)
}

func click(on string) move       { return move{Do: clickVerb, On: on} }
func submit(on string) move      { return move{Do: clickVerb, On: on, Effect: action.Submit} }
func enter(text, on string) move { return move{Do: typeVerb, On: on, Text: text} }

func (x *exploration) wantFindings(result Result, want ...Kind) {
	x.Helper()
	var got []Kind
	for _, finding := range result.Findings {
		got = append(got, finding.Kind)
	}
	if !slices.Equal(got, want) {
		x.Fatalf("want %q, got %+v", want, result)
	}
}

// wantFlows leaves out those that were not tried.
func (x *exploration) wantFlows(result Result, want ...string) {
	x.Helper()
	var got []string
	for _, flow := range result.Flows {
		if flow.Status != NotTried {
			got = append(got, fmt.Sprintf("%s: %s", flow.Name, flow.Status))
		}
	}
	if !slices.Equal(got, want) {
		x.Fatalf("the flows are %+v, want %q", result.Flows, want)
	}
}
