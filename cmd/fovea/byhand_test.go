//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

// fillByHand starts a fill with --model person, and opens its window.
func (u *user) fillByHand(sheet, address string) (*invocation, *person) {
	u.t.Helper()
	in := u.command("fill", sheet, "--url", address, "--model", "person", "--headless")
	in.Stderr = nil
	stderr, err := in.StderrPipe()
	must(u.t, err)
	must(u.t, in.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://") {
			go io.Copy(io.Discard, stderr) //nolint:errcheck // It ends with the command.
			return in, visit(u.t, lines.Text())
		}
	}
	u.t.Fatal("no address was printed")
	return nil, nil
}

const guestForm = `<form onsubmit="event.preventDefault(); record([city.value, note.value]); said.textContent = 'Saved'">
<input aria-label="Place" id="city" style="--x:0;--y:0"><input aria-label="Note" id="note" style="--x:0;--y:50">
<button style="--x:0;--y:100">Save</button></form><p id="said" style="--x:300;--y:100"></p>`

func TestKeysTypedDuringAFillsQuestionReachThePageAndTheWindowShowsTheEnding(t *testing.T) {
	t.Parallel()
	note := strings.Repeat("late ", 14) + "keys" // More than wait on the server's side.
	u, site := newUser(t), serveSite(t, guestForm)
	u.write("guests.csv", "Home,Work,Note\nBern,Bern,"+note+"\nOslo,Oslo,none\n")
	in, p := u.fillByHand("guests.csv", site.URL)
	p.sees("The row is done")
	p.clicksOnScreen(100, 20)
	p.presses("Bern\t")
	p.sees("Where does “Bern” in “Place” come from?")
	p.presses(note)
	p.clicks("Column Home")
	p.sees("The row is done")
	p.clicksOnScreen(100, 120)
	p.clicks("Looks right")
	p.clicks("The row is done")
	p.clicks("The form has no place for it: leave it out")
	in.exits(exitSuccess)
	wantRecorded(t, site, "Bern,"+note, "Oslo,none")
	p.sees("fovea has ended", "Succeeded", "2 saved")
}

func TestTheWindowOfAnInterruptedFillShowsThatItHasStopped(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("guests.csv", "Place\nBern\n")
	in, p := u.fillByHand("guests.csv", serveSite(t, guestForm).URL)
	p.sees("The row is done")
	must(t, in.Process.Signal(os.Interrupt))
	in.exits(exitInterrupted)
	p.sees("fovea has ended", "Stopped", "1 pending")
}

func TestACodeThatAPersonCopiesInATakeOverIsReadAgain(t *testing.T) {
	t.Parallel()
	u, model := newUser(t), newManualModel(t)
	site := serveSite(t, `<p id="given" style="--x:300;--y:0"></p><button style="--x:0;--y:0" onclick="given.remove(); gate.hidden = false">Next</button>
<form id="gate" hidden onsubmit="event.preventDefault(); record(code.value === ticket); gate.remove()"><input aria-label="Code" id="code" style="--x:0;--y:100"></form>
<script>const ticket = location.search ? 'TK-7730' : 'TK-4821'; given.textContent = 'Your ticket: ' + ticket</script>`)
	p := visit(t, u.serveUI("--base-url", model.url))
	p.runs("Pass the gate", site.URL)
	model.isAsked().decides(action.Ask{Question: "Please let me in."})
	p.sees("Please let me in.")
	p.clicks("Take over")
	p.sees("You have the browser")
	p.clicksOnScreen(100, 20)
	p.clicksOnScreen(100, 120)
	p.presses("TK-4821\r")
	p.clicks("Send")
	model.isAsked().decides(answer(""))
	p.clicks("Finish")
	p.sees("Report")

	runs, err := filepath.Glob(u.path("state/fovea/runs/*"))
	must(t, err)
	u.run(exitSuccess, "replay", "--url", site.URL+"/?again", runs[0])
	wantRecorded(t, site, "true", "true")
}
