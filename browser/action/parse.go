package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const maxReplyBytes = 1 << 20

// Decision is a model's reply for one turn.
type Decision struct {
	// Previous is the model's verdict on its last turn.
	Previous  string `json:"previous" enum:"succeeded failed unclear none" default:"none"`
	Rationale string `json:"rationale" default:""`
	// Plan and Notes are nil when they are unchanged.
	Plan    []string `json:"plan" default:"null"`
	Notes   *string  `json:"notes" default:"null"`
	Actions []Action `json:"actions"`
}

// Parse reads a model's reply, and returns its actions in screen pixels. It forgives what
// leaves the meaning plain, such as a code fence or a missing default. An error is worded for
// the model, in the model's coordinates, and means that none of the reply may be acted on.
func (m Menu) Parse(reply string, screen Screen) (Decision, error) {
	o, err := soleObject(reply)
	if err != nil {
		return Decision{}, err
	}
	return reader{menu: m, screen: screen}.decision(o)
}

func (r reader) decision(o object) (Decision, error) {
	if err := checkNames(o, decisionFields); err != nil {
		return Decision{}, err
	}
	var decision Decision
	if err := r.fill(reflect.ValueOf(&decision).Elem(), decisionFields, o); err != nil {
		return Decision{}, err
	}
	return decision, nil
}

// objectStart passes over the braces of prose, such as {{NAME}}.
var objectStart = regexp.MustCompile(`\{\s*("|$)`)

// soleObject finds the one JSON object in a reply.
func soleObject(reply string) (object, error) {
	if len(reply) > maxReplyBytes {
		return nil, errors.New("the reply is over 1 MB; send a shorter one")
	}
	if strings.TrimSpace(reply) == "" {
		return nil, errors.New(`the reply is empty; send one JSON object with "actions"`)
	}
	start := objectStart.FindStringIndex(reply)
	if start == nil {
		return nil, errors.New(`the reply holds no decision; send one JSON object with "actions"`)
	}
	reply = reply[start[0]:]
	value, err := jsontext.NewDecoder(strings.NewReader(reply)).ReadValue()
	var syntax *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the reply's JSON is cut off; send one complete, shorter object")
	case errors.As(err, &syntax) && errors.Is(err, jsontext.ErrDuplicateName):
		return nil, fmt.Errorf("the reply has the duplicate key %s; give each key once", excerpt(syntax.JSONPointer.LastToken()))
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("the reply is not valid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
	case err != nil:
		return nil, fmt.Errorf("the reply is not valid JSON: %w", err)
	case objectStart.MatchString(reply[len(value):]):
		return nil, errors.New("the reply holds two JSON objects; send exactly one")
	}
	return parseObject(json.RawMessage(value))
}

// checkNames refuses a key that would otherwise be ignored, since the model meant something by it.
func checkNames(o object, fields []field) error {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	for _, m := range o {
		if isNull(m.value) || slices.Contains(names, m.name) {
			continue
		}
		if len(names) == 0 {
			return fmt.Errorf("unknown field %s; it has no fields", excerpt(m.name))
		}
		return fmt.Errorf("unknown field %s; the fields are %s", excerpt(m.name), strings.Join(names, ", "))
	}
	return nil
}

// A reader turns the JSON of one reply into actions.
type reader struct {
	menu   Menu
	screen Screen
	// stored is set for an action that a run has already checked against its own menu.
	stored bool
	// isCaller lets a done go without an answer, which from a model is a sign of a broken reply.
	isCaller bool
}

func (r reader) actions(value json.RawMessage) ([]Action, error) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return nil, errors.New(`"actions" must be a list`)
	}
	if len(items) == 0 {
		return nil, errors.New("there are no actions; give at least one")
	}
	if most := r.menu.MaxActions; most > 0 && len(items) > most {
		return nil, fmt.Errorf("too many actions: %d, and a turn takes at most %d", len(items), most)
	}
	actions := make([]Action, len(items))
	for i, item := range items {
		o, err := parseObject(item)
		if err != nil {
			return nil, fmt.Errorf("action %d: %w", i+1, err)
		}
		d, err := r.declarationOf(o)
		if err != nil {
			return nil, fmt.Errorf("action %d: %w", i+1, err)
		}
		if actions[i], err = r.action(d, r.withoutOthers(d, o).without("type")); err != nil {
			return nil, fmt.Errorf("action %d (%s): %w", i+1, d.name, err)
		}
	}
	return actions, nil
}

// withoutOthers drops the fields that a strict schema makes the model give for other actions of the branch.
func (r reader) withoutOthers(d declaration, o object) object {
	_, fields := r.menu.branch(d)
	own := r.menu.fields(d)
	for _, f := range fields {
		if !slices.ContainsFunc(own, f.isNamesake) {
			o = o.without(f.name)
		}
	}
	return o
}

func (r reader) declarationOf(o object) (declaration, error) {
	var name string
	cause := `"type" is missing`
	if json.Unmarshal(o.get("type"), &name) == nil {
		if d, ok := declared(name); ok {
			return d, nil
		}
		cause = "unknown type " + excerpt(name)
	}
	var names []string
	for _, d := range r.menu.offered() {
		names = append(names, d.name)
	}
	return declaration{}, fmt.Errorf("%s; the types are %s", cause, strings.Join(names, ", "))
}

func (r reader) action(d declaration, o object) (Action, error) {
	if err := checkNames(o, r.menu.fields(d)); err != nil {
		return nil, err
	}
	if r.isCaller && d.name == (Done{}).Type() && isNull(o.get("answer")) {
		o = o.set("answer", quoted(""))
	}
	action := reflect.New(d.typ)
	if err := r.fill(action.Elem(), r.menu.ownFields(d), o); err != nil {
		return nil, err
	}
	if d.point != nil {
		if err := r.place(action.Elem(), d, o); err != nil {
			return nil, err
		}
	}
	switch a := action.Interface().(type) {
	case clamper:
		a.clamp()
	case resolver:
		if err := a.resolve(r); err != nil {
			return nil, err
		}
	}
	if a, isTap := reflect.TypeAssert[*tap](action); isTap {
		return Click{Point: a.Point, Naming: a.Naming, Button: "left", Count: 1, Effect: a.Effect}, nil
	}
	return action.Elem().Interface().(Action), nil
}

// place gives an action its point, or leaves that to its words.
func (r reader) place(action reflect.Value, d declaration, o object) error {
	point, err := r.point(d, o)
	a := action.Interface().(Action)
	isNamed := strings.TrimSpace(NamingOf(a).On+NamingOf(a).Within) != ""
	switch {
	case err != nil:
		return err
	case point != nil && d.pointOptional():
		action.FieldByName("Point").Set(reflect.ValueOf(point))
	case point != nil:
		action.FieldByName("Point").Set(reflect.ValueOf(*point))
	case isNamed && EffectOf(a) == Irreversible:
		return fmt.Errorf("an %s action needs x and y, on a target that you see", Irreversible)
	case isNamed:
		action.FieldByName("Unplaced").SetBool(true)
	case !d.pointOptional():
		return errors.New(`give x and y, or the target's words as "on"`)
	}
	return nil
}

// point returns nil if none is given. A mark wins over x and y.
func (r reader) point(d declaration, o object) (*Point, error) {
	var a aim
	if err := r.fill(reflect.ValueOf(&a).Elem(), r.menu.aimFields(d), o); err != nil {
		return nil, err
	}
	switch {
	case a.Mark != 0:
		point, err := r.screen.mark(a.Mark)
		return &point, err
	case a.X != nil && a.Y != nil:
		point, err := r.screen.point(Point{*a.X, *a.Y})
		return &point, err
	case a.X != nil || a.Y != nil:
		return nil, errors.New("give both x and y")
	}
	return nil, nil
}

// evidence keeps the boxes that make sense: a bad one is no reason to refuse an answer.
func (r reader) evidence(value json.RawMessage) []Box {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return nil
	}
	var boxes []Box
	for _, item := range items {
		var box Box
		o, err := parseObject(item)
		if err == nil && r.fill(reflect.ValueOf(&box).Elem(), boxFields, o) == nil && box.resolve(r) == nil {
			boxes = append(boxes, box)
		}
	}
	return boxes
}
