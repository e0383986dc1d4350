package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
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
	if strings.Contains(source, "orchard") || !strings.Contains(source, `getByRole("button", { name: "Send", exact: true })`) {
		t.Errorf("want no secret, and a role locator, in:\n%s", source)
	}
	second := serveExportedForm(t, "25px")
	runPlaywright(t, dir, source, "BASE_URL="+second.URL, "PASSWORD="+exportedPassword)
	if want := first.Recorded(); len(want) != 4 || !slices.Equal(second.Recorded(), want) {
		t.Errorf("the site got %q from the run, and %q from:\n%s", want, second.Recorded(), source)
	}
}

func runPlaywright(t *testing.T, dir, source string, environment ...string) {
	t.Helper()
	modules, err := filepath.Abs("../../testdata/widgets/node_modules")
	must(t, err)
	config := fmt.Sprintf("module.exports = { timeout: 20000, use: { launchOptions: { executablePath: %q } } }", sitetest.ChromePath(t))
	must(t, os.WriteFile(filepath.Join(dir, "playwright.config.js"), []byte(config), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "run.spec.js"), []byte(source), 0o600))
	command := exec.CommandContext(t.Context(), "node", filepath.Join(modules, "@playwright", "test", "cli.js"), "test")
	command.Dir, command.Env = dir, append(append(os.Environ(), "NODE_PATH="+modules), environment...)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("playwright, which `make test` installs: %v\n%s\n%s", err, output, source)
	}
}
