package history

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockFile is in a run's folder until the run has finished. The system unlocks it however the
// process ends, so one that is there and free is the mark of a kill.
const lockFile = "run.lock"

// lockRun marks the run in dir as live, and returns how to end that. On a disk without locks it
// leaves no file, and the run never counts as killed.
func lockRun(dir string) (unlock func()) {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
	unlock = func() {
		// Windows cannot delete an open file. One that stays means nothing once the run has an ending.
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
	if held, _ := lock.TryLock(); !held {
		unlock()
	}
	return unlock
}

// wasKilled reports whether the unfinished run in dir is known to have lost its process.
func wasKilled(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	free, _ := lock.TryRLock()
	return free && lock.Unlock() == nil
}
