package match

import "image"

// leastDetail is the variance of luma that faint small text still has in a tile.
const leastDetail = 100

// Drawn returns those tiles in which b has detail that no dimming or tinting of a would give.
// Both frames have the same size.
func Drawn(a, b *image.YCbCr, among Regions) Regions {
	drawn := newRegions(among.size)
	for tile := range among.all {
		var sumA, sumB, sumAA, sumBB, sumAB float64
		for y := tile.Min.Y; y < tile.Max.Y; y++ {
			for x := tile.Min.X; x < tile.Max.X; x++ {
				was, is := float64(a.Y[a.YOffset(x, y)]), float64(b.Y[b.YOffset(x, y)])
				sumA, sumB, sumAA, sumBB, sumAB = sumA+was, sumB+is, sumAA+was*was, sumBB+is*is, sumAB+was*is
			}
		}
		n := float64(area(tile))
		varianceA, varianceB := (sumAA-sumA*sumA/n)/n, (sumBB-sumB*sumB/n)/n
		covariance := (sumAB - sumA*sumB/n) / n
		// This is what a straight-line fit of b to a leaves unexplained.
		if varianceB-covariance*covariance/max(varianceA, 1) >= leastDetail {
			drawn.add(tile)
		}
	}
	return drawn
}
