package explore

import (
	"fmt"
	"net/http"
	"slices"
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
