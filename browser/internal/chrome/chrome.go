// Package chrome finds, starts and stops Chrome, and leaves nothing of it behind.
package chrome

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	// answerLimit bounds the wait for Chrome's first answer.
	answerLimit = 30 * time.Second
	// closeLimit is how long Chrome may take to save a kept profile before it is killed.
	closeLimit = 5 * time.Second
)

// Options say how to start Chrome.
type Options struct {
	// Path is the program, as Find takes it.
	Path     string
	Headless bool
	// Touch is set for a device that has no mouse.
	Touch bool
	// Window is the outer size of new windows. Zero leaves it to Chrome.
	Window image.Point
	// Locale is a language tag, such as "de-DE". Empty means the system's.
	Locale string
	// ProxyServer is a proxy URL without credentials. Every connection then goes through it,
	// those to loopback too.
	ProxyServer string
	// ProfileDir keeps cookies and logins between runs. Empty means a fresh profile.
	ProfileDir string
	// App is the address of a page to open at once, in a window without tabs or toolbar.
	App string
}

// Chrome is a running browser.
type Chrome struct {
	Conn  *devtools.Conn
	About browser.GetVersionResult
	// SandboxOff is set when we run as root, where Chrome refuses to start with its sandbox.
	SandboxOff bool
	// Attached is set for a Chrome that someone else started.
	Attached bool
	// Confined is set for a snap or flatpak, which has its own temporary folder and sees only
	// some of the user's files.
	Confined bool

	stop func() error
}

// Start launches Chrome and returns as soon as it answers. ctx bounds the start only.
//
// Without an App, Chrome starts with no window, so the caller creates the first target. That
// reaches a first picture no later than a startup tab does, and the target can be held until it
// is prepared.
func Start(ctx context.Context, options Options) (*Chrome, error) {
	prepared, err := prepare(options, drivenFlags(options))
	if err != nil {
		return nil, err
	}
	profile := prepared.profile
	process, err := launchWithPipe(prepared.cmd)
	if err != nil {
		return nil, errors.Join(cannotStart(err), profile.close())
	}
	about, err := greet(ctx, process.conn)
	if err != nil {
		process.kill()
		return nil, errors.Join(explainStart(ctx, prepared.path, process, err), profile.close())
	}

	var sweeping sync.WaitGroup
	sweeping.Go(func() { sweep(filepath.Dir(profile.scratch.dir)) })
	stop := sync.OnceValue(func() error {
		defer sweeping.Wait()
		if options.ProfileDir != "" {
			process.quit()
		}
		process.kill()
		return profile.close()
	})
	if err := checkVersion(about.Product, oldestVersion); err != nil {
		return nil, errors.Join(fmt.Errorf("%s %w, or name another with --chrome", prepared.path, err), stop())
	}
	return &Chrome{Conn: process.conn, About: about, SandboxOff: prepared.sandboxOff, Confined: prepared.confined, stop: stop}, nil
}

// prepared is a Chrome that is ready to be launched. Its profile must be closed.
type prepared struct {
	path                 string
	cmd                  *exec.Cmd
	profile              *profile
	sandboxOff, confined bool
}

func prepare(options Options, moreFlags []string) (prepared, error) {
	path, err := Find(options.Path)
	if err != nil {
		return prepared{}, err
	}
	if !options.Headless && !HasDisplay() {
		return prepared{}, errors.New("there is no display to show Chrome on; pass --headless, or set DISPLAY")
	}
	on := thisSystem()
	confined := confinementOf(path, on.getenv("HOME"))
	profile, err := openProfile(confined, options.ProfileDir)
	if err != nil {
		return prepared{}, err
	}
	cmd := exec.Command(path, append(on.flags(options, profile.dir, profile.scratch.dir), moreFlags...)...)
	cmd.Dir = profile.scratch.dir
	cmd.Env = environment(options.Locale, profile.scratch.dir)
	return prepared{path, cmd, profile, on.sandboxOff(), confined != confinement{}}, nil
}

// Stop ends Chrome and removes its temporary files. A kept profile is saved first, and an
// attached Chrome is only disconnected. Later calls return what the first did.
func (c *Chrome) Stop() error { return c.stop() }

// HasDisplay reports whether Chrome could show a window.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" ||
		os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
