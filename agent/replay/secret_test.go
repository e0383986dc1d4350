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
	"github.com/fovea-agent/fovea/testdata/check"
)

func configWithSecret(t *testing.T, site *sitetest.Site, value string) engine.Config {
	secret, err := guard.ParseSecret("PW", func(string) (string, bool) { return value, true })
	if err != nil {
		t.Fatal(err)
	}
	return engine.Config{URL: site.URL, Out: t.TempDir(), Secrets: []guard.Secret{secret}, Browser: browsertest.Options()}
}

// replayOnce wants a recording to be repeated with no model.
func replayOnce(t *testing.T, recording *Recording, config engine.Config) {
	t.Helper()
	session, err := engine.Open(t.Context(), "again", config)
	if err != nil {
		t.Fatal(err)
	}
	end, err := session.Do(t.Context(), engine.Task{Text: "again", Decider: recording.Player(nil, Options{Patience: time.Millisecond})})
	if _, err := session.Close(end, err); err != nil || end.Status != history.Success {
		t.Fatalf("the replay ended %s (%s): %v\n%s", end.Status, end.Reason, err, recording.encode(true))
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
	result, err := engine.Run(t.Context(), engine.Task{Text: task}, config)
	if stored, _ := os.ReadFile(filepath.Join(result.RunDir, "run.json")); err != nil || !strings.Contains(string(stored), task) {
		t.Fatalf("%v; the run is %s", err, stored)
	}
	recording, err := RecordRun(result.RunDir, nil)
	check.Must(t, err)
	replayOnce(t, recording, configWithSecret(t, site, "dummy-pass-42"))
	want := []string{"admin:admin", "admin:admin", "opened", "admin:dummy-pass-42", "admin:dummy-pass-42", "opened"}
	if got := site.Recorded(); !slices.Equal(got, want) {
		t.Errorf("the site recorded %q, want %q", got, want)
	}
}

func TestARecordingOfFormatOneThatHidAWeakSecretInsideWordsStillReplays(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve(`<button style="--x:0;--y:0" onclick="record('opened'); this.textContent += '!'">Administration</button>`)
	defer site.Close()
	recording, err := Load(written(t, "do.json", `{"format":1,"steps":[{"action":{"type":"click","x":100,"y":20},
		"targets":[{"role":"button","label":"8e230531e547e39f","box":{"x":0,"y":0,"w":200,"h":40}}]}]}`))
	check.Must(t, err)
	replayOnce(t, recording, configWithSecret(t, site, "admin"))
	if got := site.Recorded(); len(got) != 1 {
		t.Errorf("the site recorded %q", got)
	}
}
