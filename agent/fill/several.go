package fill

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser"
)

// choiceSeparator parts a list's choices in a plan and in an undo sheet.
const choiceSeparator = ";"

// mayMeanMore matches a task that may want a list's choices kept beside the row's.
var mayMeanMore = regexp.MustCompile(`(?i)\b(add|append|attach|assign|give|also|keep|more|extra|additional)\b`)

// updateChoices is update for a list that holds several choices. The row's cells replace those that it has. Where
// the task leaves that in doubt, nothing is taken out, and the read-back fails a row whose list then has more.
func (w *worker) updateChoices(ctx context.Context, q request, f *recordField, held browser.Held, values []string) (*send, error) {
	wanted := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	isPlain := w.job.Sheet.Undoes != "" || len(wanted) == 0 || !mayMeanMore.MatchString(w.job.Task+" "+w.job.Config.Hint)
	showsChoices := !f.was.IsDrawn || f.was.String() != q.Field
	if q.isBound() && isPlain && showsChoices && !f.isReplaced && !hasChoices(wanted, held.Parts) {
		values = append([]string{""}, wanted...)
	}
	// An earlier step may have emptied the list, and not known it for one of several choices.
	f.step, f.isReplaced, f.New = q.step, true, joinChoices(wanted)
	f.keep(joinChoices(f.was.Parts), showsChoices && areChoices(f.was))
	sent, err := w.enter(ctx, q, values)
	if err != nil || !f.isKept {
		return sent, err
	}
	now, _ := w.form.StoredValue(ctx, q.action)
	if now.IsDrawn != held.IsDrawn { // Something else lies at its point now, and the read-back holds it to the row's.
		now.Parts = wanted
	}
	switch {
	case !hasChoices(now.Parts, wanted): // It moves its choices to another list, or shows only their number.
		f.keep("", false)
	case hasChoices(now.Parts, f.was.Parts) && hasChoices(f.was.Parts, now.Parts):
		f.New = f.Old
	default:
		f.New = joinChoices(now.Parts)
	}
	return sent, nil
}

func joinChoices(choices []string) string { return strings.Join(choices, choiceSeparator+" ") }

func hasChoices(all, some []string) bool {
	return !slices.ContainsFunc(some, func(choice string) bool {
		return !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, choice) })
	})
}

// areChoices reports whether each part that a list shows can be chosen again. A drawn one may join them with commas.
func areChoices(held browser.Held) bool {
	text := strings.Join(held.Parts, " ")
	return !held.IsLossy && !strings.Contains(text, choiceSeparator) && (!held.IsDrawn || !strings.Contains(text, ","))
}
