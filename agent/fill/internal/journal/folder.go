package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
)

// LearnedFile holds what a fill has learned of its form, beside its journal.
const LearnedFile = "learned.json"

// The other names inside a journal's folder.
const (
	journalFile  = "journal.jsonl"
	lockFile     = ".lock"
	resultsFile  = "results.csv"
	workbookFile = "results.xlsx"
	picturesDir  = "pictures"
	// dryJournalFile is the last dry run's. With its results, it goes to dryDir if the folder has real ones.
	dryJournalFile = "dry-run.jsonl"
	dryDir         = "dry-run"
)

// A default folder is fills/FILL/SOURCE/PART: FILL stands for the file's name and the start page,
// SOURCE for the tab, and PART for the shard. The parts of a source read each other's journals.
const (
	fillsDir   = "fills"
	textSource = "text"
	wholePart  = "all"
	partPrefix = "shard-"
)

// openingTime bounds the wait for other fills, which open their folders one at a time.
const openingTime = 10 * time.Minute

// DefaultDir returns the folder in which the same command finds its journal again, wherever the
// sheet is and whatever it holds by then.
func DefaultDir(s *sheet.Sheet, o Options) string {
	source, part := textSource, wholePart
	if s.Workbook {
		source = folderName(s.Name, "")
	}
	if o.Shard.Count > 1 {
		part = fmt.Sprintf("%s%d-of-%d", partPrefix, o.Shard.Index, o.Shard.Count)
	}
	names := fillNames(s, o)
	if older := filepath.Join(o.StateDir, fillsDir, names[1]); exists(older) {
		return filepath.Join(older, source, part)
	}
	return filepath.Join(o.StateDir, fillsDir, names[0], source, part)
}

// fillNames returns the name of a new FILL, and that of one which went by the address as it was typed.
func fillNames(s *sheet.Sheet, o Options) []string {
	return []string{folderName(stem(s.Path), formAddress(o.URL)+s.Undoes), folderName(stem(s.Path), o.URL+s.Undoes)}
}

func stem(path string) string {
	return strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// folderName shows a name as far as every file system can, and ends in a hash of it and more.
func folderName(name, more string) string {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	hash := digest(appendTexts(nil, name, more))
	return strings.TrimPrefix(fmt.Sprintf("%.24s-%x", strings.Join(words, "-"), hash[:4]), "-")
}

func isPart(name string) bool { return name == wholePart || strings.HasPrefix(name, partPrefix) }

func isDefault(dir string, s *sheet.Sheet, o Options) bool {
	return isPart(filepath.Base(dir)) && slices.Contains(fillNames(s, o), filepath.Base(filepath.Dir(filepath.Dir(dir))))
}

// Holds reports whether dir is the folder of a fill.
func Holds(dir string) bool {
	return exists(filepath.Join(dir, journalFile)) || exists(filepath.Join(dir, dryJournalFile))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// claim locks dir, which is a journal's folder or becomes one.
func claim(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, engine.BadInput(fmt.Errorf("cannot create the folder for the results: %w; %s", err, advice.OtherPlace))
	}
	// A fresh volume has a lost+found, and a file manager leaves hidden files. What another fill has learned is a start.
	entries, err := os.ReadDir(dir)
	isOccupied := slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return e.Name()[0] != '.' && e.Name() != "lost+found" && e.Name() != LearnedFile
	})
	if err == nil && isOccupied && !Holds(dir) {
		err = fmt.Errorf("%s holds other files, and no %s of a fill; %s", dir, journalFile, advice.EmptyFolder)
	}
	if err != nil {
		return nil, engine.BadInput(err)
	}
	return lock(dir)
}

var errBusy = errors.New("is in use by another fovea")

func lock(dir string) (*flock.Flock, error) {
	held := flock.New(filepath.Join(dir, lockFile))
	switch got, err := held.TryLock(); {
	case err != nil:
		return nil, engine.BadInput(fmt.Errorf("cannot lock the folder: %w", err))
	case !got:
		return nil, engine.BadInput(fmt.Errorf("%s %w; let that finish, or stop it", dir, errBusy))
	}
	return held, nil
}

// awaitTurn keeps the other parts of a default folder from opening until the lock is released.
func awaitTurn(dir string) (*flock.Flock, error) {
	source := filepath.Dir(dir)
	if err := os.MkdirAll(source, 0o700); err != nil {
		return nil, engine.BadInput(fmt.Errorf("cannot create the folder for the results: %w; %s", err, advice.OtherPlace))
	}
	ctx, cancel := context.WithTimeout(context.Background(), openingTime)
	defer cancel()
	turn := flock.New(filepath.Join(source, lockFile))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s, where other shards may be starting: %w", source, err)
	}
	return turn, nil
}

// partsOf returns the folders in source that have a journal.
func partsOf(source string) ([]string, error) {
	entries, err := os.ReadDir(source)
	var parts []string
	for _, entry := range entries {
		if dir := filepath.Join(source, entry.Name()); isPart(entry.Name()) && exists(filepath.Join(dir, journalFile)) {
			parts = append(parts, dir)
		}
	}
	return parts, err
}
