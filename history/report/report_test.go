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
		"with the evidence", `<rect x="4" y="6" width="30" height="12"`,
		"Blue mug, $12", `href="https://shop.example/mug"`,
		"Step 1", "Open the mug.", `width="64" height="36" loading="lazy"`, `<circle cx="20" cy="10"`, "After", "Read the price",
		"Step 2", "After (no change)",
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
		"1 failed", `<polyline points="1,2 3,4 "`, "Close-up", "the target moved", ">skipped<")
}

func TestLongRunShowsEveryPictureButLoadsFewAtOnce(t *testing.T) {
	folder, frame := newRun(t, history.Run{})
	for n := range maxImages {
		check(t, folder.Append(history.Step{Number: n + 1, Before: frame, After: frame}))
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
		Notes: markup, Plan: []string{markup}, Notices: []string{markup},
		Before: frame, After: outside, Crops: []string{"//host.example/x.jpg", "frames/../run.json", "frames/absent.jpg", markup},
		Acts:      []history.Act{{Text: markup, Error: markup, Outcome: markup}},
		Collected: []history.Item{{Text: markup, URL: "mailto:a@host.example"}, {URL: "data:text/html,x"}, {URL: "//host.example"}},
	}))
	data, err := json.Marshal(markup)
	check(t, err)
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
			if (attr.Key == "href" || attr.Key == "src") && !slices.Contains([]string{frame, "#step-1", "downloads/script%3E%3Ciframe%20src=x%3E"}, attr.Val) {
				t.Errorf("<%s> points to %q", node.Data, attr.Val)
			}
		}
	}
}

func TestAHeaderPointsToTheStepAtFault(t *testing.T) {
	for reason, want := range map[string]string{
		"a submit failed: POST /pay answered 500": "See step 2, where it went wrong",
		"the model could not do the task":         "See step 3, where it ended",
	} {
		folder, _ := newRun(t, history.Run{})
		check(t, folder.Append(history.Step{Number: 1, Acts: []history.Act{{Outcome: history.Refused, Error: "the target moved"}}}))
		check(t, folder.Append(history.Step{Number: 2, Notices: []string{"POST /pay answered 500."}}))
		check(t, folder.Append(history.Step{Number: 3}))
		check(t, folder.Finish(history.Result{Status: history.Failed, Reason: reason}))
		wantInOrder(t, render(t, folder.Dir()), want, "Step 1")
	}
}

func TestAReplayedEntryIsNotShownAsNoChange(t *testing.T) {
	folder, frame := newRun(t, history.Run{})
	check(t, folder.Append(history.Step{Number: 1, Model: history.Replayed, Before: frame, After: frame}))
	check(t, folder.Finish(history.Result{}))
	if page := render(t, folder.Dir()); strings.Contains(page, "After") {
		t.Error("the picture from before the step stands for its result")
	}
}
