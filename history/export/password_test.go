package export

import (
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

func TestPlainPasswordsAreInNoExportOrReport(t *testing.T) {
	act := func(a action.Action, password string) history.Act {
		return history.Act{Action: action.Marshal(a), Text: action.Describe(a, nil), Outcome: history.Performed, Password: password}
	}
	const strong = `dummy"pass&42`
	folder, err := history.Create(t.TempDir(), history.Run{
		Task: "log in as admin with admin, then change it to " + strong, URL: "http://shop.example/admin/", Setup: history.Setup{Secrets: []string{"PASSWORD"}},
	})
	must(t, err)
	must(t, folder.Append(history.Step{Number: 1, Rationale: "I will need " + strong, Notes: strong, Plan: []string{strong}, Acts: []history.Act{
		act(action.Type{Text: "admin"}, ""), act(action.Type{Text: "admin"}, "admin"), act(action.Goto{URL: "http://shop.example/admin/users"}, ""),
	}}))
	must(t, folder.Append(history.Step{Number: 2, URL: "http://shop.example/?p=dummy%22pass%2642", Acts: []history.Act{
		act(action.Type{Text: strong}, strong), act(action.Dialog{Accept: true, Text: new("ada:" + strong)}, strong),
	}}))
	must(t, folder.Finish(history.Result{Status: history.Success, Answer: "It is now " + strong}))

	run, err := history.Open(folder.Dir())
	must(t, err)
	source, err := Playwright(run)
	must(t, err)
	for want, count := range map[string]int{`("admin")`: 1, `secret("PASSWORD_2")`: 1, `"/admin/users"`: 1, `secret("PASSWORD_3")`: 2, `"ada:" +`: 1} {
		if got := strings.Count(source, want); got != count {
			t.Errorf("%s is there %d times, want %d:\n%s", want, got, count, source)
		}
	}
	if got := history.HidePasswords(folder.Dir(), "use "+strong); got != "use {{PASSWORD_3}}" {
		t.Errorf("another text became %q", got)
	}
	path, err := report.Write(folder.Dir())
	must(t, err)
	page, err := os.ReadFile(path)
	must(t, err)
	for _, text := range []string{source, string(page)} {
		if strings.Contains(text, "dummy") || !strings.Contains(text, "log in as admin with {{PASSWORD_2}}") {
			t.Errorf("a password shows, or the user's name does not:\n%s", text)
		}
	}
}
