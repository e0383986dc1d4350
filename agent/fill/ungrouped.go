package fill

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
)

var (
	// asksForLines matches a task that speaks of what one form has several of.
	asksForLines = regexp.MustCompile(`(?i)\b(lines|line items|positions|(its|their|all|several|the order's) (\pL+ )?(items|products|articles|rows))\b|\b(one|a) (line|position) (per|for each)\b`)
	// addsLine matches a control that gives a form one more line.
	addsLine = regexp.MustCompile(`(?im)(^|\t|  )\W*add (an?other |a |new |more )*(\pL+ )?(line|row|item|position)s?\W*($|\t)`)
	// meansEachRow matches a task that settles the question.
	meansEachRow = regexp.MustCompile(`(?i)\b(each|every|per) (row|line) (is|as|of its own|separately|in a form)\b`)
	numbering    = []string{"no", "nr", "num", "number", "id", "ref", "reference", "code"}
)

// groupColumn returns the column by which a task plainly wants its rows grouped, or "": the task names
// what the column numbers, several rows share a number, and the task or the form has lines.
func groupColumn(s *sheet.Sheet, task, formText string) string {
	if meansEachRow.MatchString(task) {
		return ""
	}
	hasLines := asksForLines.MatchString(task) || addsLine.MatchString(formText)
	said := strings.Join(wordsOf(task), " ")
	for column, name := range s.Columns {
		words := wordsOf(name)
		noun := strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(numbering, word) }), " ")
		if noun == "" {
			continue
		}
		named := func(before, after string) bool {
			return regexp.MustCompile(before + regexp.QuoteMeta(noun) + after).MatchString(said)
		}
		isAsked := named(`\b(same|grouped by|group by|one \pL+ (per|for each)) `, `\b`)
		isEntered := named(`\b(each|every|per|(enter|create|add|place|record|submit|register)( all)?( an?| the| these| one)?) (\pL+ )?`, `s?\b`)
		if (isAsked || hasLines && isEntered) && numbersGroups(s, column) && !named(`\b(line|item|position|row) (per|for each) `, `\b`) {
			return name
		}
	}
	return ""
}

// numbersGroups reports whether a column is filled throughout, and has one value on rows that differ otherwise.
func numbersGroups(s *sheet.Sheet, column int) (isShared bool) {
	first := map[string]sheet.Row{}
	for _, row := range s.Rows {
		earlier, seen := first[row.Cells[column]]
		if row.Cells[column] == "" {
			return false
		} else if !seen {
			first[row.Cells[column]] = row
		}
		isShared = isShared || seen && !slices.Equal(earlier.Cells, row.Cells)
	}
	return isShared
}

// checkUngrouped refuses a job that would make a form of each line of an order.
func (job Job) checkUngrouped(formText string) error {
	if job.Ledger.Group != "" || job.Ledger.Settles || job.findsOnly {
		return nil
	}
	if column := groupColumn(job.Sheet, job.Task, formText); column != "" {
		return engine.BadInput(fmt.Errorf("several rows have the same %s, and each would be sent as a form of its own; %s %q to make one form of them, "+
			`or add "each row is a form of its own" to the task`, column, advice.GiveGroup, column))
	}
	return nil
}

// refuseUngrouped looks for lines in the form before each press, if the job would be refused with them.
func (w *worker) refuseUngrouped(ctx context.Context, s step) error {
	if !w.mayNeedGroup || !w.attempt.hasCells || !s.mayEnd() {
		return nil
	}
	return w.job.checkUngrouped(w.browser.PageText(ctx).Text)
}
