package fill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// longestExample bounds a value in a question.
const longestExample = 60

// bind puts the column that an entry came from in place of its value. Where that is in doubt, the person says which.
func (c *clerkDecider) bind(ctx context.Context, deed gesture.Deed) (action.Action, error) {
	t, a, field := c.attempt, deed.Action, deed.On.Name
	text, kind := action.TextOf(a)
	entry := binding.Entry{Text: text, IsPick: kind == action.OptionText}
	if set, ticks := a.(action.Set); ticks {
		entry = binding.Entry{Text: field, IsTick: true, Checked: set.Checked}
	}
	for _, cell := range t.row.Cells {
		if deed.On.IsPassword && c.session.Secrets().RedactVerbatim(cell) == text {
			entry.Text = cell
		}
	}
	ways := c.source.Explain(t.row, entry)
	if len(ways) == 0 && deed.Keyed != "" && digestOf(deed.Keyed) == digestOf(text) { // A mask has added its punctuation.
		ways = c.source.Explain(t.row, binding.Entry{Text: deed.Keyed})
	}
	known := slices.Clone(t.steps)
	for _, r := range c.cache.read().Recipes {
		known = append(known, r.Steps...)
	}
	way, isSure := likeliest(ways, field, c.job.Sheet.Columns, known)
	if !isSure {
		if deed.On.IsPassword {
			entry.Text = "the password"
		}
		var err error
		if way, err = c.job.Clerk.Choose(ctx, whereFrom(field, entry), c.wordWays(ways)); err != nil {
			return a, err
		}
	}
	if way == len(ways) {
		return a, nil
	}
	return action.WithText(a, ways[way].Text), nil
}

// likeliest picks among the ways in which a field's value may have come from the row, or returns len(ways)
// for none of them. It is sure only where no later row could be entered wrong for a mere coincidence.
// known are the steps that have been shown so far.
func likeliest(ways []binding.Explanation, field string, columns []string, known []step) (way int, isSure bool) {
	isOwn := func(column string) bool { return field != "" && digestOf(column) == digestOf(field) }
	where := func(fits func(binding.Explanation) bool) (found []int) {
		for i, way := range ways {
			if fits(way) {
				found = append(found, i)
			}
		}
		return found
	}
	shown := where(func(way binding.Explanation) bool {
		return slices.ContainsFunc(known, func(s step) bool {
			return field != "" && s.Field == field && s.text() == way.Text && s.Recorded.Target().Section+s.Recorded.Target().Record.Words == "" && s.Recorded.Target().Of == 0
		})
	})
	own := where(func(way binding.Explanation) bool {
		return !slices.ContainsFunc(way.Template.Columns(), func(column int) bool { return !isOwn(columns[column]) })
	})
	switch {
	case len(ways) == 0:
		return 0, true
	case len(shown) == 1:
		return shown[0], true
	case len(own) == 1:
		return own[0], true
	case len(ways) > 1 || slices.ContainsFunc(columns, isOwn):
		return 0, false
	}
	column := ways[0].Template.Columns()[0]
	isTaken := slices.ContainsFunc(known, func(s step) bool { return slices.Contains(s.value.Columns(), column) && s.Field != field })
	return 0, resembles(field, columns[column]) || ways[0].IsPlain && !isTaken
}

func whereFrom(field string, e binding.Entry) string {
	field = "“" + cmp.Or(field, "that field") + "”"
	if e.IsTick {
		return fmt.Sprintf("Which column says whether to tick %s?", field)
	}
	return fmt.Sprintf("Where does “%s” in %s come from?", guard.Line(e.Text, longestExample), field)
}

// wordWays gives each way with its value for a row that tells them apart, and ends with none of them.
func (c *clerkDecider) wordWays(ways []binding.Explanation) (answers []string) {
	var example sheet.Row
	for _, other := range ways[1:] {
		if row, differ := c.source.Differ(ways[0].Template, other.Template); differ && example.Line == 0 {
			example = row
		}
	}
	for _, way := range ways {
		answer := "Column " + slot.Replace(way.Text, func(inside string) (string, bool) {
			name, shape, _ := strings.Cut(inside, "|")
			return strings.TrimSuffix(name+" ("+shape+")", " ()"), true
		})
		if example.Line > 0 {
			values, _ := way.Template.Values(example) // A row that it cannot take gets nothing.
			answer += fmt.Sprintf(": row %d gets “%s”", example.Line, guard.Line(strings.Join(values, ", "), longestExample))
		}
		answers = append(answers, answer)
	}
	return append(answers, "No column: it is the same in every row")
}

// unusedColumns asks about each cell that went into no field, since it may have been a default or have been
// entered in other words. Without the person's word, a row with another value there waits for them.
func (c *clerkDecider) unusedColumns(ctx context.Context) (unused []string) {
	t := c.attempt
	for i, cell := range c.rowInHand().Cells {
		varies := slices.ContainsFunc(c.job.Sheet.Rows, func(row sheet.Row) bool { return row.Cells[i] != cell.Value })
		// One that has had a field in an earlier row was entered in other words.
		hasField := slices.ContainsFunc(c.cache.read().Recipes, func(r *recipe) bool {
			return slices.ContainsFunc(r.Steps, func(s step) bool { return slices.Contains(s.value.Columns(), i) })
		})
		if cell.Value == "" || len(cell.Fields) > 0 || hasField || !varies || slices.Contains(t.choice.Key, cell.Column) {
			continue
		}
		isUnused, isAnswered := c.answeredUnused[cell.Column]
		if !isAnswered {
			isUnused = slices.ContainsFunc(c.cache.read().Recipes, func(r *recipe) bool { return r.callsUnused(cell.Column) && !r.IsDry })
		}
		if !isAnswered && !isUnused {
			question := fmt.Sprintf("Column %s (“%s”) went into no field as it stands. What about the other rows?", cell.Column, guard.Line(cell.Value, longestExample))
			answer, err := c.job.Clerk.Choose(ctx, question, []string{"It matters: wait for me when a row has another value", "The form has no place for it: leave it out"})
			isUnused = err == nil && answer == 1
		}
		if c.answeredUnused[cell.Column] = isUnused; isUnused {
			unused = append(unused, cell.Column)
		}
	}
	return unused
}
