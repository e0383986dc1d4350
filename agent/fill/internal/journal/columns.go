package journal

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// alignment says how the rows of an earlier sheet compare with those of the sheet in hand.
type alignment struct {
	rows []*pastRow
	// then and now are the places of the columns that both sheets have.
	then, now []int
	// keyThen is the place that the key column had, or -1.
	keyThen int
	// doubtful means that columns went while others came, so that rows which agree in the common
	// ones may still be different rows.
	doubtful bool
}

func foldName(column string) string { return strings.ToLower(strings.TrimSpace(column)) }

// dataColumns returns the places of the columns that an earlier fill's results did not add.
func dataColumns(columns []string) []int {
	var places []int
	for i, name := range columns {
		if !slices.Contains(resultColumns, foldName(name)) {
			places = append(places, i)
		}
	}
	return places
}

// align pairs the columns of some rows' sheet with those of s: by name, and the rest by their values.
func align(rows []*pastRow, s *sheet.Sheet, key int) *alignment {
	a := &alignment{rows: rows, keyThen: -1}
	names := rows[0].sheet.Columns
	gone, added := dataColumns(names), dataColumns(s.Columns)
	pairBy := func(partner func(then int) int) {
		gone = slices.DeleteFunc(gone, func(then int) bool {
			i := partner(then)
			if i < 0 {
				return false
			}
			if added[i] == key {
				a.keyThen = then
			}
			a.then, a.now, added = append(a.then, then), append(a.now, added[i]), slices.Delete(added, i, i+1)
			return true
		})
	}
	pairBy(func(then int) int {
		return slices.IndexFunc(added, func(now int) bool { return s.Columns[now] == names[then] })
	})
	pairBy(func(then int) int {
		return slices.IndexFunc(added, func(now int) bool { return foldName(s.Columns[now]) == foldName(names[then]) })
	})
	gone = slices.DeleteFunc(gone, func(then int) bool {
		return !slices.ContainsFunc(rows, func(row *pastRow) bool { return row.cells[then] != 0 })
	})
	if len(gone) > 0 && len(added) > 0 {
		values := valuesOf(s, added)
		pairBy(func(then int) int { return renamed(rows, then, added, values) })
	}
	a.doubtful = len(gone) > 0 && len(added) > 0 && a.keyThen < 0
	return a
}

// valuesOf counts how often each of some columns holds each value.
func valuesOf(s *sheet.Sheet, columns []int) map[int]map[uint64]int {
	values := map[int]map[uint64]int{}
	for _, column := range columns {
		values[column] = map[uint64]int{}
		for _, row := range s.Rows {
			values[column][hashCell(row.Cells[column])]++
		}
	}
	return values
}

// renamed returns which of the added columns holds most of what a column held then, or -1.
func renamed(rows []*pastRow, then int, added []int, values map[int]map[uint64]int) int {
	held, filled := map[uint64]int{}, 0
	for _, row := range rows {
		if value := row.cells[then]; value != 0 {
			held[value]++
			filled++
		}
	}
	best, most := -1, filled/2
	for i, now := range added {
		shared := 0
		for value, count := range held {
			shared += min(count, values[now][value])
		}
		if shared > most {
			best, most = i, shared
		}
	}
	return best
}

// sumThen and sumNow hash a row's cells in the common columns.
func (a *alignment) sumThen(row *pastRow) (sum uint64) {
	for _, column := range a.then {
		sum = maphash.Comparable(seed, [2]uint64{sum, row.cells[column]})
	}
	return sum
}

func (a *alignment) sumNow(row sheet.Row) (sum uint64) {
	for _, column := range a.now {
		sum = maphash.Comparable(seed, [2]uint64{sum, hashCell(row.Cells[column])})
	}
	return sum
}
