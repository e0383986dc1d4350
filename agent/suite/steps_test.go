package suite

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestAMistakeInAFlowARowOrARuleNamesItsLine(t *testing.T) {
	const one, flow = "tests:\n- name: a\n  steps:\n", "flows:\n  pay:\n  - do: pay {{sum}}\n"
	doubling := "flows:\n  f0: [do: a]\n"
	for i := range 60 {
		doubling += fmt.Sprintf("  f%d: [use: f%d, use: f%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		one + "  - use: pay":                                          `line 4: use: there is no flow "pay"`,
		one + "  - use: pey\n" + flow:                                 `line 4: use: there is no flow "pey"; did you mean "pay"?`,
		one + "  - use: pay\n" + flow:                                 "line 7: do: {{sum}} is unknown",
		one + "  - {use: pay, with: {sun: 5}}\n" + flow:               "line 4: use: the flow has no {{sun}}; did you mean {{sum}}?",
		one + "  - {use: pay, with: {sum: '{{x}}'}}\n" + flow:         "line 4: use: {{x}} is unknown",
		one + "  - do: b\nflows:\n  x: [use: y]\n  y: [use: x]":       "line 7: use: the flow uses itself: x, then y, then x again",
		one + "  - do: b\nflows:\n  x:":                               "line 6: x: the flow has no steps",
		one + "  - do: b\n" + doubling:                                "more than 1000 steps",
		one + "  - read: the id":                                      "line 4: read: the value has no name",
		one + "  - see: '{{id}}'\n  - {read: the id, as: id}":         "line 4: see: {{id}} is unknown",
		one + "  - {read: the id, as: id}\nvars: {id: 1}":             "line 4: read: {{id}} is a variable already",
		one + "  - {do: b, as: id}":                                   "line 4: as: a do step does not take this",
		one + "  - {check: b, timeout: 5000}":                         "line 4: timeout: write a time of up to an hour",
		one + "  - do: b\nerrors: warn":                               "line 5: errors: write fail or show",
		one + "  - do: b\n  login: [do: c]":                           "line 5: login: this must be text",
		one + "  - do: b\n  tags: smoke, cart":                        "line 5: tags: a tag is one word",
		one + "  - do: b\nlogin: [do: 'be {{who}}']":                  "line 5: do: {{who}} is unknown",
		one + "  - do: b\nteardown: [run: 'rm {{what}}']":             "line 5: run: {{what}} is unknown",
		one + "  - do: b\n  rows: none.csv":                           "line 5: rows: open ",
		one + "  - do: b\n  rows: rows.csv":                           "line 5: rows: the test at line 2 uses no column",
		one + "  - do: be {{Frist name}}\n  rows: rows.csv":           "line 4: do: {{Frist name}} is unknown; did you mean {{First name}}?",
		one + "  - do: say {{Note}}\n  rows: rows.csv\nsecrets: PASS": "line 5: rows: line 2 of rows.csv holds {{PASS}}",
		one + "  - do: open {{url}}\n  rows: rows.csv":                "line 5: rows: {{url}} is a column",
	} {
		dir := folderOf(t, map[string]string{"shop.yaml": text, "rows.csv": "First name,Note,url\nAnn,{{PASS}},x\n"})
		_, err := Load(filepath.Join(dir, "shop.yaml"))
		wantError(t, err, "shop.yaml", want)
	}
}

func TestRowsAndUsersShareARecordingUnlessAReplayCouldNotTellTheirValues(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"rows.csv": "\ufeffName;City\r\nAnn/Lee?;Oslo\r\n\r\nBob;Rome\r\nYork;York\r\nAl;Bern\r\n",
		"shop.yaml": `url: localhost
secrets: PASS
flows: {add: [do: "add {{what}}"]}
tests:
- {name: "joins {{name}}", rows: rows.csv, url: "/{{name}}", steps: [do: "add {{name}} of {{City}}", do: open it]}
- {name: a, steps: [{use: add, with: {what: mug}}]}
- {name: b, steps: [{use: add, with: {what: "jug {{unique}}"}}]}
- {name: c, steps: [{use: add, with: {what: "{{PASS}}"}}]}
`})
	_, jobs, err := plan([]string{dir}, Options{Secret: secretOf("hunter22")})
	must(t, err)
	var stems []string
	var got []int
	for _, j := range jobs {
		stems = append(stems, j.all()[0].stem)
		got = append(got, slices.Index(stems, j.all()[0].stem))
	}
	if want := []int{0, 0, 2, 3, 4, 4, 6}; !slices.Equal(got, want) {
		t.Errorf("the tests play the recordings of %v, want %v", got, want)
	}
	if j := jobs[0]; j.test.Name != "joins Ann/Lee? (row 1)" || j.page != "http://localhost/Ann%2FLee%3F" || j.followedVariables(j.steps[1])["name"] != "Ann/Lee?" {
		t.Errorf("%q starts at %s, and its second step follows %v", j.test.Name, j.page, j.followedVariables(j.steps[1]))
	}
	if followed := jobs[6].followedVariables(jobs[6].all()[0]); followed["what"] != "" {
		t.Errorf("a secret's slot is followed as a value: %v", followed)
	}
}

func TestTagsSelectTestsAndASkippedOneNeedsNothing(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"a.yaml": "url: localhost\ntags: shop\ntests:\n- {name: a, tags: [Smoke], steps: [see: x]}\n- {name: b, steps: [see: x]}\n",
		"b.yaml": "skip: the site is gone\nsecrets: PASS\nstart: exit 1\ntests:\n- {name: c, tags: old, steps: [see: x]}\n",
	})
	for tags, want := range map[string]string{"smoke": "a", "shop": "ab", "@smoke old": "ac"} {
		if got := strings.Join(planned(t, Options{Tags: strings.Fields(tags)}, dir), ""); got != want {
			t.Errorf("%s selects %q, want %q", tags, got, want)
		}
	}
	_, _, err := plan([]string{dir}, Options{Tags: []string{"smok"}})
	wantError(t, err, "the tag smok", "Smoke, old, shop")
	options := Options{Tags: []string{"old"}}
	options.Config.Out = t.TempDir()
	result, err := Run(t.Context(), []string{dir}, options)
	if must(t, err); result.Reason != "1 skipped" || result.Tests[0].Reason != "the site is gone" {
		t.Errorf("it ended so: %+v", result)
	}
}

func TestAValueInACommandStaysOneWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for sh")
	}
	const value = "a  'b' \"c\" $(echo no) `echo no`; * \\ $HOME\n{{v}}"
	isKnown := func(name string) bool { return name == "v" }
	for command, want := range map[string]string{
		`printf '<%s>' {{v}}`:                        "<V>",
		`printf '<%s>' "it's {{v}}" 'a "{{v}}"'`:     `<it's V><a "V">`,
		`printf '<%s>' \"{{v}}{{v}}x {{.Go}}`:        `<"VVx><{{.Go}}>`,
		`printf '<%s>' "$(printf %s {{v}}) ({{v}})"`: "<V (V)>",
		"# it's a remark\nprintf '<%s>' {{v}}":       "<V>",
	} {
		line, err := quoteSlots(command, isKnown)
		must(t, err)
		shell := exec.CommandContext(t.Context(), "/bin/sh", "-c", line.text)
		shell.Env = os.Environ()
		for i := range line.names {
			shell.Env = append(shell.Env, valueVariable(i)+"="+value)
		}
		got, err := shell.Output()
		if must(t, err); string(got) != strings.ReplaceAll(want, "V", value) {
			t.Errorf("%s printed %q", command, got)
		}
	}
	for command, want := range map[string]string{"echo $((1 + {{v}}))": "expression", "cat <<E\n{{v}}\nE": "here-document", `echo \{{v}}`: "backslash"} {
		_, err := quoteSlots(command, isKnown)
		wantError(t, err, want)
	}
}
