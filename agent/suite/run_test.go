package suite

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	addsOne = `tests:
  - name: a mug goes into the cart
    steps:
      - do: add the mug
      - check: the badge shows 1
`
	looksOnly = `tests:
  - name: the cart starts empty
    steps:
      - check: the badge shows 0
`
)

func TestARecordedTestPassesWithNoModelUntilADigitChanges(t *testing.T) {
	s := newShop(t, addsOne)
	s.run(Recorded)
	s.wantCalls(3)

	s.serve(cart + `<script>add.onclick = () => { record('add'); setTimeout(() => badge.textContent++, 1100) }</script>`)
	s.options.Patience = 20 * time.Second
	s.run(Passed)
	s.wantCalls(0)
	if got := s.site.Recorded(); !slices.Equal(got, []string{"add", "add"}) {
		t.Fatalf("the site recorded %q, want one click a run", got)
	}

	s.serve(cart + `<script>add.onclick = () => { record('add'); badge.textContent = 7 }</script>`)
	s.options.Patience = time.Millisecond
	failed := s.runFrozen(Failed).Tests[0]
	wantWords(t, failed.Reason, "line 7", `expected "1", found "7"`, "without --frozen")
	if len(failed.Pictures) != 2 || failed.Pictures[0].Name != "expected" {
		t.Fatalf("the pictures are %v, want expected and actual", failed.Pictures)
	}
	data, err := os.ReadFile(failed.Pictures[1].Path)
	must(t, err)
	frame, err := overlay.NewFrame(data)
	must(t, err)
	pixels, err := frame.Pixels()
	must(t, err)
	if around := image.Pt(5, 95); sitetest.Hue(pixels, around.X, around.Y) != "red" || sitetest.Hue(pixels, 300, 300) != "white" {
		t.Error("the picture does not outline the badge, and it alone")
	}
}

func TestAHealedStepIsKeptOnlyIfItsCheckHolds(t *testing.T) {
	s := newShop(t, addsOne)
	s.run(Recorded)
	recorded := s.recordings()

	s.serve(strings.Replace(cart, ">Add<", ">Buy<", 1))
	if pictures := s.runFrozen(Failed).Tests[0].Pictures; len(pictures) != 2 || pictures[0].Name != "expected" {
		t.Errorf("a missing target is shown by %v", pictures)
	}
	s.holds = func(string) bool { return false }
	result := s.run(Failed)
	s.wantCalls(3)
	if !slices.Equal(s.recordings(), recorded) || result.Status != history.Failed {
		t.Fatalf("a failed check ended the run as %s, and left %q of %q", result.Status, s.recordings(), recorded)
	}

	s.holds = func(string) bool { return true }
	wantWords(t, s.run(Healed).Tests[0].Steps[0].ModelUse(), "2 model calls", "could not be repeated")
	s.runFrozen(Passed)
}

func TestFrozenSaysWhatIsMissingAndWhatThePageLogged(t *testing.T) {
	s := newShop(t, addsOne+strings.TrimPrefix(looksOnly, "tests:\n"))
	s.serve(cart + `<script>console.error("no stock")</script>`)
	result := s.runFrozen(Failed, Failed)
	if problems := result.Tests[0].Problems; len(problems) != 1 || problems[0].Text != "no stock" {
		t.Errorf("the page's problems are %v", problems)
	}
	wantWords(t, result.Tests[0].Reason, "no recording", "without --frozen", "shop.fovea")
	wantWords(t, result.Tests[1].Reason, "no recording", "without --frozen")
}

func TestWorkersRecordASetupOnceAndShareNothingElse(t *testing.T) {
	s := newShop(t, `secrets: PASSWORD
vars: {user: "ann{{unique}}"}
setup:
  - do: sign in as mrs{{user}} with {{PASSWORD}}
tests:
  - {name: one, url: one, steps: [check: it shows]}
  - {name: two, url: "two?as={{user}}", steps: [check: it shows]}
`)
	s.serve(`<input type="text" style="--x:0;--y:0" onchange="record(localStorage.length + ' ' + this.value); localStorage.seen = 1">
<script>if (!location.pathname.endsWith('/')) record(location.pathname)</script>`)
	s.act = func(task string) action.Action {
		return action.Type{Point: &action.Point{X: 100, Y: 20}, Text: strings.Fields(task)[4] + ":{{PASSWORD}}", Enter: true, Effect: action.Irreversible}
	}
	s.options.Secret = func(name string) (guard.Secret, error) {
		return guard.ParseSecret(name, func(string) (string, bool) { return "hunter22", true })
	}
	s.options.Workers = 2
	result := s.run(Recorded, Recorded)
	s.wantCalls(2 + 2)

	var want []string
	for _, test := range result.Tests {
		want = append(want, "/shop/"+test.Name, "0 "+strings.Fields(test.Steps[0].Text)[3]+":hunter22")
	}
	got := s.site.Recorded()
	if slices.Sort(got); !slices.Equal(got, slices.Compact(slices.Sorted(slices.Values(want)))) || len(got) != 4 {
		t.Errorf("the site recorded %q, want %q, each with a user of its own", got, want)
	}
	scripts, err := filepath.Glob(filepath.Join(s.dir, "shop.fovea", "*", "*.txt"))
	must(t, err)
	if script, err := os.ReadFile(scripts[0]); !strings.Contains(string(script), `type "mrs{{user}}:{{PASSWORD}}"`) {
		t.Errorf("the recording is %s, %v", script, err)
	}
}

func TestOnlyAWholePassingRunPrunes(t *testing.T) {
	s := newShop(t, looksOnly)
	stale := filepath.Join(s.dir, "shop.fovea", key("test", "gone", 0))
	must(t, os.MkdirAll(stale, 0o700))
	for _, name := range []string{key("do", "an old step", 0) + ".json", "notes.txt"} {
		must(t, os.WriteFile(filepath.Join(stale, name), nil, 0o600))
	}
	s.options.Name = "EMPTY"
	s.run(Recorded)
	s.options.Name, s.options.Shard = "", Shard{Index: 2, Count: 2}
	s.run()
	if s.countRecordings("do-") != 1 {
		t.Fatal("a part of the tests pruned")
	}
	s.options.Shard = Shard{}
	s.run(Passed)
	if s.countRecordings("do-") != 0 || s.countRecordings("notes") != 1 || s.countRecordings("check-") != 2 {
		t.Fatalf("pruning left %q", s.recordings())
	}
}

func TestTheCostLimitHoldsForAllTestsTogether(t *testing.T) {
	s := newShop(t, looksOnly+"  - {name: again, steps: [check: the badge shows 0]}\n")
	var err error
	s.options.Config.Model.Prices, err = model.ParsePrices("1,1") // A verdict costs a dollar.
	must(t, err)
	s.options.Config.MaxCost = 1
	wantWords(t, s.run(Recorded, Failed).Tests[1].Reason, "the cost limit of $1 ")
}

func TestAnInterruptedRunKeepsNoUncheckedStepAndHasAReport(t *testing.T) {
	s := newShop(t, addsOne+strings.TrimPrefix(looksOnly, "tests:\n"))
	var interrupt context.CancelFunc
	s.ctx, interrupt = context.WithCancel(s.ctx)
	defer interrupt()
	s.holds = func(string) bool {
		interrupt()
		return true
	}
	s.options.Config.Out = t.TempDir()
	result, err := Run(s.ctx, []string{s.dir}, s.options)
	must(t, err)
	if result.Status != history.Stopped || result.Counts[Skipped] != 2 || len(s.recordings()) > 0 {
		t.Errorf("ended %s with %v, and kept %q", result.Status, result.Counts, s.recordings())
	}
	page, err := os.ReadFile(filepath.Join(result.RunDir, history.ReportFile))
	must(t, err)
	wantWords(t, string(page), "interrupted", "it was not started")
}

func TestAStepThatTheModelGivesUpFailsAndIsNotRecorded(t *testing.T) {
	s := newShop(t, addsOne)
	s.act = func(string) action.Action { return action.Done{Answer: "There is no mug."} }
	wantWords(t, s.run(Failed).Tests[0].Reason, "There is no mug.")
	if s.wantCalls(1); len(s.recordings()) > 0 {
		t.Errorf("it left %q", s.recordings())
	}
}

func TestOnlyARejectionThatACheckFollowsIsExcused(t *testing.T) {
	const checked = "    - check: an error shows\n"
	for name, c := range map[string]struct {
		status int
		after  string
		want   Status
	}{
		"rejected":  {http.StatusUnprocessableEntity, checked, Recorded},
		"unchecked": {http.StatusUnprocessableEntity, "", Failed},
		"broken":    {http.StatusInternalServerError, checked, Failed},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, "tests:\n- name: empty form\n  steps:\n    - do: send the empty form\n"+c.after)
			s.serve(`<button style="--x:0;--y:0" onclick="fetch('/send', {method: 'POST'}).then(() => this.textContent = 'Error')">Send</button>`)
			s.site.Mux.HandleFunc("/send", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(c.status) })
			s.run(c.want)
		})
	}
}

func TestACheckDoesNotExcuseARejectionThatThePageHides(t *testing.T) {
	s := newShop(t, "tests:\n- name: order\n  steps:\n    - do: send the order\n    - check: it says thanks\n")
	s.serve(`<button style="--x:0;--y:0" onclick="fetch('/send', {method: 'POST'}).then(() => this.textContent = 'Thanks')">Send</button>`)
	var accepts atomic.Bool
	s.site.Mux.HandleFunc("/send", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"ok":%t}`, accepts.Load())
	})
	wantFailure := func(words string) {
		t.Helper()
		if reason := s.run(Failed).Tests[0].Reason; !strings.Contains(reason, "POST /send") || !strings.Contains(reason, words) {
			t.Errorf("the reason is %q, want it to say %q", reason, words)
		}
	}
	s.holds = func(statement string) bool { return !strings.Contains(statement, "turned down") }
	wantFailure("the page does not say so")
	accepts.Store(true)
	s.run(Recorded)
	accepts.Store(false)
	s.holds = func(string) bool { return true }
	wantFailure("when the check was recorded")
}

func TestAFinishedTestsBrowserIsCollectedWhileTheSuiteGoesOn(t *testing.T) {
	s := newShop(t, "tests:\n  - name: one\n    steps:\n      - check: it shows 0\n  - name: two\n    steps:\n      - check: it shows 0\n")
	var frames []weak.Pointer[overlay.Frame] // Each test looks once, and its browser holds on to that frame.
	s.options.Config.OnScreen = func(screen browser.Screen) {
		frames = append(frames, weak.Make(screen.Frame))
		for tries := 0; len(frames) == 2 && frames[0].Value() != nil; tries++ {
			if tries == 20 {
				t.Error("the first test's browser is still in memory")
				return
			}
			runtime.GC()
			time.Sleep(10 * time.Millisecond)
		}
	}
	s.run(Recorded, Recorded)
}
