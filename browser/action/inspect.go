package action

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

const (
	excerptLength = 80
	excerptItems  = 3
)

// Marshal returns an action as JSON, with its type first.
func Marshal(a Action) json.RawMessage {
	tag := object{{"type", quoted(a.Type())}}
	// Only a value that Parse never makes, such as NaN, fails here. That leaves the type alone.
	text, _ := json.Marshal(a)
	fields, _ := parseObject(text)
	if set, isSet := a.(Set); isSet && set.Bound != "" {
		fields = fields.without("checked").with("checked", quoted(set.Bound))
	}
	if read, isRead := a.(Read); isRead && read.From != nil {
		if read.Box == (Box{}) {
			fields = fields.without("x").without("y").without("w").without("h")
		}
		from, _ := json.Marshal(read.From) // It holds only texts and numbers.
		fields = fields.with("from", from)
	}
	if NamingOf(a).Unplaced {
		fields = fields.without("x").without("y")
	}
	return append(tag, fields...).raw()
}

// EffectOf returns the model's label for an action, or NoEffect if it has none.
func EffectOf(a Action) Effect {
	if effect := reflect.ValueOf(a).FieldByName("Effect"); effect.IsValid() && !effect.IsZero() {
		return Effect(effect.String())
	}
	return NoEffect
}

// PointOf returns the point where an action first touches the page, if it has one.
func PointOf(a Action) (Point, bool) {
	point := reflect.Indirect(reflect.ValueOf(a).FieldByName("Point"))
	if !point.IsValid() || NamingOf(a).Unplaced {
		return Point{}, false
	}
	return reflect.TypeAssert[Point](point)
}

// NamingOf returns what the model called an action's target.
func NamingOf(a Action) Naming {
	if named, ok := a.(interface{ naming() Naming }); ok {
		return named.naming()
	}
	return Naming{}
}

// WithNaming returns an action that has a point with another Naming, and any other as it is.
func WithNaming(a Action, n Naming) Action {
	if naming, ok := reflect.TypeOf(a).FieldByName("Naming"); ok {
		return with(a, naming.Index, n)
	}
	return a
}

func boxOf(a Action) (Box, bool) {
	box := reflect.ValueOf(a).FieldByName("Box")
	if !box.IsValid() {
		return Box{}, false
	}
	return reflect.TypeAssert[Box](box)
}

// Trace returns what to draw for an action: the pointer's path and the boxes that it names.
// A scroll's path ends its distance away, which may be off the screen.
func Trace(a Action) (path []image.Point, boxes []image.Rectangle) {
	if p, ok := PointOf(a); ok {
		path = append(path, p.Pixel())
	}
	if box, ok := boxOf(a); ok {
		boxes = append(boxes, box.Rect())
	}
	switch a := a.(type) {
	case Drag:
		for _, p := range a.Via {
			path = append(path, p.Pixel())
		}
		path = append(path, Point{a.ToX, a.ToY}.Pixel())
	case Scroll:
		path = append(path, Point{a.X + a.DX, a.Y + a.DY}.Pixel())
	case Done:
		for _, box := range a.Evidence {
			boxes = append(boxes, box.Rect())
		}
	}
	return path, boxes
}

// Describe returns an action as one short line, such as `type 300,200 "Ada" replace enter`.
// Defaults are left out. Places go through fromScreen, unless it is nil.
func Describe(a Action, fromScreen func(x, y float64) (float64, float64)) string {
	pair := func(x float64, separator string, y float64) string {
		return coordinate(x, math.Round) + separator + coordinate(y, math.Round)
	}
	words := []string{a.Type()}
	if p, ok := PointOf(a); ok {
		p = p.through(fromScreen)
		words = append(words, pair(p.X, ",", p.Y))
	}
	if on := NamingOf(a).On; on != "" {
		words = append(words, "on", excerpt(on))
	}
	if within := NamingOf(a).Within; within != "" {
		words = append(words, "within", excerpt(within))
	}
	if drag, ok := a.(Drag); ok {
		to := Point{drag.ToX, drag.ToY}.through(fromScreen)
		words = append(words, "to", pair(to.X, ",", to.Y))
		if len(drag.Via) > 0 {
			words = append(words, fmt.Sprintf("via %d points", len(drag.Via)))
		}
	}
	if box, ok := boxOf(a); ok {
		box = box.through(fromScreen)
		words = append(words, pair(box.X, ",", box.Y), pair(box.W, "x", box.H))
	}
	if call, isCall := a.(Call); isCall {
		return strings.Join(append(words, excerpt(call.Name), excerpt(string(call.Input))), " ")
	}
	if set, isSet := a.(Set); isSet && set.Bound != "" {
		return strings.Join(append(words, excerpt(set.Bound)), " ")
	}
	for _, f := range declarationOf(a).fields {
		if word := f.describe(reflect.ValueOf(a).FieldByIndex(f.index)); word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func (f field) describe(value reflect.Value) string {
	if f.unit == "place" || f.isExplainedOnce() || f.optional && value.IsZero() {
		return ""
	}
	value = reflect.Indirect(value)
	if texts, ok := reflect.TypeAssert[[]string](value); ok {
		if len(f.choices) > 0 {
			return strings.Join(texts, "+")
		}
		return excerpts(texts)
	}
	switch kind := f.kind(); {
	case kind == reflect.Slice:
		return ""
	case kind == reflect.Bool && value.Bool():
		return f.name
	case kind == reflect.String && len(f.choices) == 0:
		return excerpt(value.String())
	}
	text := fmt.Sprint(value)
	if value.CanFloat() {
		text = decimal(math.Round(value.Float()*1000) / 1000)
	}
	switch {
	case text == f.fallback:
		return ""
	case f.typ == effectType:
		return "(" + text + ")"
	case f.kind() == reflect.Bool, f.optional && len(f.choices) == 0:
		return f.name + "=" + text
	}
	return text
}

// excerpt quotes the start of a text, with nothing in it that a terminal would act on.
func excerpt(text string) string {
	count := 0
	for i := range text {
		if count++; count > excerptLength {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}

func excerpts(texts []string) string {
	words := slices.Clone(texts[:min(len(texts), excerptItems)])
	for i, word := range words {
		words[i] = excerpt(word)
	}
	if more := len(texts) - len(words); more > 0 {
		words = append(words, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(words, " ")
}
