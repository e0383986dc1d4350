package action

// Consequences are what came of an action that a replay can look for.
type Consequences struct {
	// Wrote means that it sent a write that is no draft, and Carried that one held entered values.
	Wrote   bool `json:"wrote,omitempty"`
	Carried bool `json:"carried,omitempty"`
	// Unrefused means that the page was read after the write, and had not answered it with an error.
	Unrefused bool `json:"unrefused,omitempty"`
	// Navigated means that another page, route or tab shows.
	Navigated bool `json:"navigated,omitempty"`
	Dialog    bool `json:"dialog,omitempty"`
	Download  bool `json:"download,omitempty"`
	// Dismissed means that it closed an overlay which had come with its page or by itself.
	Dismissed bool `json:"dismissed,omitempty"`
	// Changed means that the page's content did.
	Scrolled bool `json:"scrolled,omitempty"`
	Changed  bool `json:"changed,omitempty"`
}
