// Package fact turns the evidence on which a model judged a statement into facts, and confirms them
// later with no model.
//
// It is for fovea's own use, and no promise to other programs.
package fact

import (
	"image"
	"slices"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
)

// Fact is one thing that a page showed. It has one of Shows, Message and Absent. All its texts are
// patterns (see package place), and may hold {{slots}}.
type Fact struct {
	// Shows are lines that follow each other. The first stands At a place.
	Shows []string `json:"shows,omitempty"`
	// Message came up since the last task began, and may have gone again. The browser's own is At a field.
	Message string `json:"message,omitempty"`
	// Absent are words that must not show in At's section and row, or with neither on the page.
	Absent string      `json:"absent,omitempty"`
	At     place.Place `json:"at,omitzero"`

	// Alone says how many blocks around the lines hold nothing else, and Last that their area ends with them.
	Alone int  `json:"alone,omitempty"`
	Last  bool `json:"last,omitempty"`
	// Rows is the length of the first line's list, and Position its row's number, or -1 for the last.
	Rows     int `json:"rows,omitempty"`
	Position int `json:"position,omitempty"`
	// Follows is set if the lines come after those of the fact before.
	Follows bool `json:"follows,omitempty"`
	// Times is how often the lines show at least, if more than once.
	Times int `json:"times,omitempty"`
	// Each is set if every row of their list shows them.
	Each bool `json:"each,omitempty"`
	// Added is set if older rows may read the same, so that there must be one more than before the last task,
	// or before the one that came Back tasks earlier.
	Added bool `json:"added,omitempty"`
	Back  int  `json:"back,omitempty"`
	// Below is the line that came before them. It counts only if they are hidden there.
	Below string `json:"below,omitempty"`
	// Rivalled is set if the same words show there with other figures too.
	Rivalled bool `json:"rivalled,omitempty"`

	// Listed leaves out all that is in no list.
	Listed bool `json:"listed,omitempty"`
	// Spares is set if the last task removed Absent's row, and must have left others of its list.
	Spares bool `json:"spares,omitempty"`
	// Whole is set if Absent may be part of a longer line, and Except are the places where it may show.
	Whole  bool          `json:"whole,omitempty"`
	Except []place.Place `json:"except,omitempty"`
}

// LooksBack reports whether the fact needs the page as it was before a task, which came so many before the last.
func (f Fact) LooksBack(tasks int) bool { return (f.Added || f.Spares) && f.Back == tasks }

// Errors says which errors a page may show.
type Errors string

// By default a page may show any but in a passing message.
const (
	NoErrors  Errors = "none"
	AnyErrors Errors = "any"
)

// Set is all that a statement rests on, apart from pixels.
type Set struct {
	Facts []Fact `json:"facts,omitempty"`
	// Events must have happened, and no other dialog or failure may have.
	Events []event.Event `json:"events,omitempty"`
	// Title and Path are patterns. Like Tabs, they count only if set.
	Title  string `json:"title,omitempty"`
	Path   string `json:"path,omitempty"`
	Tabs   int    `json:"tabs,omitempty"`
	Errors Errors `json:"errors,omitempty"`
	// Red are the lines that looked like errors although the statement held, for NoErrors.
	Red []string `json:"red,omitempty"`
	// Settled is set where the facts could hold of a page that has yet to answer the last action.
	Settled bool `json:"settled,omitempty"`
}

// Map returns the set with each text changed, such as to name or to fill its slots.
func (s Set) Map(change func(string) string) Set {
	each := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = change(texts[i])
		}
		return texts
	}
	s.Facts, s.Events = slices.Clone(s.Facts), slices.Clone(s.Events)
	for i, f := range s.Facts {
		f.Shows, f.Message, f.Absent, f.At, f.Except = each(f.Shows), change(f.Message), change(f.Absent), f.At.Map(change), slices.Clone(f.Except)
		f.Below = change(f.Below)
		for j := range f.Except {
			f.Except[j] = f.Except[j].Map(change)
		}
		s.Facts[i] = f
	}
	for i := range s.Events {
		s.Events[i].Subject, s.Events[i].Value = change(s.Events[i].Subject), change(s.Events[i].Value)
	}
	s.Title, s.Path, s.Red = change(s.Title), change(s.Path), each(s.Red)
	return s
}

// Message is a line that came up on a page that had loaded, or a notice that came with one.
type Message struct {
	Text    string
	Box     image.Rectangle
	IsError bool
	// Floats is set for a toast: one that lies over the page.
	Floats bool
	// Field is the label of the field at which the browser itself has objected.
	Field string
}

// Scene is what a browser shows, and what has happened in it since the last task began. It holds no secret.
type Scene struct {
	// Page is empty while the page cannot be read, as behind a dialog.
	Page *place.Page
	// Before are the pages as each task found them, the latest first. One that was not read is empty.
	Before   []*place.Page
	Messages []Message
	// Events are of the kinds that a statement can be about. Of dialogs there is only the open one.
	Events      []event.Event
	Title, Path string
	Tabs        int
	// Waiting is set while the last action's requests are open, and Busy while any of its work is.
	Waiting, Busy bool
}

// IsDialog reports whether an event is an open dialog.
func IsDialog(e event.Event) bool {
	return slices.Contains([]event.Kind{event.Alert, event.Confirm, event.Prompt, event.BeforeUnload, event.Login}, e.Kind)
}

func isDownload(e event.Event) bool {
	return e.Kind == event.DownloadStarted || e.Kind == event.DownloadComplete
}

// IsEmpty reports whether the set would hold of any page.
func (s Set) IsEmpty() bool { return len(s.Facts)+len(s.Events)+len(s.Title)+len(s.Path)+s.Tabs == 0 }
