package journal

import "slices"

// markEdits marks each row that may be an edit of a row that was sent and has left the sheet, since
// sending it would enter that record twice. With a key, that is the row with the same key. Without
// one, nothing tells an edit from a new record, so it is every row that the last sheet lacked.
func (c *matching) markEdits() {
	byKey, keyless := c.missing()
	status := slices.IndexFunc(c.sheet.Columns, func(name string) bool { return foldName(name) == statusColumn })
	for i, row := range c.sheet.Rows {
		who := &c.rows[i]
		if who.wasSent() {
			continue
		}
		who.Reported = status >= 0 && Status(row.Cells[status]).mayBeOnSite() && (who.was == nil || who.was.Reported)
		if c.key >= 0 {
			who.Edits = byKey[hashCell(row.Cells[c.key])]
		}
		switch {
		case who.Edits != rowID{}:
		case who.was == nil || !c.isLatest(who.was):
			who.Edits = keyless
		case who.was.Edits == rowID{}: // It stood beside the rows that have left since.
		case c.past.rows[who.was.Edits] == nil && who.was.sheet.Key == c.keyName():
			who.Edits = who.was.Edits // Another folder's journal knew the original.
		default:
			who.Edits = keyless
		}
	}
}

// missing returns the sent rows that the sheet lacks: by the hash of their key those that have one,
// and any one of the others.
func (c *matching) missing() (byKey map[uint64]rowID, keyless rowID) {
	byKey = map[uint64]rowID{}
	for _, a := range c.earlier {
		for _, row := range a.rows {
			switch {
			case !row.sent || row.kept:
			case a.keyThen >= 0 && row.cells[a.keyThen] != 0:
				byKey[row.cells[a.keyThen]] = row.id
			default:
				keyless = row.id
			}
		}
	}
	return byKey, keyless
}

func (c *matching) isLatest(row *pastRow) bool { return row.sheet.Version == c.past.latest.Version }

// keyName is "" without a key.
func (c *matching) keyName() string {
	if c.key < 0 {
		return ""
	}
	return c.sheet.Columns[c.key]
}
