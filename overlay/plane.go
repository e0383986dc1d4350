package overlay

import (
	"image"
	"math"
)

// plane is a rectangle of one channel of a picture.
type plane struct {
	pix                   []uint8
	stride, width, height int
}

// planesOf returns the Y, Cb and Cr samples that cover a non-empty area of img.
func planesOf(img *image.YCbCr, area image.Rectangle) [3]plane {
	cut := func(pix []uint8, stride int, offset func(x, y int) int) plane {
		first, last := offset(area.Min.X, area.Min.Y), offset(area.Max.X-1, area.Max.Y-1)
		return plane{pix[first : last+1], stride, (last-first)%stride + 1, (last-first)/stride + 1}
	}
	return [3]plane{
		cut(img.Y, img.YStride, img.YOffset),
		cut(img.Cb, img.CStride, img.COffset),
		cut(img.Cr, img.CStride, img.COffset),
	}
}

func (p plane) row(y int) []uint8 { return p.pix[y*p.stride:][:p.width] }

func (p plane) fill(value uint8) {
	first := p.row(0)
	for x := range first {
		first[x] = value
	}
	for y := 1; y < p.height; y++ {
		copy(p.row(y), first)
	}
}

// scaleFrom fills p with src. The scalers of x/image/draw cannot write to
// planes without a call for each pixel, and allocate 32 bytes for each.
func (p plane) scaleFrom(src plane) {
	switch {
	case src.width == p.width && src.height == p.height:
		for y := range p.height {
			copy(p.row(y), src.row(y))
		}
	case src.width == 2*p.width && src.height == 2*p.height:
		p.halve(src)
	default:
		p.resample(src)
	}
}

func (p plane) halve(src plane) {
	for y := range p.height {
		out, upper, lower := p.row(y), src.row(2*y), src.row(2*y+1)
		for x := range out {
			out[x] = uint8((uint(upper[2*x]) + uint(upper[2*x+1]) + uint(lower[2*x]) + uint(lower[2*x+1]) + 2) / 4)
		}
	}
}

// weightBits is the precision of a tap; two passes of it and a sample fit 32 bits.
const weightBits = 12

// tap lists the neighbouring source samples that make up one new sample.
type tap struct {
	first   int
	weights []uint32
}

// tapsFor weighs each source sample by how much of it lies under the new one.
// That averages areas when shrinking, and is bilinear when enlarging.
func tapsFor(from, to int) []tap {
	ratio := float64(from) / float64(to)
	reach := max(ratio, 1) / 2
	taps := make([]tap, to)
	weights := make([]uint32, 0, from+2*to)
	for i := range taps {
		centre := (float64(i) + 0.5) * ratio
		low, high := max(centre-reach, 0), min(centre+reach, float64(from))
		start, given := len(weights), uint32(0)
		for edge := math.Floor(low); edge < high; edge++ {
			share := uint32(math.Round((min(edge+1, high) - low) / (high - low) * (1 << weightBits)))
			weights = append(weights, share-given)
			given = share
		}
		taps[i] = tap{int(low), weights[start:]}
	}
	return taps
}

func (p plane) resample(src plane) {
	columns := tapsFor(src.width, p.width)
	mixed := make([]uint32, src.width)
	for y, rows := range tapsFor(src.height, p.height) {
		clear(mixed)
		for i, weight := range rows.weights {
			for x, sample := range src.row(rows.first + i) {
				mixed[x] += weight * uint32(sample)
			}
		}
		out := p.row(y)
		for x, column := range columns {
			sum := uint32(1 << (2*weightBits - 1))
			for i, weight := range column.weights {
				sum += weight * mixed[column.first+i]
			}
			out[x] = uint8(sum >> (2 * weightBits))
		}
	}
}
