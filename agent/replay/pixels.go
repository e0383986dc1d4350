package replay

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/jpeg"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	largestImage = 16 << 20 // pixels
	patchQuality = 92
	// scrollbarWidth is left out of a row's patch, since the thumb moves as the page does.
	scrollbarWidth = 24
	// featureless stands for the patch of a target that looks like others.
	featureless = "any other"
)

// picture is a JPEG, stored in base64. It is decoded anew for each use, so that a long recording
// stays small in memory.
type picture struct{ jpeg []byte }

func (p *picture) String() string { return base64.StdEncoding.EncodeToString(p.jpeg) }

func (p *picture) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (p *picture) UnmarshalText(text []byte) (err error) {
	if p.jpeg, err = base64.StdEncoding.AppendDecode(nil, text); err != nil {
		return err
	}
	frame, err := overlay.NewFrame(p.jpeg)
	if err == nil && frame.Size().X*frame.Size().Y > largestImage {
		return errors.New("a picture is larger than any screen")
	}
	return err
}

func parsePicture(text string) (*picture, error) {
	var p picture
	return &p, p.UnmarshalText([]byte(text))
}

func (p *picture) pixels() (*image.YCbCr, error) {
	frame, err := overlay.NewFrame(p.jpeg)
	var pixels *image.YCbCr
	if err == nil {
		pixels, err = frame.Pixels()
	}
	if err != nil {
		return nil, &engine.Handover{Reason: fmt.Sprintf("a picture in the recording is damaged (%v)", err)}
	}
	return pixels, nil
}

// compareWith returns errOtherScreen unless a screen differs from the picture by a caret at most.
func (p *picture) compareWith(screen *overlay.Frame) error {
	was, err := p.pixels()
	if err != nil {
		return err
	}
	now, err := screen.Pixels()
	if err == nil && !match.OnlyCaret(was, now) {
		return errOtherScreen
	}
	return err
}

// patch is the pixels around a point, and where in them the point lies. Nil is featureless.
type patch struct {
	action.Point
	JPEG *picture `json:"jpeg"`
}

func (p *patch) String() string {
	if p == nil {
		return featureless
	}
	return fmt.Sprintf("%g,%g of %s", p.X, p.Y, p.JPEG)
}

func parsePatch(text string) (_ *patch, err error) {
	if text == featureless {
		return nil, nil
	}
	var p patch
	if _, err := fmt.Sscanf(text, "%g,%g of %s", &p.X, &p.Y, &text); err != nil {
		return nil, errors.New("a point and a picture must follow, as in: 12,8 of /9j/…")
	}
	p.JPEG, err = parsePicture(text)
	return &p, err
}

// cutPatch returns nil if nothing in the frame tells the point from others.
func cutPatch(frame *overlay.Frame, at action.Point, box action.Box, isCanvas bool) (*patch, error) {
	pixels, err := frame.Pixels()
	if err != nil {
		return nil, err
	}
	surroundings := image.Rect(0, 0, max(pixels.Rect.Dx()-scrollbarWidth, at.Pixel().X+1), pixels.Rect.Dy())
	if isCanvas {
		surroundings = box.Rect()
	}
	part, found := match.PatchAround(pixels, at.Pixel(), surroundings)
	if !found {
		return nil, nil
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, pixels.SubImage(part), &jpeg.Options{Quality: patchQuality})
	return &patch{action.Point{X: at.X - float64(part.Min.X), Y: at.Y - float64(part.Min.Y)}, &picture{encoded.Bytes()}}, err
}

// seek returns the patch's point on a screen that shows it exactly once.
func (p *patch) seek(screen *overlay.Frame) (at action.Point, err error) {
	if p == nil {
		return at, errFeatureless
	}
	wanted, err := p.JPEG.pixels()
	if err != nil {
		return at, err
	}
	shown, err := screen.Pixels()
	if err != nil {
		return at, err
	}
	switch corner, presence := match.Find(shown, wanted); presence {
	case match.Unique:
		return action.Point{X: float64(corner.X) + p.X, Y: float64(corner.Y) + p.Y}, nil
	case match.Ambiguous:
		return at, &browser.TargetError{Kind: browser.ErrAmbiguous, Words: "several places look as its target did"}
	default:
		return at, &browser.TargetError{Kind: browser.ErrMissing, Words: "nothing looks as its target did"}
	}
}
