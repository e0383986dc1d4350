package chrome

import (
	"cmp"
	_ "embed"
	"encoding/json"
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
func openProfile(c confinement, keptDir string) (*profile, error) {
	scratch, err := newScratch(cmp.Or(c.temp, os.TempDir()))
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder for Chrome: %w; free some space, or set TMPDIR", err)
	}
	p := &profile{dir: filepath.Join(scratch.dir, "profile"), scratch: scratch}
	if keptDir != "" {
		err = p.takeKept(c, keptDir)
	}
	if err == nil {
		err = p.seedPreferences()
	}
	if err == nil && keptDir != "" {
		err = p.forgetTyping()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the profile %s: %w", p.dir, err), p.close())
	}
	return p, nil
}

func (p *profile) takeKept(c confinement, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	p.dir = c.profileDir(dir)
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
	// containers.
	for _, leftover := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		if err := os.RemoveAll(filepath.Join(p.dir, leftover)); err != nil {
			return err
		}
	}
	return nil
}

// forgetTyping keeps Chrome from ever writing what is typed, so that a kill leaves none of it.
func (p *profile) forgetTyping() error {
	// Session files hold the value of every text field, and have no off switch. Chrome does without
	// them if a file is in their folder's place. Restoring then brings back cookies but no tabs.
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		path := filepath.Join(p.dir, "Default", name)
		if err := errors.Join(os.RemoveAll(path), os.WriteFile(path, nil, 0o600)); err != nil {
			return err
		}
	}
	stored, err := os.ReadFile(p.preferencesPath())
	if err != nil {
		return err
	}
	var all map[string]json.RawMessage
	if json.Unmarshal(stored, &all) != nil || all == nil {
		_ = json.Unmarshal(preferences, &all) // Chrome too would start afresh.
	}
	// Autofill keeps what forms sent, and the history keeps addresses and titles that repeat it.
	all["autofill"] = json.RawMessage(`{"credit_card_enabled":false,"profile_enabled":false}`)
	all["history"] = json.RawMessage(`{"saving_disabled":true}`)
	// Chrome heeds --restore-last-session only while it starts, and without this drops session cookies with its last window.
	all["session"] = json.RawMessage(`{"restore_on_startup":1}`)
	if stored, err = json.Marshal(all); err != nil {
		return err
	}
	draft := p.preferencesPath() + ".new"
	if err := os.WriteFile(draft, stored, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, p.preferencesPath())
}

func (p *profile) preferencesPath() string { return filepath.Join(p.dir, "Default", "Preferences") }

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
	path := p.preferencesPath()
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
