package browser

import (
	"image"

	"github.com/fovea-agent/fovea/agent/guard"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
)

// DefaultViewport is the size of the screen unless Options say otherwise.
var DefaultViewport = image.Pt(1280, 720)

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
	// Proxy is an http, https or socks5 URL.
	Proxy string
	// ProfileDir is a folder that keeps cookies and logins between runs.
	ProfileDir string
	// CDP is the DevTools address of a running Chrome to work in, in place of starting one.
	CDP string

	// Hosts limits where requests may go.
	Hosts *guard.Hosts
	// Secrets are typed for their {{NAME}}, and masked in pictures.
	Secrets *guard.Secrets
	// Files are the paths of the only files that can be uploaded.
	Files []string
	// DownloadDir receives downloads. Without one they are refused.
	DownloadDir string
	// Marks makes each Screen list what can be clicked.
	Marks bool
}

// windowFrame is room for the tab strip and the toolbar around the page.
var windowFrame = image.Pt(16, 150)

// Check reports what is wrong with the options, without starting anything.
func (o Options) Check() error {
	_, err := displayOf(o)
	return err
}

func (o Options) launch(d display) chrome.Options {
	return chrome.Options{
		Path: o.Chrome, Headless: o.Headless, Window: d.css.Add(windowFrame), Locale: o.Locale, ProfileDir: o.ProfileDir,
	}
}
