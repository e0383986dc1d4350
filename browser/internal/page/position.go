package page

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// accuracy is that of a phone's fix, in metres.
const accuracy = 10.0

// Position is a place on the earth, in degrees.
type Position struct{ Latitude, Longitude float64 }

var errPosition = errors.New("use a latitude from -90 to 90 and a longitude from -180 to 180, such as 48.21,16.37")

// ParsePosition reads LAT,LON.
func ParsePosition(text string) (Position, error) {
	north, east, _ := strings.Cut(text, ",")
	latitude, errNorth := strconv.ParseFloat(strings.TrimSpace(north), 64)
	longitude, errEast := strconv.ParseFloat(strings.TrimSpace(east), 64)
	if errNorth != nil || errEast != nil {
		return Position{}, errPosition
	}
	p := Position{latitude, longitude}
	return p, p.Check()
}

// Check reports a position that is not on the earth.
func (p Position) Check() error {
	if math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 {
		return nil
	}
	return errPosition
}

// emulate holds for all the frames of a tab.
func (p *Position) emulate(s devtools.Session) {
	if p != nil {
		devtools.Send(s, emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{
			Latitude: &p.Latitude, Longitude: &p.Longitude, Accuracy: new(accuracy),
		})
	}
}

// GrantPosition lets every page of the Window ask for its Position, if it has one.
func (w *Window) GrantPosition(ctx context.Context) error {
	if w.Position == nil {
		return nil
	}
	return devtools.Send(w.Chrome.Root, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "geolocation"}, Setting: cdpbrowser.PermissionSettingGranted, BrowserContextID: w.Context,
	}).Err(ctx)
}
