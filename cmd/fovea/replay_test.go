package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

func TestAReplayNeedsNoKeyAndAHealedOneIsKept(t *testing.T) {
	t.Parallel()
	u, site := newUser(t).impatient(), sitetest.Serve("")
	t.Cleanup(site.Close)
	var label atomic.Value
	site.Mux.HandleFunc("/shop", func(w http.ResponseWriter, _ *http.Request) {
		site.Write(w, fmt.Sprintf(`<button style="width:600px;height:400px" onclick="record(this.textContent); this.replaceWith('Thanks')">%s</button>`, label.Load()))
	})
	replay := func(code int, status history.Status, wantHealed bool, args ...string) history.Result {
		t.Helper()
		in := u.run(code, append([]string{"replay", "--json"}, args...)...)
		var said struct{ Healed *bool }
		if must(t, json.Unmarshal([]byte(in.stdout.String()), &said)); said.Healed == nil || *said.Healed != wantHealed {
			t.Errorf("want healed to be %v in %s", wantHealed, &in.stdout)
		}
		return in.result(status)
	}
	irreversible := strings.Replace(clickOrder, "submit", "irreversible", 1)

	label.Store("Order")
	model, _ := script(t, irreversible, sayOrdered)
	u.run(exitSuccess, "run", "order it", "--url", site.URL+"/shop", "--base-url", model, "--out", "first", "--yes")
	replay(exitTaskFailed, history.NeedsInput, false, "first")

	label.Store("Buy")
	broken := replay(exitTaskFailed, history.Failed, false, "first", "--yes")
	wantReport(t, broken.RunDir, `href="#end">See where the replay broke off`, `id="end"`, "no button &#34;Order&#34;", "Final screen")
	model, _ = script(t, irreversible, sayOrdered)
	healed := replay(exitSuccess, history.Success, true, "first", "--yes", "--base-url", model)
	wantWords(t, healed.Reason, "healed", `no button "Order"`)
	wantReport(t, healed.RunDir, `href="#step-1">See step 1, where the model took over`, "no longer fitted: click &#34;Order&#34;", "click &#34;Buy&#34; (cannot be undone)", "finish: ")
	if again := replay(exitSuccess, history.Success, false, "first", "--yes"); again.ModelCalls != 0 || again.Answer != "Ordered." {
		t.Errorf("the healed recording gave %+v", again)
	}
	if got := site.Recorded(); !slices.Equal(got, []string{"Order", "Buy", "Buy"}) {
		t.Errorf("the site recorded %q", got)
	}
}

func TestAReplayThatCannotWorkIsRefusedBeforeChromeStarts(t *testing.T) {
	t.Parallel()
	const upload = `{"format":1,"steps":[{"action":{"type":"upload","x":1,"y":1,"file":"cv.pdf"},"targets":[{"role":"button"}]}]}`
	const empty = `{"format":1,"steps":[]}`
	for _, c := range []struct {
		run, recording, want string
		flags                []string
	}{
		{run: `"status":"failed"`, recording: empty, want: "only a run that succeeded"},
		{run: `"status":"success"`, recording: `{"format":99}`, want: "update fovea"},
		{run: `"status":"success"`, recording: upload, want: "cv.pdf; give a file of that name with --file"},
		{run: `"status":"success","setup":{"secrets":["PASSWORD"]}`, recording: empty, want: "--secret PASSWORD"},
		{run: `"status":"success","url":"https://shop.invalid/","setup":{"allow":["localhost"]}`, recording: empty, want: "cannot grant"},
		{run: `"status":"success","url":"https://shop.invalid/"`, recording: empty, want: "outside --allow", flags: []string{"--allow", "other.invalid"}},
	} {
		u := newUser(t)
		must(t, os.Mkdir(u.path("work/old"), 0o700))
		u.write("old/run.json", `{"format":1,"task":"apply",`+c.run+`}`)
		u.write("old/steps.jsonl", "")
		u.write("old/recording.json", c.recording)
		wantWords(t, u.run(exitBadInput, append([]string{"replay", "old", "--chrome", "no-such-chrome"}, c.flags...)...).stderr.String(), c.want)
	}
}
