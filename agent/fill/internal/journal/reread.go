package journal

import (
	"fmt"
	"slices"

	"github.com/fovea-agent/fovea/agent/fill/advice"
)

// checkReading refuses a file that is read with other answers than when its rows were sent. They would pass
// for edits or for new rows, and the site would get them twice.
func (c *matching) checkReading(now *sheetRecord) error {
	if c.past.updates() {
		return nil
	}
	for _, a := range c.earlier {
		gone := slices.DeleteFunc(slices.Clone(a.rows), func(row *pastRow) bool { return !row.sent || row.kept })
		if len(gone) == 0 {
			continue
		}
		switch then := gone[0].sheet; {
		case then.Source == "" || then.Source != now.Source:
		case then.Tab != now.Tab:
			return fmt.Errorf("rows of this file were sent from its tab %q, and now %q is chosen, so nothing is sent; choose that tab again, or %s", then.Tab, now.Tab, advice.NewFolder)
		case then.Encoding != now.Encoding && slices.ContainsFunc(c.rows, func(who identity) bool { return !who.wasSent() }):
			return fmt.Errorf("this file is read in another encoding than when its rows were sent, so nothing is sent; %s, or take those rows out of the sheet", advice.SameEncoding)
		}
		if err := c.checkDates(a, gone); err != nil {
			return err
		}
	}
	return nil
}

// checkDates looks for a row that is written as one of those that are gone, and read otherwise.
func (c *matching) checkDates(a *alignment, gone []*pastRow) error {
	byWriting := map[uint64]*pastRow{}
	for _, row := range gone {
		written := row.written
		if written == nil {
			written = row.cells
		}
		byWriting[sumCells(written, a.then, cellHash.exact)] = row
	}
	for i, row := range c.sheet.Rows {
		if c.rows[i].wasSent() || reported(row).mayBeOnSite() {
			continue
		}
		written := c.sheet.Written(row)
		was := byWriting[sumCells(hashCells(written), a.now, cellHash.exact)]
		for n, column := range a.now {
			if was != nil && was.cells[a.then[n]].exact() != c.cells[i][column].exact() {
				return fmt.Errorf("the dates in column %q are read in another way than when line %d was sent (%q is now %s), so nothing is sent; %s, or take the rows that were sent out of the sheet",
					c.sheet.Columns[column], row.Line, written[column], row.Cells[column], advice.SameDates)
			}
		}
	}
	return nil
}
