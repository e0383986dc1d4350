package explore

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const twoLinks = `<a href="/one" style="--x:0;--y:0">One</a><a href="/two" style="--x:0;--y:100">Two</a>`

var bothLinks = surveyOf("", clickRow("one", 0, action.NoEffect), clickRow("two", 100, action.NoEffect))

func TestVisibleFaultIsReportedOnlyIfAFreshRequestSeesItToo(t *testing.T) {
	x := newExploration(t, twoLinks)
	x.site.Page("/one", "2 + 2 = 5 <p>page text")
	x.site.Page("/two", "2 + 2 = 4")
	x.surveys = map[string]string{"": bothLinks, "one": surveyOf(WrongFigure), "two": surveyOf(WrongFigure)}
	x.surveys["two"] = strings.Replace(x.surveys["two"], "own words", "other words", 1)
	x.reviews = map[string]string{"one": reviewOf(WrongFigure)}
	result := x.run(t.Context())

	x.wantFindings(result, WrongFigure)
	x.wantFlows(result, "one: faulty", "two: worked")
	finding := result.Findings[0]
	if result.Status != history.Failed || result.Unconfirmed != 1 || !slices.Equal(finding.Steps, []string{"one"}) || len(finding.Pictures) != 2 {
		t.Errorf("got %+v", result)
	}
	page, err := os.ReadFile(filepath.Join(result.RunDir, history.ReportFile))
	if err != nil || !strings.Contains(string(page), `src="findings/1-fault.jpg"`) {
		t.Errorf("the report lacks the picture (%v):\n%s", err, page)
	}
	for _, request := range x.requests {
		if text := request.Text(); strings.Contains(text, "page text") || (request.SchemaName() == "review" && strings.Contains(text, "survey's")) {
			t.Errorf("a %s was told too much:\n%s", request.SchemaName(), text)
		}
	}
}

func TestProblemIsReportedOnceAndOnlyIfItRecurs(t *testing.T) {
	const logo = `<img src="/img/logo.png" style="--x:300;--y:0">`
	x := newExploration(t, twoLinks+logo)
	x.site.Mux.Handle("/img/", http.NotFoundHandler())
	x.site.Mux.Handle("/one", http.NotFoundHandler())
	var visited atomic.Bool
	x.site.Mux.HandleFunc("/two", func(w http.ResponseWriter, _ *http.Request) {
		if visited.Swap(true) {
			x.site.Write(w, logo)
		} else {
			x.site.Write(w, logo+"<script>justOnce()</script>")
		}
	})
	x.surveys = map[string]string{"": bothLinks, "one": surveyOf(ErrorPage)}
	result := x.run(t.Context())

	x.wantFindings(result, BrokenPicture, BrokenLink)
	if result.Unconfirmed != 1 || result.ModelCalls != 3 {
		t.Errorf("%d unconfirmed after %d calls, want 1 after a survey of each page", result.Unconfirmed, result.ModelCalls)
	}
}

func TestClickThatChangesNothingIsADeadControl(t *testing.T) {
	x := newExploration(t, `<div style="--x:0;--y:0">Open</div>`)
	x.surveys = map[string]string{"": surveyOf("", clickRow("open", 0, action.NoEffect))}
	x.reviews = map[string]string{"open": reviewOf(DeadControl)}
	x.wantFindings(x.run(t.Context()), DeadControl)
}

func TestNothingIrreversibleOrOffTheSiteIsDone(t *testing.T) {
	x := newExploration(t, `<button style="--x:0;--y:0" onclick="record('deleted')">Delete</button>
		<a href="OTHER/away" style="--x:0;--y:100">Away</a>`)
	x.site.Mux.HandleFunc("/away", func(http.ResponseWriter, *http.Request) { x.site.Record("left") })
	x.surveys = map[string]string{"": surveyOf("",
		clickRow("delete", 0, action.Irreversible), typed("tidy up", probeMove), clickRow("away", 100, action.NoEffect))}
	deletion := modeltest.Click(100, 20)
	deletion.Effect = action.Irreversible
	x.actions = map[string][]action.Action{"tidy up": {deletion}}
	result := x.run(t.Context())

	x.wantFindings(result)
	x.wantFlows(result, "delete: not completed", "tidy up: not completed", "away: not completed")
	if got := x.site.Recorded(); len(got) > 0 || result.Status != history.Success {
		t.Errorf("the site recorded %q, and the status is %s", got, result.Status)
	}
}

func TestBudgetKeepsACallToConfirmAndListsWhatWasNotTried(t *testing.T) {
	for limit, set := range map[string]func(*Config){
		"--max-steps": func(c *Config) { c.MaxSteps = 3 },
		// A scripted reply has 10,000 tokens of output, and so costs $0.10.
		"--max-cost": func(c *Config) { c.MaxCost, c.Model.Prices = 0.35, &model.Prices{Output: 10} },
	} {
		t.Run(limit, func(t *testing.T) {
			x := newExploration(t, twoLinks)
			x.site.Page("/one", "2 + 2 = 5")
			x.surveys = map[string]string{"": bothLinks, "one": surveyOf(WrongFigure)}
			x.reviews = map[string]string{"one": reviewOf(WrongFigure)}
			set(&x.config)
			result := x.run(t.Context())

			x.wantFindings(result, WrongFigure)
			x.wantFlows(result, "one: faulty", "two: not tried")
			if !strings.Contains(result.Reason, limit) || result.ModelCalls != 3 {
				t.Errorf("ended with %q after %d calls", result.Reason, result.ModelCalls)
			}
		})
	}
}

func TestInterruptionKeepsTheFindings(t *testing.T) {
	x := newExploration(t, twoLinks)
	x.surveys = map[string]string{"": surveyOf(Clipped, clickRow("one", 0, action.NoEffect))}
	x.reviews = map[string]string{"": reviewOf(Covered)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	x.site.Mux.HandleFunc("/one", func(http.ResponseWriter, *http.Request) { cancel() })
	result := x.run(ctx)

	x.wantFindings(result, Clipped)
	x.wantFlows(result, "one: not tried")
	if _, err := os.Stat(filepath.Join(result.RunDir, history.ReportFile)); err != nil || result.Status != history.Stopped {
		t.Errorf("the status is %s, and the report: %v", result.Status, err)
	}
}

func TestUnusableSurveyDoesNotPassForACleanSite(t *testing.T) {
	x := newExploration(t, twoLinks)
	x.surveys = map[string]string{"": "{}"}
	if result := x.run(t.Context()); result.Status != history.Stopped || !strings.Contains(result.Reason, "no usable answer") {
		t.Errorf("ended %s: %s", result.Status, result.Reason)
	}
}

func TestBadInputIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	local := model.Config{BaseURL: "http://127.0.0.1:1/v1"}
	for want, config := range map[string]engine.Config{
		"with --url": {Model: local},
		"file":       {Model: local, URL: "file:///site/index.html"},
		"no API key": {URL: "http://127.0.0.1:1"},
		"negative":   {Model: local, URL: "http://127.0.0.1:1", MaxSteps: -1},
		"--allow":    {Model: local, URL: "http://127.0.0.1:1", Allow: []string{"a b"}},
	} {
		config.Out = filepath.Join(t.TempDir(), "out")
		_, err := Run(t.Context(), Config{Config: config})
		if _, statErr := os.Stat(config.Out); !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || statErr == nil {
			t.Errorf("got %v, want bad input with %q and no folder", err, want)
		}
	}
}

func TestEarlierExplorationIsNotOverwritten(t *testing.T) {
	out := t.TempDir()
	first, err := makeFolder(out)
	second, secondErr := makeFolder(out)
	if err != nil || secondErr != nil || first != out || filepath.Dir(second) != out {
		t.Errorf("got %s (%v), then %s (%v)", first, err, second, secondErr)
	}
}
