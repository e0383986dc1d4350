package suite

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// storedFacts returns the path and the text of the only file of facts.
func (s *shop) storedFacts() (path, text string) {
	s.Helper()
	paths, err := filepath.Glob(filepath.Join(s.dir, "*", "*", "*.facts.json"))
	if must(s.T, err); len(paths) != 1 {
		s.Fatalf("the facts are in %q", paths)
	}
	data, err := os.ReadFile(paths[0])
	must(s.T, err)
	return paths[0], string(data)
}

func TestAToastCountsThoughItHasGoneButNeverAnOldOne(t *testing.T) {
	toast := func(script string) string {
		return `<button style="--x:0;--y:0" id=save>Save</button><script>let clicks = 0; save.onclick = () => { record('save'); save.title = ++clicks; ` + script + ` };
		function say(text, life) { const p = document.createElement('p'); p.className = 'toast'; p.style = '--x:0;--y:100'; p.append(text); document.body.append(p); setTimeout(() => p.remove(), life) }</script>`
	}
	s := newShop(t, "tests:\n- name: t\n  steps:\n    - do: save\n    - do: save again\n    - run: exit 0\n    - check: a message says that it was saved\n")
	s.serve(toast(`if (clicks > 1) say('Saved', 60000)`))
	s.run(Recorded)
	_, facts := s.storedFacts()
	wantWords(t, facts, `"message": "Saved"`)

	s.serve(toast(`if (clicks > 1) { say('Saved', 400); fetch('/audit') }`))
	s.site.Mux.HandleFunc("/audit", func(http.ResponseWriter, *http.Request) { time.Sleep(600 * time.Millisecond) })
	s.runFrozen(Passed)

	s.serve(toast(`if (clicks == 1) say('Saved', 400)`))
	wantWords(t, s.runFrozen(Failed).Tests[0].Reason, `expected the message "Saved"`)
}

func TestFactsTakeNoPictureAndDoNotPassOnAPageThatWaitsForItsAnswer(t *testing.T) {
	page := func(answer string) string {
		return cart + `<script>add.onclick = () => { badge.textContent = 1; fetch('/stock').then(() => badge.textContent = ` + answer + `) }</script>`
	}
	s := newShop(t, addsOne)
	s.site.Mux.HandleFunc("/stock", func(http.ResponseWriter, *http.Request) { time.Sleep(200 * time.Millisecond) })
	s.serve(page("1"))
	s.run(Recorded)
	pictures := 0
	s.options.Config.OnScreen = func(browser.Screen) { pictures++ }
	if s.runFrozen(Passed); pictures > 1 {
		t.Errorf("%d pictures were taken, want one of the start page at most", pictures)
	}
	s.serve(page("0"))
	wantWords(t, s.runFrozen(Failed).Tests[0].Reason, `expected "1", found "0"`)
}

func TestACheckOfFormat1IsRewrittenWithNoModelAndKeepsItsLooks(t *testing.T) {
	for statement, afterRecolouring := range map[string]Status{"the badge shows 0": Passed, "the badge is black": Failed} {
		t.Run(statement, func(t *testing.T) {
			s := newShop(t, "tests:\n- name: t\n  steps:\n    - check: "+statement+"\n")
			var seen *picture
			s.options.Config.OnScreen = func(screen browser.Screen) { seen = pictureOf(screen.Frame) }
			s.runFrozen(Failed)
			_, jobs, err := plan([]string{s.dir}, s.options)
			must(t, err)
			store := jobs[0].storeOf(jobs[0].steps[0])
			screens := []baseline{{Statement: statement, view: view{Picture: seen, Tabs: 1}, Evidence: boxes{badge.Rect()}}}
			must(t, store.write(screens))
			index, err := json.Marshal(storeIndex{1, screens})
			must(t, err)
			must(t, os.WriteFile(store.indexPath(), index, 0o600))

			s.run(Passed)
			s.wantCalls(0)
			s.serve(cart + `<style>#badge { color: red }</style><p style="--x:400;--y:300">News`)
			if reason := s.runFrozen(afterRecolouring).Tests[0].Reason; afterRecolouring == Failed {
				wantWords(t, reason, "the evidence differs")
			} else if len(store.neighbours()) != 2 {
				t.Errorf("the check is stored as %q", store.neighbours())
			}
		})
	}
}

func TestTheModelIsShownWhatLiesBelowTheScreen(t *testing.T) {
	page := func(total string) string {
		return `<p style="--x:0;--y:600">Total ` + total + `</p><p style="--x:0;--y:2000">End</p>`
	}
	s := newShop(t, "tests:\n- name: t\n  steps:\n    - check: the total is 5\n")
	s.verdict = func(request modeltest.Request) string {
		if len(request.Pictures()) == 1 {
			return `{"observed":"It is cut off.","holds":false,"scroll":"down"}`
		}
		return `{"observed":"It shows.","holds":true,"evidence":[{"x":0,"y":305,"w":200,"h":50}]}`
	}
	s.serve(page("5"))
	s.run(Recorded)
	s.wantCalls(2)
	s.serve(page("6"))
	wantWords(t, s.runFrozen(Failed).Tests[0].Reason, `expected "Total 5", found "Total 6"`)
}

func TestAStepIsNotRecordedWithoutTheSubmitThatWasDropped(t *testing.T) {
	s := newShop(t, addsOne)
	isThinking := make(chan struct{})
	hasChanged := make(chan struct{})
	s.site.Mux.HandleFunc("/autosave", func(http.ResponseWriter, *http.Request) { <-isThinking })
	s.site.Mux.HandleFunc("/saved", func(http.ResponseWriter, *http.Request) { close(hasChanged) })
	s.serve(cart + `<script>new Worker(URL.createObjectURL(new Blob(['fetch(location.origin + "/autosave").then(() => postMessage(0))']))).onmessage = () => {
		add.outerHTML = '<p style="--x:0;--y:0">Saved</p>'; fetch('/saved') }</script>`)
	s.act = func(string) action.Action {
		if s.calls.Load() > 1 {
			return action.Done{Success: true}
		}
		close(isThinking)
		<-hasChanged
		save := modeltest.Click(100, 20)
		save.Effect = action.Submit
		return save
	}
	wantWords(t, s.run(Failed).Tests[0].Reason, "never done")
}

func TestAWelcomeThatOneTestMetIsDismissedInAnother(t *testing.T) {
	s := newShop(t, "tests:\n- name: a\n  steps:\n    - do: add one\n- name: b\n  steps:\n    - do: add another\n")
	file, err := Load(s.path())
	must(t, err)
	for i, lines := range []string{"click \"Add\"\n", "if it shows, click \"OK\" in the dialog\nclick \"Add\"\n"} {
		path := file.RecordingPath(file.Tests[i], 0)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte("fovea recording, format 2\n"+lines), 0o600))
	}
	s.serve(cart + `<div id=welcome role=dialog style="position: fixed; inset: 0; background: gray"><button style="--x:0;--y:200" onclick="welcome.hidden = true">OK</button></div>`)
	s.runFrozen(Passed, Passed)
}
