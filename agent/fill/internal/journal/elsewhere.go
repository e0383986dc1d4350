package journal

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// markSentElsewhere finds the rows that the default folder of another sheet has sent to the same
// start page. A copy under a new name has a new folder, and would send them all again.
func (op *opening) markSentElsewhere(c *matching) error {
	own := filepath.Dir(op.dir)
	fills := filepath.Dir(filepath.Dir(own))
	sources, _ := fs.Glob(os.DirFS(fills), "*/*") // The pattern is valid.
	for _, source := range sources {
		if source = filepath.Join(fills, source); source == own {
			continue
		}
		other, err := op.matchIn(source)
		if err != nil {
			return err
		}
		// With no sent row in common, it is another batch, whose rows may well look alike.
		if !slices.ContainsFunc(other, identity.wasSent) {
			continue
		}
		for i, who := range other {
			switch mine := &c.rows[i]; {
			case mine.wasSent():
			case who.wasSent():
				mine.SentFrom = who.was.sheet.File
			case !mine.isEdit():
				mine.Edits = who.Edits
			}
		}
	}
	return nil
}

// matchIn says who the sheet's rows are to the parts of another source that have the same start page.
func (op *opening) matchIn(source string) ([]identity, error) {
	p := past{rows: map[rowID]*pastRow{}}
	parts, _ := partsOf(source) // What is no folder has no parts.
	for _, part := range parts {
		if path := filepath.Join(part, journalFile); startPageOf(path) == op.options.URL {
			j, err := p.open(path, part, os.O_RDONLY)
			if err != nil {
				return nil, err
			}
			j.file.Close()
		}
	}
	if p.latest == nil {
		return nil, nil
	}
	return matchRows(op.sheet, op.key, 1, &p).rows, nil
}

// startPageOf reads only a journal's first line. It returns "" if there is none.
func startPageOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var first record
	_ = json.NewDecoder(file).Decode(&first) // A journal that has not begun has sent nothing.
	return first.URL
}
