// Package overlay turns screenshots into the pictures that a model sees: it
// draws the grid, labels, pointer, marks and gestures, and maps coordinates
// between the screen and the model. All drawing happens on YCbCr planes, so
// no frame is ever converted to RGB.
package overlay

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"sync"
)

// The largest frame that is accepted, which is twice an 8K screen.
const (
	maxFrameSide   = 1<<16 - 1
	maxFramePixels = 64 << 20
)

// Frame is an immutable JPEG screenshot whose pixels are decoded on first use.
// It is safe for concurrent use.
type Frame struct {
	data []byte
	size image.Point

	mu     sync.Mutex
	pixels *image.YCbCr
}

// NewFrame wraps a JPEG, reading only its header. The frame keeps data, which
// the caller must not change afterwards.
func NewFrame(data []byte) (*Frame, error) {
	header, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("read the frame's JPEG header: %w", err)
	}
	size := image.Pt(header.Width, header.Height)
	if err := checkSize(size); err != nil {
		return nil, err
	}
	return &Frame{data: data, size: size}, nil
}

// FrameOf encodes a generated screen as a frame.
func FrameOf(img image.Image) (*Frame, error) {
	if err := checkSize(img.Bounds().Size()); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: quality}); err != nil {
		return nil, fmt.Errorf("encode the frame: %w", err)
	}
	return NewFrame(out.Bytes())
}

// Bytes returns the JPEG, which the caller must not change.
func (f *Frame) Bytes() []byte { return f.data }

// Size returns the frame's width and height in pixels.
func (f *Frame) Size() image.Point { return f.size }

// Pixels returns the decoded frame, which the caller must not change. The
// frame holds on to them (1.4 MB at 1280x720) until Shrink.
func (f *Frame) Pixels() (_ *image.YCbCr, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pixels == nil {
		f.pixels, err = decode(f.data)
	}
	return f.pixels, err
}

// Shrink lets the decoded pixels go. They are decoded again if they are needed.
func (f *Frame) Shrink() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pixels = nil
}

func checkSize(size image.Point) error {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxFrameSide || size.X > maxFramePixels/size.Y {
		return fmt.Errorf("cannot make a picture of %dx%d pixels: each side must be 1 to %d, and the area at most %d",
			size.X, size.Y, maxFrameSide, maxFramePixels)
	}
	return nil
}

func decode(data []byte) (*image.YCbCr, error) {
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("decode the frame: %w", err)
	}
	if planes, ok := img.(*image.YCbCr); ok {
		return planes, nil
	}
	// A grey, RGB or CMYK JPEG. Chrome makes none, so speed does not matter.
	planes := image.NewYCbCr(img.Bounds(), image.YCbCrSubsampleRatio444)
	for i := range planes.Y {
		c := color.YCbCrModel.Convert(img.At(i%planes.YStride, i/planes.YStride)).(color.YCbCr)
		planes.Y[i], planes.Cb[i], planes.Cr[i] = c.Y, c.Cb, c.Cr
	}
	return planes, nil
}
