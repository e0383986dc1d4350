package journal

import (
	"cmp"
	"slices"
)

// maxCandidates bounds how many past rows one shared value brings up, which keeps the search linear.
const maxCandidates = 4

// markEdits finds the rows that seem to replace a row that was sent and has left the sheet.
// Where it cannot be sure, it takes a row for an edit: that costs a flag, and the other error
// would enter a record twice.
func (c *matching) markEdits() {
	var searches []*search
	for _, a := range c.earlier {
		searches = append(searches, c.newSearch(a))
	}
	status := slices.IndexFunc(c.sheet.Columns, func(name string) bool { return foldName(name) == statusColumn })
	var at place
	editsByLine := map[int]rowID{}
	for i, row := range c.sheet.Rows {
		who := &c.rows[i]
		isSeen := who.was != nil && c.isLatest(who.was)
		at = at.next(who.id, isSeen)
		switch {
		case who.wasSent():
			continue
		case isSeen && c.stillStands(who.was.Edits):
			who.Edits = who.was.Edits
		case editsByLine[who.Repeats] != rowID{}:
			who.Edits = editsByLine[who.Repeats]
		default:
			who.Edits = originalOf(i, at, isSeen, searches)
		}
		if who.isEdit() {
			editsByLine[row.Line] = who.Edits
		}
		who.Reported = status >= 0 && Status(row.Cells[status]).mayBeOnSite() && (who.was == nil || who.was.Reported)
	}
}

func (c *matching) isLatest(row *pastRow) bool { return row.sheet.Version == c.past.latest.Version }

// stillStands reports whether an earlier finding that a row edits original is to be kept. It is not
// if the original has come back, or if the key can now tell.
func (c *matching) stillStands(original rowID) bool {
	row := c.past.rows[original]
	if row == nil {
		return original != rowID{} // Another shard's journal knew it.
	}
	return row.sent && !row.kept && !row.hasKey
}

// sentAs returns the sent row that a row which has gone stands for: itself, the one that it was
// an edit of, or none.
func (c *matching) sentAs(row *pastRow) rowID {
	switch {
	case row.sent:
		return row.id
	case c.stillStands(row.Edits):
		return row.Edits
	}
	return rowID{}
}

// originalOf returns the sent row of which the row at i is an edit, or the zero id. A row that
// is more like one that was never saved is a correction of that one. A row that the last
// sheet had too is an edit only by its key.
func originalOf(i int, at place, isSeen bool, searches []*search) rowID {
	var best likeness
	for _, s := range searches {
		if isSeen && s.keyThen < 0 {
			continue
		}
		if found := s.find(i, at); found.beats(best) {
			best = found
		}
	}
	return best.original
}

// place is where a row stands among those that came or went: how far after which row that stayed.
type place struct {
	after  rowID
	offset int
}

func (p place) next(id rowID, stayed bool) place {
	if stayed {
		return place{after: id}
	}
	return place{p.after, p.offset + 1}
}

// likeness is how much a row resembles one that has gone, which stands for original.
type likeness struct {
	// share is that of the equal cells among those that either row fills.
	share    float64
	original rowID
}

const (
	// enoughAlike is the least share that makes an edit. The same place counts a little less.
	enoughAlike = 0.5
	samePlace   = 0.4
)

func (l likeness) beats(other likeness) bool {
	return l.share > other.share || l.share == other.share && other.original == rowID{}
}

// search finds look-alikes among the rows of one earlier sheet that have gone.
type search struct {
	*matching
	*alignment
	gone []*pastRow
	// index is sorted. With a key it has the keys of gone, and else their clues.
	index   []posting
	byPlace map[place]*pastRow
	// anchored means that some row stayed, without which the sheet may simply be the next batch.
	anchored bool
}

type posting struct {
	clue uint64
	// row is a place in gone.
	row int
}

func (c *matching) newSearch(a *alignment) *search {
	s := &search{matching: c, alignment: a, byPlace: map[place]*pastRow{}}
	var at place
	var unsent []*pastRow
	for _, row := range a.rows {
		if at = at.next(row.id, row.kept); row.kept {
			s.anchored = true
			continue
		}
		if c.isLatest(row) {
			s.byPlace[at] = row
		}
		if c.sentAs(row) != (rowID{}) {
			s.gone = append(s.gone, row)
		} else if c.isLatest(row) && row.Repeats == 0 && a.keyThen < 0 {
			unsent = append(unsent, row)
		}
	}
	s.gone = append(s.gone, unsent...)
	for i, row := range s.gone {
		if a.keyThen >= 0 {
			s.index = append(s.index, posting{row.cells[a.keyThen], i})
			continue
		}
		for _, clue := range clues(a.commonThen(row)) {
			s.index = append(s.index, posting{clue, i})
		}
	}
	slices.SortFunc(s.index, func(a, b posting) int { return cmp.Or(cmp.Compare(a.clue, b.clue), cmp.Compare(a.row, b.row)) })
	return s
}

// clues are hashes of which rows that are alike share some: of each filled cell, and of the row
// without each cell. The second kind finds an edit of one cell even where every value is common.
func clues(cells []uint64) []uint64 {
	all, sum := make([]uint64, 0, 2*len(cells)), fingerprint(cells)
	for i, cell := range cells {
		if all = append(all, sum-placed(i, cell)+uint64(i)+1); cell != 0 {
			all = append(all, placed(i, cell))
		}
	}
	return all
}

// having returns the first few postings of a clue. Those of sent rows come first.
func (s *search) having(clue uint64) []posting {
	first, _ := slices.BinarySearchFunc(s.index, clue, func(p posting, clue uint64) int { return cmp.Compare(p.clue, clue) })
	end := first
	for end < min(first+maxCandidates, len(s.index)) && s.index[end].clue == clue {
		end++
	}
	return s.index[first:end]
}

func (s *search) find(i int, at place) likeness {
	row := s.sheet.Rows[i]
	if len(s.gone) == 0 {
		return likeness{}
	}
	if s.keyThen >= 0 {
		if found := s.having(hashCell(row.Cells[s.key])); len(found) > 0 {
			return likeness{1, s.sentAs(s.gone[found[0].row])}
		}
		return likeness{}
	}
	var best likeness
	cells, neighbour := s.commonNow(row), s.byPlace[at]
	isInPlace := neighbour != nil && s.anchored
	for _, clue := range clues(cells) {
		found := s.having(clue)
		for _, p := range found {
			if like := s.compare(cells, s.gone[p.row]); like.share >= enoughAlike && like.beats(best) {
				best = like
			}
		}
		// With no row to go by, a place counts if the two rows share a value that no other has.
		isInPlace = isInPlace || len(found) == 1 && s.gone[found[0].row] == neighbour
	}
	if best.share == 0 && isInPlace {
		return likeness{samePlace, s.sentAs(neighbour)}
	}
	return best
}

func (s *search) compare(cells []uint64, row *pastRow) likeness {
	equal, filled := 0, 0
	for i, column := range s.then {
		if then := row.cells[column]; then != 0 || cells[i] != 0 {
			if filled++; then == cells[i] {
				equal++
			}
		}
	}
	return likeness{float64(equal) / float64(max(filled, 1)), s.sentAs(row)}
}
