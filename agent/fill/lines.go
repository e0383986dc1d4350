package fill

import (
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// numberLines gives a line to each entry that names none, but was made alike for each of the group's lines.
func (r *recipe) numberLines() {
	for i, s := range r.Steps {
		var twins []int
		for j, other := range r.Steps[i:] {
			if other.Line == 0 && s.isTwinOf(other) {
				twins = append(twins, i+j)
			}
		}
		if s.Line > 0 || r.Lines < 2 || len(twins) != r.Lines {
			continue
		}
		for n, j := range twins {
			r.Steps[j].Line = n + 1
		}
	}
}

// takesEveryLine reports whether the recipe binds each column in which the lines of its own group differed.
func (r *recipe) takesEveryLine(group sheet.Row) bool {
	for column := range group.Cells {
		if !r.free[column] && varies(group, column) {
			return false
		}
	}
	return true
}

// stepsFor returns the recipe's steps with as many lines as a row has, or nil if it cannot tell how.
// Up to the learned number, each line is done as it was. Those beyond are done as the last one, further on.
func (r *recipe) stepsFor(row sheet.Row) []step {
	learned, wanted := max(r.Lines, 1), len(row.Members())
	if wanted == learned {
		return r.Steps
	}
	ends := r.lineEnds()
	if ends == nil {
		return nil
	}
	steps := slices.Clone(r.Steps[:ends[min(wanted, learned)]])
	last, before := r.Steps[ends[learned-1]:ends[learned]], r.Steps[ends[learned-2]:ends[learned-1]]
	for line := learned + 1; line <= wanted; line++ {
		for i, s := range last {
			if s.Line > 0 {
				stride, known := strideOf(s, last[:i], before)
				if !known {
					return nil
				}
				s.Line, s.value = line, s.value.AtLine(line)
				s.Series.Index += (line - learned) * stride
			}
			steps = append(steps, s)
		}
	}
	return append(steps, r.Steps[ends[learned]:]...)
}

// strideOf says how much further on an entry's field stood than that of the line before. earlier are
// the steps of its own line that came before it.
func strideOf(s step, earlier, lineBefore []step) (stride int, known bool) {
	isOtherKind := func(other step) bool { return other.Line == 0 || other.Series.Kind != s.Series.Kind }
	nth, alike := len(slices.DeleteFunc(slices.Clone(earlier), isOtherKind)), slices.DeleteFunc(slices.Clone(lineBefore), isOtherKind)
	if nth >= len(alike) || !slices.Equal(alike[nth].value.Columns(), s.value.Columns()) {
		return 0, false
	}
	stride = s.Series.Index - alike[nth].Series.Index
	return stride, stride >= 0
}

// lineEnds returns where the first line begins and then where each one ends, or nil unless the model
// did two or more, one after the other, and added each just before it.
func (r *recipe) lineEnds() []int {
	first := slices.IndexFunc(r.Steps, func(s step) bool { return s.Line > 0 })
	if r.Lines < 2 || first < 0 {
		return nil
	}
	ends := []int{first}
	for i, s := range r.Steps {
		switch s.Line {
		case 0:
		case len(ends) - 1:
			ends[s.Line] = i + 1
		case len(ends):
			ends = append(ends, i+1)
		default:
			return nil
		}
	}
	if len(ends) != r.Lines+1 || r.addsLinesAhead(first, ends[r.Lines]) {
		return nil
	}
	// What finishes the last line's last entry, such as the pick of a suggestion, finishes each line's.
	finishing := func(from, most int) (count int) {
		for count < most && from+count < len(r.Steps) && r.Steps[from+count].followsEntry() && !r.Steps[from+count].presses() {
			count++
		}
		return count
	}
	most := finishing(ends[r.Lines], len(r.Steps))
	for line := 1; line <= r.Lines; line++ {
		ends[line] += finishing(ends[line], most)
	}
	return ends
}

// addsLinesAhead reports whether presses may have made all the lines before the first was filled. A
// smaller group would then leave some of them blank.
func (r *recipe) addsLinesAhead(first, end int) bool {
	return r.Steps[first].Series.Count > 1 && !slices.ContainsFunc(r.Steps[first:end], step.presses) &&
		slices.ContainsFunc(r.Steps[:first], func(s step) bool { return s.presses() && s.Page == r.Steps[first].Page })
}
