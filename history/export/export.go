// Package export turns a run, or a test file with its recordings, into tests for @playwright/test.
//
// It is for fovea's own use, and no promise to other programs.
package export

import (
	"cmp"
	"fmt"
	"image"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const longestComment = 160

var numbers = regexp.MustCompile(`\d+`)

// spec is a file of tests being written. Its exported fields are JavaScript, for the template of a run.
type spec struct {
	Title, Use        string
	Lines, Dialogs    []string
	Device, UsesReads bool

	setup  history.Setup
	origin string
	// names has the expression for each slot that has a value by now, and words are as in Test.
	names, words map[string]string
	// tab is the number of the tab that the variable page holds, and how many were open then.
	tab image.Point

	// The rest is for a test file, which has a path.
	path string
	// files has the path of each upload by its base name.
	files     map[string]string
	functions []function
	notes     []string
	// banners are the locators that dismiss an overlay in any test.
	banners []string
	// destination is the page to open before the next step that needs one, and timeout the step's own.
	destination string
	timeout     time.Duration
	// counts is set if a check of the test needs the pages that its tasks began on.
	counts bool
}

// Playwright returns the source of a test that repeats what a successful run did.
func Playwright(run *history.Record) (string, error) {
	if run.Status != history.Success {
		return "", fmt.Errorf("the run ended as %s, and only one that succeeded makes a test", run.Status)
	}
	run, err := run.WithoutPasswords()
	if err != nil {
		return "", err
	}
	s := &spec{setup: run.Setup, Device: run.Setup.Device != "", tab: image.Pt(1, 1), names: map[string]string{}}
	s.Title = quote(guard.Line(run.Task, longestComment))
	if start, err := url.Parse(run.URL); err == nil && start.Host != "" {
		s.origin = start.Scheme + "://" + start.Host
		s.add("await page.goto(%s);", s.address(run.URL))
	}
	for step, err := range run.AllSteps() {
		if err == nil {
			err = s.addStep(step)
		}
		if err != nil {
			return "", err
		}
	}
	// A step has the address that it began on, which one that acts may leave.
	if !slices.ContainsFunc(run.Last.Acts, func(act history.Act) bool {
		a, err := action.Unmarshal(act.Action)
		return err == nil && !action.Observes(a)
	}) {
		s.expectPage(run.Last.URL)
	}
	s.Use = s.options()
	return render("spec.js.tmpl", s)
}

func (s *spec) add(format string, args ...any) {
	s.Lines = append(s.Lines, fmt.Sprintf(format, args...))
}

func (s *spec) addStep(step history.Step) error {
	if step.Touched {
		return fmt.Errorf("step %d cannot be exported: a person took over before it", step.Number)
	}
	if now := image.Pt(max(step.Tab, 1), max(step.Tabs, 1)); now != s.tab {
		s.tab = now
		s.add("page = await tab(context, %d, %d);", now.X, now.Y)
	}
	before := len(s.Lines)
	s.add("")
	if step.Rationale != "" {
		s.add("// %s", guard.Line(step.Rationale, longestComment))
	}
	opening := len(s.Lines)
	for _, act := range step.Acts {
		if act.Outcome != history.Performed || act.IsCheck() {
			continue
		}
		a, err := action.Unmarshal(act.Action)
		if err == nil {
			err = s.addAction(a, s.targetsIn(a, act))
		}
		if err != nil {
			return fmt.Errorf("step %d cannot be exported: %w", step.Number, err)
		}
	}
	if len(s.Lines) == opening {
		s.Lines = s.Lines[:before]
	}
	return nil
}

// expectPage asserts where the run ended. Numbers in a path, such as a new record's, may differ.
func (s *spec) expectPage(address string) {
	if last, err := url.Parse(address); err == nil && last.Host != "" && !strings.Contains(last.Path, "{{") {
		pattern := `^[^/]+//[^/]+` + numbers.ReplaceAllLiteralString(regexp.QuoteMeta(last.Path), `\d+`) + `$`
		s.add("")
		s.add("await expect(page).toHaveURL((url) => /%s/.test(url.origin + decodeURI(url.pathname)));",
			strings.ReplaceAll(guard.Line(pattern, len(pattern)), "/", `\/`))
	}
}

func (s *spec) options() string {
	var options []string
	if s.origin != "" {
		options = append(options, "baseURL: process.env.BASE_URL ?? "+quote(s.origin))
	}
	if s.Device {
		options = append(options, "...devices["+quote(s.setup.Device)+"]", "defaultBrowserType: 'chromium'")
	} else if s.setup.Width > 0 {
		zoom := cmp.Or(s.setup.Zoom, 1)
		options = append(options, fmt.Sprintf("viewport: { width: %.0f, height: %.0f }",
			float64(s.setup.Width)/zoom, float64(s.setup.Height)/zoom))
	}
	if s.setup.Locale != "" {
		options = append(options, "locale: "+quote(s.setup.Locale))
	}
	return "{ " + strings.Join(options, ", ") + " }"
}
