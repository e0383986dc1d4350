package webarena

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// lamps is a checkout in which every application is testdata/lamp.
func lamps(t *testing.T) *Suite {
	t.Helper()
	if err := findRequests(t.Context()); err != nil {
		t.Skip(err)
	}
	checkout := t.TempDir()
	for _, application := range append([]string{"held-out"}, applications...) {
		if err := os.CopyFS(applicationDir(checkout, application), os.DirFS("testdata/lamp")); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Open(t.Context(), checkout, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func begin(t *testing.T, s *Suite) trial.Trial {
	t.Helper()
	attempt, err := s.Begin(t.Context(), "gmail.on")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(attempt.Close)
	return attempt
}

func send(t *testing.T, attempt trial.Trial, method, path, body string) (status int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, strings.TrimSuffix(attempt.URL, "/")+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode
}

func expectVerdict(t *testing.T, attempt trial.Trial, want trial.Verdict) {
	t.Helper()
	if got, err := attempt.Judge(t.Context(), history.Result{}); err != nil || got != want {
		t.Errorf("judged %+v, %v, want %+v", got, err, want)
	}
}

func TestOtherApplicationsAreLeftOut(t *testing.T) {
	if names := lamps(t).Names(); len(names) != 2*len(applications) {
		t.Errorf("the tasks are %v", names)
	}
}

func TestEachAttemptIsJudgedByItsOwnState(t *testing.T) {
	s := lamps(t)
	for state, want := range map[string]trial.Verdict{
		`{"lamp": "on"}`:  {Passed: true, Why: "the lamp is on"},
		`{"lamp": "off"}`: {Why: "the lamp is off"},
		`{}`:              {Why: "the verifier raised KeyError('lamp')"},
	} {
		attempt := begin(t, s)
		send(t, attempt, http.MethodPut, statePath, state)
		defer expectVerdict(t, attempt, want)
	}
}

func TestARunThatOpensTheStateFails(t *testing.T) {
	attempt := begin(t, lamps(t))
	send(t, attempt, http.MethodPut, statePath, `{"lamp": "on"}`)
	send(t, attempt, http.MethodGet, statePath+"?pretty", "")
	expectVerdict(t, attempt, trial.Verdict{Why: "the run opened /api/state"})
}

func TestTheBrowserGetsThePagesButNotTheVerifiers(t *testing.T) {
	attempt := begin(t, lamps(t))
	for _, path := range []string{"/", "/on.py", "/real-tasks.json", "/js/../on.py", "/js/..%2fon.py", statePath} {
		if status := send(t, attempt, http.MethodGet, path, ""); (status == http.StatusOK) != (path == "/") {
			t.Errorf("%s gave status %d", path, status)
		}
	}
}

func TestAServerThatHasGoneIsAnErrorAndNoVerdict(t *testing.T) {
	e, err := lamps(t).start(t.Context(), "gmail.on")
	if err != nil {
		t.Fatal(err)
	}
	e.close()
	if verdict, err := e.verdict(t.Context()); err == nil {
		t.Errorf("judged %+v", verdict)
	}
}

func TestCheckFindsATaskThatIsDoneAlready(t *testing.T) {
	s := lamps(t)
	if err := s.Check(t.Context(), "gmail.on"); err != nil {
		t.Error(err)
	}
	if err := s.Check(t.Context(), "gmail.off"); err == nil || !strings.Contains(err.Error(), "the lamp is off") {
		t.Errorf("a task that needs no work gave %v", err)
	}
}
