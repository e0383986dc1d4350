package explore

import (
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
)

func TestWorkingFlowsPassFrozenAtOnce(t *testing.T) {
	x := newExploration(t, twoLinks)
	x.site.Page("/one", `<button style="--x:0;--y:0" onclick="record('saved'); this.outerHTML = 'Saved'">Save</button>
		<form method="post" action="/refuse"><button style="--x:0;--y:100">Send</button></form>`)
	x.site.Mux.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Enter a name", http.StatusUnprocessableEntity)
	})
	var visitors atomic.Int32
	x.site.Mux.HandleFunc("/two", func(w http.ResponseWriter, _ *http.Request) {
		x.site.Write(w, fmt.Sprintf("<h1>Visitor %d</h1>", visitors.Add(1)))
	})
	x.surveys = map[string]string{"": bothLinks, "one": surveyOf("", typed("save", mainMove), typed("send nothing", badInputMove))}
	x.actions = map[string][]action.Action{"save": {modeltest.Click(100, 20)}, "send nothing": {modeltest.Click(100, 120)}}
	result := x.run(t.Context())
	x.wantFindings(result)
	x.wantFlows(result, "one: worked", "save: worked", "send nothing: worked", "two: worked")

	saves := len(x.site.Recorded())
	frozen := engine.Config{Frozen: true, Out: t.TempDir(), Browser: browsertest.Options()}
	rerun, err := suite.Run(t.Context(), []string{result.TestFile}, suite.Options{Config: frozen, Workers: 2})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, test := range rerun.Tests {
		for _, step := range test.Steps {
			got = append(got, fmt.Sprintf("%s: %s %s", test.Name, step.Kind, step.Status))
		}
	}
	// The page that counts its visitors can match no picture, so its test has no check.
	want := []string{
		"save: do passed", "save: check passed", "save: do passed", "save: check passed",
		"send nothing: do passed", "send nothing: check passed", "send nothing: do passed", "send nothing: check passed", "two: do passed",
	}
	if !slices.Equal(got, want) || len(x.site.Recorded()) != saves+1 {
		t.Errorf("the rerun gave %q and the site recorded %q, want %q", got, x.site.Recorded(), want)
	}
}
