package action

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A declaration is all that is known of one type of action.
type declaration struct {
	name     string
	help     string
	toolHelp string
	traits   Trait
	typ      reflect.Type
	// point is the struct's embedded Point or *Point, or nil. Its x and y are not among
	// fields, because a mark can stand in for them.
	point  reflect.Type
	fields []field
	// textKind and textIndex are of the field that has a "text" tag, if one has.
	textKind  TextKind
	textIndex []int
}

func declare(a Action, traits Trait, help string) declaration {
	d := declaration{name: a.Type(), traits: traits, help: help, toolHelp: help, typ: reflect.TypeOf(a)}
	d.fields = fieldsOf(d.typ)
	if point, ok := d.typ.FieldByName("Point"); ok {
		d.point = point.Type
		d.fields = slices.DeleteFunc(d.fields, func(f field) bool { return f.index[0] == point.Index[0] })
	}
	for _, member := range reflect.VisibleFields(d.typ) {
		if kind := member.Tag.Get("text"); kind != "" {
			d.textKind, d.textIndex = TextKind(kind), member.Index
		}
	}
	return d
}

// asTool gives a Tool other words than help, which speaks of turns or of a run's result.
func (d declaration) asTool(help string) declaration {
	d.toolHelp = help
	return d
}

func (d declaration) pointOptional() bool { return d.point == reflect.TypeFor[*Point]() }

func declared(name string) (declaration, bool) {
	i := slices.IndexFunc(catalog, func(d declaration) bool { return d.name == name })
	if i < 0 {
		return declaration{}, false
	}
	return catalog[i], true
}

// A field is one key of a JSON object, read from the tags of a struct field:
//
//	json     its name
//	enum     the allowed values, of the field or of its items
//	range    "1..3" or "1..": bounds on a number, or on the length of a text
//	default  what a missing or null value means; "" is the zero value, and "null" also
//	         makes the field nullable in the schema. A field without it is required.
//	unit     "place" is in the model's coordinates; "pixel" is always in screen pixels
//	only     "rows" offers the field only for the rows of a sheet, and "data" only with Menu.Data
//	text     the field may hold a {{name}}, and is of this [TextKind]
//	bound    the struct field that takes a text with a {{Column}} in place of this one's value
type field struct {
	name        string
	index       []int
	typ         reflect.Type
	choices     []string
	least, most float64
	optional    bool
	fallback    string
	unit        string
	only        string
	bound       string
}

func (f field) nullable() bool { return f.fallback == "null" }

var (
	boxesType   = reflect.TypeFor[[]Box]()
	strokeType  = reflect.TypeFor[Stroke]()
	dataType    = reflect.TypeFor[json.RawMessage]()
	actionsType = reflect.TypeFor[[]Action]()
	effectType  = reflect.TypeFor[Effect]()
	textsType   = reflect.TypeFor[[]string]()

	effects        = []string{string(NoEffect), string(Submit), string(Irreversible)}
	boxFields      = fieldsOf(reflect.TypeFor[Box]())
	decisionFields = fieldsOf(reflect.TypeFor[Decision]())
	aimFields      = fieldsOf(reflect.TypeFor[aim]())
)

// An aim is how a reply gives a point. Mark 0 is none.
type aim struct {
	Mark int      `json:"mark" default:""`
	X    *float64 `json:"x" unit:"place" default:"null"`
	Y    *float64 `json:"y" unit:"place" default:"null"`
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for _, member := range reflect.VisibleFields(t) {
		if member.Anonymous || member.Tag.Get("json") == "-" {
			continue
		}
		f := field{index: member.Index, typ: member.Type, unit: member.Tag.Get("unit")}
		f.only, f.bound = member.Tag.Get("only"), member.Tag.Get("bound")
		f.name, _, _ = strings.Cut(member.Tag.Get("json"), ",")
		f.fallback, f.optional = member.Tag.Lookup("default")
		f.choices = strings.Fields(member.Tag.Get("enum"))
		if f.typ == effectType {
			f.choices = effects
		}
		least, most, _ := strings.Cut(member.Tag.Get("range"), "..")
		f.least, f.most = bound(least, math.Inf(-1)), bound(most, math.Inf(1))
		fields = append(fields, f)
	}
	return fields
}

func bound(tag string, open float64) float64 {
	if n, err := strconv.ParseFloat(tag, 64); err == nil {
		return n
	}
	return open
}

// kind is the field's kind behind any pointer.
func (f field) kind() reflect.Kind {
	if f.typ.Kind() == reflect.Pointer {
		return f.typ.Elem().Kind()
	}
	return f.typ.Kind()
}

// span puts the field's range in words, or is empty if it has none.
func (f field) span() string {
	switch {
	case math.IsInf(f.least, -1):
		return ""
	case math.IsInf(f.most, 1):
		return "from " + decimal(f.least)
	}
	return decimal(f.least) + " to " + decimal(f.most)
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
