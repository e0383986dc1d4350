// Package action declares what a model can do, as data. Each action's JSON schema,
// description, validation and documentation come from its declaration here.
package action

import (
	"cmp"
	"encoding/json"
	"image"
	"math"

	"github.com/fovea-agent/fovea/browser/place"
)

// Action is one of the struct types of this package, held by value.
type Action interface {
	// Type is the action's name in a decision, such as "close_tab".
	Type() string
}

// Point is a place on the screen.
type Point struct {
	X float64 `json:"x" unit:"place"`
	Y float64 `json:"y" unit:"place"`
}

// Pixel returns the nearest whole pixel.
func (p Point) Pixel() image.Point { return image.Pt(int(math.Round(p.X)), int(math.Round(p.Y))) }

// Naming is what a model calls the target of a point, in its own words, which may hold {{slots}}.
type Naming struct {
	On     string `json:"on,omitempty" default:""`
	Within string `json:"within,omitempty" default:""`
	// Unplaced means that the model gave no point, so the words must find one.
	Unplaced bool `json:"-"`
}

func (n Naming) naming() Naming { return n }

// Stroke is a list of points. They are written as pairs, which cost a schema no properties.
type Stroke []Point

// MarshalJSON writes [[x,y],...].
func (s Stroke) MarshalJSON() ([]byte, error) {
	pairs := make([][2]float64, len(s))
	for i, p := range s {
		pairs[i] = [2]float64{p.X, p.Y}
	}
	return json.Marshal(pairs)
}

// Box is a rectangle on the screen, by its top left corner and its size.
type Box struct {
	X float64 `json:"x" unit:"place"`
	Y float64 `json:"y" unit:"place"`
	W float64 `json:"w" unit:"place"`
	H float64 `json:"h" unit:"place"`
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

// MarshalText writes the zero Effect as NoEffect.
func (e Effect) MarshalText() ([]byte, error) { return []byte(cmp.Or(e, NoEffect)), nil }

// The actions. Their tags are explained at [field].
type (
	// Click moves the pointer to a point and clicks there.
	Click struct {
		Point
		Naming
		Button    string   `json:"button" enum:"left right middle" default:"left"`
		Count     int      `json:"count" range:"1..3" default:"1"`
		Modifiers []string `json:"modifiers" enum:"ctrl shift alt meta" default:""`
		// Seconds is how long the button is held.
		Seconds float64 `json:"seconds,omitempty" range:"0..30" default:""`
		Effect  Effect  `json:"effect" default:"none"`
	}
	// tap is a plain Click in fewer tokens, since a strict schema requires every field. Parse returns that Click.
	tap struct {
		Point
		Naming
		Effect Effect `json:"effect" default:"none"`
	}
	// Hover moves the pointer to a point.
	Hover struct {
		Point
		Naming
	}
	// Drag presses at one point and releases at another.
	Drag struct {
		Point
		Naming
		ToX float64 `json:"to_x" unit:"place"`
		ToY float64 `json:"to_y" unit:"place"`
		// Via are the points that the pointer passes on its way.
		Via Stroke `json:"via,omitempty" unit:"place" default:""`
		// Seconds is how long the button is held before the pointer moves.
		Seconds float64 `json:"seconds,omitempty" range:"0..30" default:""`
	}
	// Scroll turns the wheel at a point.
	Scroll struct {
		Point
		Naming
		DX float64 `json:"dx" unit:"pixel" default:""`
		DY float64 `json:"dy" unit:"pixel" default:""`
	}
	// Type enters text at a point, or into the focused field if Point is nil.
	Type struct {
		*Point
		Naming
		Text    string `json:"text" range:"0..100000" text:"typed"`
		Replace bool   `json:"replace" default:""`
		Enter   bool   `json:"enter" default:""`
		Effect  Effect `json:"effect" default:"none"`
	}
	// Key presses one chord, written as [ParseChord] reads it.
	Key struct {
		Keys string `json:"keys"`
		// Count is how often it is pressed, where 0 is once too. Seconds is how long each press is held.
		Count   int     `json:"count,omitempty" range:"0..100" default:""`
		Seconds float64 `json:"seconds,omitempty" range:"0..30" default:""`
		Effect  Effect  `json:"effect" default:"none"`
	}
	// Select picks an option by its label.
	Select struct {
		Point
		Naming
		Option string `json:"option" text:"option"`
	}
	// Set leaves a checkbox or switch in a state. In a row of a sheet, "checked" may be a text with
	// a {{Column}}, which is then in Bound.
	Set struct {
		Point
		Naming
		Checked bool   `json:"checked" bound:"Bound"`
		Bound   string `json:"-" text:"state"`
	}
	// Upload gives the page one of the user's files, named by its base name.
	Upload struct {
		Point
		Naming
		File string `json:"file" text:"file"`
	}
	// Save downloads the picture or the link at a point, or the page as a PDF if Point is nil.
	Save struct {
		*Point
		Naming
	}
	// Open shows one of the run's downloads in a new tab.
	Open struct {
		File string `json:"file" range:"1.." text:"sought"`
	}
	// Viewport gives the screen another size.
	Viewport struct {
		W int `json:"w" range:"1.."`
		H int `json:"h" range:"1.."`
	}
	// Dialog answers the open dialog.
	Dialog struct {
		Accept bool    `json:"accept"`
		Text   *string `json:"text" range:"0..100000" default:"null" text:"typed"`
		// Expect are words of its message, by which one that the model has not seen is known.
		Expect string `json:"expect,omitempty" range:"0..300" default:""`
		Effect Effect `json:"effect" default:"none"`
	}
	// Goto opens an address.
	Goto struct {
		URL    string `json:"url" range:"1.." text:"address"`
		NewTab bool   `json:"new_tab" default:""`
	}
	// Back goes to the previous page of the tab.
	Back struct{}
	// Forward goes to the next page of the tab.
	Forward struct{}
	// Reload loads the page again.
	Reload struct{}
	// Tab makes a tab current.
	Tab struct {
		Index int `json:"index" range:"1.."`
	}
	// CloseTab closes a tab.
	CloseTab struct {
		Index int `json:"index" range:"1.."`
	}
	// Find brings a match of some text into view.
	Find struct {
		Text string `json:"text" range:"1.." text:"sought"`
		Nth  int    `json:"nth" range:"1.." default:"1"`
	}
	// Zoom asks for an enlarged crop of a box, or for the Whole of the page or area that scrolls there.
	Zoom struct {
		Box
		Whole bool `json:"whole,omitempty" default:""`
	}
	// Copy adds the content of a box to the result.
	Copy struct {
		Box
		What  string `json:"what" enum:"text links table"`
		Whole bool   `json:"whole" default:""`
	}
	// Read keeps the text in a box as {{Name}}.
	Read struct {
		Box
		Name string `json:"name" range:"1..60"`
		// From is where the text stood once it has been read. It then takes the place of the box.
		From *place.Source `json:"-"`
	}
	// Text tells a caller the page's text. No model is offered it.
	Text struct{}
	// Collect adds what the model read to the result.
	Collect struct {
		Items []string `json:"items"`
	}
	// Wait gives the page time to change, or to show a Text, or to have it Gone.
	Wait struct {
		Seconds float64 `json:"seconds" range:"0.."`
		Text    string  `json:"text,omitempty" range:"0..300" default:"" text:"sought"`
		Gone    bool    `json:"gone,omitempty" default:""`
	}
	// Repeat does again what its turn has done so far, after what the Turns before it did.
	Repeat struct {
		Turns int `json:"turns" range:"0..6" default:""`
		// Items begin with the one that has been done. Without any, there are at most Count more passes.
		Items []string `json:"items" default:""`
		Count int      `json:"count" range:"0..100" default:""`
	}
	// Ask hands over to the person.
	Ask struct {
		Question string `json:"question" range:"1.."`
	}
	// Call runs one of the menu's Own actions.
	Call struct {
		Name  string          `json:"name"`
		Input json.RawMessage `json:"input"`
	}
	// Done ends the task. Data is nil unless the menu has a schema for it and the model gave some.
	Done struct {
		Success bool   `json:"success"`
		Answer  string `json:"answer"`
		// Expect are words that the turn's last action must have brought up.
		Expect   string          `json:"expect,omitempty" range:"0..300" default:""`
		Evidence []Box           `json:"evidence" default:""`
		Data     json.RawMessage `json:"data,omitempty" default:"null" only:"data"`
		// Unused are the columns of a sheet that the form has no place for.
		Unused []string `json:"unused,omitempty" default:"" only:"rows"`
	}
)

// catalog lists the actions in the order that the model and the docs show them, each with
// its traits and the words that explain it to both.
var catalog = []declaration{
	declare(tap{}, Presses, "one left click"),
	declare(Click{}, Presses, "any other click; count 2 is a double click, and seconds holds the button").
		asTool("click; count 2 is a double click, and seconds holds the button"),
	declare(Hover{}, Pointing, "move the pointer there; a notice gives its tooltip"),
	declare(Drag{}, Presses, "press, hold for seconds, move, release. via is empty, or the [x,y] points that one stroke passes, as in drawing"),
	declare(Scroll{}, Pointing, "wheel at the point, in screen pixels; positive is right or down"),
	declare(Type{}, Presses|UsesKeyboard|Enters, "click there and type at the end (null x,y: at the caret). replace clears it first; "+
		"enter presses Enter after; newlines are typed, and never send. An ISO value sets a date field, even a read-only one with a calendar, or a native time or colour field; a number sets a slider"),
	declare(Key{}, UsesKeyboard, "press one chord, such as ctrl+a or Escape, count times; seconds holds it"),
	declare(Select{}, Presses|Enters|Picks, "pick by exact label in a native or scripted list, radio group, segmented control or rating; no need to open it first, and a miss lists the choices. It adds to a multi-select; an empty option clears a list"),
	declare(Set{}, Presses|Enters|Picks, "leave a checkbox or switch in that state"),
	declare(Upload{}, Presses|Enters, "attach a file; point at the button or drop zone"),
	declare(Save{}, Presses, "download the picture or link there; with null x,y and no words, the page as a PDF"),
	declare(Open{}, Navigates, "look at a downloaded text, picture or PDF in a new tab, by the name that it was saved as"),
	declare(Dialog{}, AnswersDialog, `answer a browser alert, confirm or prompt, or an HTTP login with text "user:password". `+
		"To accept one that this turn brings up, give words of its message as expect"),
	declare(Goto{}, Navigates, "open an address"),
	declare(Back{}, Navigates|Revisits, "previous page"),
	declare(Forward{}, Navigates|Revisits, "next page"),
	declare(Reload{}, Navigates|Revisits, "load again"),
	declare(Tab{}, SwitchesTab, "switch to a tab"),
	declare(CloseTab{}, 0, "close a tab"),
	declare(Find{}, Waits, "scroll to the nth match in the page and highlight it"),
	declare(Zoom{}, Looks|ReadsBox, "see the box enlarged next turn, as it is at this point of the turn. whole shows instead all of the page or area that scrolls there, from top to end").
		asTool("see the box enlarged. whole shows instead all of the page or area that scrolls there"),
	declare(Copy{}, Looks|ReadsBox, "put the box's exact content in the result; you are told only how many. "+
		"whole takes the enclosing list or table, off screen too").
		asTool("return the box's exact content. whole takes the enclosing list or table, off screen too"),
	declare(Read{}, Looks|ReadsBox, "keep the box's exact text, one value without its label, as {{name}}, which later actions and the answer may hold").
		asTool("keep the box's exact text, one value without its label, as {{name}}, which later actions may hold"),
	declare(Text{}, Looks, "tell the page's text at this point, off screen too, with its fields' values. It costs less than a picture"),
	declare(Viewport{}, 0, "give the screen another size, only if the task asks for that"),
	declare(Collect{}, Looks|Reports|InLoop, "add what you read to the result"),
	declare(Wait{}, Waits, "until text shows, or is gone, and else it fails; with no text, that long, unless the screen changes first. 60 seconds at most").
		asTool("wait until text shows, or is gone; with no text, until the page changes. 45 seconds at most"),
	declare(Repeat{}, Looks|InLoop, "last in a turn, but for done: do the same for the rest, without you. One pass is this turn's actions, after all those of the `turns` turns before it, and must end where the next can begin. "+
		`items are the one just done and then the others, each exactly as it shows, or as parts "SO-1 | blue"; a pass has its own wherever yours had the first, in targets and texts. `+
		"With no items there are up to count more passes, as for [zoom or copy, then Next] until the last page. It stops at any surprise, and shows all the zooms together"),
	declare(Ask{}, InLoop, "hand over to the person for a login, CAPTCHA or choice"),
	declare(Call{}, InLoop, "run one of the program's own actions; a notice gives its result"),
	declare(Done{}, Looks|Reports|InLoop, "end the task; evidence boxes show the outcome. It may follow the task's last actions in the same turn, if expect has a word or phrase that the last of them will newly bring up, "+
		`such as "saved", "deleted" or a new row's name. If that does not show, you get another turn. After a last set or select that saves by itself, leave expect empty`),
}

// sharedBranches are the actions that have one branch of the reply's schema together. Providers bound a
// schema's properties and nullable fields, while each field that an action has no use for costs tokens.
var sharedBranches = [][]Action{
	{tap{}, Hover{}, Save{}},
	{Click{}, Drag{}, Scroll{}},
	{Select{}, Set{}, Upload{}},
	{Open{}, Goto{}},
	{Back{}, Forward{}, Reload{}, Tab{}, CloseTab{}},
	{Find{}, Wait{}},
	{Zoom{}, Copy{}, Read{}, Viewport{}},
	{Collect{}, Repeat{}},
}

// The names of the actions. They are stored in recordings, and never change.
//revive:disable:exported Each implements Action.

func (tap) Type() string      { return "tap" }
func (Save) Type() string     { return "save" }
func (Open) Type() string     { return "open" }
func (Viewport) Type() string { return "viewport" }
func (Repeat) Type() string   { return "repeat" }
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
func (Read) Type() string     { return "read" }
func (Text) Type() string     { return "text" }
func (Collect) Type() string  { return "collect" }
func (Wait) Type() string     { return "wait" }
func (Ask) Type() string      { return "ask" }
func (Call) Type() string     { return "call" }
func (Done) Type() string     { return "done" }
