//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestASavedTaskIsRenamedWithoutHarmToAnotherAndAsksForEachParameterOnce(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	p := visit(t, u.serveUI("--base-url", model.url))
	saves := func(name, task string) {
		p.enters("Task", task)
		p.clicks("Save")
		p.pastes(name)
		p.presses("\r")
		await[bool](p, "!document.querySelector('dialog[open]')")
	}
	saves("Hours", "Find the hours")
	saves("Trip", "Go somewhere")
	p.clicks("Edit Trip")
	p.enters("Name", "Hours")
	p.clicks("Save")
	p.sees("choose another name")
	p.enters("Name", "Journey")
	p.enters("Task", "Go to {{ city }} for {{order.id}} as {{नाम}}, and stay in {{City}}")
	p.enters("Start page", "http://{{host}}/?q={{CITY}}")
	p.clicks("Save")
	p.sees("Journey")
	saves("Third", "Something new")
	p.sees("Third", "Journey", "Find the hours")
	p.seesNo("Trip")

	p.clicks("Run Journey")
	p.enters("City", "St Ives")
	p.enters("Order id", "7")
	p.enters("नाम", "अनु")
	p.enters("Host", strings.TrimPrefix(site.URL, "http://"))
	await[bool](p, "document.querySelectorAll('#dialog-fields input').length === 4")
	p.presses("\r")
	model.isAsked("Go to St Ives for 7 as अनु, and stay in St Ives", site.URL+"/?q=St%20Ives").decides(action.Ask{Question: "Which day?"})

	p.sees("Which day?")
	p.clicks("Send")
	p.sees("Type your answer first")
	p.enters("Your answer", strings.Repeat("x", 20_001))
	p.clicks("Send")
	p.sees("at most 20000 fit")
	p.enters("Your answer", strings.Repeat("Any day will do. ", 200)+"But not Monday.")
	p.clicks("Send")
	model.isAsked("But not Monday.").decides(action.Ask{Question: "Look for yourself."})
	p.sees("Look for yourself.")
	p.clicks("Take over")
	await[bool](p, "(field => !field.disabled && field.value.endsWith('/?q=St%20Ives'))(document.getElementById('stage-address'))")
	p.clicks("Send")

	model.isAsked("But not Monday.")
	stop := await[[2]float64](p, fmt.Sprintf("(%s)('Stop')", findControl))
	p.clicks("Stop")
	p.sees("Finish")
	model.decides(pressButton) // Nobody waits for it any more.
	p.do(chromedp.MouseClickXY(stop[0], stop[1], chromedp.ClickCount(2)))
	p.enters("Follow-up task", "Again")
	p.presses("\r")
	model.isAsked("Task: Again") // So the browser was still open.
}

func TestAFollowUpTakesTheKeyOfItsOwnMomentAndItsRunIsNotOfferedForReplay(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	p := visit(t, u.serveUI())
	connects := func(key string) {
		p.clicks("Settings")
		p.chooses("provider", "Another")
		p.enters("Address", model.url)
		p.enters("Model", "gpt-6.1-terra")
		p.enters("API key", key)
		p.presses("\r")
		model.isAsked().decides(answer("unreadable"))
		p.sees("is now in use")
	}
	connects("sk-first")
	p.clicks("New task")
	p.runs("Work the desk", site.URL)
	model.isAsked().decides(answer("First."))
	p.sees("First.")

	p.clicks("Settings", "Forget the key", "Forget")
	p.sees("Connect a model")
	p.clicks("Current run: succeeded")
	p.enters("Follow-up task", "Again")
	p.presses("\r")
	p.sees("No model is connected")
	connects("sk-second")
	p.clicks("Current run: succeeded", "Run the follow-up")
	if sent := (<-model.asked).Header.Get("Authorization"); sent != "Bearer sk-second" {
		t.Errorf("the follow-up was sent with %q", sent)
	}
	model.decides(answer("Second."))
	p.sees("Second.")
	p.clicks("Finish", "Report")
	p.seesInReport(`Before it, "Work the desk" succeeded with "First."`)
	await[bool](p, "!document.querySelector('iframe').contentDocument.body.textContent.includes('For reference only')")
	p.clicks("Past runs")
	await[bool](p, "document.getElementById('runs').innerText.includes('Second.')")
	p.seesNo("Replay")
}

func TestWhereTheCommandHasAFlagTheWindowHasAControl(t *testing.T) {
	t.Parallel()
	u, model := newUser(t), newManualModel(t)
	site := serveSite(t, desk+`<input type=file aria-label=Letter style="--x:0;--y:200" onchange="files[0].text().then(record)">`)
	upload := action.Upload{Point: action.Point{X: 50, Y: 220}, File: "letter.txt"}
	u.write("letter.txt", "Dear Ann")
	p := visit(t, u.serveUI("--base-url", model.url))
	p.clicks("Settings")
	p.enters("Steps", "2")
	p.enters("Allowed sites", "example.com, 127.0.0.1")
	p.clicks("Save the limits")
	p.sees("Saved.")
	p.clicks("New task")
	p.runs("Work the desk", site.URL)
	model.isAsked().says("not JSON")
	model.isAsked().decides(action.Goto{URL: "http://localhost:1/"})
	p.sees("could not be used", "list localhost under “Allowed sites” in Settings", "2 steps was reached, which you can raise in Settings")
	p.seesNo("--", "Your last reply")
	p.clicks("Finish", "Report")
	p.seesInReport("which you can raise in Settings")
	await[bool](p, "!document.querySelector('iframe').contentDocument.body.innerText.includes('--')")
	p.clicksInReport("a[target]")
	p.hasOpened(site.URL)

	p.clicks("New task")
	p.picks("#task-files", u.path("work/letter.txt"))
	p.sees("letter.txt")
	p.runs("Send the letter", site.URL)
	model.isAsked("Send the letter").decides(upload)
	model.isAsked().decides(answer(""))
	p.sees("Succeeded", `upload "letter.txt" to "Letter"`)
	p.seesNo("done success")
	p.clicks("Finish")
	p.sees("Report")

	must(t, os.WriteFile(u.path("work/another.txt"), []byte("Dear Bob"), 0o600))
	p.clicks("Past runs", "Replay Send the letter", "Replay")
	p.sees("It needs a file")
	p.picks("#dialog-fields input", u.path("work/another.txt"))
	p.clicks("Run")
	p.sees("The recorded steps were repeated")
	wantRecorded(t, site, "Dear Ann", "Dear Bob")
	p.clicks("Finish")
	p.sees("Report")
	p.clicks("Past runs")
	p.enters("Search the runs", "replay letter")
	await[bool](p, "(rows => rows.length === 1 && rows[0].querySelector('.tag')?.innerText === 'Replay')(document.getElementById('runs').children)")
}
