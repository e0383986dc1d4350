package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
)

const groupRules = `
The row is a group of %d lines, which all go into one form. Give a field that the form has once {{Column}}. Give a field that each line has {{Column|line 1}}, {{Column|line 2}} and so on, also where the lines agree or a cell is empty. Finish a line before you add the next, and add no line too many.`

var errLinesLeft = errors.New("not sent, since the group's later lines are not in the form. Enter them first, or press this again if it only adds a line")

// describeLines tells the model of a group's lines, or is "".
func (r *run) describeLines(row sheet.Row) string {
	if row.Lines == nil {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, groupRules, len(row.Lines))
	for n, line := range row.Lines {
		for i, column := range r.job.Sheet.Columns {
			if varies(row, i) {
				fmt.Fprintf(&text, "\n{{%s|line %d}} = %q", column, n+1, guard.Line(line.Cells[i], longestShownCell))
			}
		}
	}
	return text.String()
}

func varies(row sheet.Row, column int) bool {
	return slices.ContainsFunc(row.Lines, func(line sheet.Row) bool { return line.Cells[column] != row.Cells[column] })
}

// placeInLines notes which line an entry of the model's is for, and where its field stands.
func (w *worker) placeInLines(ctx context.Context, s *step, a action.Action) (err error) {
	t := w.attempt
	if s.Line = s.value.Line(); s.Line > len(t.row.Lines) {
		return engine.Refuse("the row has no line %d", s.Line)
	}
	if points := action.Points(a); t.row.Lines != nil && s.enters() && len(points) > 0 {
		if s.Series, err = w.form.SeriesOf(ctx, points[0]); err != nil {
			return err
		}
	}
	for _, column := range s.value.Columns() {
		isRepeated := slices.ContainsFunc(t.steps, func(earlier step) bool { return earlier.isTwinOf(*s) && earlier.Series.Index != s.Series.Index })
		if name := w.job.Sheet.Columns[column]; s.value.LineOf(column) == 0 && (t.row.Disagrees(column) != nil || isRepeated && varies(t.row, column)) {
			t.disputed = append(t.disputed, column)
			return engine.Refuse("%s differs among the lines%s", name, advice.BindEachLine)
		}
	}
	return nil
}

func (s step) isTwinOf(other step) bool {
	return s.Series.Kind != "" && s.Series.Kind == other.Series.Kind && s.text() == other.text()
}

// disagreements names the cells of a group that differ in some columns, which the form has once.
func (r *run) disagreements(row sheet.Row, columns []int) (faults misentry) {
	for _, column := range slices.Compact(slices.Sorted(slices.Values(columns))) {
		if other := row.Disagrees(column); other != nil {
			first := row.Lines[slices.IndexFunc(row.Lines, func(line sheet.Row) bool { return line.Cells[column] != "" })]
			faults = append(faults, fmt.Sprintf("the form has one %s, but line %d has %q and line %d has %q",
				r.job.Sheet.Columns[column], first.Line, guard.Line(first.Cells[column], longestShownCell), other.Line, guard.Line(other.Cells[column], longestShownCell)))
		}
	}
	return faults
}

// headerColumns returns those that a recipe, which may be nil, enters for no line.
func (r *recipe) headerColumns() (columns []int) {
	if r == nil {
		return nil
	}
	for _, s := range r.Steps {
		columns = append(columns, slices.DeleteFunc(slices.Concat(s.value.Columns(), s.address.Columns()), func(column int) bool { return s.value.LineOf(column) > 0 })...)
	}
	return columns
}

// leftOut returns the columns that some steps enter line by line, but not for a filled cell of the first lines.
func leftOut(steps []step, row sheet.Row, lines int) (columns []int) {
	entered := map[[2]int]bool{}
	perLine := make([]bool, len(row.Cells))
	for _, s := range steps {
		for _, column := range s.value.Columns() {
			line := s.value.LineOf(column)
			entered[[2]int{column, line}], perLine[column] = true, perLine[column] || line > 0
		}
	}
	for column := range row.Cells {
		for n, line := range row.Lines[:min(lines, len(row.Lines))] {
			// A cell that only repeats the first line's may be the header's.
			isHeader := line.Cells[column] == row.Cells[column] && entered[[2]int{column, 0}]
			if perLine[column] && line.Cells[column] != "" && !entered[[2]int{column, n + 1}] && !isHeader {
				columns = append(columns, column)
				break
			}
		}
	}
	return columns
}

func lastLine(steps []step) (line int) {
	for _, s := range steps {
		line = max(line, s.Line)
	}
	return line
}

// lineFaults says what is missing of some of the group's first lines.
func (w *worker) lineFaults(lines int) (faults misentry) {
	t := w.attempt
	for _, column := range leftOut(t.steps, t.row, lines) {
		isEnteredOnce := !slices.ContainsFunc(t.steps, func(s step) bool { return s.value.LineOf(column) > 1 })
		if named := w.disagreements(t.row, []int{column}); isEnteredOnce && lastLine(t.steps) > 1 && len(named) > 0 {
			faults = append(faults, named...)
		} else {
			faults = append(faults, w.job.Sheet.Columns[column]+" was not entered for every line")
		}
	}
	return faults
}

// lacksLines reports whether the model would send a group short of its later lines, and has not been told so.
func (w *worker) lacksLines(q request) bool {
	t := w.attempt
	return !q.isReplayed && len(w.lineFaults(len(t.row.Lines))) > 0 && !slices.Contains(t.objections, errLinesLeft)
}

// judgeLines lets no group pass that lacks a line, and names the cells that have kept one from being sent.
func (w *worker) judgeLines(outcome journal.Outcome) journal.Outcome {
	t := w.attempt
	faults := w.lineFaults(len(t.row.Lines))
	if len(t.row.Lines) > 1 && lastLine(t.steps) == 0 && slices.ContainsFunc(w.unentered(), func(name string) bool {
		return t.row.Disagrees(w.job.Sheet.Column(name)) != nil && !slices.ContainsFunc(t.unused, func(unused string) bool { return sameName(unused, name) })
	}) {
		faults = append(faults, "none of the group's lines was entered")
	}
	disputed := w.disagreements(t.row, slices.DeleteFunc(slices.Clone(t.disputed), func(column int) bool {
		return slices.ContainsFunc(t.steps, func(s step) bool { return s.value.LineOf(column) > 0 })
	}))
	switch {
	case len(faults) > 0 && outcome.Status == journal.Saved:
		return ending(journal.Unknown, "sent in part: %v", faults)
	case len(faults) > 0 && t.withheld && len(t.unreached) == 0:
		return ending(journal.Failed, "not sent: %v", faults)
	case len(disputed) > 0 && outcome.Status == journal.Saved:
		return ending(journal.Unknown, "sent, but %v", disputed)
	case len(disputed) > 0 && outcome.Status == journal.Failed:
		outcome.Reason += "; " + disputed.Error()
	}
	return outcome
}

// noteMovedLine follows a press. Some forms take a line from their fields into a list, and empty those for the next.
func (w *worker) noteMovedLine(ctx context.Context) error {
	t := w.attempt
	var values []string
	for _, s := range slices.Backward(t.steps) {
		if s.presses() {
			break
		}
		if entered, _ := s.values(t.row); s.Line > 0 { // It has been done with them.
			values = append(values, entered...)
		}
	}
	if len(values) == 0 {
		return nil
	}
	reply, err := t.submit.Reply(ctx)
	longest := slices.MaxFunc(values, func(a, b string) int { return len(a) - len(b) })
	if err != nil || len(complaints(reply)) > 0 || !slices.ContainsFunc(reply.Lines, func(line browser.Line) bool { return holdsAll(wordsOf(line.Text), wordsOf(longest)) }) {
		return err
	}
	return w.form.ForgetMoved(ctx, values)
}

// findLine returns what finds the field of a line's entry, or nil for any other step.
func (w *worker) findLine(s step) func(context.Context) (action.Action, error) {
	if s.Line == 0 || s.Series.Kind == "" {
		return nil
	}
	return func(ctx context.Context) (action.Action, error) {
		at, err := w.form.FindInSeries(ctx, s.Series)
		return action.WithPoints(s.Recorded.Action(), []action.Point{at}), err
	}
}
