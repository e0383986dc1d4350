package action

import (
	"math"
	"slices"
)

// Fingerprint is what files of format 1 hold in place of a [Target]. None is stored any more.
type Fingerprint struct {
	// Role is the target's ARIA role or, failing that, its tag.
	Role string `json:"role"`
	// Label and Row are hashes of what it is called and of the text of its row. Label is empty
	// for a target that only its pixels tell apart, such as a point on a canvas.
	Label string `json:"label,omitempty"`
	Row   string `json:"row,omitempty"`
	// Twins means that another shown element had the same role, label and row.
	Twins bool `json:"twins,omitempty"`
	// Box is where it lay, in screen pixels.
	Box Box `json:"box,omitzero"`
	// Locator is for exported tests. It holds page text, so recordings leave it out.
	Locator *Locator `json:"locator,omitempty"`
	// The aliases are the hashes that Label and Row had if a secret was another when they were stored,
	// or was hidden by a wider rule. They are known only while the target is on the screen.
	LabelAliases, RowAliases [2]string `json:"-"`
}

// Is reports whether two fingerprints have the same role, label and row.
func (l Fingerprint) Is(other Fingerprint) bool {
	same := func(a, b string, ofA, ofB [2]string) bool {
		return a == b || a != "" && b != "" && (slices.Contains(ofA[:], b) || slices.Contains(ofB[:], a))
	}
	return l.Role == other.Role && same(l.Label, other.Label, l.LabelAliases, other.LabelAliases) &&
		same(l.Row, other.Row, l.RowAliases, other.RowAliases)
}

// NeedsPixels reports whether the role, label and row are too little to find the target by.
func (l Fingerprint) NeedsPixels() bool { return l.Label == "" || l.Twins }

// Carry returns the pixel that lies in another box as p does in this one.
func (b Box) Carry(p Point, to Box) Point {
	return Point{math.Round(to.X + (p.X-b.X)*to.W/max(b.W, 1)), math.Round(to.Y + (p.Y-b.Y)*to.H/max(b.H, 1))}
}

// Locator names an element as Playwright would. A field is set only if it picks that one element.
// Name, Label, Placeholder and Text are whole texts, for exact matching; RowText is a part of one.
type Locator struct {
	// Frames are the CSS selectors of the frames around it, the outermost first.
	Frames []string `json:"frames,omitempty"`
	// Role and Name go together. If RowRole is set, they pick it within the one element of that
	// role which holds RowText.
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
	RowRole string `json:"row_role,omitempty"`
	RowText string `json:"row_text,omitempty"`

	Label       string `json:"label,omitempty"`
	Placeholder string `json:"placeholder,omitempty"`
	Text        string `json:"text,omitempty"`
	// CSS is the last resort. Only a closed shadow root has none.
	CSS string `json:"css,omitempty"`
	// Tag is the element's name and, for an input, its type, as in "input:date".
	Tag string `json:"tag"`
}
