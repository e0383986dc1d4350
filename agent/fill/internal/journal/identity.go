package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// hashedSheet is the sheet in hand, ready to be compared.
type hashedSheet struct {
	sheet *sheet.Sheet
	cells [][]cellHash
	// key is the place of the key column, or -1.
	key int
	// repeating caches the answers of repeats.
	repeating map[int]bool
}

func hashSheet(s *sheet.Sheet, key int) *hashedSheet {
	h := &hashedSheet{sheet: s, key: key, cells: make([][]cellHash, len(s.Rows)), repeating: map[int]bool{}}
	for i, row := range s.Rows {
		h.cells[i] = hashCells(row.Cells)
	}
	return h
}

// matching says who each row of the sheet is to a past.
type matching struct {
	*hashedSheet
	past *past
	rows []identity
	// earlier has the past rows, those of the newest sheet first.
	earlier []*alignment
	// overlaps means that the sheet has a row that was sent, if perhaps spelt another way.
	overlaps bool
}

type identity struct {
	id rowID
	marks
	// was is the same row in the past, or nil.
	was *pastRow
}

func (who identity) wasSent() bool { return who.was != nil && who.was.sent }

// findKey returns the place of the key column, or -1 for no key, once its cells tell the rows apart.
func findKey(s *sheet.Sheet, name string) (int, error) {
	if name == "" {
		return -1, nil
	}
	key := s.Column(name)
	if key < 0 {
		return 0, noSuchColumn("--key", name, s)
	}
	var faults sample
	first := make(map[string]sheet.Row, len(s.Rows))
	for _, row := range s.Rows {
		switch earlier, repeats := first[row.Cells[key]]; {
		case row.Cells[key] == "":
			faults.add("line %d has none", row.Line)
		case !repeats:
			first[row.Cells[key]] = row
		case !slices.Equal(row.Cells, earlier.Cells): // An equal one is held as a duplicate.
			faults.add("line %d repeats line %d", row.Line, earlier.Line)
		}
	}
	if faults.count > 0 {
		return 0, fmt.Errorf("%s a different %s in every row, but %s; correct the sheet, or choose another column", advice.KeyNeeds, s.Columns[key], faults)
	}
	return key, nil
}

func noSuchColumn(flag, name string, s *sheet.Sheet) error {
	return fmt.Errorf("%s: the sheet has no column %q; it has %s", flag, name, strings.Join(s.Columns, ", "))
}

// matchRows finds each row of the sheet in the past, or else whether it may be an edit.
func matchRows(s *hashedSheet, p *past) *matching {
	c := &matching{hashedSheet: s, past: p, rows: make([]identity, len(s.cells))}
	// An update enters no record twice, and one that a later sheet has replaced no longer stands.
	updates := p.updates()
	for _, rows := range p.bySheet() {
		if !updates || c.isLatest(rows[0]) {
			c.earlier = append(c.earlier, align(rows, s))
		}
	}
	// Of equal rows, the first is the one that was sent.
	for _, sent := range []bool{true, false} {
		for _, a := range c.earlier {
			for i, was := range c.pairs(a, sent, cellHash.exact) {
				c.rows[i].was, was.kept, c.overlaps = was, true, c.overlaps || sent
			}
		}
	}
	// Saving in another format respells numbers. In the same one, 007 and 7 may be two things.
	for _, a := range c.earlier {
		for i, was := range c.pairs(a, true, cellHash.value) {
			if c.overlaps = true; was.sheet.Workbook != s.sheet.Workbook || reported(s.sheet.Rows[i]).mayBeOnSite() {
				c.rows[i].was, was.kept = was, true
			}
		}
	}
	if !updates {
		c.markEdits()
	}
	return c
}

// pairs yields the rows that are still strangers with equal past rows, one to one.
func (c *matching) pairs(a *alignment, sent bool, compared func(cellHash) cellHash) iter.Seq2[int, *pastRow] {
	return func(yield func(int, *pastRow) bool) {
		if a.doubtful || len(a.now) == 0 {
			return
		}
		waiting := map[uint64][]*pastRow{}
		for _, row := range a.rows {
			if row.sent == sent && !row.kept {
				sum := sumCells(row.cells, a.then, compared)
				waiting[sum] = append(waiting[sum], row)
			}
		}
		for i := 0; i < len(c.rows) && len(waiting) > 0; i++ {
			if c.rows[i].was != nil {
				continue
			}
			// Rows that are empty in all the common columns have nothing in common.
			sum := sumCells(c.cells[i], a.now, compared)
			if equal := waiting[sum]; len(equal) > 0 && sum != 0 {
				if waiting[sum] = equal[1:]; !yield(i, equal[0]) {
					return
				}
			}
		}
	}
}

// name gives each row its id and its shard, and marks the duplicates. group is the place of that column, or -1.
func (c *matching) name(shards, group int) {
	type firstOfKind struct{ line, serial int }
	kinds := make(map[rowID]firstOfKind, len(c.rows))
	hash := contentHasher(c.sheet.Columns)
	for i, row := range c.sheet.Rows {
		who, content := &c.rows[i], hash(row.Cells)
		kind := kinds[content]
		who.Repeats, kind.line = kind.line, cmp.Or(kind.line, row.Line)
		if who.was != nil {
			who.id = who.was.id
		}
		for who.id == (rowID{}) {
			if id := digest(fmt.Appendf(content[:], "%d", kind.serial)); c.past.rows[id] == nil {
				who.id = id
			}
			kind.serial++
		}
		kinds[content] = kind
		if group >= 0 {
			content = digest([]byte(row.Cells[group]))
		} else if c.key >= 0 {
			content = digest([]byte(row.Cells[c.key]))
		}
		who.Shard = int(binary.BigEndian.Uint64(content[:])%uint64(shards)) + 1
	}
}

// contentHasher returns a hash of a row's filled cells and their columns' names, in any order.
// Shards on different machines must agree on it, so it is part of the format.
func contentHasher(columns []string) func(cells []string) rowID {
	order := places(columns)
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(columns[a], columns[b]) })
	var text []byte
	return func(cells []string) rowID {
		text = text[:0]
		for _, i := range order {
			if cells[i] != "" {
				text = appendTexts(text, columns[i], cells[i])
			}
		}
		return digest(text)
	}
}

// appendTexts joins texts so that no other texts give the same bytes.
func appendTexts(to []byte, texts ...string) []byte {
	for _, text := range texts {
		to = append(binary.AppendUvarint(to, uint64(len(text))), text...)
	}
	return to
}

func digest(text []byte) rowID {
	sum := sha256.Sum256(text)
	return rowID(sum[:len(rowID{})])
}

// sample keeps the first few of many things to be told.
type sample struct {
	count int
	first []string
}

func (s *sample) add(format string, args ...any) {
	const most = 5
	if s.count++; s.count <= most {
		s.first = append(s.first, fmt.Sprintf(format, args...))
	}
}

func (s sample) String() string {
	text := strings.Join(s.first, ", ")
	if more := s.count - len(s.first); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
