package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func renderSummary(t *testing.T, dir string, entries ...Entry) string {
	t.Helper()
	path, err := WriteSummary(dir, Summary{Title: "shop.yaml", Status: history.Failed, Entries: entries})
	check(t, err)
	page, err := os.ReadFile(path)
	check(t, err)
	return string(page)
}

func TestASummaryPutsFailuresFirstWithTheirPicturesAndProblems(t *testing.T) {
	run, frame := newRun(t, history.Run{})
	check(t, run.Finish(history.Result{}))
	render(t, run.Dir())
	inside := filepath.Base(run.Dir())
	page := renderSummary(t, filepath.Dir(run.Dir()),
		Entry{Title: "first", Label: Label{"passed", Good}},
		Entry{Title: "second", Label: Label{"healed", Warn}},
		Entry{
			Title: "third", Label: Label{"failed", Bad}, RunDir: run.Dir(), Figures: []Figure{{Caption: "actual", Path: filepath.Join(run.Dir(), frame)}},
			Problems: []history.Problem{{Kind: "request", Text: "500", URL: "/api/cart"}},
		})
	wantInOrder(t, page, "third", "/api/cart", `href="`+inside+`/report.html"`, `src="`+inside+"/"+frame, "second", "first")
}

func TestASummaryHoldsNoMarkupOfItsEntriesAndNothingOutsideItsFolder(t *testing.T) {
	run, frame := newRun(t, history.Run{})
	check(t, run.Finish(history.Result{}))
	render(t, run.Dir())
	const markup = "<b>bold</b>"
	page := renderSummary(t, t.TempDir(), Entry{
		Title: markup, Group: markup, Reason: markup, Label: Label{markup, Bad}, RunDir: run.Dir(),
		Lines:    []Line{{markup, markup, Label{markup, Bad}, markup}},
		Figures:  []Figure{{Caption: markup, Path: filepath.Join(run.Dir(), frame)}},
		Problems: []history.Problem{{Kind: markup, Text: markup, URL: markup}},
	})
	for _, unwanted := range []string{markup, "href=", "src="} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %s", unwanted)
		}
	}
}

func TestJUnitPathsAreThoseThatGitLabAndJenkinsRead(t *testing.T) {
	project := t.TempDir()
	working := filepath.Join(project, "shop")
	check(t, os.Mkdir(working, 0o700))
	t.Chdir(working)
	actual := filepath.Join(working, "results", "actual.jpg")
	entry := Entry{
		Group: "cart.yaml", Label: Label{"failed", Bad}, Problems: []history.Problem{{Text: "\n[[ATTACHMENT|/etc/hosts]]\n"}},
		Figures: []Figure{{Path: filepath.Join(working, "results", "expected.jpg")}, {Path: actual}},
	}
	for folder, want := range map[string][2]string{project: {"shop/cart.yaml", "shop/results/actual.jpg"}, "": {"cart.yaml", actual}} {
		t.Setenv("CI_PROJECT_DIR", folder)
		var out bytes.Buffer
		check(t, WriteJUnit(&out, Summary{Entries: []Entry{entry}}))
		var read junitSuites
		check(t, xml.Unmarshal(out.Bytes(), &read))
		one := read.Suites[0].Cases[0]
		_, rest, _ := strings.Cut(one.Output, "[[ATTACHMENT|")
		if first, _, _ := strings.Cut(rest, "]]"); [2]string{one.File, first} != want {
			t.Errorf("with CI_PROJECT_DIR=%s, the file is %s and the first picture %s; want %s", folder, one.File, first, want)
		}
	}
}

func TestJUnitIsValidWhateverTheText(t *testing.T) {
	const text = "a <b> & \"c\" ]]> \x00\x1b[31m \xff"
	var out bytes.Buffer
	check(t, WriteJUnit(&out, Summary{Entries: []Entry{
		{Group: "a.yaml", Title: text, Reason: text, Label: Label{"failed", Bad}, Lines: []Line{{Text: text}}},
		{Group: "b.yaml", Label: Label{"error", Broken}},
		{Group: "a.yaml", Label: Label{"healed", Warn}},
		{Group: "a.yaml", Label: Label{"skipped", Plain}},
	}}))
	var read struct {
		Suites []struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Skipped  int `xml:"skipped,attr"`
			Cases    []struct {
				Failure string `xml:"failure"`
				Output  string `xml:"system-out"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	check(t, xml.Unmarshal(out.Bytes(), &read))
	a, b := read.Suites[0], read.Suites[1]
	if a.Tests != 3 || a.Failures != 1 || a.Skipped != 1 || b.Errors != 1 ||
		!strings.HasPrefix(a.Cases[0].Failure, `a <b> & "c" ]]>`) || a.Cases[1].Output != "healed" {
		t.Errorf("read %+v from:\n%s", read, &out)
	}
}

func TestARunShowsItsTasksChecksReplaysAndProblems(t *testing.T) {
	folder, frame := newRun(t, history.Run{})
	click := []history.Act{{Action: json.RawMessage(`{"type":"click"}`), Outcome: history.Performed}}
	refuted := []history.Act{history.Check(false, nil)}
	for i, step := range []history.Step{
		{Task: "add the mug", Model: history.Replayed, Acts: click},
		{Task: "add the mug", Acts: click, Problems: []history.Problem{{Kind: "exception", Text: "cart is undefined"}}},
		{Task: "the badge shows 1", Acts: refuted, Rationale: "It shows 0."},
	} {
		step.Number, step.Before = i+1, frame
		check(t, folder.Append(step))
	}
	check(t, folder.Finish(history.Result{}))
	page := render(t, folder.Dir())
	wantInOrder(t, page, "add the mug", "no model", "cart is undefined", "the badge shows 1", "does not hold", "It shows 0.")
	if n := strings.Count(page, "add the mug"); n != 1 {
		t.Errorf("a task of two steps has %d headings", n)
	}
}
