package report

import (
	"bytes"
	"encoding/json"
	"image"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newRun starts a run that holds one frame of 64x36.
func newRun(t *testing.T, run history.Run) (folder *history.Folder, frame string) {
	t.Helper()
	folder, err := history.Create(t.TempDir(), run)
	check(t, err)
	var picture bytes.Buffer
	check(t, jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 36)), nil))
	frame, err = folder.SaveFrame(picture.Bytes())
	check(t, err)
	return folder, frame
}

func render(t *testing.T, dir string) string {
	t.Helper()
	path, err := Write(dir)
	check(t, err)
	page, err := os.ReadFile(path)
	check(t, err)
	return string(page)
}

func wantInOrder(t *testing.T, page string, parts ...string) {
	t.Helper()
	_, rest, _ := strings.Cut(page, "<main>")
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order", part)
		}
	}
}

func TestOutcomeComesFirstThenEachStep(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(filepath.Join("..", "testdata", "format1"))))
	wantInOrder(t, render(t, dir),
		">success<", "The mug costs $12.", "3.5 s", "6,400 tokens in", "$0.0040",
		"with the evidence", `<rect x="-2" y="0" width="42" height="24"`,
		"Blue mug, $12", `href="https://shop.example/mug"`,
		"Step 1", "Open the mug.", "Read the price", `width="64" height="36" loading="lazy"`, `<circle cx="20" cy="10"`, "After",
		"Step 2", "The screen",
	)
}

func TestUnfinishedRunShowsItsFailedActions(t *testing.T) {
	folder, frame := newRun(t, history.Run{})
	check(t, folder.Append(history.Step{Number: 1, Before: frame, Crops: []string{frame}, Acts: []history.Act{
		{Text: "drag", Outcome: history.Refused, Error: "the target moved", Path: []image.Point{{1, 2}, {3, 4}}},
		{Text: "key Enter", Outcome: history.Skipped},
	}}))
	page := render(t, folder.Dir())
	check(t, folder.Finish(history.Result{}))
	wantInOrder(t, page, ">stopped<", "never finished", `href="#step-1"`,
		"drag: the target moved", ">failed<", "the target moved", ">skipped<", `<polyline points="1,2 3,4 "`, "Close-up")
}

func TestLongRunShowsEveryPictureButLoadsFewAtOnce(t *testing.T) {
	folder, frame := newRun(t, history.Run{})
	for n := range 2 * maxImages {
		check(t, folder.Append(history.Step{Number: n + 1, Before: frame}))
	}
	check(t, folder.Finish(history.Result{}))
	page := render(t, folder.Dir())
	images, backgrounds := strings.Count(page, "<img "), strings.Count(page, "url("+frame+")")
	if images != maxImages || backgrounds != maxImages+1 {
		t.Errorf("got %d images and %d backgrounds", images, backgrounds)
	}
}

func TestRunWithoutStepsHasAReport(t *testing.T) {
	folder, _ := newRun(t, history.Run{})
	check(t, folder.Finish(history.Result{Status: history.Errored, Reason: "Chrome did not start"}))
	wantInOrder(t, render(t, folder.Dir()), ">error<", "Chrome did not start", "before its first step")
}

func TestHostileTextAddsNoElementLinkOrPicture(t *testing.T) {
	const markup = `"'></title></style></pre><script>alert(1)</script><iframe src=x>`
	folder, frame := newRun(t, history.Run{Task: markup, URL: "javascript:alert(1)", Model: markup})
	outside := "../" + filepath.Base(folder.Dir()) + "/" + frame
	check(t, folder.Append(history.Step{
		Number: 1, Model: markup, URL: "file://host.example/x", Title: markup, Rationale: markup, Reasoning: markup,
		Notes: markup, Plan: []string{markup}, Handover: markup, Remarks: []history.Remark{{Kind: markup, Text: markup}},
		Before: frame, After: outside, Crops: []string{"//host.example/x.jpg", "frames/../run.json", "frames/absent.jpg", markup},
		Acts:      []history.Act{{Text: markup, Error: markup, Outcome: markup}},
		Collected: []history.Item{{Text: markup, URL: "mailto:a@host.example"}, {URL: "data:text/html,x"}, {URL: "//host.example"}},
	}))
	data, err := json.Marshal(markup)
	check(t, err)
	folder.NoteEnd(history.End{Screen: outside, Handover: markup})
	check(t, folder.Finish(history.Result{Status: markup, Reason: markup, Answer: markup, Data: data, Downloads: []string{markup}}))

	page := render(t, folder.Dir())
	wantInOrder(t, page, "&lt;script&gt;alert(1)", "not in the run folder")
	document, err := html.Parse(strings.NewReader(page))
	check(t, err)
	for node := range document.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "script" || node.Data == "iframe") {
			t.Errorf("the page has a <%s>", node.Data)
		}
		for _, attr := range node.Attr {
			if (attr.Key == "href" || attr.Key == "src") && !slices.Contains([]string{frame, "#step-1", "#end"}, attr.Val) {
				t.Errorf("<%s> points to %q", node.Data, attr.Val)
			}
		}
	}
}

func TestAHeaderPointsToTheStepAtFault(t *testing.T) {
	told := func(kind event.Kind) history.Step { return history.Step{Remarks: []history.Remark{{Kind: kind}}} }
	checked := func(statement string, holds bool) history.Step {
		return history.Step{Task: statement, Acts: []history.Act{history.Check(holds, nil)}}
	}
	refused := history.Step{Acts: []history.Act{{Outcome: history.Refused, Error: "the target moved"}}}
	for name, c := range map[string]struct {
		status history.Status
		steps  []history.Step
		want   string
	}{
		"a failed submit":           {history.Unverified, []history.Step{refused, told(event.SubmitFailed), {}}, "step 2, where it went wrong"},
		"one that was put right":    {history.Failed, []history.Step{told(event.SubmitFailed), told(event.SubmitAccepted), {}}, "step 3, where it ended"},
		"a check before a teardown": {history.Failed, []history.Step{checked("a", false), told(event.SubmitFailed), checked("b", false)}, "step 1, where it went wrong"},
		"a check that held later":   {history.Failed, []history.Step{checked("a", false), checked("a", true), checked("b", false), {}}, "step 3, where it went wrong"},
		"a limit":                   {history.Stopped, []history.Step{told(event.SubmitFailed), refused}, "step 2, where it ended"},
	} {
		t.Run(name, func(t *testing.T) {
			folder, _ := newRun(t, history.Run{})
			for i, step := range c.steps {
				step.Number = i + 1
				check(t, folder.Append(step))
			}
			check(t, folder.Finish(history.Result{Status: c.status}))
			wantInOrder(t, render(t, folder.Dir()), c.want, "Step 1")
		})
	}
}

func TestAStepHoldsNothingThatIsMeantForAProgram(t *testing.T) {
	folder, _ := newRun(t, history.Run{})
	click := history.Act{
		Action: json.RawMessage(`{"type":"click","x":981,"y":587,"on":"Reserve"}`), Text: "click 981,587", Path: []image.Point{{981, 587}},
		Outcome: history.Refused, Error: "not done: it is covered; give x and y",
	}
	check(t, folder.Append(history.Step{
		Number: 1, Acts: []history.Act{click}, Notices: []string{"Choose with `select`."},
		Remarks: []history.Remark{{Kind: event.ActionsSkipped, Text: "were skipped"}, {Kind: event.ErrorShown, Text: "After click 981,587, an error shows."}},
	}))
	check(t, folder.Finish(history.Result{Status: history.Stopped, Reason: "click 981,587 failed"}))
	page := render(t, folder.Dir())
	wantInOrder(t, page, "click &#34;Reserve&#34; failed", "Step 1", ">it is covered<", "After click &#34;Reserve&#34;, an error")
	for _, unwanted := range []string{"981,587", "`select`", "x and y", "were skipped"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %s", unwanted)
		}
	}
}
