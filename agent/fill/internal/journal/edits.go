package journal

import (
	"cmp"
	"slices"
)

// missing has the sent rows that the sheet lacks, by what would show that a row is one of them, edited.
type missing struct {
	byKey map[cellHash]rowID
	// byValue has those without a key, by their cells in the columns that tell rows apart.
	byValue map[placedValue]rowID
	// any is one that nothing tells from a new row.
	any rowID
}

type placedValue struct {
	column int
	value  cellHash
}

// markEdits marks each row that may be an edit of a row that was sent and has left the sheet, since
// sending it would enter that record twice. docs/resuming.md states the rule.
func (c *matching) markEdits() {
	gone := missing{byKey: map[cellHash]rowID{}, byValue: map[placedValue]rowID{}}
	for _, a := range c.earlier {
		c.addMissing(&gone, a)
	}
	for i, row := range c.sheet.Rows {
		who := &c.rows[i]
		if who.wasSent() {
			continue
		}
		if c.key >= 0 {
			who.Edits = gone.byKey[c.cells[i][c.key].value()]
		}
		// A row that stood beside those which have left since is none of them.
		if who.isEdit() || who.was != nil && c.isLatest(who.was) && !who.was.isEdit() {
			continue
		}
		for column, cell := range c.cells[i] {
			who.Edits = cmp.Or(who.Edits, gone.byValue[placedValue{column, cell.value()}])
		}
		// Results say which rows the site does not have, however they have been corrected.
		if status := reported(row); status != Rejected && status != Failed {
			who.Edits = cmp.Or(who.Edits, gone.any)
		}
		if was := who.was; was != nil && c.past.rows[was.Edits] == nil && was.sheet.Key == c.keyName() {
			who.Edits = cmp.Or(who.Edits, was.Edits) // Another folder's journal knew the original.
		}
	}
}

func (c *matching) addMissing(gone *missing, a *alignment) {
	var keyless []*pastRow
	for _, row := range a.rows {
		switch {
		case row.kept || !row.sent && !row.SentAs.mayBeOnSite():
		case a.keyThen >= 0 && row.cells[a.keyThen] != 0:
			gone.byKey[row.cells[a.keyThen].value()] = row.id
		default:
			keyless = append(keyless, row)
		}
	}
	if len(keyless) == 0 {
		return
	}
	then := make([][]cellHash, len(a.rows))
	for i, row := range a.rows {
		then[i] = row.cells
	}
	telling := 0
	for i, column := range a.then {
		if len(distinctValues(then, column)) == len(then) && !c.repeats(a.now[i]) {
			telling++
			for _, row := range keyless {
				gone.byValue[placedValue{a.now[i], row.cells[column].value()}] = row.id
			}
		}
	}
	stayed := 0
	for _, who := range c.rows {
		if who.wasSent() && who.was.since <= a.rows[0].sheet.Version {
			stayed++
		}
	}
	// An edit can change the only column that tells. And where most rows stayed, one that came as
	// another went is likely that one, however much it differs.
	if telling < 2 || stayed > len(keyless) {
		gone.any = keyless[0].id
	}
}

// repeats reports whether two rows of the sheet have the same value in a column.
func (t *hashedSheet) repeats(column int) bool {
	if _, isKnown := t.repeating[column]; !isKnown {
		filled := slices.DeleteFunc(slices.Clone(t.cells), func(cells []cellHash) bool { return cells[column] == 0 })
		t.repeating[column] = len(distinctValues(filled, column)) < len(filled)
	}
	return t.repeating[column]
}

func (c *matching) isLatest(row *pastRow) bool { return row.sheet.Version == c.past.latest.Version }

// keyName is "" without a key.
func (c *matching) keyName() string {
	if c.key < 0 {
		return ""
	}
	return c.sheet.Columns[c.key]
}
