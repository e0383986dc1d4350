package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/export"
)

const (
	exportedPassword = "plum `${orchard}` 7"
	breakOut         = "'); throw 1; /* \u2028 \" */ `"

	exportedForm = `<form onsubmit="record([...new FormData(this).values()].map((v) => v.name ?? v)); return false">
		<label style="--x:0;--y:0">Name <input name=n value=old style="width:100px"></label>
		<input style="--x:0;--y:50" name=p type=password placeholder=Password>
		<select style="--x:0;--y:100" name=s aria-label=Size><option>Small<option>Large</select>
		<input style="--x:0;--y:150" name=c type=checkbox><input style="--x:0;--y:200" name=d type=date aria-label=Day>
		<input style="--x:0;--y:250" name=f type=file><button style="--x:0;--y:300">Send</button></form>
		<table style="--x:400;--y:0"><tr><td>Ada<td><button onclick="record('Ada')">Delete</button>
		<tr><td>Bob<td><button style="--x:0;--y:100" onclick="record('Bob ' + confirm('Sure?'))">Delete</button></table>
		<iframe style="--x:400;--y:200; border:0" src="OTHER/frame"></iframe><a style="--x:400;--y:300" target=_blank href="/second">More</a>`
)

func serveExportedForm(t *testing.T, shift string) *sitetest.Site {
	site := sitetest.Serve(`<body style="position:relative; top:` + shift + `">` + exportedForm)
	site.Page("/frame", `<button style="--x:0;--y:0" onclick="record('framed'); this.title++">Pay</button>`)
	site.Page("/second", `<button style="--x:0;--y:0" onclick="record('second'); this.title++">Agree</button>`)
	t.Cleanup(site.Close)
	return site
}

func TestAnExportedRunDoesTheSameUnderPlaywrightOnAShiftedPage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "note.txt")
	must(t, os.WriteFile(file, []byte("a note"), 0o600))
	at := func(x, y float64) *action.Point { return &action.Point{X: x, Y: y} }
	turns := [][]action.Action{
		{
			action.Type{Point: at(100, 10), Text: breakOut, Replace: true}, action.Type{Point: at(100, 70), Text: "{{PASSWORD}}"},
			action.Select{Point: *at(100, 120), Option: "Large"}, action.Set{Point: *at(100, 170), Checked: true},
			action.Type{Point: at(50, 220), Text: "2030-05-06"}, action.Upload{Point: *at(40, 260), File: "note.txt"}, modeltest.Click(100, 320),
		},
		{modeltest.Click(500, 120)}, {action.Dialog{Accept: true}}, {modeltest.Click(500, 220)}, {modeltest.Click(500, 320)},
		{modeltest.Click(100, 20)}, {action.Done{Success: true}},
	}
	endpoint := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		turn := turns[0]
		turns = turns[min(1, len(turns)-1):]
		return modeltest.Decide(turn...)
	})
	defer endpoint.Close()
	secret, err := guard.ParseSecret("PASSWORD", func(string) (string, bool) { return exportedPassword, true })
	must(t, err)
	first := serveExportedForm(t, "0")
	config := agent.Config{URL: first.URL, Out: t.TempDir(), Secrets: []guard.Secret{secret}}
	config.Model.BaseURL, config.Browser.Headless, config.Browser.Files = endpoint.URL, true, []string{file}
	result, err := agent.Run(t.Context(), "send\n"+breakOut, config)
	must(t, err)
	run, err := history.Open(result.RunDir)
	must(t, err)

	source, err := export.Playwright(run)
	must(t, err)
	if strings.Contains(source, "orchard") || !strings.Contains(source, `find(page, "button", "Send")`) {
		t.Errorf("want no secret, and a locator by words, in:\n%s", source)
	}
	second := serveExportedForm(t, "25px")
	if output, err := runPlaywright(t, dir, source, "BASE_URL="+second.URL, "PASSWORD="+exportedPassword); err != nil {
		t.Fatalf("playwright, which `make test` installs: %v\n%s\n%s", err, output, source)
	}
	if want := first.Recorded(); len(want) != 4 || !slices.Equal(second.Recorded(), want) {
		t.Errorf("the site got %q from the run, and %q from:\n%s", want, second.Recorded(), source)
	}
}

func runPlaywright(t *testing.T, dir, source string, environment ...string) (output string, err error) {
	t.Helper()
	modules, err := filepath.Abs("../../testdata/widgets/node_modules")
	must(t, err)
	config := fmt.Sprintf("module.exports = { timeout: 20000, reporter: 'list', expect: { timeout: 1000 }, use: { launchOptions: { executablePath: %q } } }", sitetest.ChromePath(t))
	must(t, os.WriteFile(filepath.Join(dir, "playwright.config.js"), []byte(config), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "run.spec.js"), []byte(source), 0o600))
	command := exec.CommandContext(t.Context(), "node", filepath.Join(modules, "@playwright", "test", "cli.js"), "test")
	command.Dir, command.Env = dir, append(append(os.Environ(), "NODE_PATH="+modules), environment...)
	printed, err := command.CombinedOutput()
	return string(printed), err
}

const exportedShop = `<button style="--x:0;--y:0" onclick="localStorage.user = 'ann'; fetch('/send', {method: 'POST'}).then(show)">Sign in</button>
<input style="--x:0;--y:50" id=item aria-label=Item><button style="--x:0;--y:100" id=add>Add</button>
<p style="--x:400;--y:0" id=hello></p><p style="--x:400;--y:50">Order <b id=order></b></p>
<table style="--x:400;--y:100"><thead><tr><th>Item<th>Price<tbody id=list><tr><td>Jug<td>18.50</table><script>
const bug = new URLSearchParams(location.search).get('bug'), show = () => hello.textContent = localStorage.user ? 'Hello, Ann' : 'Hello, stranger'
order.textContent = 'A-' + String(Math.random()).slice(2, 8)
show()
add.onclick = () => bug == 'dead' || fetch(bug == 'refused' ? '/refuse' : '/send', {method: 'POST', body: item.value}).then(() => {
  const row = list.insertRow()
  row.insertCell().textContent = item.value
  row.insertCell().textContent = bug == 'figure' ? '118.50' : '18.50'
  if (bug == 'hidden') row.style.color = 'white'
})</script>`

// The name of a test is what is wrong with its page.
func TestAnExportedTestFilePassesUnderPlaywrightAndFailsOnItsBugs(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the command is for sh")
	}
	site, dir := sitetest.Serve(exportedShop), t.TempDir()
	defer site.Close()
	site.Page("/send", "ok")
	site.Mux.HandleFunc("/refuse", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"ok":false}`) })
	path := filepath.Join(dir, "shop.yaml")
	must(t, os.WriteFile(filepath.Join(dir, "words.csv"), []byte("Some words\nstranger\nJug 18.50\n"), 0o600))
	must(t, os.WriteFile(path, fmt.Appendf(nil, `url: %s
vars: {odd: %q}
timeout: 1s
login: [do: sign in]
teardown: [run: "echo {{odd}} >> log"]
flows:
  add: [do: "add {{item}}", check: "{{item}} costs 18.50"]
  order: [see: "Hello, Ann", {read: the order, as: order}, {use: add, with: {item: "Mug {{unique}}"}}, see: "Order {{order}}"]
tests:
  - {name: none, steps: [use: order]}
  - {name: figure, url: "/?bug=figure", steps: [use: order]}
  - {name: hidden, url: "/?bug=hidden", steps: [use: order]}
  - {name: dead, url: "/?bug=dead", steps: [use: order]}
  - {name: stranger, login: false, rows: words.csv, steps: [see: "{{Some words}}"]}
  - {name: unrecorded, login: false, steps: [do: pay]}
  - {name: refused, url: "/?bug=refused", steps: [use: order]}
  - {name: skipped, skip: true, steps: [see: nothing]}
`, site.URL, breakOut), 0o600))
	var last string
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		asked := request.Texts()[0]
		item, isRepeat := regexp.MustCompile(`Mug u\d+`).FindString(asked), asked == last
		switch last = asked; {
		case request.SchemaName() == "verdict":
			return modeltest.Reply{Text: fmt.Sprintf(`{"holds":true,"words":[%q,"18.50"],"evidence":[{"x":390,"y":90,"w":400,"h":200}]}`, item)}
		case isRepeat:
			return modeltest.Decide(action.Done{Success: true})
		case item != "":
			return modeltest.Decide(action.Type{Point: &action.Point{X: 100, Y: 70}, Text: item}, modeltest.Click(100, 120))
		case strings.Contains(asked, "the order"):
			return modeltest.Decide(action.Read{Box: action.Box{X: 445, Y: 50, W: 120, H: 30}, Name: "order"})
		}
		return modeltest.Decide(modeltest.Click(100, 20))
	})
	defer endpoint.Close()
	options := suite.Options{Name: "none", Config: agent.Config{Out: t.TempDir()}}
	options.Config.Model.BaseURL, options.Config.Browser.Headless = endpoint.URL, true
	result, err := suite.Run(t.Context(), []string{path}, options)
	if must(t, err); result.Status != history.Success {
		t.Fatalf("%+v", result.Tests)
	}

	spec, err := suite.Export(path, agent.Config{})
	if must(t, err); len(spec.Notes) != 1 || !strings.Contains(spec.Notes[0], `line 15: do "pay"`) {
		t.Errorf("the notes are %q", spec.Notes)
	}
	output, _ := runPlaywright(t, dir, spec.Source)
	for _, want := range []string{
		`3 passed`, `1 skipped`, `5 failed`, `› refused(?s:.*?)with an error in its body`, `› figure › check(?s:.*?)found "118.50"`, `› hidden › check(?s:.*?)hidden or covered`,
		`› dead › do(?s:.*?)must cause a write`, `Line 15 of .* has no recording`,
	} {
		if !regexp.MustCompile(want).MatchString(output) {
			t.Fatalf("%s is missing from:\n%s", want, output)
		}
	}
	log, err := os.ReadFile(filepath.Join(dir, "log"))
	if must(t, err); strings.Count(string(log), breakOut) != 9 {
		t.Errorf("the teardowns wrote %q", log)
	}
}
