package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

func TestARunPrintsItsAnswerOnStdoutAndTheRestOnStderr(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newShop(t)
	baseURL, _ := script(t, clickOrder, sayOrdered)
	u.write("fovea.yaml", "url: "+site.url)
	u.write(".env", "OPENAI_BASE_URL="+baseURL)
	in := u.run(exitSuccess, "run", "order one")
	if site.orders.Load() != 1 || in.stdout.String() != "Ordered.\n" {
		t.Errorf("%d orders, stdout %q\n%s", site.orders.Load(), &in.stdout, &in.stderr)
	}
	wantWords(t, in.stderr.String(), ".env chose the model endpoint", "It is next.", "✓ click", "success", "2 steps", "2,000 tokens in", "$", "report: "+u.path("state"))
}

func TestATaskThatFailsExitsWithOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	baseURL, _ := script(t, giveUp)
	result := u.run(exitTaskFailed, "run", "order one", "--url", newShop(t).url, "--base-url", baseURL, "--out", "here", "--json").result(history.Failed)
	if result.Answer != "Sold out." || result.Steps != 1 || filepath.Base(result.RunDir) != "here" {
		t.Errorf("got %+v", result)
	}
	wantReport(t, result.RunDir, "Sold out.")
}

func TestABrokenBrowserPageOrEndpointExitsWithThree(t *testing.T) {
	t.Parallel()
	idle, _ := script(t)
	locked := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Status: http.StatusUnauthorized} })
	defer locked.Close()
	gone := closedPort()
	for name, c := range map[string]struct{ args, cause string }{
		"no Chrome": {"--chrome ./no-chrome --base-url " + idle, "no-chrome"},
		"no page":   {"--url " + gone + " --base-url " + idle, strings.TrimPrefix(gone, "http://")},
		"bad key":   {"--url " + newShop(t).url + " --base-url " + locked.URL, "FOVEA_API_KEY"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.env = append(u.env, "FOVEA_API_KEY=wrong-key")
			wantWords(t, u.run(exitBroken, strings.Fields("run task --json "+c.args)...).result(history.Errored).Reason, c.cause)
		})
	}
}

func TestTheDemoFailsAModelThatClaimsABookingItNeverMade(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	baseURL, _ := script(t, sayOrdered)
	result := u.run(exitTaskFailed, "demo", "--base-url", baseURL, "--json").result(history.Failed)
	wantWords(t, result.Reason, "the site received")
	wantReport(t, result.RunDir, "the model reported success, but")
}

func TestTheDemoNeedsNoKeyAndIgnoresSettingsThatWouldMoveItsClicks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("fovea.yaml", "viewport: 800x600\nzoom: 2\ncoords: unit")
	in := u.run(exitSuccess, "demo", "--json")
	wantWords(t, in.stderr.String(), "recorded", "The site received 1 booking", "fovea demo --serve")
	if usage := in.result(history.Success).Usage; usage != (history.Usage{}) {
		t.Errorf("playback claims %v", usage)
	}
}

func TestPlaybackGivesEachDecisionOnceAndClaimsNoTokens(t *testing.T) {
	t.Parallel()
	endpoint := httptest.NewServer(playback(decision(clickOrder) + "\n" + decision(sayOrdered) + "\n"))
	defer endpoint.Close()
	client, err := model.New(playbackConfig(agent.Config{}, endpoint.URL).Model)
	must(t, err)
	question := model.Question{Tail: []model.Part{{Text: "Next?"}}, SchemaName: "any", Schema: json.RawMessage(`{"type":"object"}`)}
	for _, action := range []string{clickOrder, sayOrdered} {
		reply, err := client.Ask(t.Context(), question)
		if err != nil || strings.TrimSpace(reply.Text) != decision(action) || reply.Usage != (history.Usage{}) {
			t.Errorf("got %+v, %v", reply, err)
		}
	}
	if _, err := client.Ask(t.Context(), question); err == nil {
		t.Error("the recording went on past its end")
	}
}

func TestDoctorNamesTheCheckThatFailsAndItsCure(t *testing.T) {
	t.Parallel()
	// This model is blind, and refuses a large schema as Gemini does.
	blind := modeltest.Serve(func(r modeltest.Request) modeltest.Reply {
		if strings.Contains(string(r.Schema()), `"actions"`) || len(r.Pictures()) != 2 || len(r.Instructions()) < 5000 {
			return modeltest.Reply{Status: 400, Body: `[{"error":{"code":400,"message":"Request contains an invalid argument."}}]`}
		}
		return modeltest.Decide(action.Done{Success: true, Answer: "none"})
	})
	defer blind.Close()
	out := newUser(t).run(exitBroken, "doctor", "--base-url", blind.URL).stdout.String()
	wantWords(t, strings.Join(strings.Fields(out), " "), "ok chrome", "ok endpoint", "ok key", "ok structured output", "failed vision", "to fix: choose a --model",
		"note concession", "does not take the schema")
}

func TestDoctorWithoutAKeyStillChecksChrome(t *testing.T) {
	t.Parallel()
	in := newUser(t).run(exitBadInput, "doctor", "--json")
	in.result(history.Errored)
	wantWords(t, in.stdout.String(), `"name":"chrome","status":"ok"`, "OPENAI_API_KEY")
}

func TestCalibrateSavesNothingForAModelThatCannotPoint(t *testing.T) {
	t.Parallel()
	mute := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: `{"points":[]}`} })
	defer mute.Close()
	u := newUser(t)
	result := u.run(exitTaskFailed, "calibrate", "--base-url", mute.URL, "--model", "mute", "--json").result(history.Failed)
	if saved, _ := filepath.Glob(u.path("state/fovea/models/*")); len(saved) > 0 || result.ModelCalls == 0 {
		t.Errorf("saved %v after %d calls", saved, result.ModelCalls)
	}
}

func TestReportRebuildsAKilledRunDespiteABadFolder(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	folder, err := history.Create(u.path("work/killed"), history.Run{Task: "order one"})
	must(t, err)
	must(t, folder.Append(history.Step{Number: 1, Rationale: "It is next."}))
	in := u.run(exitBadInput, "report", "nowhere", "killed")
	wantWords(t, in.stdout.String(), filepath.Join("killed", history.ReportFile))
	wantWords(t, in.stderr.String(), "nowhere")
	wantReport(t, folder.Dir(), "It is next.", "never finished")
}
