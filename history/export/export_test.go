package export

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

var must = check.Must

func TestOnlyASuccessIsExported(t *testing.T) {
	run := &history.Record{Run: history.Run{Result: history.Result{Status: history.Unverified}}}
	if _, err := Playwright(run); err == nil || !strings.Contains(err.Error(), "unverified") {
		t.Errorf("error = %v", err)
	}
}

func TestARunInWhichAPersonTookOverIsNotExported(t *testing.T) {
	folder, err := history.Create(t.TempDir(), history.Run{Task: "sign in"})
	must(t, err)
	must(t, folder.Append(history.Step{Number: 1, Touched: true}))
	must(t, folder.Finish(history.Result{Status: history.Success}))
	run, err := history.Open(folder.Dir())
	must(t, err)
	if _, err := Playwright(run); err == nil || !strings.Contains(err.Error(), "a person took over") {
		t.Errorf("error = %v", err)
	}
}

func TestARunThatEndedInATurnThatActedExpectsItsWordsAndNoAddress(t *testing.T) {
	folder, err := history.Create(t.TempDir(), history.Run{Task: "send it"})
	must(t, err)
	must(t, folder.Append(history.Step{Number: 1, URL: "http://shop.test/new", Acts: []history.Act{
		{Action: action.Marshal(action.Key{Keys: "Enter"}), Outcome: history.Performed},
		{Action: action.Marshal(action.Done{Success: true, Expect: "is sent"}), Outcome: history.Performed},
	}}))
	must(t, folder.Finish(history.Result{Status: history.Success}))
	run, err := history.Open(folder.Dir())
	must(t, err)
	if spec, err := Playwright(run); err != nil || strings.Contains(spec, "toHaveURL") || !strings.Contains(spec, "is sent") {
		t.Errorf("%v:\n%s", err, spec)
	}
}
