// Package gesture turns what a person does with the mouse and the keyboard into actions. It is pure.
//
// What only edits a value reaches the page at once, and becomes one action when the person leaves the
// control. Whatever may send or leave something, as a click or Enter may, is held back and becomes an
// action that has yet to be performed, under the same guards as any other.
package gesture

import "github.com/fovea-agent/fovea/browser/action"

// Kind is what a person did. Each kind's comment names the fields that it uses.
type Kind string

// The kinds of gesture.
const (
	Move      Kind = "move"    // X, Y, Button (the one held), Modifiers
	Press     Kind = "press"   // those and Count
	Release   Kind = "release" // the same
	Wheel     Kind = "wheel"   // X, Y, DX, DY
	Keystroke Kind = "key"     // Text, which is a chord such as "ctrl+a" or one character
	Paste     Kind = "paste"   // Text
	Answer    Kind = "answer"  // Accept, Text
	Visit     Kind = "visit"   // Text, which is an address
	GoBack    Kind = "back"
	SwitchTab Kind = "tab"    // Count, which is the tab's number from 1
	Choose    Kind = "choose" // Accept, and Text, which answers an Offer

	// These are orders to the job, which take their turn among the gestures.
	Mark   Kind = "mark"   // X, Y, and DX, DY as the size of a box; Text
	Put    Kind = "put"    // X, Y, and Count, which is the place of a sheet's column
	Finish Kind = "finish" // Accept, Text, Path

	// Rest is a pause in which no second click and no more of the wheel has come.
	Rest Kind = "rest"
)

// Gesture is one thing that a person does. Points and distances are in pixels of the screen's picture.
type Gesture struct {
	Kind Kind    `json:"kind"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	DX   float64 `json:"dx"`
	DY   float64 `json:"dy"`
	// Button is "left", "middle", "right" or "".
	Button string `json:"button"`
	Count  int    `json:"count"`
	// Modifiers are any of "alt", "ctrl", "meta" and "shift".
	Modifiers []string `json:"modifiers"`
	Text      string   `json:"text"`
	Accept    bool     `json:"accept"`
	// Path is that of the file that was chosen, or that is to be written. It never comes from a page.
	Path string `json:"-"`
}

// Point is where it was made.
func (g Gesture) Point() action.Point { return action.Point{X: g.X, Y: g.Y} }

// Use is how a control is worked.
type Use string

// The uses. Anything else, such as a text or a cell, has none.
const (
	// Button is also a link, a tab or a menu's item.
	Button Use = "button"
	// Line, Area and Editor take text, of which a Relay's cannot be read back.
	Line   Use = "line"
	Area   Use = "area"
	Editor Use = "editor"
	Relay  Use = "relay"
	// Stepper is a date, a time, a colour, a number or a slider, whose value the arrow keys change.
	Stepper Use = "stepper"
	Toggle  Use = "toggle"
	Radio   Use = "radio"
	// NativeList opens outside the page, and List in it. Option is a choice of the List in hand, and
	// NativeOption one of a list that is always open.
	NativeList   Use = "native list"
	List         Use = "list"
	Option       Use = "option"
	NativeOption Use = "native option"
	File         Use = "file"
	// Scrollbar has how far its area is scrolled for its Value, as "X Y".
	Scrollbar Use = "scrollbar"
	// Surface answers a drag as it goes: a canvas, or a part of another site's frame.
	Surface Use = "surface"
)

// Control is what lies under the pointer, or has the focus.
type Control struct {
	// ID is the same for as long as it is the same element.
	ID  string `json:"-"`
	Use Use    `json:"use"`
	// Name is what the page calls a field. Words tell any control from others, also if it has been drawn anew.
	Name  string `json:"name"`
	Words string `json:"words"`
	// At is where a press reaches it, or nil.
	At *action.Point `json:"-"`
	// Value is its text or its choice, and Label the words of an option or a radio button.
	Value   string `json:"value"`
	Label   string `json:"label"`
	Checked bool   `json:"checked"`
	// TakesText is set for a List that is a text box too, and InList for a part of the open List in hand.
	TakesText bool `json:"takesText"`
	InList    bool `json:"inList"`
	// IsBox is set for one of the boxes of a code.
	IsBox      bool `json:"isBox"`
	IsPassword bool `json:"isPassword"`
	// SignsIn is set in a login form, and Submits if a press on it, or Enter in it, posts a form.
	SignsIn bool `json:"signsIn"`
	Submits bool `json:"submits"`
	// IsNew means that it did not show after the last action. Opener is then what the pointer has brought it up by, if anything.
	IsNew  bool          `json:"isNew"`
	Opener *action.Point `json:"-"`
	// Offer is what Chrome would open outside the page for this press or key.
	Offer *Offer `json:"offer"`
	// Named is its target, for an entry or for a key.
	Named []action.Sighting `json:"-"`
}

// Held is how the control that is being worked stands just now.
type Held struct {
	Value string `json:"value"`
	// Active is the option of a List that Enter would take.
	Active string        `json:"active"`
	At     *action.Point `json:"-"`
	IsGone bool          `json:"isGone"`
}

// Offer is a choice that Chrome would put outside the page, where no picture shows it.
type Offer struct {
	// Type is "list", "file", or the type of an input, such as "date".
	Type    string     `json:"type"`
	Value   string     `json:"value"`
	Choices []string   `json:"choices"`
	Box     action.Box `json:"box"`
	// Number tells it from the one before, once it is shown.
	Number int `json:"number"`
}

// Deed is an action of a person's, or an order.
type Deed struct {
	Action action.Action
	// Order is the gesture, if it was one. That of a Put has an Action too, which lacks its text.
	Order *Gesture
	// IsDone means that the page has had it already.
	IsDone bool
	// CanRewind means that its control can be put back as it was, so that the action may be performed after all.
	CanRewind bool
	// Keyed is the text of an entry's keys, if it began with none. A mask may have made another value of it.
	Keyed string
	// IsStray is set for a character that no field has taken. It may be a shortcut, or a password that has missed its field.
	IsStray bool
	// On is its control. The Named of that are the action's targets, unless there are none.
	On Control
	// Caused is what came of a scroll.
	Caused action.Consequences
}

// Reading is what a gesture comes to.
type Reading struct {
	Deeds []Deed
	// Forward has the gesture go to the page as it is. Again has it read once more, after the Deeds.
	Forward, Again bool
	// Begins means that the control is being worked from now on.
	Begins bool
	// Refusal says why it comes to nothing.
	Refusal string
}
