package page

import (
	"context"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/device"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	smallestSide = 100
	largestSide  = 4096
	leastZoom    = 0.25
	mostZoom     = 5
	// deviceSide caps the picture of a phone, whose own pixels would triple a request's tokens.
	deviceSide = 1280
)

// Display is the screen that a tab emulates.
type Display struct {
	// CSS is its size in CSS pixels, and Ratio its device pixel ratio.
	CSS   image.Point
	Ratio float64
	// Picture is the size of its pictures.
	Picture image.Point
	Device  device.Info
	zoom    float64
}

// NewDisplay returns the screen of that size or, if one is named, of that device.
func NewDisplay(viewport image.Point, zoom float64, deviceName string) (Display, error) {
	if err := checkSize(viewport); err != nil {
		return Display{}, fmt.Errorf("--viewport %w", err)
	}
	if !(zoom >= leastZoom && zoom <= mostZoom) {
		return Display{}, fmt.Errorf("--zoom %g is out of range: give a factor from %g to %d, such as 1.5", zoom, leastZoom, mostZoom)
	}
	if deviceName == "" {
		return Display{zoom: zoom}.sized(viewport), nil
	}
	info, err := deviceNamed(deviceName)
	if err != nil {
		return Display{}, err
	}
	return Display{Device: info, zoom: zoom}.sized(image.Pt(int(info.Width), int(info.Height))), nil
}

func checkSize(size image.Point) error {
	if min(size.X, size.Y) < smallestSide || max(size.X, size.Y) > largestSide {
		return fmt.Errorf("%dx%d is out of range: each side is from %d to %d", size.X, size.Y, smallestSide, largestSide)
	}
	return nil
}

// sized returns the same device at the same zoom, with a screen of that size.
func (d Display) sized(size image.Point) Display {
	d.CSS, d.Ratio, d.Picture = scaled(size, 1/d.zoom), d.zoom, size
	if scale := d.Device.Scale; scale != 0 {
		d.Ratio, d.Picture = scale*d.zoom, scaled(size, min(scale, max(1, deviceSide/float64(max(size.X, size.Y)))))
	}
	return d
}

// Resize gives the screen another size: that of the current tab, of those to come, and of all others but sized popups.
func (w *Window) Resize(ctx context.Context, size image.Point) error {
	if err := checkSize(size); err != nil {
		return Refuse("%s", err)
	}
	var resized devtools.Pending[Empty]
	w.Update(func() {
		before := w.Display
		w.Display = before.sized(size)
		for _, t := range w.tabs {
			if t.Display != before && t != w.current {
				continue
			}
			t.Display = w.Display
			t.documents++ // No point of an earlier picture holds.
			if sent := t.Display.emulateScreen(t.Session); t == w.current {
				resized = sent
			}
		}
	})
	return resized.Err(ctx)
}

// Detail is a picture's pixels to one CSS pixel of a page that is not zoomed out.
func (d Display) Detail() float64 { return float64(d.Picture.X) / float64(d.CSS.X) }

func scaled(p image.Point, factor float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*factor)), int(math.Round(float64(p.Y)*factor)))
}

func deviceNamed(name string) (device.Info, error) {
	plain := func(s string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}), "")
	}
	var names []string
	for d := device.Reset + 1; d <= device.MotoG4landscape; d++ {
		if plain(d.String()) == plain(name) {
			return d.Device(), nil
		}
		if !d.Device().Landscape {
			names = append(names, d.String())
		}
	}
	return device.Info{}, fmt.Errorf("--device %q is unknown: choose one of %s, with or without \"landscape\" after it",
		name, strings.Join(names, ", "))
}

// popup returns the display of a window that was opened with the given features.
func (d Display) popup(features []string) Display {
	size := d.CSS
	for _, feature := range features {
		name, value, _ := strings.Cut(feature, "=")
		switch pixels, _ := strconv.Atoi(value); {
		case pixels < smallestSide || d.Device.Mobile:
		case name == "width":
			size.X = min(pixels, size.X)
		case name == "height":
			size.Y = min(pixels, size.Y)
		}
	}
	if size != d.CSS {
		d.CSS, d.Picture = size, scaled(size, d.Detail())
	}
	return d
}

// emulateScreen gives a tab its size. Its frames inherit that.
func (d Display) emulateScreen(s devtools.Session) devtools.Pending[Empty] {
	return devtools.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(d.CSS.X), Height: int64(d.CSS.Y), DeviceScaleFactor: d.Ratio, Mobile: d.Device.Mobile,
		// A headless Chrome's own screen is 800x600, which some sites take for a phone's.
		ScreenWidth: int64(d.CSS.X), ScreenHeight: int64(d.CSS.Y),
	})
}

// emulateDevice sets what each process of a tab must be told for itself.
func (d Display) emulateDevice(s devtools.Session) {
	if d.Device.UserAgent != "" {
		devtools.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: d.Device.UserAgent})
	}
	if d.Device.Touch {
		devtools.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	}
}
