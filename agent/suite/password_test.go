package suite

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
)

func TestAPlainPasswordIsInNoReportAndStillReplays(t *testing.T) {
	const password = "dummy-pass-42"
	s := newShop(t, "tests:\n  - name: login\n    steps:\n      - do: log in with "+password+"\n")
	s.serve(`<form onsubmit="record(p.value); return false"><input id=p type=password style="--x:0;--y:0"></form>`)
	s.act = func(string) action.Action {
		return action.Type{Point: &action.Point{X: 100, Y: 20}, Text: password, Enter: true}
	}
	var warnings []string
	s.options.Config.OnWarning = func(text string) { warnings = append(warnings, text) }
	for _, result := range []Result{s.run(Recorded), s.runFrozen(Passed)} {
		if encoded, _ := json.Marshal(result); bytes.Contains(encoded, []byte(password)) {
			t.Errorf("the result holds it: %s", encoded)
		}
		reports := 0
		must(t, filepath.WalkDir(result.RunDir, func(path string, _ fs.DirEntry, err error) error {
			if page, _ := os.ReadFile(path); filepath.Ext(path) == ".html" && bytes.Contains(page, []byte("{{PASSWORD}}")) && !bytes.Contains(page, []byte(password)) {
				reports++
			}
			return err
		}))
		if reports != 2 {
			t.Errorf("%d of the 2 reports hide it", reports)
		}
	}
	if got := s.site.Recorded(); !slices.Equal(got, []string{password, password}) {
		t.Errorf("the site recorded %q", got)
	}
	wantWords(t, strings.Join(warnings, "\n"), "--secret")
}

func TestANameKeepsTheWordsThatItSharesWithAPassword(t *testing.T) {
	result := Result{Tests: []TestResult{{Name: "a wrong password is refused"}, {Name: "try wrong-password-1", Reason: "it shows wrong-password"}}}
	result.hidePasswords(guard.Passwords([]string{"wrong-password-1"}, nil))
	got := []string{result.Tests[0].Name, result.Tests[1].Name, result.Tests[1].Reason}
	if want := []string{"a wrong password is refused", "try {{PASSWORD}}", "it shows {{PASSWORD}}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
