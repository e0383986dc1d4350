package engine

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/apispec"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

func TestEachActionIsDoneOnceThoughCallsFail(t *testing.T) {
	faults := []modeltest.Reply{
		{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After-Ms": {"1"}}}, {Status: http.StatusBadGateway},
		{Fault: modeltest.Reset}, {Fault: modeltest.Stall}, {Fault: modeltest.Garbage}, {Text: `{"actions":[{"type":"cli`},
	}
	const clicks = 14
	f := newFixture(t, counter)
	f.config.Model.Timeout, f.config.Model.API = 500*time.Millisecond, "chat"
	random, sent, failed := rand.New(rand.NewPCG(4, 4)), 0, 0
	f.run(func(int, modeltest.Request) modeltest.Reply {
		if random.Float64() < 0.3 || (sent == clicks && failed < len(faults)) {
			failed++
			return faults[failed%len(faults)]
		}
		if sent++; sent > clicks {
			return decide(succeed)
		}
		return decide(press)
	})
	f.wantEnding(history.Success, "")
	if got := f.site.Recorded(); len(got) != clicks || got[clicks-1] != strconv.Itoa(clicks) || f.result.ModelCalls != len(f.requests) {
		t.Errorf("the site recorded %q; %d of %d calls counted", got, f.result.ModelCalls, len(f.requests))
	}
	apispec.Check(t, f.requests[len(f.requests)-1])
}

func TestABadKeyEndsTheRunAtOnce(t *testing.T) {
	f := newFixture(t, counter)
	f.config.Model.Key, f.config.Model.KeySetting = "sk-wrong", "OPENAI_API_KEY"
	f.play(modeltest.Reply{Status: http.StatusUnauthorized})
	f.wantEnding(history.Errored, "OPENAI_API_KEY")
	if len(f.requests) != 1 {
		t.Errorf("%d requests", len(f.requests))
	}
}

func TestAnOverflowingContextIsFolded(t *testing.T) {
	f := newFixture(t, counter)
	overflow := modeltest.Reply{Status: http.StatusBadRequest, Body: `{"error":{"code":"context_length_exceeded","message":"too long"}}`}
	f.play(decide(press), decide(press), decide(press), decide(press), overflow, decide(succeed))
	f.wantEnding(history.Success, "")
	if long, short := len(f.requests[4].Text()), len(f.requests[5].Text()); short >= long {
		t.Errorf("the request went from %d to %d bytes", long, short)
	}
}

func TestTheCostLimitIsNeverPassed(t *testing.T) {
	f := newFixture(t, counter)
	f.config.MaxCost = 0.35
	dear := decide(press)
	dear.Usage = modeltest.Usage{Input: 100_000, Cached: 10_000, Output: 1900} // $0.09 + $0.0005 + $0.0095
	f.play(dear)
	f.wantEnding(history.Stopped, "--max-cost")
	if spent, step := f.result.Usage.KnownDollars(), f.steps()[0].Usage.KnownDollars(); spent < 0.2999 || spent > 0.3001 || step < 0.0999 || step > 0.1001 {
		t.Errorf("spent $%g, and $%g on the first step", spent, step)
	}
}

func TestACostLimitAsksForUnknownPrices(t *testing.T) {
	f := newFixture(t, counter)
	f.config.MaxCost, f.config.Model.Model = 1, "home-made"
	f.play(decide(succeed))
	if f.wantEnding(history.Errored, "--prices"); !errors.Is(f.err, ErrInput) {
		t.Errorf("error = %v, want bad input", f.err)
	}
}

func TestTheStrongerModelTakesOnlyTheTurnAfterAFailure(t *testing.T) {
	const cheap, strong = "gpt-6-luna", "gpt-6.2-sol"
	f := newFixture(t, counter)
	f.config.Model.Model, f.config.Escalate = cheap, strong
	f.play(decide(action.Tab{Index: 7}), decide(press), decide(action.Done{Answer: "no way"}), decide(succeed))
	f.wantEnding(history.Success, "")
	var asked []string
	for _, request := range f.requests {
		asked = append(asked, request.Model())
	}
	if want := []string{cheap, strong, cheap, strong}; !slices.Equal(asked, want) {
		t.Errorf("asked %q, want %q", asked, want)
	}
}

func TestAnUnknownModelIsAskedOnceHowItPoints(t *testing.T) {
	for coords, calls := range map[overlay.Units]int{"": 2, overlay.Pixels: 1} {
		t.Run("coords="+string(coords), func(t *testing.T) {
			f := newFixture(t, counter)
			f.config.Model.Model, f.config.Coords = "home-made", coords
			f.play(decide(succeed))
			f.wantEnding(history.Success, "")
			if f.result.ModelCalls != calls || f.result.Usage.Dollars != nil {
				t.Errorf("%d calls, want %d; usage %v", f.result.ModelCalls, calls, f.result.Usage)
			}
		})
	}
}

func TestAModelThatGivesYFirstIsNotLeftToClick(t *testing.T) {
	if _, stop := afterFailedProbe("gemini", overlay.Thousandths, &calibrate.InconclusiveError{Swapped: true}); stop == nil {
		t.Error("the run goes on")
	}
	if warning, stop := afterFailedProbe("gemini", overlay.Thousandths, &calibrate.InconclusiveError{}); stop != nil || !strings.Contains(warning, "0 to 1000") {
		t.Errorf("got %q, %v", warning, stop)
	}
}

func TestARunOnMessagesTellsOfAConcessionOnce(t *testing.T) {
	f := newFixture(t, counter)
	var told []string
	f.config.Model.Model, f.config.Model.API = "claude-sonnet-5", "messages"
	f.config.OnWarning = func(text string) {
		if strings.Contains(text, "--effort") {
			told = append(told, text)
		}
	}
	refusal := modeltest.Reply{Status: http.StatusBadRequest, Body: `{"type":"error","error":{"message":"This model does not support the effort parameter."}}`}
	f.play(refusal, decide(press), decide(succeed))
	if f.wantEnding(history.Success, ""); len(told) != 1 || len(f.site.Recorded()) != 1 || !f.requests[2].Messages {
		t.Errorf("told %q; the site recorded %q", told, f.site.Recorded())
	}
}

func TestDataPastAProvidersLimitsComesAsTextAndIsChecked(t *testing.T) {
	f := newFixture(t, counter)
	schema, err := action.LoadDataSchema([]byte(`{"type":"object","properties":{"total":{"type":"integer"}},"required":["total"]}`))
	if err != nil {
		t.Fatal(err)
	}
	f.config.Schema = schema
	tooLarge := modeltest.Reply{Status: http.StatusBadRequest, Body: `{"error":{"message":"Invalid schema for response_format 'decision': 103 parameters exceeds limit of 100."}}`}
	f.play(tooLarge, decide(action.Done{Success: true, Data: []byte(`"{\"total\":\"many\"}"`)}), decide(action.Done{Success: true, Data: []byte(`"{\"total\":3}"`)}))
	f.wantEnding(history.Success, "")
	if sent := string(f.requests[1].Schema()); string(f.result.Data) != `{"total":3}` || !strings.Contains(sent, `"actions"`) || strings.Contains(sent, `"total"`) {
		t.Errorf("got %s under %s", f.result.Data, sent)
	}
}

func TestAModelIsNotAskedHowItPointsOnceAnotherWorkerHasFoundOut(t *testing.T) {
	f := newFixture(t, counter)
	f.config.Model.Model, f.config.Model.ProfileDir = "home-made", t.TempDir()
	f.config.OnScreen = func(browser.Screen) {
		other, err := model.New(f.config.Model)
		if err == nil {
			err = other.SaveProfile(model.Profile{Optics: other.Profile().Optics})
		}
		if err != nil {
			t.Error(err)
		}
	}
	f.play(decide(succeed))
	f.wantEnding(history.Success, "")
	if f.result.ModelCalls != 1 {
		t.Errorf("%d calls, want 1", f.result.ModelCalls)
	}
}

func TestVerifyDecidesBetweenSuccessAndUnverified(t *testing.T) {
	for name, c := range map[string]struct {
		verdict string
		want    history.Status
	}{
		"it holds":     {`{"observed":"a 1","holds":true,"evidence":[]}`, history.Success},
		"it does not":  {`{"observed":"a 0","holds":false,"evidence":[]}`, history.Unverified},
		"there's none": {`{"observed":"a 1"}`, history.Unverified},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, counter)
			f.config.Verify = true
			f.run(func(_ int, request modeltest.Request) modeltest.Reply {
				if request.SchemaName() == "verdict" {
					return modeltest.Reply{Text: c.verdict}
				}
				return decide(succeed)
			})
			f.wantEnding(c.want, "second look")
			if last := f.requests[len(f.requests)-1]; strings.Contains(last.Text(), "control that the task needs") {
				t.Error("the check saw the agent's reasoning")
			}
			apispec.Check(t, f.requests[1])
		})
	}
}

func TestDataThatBreaksTheSchemaGoesBack(t *testing.T) {
	f := newFixture(t, counter)
	var err error
	f.config.Schema, err = action.LoadDataSchema([]byte(
		`{"type":"object","properties":{"count":{"type":"integer","minimum":1},"note":{"type":"string"}},"required":["count"]}`))
	if err != nil {
		t.Fatal(err)
	}
	f.play(decide(action.Done{Success: true, Data: []byte(`{"count":0,"note":null}`)}),
		decide(action.Done{Success: true, Data: []byte(`{"count":2,"note":null}`)}))
	f.wantEnding(history.Success, "")
	f.wantTold(1, "count")
	if string(f.result.Data) != `{"count":2}` {
		t.Errorf("data = %s", f.result.Data)
	}
	apispec.Check(t, f.requests[0])
}
