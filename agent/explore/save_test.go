package explore

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/browsertest"
)

func TestLoginIsDoneOnceAndTestsStartAtTheirSection(t *testing.T) {
	x := newExploration(t, `<form method="post" action="/login"><label>Password <input type="password" name="p"></label><button>Enter</button></form>`)
	var logins atomic.Int32
	x.site.Mux.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		logins.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "user", Value: "ann"})
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	})
	for path, page := range map[string]string{
		"/home": `<nav><a href="/mugs">Mugs</a></nav>`,
		"/mugs": `<label>Name <input id="n"></label><button onclick="out.textContent = 'Has ' + n.value">Preview</button><p id="out"></p>`,
	} {
		x.site.Mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if _, err := r.Cookie("user"); err == nil {
				x.site.Write(w, page)
			}
		})
	}
	x.config.Hint = "The password is open-sesame."
	x.plans = map[string][][]string{
		"1": {{flowOf("log in", loginFlow, enter("open-sesame", "Password"), submit("Enter"))}},
		"4": {{flowOf("preview", "", enter("Mug{{unique}}", "Name"), click("Preview"), move{Do: seeVerb, Text: "Has Mug{{unique}}"})}},
	}
	result := x.run(t.Context())
	x.wantFlows(result, "log in: worked", "preview: worked")
	if got := logins.Load(); got != 1+rehearsals {
		t.Errorf("it logged in %d times, with %d rehearsals", got, rehearsals)
	}

	frozen := engine.Config{Frozen: true, Out: t.TempDir(), Browser: browsertest.Options()}
	rerun, err := suite.Run(t.Context(), []string{result.TestFile}, suite.Options{Config: frozen})
	if err != nil {
		t.Fatal(err, result.Warnings)
	}
	var got []string
	for _, step := range rerun.Tests[0].Steps {
		got = append(got, fmt.Sprintf("%s %s", step.Kind, step.Status))
	}
	if want := []string{"do passed", "do passed", "see passed"}; !slices.Equal(got, want) {
		t.Errorf("the rerun gave %q, want the login and %q", got, want[1:])
	}
}

func TestOnlyATestThatANewDatabaseCanPassIsSaved(t *testing.T) {
	x := newExploration(t, `<button onclick="out.textContent = 'Opened'">k3j9x0a7qm2w5zt</button>
		<label>Name <input id="n"></label><button onclick="out.innerHTML = '<p>Has ' + n.value + '<p>As b81xq0m4zz7ka2c'">Add</button><div id="out"></div>`)
	x.plan(flowOf("open", "", click("k3j9x0a7qm2w5zt")),
		flowOf("add", "", enter("name_{{unique}}", "Name"), click("Add"), move{Do: seeVerb, Text: "Has name_{{unique}}"}, move{Do: seeVerb, Text: "As b81xq0m4zz7ka2c"}))
	result := x.run(t.Context())

	x.wantFlows(result, "open: worked", "add: worked")
	x.wantInReport(result, "left out: it needs the record k3j9x0a7qm2w5zt")
	saved, err := os.ReadFile(result.TestFile)
	if text := string(saved); result.Tests != 1 || !strings.Contains(text, "Has name_{{unique}}") || strings.Contains(text, "b81xq0m4zz7ka2c") {
		t.Errorf("with the warnings %q, it saved (%v)\n%s", result.Warnings, err, saved)
	}
}

func TestARecordsIDIsOneThatWasDrawnAtRandom(t *testing.T) {
	e := &explorer{}
	e.config.URL = "https://shop.example/t/a1b2c3d4e5f6a7/"
	for text, want := range map[string]string{
		"/#/records?recordId=k3j9x0a7qm2w5zt":        "k3j9x0a7qm2w5zt",
		"Order 3f2b8c1e-0000-4000-8000-123456789012": "3f2b8c1e-0000-4000-8000-123456789012",
		"cus_N4kLm9QpZx81Yt":                         "N4kLm9QpZx81Yt",
		"/t/a1b2c3d4e5f6a7/orders":                   "",
		"INV-2024-1001 pbc_4092854851 4111111111111111 Internationalization warehouse2024": "",
	} {
		if got := e.recordIDIn(text); got != want {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}
