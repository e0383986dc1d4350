// Package action declares what a model can do, as data. Each action's JSON schema,
// description, validation and documentation come from its declaration here.
package action

import (
	"encoding/json"
	"image"
	"math"
)

// Action is one of the struct types of this package, held by value.
type Action interface {
	// Type is the action's name in a decision, such as "close_tab".
	Type() string
}

// Point is a place on the screen.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Pixel returns the nearest whole pixel.
func (p Point) Pixel() image.Point { return image.Pt(int(math.Round(p.X)), int(math.Round(p.Y))) }

// Box is a rectangle on the screen, by its top left corner and its size.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Rect returns the nearest rectangle of whole pixels.
func (b Box) Rect() image.Rectangle {
	return image.Rectangle{Min: Point{b.X, b.Y}.Pixel(), Max: Point{b.X + b.W, b.Y + b.H}.Pixel()}
}

// Effect is the model's own label for what an action does to the site.
type Effect string

// The effects, from harmless to final.
const (
	NoEffect     Effect = "none"
	Submit       Effect = "submit"
	Irreversible Effect = "irreversible"
)

type (
	Click struct {
		Point
		Button    string   `json:"button"`    // left, right or middle
		Count     int      `json:"count"`     // 1 to 3
		Modifiers []string `json:"modifiers"` // ctrl, shift, alt, meta
		Effect    Effect   `json:"effect"`
	}
	Hover struct{ Point }
	Drag  struct {
		Point
		ToX float64 `json:"to_x"`
		ToY float64 `json:"to_y"`
	}
	Scroll struct {
		Point
		DX float64 `json:"dx"`
		DY float64 `json:"dy"`
	}
	Type struct {
		*Point         // nil types into the focused field
		Text    string `json:"text"`
		Replace bool   `json:"replace"`
		Enter   bool   `json:"enter"`
		Effect  Effect `json:"effect"`
	}
	Key struct {
		Keys   string `json:"keys"`
		Effect Effect `json:"effect"`
	}
	Select struct {
		Point
		Option string `json:"option"`
	}
	Set struct {
		Point
		Checked bool `json:"checked"`
	}
	Upload struct {
		Point
		File string `json:"file"`
	}
	Dialog struct {
		Accept bool    `json:"accept"`
		Text   *string `json:"text"`
		Effect Effect  `json:"effect"`
	}
	Goto struct {
		URL    string `json:"url"`
		NewTab bool   `json:"new_tab"`
	}
	Back    struct{}
	Forward struct{}
	Reload  struct{}
	Tab     struct {
		Index int `json:"index"`
	}
	CloseTab struct {
		Index int `json:"index"`
	}
	Find struct {
		Text string `json:"text"`
		Nth  int    `json:"nth"`
	}
	Zoom struct{ Box }
	Copy struct {
		Box
		What  string `json:"what"` // text, links or table
		Whole bool   `json:"whole"`
	}
	Collect struct {
		Items []string `json:"items"`
	}
	Wait struct {
		Seconds float64 `json:"seconds"`
	}
	Ask struct {
		Question string `json:"question"`
	}
	Done struct {
		Success  bool            `json:"success"`
		Answer   string          `json:"answer"`
		Evidence []Box           `json:"evidence"`
		Data     json.RawMessage `json:"data,omitempty"`
	}
)

func (Click) Type() string    { return "click" }
func (Hover) Type() string    { return "hover" }
func (Drag) Type() string     { return "drag" }
func (Scroll) Type() string   { return "scroll" }
func (Type) Type() string     { return "type" }
func (Key) Type() string      { return "key" }
func (Select) Type() string   { return "select" }
func (Set) Type() string      { return "set" }
func (Upload) Type() string   { return "upload" }
func (Dialog) Type() string   { return "dialog" }
func (Goto) Type() string     { return "goto" }
func (Back) Type() string     { return "back" }
func (Forward) Type() string  { return "forward" }
func (Reload) Type() string   { return "reload" }
func (Tab) Type() string      { return "tab" }
func (CloseTab) Type() string { return "close_tab" }
func (Find) Type() string     { return "find" }
func (Zoom) Type() string     { return "zoom" }
func (Copy) Type() string     { return "copy" }
func (Collect) Type() string  { return "collect" }
func (Wait) Type() string     { return "wait" }
func (Ask) Type() string      { return "ask" }
func (Done) Type() string     { return "done" }
