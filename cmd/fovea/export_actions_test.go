package main

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history/export"
)

func TestHoldingSavingAndWaitingWorkUnderPlaywright(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve("")
	defer site.Close()
	site.Mux.HandleFunc("/note.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Done") })
	const (
		button = `<button style="--x:0;--y:0" onpointerdown="down = event.timeStamp" %s="window.down && event.timeStamp - down > 250 && (said.textContent = 'Done')">Hold</button>`
		fading = `<p id=busy>Loading</p><script>setTimeout(() => { busy.remove(); said.textContent = 'Done' }, 900)</script>`
	)
	on := func(a action.Action, role action.Role, words string) export.Act {
		return export.Act{Action: a, Targets: []action.Target{{Role: role, Words: words}}}
	}
	var tests []export.Test
	for i, c := range []struct {
		name, page string
		acts       []export.Act
	}{
		{"a held click", fmt.Sprintf(button, "onpointerup"), []export.Act{on(action.Click{Button: "left", Count: 1, Seconds: 0.3}, action.ButtonRole, "Hold")}},
		{"a held drag", fmt.Sprintf(button, "onpointermove") + `<script>addEventListener('pointermove', () => window.down = 0)</script>`,
			[]export.Act{{Action: action.Drag{Point: action.Point{X: 10, Y: 10}, ToX: 100, ToY: 10, Seconds: 0.3}}}},
		{"keys", `<script>let n = 0; onkeydown = (e) => e.key == 'a' ? n++ : n == 3 && e.repeat && (said.textContent = 'Done')</script>`,
			[]export.Act{{Action: action.Key{Keys: "a", Count: 3}}, {Action: action.Key{Keys: "b", Seconds: 0.8}}}},
		{"a viewport", `<script>onresize = () => innerWidth == 500 && (said.textContent = 'Done')</script>`, []export.Act{{Action: action.Viewport{W: 500, H: 400}}}},
		{"a saved link", `<a href=/note.txt>Note</a>`, []export.Act{on(action.Save{Point: &action.Point{}}, action.LinkRole, "Note"), {Action: action.Open{File: "note.txt"}}}},
		{"a saved page", `<title>Bill</title>Done`, []export.Act{{Action: action.Save{}, Causes: []string{"a download"}}}},
		{"words that go and come", fading, []export.Act{{Action: action.Wait{Seconds: 5, Text: "Loading", Gone: true}}, {Action: action.Done{Expect: "Done"}}}},
		{"fails on words that stay", `Done`, []export.Act{{Action: action.Wait{Seconds: 0.1, Text: "Done", Gone: true}}}},
		{"fails on words that do not show", `Done`, []export.Act{{Action: action.Wait{Seconds: 0.1, Text: "Saved"}}}},
	} {
		path := fmt.Sprint("/", i)
		site.Page(path, `<p id=said style="position:fixed;bottom:0;right:0"></p>`+c.page)
		tests = append(tests, export.Test{Name: c.name, Home: site.URL + path, Steps: []export.Step{
			{Kind: "do", Acts: c.acts}, {Kind: "check", Facts: []fact.Set{{Facts: []fact.Fact{{Shows: []string{"Done"}}}}}},
		}})
	}
	runSteps(t, site, tests)
}
