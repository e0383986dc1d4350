package journal

import (
	"cmp"
	"maps"
	"slices"
)

// past is every row that some journals have seen. Cells are held as hashes.
type past struct {
	logs []*logFile
	rows map[rowID]*pastRow
	// latest is the newest copy of the sheet, or nil.
	latest *sheetRecord
	// reading are the rows so far of a copy that may turn out to be torn.
	reading []*pastRow
	// reserved are the rows that a run is about to send.
	reserved map[rowID]bool
}

// pastRow is a row as the newest sheet that held it had it.
type pastRow struct {
	id    rowID
	sheet *sheetRecord
	index int
	// since is the version of the first sheet that held it.
	since int
	cells []cellHash
	// written is nil unless the dates of its cells were written otherwise.
	written []cellHash
	marks
	// sent means that the site may have it, and kept that the sheet in hand has it too.
	sent, kept bool
}

// open reads one more journal.
func (p *past) open(path, home string, flag int) (*logFile, error) {
	j, err := openLog(path, home, flag, p.see)
	if err == nil {
		p.logs = append(p.logs, j)
	}
	return j, err
}

func (p *past) see(j *logFile, r record) {
	switch {
	case r.Sheet != nil:
		p.reading = nil
	case r.Row != nil:
		cells := r.Row.Hashes
		if cells == nil {
			cells = hashCells(r.Row.Cells)
		}
		row := &pastRow{id: r.Row.ID, index: len(p.reading), cells: cells, marks: r.Row.marks}
		if len(r.Row.Written) == len(cells) {
			row.written = hashCells(r.Row.Written)
		}
		p.reading = append(p.reading, row)
	default:
		return
	}
	if j.partial != nil {
		return
	}
	if p.latest == nil || j.sheet.Version >= p.latest.Version {
		p.latest = j.sheet
	}
	for _, row := range p.reading {
		row.sheet, row.since = j.sheet, j.sheet.Version
		old := cmp.Or(p.rows[row.id], row)
		if row.sheet.Version >= old.sheet.Version {
			p.rows[row.id] = row
		}
		p.rows[row.id].since = min(row.since, old.since)
	}
	p.reading = nil
}

// stateOf returns a row's last attempt and the journal that has it, which is nil if there was none.
func (p *past) stateOf(id rowID) (state, *logFile) {
	last, source := state{status: Pending}, (*logFile)(nil)
	for _, j := range p.logs {
		if s, tried := j.states[id]; tried && last.yieldsTo(s) {
			last, source = s, j
		}
	}
	return last, source
}

// updates reports whether the fill changes existing records.
func (p *past) updates() bool {
	return slices.ContainsFunc(p.logs, func(j *logFile) bool { return j.updates })
}

// hasSent reports whether the site may have any row. It needs bySheet to have been called.
func (p *past) hasSent() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.rows)), func(row *pastRow) bool { return row.sent })
}

// bySheet groups the rows by their sheets, the newest first. Each group is in its sheet's order.
func (p *past) bySheet() [][]*pastRow {
	bySheet := map[*sheetRecord][]*pastRow{}
	for _, row := range p.rows {
		s, _ := p.stateOf(row.id)
		row.sent = s.status.mayBeOnSite() || p.reserved[row.id]
		bySheet[row.sheet] = append(bySheet[row.sheet], row)
	}
	groups := slices.SortedFunc(maps.Values(bySheet), func(a, b []*pastRow) int { return cmp.Compare(b[0].sheet.Version, a[0].sheet.Version) })
	for _, rows := range groups {
		slices.SortFunc(rows, func(a, b *pastRow) int { return cmp.Compare(a.index, b.index) })
	}
	return groups
}
