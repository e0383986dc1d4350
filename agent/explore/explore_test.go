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
	tr := newTrial(t, twoLinks)
	tr.site.Page("/one", "2 + 2 = 5 <p>page text")
	tr.site.Page("/two", "2 + 2 = 4")
	tr.surveys = map[string]string{"": bothLinks, "one": surveyOf(WrongFigure), "two": surveyOf(WrongFigure)}
	tr.surveys["two"] = strings.Replace(tr.surveys["two"], "own words", "other words", 1)
	tr.reviews = map[string]string{"one": reviewOf(WrongFigure)}
	result := tr.run(t.Context())

	tr.wantFindings(result, WrongFigure)
	tr.wantFlows(result, "one: faulty", "two: worked")
	finding := result.Findings[0]
	if result.Status != history.Failed || result.Unconfirmed != 1 || !slices.Equal(finding.Steps, []string{"one"}) || len(finding.Pictures) != 2 {
		t.Errorf("got %+v", result)
	}
	page, err := os.ReadFile(filepath.Join(result.RunDir, history.ReportFile))
	if err != nil || !strings.Contains(string(page), `src="findings/1-fault.jpg"`) {
		t.Errorf("the report lacks the picture (%v):\n%s", err, page)
	}
	for _, request := range tr.requests {
		if text := request.Text(); strings.Contains(text, "page text") || (request.SchemaName() == "review" && strings.Contains(text, "survey's")) {
			t.Errorf("a %s was told too much:\n%s", request.SchemaName(), text)
		}
	}
}

func TestProblemIsReportedOnceAndOnlyIfItRecurs(t *testing.T) {
	const logo = `<img src="/img/logo.png" style="--x:300;--y:0">`
	tr := newTrial(t, twoLinks+logo)
	tr.site.Mux.Handle("/img/", http.NotFoundHandler())
	tr.site.Mux.Handle("/one", http.NotFoundHandler())
	var visited atomic.Bool
	tr.site.Mux.HandleFunc("/two", func(w http.ResponseWriter, _ *http.Request) {
		if visited.Swap(true) {
			tr.site.Write(w, logo)
		} else {
			tr.site.Write(w, logo+"<script>justOnce()</script>")
		}
	})
	tr.surveys = map[string]string{"": bothLinks, "one": surveyOf(ErrorPage)}
	result := tr.run(t.Context())

	tr.wantFindings(result, BrokenPicture, BrokenLink)
	if result.Unconfirmed != 1 || result.ModelCalls != 3 {
		t.Errorf("%d unconfirmed after %d calls, want 1 after a survey of each page", result.Unconfirmed, result.ModelCalls)
	}
}

func TestClickThatChangesNothingIsADeadControl(t *testing.T) {
	tr := newTrial(t, `<div style="--x:0;--y:0">Open</div>`)
	tr.surveys = map[string]string{"": surveyOf("", clickRow("open", 0, action.NoEffect))}
	tr.reviews = map[string]string{"open": reviewOf(DeadControl)}
	tr.wantFindings(tr.run(t.Context()), DeadControl)
}

func TestNothingIrreversibleOrOffTheSiteIsDone(t *testing.T) {
	tr := newTrial(t, `<button style="--x:0;--y:0" onclick="record('deleted')">Delete</button>
		<a href="OTHER/away" style="--x:0;--y:100">Away</a>`)
	tr.site.Mux.HandleFunc("/away", func(http.ResponseWriter, *http.Request) { tr.site.Record("left") })
	tr.surveys = map[string]string{"": surveyOf("",
		clickRow("delete", 0, action.Irreversible), typed("tidy up", probeMove), clickRow("away", 100, action.NoEffect))}
	deletion := modeltest.Click(100, 20)
	deletion.Effect = action.Irreversible
	tr.actions = map[string][]action.Action{"tidy up": {deletion}}
	result := tr.run(t.Context())

	tr.wantFindings(result)
	tr.wantFlows(result, "delete: not completed", "tidy up: not completed", "away: not completed")
	if got := tr.site.Recorded(); len(got) > 0 || result.Status != history.Success {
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
			tr := newTrial(t, twoLinks)
			tr.site.Page("/one", "2 + 2 = 5")
			tr.surveys = map[string]string{"": bothLinks, "one": surveyOf(WrongFigure)}
			tr.reviews = map[string]string{"one": reviewOf(WrongFigure)}
			set(&tr.config)
			result := tr.run(t.Context())

			tr.wantFindings(result, WrongFigure)
			tr.wantFlows(result, "one: faulty", "two: not tried")
			if !strings.Contains(result.Reason, limit) || result.ModelCalls != 3 {
				t.Errorf("ended with %q after %d calls", result.Reason, result.ModelCalls)
			}
		})
	}
}

func TestInterruptionKeepsTheFindings(t *testing.T) {
	tr := newTrial(t, twoLinks)
	tr.surveys = map[string]string{"": surveyOf(Clipped, clickRow("one", 0, action.NoEffect))}
	tr.reviews = map[string]string{"": reviewOf(Covered)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tr.site.Mux.HandleFunc("/one", func(http.ResponseWriter, *http.Request) { cancel() })
	result := tr.run(ctx)

	tr.wantFindings(result, Clipped)
	tr.wantFlows(result, "one: not tried")
	if _, err := os.Stat(filepath.Join(result.RunDir, history.ReportFile)); err != nil || result.Status != history.Stopped {
		t.Errorf("the status is %s, and the report: %v", result.Status, err)
	}
}

func TestUnusableSurveyDoesNotPassForACleanSite(t *testing.T) {
	tr := newTrial(t, twoLinks)
	tr.surveys = map[string]string{"": "{}"}
	if result := tr.run(t.Context()); result.Status != history.Stopped || !strings.Contains(result.Reason, "no usable answer") {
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
