package sheet

import "slices"

// Join returns the Row that stands for a group. Each of its cells is the first that a line has filled.
func Join(lines []Row) Row {
	joined := Row{Number: lines[0].Number, Line: lines[0].Line, Cells: slices.Clone(lines[0].Cells), Lines: lines}
	joined.kinds = make([]kind, len(joined.Cells))
	for column := range joined.Cells {
		if i := slices.IndexFunc(lines, func(line Row) bool { return line.Cells[column] != "" }); i >= 0 {
			joined.Cells[column], joined.kinds[column] = lines[i].Cells[column], lines[i].kind(column)
		}
	}
	return joined
}

// Members returns the rows of the sheet that a row stands for: a group's Lines, or else itself.
func (r Row) Members() []Row {
	if r.Lines == nil {
		return []Row{r}
	}
	return r.Lines
}

// Disagrees returns a line of a group that has filled a column otherwise than the first that did, or nil.
func (r Row) Disagrees(column int) *Row {
	for i, line := range r.Lines {
		if cell := line.Cells[column]; cell != "" && cell != r.Cells[column] {
			return &r.Lines[i]
		}
	}
	return nil
}
