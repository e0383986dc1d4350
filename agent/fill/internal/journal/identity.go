package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// matching is the sheet in hand, with who each row is.
type matching struct {
	sheet *sheet.Sheet
	past  *past
	// key is the place of the key column, or -1.
	key  int
	rows []identity
	// earlier has the past rows, those of the newest sheet first.
	earlier []*alignment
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
	key := slices.Index(s.Columns, name)
	if key < 0 {
		key = slices.IndexFunc(s.Columns, func(column string) bool { return foldName(column) == foldName(name) })
	}
	if key < 0 {
		return 0, fmt.Errorf("--key: the sheet has no column %q; it has %s", name, strings.Join(s.Columns, ", "))
	}
	var faults sample
	lines := make(map[string]int, len(s.Rows))
	for _, row := range s.Rows {
		switch value := row.Cells[key]; {
		case value == "":
			faults.add("line %d has none", row.Line)
		case lines[value] != 0:
			faults.add("line %d repeats line %d", row.Line, lines[value])
		default:
			lines[value] = row.Line
		}
	}
	if faults.count > 0 {
		return 0, fmt.Errorf("--key needs a different %s in every row, but %s; correct the sheet, or choose another column", s.Columns[key], faults)
	}
	return key, nil
}

// matchRows finds each row of s in the past, or names it anew.
func matchRows(s *sheet.Sheet, key, shards int, p *past) *matching {
	c := &matching{sheet: s, past: p, key: key, rows: make([]identity, len(s.Rows))}
	for _, rows := range p.bySheet() {
		c.earlier = append(c.earlier, align(rows, s, key))
	}
	// Of equal rows, the first is the one that was sent.
	for _, sent := range []bool{true, false} {
		for _, a := range c.earlier {
			c.recognise(a, sent)
		}
	}
	c.name(shards)
	c.markEdits()
	return c
}

// recognise pairs the rows that are still strangers with equal past rows, one to one.
func (c *matching) recognise(a *alignment, sent bool) {
	if a.doubtful || len(a.now) == 0 {
		return
	}
	waiting := map[uint64][]*pastRow{}
	for _, row := range a.rows {
		if row.sent == sent {
			sum := a.sumThen(row)
			waiting[sum] = append(waiting[sum], row)
		}
	}
	for i := 0; i < len(c.rows) && len(waiting) > 0; i++ {
		if c.rows[i].was != nil {
			continue
		}
		sum := a.sumNow(c.sheet.Rows[i])
		if equal := waiting[sum]; len(equal) > 0 {
			equal[0].kept, c.rows[i].was, waiting[sum] = true, equal[0], equal[1:]
		}
	}
}

// name gives each row its id and its shard, and marks the duplicates.
func (c *matching) name(shards int) {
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
		if c.key >= 0 {
			content = digest([]byte(row.Cells[c.key]))
		}
		who.Shard = int(binary.BigEndian.Uint64(content[:])%uint64(shards)) + 1
	}
}

// contentHasher returns a hash of a row's filled cells and their columns' names, in any order.
// Shards on different machines must agree on it, so it is part of the format.
func contentHasher(columns []string) func(cells []string) rowID {
	order := dataColumns(columns)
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
