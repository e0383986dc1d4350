package journal

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/history/disk"
)

// Merge joins the folders of all the shards of a fill into out, which is then the folder of the
// whole fill: it has each row once, with its picture, and can be resumed without --shard.
func Merge(dirs []string, out string) (Tally, error) {
	var shards []*finished
	var parts []shard.Part
	for _, dir := range dirs {
		f, err := openFinished(dir)
		if errors.Is(err, errBusy) {
			err = fmt.Errorf("%w; also check that it is not named twice", err)
		}
		if err != nil {
			return Tally{}, err
		}
		defer f.close()
		shards, parts = append(shards, f), append(parts, shard.Part{Dir: dir, Shard: f.sheet.shard()})
	}
	if err := shard.CheckParts(parts); err != nil {
		return Tally{}, engine.BadInput(err)
	}
	ordered := make([]*logFile, len(shards))
	for i, f := range shards {
		if ordered[f.sheet.Shard-1] = f.logFile; formAddress(f.url) != formAddress(shards[0].url) || !f.sheet.splitsLike(shards[0].sheet) {
			return Tally{}, engine.BadInput(fmt.Errorf("%s and %s differ in their sheets, --url or --key; run each shard again with the same ones", dirs[0], dirs[i]))
		}
	}

	out, err := filepath.Abs(out)
	if err != nil {
		return Tally{}, engine.BadInput(err)
	}
	held, err := claim(out)
	if err != nil {
		return Tally{}, err
	}
	defer held.Close()
	if Holds(out) {
		return Tally{}, engine.BadInput(fmt.Errorf("%s holds a fill already, whose journal must not be lost; %s", out, advice.NewFolder))
	}
	// A journal with only some of the shards would have the rest sent again, so it is named last.
	draft, path := filepath.Join(out, "."+journalFile), filepath.Join(out, journalFile)
	if err := writeMerged(draft, ordered); err != nil {
		return Tally{}, err
	}
	if err := errors.Join(disk.Rename(draft, path), syncFolders(out)); err != nil {
		return Tally{}, fmt.Errorf("cannot write the journal: %w", err)
	}
	j, err := openLog(path, out, os.O_RDONLY, nil)
	if err != nil {
		return Tally{}, err
	}
	defer j.file.Close()
	return publish(j)
}

func writeMerged(path string, shards []*logFile) error {
	j, err := openLog(path, filepath.Dir(path), os.O_RDWR|os.O_CREATE|os.O_TRUNC, nil)
	if err != nil {
		return err
	}
	defer j.file.Close()
	if err := j.begin(shards[0].url); err != nil {
		return err
	}
	head := *shards[0].sheet
	for _, shard := range shards {
		if err := j.absorb(shard); err != nil {
			return err
		}
		head.Version = max(head.Version, shard.sheet.Version)
	}
	head.Version, head.Shard, head.Shards, head.Digest = head.Version+1, 1, 1, ""
	j.add(record{Sheet: &head})
	if err := j.addRows(shards); err != nil {
		return err
	}
	return j.commit()
}

// absorb copies a shard's records, also those of rows that have left the sheet, and its pictures.
func (j *logFile) absorb(shard *logFile) error {
	// The folder may be a stranger's, and a link in it must not bring in a file from elsewhere.
	folder, err := os.OpenRoot(shard.home)
	if err != nil {
		return err
	}
	defer folder.Close()
	for r, err := range shard.records(0) {
		if err != nil {
			return err
		}
		if a := r.Attempt; a != nil {
			a.rebase(shard.home, j.home)
			if a.Picture != a.ID.picture() {
				a.Picture = rebase(a.Picture, shard.home, j.home)
			} else if jpeg, err := folder.ReadFile(a.Picture); err != nil {
				a.Picture = ""
			} else if err := savePicture(j.home, a.ID, jpeg); err != nil {
				return err
			}
		}
		if r.Format == 0 {
			j.add(r)
		}
	}
	return nil
}

// addRows takes each row of the sheet from the shard that it belongs to, which knows it best.
func (j *logFile) addRows(shards []*logFile) error {
	var nexts []func() (*rowRecord, error, bool)
	for _, shard := range shards {
		next, stop := iter.Pull2(shard.rows())
		defer stop()
		nexts = append(nexts, next)
	}
	for range shards[0].sheet.Rows {
		var owned []*rowRecord
		for i, next := range nexts {
			row, err, _ := next()
			if err != nil {
				return err
			}
			if row != nil && row.Shard == i+1 {
				owned = append(owned, row)
			}
		}
		if len(owned) != 1 {
			return engine.BadInput(errors.New("the shards disagree on which of them has a row; run each again with the same sheet"))
		}
		owned[0].Shard = 1
		j.add(record{Row: owned[0]})
	}
	return nil
}
