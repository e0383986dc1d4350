package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/fact/facttest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history/export"
)

// runSteps exports lists of steps, and reports those that do not end as their names say: "fails" at their start, or else a pass.
func runSteps(t *testing.T, site *sitetest.Site, tests []export.Test) {
	t.Helper()
	spec, err := export.PlaywrightSuite(export.Suite{Path: "examples.yaml", Origin: site.URL, Tests: tests})
	if must(t, err); len(spec.Notes) > 0 {
		t.Fatal(spec.Notes)
	}
	source := spec.Source + "\ntest.beforeEach(({}, { title }) => test.fail(title.startsWith('fails')));\n"
	if output, err := runPlaywright(t, t.TempDir(), source); err != nil || !strings.Contains(output, fmt.Sprint(len(tests), " passed")) {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestFactsHoldUnderPlaywrightJustWhereTheyDoInFovea(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve("")
	defer site.Close()
	b, err := browser.Open(t.Context(), browser.Options{Headless: true})
	must(t, err)
	defer b.Close()
	var tests []export.Test
	for i, e := range facttest.Examples {
		site.Page(fmt.Sprint("/", i), e.Page)
		must(t, b.Start(t.Context(), fmt.Sprint(site.URL, "/", i)))
		must(t, b.Settle(t.Context()))
		scene, err := b.Observe(t.Context())
		must(t, err)
		lesson, err := fact.Learn(e.Claim(scene.Page), scene)
		must(t, err)
		set := facttest.Later(lesson.Set)
		set.Settled = false // These pages never change.
		for j, c := range e.Changes {
			path := fmt.Sprint("/", i, "-", j)
			site.Page(path, e.Changed(c))
			name := fmt.Sprintf("%s %s, with %q", map[bool]string{true: "holds", false: "fails"}[c.Fault == ""], e.Statement, c.With)
			tests = append(tests, export.Test{Name: name + path, Home: site.URL + path, Steps: []export.Step{{Kind: "check", Timeout: time.Millisecond, Facts: []fact.Set{set}}}})
		}
	}
	runSteps(t, site, tests)
}

func TestControlsThatALocatorCannotWorkAreWorkedUnderPlaywright(t *testing.T) {
	t.Parallel()
	site := sitetest.Serve("")
	defer site.Close()
	site.Page("/done", "Done")
	const said = `<p id=said style="position:fixed;bottom:0;right:0"></p>`
	click := action.Click{Button: "left", Count: 1}
	var tests []export.Test
	for i, c := range []struct {
		name, page, target string
		action             action.Action
		causes             []string
		facts              []fact.Fact
	}{
		{name: "a list of several choices that saves as it closes", target: `the list "Labels"`, action: action.Select{Option: "bug"}, causes: []string{"a write"},
			page: `<div role=combobox tabindex=0 aria-label=Labels aria-expanded=false style="width:99px" onclick="menu.hidden = false; ariaExpanded = true"
				onblur="menu.hidden = true; ariaExpanded = false; fetch('/', {method: 'POST'}).then(() => said.textContent = 'Done')">None
				<div id=menu hidden role=listbox aria-multiselectable=true style="position:absolute"><p role=option onclick="ariaSelected = true">bug</div></div>`},
		{name: "a form that takes any key for a change", target: `the field "Name"`, action: action.Type{Point: &action.Point{}, Text: "Done", Enter: true}, causes: []string{"a write"},
			page: `<form method=post action=/done onsubmit="onbeforeunload = null" onkeyup="onbeforeunload = () => true"><label>Name <input></label></form>`},
		{name: "a cell under a sticky column", target: `the cell "Price" in the row "Mug"`, action: click,
			page: `<div style="width:300px;overflow:auto"><table style="width:900px"><thead><tr><th>Name<th>Price<th><th></thead><tr><td>Mug<td onclick="said.textContent = 'Done'">18.50
				<td style="width:600px"><td style="position:sticky;right:0;width:180px;background:#eee">More</table></div>`},
		{name: "a button behind another test's banner", target: `"Save"`, action: click,
			page: `<button onclick="said.textContent = 'Done'">Save</button><div style="position:fixed;inset:0;background:#eee"><p><button onclick="closest('div').remove()">Got it</button></div>`},
		{name: "a link that shows under the pointer", target: `the link "Edit" in the row "Mug"`, action: click,
			page: `<style>li:not(:hover) a { position: relative; left: -9999em }</style><ul><li><b>Cup</b> <a href=#>Edit</a><li><b>Mug</b> <a href=# onclick="said.textContent = 'Done'">Edit</a></ul>`},
		{name: "a switch that declares nothing", target: `the checkbox "Sounds"`, action: action.Set{Checked: true},
			page: `<div>Sounds<div class=switch style="width:40px;height:20px" onclick="firstChild.style.marginLeft = '22px'; said.textContent = 'Done'"><div style="width:18px;height:18px"></div></div></div>`},
		{name: "a message that has gone", target: `"Save"`, action: click, facts: []fact.Fact{{Message: "Saved"}},
			page: `<button onclick="toast.textContent = 'Saved'; const tell = reportMessages; reportMessages = (json) => { toast.remove(); tell(json) }">Save</button><p id=toast class=toast></p>`},
		{name: "a new row beside an equal one", target: `"Add"`, action: click, facts: []fact.Fact{{Shows: []string{"Jug"}, Added: true}},
			page: `<button onclick="list.innerHTML += '<li>Jug'">Add</button><ul id=list><li>Jug</ul>`},
		{name: "a row that goes alone", target: `"Delete"`, action: click, facts: []fact.Fact{{Absent: "Jug", Listed: true, Spares: true}},
			page: `<button onclick="jug.remove()">Delete</button><ul><li id=jug>Jug<li>Mug<li>Cup</ul>`},
		{name: "fails on a row that takes all others with it", target: `"Delete"`, action: click, facts: []fact.Fact{{Absent: "Jug", Listed: true, Spares: true}},
			page: `<button onclick="list.innerHTML = '<li>None'">Delete</button><ul id=list><li>Jug<li>Mug<li>Cup</ul>`},
		{name: "fails on an old row alone", target: `"Add"`, action: click, facts: []fact.Fact{{Shows: []string{"Jug"}, Added: true}},
			page: `<button>Add</button><ul><li>Jug</ul>`},
	} {
		path := fmt.Sprint("/", i)
		site.Page(path, c.page+said)
		target, _, err := action.CutTarget(c.target)
		must(t, err)
		if c.facts == nil {
			c.facts = []fact.Fact{{Shows: []string{"Done"}}}
		}
		tests = append(tests, export.Test{Name: c.name, Home: site.URL + path, Steps: []export.Step{
			{Kind: "do", Acts: []export.Act{{Action: c.action, Targets: []action.Target{target}, Causes: c.causes}}},
			{Kind: "check", Facts: []fact.Set{{Facts: c.facts}}},
		}})
	}
	banner := export.Act{Action: click, Targets: []action.Target{{Role: action.ButtonRole, Words: "Got it"}}, Optional: true}
	runSteps(t, site, append(tests, export.Test{Name: "a banner that does not show", Home: site.URL + "/done", Steps: []export.Step{{Kind: "do", Acts: []export.Act{banner}}}}))
}

func TestAnAnswerDeniesUnderPlaywrightWhatItDoesInFovea(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../../history/export/node/denial.js")
	must(t, err)
	command := exec.CommandContext(t.Context(), "node", "-")
	command.Stdin = strings.NewReader(string(source) + `
		console.log(JSON.stringify(require('../../browser/internal/traffic/testdata/denials.json').filter((c) => denialIn(c.answer, c.sent, '/a') !== c.denial)));`)
	if differing, err := command.CombinedOutput(); err != nil || string(differing) != "[]\n" {
		t.Errorf("%v: %s", err, differing)
	}
}
