package journal

import (
	"hash/maphash"
	"slices"
	"strings"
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

func places(columns []string) []int {
	all := make([]int, len(columns))
	for i := range all {
		all[i] = i
	}
	return all
}

// align pairs the columns of some rows' sheet with those of h: by name, and the rest by their values.
func align(rows []*pastRow, h *hashedSheet) *alignment {
	s, key := h.sheet, h.key
	a := &alignment{rows: rows, keyThen: -1}
	names := rows[0].sheet.Columns
	gone, added := places(names), places(s.Columns)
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
		values := valuesOf(h.cells, added)
		pairBy(func(then int) int { return renamed(rows, then, added, values) })
	}
	a.doubtful = len(gone) > 0 && len(added) > 0 && a.keyThen < 0
	return a
}

// valuesOf counts how often each of some columns holds each value.
func valuesOf(rows [][]cellHash, columns []int) map[int]map[cellHash]int {
	values := map[int]map[cellHash]int{}
	for _, column := range columns {
		values[column] = map[cellHash]int{}
		for _, cells := range rows {
			values[column][cells[column]]++
		}
	}
	return values
}

// renamed returns which of the added columns holds most of what a column held then, or -1.
func renamed(rows []*pastRow, then int, added []int, values map[int]map[cellHash]int) int {
	held, filled := map[cellHash]int{}, 0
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

var seed = maphash.MakeSeed()

// sumCells hashes some cells of a row. It is 0 if they are all empty.
func sumCells(cells []cellHash, columns []int, compared func(cellHash) cellHash) (sum uint64) {
	for i, column := range columns {
		if cells[column] != 0 {
			sum = maphash.Comparable(seed, [3]uint64{sum, uint64(i), uint64(compared(cells[column]))})
		}
	}
	return sum
}
