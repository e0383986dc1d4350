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
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
)

const longestQuote = 120

// see passes once a person could read the step's text on the page.
func (t *testRun) see(ctx context.Context, step plannedStep, result *StepResult) error {
	// A page is read with its secrets as slots, so those stay.
	wanted := strings.Join(strings.Fields(action.Variables(t.reads()).Fill(t.vars.Fill(step.Text))), " ")
	result.Text = t.secrets.RedactOwn(wanted)
	scene, shows, err := t.awaitText(ctx, wanted)
	if err != nil {
		return err
	}
	statement := fmt.Sprintf("the page shows %q", wanted)
	isError := slices.ContainsFunc(scene.Page.Lines, func(line place.Line) bool { return line.IsError && place.Contains(line.Text, wanted) }) ||
		slices.ContainsFunc(scene.Messages, func(m fact.Message) bool { return m.IsError && place.Contains(m.Text, wanted) })
	// As in a check, text proves nothing beside an error that the test does not speak of.
	t.expectsErrors = t.expectsErrors || isError || t.rejection != ""
	var unexpected fact.Finding
	if !t.expectsErrors && !step.checked {
		unexpected = fact.Set{}.ConfirmErrors(scene)
	}
	if shows && unexpected.Fault == "" {
		result.Status = Passed
		if err := t.session.RecordCheck(statement, engine.Verdict{Holds: true, Observed: "it does"}); err != nil {
			return err
		}
		return t.accountForRejection(ctx, step, isError, result)
	}
	if err := t.session.Look(ctx); err != nil {
		return err
	}
	var verdict engine.Verdict
	verdict.Observed, verdict.Evidence = whatShowsInstead(scene.Page, wanted)
	if i := slices.IndexFunc(scene.Events, fact.IsDialog); i >= 0 {
		verdict.Observed = fmt.Sprintf("expected %q, found the dialog %q", wanted, scene.Events[i].Subject)
	}
	if shows {
		verdict.Observed, verdict.Evidence = unexpected.Fault+"; if that is intended, see its words too", unexpected.Boxes
	}
	verdict.Observed = fact.Finding{Fault: verdict.Observed}.WithError(scene).Fault
	verdict.Observed = t.secrets.Redact(verdict.Observed)
	result.fail(verdict.Observed)
	return errors.Join(t.session.RecordCheck(statement, verdict), t.show("actual", t.session.Screen().Frame))
}

// awaitText takes no page at its word while the last action's requests are open, since their answer may
// take the text away. The step's patience begins after them.
func (t *testRun) awaitText(ctx context.Context, wanted string) (scene fact.Scene, shows bool, err error) {
	patience, began := cmp.Or(t.options.Patience, defaultPatience), time.Now()
	answered := began
	_, err = poll.Until(ctx, longestRequest+patience, factInterval, func() (_ bool, err error) {
		if scene, err = t.observe(ctx); err != nil {
			return false, err
		}
		if scene.Waiting && time.Since(began) < longestRequest {
			answered = time.Now()
			return false, nil
		}
		shows = scene.Says(wanted)
		return shows || time.Since(answered) >= patience, nil
	})
	return scene, shows, err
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

// whatShowsInstead words the absence of a text, with the words that are most like it.
func whatShowsInstead(page *place.Page, wanted string) (string, []image.Rectangle) {
	if wanted == "" {
		return "the text to see is empty", nil
	}
	if i := slices.IndexFunc(page.Lines, func(line place.Line) bool { return place.Contains(line.Text, wanted) }); i >= 0 {
		return fmt.Sprintf("expected %q, found it only as the value of a field; use a check for that", wanted), []image.Rectangle{page.Lines[i].Box}
	}
	if i := slices.IndexFunc(page.Lines, func(line place.Line) bool { return place.Contains(line.Unread, wanted) }); i >= 0 {
		return fmt.Sprintf("expected %q, found it hidden or covered, after %q", wanted, guard.Line(page.Lines[i].Text, longestQuote)), []image.Rectangle{page.Lines[i].Box}
	}
	var words []string
	var lines, boxes []image.Rectangle
	for _, line := range page.Lines {
		for word := range strings.FieldsSeq(line.Text) {
			words, lines = append(words, word), append(lines, line.Box)
		}
	}
	nearest, least, size := "", len([]rune(wanted))/2+1, len(strings.Fields(wanted))
	for i := range words {
		last := min(i+size, len(words)) - 1
		stretch := strings.Join(words[i:last+1], " ")
		if len(stretch) > 2*len(wanted) || len(wanted) > longestQuote {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(stretch), strings.ToLower(wanted)); distance < least {
			nearest, least, boxes = stretch, distance, []image.Rectangle{lines[i].Union(lines[last])}
		}
	}
	if nearest == "" {
		return fmt.Sprintf("expected %q, found nothing like it on the page", wanted), nil
	}
	return fmt.Sprintf("expected %q, found %q", wanted, guard.Line(nearest, longestQuote)), boxes
}
