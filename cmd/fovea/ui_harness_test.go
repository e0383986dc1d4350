//go:build unix

package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/zalando/go-keyring"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// No test, and no fovea that one starts, may touch the system's keyring.
func init() { keyring.MockInitWithError(errors.New("there is no keyring")) }

//go:embed testdata/control.js
var findControl string

const patience = time.Minute

// serveUI starts "fovea ui" without a window, and returns its address. It is interrupted with the test.
func (u *user) serveUI(flags ...string) string {
	u.t.Helper()
	in := u.command(append([]string{"ui", "--headless", "--json"}, flags...)...)
	in.Stdout, in.Cancel = nil, func() error { return in.Process.Signal(os.Interrupt) }
	in.WaitDelay = 10 * time.Second
	pipe, err := in.StdoutPipe()
	must(u.t, err)
	must(u.t, in.Start())
	stdout := bufio.NewReader(pipe)
	u.t.Cleanup(func() {
		if more, _ := io.ReadAll(stdout); len(more) > 0 {
			u.t.Errorf("stdout had more than one object: %s", more)
		}
		in.exits(exitInterrupted)
	})
	line, _ := stdout.ReadBytes('\n')
	var started uiOutcome
	if err := json.Unmarshal(line, &started); err != nil || started.URL == "" {
		u.t.Fatalf("fovea ui printed %q (%v)", line, err)
	}
	return started.URL
}

// person works the page with the mouse and keyboard, and knows its controls by their names.
type person struct {
	t   *testing.T
	ctx context.Context
}

var (
	startViewer sync.Once
	// viewer is the Chrome in which the tests open the window, each in a context of its own.
	viewer context.Context
)

func visit(t *testing.T, address string) *person {
	t.Helper()
	chrome := sitetest.ChromePath(t)
	startViewer.Do(func() {
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chrome), chromedp.DisableGPU,
			chromedp.Flag("disable-features", "InitialWebUI,SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup"))
		allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
		var closeChrome func()
		viewer, closeChrome = chromedp.NewContext(allocator)
		afterTests = append(afterTests, closeChrome, stop)
		must(t, chromedp.Do(viewer))
	})
	ctx, closeTab := chromedp.NewContext(viewer, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	p := &person{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(address))
	await[bool](p, "Boolean(document.querySelector('main > section:not([hidden])'))") // A click before that has its view drawn twice.
	return p
}

func (p *person) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, steps...))
}

// await returns the first value of a script that is not falsy.
func await[T any](p *person, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Poll[T](script, chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience)))
	if err != nil {
		shown, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("waiting for %s: %v; the page shows:\n%s", script[max(0, len(script)-120):], err, shown)
	}
	return value
}

func (p *person) sees(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		await[bool](p, fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
}

func (p *person) seesNo(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		await[bool](p, fmt.Sprintf("!document.body.innerText.includes(%q)", text))
	}
}

// seesInReport waits for words in the report that the window shows.
func (p *person) seesInReport(text string) {
	p.t.Helper()
	await[bool](p, fmt.Sprintf("document.querySelector('iframe')?.contentDocument.body?.textContent.includes(%q)", text))
}

// clicksInReport clicks the first element that a selector finds there.
func (p *person) clicksInReport(selector string) {
	p.t.Helper()
	at := await[[2]float64](p, fmt.Sprintf(`(frame => {
		const target = frame?.contentDocument.querySelector(%q);
		if (!target) return null;
		target.scrollIntoView({block: 'center'});
		const [box, around] = [target.getClientRects()[0], frame.getBoundingClientRect()];
		return [around.x + box.x + box.width / 2, around.y + box.y + box.height / 2];
	})(document.querySelector('iframe'))`, selector))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// hasOpened waits for a tab of its own to show an address.
func (p *person) hasOpened(address string) {
	p.t.Helper()
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		tabs, err := chromedp.Targets(p.ctx)
		if must(p.t, err); slices.ContainsFunc(tabs, func(tab *target.Info) bool { return tab.Type == "page" && strings.HasPrefix(tab.URL, address) }) {
			_, err = chromedp.Call(p.ctx, page.BringToFront, struct{}{})
			must(p.t, err)
			return
		}
	}
	p.t.Fatalf("no tab has opened %s", address)
}

// picks gives a file to a file field.
func (p *person) picks(selector, path string) {
	p.t.Helper()
	p.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func (p *person) clicks(names ...string) {
	p.t.Helper()
	for _, name := range names {
		at := await[[2]float64](p, fmt.Sprintf("(%s)(%q)", findControl, name))
		p.do(chromedp.MouseClickXY(at[0], at[1]))
	}
}

// enters replaces what a field holds.
func (p *person) enters(field, text string) {
	p.t.Helper()
	p.clicks(field)
	await[bool](p, "!document.activeElement.select()")
	p.pastes(text)
}

func (p *person) pastes(text string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text})
	must(p.t, err)
}

func (p *person) presses(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// chooses moves to a list, and types the start of an option.
func (p *person) chooses(list, option string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS("select[name=" + list + "]")))
	p.presses(option)
}

// clicksOnScreen clicks a point of the live picture, in that picture's pixels.
func (p *person) clicksOnScreen(x, y float64) {
	p.t.Helper()
	box := await[struct{ X, Y, Width float64 }](p, "(frame => frame.naturalWidth && frame.getBoundingClientRect().toJSON())(document.getElementById('stage-frame'))")
	p.do(chromedp.MouseClickXY(box.X+x*box.Width/1280, box.Y+y*box.Width/1280))
}

func (p *person) drops(file string) {
	p.t.Helper()
	drag := input.DispatchDragEventParams{X: 600, Y: 500, Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{file}, DragOperationsMask: 1}}
	for _, drag.Type = range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, drag)
		must(p.t, err)
	}
}

func (p *person) runs(task, address string) {
	p.t.Helper()
	p.enters("Start page", address)
	p.enters("Task", task)
	p.presses("\r")
}

// manualModel is a model that says what the test tells it, when the test does.
type manualModel struct {
	t       *testing.T
	url     string
	asked   chan modeltest.Request
	replies chan modeltest.Reply
}

func newManualModel(t *testing.T) *manualModel {
	m := &manualModel{t: t, asked: make(chan modeltest.Request, 1), replies: make(chan modeltest.Reply)}
	var inTurn sync.Mutex
	server := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		inTurn.Lock()
		defer inTurn.Unlock()
		select {
		case m.asked <- request:
		case <-t.Context().Done():
		}
		select {
		case reply := <-m.replies:
			return reply
		case <-t.Context().Done():
			return modeltest.Reply{Fault: modeltest.Reset}
		}
	})
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

// isAsked waits for the next request, whose text must hold the words.
func (m *manualModel) isAsked(words ...string) *manualModel {
	m.t.Helper()
	select {
	case request := <-m.asked:
		wantWords(m.t, request.Text(), words...)
	case <-time.After(patience):
		m.t.Fatal("the model was not asked")
	}
	return m
}

func (m *manualModel) says(text string) { m.replies <- modeltest.Reply{Text: text} }

func (m *manualModel) decides(actions ...action.Action) { m.replies <- modeltest.Decide(actions...) }

func answer(text string) action.Done { return action.Done{Success: true, Answer: text} }

func serveSite(t *testing.T, html string) *sitetest.Site {
	site := sitetest.Serve(html)
	t.Cleanup(site.Close)
	return site
}
