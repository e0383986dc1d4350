package match

import "image"

const (
	maxCaretWidth = 3
	// minCaretHeight is that of a caret in 10 px text, and more than that of
	// the letter l in ordinary text.
	minCaretHeight = 11
	maxCaretHeight = 128
	// caretContrast is the least change of luma that counts as part of a caret.
	caretContrast = 48
)

// OnlyCaret reports whether two frames differ by nothing but a blinking text
// caret. That holds too for frames that do not differ at all.
func OnlyCaret(a, b *image.YCbCr) bool {
	if a.Rect.Size() != b.Rect.Size() {
		return false
	}
	var changed image.Rectangle
	for tile := range Diff(a, b).all {
		changed = changed.Union(tile)
	}
	if changed.Empty() {
		return true
	}
	if changed.Dx() > 2*tileSide || changed.Dy() > maxCaretHeight+2*tileSide {
		return false
	}
	return quietButForCaret(deltasOf(a, b, changed))
}

func deltasOf(a, b *image.YCbCr, rect image.Rectangle) []delta {
	channels := channelsOf(a, b)
	deltas := make([]delta, len(channels))
	for i, c := range channels {
		deltas[i].load(c, rect)
	}
	return deltas
}

func quietButForCaret(deltas []delta) bool {
	caret := findCaret(&deltas[0])
	for i := range deltas {
		if deltas[i].excuse(caret); deltas[i].beyondNoise() {
			return false
		}
	}
	return true
}

// findCaret returns the place of a caret and its blurred edge, if all the strong
// changes of luma together form one upright bar. Otherwise it returns nothing.
func findCaret(luma *delta) image.Rectangle {
	var bar image.Rectangle
	rows := 0
	for y := luma.rect.Min.Y; y < luma.rect.Max.Y; y++ {
		var strong image.Rectangle
		for i, value := range luma.row(y, luma.rect) {
			if x := luma.rect.Min.X + i; abs(int(value)) > caretContrast {
				strong = strong.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		bar = bar.Union(strong)
		rows += strong.Dy()
	}
	// Where a caret touches a letter, some of its pixels were dark already.
	solid := 3*rows >= 2*bar.Dy()
	if !solid || bar.Dx() > maxCaretWidth || bar.Dy() < minCaretHeight || bar.Dy() > maxCaretHeight {
		return image.Rectangle{}
	}
	return bar.Inset(-1)
}
