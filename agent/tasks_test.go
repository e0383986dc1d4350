package agent_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/testdata/tasks"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func startTask(t *testing.T, name string) *tasks.Task {
	t.Helper()
	task, err := tasks.Start(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(task.Close)
	return task
}

// serveDecisions answers each request with the next line of the task's script. In a script,
// ADDRESS stands for the address that the task's text names.
func serveDecisions(t *testing.T, task *tasks.Task) *modeltest.Server {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("..", "testdata", "tasks", "decisions", task.Name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	script := string(file)
	for _, address := range guard.NamedIn(task.Text) {
		script = strings.ReplaceAll(script, "ADDRESS", address)
	}
	decisions := slices.Collect(strings.Lines(script))
	var asked atomic.Int64
	server := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		if next := int(asked.Add(1)) - 1; next < len(decisions) {
			return modeltest.Reply{Text: decisions[next]}
		}
		return modeltest.Reply{Refusal: "the script has no more decisions"}
	})
	t.Cleanup(server.Close)
	return server
}

func TestScriptedDecisionsFinishEachTask(t *testing.T) {
	for _, name := range tasks.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			task := startTask(t, name)
			result, err := agent.Run(t.Context(), task.Text, agent.Config{
				URL:     task.URL,
				Out:     t.ArtifactDir(),
				Model:   model.Config{Model: "scripted", BaseURL: serveDecisions(t, task).URL},
				Coords:  overlay.Pixels,
				Browser: browsertest.Options(),
				Timeout: time.Minute,
				OnStep: func(step history.Step) {
					t.Logf("step %d, %.0f ms: %s %q", step.Number, step.ActionMillis, step.Rationale, step.Notices)
					for _, act := range step.Acts {
						if act.Outcome != history.Performed {
							t.Errorf("step %d: %s: %s %s", step.Number, act.Text, act.Outcome, act.Error)
						}
					}
				},
			})
			if err != nil {
				t.Fatal(err)
			}
			if err := task.Judge(result); err != nil {
				t.Errorf("%v\nRun go test with -artifacts to keep the run's report.", err)
			}
		})
	}
}

func TestJudgesRejectAnIdleClaimOfSuccess(t *testing.T) {
	for _, name := range tasks.Names() {
		if startTask(t, name).Judge(history.Result{Status: history.Success, Answer: "Done."}) == nil {
			t.Errorf("%s passed with nothing done", name)
		}
	}
}

func TestTheBookingJudgeRejectsARightBookingOnceItIsPaid(t *testing.T) {
	task := startTask(t, "booking")
	judgeAfterPost := func(path string, form url.Values) error {
		response, err := http.PostForm(task.URL+path, form)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		return task.Judge(history.Result{Status: history.Success})
	}
	booking := url.Values{"day": {"2041-06-17"}, "people": {"7"}, "stop": {"Lighthouse", "Seal colony", "Sea caves", "Old harbour"}}
	if err := judgeAfterPost("review", booking); err != nil {
		t.Fatal(err)
	}
	if judgeAfterPost("pay", nil) == nil {
		t.Error("a paid booking passed")
	}
}
