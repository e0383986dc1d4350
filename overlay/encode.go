package overlay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"image/jpeg"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	quality = 85
	// mcuSide is the side of the squares in which a 4:2:0 JPEG is coded.
	mcuSide = 16
)

// JPEG markers, from table B.1 of ITU-T T.81. Each follows a 0xff byte.
const (
	markerFrame    = 0xc0
	markerRestart0 = 0xd0
	markerEnd      = 0xd9
	markerScan     = 0xda
	markerInterval = 0xdd
)

// encode compresses a 4:2:0 picture whose origin is zero.
//
// Encoding is the costliest part of a step, and most of a screen is what it
// was a step ago. So each row of MCUs goes through image/jpeg as a band of its
// own: bands that were seen lately cost nothing, and the rest share the cores.
func encode(img *image.YCbCr) ([]byte, error) {
	size := img.Rect.Size()
	bands := make([][]byte, ceilDiv(size.Y, mcuSide))
	errs := make([]error, len(bands))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(bands)) {
		workers.Go(func() {
			var scratch bytes.Buffer
			for i := int(taken.Add(1)) - 1; i < len(bands); i = int(taken.Add(1)) - 1 {
				area := image.Rect(0, i*mcuSide, size.X, min((i+1)*mcuSide, size.Y))
				bands[i], errs[i] = encodeBand(img, area, &scratch)
			}
		})
	}
	workers.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, fmt.Errorf("encode the picture: %w", err)
	}
	return joinBands(bands, size), nil
}

func encodeBand(img *image.YCbCr, area image.Rectangle, scratch *bytes.Buffer) ([]byte, error) {
	key := keyOf(img, area)
	band, ok := recentBands.get(key)
	if !ok {
		scratch.Reset()
		if err := jpeg.Encode(scratch, img.SubImage(area), &jpeg.Options{Quality: quality}); err != nil {
			return nil, err
		}
		band = bytes.Clone(scratch.Bytes())
	}
	recentBands.put(key, band)
	return band, nil
}

// joinBands makes one JPEG of many that differ only in their scans. A scan
// starts with no DC prediction and ends on a byte boundary, which is just what
// a restart interval does.
func joinBands(bands [][]byte, size image.Point) []byte {
	first := bands[0]
	frame, _ := findSegment(first, markerFrame)
	scan, body := findSegment(first, markerScan)
	length := body + 6
	for _, band := range bands {
		length += len(band) - body
	}

	out := append(make([]byte, 0, length), first[:scan]...)
	binary.BigEndian.PutUint16(out[frame+5:], uint16(size.Y))
	out = append(out, 0xff, markerInterval, 0, 4)
	out = binary.BigEndian.AppendUint16(out, uint16(ceilDiv(size.X, mcuSide)))
	out = append(out, first[scan:body]...)
	for i, band := range bands {
		out = append(out, band[body:]...)
		out[len(out)-1] = markerRestart0 + byte(i%8) // in place of the band's markerEnd
	}
	out[len(out)-1] = markerEnd
	return out
}

// findSegment locates a header segment that image/jpeg always writes.
func findSegment(data []byte, marker byte) (start, end int) {
	for start = 2; ; start = end {
		end = start + 2 + int(binary.BigEndian.Uint16(data[start+2:]))
		if data[start+1] == marker {
			return start, end
		}
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// bandKey identifies a band by its pixels.
type bandKey struct {
	size   image.Point
	planes [3]uint64
}

var bandSeed = maphash.MakeSeed()

func keyOf(img *image.YCbCr, area image.Rectangle) bandKey {
	key := bandKey{size: area.Size()}
	for i, p := range planesOf(img, area) {
		key.planes[i] = maphash.Bytes(bandSeed, p.pix)
	}
	return key
}

// generationBytes holds the bands of a few text-heavy pictures.
const generationBytes = 768 << 10

// bandCache remembers encoded bands in two generations, which bounds its memory.
type bandCache struct {
	mu         sync.Mutex
	young, old map[bandKey][]byte
	youngBytes int
}

var recentBands bandCache

func (c *bandCache) get(key bandKey) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if band, ok := c.young[key]; ok {
		return band, true
	}
	band, ok := c.old[key]
	return band, ok
}

func (c *bandCache) put(key bandKey, band []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.young[key]; ok {
		return
	}
	if c.young == nil || c.youngBytes+len(band) > generationBytes {
		c.old, c.young, c.youngBytes = c.young, map[bandKey][]byte{}, 0
	}
	c.young[key] = band
	c.youngBytes += len(band)
}
