//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

const desk = `<button style="--x:0;--y:0" onclick="record('press'); textContent += '!'">Press</button>
	<input style="--x:0;--y:100" onchange="record(value)">`

var pressButton = modeltest.Click(100, 20)

func TestANewcomerConnectsAModelThenSavesRunsReplaysAndDeletesATask(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	p := visit(t, u.serveUI())
	p.sees("Connect a model")
	p.chooses("provider", "Another")
	p.enters("Address", model.url)
	p.enters("Model", "gpt-6.1-terra")
	p.enters("API key", "sk-of-the-test")
	p.presses("\r")
	model.isAsked().replies <- modeltest.Reply{Status: http.StatusUnauthorized}
	p.sees("did not accept the API key")
	p.clicks("Test and save")
	model.isAsked().replies <- modeltest.Reply{Fault: modeltest.Stall}
	p.clicks("Cancel")
	p.clicks("Test and save")
	model.isAsked().decides(answer("unreadable"))
	p.sees("kept for this launch only", "likely to fail")

	p.clicks("Start a task")
	p.enters("Task", "Press for {{guest}}")
	p.enters("Start page", site.URL)
	p.clicks("Save")
	p.pastes("Greeting")
	p.presses("\r")
	p.clicks("Run Greeting")
	p.enters("Guest", "<b>Zoë</b>")
	p.presses("\r")
	model.isAsked("Press for <b>Zoë</b>").says(`{"previous":"none","rationale":"<i>It is next.</i>","plan":["Press it","Report back"],"notes":null,"actions":[` +
		string(action.Marshal(pressButton)) + `]}`)
	model.isAsked()
	p.do(chromedp.Reload())
	p.sees("Working", "Press for <b>Zoë</b>", "<i>It is next.</i>", "Report back", "$0.0")
	await[bool](p, "document.getElementById('stage-frame').naturalWidth === 1280 && document.getElementById('stage-pointer').checkVisibility()")
	model.decides(answer("Pressed once."))
	p.sees("Succeeded", "Pressed once.")
	wantRecorded(t, site, "press")

	p.clicks("Finish", "Report")
	await[bool](p, "document.querySelector('iframe')?.contentDocument.images[0]?.naturalWidth > 0")
	p.clicks("Past runs")
	await[bool](p, "document.getElementById('runs').innerText.includes('Pressed once.')")
	p.clicks("Replay Press for <b>Zoë</b>", "Replay")
	p.sees("The recorded steps were repeated")
	wantRecorded(t, site, "press", "press")

	p.clicks("Past runs", "Delete Press for <b>Zoë</b>", "Delete")
	await[bool](p, "document.getElementById('runs').children.length === 1")
	if left, _ := filepath.Glob(u.path("state/fovea/runs/*")); len(left) != 1 {
		t.Errorf("the runs are %q, want the replay alone", left)
	}
}

func TestAPersonPausesTakesOverAnswersApprovesFollowsUpAndStops(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	p := visit(t, u.serveUI("--base-url", model.url))
	p.runs("Work the desk", site.URL)
	model.isAsked()
	p.clicks("Pause")
	p.sees("Pausing")
	model.decides(pressButton)
	p.sees("Paused")
	wantRecorded(t, site)
	p.clicks("Resume")

	model.isAsked()
	p.clicks("Take over")
	p.sees("Pausing")
	model.decides(pressButton) // This is dropped.
	p.sees("You have the browser")
	p.clicksOnScreen(100, 120)
	p.presses("Hi!x" + kb.Backspace)
	p.pastes(" 東京")
	p.presses("\r" + kb.F6 + "\r")
	model.isAsked("The person took over").decides(action.Ask{Question: "Which size?"})
	wantRecorded(t, site, "press", "Hi! 東京")

	p.sees("Which size?")
	p.presses("large\r")
	pay := pressButton
	pay.Effect = action.Irreversible
	model.isAsked(`answered: "large"`).decides(pay)
	p.clicks("Approve")
	model.isAsked().decides(pay)
	p.clicks("Decline")
	p.sees(`An irreversible action was declined: click "Press!!"`)
	wantRecorded(t, site, "press", "Hi! 東京", "press")

	p.presses("Again\r")
	model.isAsked("Task: Again", `before this one was "Work the desk"`).decides(pressButton)
	model.isAsked()
	p.clicks("Stop")
	p.sees("You stopped it")
	wantRecorded(t, site, "press", "Hi! 東京", "press", "press")
}

func TestAFolderOfTestsIsChosenAndRun(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	must(t, os.Mkdir(u.path("work/checks"), 0o700))
	u.write("checks/desk.yaml", fmt.Sprintf("url: %s\ntests:\n  - name: the button works\n    steps:\n      - do: press it\n", site.URL))
	p := visit(t, u.serveUI("--base-url", model.url))
	p.clicks("Tests", "checks")
	p.sees("desk.yaml")
	p.clicks("Run a failed test once more: if it then passes, it is flaky", "Run tests")
	model.isAsked("press it").decides(action.Done{Answer: "It is <b>stuck</b>."})
	model.isAsked("press it").decides(pressButton)
	model.isAsked().decides(answer(""))
	p.sees("the button works", "Flaky", "the first failed", "It is <b>stuck</b>.", "1 flaky")
	wantRecorded(t, site, "press")
}

func TestASheetIsDroppedInTriedWithOneRowAndThenRun(t *testing.T) {
	t.Parallel()
	u, site, model, rows := newUser(t), filltest.Serve(filltest.Options{}), modeltest.Serve(filltest.Plain()), filltest.Rows(3)
	t.Cleanup(site.Close)
	t.Cleanup(model.Close)
	rows[1]["Since"], rows[2]["Since"] = "01/02/2024", "03/04/2024"
	must(t, filltest.WriteCSV(u.path("work/customers.csv"), rows))
	rows[1]["Since"], rows[2]["Since"] = "2024-02-01", "2024-04-03"
	wantSaved := func(n int) {
		t.Helper()
		if posts, _ := site.Counts(); posts != n {
			t.Fatalf("the form was sent %d times, want %d", posts, n)
		}
		for i, saved := range site.Saved() {
			must(t, rows[i].Mismatch(saved))
		}
	}

	p := visit(t, u.serveUI("--base-url", model.URL))
	p.sees("What should fovea do?")
	p.drops(u.path("work/customers.csv"))
	p.sees("could have the day or the month first")
	p.chooses("dates", "Day")
	p.sees("3 rows", "2024-02-01")
	p.enters("Address of the form", site.URL)
	p.enters("What to do with each row", "Add the customer")
	p.clicks("Try one row")
	p.sees(rows[0]["Email"], "column Email", `fovea will click "Save".`)
	wantSaved(0)
	p.clicks("Looks right")
	p.sees("Rows left: 2")
	wantSaved(1)
	p.clicks("Stop here")
	p.sees("You stopped it")
	wantSaved(1)

	p.clicks("Back to the sheet", "Try one row", "Looks right", "Run the rest")
	p.sees("3 saved")
	wantSaved(3)
	reply, err := http.Get(await[string](p, "document.querySelector('a[download]')?.href"))
	must(t, err)
	defer reply.Body.Close()
	if results, _ := io.ReadAll(reply.Body); strings.Count(string(results), ",saved,") != 3 {
		t.Errorf("the results are:\n%s", results)
	}
}

func TestAPersonLogsInByHandWhenAFillAsks(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), filltest.Serve(filltest.Options{LoginLasts: 10}), newManualModel(t)
	t.Cleanup(site.Close)
	must(t, filltest.WriteCSV(u.path("work/customers.csv"), filltest.Rows(1)))
	p := visit(t, u.serveUI("--base-url", model.url))
	p.sees("What should fovea do?")
	p.drops(u.path("work/customers.csv"))
	p.enters("Address of the form", site.URL)
	p.enters("What to do with each row", "Add the customer")
	p.clicks("Run all rows")
	model.isAsked("/login").decides(action.Ask{Question: "Please log in."})
	p.clicks("Take over")
	p.sees("You have the browser")
	p.clicksOnScreen(filltest.Field(0).X, filltest.Field(0).Y)
	p.presses("clerk\t")
	p.pastes(filltest.Password)
	p.presses("\r")
	p.clicks("Send")
	model.isAsked("Done.").decides(filltest.Bind()...)
	model.isAsked().decides(filltest.Save)
	p.do(chromedp.EmulateViewport(1024, 600))
	p.seesWhole("#prompt p", "Rows to send: 1.")
	p.seesNo("from no column")
	p.clicks("Looks right")
	model.isAsked().decides(filltest.Confirmed)
	p.sees("1 saved")

	// From here on the model answers nothing.
	file := u.path("work/customers.csv")
	must(t, filltest.WriteCSV(file, filltest.Rows(2)))
	said := u.run(exitTaskFailed, "fill", file, "--url", site.URL, "--task", "Add the customer", "--yes", "--base-url", model.url)
	wantWords(t, said.stdout.String()+said.stderr.String(), "give --secret PASSWORD")
	p.drops(file)
	p.sees("Customer 2")
	for _, button := range []string{"Preview", "Send these rows"} {
		p.clicks(button)
		p.sees("It needs a password")
		p.pastes(filltest.Password)
		p.presses("\r")
	}
	p.clicks("Looks right")
	p.sees("2 saved")
	if posts, logins := site.Counts(); posts != 2 || logins != 3 {
		t.Errorf("the site had %d posts and %d logins, want 2 and 3", posts, logins)
	}
}

func TestTheUIListensOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	wantWords(t, newUser(t).run(exitBadInput, "ui", "--headless", "--listen", "0.0.0.0:0").stderr.String(), "is not loopback")
}

func TestARunInWhichAPersonSignedInReplaysWithTheirPasswordAsASecret(t *testing.T) {
	t.Parallel()
	u, model := newUser(t), newManualModel(t)
	site := serveSite(t, strings.Replace(desk, "<input", "<input type=password aria-label=Password", 1))
	p := visit(t, u.serveUI("--base-url", model.url))
	p.runs("Work the desk", site.URL)
	model.isAsked().decides(pressButton, action.Ask{Question: "Please sign in."})
	p.sees("Please sign in.")
	p.clicks("Take over")
	p.sees("You have the browser")
	p.clicksOnScreen(100, 120)
	p.presses("Wq7-zebra\r")
	p.clicks("Send")
	model.isAsked().decides(answer(""))
	p.sees("A replay asks for it", "Succeeded")
	p.clicks("Finish")
	p.sees("Report")

	runs, err := filepath.Glob(u.path("state/fovea/runs/*/steps.jsonl"))
	if must(t, err); len(runs) != 1 {
		t.Fatalf("the runs are %q", runs)
	}
	if steps, _ := os.ReadFile(runs[0]); strings.Contains(string(steps), "zebra") {
		t.Errorf("the steps hold the password: %s", steps)
	}
	u.run(exitBadInput, "replay", filepath.Dir(runs[0]))
	u.write(".env", "PASSWORD=Wq7-zebra\n")
	u.run(exitSuccess, "replay", "--headless", "--secret", "PASSWORD", filepath.Dir(runs[0]))
	p.clicks("Past runs", "Replay Work the desk", "Replay")
	p.enters("PASSWORD", "Wq7-zebra")
	p.presses("\r")
	p.sees("Finish", "Succeeded")
	wantRecorded(t, site, "press", "Wq7-zebra", "press", "Wq7-zebra", "press", "Wq7-zebra")
}

func TestATestIsRecordedInTheWindowWithNoModel(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), serveSite(t, desk+`<select aria-label="Size" style="--x:0;--y:200" onchange="record(value)"><option>Small<option>Large</select>`)
	u.write("recorded.yaml", "mine")
	p := visit(t, u.serveUI())
	p.clicks("Record a test")
	p.enters("Page to begin on", site.URL)
	p.presses("\r")
	p.sees("Add a check")
	p.clicksOnScreen(100, 20)
	p.clicksOnScreen(100, 220)
	await[bool](p, "document.activeElement.id === 'stage-list'")
	p.presses("L\r")
	p.clicks("Add a check")
	p.clicksOnScreen(100, 20)
	p.sees("see: Press!")
	p.clicks("Save the test")
	p.enters("File", "recorded.yaml")
	p.presses("\r")
	p.sees("is there already")
	p.enters("File", "desk")
	p.presses("\r")
	p.sees("Saved as desk.yaml")
	u.run(exitSuccess, "test", "--frozen", "desk.yaml")
	wantRecorded(t, site, "press", "Large", "press", "Large")
}
