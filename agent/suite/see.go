package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
)

const (
	seeInterval  = 15 * time.Millisecond
	longestQuote = 120
)

// see passes once a person could read the step's text on the page.
func (t *testRun) see(ctx context.Context, step plannedStep, result *StepResult) error {
	// A page is read with its secrets as slots, so those stay.
	wanted := strings.Join(strings.Fields(action.Variables(t.reads()).Fill(t.vars.Fill(step.Text))), " ")
	result.Text = t.secrets.RedactOwn(wanted)
	page, unread := &place.Page{}, error(nil)
	shows, err := poll.Until(ctx, cmp.Or(t.options.Patience, defaultPatience), seeInterval, func() (bool, error) {
		var now *place.Page
		if now, unread = t.session.Browser().Read(ctx); errors.Is(unread, browser.ErrUnanswered) {
			return false, nil
		} else if unread != nil {
			return false, unread
		}
		page = now
		return place.Contains(prose(page), wanted), nil
	})
	if err != nil {
		return err
	}
	statement := fmt.Sprintf("the page shows %q", wanted)
	if shows {
		result.Status = Passed
		if err := t.session.RecordCheck(statement, engine.Verdict{Holds: true, Observed: "it does"}); err != nil {
			return err
		}
		isError := slices.ContainsFunc(page.Lines, func(line place.Line) bool { return line.IsError && place.Contains(line.Text, wanted) })
		return t.accountForRejection(ctx, step, isError, result)
	}
	if err := t.session.Look(ctx); err != nil {
		return err
	}
	var verdict engine.Verdict
	if verdict.Observed, verdict.Evidence = whatShowsInstead(page, wanted); unread != nil {
		verdict.Observed = fmt.Sprintf("expected %q, but the page is still loading, or behind a dialog", wanted)
	}
	verdict.Observed = t.secrets.Redact(verdict.Observed)
	result.fail(verdict.Observed)
	return errors.Join(t.session.RecordCheck(statement, verdict), t.show("actual", t.session.Screen().Frame))
}

// accountForRejection lets text that was seen excuse a submit that the site turned down, if it tells
// of that: a page may also thank for what its site refused. Unless the text is shown as an error,
// that takes a check, which is recorded like any other.
func (t *testRun) accountForRejection(ctx context.Context, step plannedStep, isError bool, result *StepResult) error {
	if t.rejection == "" || isError {
		t.rejection, t.seen = "", nil
		return nil
	}
	if t.seen = append(t.seen, `"`+step.Text+`"`); step.checked {
		return nil
	}
	rejection := t.rejection
	step.Text, t.seen = "With the words "+strings.Join(t.seen, " or ")+", the page tells that what was submitted has been turned down.", nil
	err := t.check(ctx, step, result)
	if result.Status == Failed && !strings.Contains(result.Reason, rejection) {
		result.Reason = rejection + ", and it takes a check to know that the text tells of that: " + result.Reason
	}
	return err
}

// prose is what a page says, as one text. It leaves out the values of fields, since what the test
// has just typed there proves nothing.
func prose(page *place.Page) string {
	var said []string
	for _, line := range page.Lines {
		if !line.IsInput() {
			said = append(said, line.Text)
		}
	}
	return strings.Join(said, " ")
}

// whatShowsInstead words the absence of a text, with the line that is most like it.
func whatShowsInstead(page *place.Page, wanted string) (string, []image.Rectangle) {
	if wanted == "" {
		return "the text to see is empty", nil
	}
	if i := slices.IndexFunc(page.Lines, func(line place.Line) bool { return place.Contains(line.Text, wanted) }); i >= 0 {
		return fmt.Sprintf("expected %q, found it only as the value of a field; use a check for that", wanted), []image.Rectangle{page.Lines[i].Box}
	}
	nearest, least, size := "", len([]rune(wanted))/2+1, len(strings.Fields(wanted))
	var boxes []image.Rectangle
	for _, line := range page.Lines {
		words := strings.Fields(line.Text)
		for i := range max(len(words)-size+1, 1) {
			stretch := strings.Join(words[i:min(i+size, len(words))], " ")
			if len(stretch) > 2*len(wanted) || len(wanted) > longestQuote {
				continue
			}
			if distance := levenshtein.ComputeDistance(strings.ToLower(stretch), strings.ToLower(wanted)); distance < least {
				nearest, least, boxes = stretch, distance, []image.Rectangle{line.Box}
			}
		}
	}
	if nearest == "" {
		return fmt.Sprintf("expected %q, found nothing like it on the page", wanted), nil
	}
	return fmt.Sprintf("expected %q, found %q", wanted, guard.Line(nearest, longestQuote)), boxes
}
