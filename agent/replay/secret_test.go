package replay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

func configWithSecret(t *testing.T, site *sitetest.Site, value string) engine.Config {
	secret, err := guard.ParseSecret("PW", func(string) (string, bool) { return value, true })
	if err != nil {
		t.Fatal(err)
	}
	return engine.Config{URL: site.URL, Out: t.TempDir(), Secrets: []guard.Secret{secret}, Browser: browsertest.Options()}
}

// replayRun wants a run to be repeated with no model.
func replayRun(t *testing.T, dir string, config engine.Config) {
	t.Helper()
	recording, err := RecordRun(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	session, err := engine.Open(t.Context(), "again", config)
	if err != nil {
		t.Fatal(err)
	}
	end, err := session.Do(t.Context(), engine.Task{Text: "again", Decider: recording.Player(nil, Options{Patience: time.Millisecond})})
	if _, err := session.Close(end, err); err != nil || end.Status != history.Success {
		t.Fatalf("the replay ended %s (%s): %v", end.Status, end.Reason, err)
	}
}

func TestAWeakSecretThatIsAlsoTheUsersNameReplaysWithAnotherValue(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve(`<form onsubmit="record(u.value + ':' + p.value); return false"><input name=u id=u aria-label=User style="--x:0;--y:0">
		<input id=p type=password aria-label=Password style="--x:0;--y:50"><button hidden></button></form>`)
	defer site.Close()
	site.Page("/admin/users", `<title>Users</title><button style="--x:0;--y:0" onclick="record('opened'); this.textContent = 'Hello admin'">Edit admin</button>`)
	// The second time, the model guesses the password.
	password := action.Type{Point: &action.Point{X: 100, Y: 70}, Text: "{{PW}}", Replace: true, Enter: true}
	turns := []action.Action{
		action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "admin"}, password, action.WithText(password, "admin"),
		action.Goto{URL: site.URL + "/admin/users"}, click(100, 20), action.Done{Success: true},
	}
	const task = "log in as admin with {{PW}}, and open /admin/users"
	model := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		defer func() { turns = turns[1:] }()
		return modeltest.Decide(turns[0])
	})
	defer model.Close()
	config := configWithSecret(t, site, "admin")
	config.Model.BaseURL = model.URL
	result, err := engine.Run(t.Context(), task, config)
	if stored, _ := os.ReadFile(filepath.Join(result.RunDir, "run.json")); err != nil || !strings.Contains(string(stored), task) {
		t.Fatalf("%v; the run is %s", err, stored)
	}
	replayRun(t, result.RunDir, configWithSecret(t, site, "dummy-pass-42"))
	want := []string{"admin:admin", "admin:admin", "opened", "admin:dummy-pass-42", "admin:dummy-pass-42", "opened"}
	if got := site.Recorded(); !slices.Equal(got, want) {
		t.Errorf("the site recorded %q, want %q", got, want)
	}
}

func TestARunThatHidAWeakSecretInsideWordsStillReplays(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve(`<button style="--x:0;--y:0" onclick="record('opened'); this.textContent += '!'">Administration</button>`)
	defer site.Close()
	turns := []action.Action{click(100, 20), action.Done{Success: true}}
	model := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		defer func() { turns = turns[1:] }()
		return modeltest.Decide(turns[0])
	})
	defer model.Close()
	config := configWithSecret(t, site, "admin")
	config.Model.BaseURL = model.URL
	session, err := engine.Open(t.Context(), "open it", config)
	if err != nil {
		t.Fatal(err)
	}
	var end engine.Outcome
	session.Secrets().Widened(func() { end, err = session.Do(t.Context(), engine.Task{Text: "open it"}) })
	result, err := session.Close(end, err)
	if err != nil {
		t.Fatal(err)
	}
	replayRun(t, result.RunDir, configWithSecret(t, site, "admin"))
	if got := site.Recorded(); len(got) != 2 {
		t.Errorf("the site recorded %q", got)
	}
}
