//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/creack/pty"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

const bank = `<input id=amount aria-label=Amount value=10 style="--x:0;--y:0">
	<button style="--x:0;--y:100" onclick="record('paid ' + amount.value)">Pay</button>`

var (
	enterAmount = action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "9500", Replace: true}
	payUp       = action.Click{Point: action.Point{X: 100, Y: 120}, Button: "left", Count: 1, Effect: action.Irreversible}
)

// openPrompt is a script for the state's prompt, once there is one.
const openPrompt = `new Promise((resolve) => { new EventSource(document.querySelector('script[src]').src.replace(/web\/.*/, 'events')).onmessage = (e) => {
	const { prompt } = JSON.parse(e.data);
	if (prompt) { e.target.close(); resolve(prompt.id) }
} })`

func TestAnAnswerInTheWindowBelongsToOneQuestion(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, bank), newManualModel(t)
	address := u.serveUI("--base-url", model.url)
	p := visit(t, address)
	p.runs("Pay three times", site.URL)
	model.isAsked().decides(enterAmount, payUp, payUp, payUp)
	p.sees(`fovea will click "Pay".`, "Amount", "9500")
	await[bool](p, "document.getElementById('stage-mark').checkVisibility()")
	first := await[string](p, openPrompt)
	at := await[[2]float64](p, fmt.Sprintf("(%s)('Approve')", findControl))
	p.do(chromedp.MouseClickXY(at[0], at[1]))

	// However late the second click of a double click comes, and whoever repeats the first reply.
	await[bool](p, "document.getElementById('prompt').hidden")
	await[[2]float64](p, fmt.Sprintf("(%s)('Approve')", findControl))
	p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	reply, err := http.Post(strings.Replace(address, "?token=", "", 1)+"/api/reply", "", strings.NewReader(`{"yes":true,"id":"`+first+`"}`))
	must(t, err)
	defer reply.Body.Close()
	refusal, _ := io.ReadAll(reply.Body)
	wantWords(t, string(refusal), "no longer open")
	p.clicks("Decline")
	p.sees("was declined")
	wantRecorded(t, site, "paid 9500")
}

func TestATakeOverInTheWindowEndsTheTurn(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, bank), newManualModel(t)
	p, pay := visit(t, u.serveUI("--base-url", model.url)), modeltest.Click(100, 120)
	p.runs("Pay", site.URL)
	model.isAsked().decides(action.Ask{Question: "Please check the amount."}, pay)
	p.sees("Please check the amount.")
	p.clicks("Take over")
	p.sees("You have the browser")
	p.clicks("Send")

	// The site holds up the turn's first action until the person has asked for the browser.
	begun, asked := make(chan struct{}), make(chan struct{})
	site.Mux.HandleFunc("/held", func(w http.ResponseWriter, _ *http.Request) {
		close(begun)
		<-asked
		site.Write(w, bank)
	})
	model.isAsked("Done.").decides(action.Goto{URL: site.URL + "/held"}, action.Key{Keys: "Tab"}, action.Key{Keys: "Tab"}, action.Key{Keys: "Enter"})
	<-begun
	p.clicks("Take over")
	p.sees("Pausing")
	close(asked)
	p.sees("You have the browser")
	p.clicks("Hand back")
	model.isAsked("The rest of this turn was not done").decides(answer("Left to you."))
	p.sees("Left to you.")
	wantRecorded(t, site)
}

// lastRun waits for the window's run to be saved, and returns how its folder says that it ended.
func lastRun(u *user, p *person) history.Result {
	u.t.Helper()
	p.sees("Report")
	dirs, _ := filepath.Glob(u.path("state/fovea/runs/*"))
	record, err := history.Open(dirs[0])
	must(u.t, err)
	return record.Result
}

func TestAFollowUpHasItsOwnListSecretsAndEnding(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	u.env = append(u.env, "CODE=k7-31x9-qq", "OTHER=z5-88w2-rr")
	p := visit(t, u.serveUI("--base-url", model.url, "--secret", "CODE", "--secret", "OTHER"))
	p.runs("List the mugs", site.URL)
	model.isAsked().decides(action.Collect{Items: []string{"Blue mug"}}, answer("Next, type {{OTHER}}."))
	p.sees("Succeeded")

	p.presses("Enter {{CODE}} for {{guest}}\r")
	p.enters("Guest", "Zoë")
	p.presses("\r")
	enter := func(text string) action.Type {
		return action.Type{Point: &action.Point{X: 100, Y: 120}, Text: text, Replace: true, Enter: true}
	}
	model.isAsked("Enter {{CODE}} for Zoë").decides(enter("{{CODE}}"), enter("{{OTHER}}"))
	model.isAsked().decides(action.Collect{Items: []string{"Blue mug", "Red mug"}}, answer("Both."))
	p.sees("Both.")
	wantWords(t, await[string](p, "[...document.querySelectorAll('.ending')].at(-1).innerText"), "Blue mug", "Red mug")
	wantRecorded(t, site, "k7-31x9-qq", "{{OTHER}}")

	// A page that is loading keeps the follow-up from its first look.
	site.Page("/busy", `<script>whenReleased(() => location = '/slow?ms=60000')</script>`)
	p.presses("Go on\r")
	model.isAsked().decides(action.Goto{URL: site.URL + "/busy"})
	model.isAsked().decides(answer("Arrived."))
	p.sees("Arrived.")
	site.Release()
	p.presses("Once more\r")
	p.clicks("Stop")
	p.sees("You stopped it")
	p.clicks("Finish")
	if end := lastRun(u, p); end.Status != history.Stopped || end.Answer != "" {
		t.Errorf("the run ended as %s, with the answer %q", end.Status, end.Answer)
	}
}

func TestAFollowUpThatMeetsADeadBrowserIsAnError(t *testing.T) {
	t.Parallel()
	u, site, model := newUser(t), serveSite(t, desk), newManualModel(t)
	// This test's own Chrome is known by the number that its starter leaves.
	starter := u.path("work/chrome")
	must(t, os.WriteFile(starter, fmt.Appendf(nil, "#!/bin/sh\necho $$ > %q\nexec %q \"$@\"\n", u.path("work/pid"), sitetest.ChromePath(t)), 0o700))
	p := visit(t, u.serveUI("--base-url", model.url, "--chrome", starter))
	p.runs("Look", site.URL)
	model.isAsked().decides(answer("Seen."))
	p.sees("Succeeded")
	text, err := os.ReadFile(u.path("work/pid"))
	must(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	p.presses("Again\r")
	if end := lastRun(u, p); end.Status != history.Errored || end.Answer != "" {
		t.Errorf("the run ended as %s, with the answer %q", end.Status, end.Answer)
	}
}

func TestWhatIsTypedAheadOnATerminalAnswersNothing(t *testing.T) {
	t.Parallel()
	site, model := serveSite(t, bank), newManualModel(t)
	in := newUser(t).command("run", "pay twice", "--url", site.URL, "--base-url", model.url)
	in.Stderr = nil
	terminal, err := pty.Start(in.Cmd)
	must(t, err)
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	types := func(keys string) {
		_, err := terminal.WriteString(keys)
		must(t, err)
	}
	awaitPrompt := func() (shown string) {
		for !strings.HasSuffix(shown, "[y/N]") {
			more, err := screen.ReadString(']')
			if shown += more; err != nil {
				t.Fatalf("no prompt came:\n%s", shown)
			}
		}
		return shown
	}
	model.isAsked()
	types("n\nno")
	model.decides(enterAmount, payUp, payUp)
	wantWords(t, awaitPrompt(), `Click "Pay".`, "Amount: 9500", "Picture: /")
	types("y\ny\ny")
	awaitPrompt()
	types("\n")
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	in.exits(exitTaskFailed)
	wantRecorded(t, site, "paid 9500")
}

func TestStopInTheWindowFinishesARowThatTheSiteHas(t *testing.T) {
	t.Parallel()
	arrived, stopped := make(chan struct{}), make(chan struct{})
	site := filltest.Serve(filltest.Options{OnSave: func(_ http.ResponseWriter, form url.Values) bool {
		if form.Get("Name") == "Customer 2" {
			close(arrived)
			<-stopped
		}
		return false
	}})
	u, model := newUser(t), modeltest.Serve(filltest.Plain())
	t.Cleanup(site.Close)
	t.Cleanup(model.Close)
	must(t, filltest.WriteCSV(u.path("work/customers.csv"), filltest.Rows(3)))
	p := visit(t, u.serveUI("--base-url", model.URL))
	p.sees("What should fovea do?")
	p.drops(u.path("work/customers.csv"))
	p.enters("Address of the form", site.URL)
	p.enters("What to do with each row", "Add the customer")
	p.clicks("Run all rows", "Looks right")
	<-arrived
	p.clicks("Stop")
	p.sees("Stopping")
	close(stopped)
	p.sees("You stopped it", "2 saved", "1 pending")
	if posts, _ := site.Counts(); posts != 2 {
		t.Errorf("the form was sent %d times", posts)
	}
}
