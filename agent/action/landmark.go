package action

// Landmark tells how to find an action's target again. It is never shown to a model.
type Landmark struct {
	// Role is the target's ARIA role or, failing that, its tag.
	Role string `json:"role"`
	// Label and Row are hashes of what it is called and of the text of its row. Both are empty
	// for a target that only its pixels tell apart, such as a point on a canvas.
	Label string `json:"label,omitempty"`
	Row   string `json:"row,omitempty"`
	// Box is where it lay, in screen pixels.
	Box Box `json:"box"`
	// Locator is for exported tests. It holds page text, so recordings leave it out.
	Locator *Locator `json:"locator,omitempty"`
}

// Locator names an element as Playwright would. A field is set only if it picks that one element.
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
