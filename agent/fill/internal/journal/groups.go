package journal

import (
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// heldWithGroup begins the reason of a row that waits for another of its group.
const heldWithGroup = "its group is sent whole"

// findGroups returns the place of the group column, or -1, and has the options select whole groups.
func findGroups(s *sheet.Sheet, o *Options) (int, error) {
	if o.Group == "" {
		return -1, nil
	}
	column := s.Column(o.Group)
	if column < 0 {
		return 0, noSuchColumn("--group", o.Group, s)
	}
	if o.Group = s.Columns[column]; s.Column(o.Key) == column {
		o.Key = "" // It tells groups apart, and no rows.
	}
	var empty sample
	selected := map[string]bool{}
	for _, row := range s.Rows {
		if row.Cells[column] == "" {
			empty.add("line %d", row.Line)
		}
		selected[row.Cells[column]] = selected[row.Cells[column]] || o.Rows.holds(row.Number)
	}
	if empty.count > 0 {
		return 0, fmt.Errorf("%s the %s in every row, also in a group's later ones, but it is empty on %s", advice.GroupNeeds, o.Group, empty)
	}
	if o.Rows.spans != nil {
		o.Rows.members = map[int]bool{}
		for _, row := range s.Rows {
			o.Rows.members[row.Number] = selected[row.Cells[column]]
		}
	}
	return column, nil
}

// joinGroups makes one row of Todo of each group. A group is sent whole or not at all, unless the
// user asks for what was added to a saved one.
func (l *Journal) joinGroups(c *matching, column int, o Options) error {
	var order []string
	groups := map[string][]int{}
	for i, row := range c.sheet.Rows {
		name := row.Cells[column]
		if groups[name] = append(groups[name], i); len(groups[name]) == 1 {
			order = append(order, name)
		}
	}
	var forms []sheet.Row
	var held sample
	for _, name := range order {
		lines, obstacle := l.linesToSend(c, groups[name], o)
		if len(lines) > 0 && obstacle == 0 {
			forms = append(forms, sheet.Join(lines))
			continue
		}
		for _, row := range lines {
			held.add("line %d with line %d", row.Line, obstacle)
			if l.log.states[l.taken[row.Number].id].turn == 0 {
				reason := fmt.Sprintf(heldWithGroup+", and line %d has been sent or is held back; %s", obstacle, advice.ResendLines)
				if err := l.record(row, attemptRecord{Status: Pending, Reason: reason}, nil); err != nil {
					return err
				}
			}
			delete(l.taken, row.Number)
		}
	}
	l.todo = forms
	l.leaveOut(held, "Holding back %s whose group has a row that was sent or is held back: %s.")
	return nil
}

// linesToSend returns the rows of a group that this run would take, and the line of another that stands in their way.
func (l *Journal) linesToSend(c *matching, group []int, o Options) (lines []sheet.Row, obstacle int) {
	isTaken := func(i int) bool { _, found := l.taken[c.sheet.Rows[i].Number]; return found }
	if !slices.ContainsFunc(group, isTaken) {
		return nil, 0
	}
	var refused []int
	for _, i := range group {
		row, who := c.sheet.Rows[i], c.rows[i]
		switch status := l.log.states[who.id].status; {
		case isTaken(i):
			lines = append(lines, row)
		case o.Settles, (status == Saved || who.SentAs == Saved) && o.Resend.Edited:
		case who.SentAs == "" && (status == Failed || status == Rejected || status == NotFound):
			refused = append(refused, i) // Another row of the group has been corrected.
		default:
			obstacle = row.Line
		}
	}
	for _, i := range refused {
		if obstacle == 0 {
			l.take(c.sheet.Rows[i], c.rows[i].id, nil)
			lines, l.leftOut = append(lines, c.sheet.Rows[i]), l.leftOut-1
		}
	}
	slices.SortFunc(lines, func(a, b sheet.Row) int { return a.Number - b.Number })
	return lines, obstacle
}
