package browser

import (
	"cmp"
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

// display is the screen that a tab emulates.
type display struct {
	// css is its size in CSS pixels, and ratio its device pixel ratio.
	css   image.Point
	ratio float64
	// picture is the size of its pictures.
	picture image.Point
	device  device.Info
}

func displayOf(o Options) (display, error) {
	viewport, zoom := cmp.Or(o.Viewport, DefaultViewport), cmp.Or(o.Zoom, 1)
	if min(viewport.X, viewport.Y) < smallestSide || max(viewport.X, viewport.Y) > largestSide {
		return display{}, fmt.Errorf("--viewport %dx%d is out of range: each side is from %d to %d",
			viewport.X, viewport.Y, smallestSide, largestSide)
	}
	if !(zoom >= leastZoom && zoom <= mostZoom) {
		return display{}, fmt.Errorf("--zoom %g is out of range: give a factor from %g to %d, such as 1.5", zoom, leastZoom, mostZoom)
	}
	if o.Device == "" {
		return display{css: scaled(viewport, 1/zoom), ratio: zoom, picture: viewport}, nil
	}
	info, err := deviceNamed(o.Device)
	if err != nil {
		return display{}, err
	}
	size := image.Pt(int(info.Width), int(info.Height))
	detail := min(info.Scale, max(1, deviceSide/float64(max(size.X, size.Y))))
	return display{css: scaled(size, 1/zoom), ratio: info.Scale * zoom, picture: scaled(size, detail), device: info}, nil
}

// detail is a picture's pixels to one CSS pixel of a page that is not zoomed out.
func (d display) detail() float64 { return float64(d.picture.X) / float64(d.css.X) }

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
func (d display) popup(features []string) display {
	size := d.css
	for _, feature := range features {
		name, value, _ := strings.Cut(feature, "=")
		switch pixels, _ := strconv.Atoi(value); {
		case pixels < smallestSide || d.device.Mobile:
		case name == "width":
			size.X = min(pixels, size.X)
		case name == "height":
			size.Y = min(pixels, size.Y)
		}
	}
	if size != d.css {
		d.css, d.picture = size, scaled(size, d.detail())
	}
	return d
}

// emulateScreen gives a tab its size. Its frames inherit that.
func (d display) emulateScreen(s devtools.Session) devtools.Pending[empty] {
	return devtools.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(d.css.X), Height: int64(d.css.Y), DeviceScaleFactor: d.ratio, Mobile: d.device.Mobile,
	})
}

// emulateDevice sets what each process of a tab must be told for itself.
func (d display) emulateDevice(s devtools.Session) {
	if d.device.UserAgent != "" {
		devtools.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: d.device.UserAgent})
	}
	if d.device.Touch {
		devtools.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true, MaxTouchPoints: 5})
	}
}
