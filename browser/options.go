package browser

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/controls"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// DefaultViewport is the size of the screen unless Options say otherwise.
var DefaultViewport = image.Pt(1280, 720)

// Position is a latitude and a longitude, in degrees.
type Position = page.Position

// ParsePosition reads LAT,LON, as --geolocation takes it.
func ParsePosition(text string) (Position, error) { return page.ParsePosition(text) }

// Options choose a Chrome and what it may do. The zero value opens a window on the Chrome
// that is installed, with a fresh profile.
type Options struct {
	// Chrome is the path or the name of the program.
	Chrome   string
	Headless bool
	// Viewport is the size of the screen, and of its pictures, in pixels.
	Viewport image.Point
	// Zoom enlarges pages as Chrome's own zoom does. Zero means 1.
	Zoom float64
	// Device is a phone or tablet to emulate, such as "iPhone 15".
	Device string
	// Locale is a language tag, such as "de-DE".
	Locale string
	// Clock, if set, is the date and time at which each page's clock starts.
	Clock time.Time
	// Geolocation, if set, is given to each page that asks where it is.
	Geolocation *Position
	// Insecure accepts any certificate of the start page's host, and of no other.
	Insecure bool
	// Proxy is an http, https or socks5 URL.
	Proxy string
	// ProfileDir is a folder that keeps cookies and logins between runs.
	ProfileDir string
	// CDP is the DevTools address of a running Chrome to work in, in place of starting one.
	CDP string
	// Pool, if set, has the Chrome, in which the Browser is one private context.
	Pool *Pool

	// Hosts limits where requests may go.
	Hosts *guard.Hosts
	// Secrets are typed for their {{NAME}}, and masked in pictures.
	Secrets *guard.Secrets
	// Files are the paths of the only files and folders that can be uploaded, with all that those hold.
	Files []string
	// DownloadDir receives downloads. Without one they are refused.
	DownloadDir string
	// BlocksWrites has Row.BlockWrites hold from the first page on.
	BlocksWrites bool
	// WatchesMessages gives Observe the text that comes up on a page and may not stay, such as a toast.
	WatchesMessages bool
	// Marks makes each Screen list what can be clicked.
	Marks bool

	// limits are shortened by tests.
	limits page.Limits
}

// Check reports what is wrong with the options, without starting anything.
func (o Options) Check() error {
	_, err := o.display()
	return errors.Join(err, controls.Files(o.Files).Check(), o.checkNetwork())
}

// FindFile returns the path of the file that an upload names: one of Files by its base name, or one
// in a folder of Files by its path there, with either kind of slash. No name leads out of a folder.
func (o Options) FindFile(name string) (path string, err error) {
	return controls.Files(o.Files).Find(name)
}

// CanUpload reports whether Files have the file or the folder that an upload names.
func (o Options) CanUpload(name string) bool { return controls.Files(o.Files).Has(name) }

func (o Options) display() (page.Display, error) {
	return page.NewDisplay(cmp.Or(o.Viewport, DefaultViewport), cmp.Or(o.Zoom, 1), o.Device)
}

// publicHost stands for any public site. The name is reserved, so no rule lists it.
const publicHost = "unlisted.invalid"

func (o Options) checkNetwork() error {
	var problems []error
	if o.Proxy != "" {
		_, err := proxy.ParseProxy(o.Proxy)
		problems = append(problems, err)
	}
	if _, err := language.Parse(o.Locale); o.Locale != "" && (err != nil || strings.Contains(o.Locale, "_")) {
		problems = append(problems, fmt.Errorf("--locale %q is not a language tag; give one such as de-DE", o.Locale))
	}
	if o.Geolocation != nil && o.Geolocation.Check() != nil {
		problems = append(problems, fmt.Errorf("--geolocation: %w", o.Geolocation.Check()))
	}
	for _, conflict := range []struct {
		given      bool
		flag, hint string
	}{
		{o.Proxy != "", "--proxy", "start that Chrome with --proxy-server"},
		{o.ProfileDir != "", "--profile", "that Chrome has a profile of its own"},
		{o.Locale != "", "--locale", "start that Chrome with --lang and --accept-lang"},
		{o.Geolocation != nil, "--geolocation", "the permission would also give the real position to that Chrome's other tabs"},
		{o.Hosts.CheckHost(publicHost) != nil, "--allow", "the sockets, prefetches and popups of a running Chrome cannot be held to a list; use --profile to keep logins"},
	} {
		if o.CDP != "" && conflict.given {
			problems = append(problems, fmt.Errorf("%s does not work with --cdp: %s", conflict.flag, conflict.hint))
		}
	}
	return errors.Join(problems...)
}

func (o Options) launch(d page.Display, proxyServer string) page.Launch {
	if o.CDP != "" {
		return page.Launch{CDP: o.CDP}
	}
	return page.Launch{Options: chrome.Options{
		Path: o.Chrome, Headless: o.Headless, Touch: d.Device.Touch, Window: d.CSS.Add(chrome.WindowFrame),
		Locale: o.Locale, ProfileDir: o.ProfileDir, ProxyServer: proxyServer,
	}}
}
