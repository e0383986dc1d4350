package action

import (
	"reflect"
	"slices"
)

// Trait is something that holds for every action of a type. Code that treats several actions
// alike asks [Has], so that a new action needs only its declaration and what performs it.
type Trait uint

// The traits.
const (
	// Looks changes nothing on the page: zoom, copy, read, collect, done.
	Looks Trait = 1 << iota
	// Waits presses nothing and gives the page no input, though the screen may change: wait, find.
	Waits
	// Pointing moves the pointer or the wheel, and presses nothing: hover, scroll.
	Pointing
	// Presses presses the mouse at its [Points].
	Presses
	// UsesKeyboard acts on whatever has the focus, unless it has a point: type, key.
	UsesKeyboard
	// Enters puts a value into a field: type, select, set, upload. [TextOf] gives the value.
	Enters
	// Picks is an entry that is complete in itself, and replaces the one before: select, set.
	Picks
	// AnswersDialog has the open dialog for its target.
	AnswersDialog
	// Navigates loads a page in place of this one, or beside it: goto, back, forward, reload.
	Navigates
	// Revisits loads a page of the tab's history, which may send its form again.
	Revisits
	// SwitchesTab shows another tab, and leaves all as they are.
	SwitchesTab
	// ReadsBox takes the content of a box of the screen, at its own moment of the turn: zoom, copy, read.
	ReadsBox
	// Reports holds what the decider read on the screen that the turn began with: collect, done.
	Reports
	// InLoop is performed by the loop, and never reaches the browser: collect, ask, call, done.
	InLoop
)

// Has reports whether an action has any of the traits, as in Has(a, Looks|Waits).
func Has(a Action, traits Trait) bool { return declarationOf(a).traits&traits != 0 }

// Observes reports whether an action changes nothing on the page.
func Observes(a Action) bool { return Has(a, Looks) }

// HasEffect reports whether an action is labelled as sending something or as irreversible.
func HasEffect(a Action) bool { return EffectOf(a) != NoEffect }

// Points returns where an action has its targets, in their order. A scroll has none, nor has one that is Unplaced.
func Points(a Action) []Point {
	p, ok := PointOf(a)
	if _, scrolls := a.(Scroll); scrolls || !ok {
		return nil
	}
	if a, isDrag := a.(Drag); isDrag {
		return []Point{p, {a.ToX, a.ToY}}
	}
	return []Point{p}
}

// WithPoints returns the action with other Points.
func WithPoints(a Action, points []Point) Action {
	if len(points) == 0 {
		return a
	}
	if drag, isDrag := a.(Drag); isDrag && len(points) > 1 {
		via := drag.Via
		drag.ToX, drag.ToY, drag.Via = points[1].X, points[1].Y, nil
		for _, p := range via { // A stroke keeps its shape.
			drag.Via = append(drag.Via, Point{p.X + points[0].X - drag.X, p.Y + points[0].Y - drag.Y})
		}
		a = drag
	}
	naming := NamingOf(a)
	naming.Unplaced = false
	point, _ := reflect.TypeOf(a).FieldByName("Point")
	return with(WithNaming(a, naming), point.Index, points[0])
}

// Pressed returns the points at which an action presses the mouse.
func Pressed(a Action) []Point {
	if !Has(a, Presses) {
		return nil
	}
	return Points(a)
}

// TargetCount is how many targets an action has. The focus and a dialog count as one.
func TargetCount(a Action) int {
	if Has(a, UsesKeyboard|AnswersDialog) {
		return 1
	}
	return len(Points(a))
}

// TextKind tells what an action does with its text, which is the one field that may hold a {{name}}.
type TextKind string

// The kinds of text. Each is the "text" tag of a field.
const (
	NoText TextKind = ""
	// TypedText goes into a field or a dialog.
	TypedText TextKind = "typed"
	// OptionText is the label of a choice.
	OptionText TextKind = "option"
	// SoughtText is looked for on the page.
	SoughtText TextKind = "sought"
	// AddressText is opened, so values stand in it escaped.
	AddressText TextKind = "address"
	// FileText names a file. Only a sheet's {{Column}} may stand in it.
	FileText TextKind = "file"
	// StateText is the {{Column}} that says whether to tick a box, or "" if the action says so itself.
	StateText TextKind = "state"
)

// TextOf returns an action's text. For one that [Enters], that is the value.
func TextOf(a Action) (string, TextKind) {
	d := declarationOf(a)
	if d.textKind == NoText {
		return "", NoText
	}
	text := reflect.Indirect(reflect.ValueOf(a).FieldByIndex(d.textIndex))
	if !text.IsValid() {
		return "", NoText
	}
	return text.String(), d.textKind
}

// WithText returns the action with another text, or as it is if it has none.
func WithText(a Action, text string) Action {
	if _, kind := TextOf(a); kind == NoText {
		return a
	}
	return with(a, declarationOf(a).textIndex, text)
}

// with returns a copy of an action in which a field, or what it points to, has another value.
func with[T any](a Action, index []int, value T) Action {
	changed := reflect.New(reflect.TypeOf(a)).Elem()
	changed.Set(reflect.ValueOf(a))
	if field := changed.FieldByIndex(index); field.Kind() == reflect.Pointer {
		field.Set(reflect.ValueOf(&value))
	} else {
		field.Set(reflect.ValueOf(value))
	}
	return changed.Interface().(Action)
}

// declarationOf returns the zero declaration for nil, and for a type of another package.
func declarationOf(a Action) declaration {
	typ := reflect.TypeOf(a)
	if i := slices.IndexFunc(catalog, func(d declaration) bool { return d.typ == typ }); i >= 0 {
		return catalog[i]
	}
	return declaration{}
}
