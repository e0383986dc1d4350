package chrome

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	scratchPrefix = "fovea-chrome-"
	// lockName is locked by the run that uses the folder. The system unlocks it however that
	// run ends.
	lockName = "fovea.lock"
	// claimedName appears once the lock is held. Until then an unlocked folder may be one that
	// a live run has only just made.
	claimedName = "fovea.claimed"
	// claimLimit is the age at which a folder that was never claimed counts as abandoned.
	claimLimit = 10 * time.Minute
	// holdLimit is how long another program may keep a file from being removed.
	holdLimit = 2 * time.Second
)

// scratch is a private folder for everything of one Chrome that must not outlast it.
type scratch struct {
	dir  string
	lock *flock.Flock
}

func newScratch(parent string) (*scratch, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	s := &scratch{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if err = s.lock.Lock(); err == nil {
		err = os.WriteFile(filepath.Join(dir, claimedName), nil, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

// ErrLeftBehind means that Chrome has ended well, but some of its temporary files are still there.
var ErrLeftBehind = errors.New("some of Chrome's temporary files are left for a later run to remove")

// remove deletes the lock and the claim last, so that a sweep can finish the job if we are
// killed meanwhile, or fail.
func (s *scratch) remove() error {
	err := outlastReaders(runtime.GOOS, holdLimit, func() (err error) {
		entries, _ := os.ReadDir(s.dir) // The last RemoveAll reports what cannot be read.
		for _, entry := range entries {
			if name := entry.Name(); name != lockName && name != claimedName {
				err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, name)))
			}
		}
		return err
	})
	// Windows cannot delete an open file.
	if err = errors.Join(err, s.lock.Unlock()); err == nil {
		err = outlastReaders(runtime.GOOS, holdLimit, func() error { return os.RemoveAll(s.dir) })
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrLeftBehind, err)
	}
	return nil
}

// outlastReaders tries again on Windows, where a file stays for as long as a scanner or an indexer has it open.
func outlastReaders(goos string, limit time.Duration, remove func() error) error {
	for deadline := time.Now().Add(limit); ; time.Sleep(limit / 100) {
		if err := remove(); err == nil || goos != "windows" || time.Now().After(deadline) {
			return err
		}
	}
}

// sweep removes the scratch folders of runs that were killed. What it cannot remove waits for
// the next sweep.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		dir := filepath.Join(parent, entry.Name())
		info, err := entry.Info()
		if err != nil || !isOurs(info) {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, claimedName)); err != nil && time.Since(info.ModTime()) < claimLimit {
			continue
		}
		stale := scratch{dir: dir, lock: flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDWR))}
		if free, err := stale.lock.TryLock(); free || errors.Is(err, fs.ErrNotExist) {
			_ = stale.remove()
		}
	}
}
