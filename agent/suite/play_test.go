package suite

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func secretOf(value string) func(string) (guard.Secret, error) {
	return func(name string) (guard.Secret, error) {
		return guard.ParseSecret(name, func(string) (string, bool) { return value, true })
	}
}

func (s *shop) wantRecorded(want ...string) {
	s.Helper()
	if got := s.site.Recorded(); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		s.Fatalf("the site recorded %q, want %q", got, want)
	}
}

func TestAFlowIsRecordedOnceForAllItsUsersAndRows(t *testing.T) {
	s := newShop(t, `flows:
  add: [do: "add {{what}}", see: "Added {{what}}"]
tests:
  - {name: rows, rows: ../rows.csv, steps: [{use: add, with: {what: "{{Item}}"}}]}
  - {name: twice, steps: [{use: add, with: {what: plate}}, {use: add, with: {what: spoon}}]}
`)
	must(t, os.WriteFile(filepath.Join(s.dir, "..", "rows.csv"), []byte("Item,Price\nmug,1\njug,2\n"), 0o600))
	s.serve(`<input aria-label="Item" style="--x:0;--y:0" onchange="record(value); said.textContent = 'Added ' + value"><p id="said" style="--x:0;--y:100"></p>`)
	s.act = func(task string) action.Action {
		return action.Type{Point: &action.Point{X: 100, Y: 20}, Text: strings.Fields(task)[2], Replace: true, Enter: true}
	}
	s.options.Workers, s.options.Config.Out = 3, t.TempDir()
	result, err := Run(t.Context(), []string{s.dir}, s.options)
	if must(t, err); result.Tally() != "1 recorded, 2 passed" {
		t.Fatalf("%s: %+v", result.Tally(), result.Tests)
	}
	s.wantCalls(2)
	s.wantRecorded("jug", "mug", "plate", "spoon")
}

func TestALoginRunsOnceAndStartsEachTestButNoFile(t *testing.T) {
	s := newShop(t, `login: [do: sign in, see: in in in in]
timeout: 10s
tests:
  - {name: signs out, url: "?out", steps: [see: left out out out]}
  - {name: is in, steps: [see: in in in in]}
  - {name: is a stranger, login: false, steps: [see: out out out out]}
`)
	s.serve(`<button id="enter" style="--x:0;--y:0">Sign in</button><p id="state" style="--x:0;--y:100"></p><script>
const token = 'tok' + 'en-4711', opening = indexedDB.open('auth', 2)
opening.onupgradeneeded = () => opening.result.createObjectStore('users')
const users = () => opening.result.transaction('users', 'readwrite').objectStore('users')
const show = () => users().get('me').onsuccess = ({target: {result}}) => {
  const held = [document.cookie.slice(2), localStorage.t, sessionStorage.t, result?.since.getTime() && result.token]
  if (location.search == '?out') { localStorage.clear(); sessionStorage.clear(); users().clear().onsuccess = () => location.search = 'left' }
  else state.textContent = held.map((t, i) => location.search && !i ? 'left' : t == token ? 'in' : 'out').join(' ')
}
opening.onsuccess = show
enter.onclick = () => { record('login'); document.cookie = 't=' + token; localStorage.t = sessionStorage.t = token; users().put({token, since: new Date}, 'me'); show() }
</script>`)
	result := s.run(Recorded, Passed, Passed)
	s.wantRecorded("login")
	for _, dir := range []string{result.RunDir, s.dir} {
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("token-4711")) {
				t.Errorf("%s holds the login", path)
			}
			return err
		}))
	}
}

func TestAFailedLoginIsNotRepeatedForEachTest(t *testing.T) {
	s := newShop(t, "login: [see: Welcome]\ntests:\n- {name: a, steps: [see: Add]}\n- {name: b, steps: [see: Add]}\n")
	s.serve(cart + `<script>record('load')</script>`)
	wantWords(t, s.run(Failed, Failed).Tests[1].Reason, "the login failed", "line 3", "Welcome")
	s.wantRecorded("load")
}

func TestSeeTakesOnlyWhatAPersonCanRead(t *testing.T) {
	s := newShop(t, `tests:
  - {name: shows, steps: [see: total 18.50, {see: Late, timeout: 20s}]}
  - {name: figure, steps: [see: Total 8.50]}
  - {name: hidden, steps: [see: Paid]}
  - {name: typed, steps: [see: Blue mug]}
`)
	s.serve(`<p style="--x:0;--y:0">Total <b>18.50</b></p><p style="--x:0;--y:50;opacity:0">Paid</p><input style="--x:0;--y:100" value="Blue mug">
<p id="late" style="--x:0;--y:200"></p><script>setTimeout(() => late.textContent = 'Late', 1500)</script>`)
	s.options.Workers = 4
	tests := s.runFrozen(Passed, Failed, Failed, Failed).Tests
	wantWords(t, tests[1].Reason, `expected "Total 8.50", found "Total 18.50"`)
	wantWords(t, tests[2].Reason, "hidden or covered")
	wantWords(t, tests[3].Reason, "only as the value of a field")
}

func TestSeeFailsBesideAnErrorThatTheTestDoesNotSpeakOf(t *testing.T) {
	s := newShop(t, "tests:\n- {name: a, steps: [do: search, see: No records]}\n- {name: b, steps: [do: search, see: No records, see: Search is down, see: No records]}\n")
	s.serve(`<button style="--x:0;--y:0" onclick="said.hidden = false">Search</button><p style="--x:0;--y:100">No records</p>
<p id="said" hidden class="toast error" role="alert" style="--x:0;--y:200;color:red">Search is down</p>`)
	s.options.Workers = 2
	wantWords(t, s.run(Failed, Recorded).Tests[0].Reason, `expected no error, found the message "Search is down"`)
}

func TestSeenTextExcusesARejectionOnlyIfItTellsOfIt(t *testing.T) {
	s := newShop(t, "tests:\n- {name: a, steps: [do: send, see: Thanks]}\n- {name: b, steps: [do: send, see: Too short]}\n")
	s.serve(`<button style="--x:0;--y:0" onclick="fetch('/send', {method: 'POST'}).then(() => said.hidden = false)">Send</button>
<div id="said" hidden><p style="--x:0;--y:100">Thanks</p><p style="--x:0;--y:200;color:red" class="error" role="alert">Too short</p></div>`)
	s.site.Mux.HandleFunc("/send", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnprocessableEntity) })
	s.holds, s.options.Workers = func(string) bool { return false }, 2
	wantWords(t, s.run(Failed, Recorded).Tests[0].Reason, "POST /send")
}

func TestCommandsSeedAndTearDownAlsoAfterAFailure(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for sh")
	}
	s := newShop(t, `secrets: PASS
vars: {name: "a b; $(exit 1)"}
setup: [run: "printf %s {{name}} > ../seed"]
teardown: [do: add the mug, run: "echo {{id}} >> ../log"]
tests:
  - name: fails
    steps: [see: "{{name}}", {read: the id, as: id}, run: "echo {{PASS}} | tee ../log; exit 3", see: never]
    teardown: [{run: sleep 60, timeout: 10ms}]
`)
	s.site.Mux.HandleFunc("/shop/{$}", func(w http.ResponseWriter, _ *http.Request) {
		seed, _ := os.ReadFile(filepath.Join(s.dir, "..", "seed"))
		s.site.Write(w, strings.Replace(cart, ">0<", ">A-17;id<", 1)+`<p style="--x:0;--y:200">`+string(seed))
	})
	s.act = func(task string) action.Action {
		switch {
		case !strings.Contains(task, "the id"):
			return modeltest.Click(100, 20)
		case s.calls.Load() == 1:
			return action.Read{Box: badge, Name: "id"}
		}
		return action.Done{Success: true}
	}
	s.options.Secret = secretOf("hunter22")
	wantWords(t, s.run(Failed).Tests[0].Reason, "exit status 3", "{{PASS}}\nin the teardown", "did not end in 10ms")
	log, err := os.ReadFile(filepath.Join(s.dir, "..", "log"))
	if must(t, err); string(log) != "hunter22\nA-17;id\n" || s.countRecordings("do-") > 0 {
		t.Errorf("the commands wrote %q, and the recordings are %q", log, s.recordings())
	}
	s.wantRecorded("add")
}

func TestATeardownLeavesAPageThatAsksToStay(t *testing.T) {
	s := newShop(t, "teardown: [see: '0']\ntests:\n- {name: a, url: '#a', steps: [do: add the mug, see: '1'], teardown: [see: '0', do: add the mug]}\n")
	s.serve(cart + `<script>onbeforeunload = e => e.preventDefault()</script>`)
	s.run(Recorded)
}

func TestAPassOnARetryIsFlakyAndAPagesErrorCanFail(t *testing.T) {
	s := newShop(t, "errors: fail\ntests:\n- {name: a, url: '?{{unique}}', steps: [see: Add]}\n")
	var loads atomic.Int32
	s.site.Mux.HandleFunc("/shop/{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.site.Write(w, fmt.Sprintf(`%s<script>record(location.search); if (%d == 1) throw new Error('no stock')</script>`, cart, loads.Add(1)))
	})
	s.options.Retries, s.options.Patience = 2, 10*time.Second
	result := s.runFrozen(Flaky)
	if got := s.site.Recorded(); result.Status != history.Success || len(got) != 2 || got[0] == got[1] {
		t.Errorf("the run ended as %s, and the site saw %q", result.Status, got)
	}
	merged, err := Merge([]string{result.RunDir}, t.TempDir())
	must(t, err)
	var junit strings.Builder
	must(t, report.WriteJUnit(&junit, merged.Summary()))
	wantWords(t, junit.String(), `failures="0"`, `<flakyFailure message="the page had an error: Error: no stock`)
	page, err := os.ReadFile(filepath.Join(merged.RunDir, history.ReportFile))
	must(t, err)
	wantWords(t, string(page), "flaky", "no stock", `href="tests/001-a/report.html"`, `href="tests/001-a.retry-1/report.html"`)
}

func TestACheckAddsToAFigureThatIsReadInEachRun(t *testing.T) {
	s := newShop(t, "tests:\n- {name: a, steps: [{read: the count, as: before}, do: add the mug, check: 'the count is one more than {{before}}']}\n")
	s.act = func(task string) action.Action {
		switch {
		case !strings.Contains(task, "the count"):
			return modeltest.Click(100, 20)
		case s.calls.Load() == 1:
			return action.Read{Box: badge, Name: "before"}
		}
		return action.Done{Success: true}
	}
	s.serve(strings.Replace(cart, ">0<", ">7<", 1))
	s.run(Recorded)
	s.serve(strings.Replace(cart, ">0<", ">41<", 1))
	s.runFrozen(Passed)
	s.serve(strings.NewReplacer(">0<", ">6<", "textContent++", "textContent = 8").Replace(cart))
	wantWords(t, s.runFrozen(Failed).Tests[0].Reason, `expected "7"`, `"8"`)
}

func TestOnlyADoThatACheckFollowsEndsInTheTurnThatActs(t *testing.T) {
	s := newShop(t, "tests:\n- name: add\n  steps:\n  - do: add one\n  - do: add another\n  - see: \"2\"\n")
	s.hastens = true
	steps := s.run(Recorded).Tests[0].Steps
	if steps[0].ModelCalls != 2 || steps[1].ModelCalls != 1 {
		t.Errorf("the steps took %d and %d calls", steps[0].ModelCalls, steps[1].ModelCalls)
	}
	s.runFrozen(Passed)
}
