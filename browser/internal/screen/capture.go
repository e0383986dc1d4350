package screen

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/overlay"
)

const stalledCapture = 150 * time.Millisecond

// Capture takes the tab's pixels. Chrome draws a frame for it, so unlike a screencast frame it
// can never be older than the request.
func (s *Screen) Capture(ctx context.Context, t *page.Tab) (*overlay.Frame, error) {
	frame, err := capture(ctx, s.window, t)
	if err == nil && s.seen.Frame != nil && bytes.Equal(frame.Bytes(), s.seen.Frame.Bytes()) {
		return s.seen.Frame, nil // It may be decoded already.
	}
	return frame, err
}

func capture(ctx context.Context, w *page.Window, t *page.Tab) (*overlay.Frame, error) {
	frame, err := shoot(ctx, w, t, nil)
	if err != nil || frame.Size() == t.Display.Picture {
		return frame, err
	}
	return overlay.Resize(frame, t.Display.Picture)
}

// shoot is the only source of pixels, so that none can show a secret. A nil clip is the viewport.
func shoot(ctx context.Context, w *page.Window, t *page.Tab, clip *cdppage.Viewport) (*overlay.Frame, error) {
	var shot cdppage.CaptureScreenshotResult
	err := withSecretsMasked(ctx, w.Secrets, t, func() (err error) {
		shot, err = devtools.Call(ctx, t.Session, cdppage.CaptureScreenshot, chrome.Screenshot(clip))
		return err
	})
	if err != nil {
		return nil, err
	}
	return overlay.NewFrame(shot.Data)
}

// maskMargins are the CSS pixels around a secret, try after try. The last covers the whole frame.
var maskMargins = []int{2, 2, 60, 10_000}

var errUnmasked = errors.New("the page shows a secret that cannot be masked, so no picture was taken")

// maskOrder is the argument of fovea.mask.
type maskOrder struct {
	Rule   *guard.Rule `json:"rule"`
	Margin int         `json:"margin"`
	// Foreign is set for a document that may not know every secret.
	Foreign bool `json:"foreign"`
	// Blind has frames of other origins covered whole, because one of them did not answer.
	Blind bool `json:"blind"`
}

// withSecretsMasked runs shoot while every secret that the tab shows is covered. A picture counts
// only if the covers that were laid before it still fit after it.
func withSecretsMasked(ctx context.Context, secrets *guard.Secrets, t *page.Tab, shoot func() error) error {
	defer nudgeIfStalled(t)()
	order := maskOrder{Rule: secrets.Rule()}
	if order.Rule == nil {
		return shoot()
	}
	for _, order.Margin = range maskMargins {
		if _, err := mask(ctx, secrets, t, &order); err != nil {
			return err
		}
		if err := shoot(); err != nil {
			return err
		}
		if held, err := mask(ctx, secrets, t, &order); held || err != nil {
			return err
		}
	}
	return errUnmasked
}

// mask covers the secrets in each document, and reports whether all were covered already.
func mask(ctx context.Context, secrets *guard.Secrets, t *page.Tab, order *maskOrder) (held bool, err error) {
	asked := page.AskEach(t, func(f *page.Frame) page.Answer[bool] {
		own := *order
		own.Foreign = !mayKnowSecrets(secrets, f)
		return page.Ask[bool](f, "mask", own)
	})
	held, answered, hasMain := true, 0, false
	err = asked.Each(ctx, func(f *page.Frame, wasCovered bool) {
		held, answered, hasMain = held && wasCovered, answered+1, hasMain || f.ID == t.MainFrameID()
	})
	switch {
	case err != nil:
		return false, err
	case len(asked.Frames) == 0 || asked.Frames[0].ID != t.MainFrameID():
		return false, page.ErrInterrupted // The tab is between two documents.
	case !hasMain:
		return false, errUnmasked
	case answered < len(asked.Frames) && !order.Blind:
		order.Blind = true
		_, err = mask(ctx, secrets, t, order)
		return false, err
	}
	return held, nil
}

func mayKnowSecrets(secrets *guard.Secrets, f *page.Frame) bool {
	return !slices.ContainsFunc(secrets.Names(), func(name string) bool {
		_, err := secrets.Expand("{{"+name+"}}", f.Origin, time.Now())
		return err != nil
	})
}

// nudgeIfStalled helps a capture that gets no frame, as happens now and then to a tab that is out
// of sight. The returned function ends the watch.
func nudgeIfStalled(t *page.Tab) (stop func()) {
	// A screencast has Chrome draw a tab that nobody sees. Its frames are not used.
	redraw := time.AfterFunc(stalledCapture, func() {
		devtools.Send(t.Session, cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16})
	})
	// This takes the screen from the person, so it comes last.
	raise := time.AfterFunc(10*stalledCapture, func() { devtools.Send(t.Session, cdppage.BringToFront, page.Empty{}) })
	return func() {
		if !redraw.Stop() {
			devtools.Send(t.Session, cdppage.StopScreencast, page.Empty{})
		}
		raise.Stop()
	}
}
