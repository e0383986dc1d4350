package filltest

import (
	"errors"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
)

// SaveAll leaves in dir what a fill that saved each row of a shard would, with no browser.
func SaveAll(dir string, s *sheet.Sheet, part shard.Shard) (journal.Tally, error) {
	j, err := journal.Open(dir, s, journal.Options{Shard: part})
	if err != nil {
		return journal.Tally{}, err
	}
	for _, row := range j.Todo() {
		err = errors.Join(err, j.Finish(row, journal.Outcome{Status: journal.Saved}))
	}
	tally, closeErr := j.Close()
	return tally, errors.Join(err, closeErr)
}
