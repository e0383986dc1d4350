package page

import (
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
}

// NewDisplay returns the screen of that size or, if one is named, of that device.
func NewDisplay(viewport image.Point, zoom float64, deviceName string) (Display, error) {
	if min(viewport.X, viewport.Y) < smallestSide || max(viewport.X, viewport.Y) > largestSide {
		return Display{}, fmt.Errorf("--viewport %dx%d is out of range: each side is from %d to %d",
			viewport.X, viewport.Y, smallestSide, largestSide)
	}
	if !(zoom >= leastZoom && zoom <= mostZoom) {
		return Display{}, fmt.Errorf("--zoom %g is out of range: give a factor from %g to %d, such as 1.5", zoom, leastZoom, mostZoom)
	}
	if deviceName == "" {
		return Display{CSS: scaled(viewport, 1/zoom), Ratio: zoom, Picture: viewport}, nil
	}
	info, err := deviceNamed(deviceName)
	if err != nil {
		return Display{}, err
	}
	size := image.Pt(int(info.Width), int(info.Height))
	detail := min(info.Scale, max(1, deviceSide/float64(max(size.X, size.Y))))
	return Display{CSS: scaled(size, 1/zoom), Ratio: info.Scale * zoom, Picture: scaled(size, detail), Device: info}, nil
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
