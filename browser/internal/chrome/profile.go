package chrome

import (
	_ "embed"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// preferences turn off the prompts and the background requests that no flag reaches.
//
//go:embed preferences.json
var preferences []byte

// profile is Chrome's user data folder, held by this run.
type profile struct {
	dir     string
	scratch *scratch
	// lock is nil for a fresh profile, which lies inside scratch.
	lock *flock.Flock
}

// openProfile takes the kept profile, or makes a fresh one if keptDir is empty.
func openProfile(scratchParent, keptDir string) (*profile, error) {
	scratch, err := newScratch(scratchParent)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder for Chrome: %w; free some space, or set TMPDIR", err)
	}
	p := &profile{dir: filepath.Join(scratch.dir, "profile"), scratch: scratch}
	if keptDir != "" {
		err = p.takeKept(keptDir)
	}
	if err == nil {
		err = p.seedPreferences()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the profile %s: %w", p.dir, err), p.close())
	}
	return p, nil
}

func (p *profile) takeKept(dir string) (err error) {
	if p.dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return err
	}
	p.lock = flock.New(filepath.Join(p.dir, lockName))
	free, err := p.lock.TryLock()
	if err != nil {
		return err
	}
	if !free || p.openInChrome() {
		return errors.New("it is in use; close the run or window that has it, or pick another --profile")
	}
	// Chrome honours a dead Chrome's lock if the host name has changed, as it does between
	// containers. With the sessions gone, restoring brings back cookies but no tabs.
	for _, leftover := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie", "Default/Sessions", "Default/Sessions_Encrypted"} {
		if err := os.RemoveAll(filepath.Join(p.dir, leftover)); err != nil {
			return err
		}
	}
	return nil
}

// openInChrome reports whether a Chrome that was started by hand has the profile.
func (p *profile) openInChrome() bool {
	socket, err := os.Readlink(filepath.Join(p.dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

// seedPreferences leaves those of a used profile alone: the person may have changed them.
func (p *profile) seedPreferences() error {
	path := filepath.Join(p.dir, "Default", "Preferences")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, preferences, 0o600)
}

func (p *profile) close() error {
	err := p.scratch.remove()
	if p.lock != nil {
		err = errors.Join(err, p.lock.Unlock())
	}
	return err
}
