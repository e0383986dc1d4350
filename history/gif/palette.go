package gif

import (
	"cmp"
	"math"
	"slices"
)

type rgb [3]uint8

// distance is squared.
func (c rgb) distance(other rgb) int {
	r, g, b := int(c[0])-int(other[0]), int(c[1])-int(other[1]), int(c[2])-int(other[2])
	return r*r + g*g + b*b
}

func (c rgb) nearest(palette []rgb) (index int) {
	least := math.MaxInt
	for i, entry := range palette {
		if d := c.distance(entry); d < least {
			index, least = i, d
		}
	}
	return index
}

// swatch is a colour, and how much it matters.
type swatch struct {
	rgb
	weight float64
}

// cluster is some colours that one entry of a palette stands for.
type cluster struct {
	swatches []swatch
	mean     [3]float64
	// The colours differ most in the channel widest, where their squared error is spread.
	widest int
	spread float64
}

func clusterOf(swatches []swatch) cluster {
	c := cluster{swatches: swatches}
	for channel := range c.mean {
		var weight, sum, squares float64
		for _, s := range swatches {
			value := float64(s.rgb[channel])
			weight, sum, squares = weight+s.weight, sum+s.weight*value, squares+s.weight*value*value
		}
		c.mean[channel] = sum / weight
		if spread := squares - sum*c.mean[channel]; len(swatches) > 1 && spread > c.spread {
			c.widest, c.spread = channel, spread
		}
	}
	return c
}

func (c cluster) split() (low, high cluster) {
	cut := 0
	for i, s := range c.swatches {
		if float64(s.rgb[c.widest]) <= c.mean[c.widest] {
			c.swatches[i], c.swatches[cut] = c.swatches[cut], s
			cut++
		}
	}
	return clusterOf(c.swatches[:cut]), clusterOf(c.swatches[cut:])
}

// quantize chooses at most size colours to stand for the weighted ones, by splitting the cluster
// with the largest error, and tells which stands for each. Dithering would blur text and swell
// the file, so there is none.
func quantize(weights map[rgb]int, size int) (palette []rgb, indexOf map[rgb]int) {
	swatches := make([]swatch, 0, len(weights))
	for c, weight := range weights {
		swatches = append(swatches, swatch{c, float64(weight)})
	}
	clusters := []cluster{clusterOf(swatches)}
	for len(clusters) < size {
		slices.SortFunc(clusters, func(a, b cluster) int {
			return cmp.Or(cmp.Compare(b.spread, a.spread), slices.Compare(a.mean[:], b.mean[:]))
		})
		if clusters[0].spread < 1 {
			break
		}
		low, high := clusters[0].split()
		clusters = append(clusters[1:], low, high)
	}
	for _, c := range clusters {
		palette = append(palette, rgb{uint8(math.Round(c.mean[0])), uint8(math.Round(c.mean[1])), uint8(math.Round(c.mean[2]))})
	}
	indexOf = make(map[rgb]int, len(weights))
	for c := range weights {
		indexOf[c] = c.nearest(palette)
	}
	return palette, indexOf
}
