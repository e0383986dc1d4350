package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxWaitSeconds   = 60
	usualWaitSeconds = 10
	maxItems         = 101
	maxStroke        = 200
	maxScroll        = 10_000_000
)

// fill sets a struct's fields from a JSON object, holding each to its tags.
func (r reader) fill(target reflect.Value, fields []field, o object) error {
	for _, f := range fields {
		value := o.get(f.name)
		if isNull(value) {
			if !f.optional {
				return fmt.Errorf("%q is missing", f.name)
			}
			if value = f.defaultJSON(); isNull(value) {
				continue
			}
		}
		if text, err := f.text(value); r.menu.Rows && f.bound != "" && err == nil {
			target.FieldByName(f.bound).SetString(text)
			continue
		}
		decoded, err := r.decode(f, value)
		if err != nil {
			return err
		}
		slot := target.FieldByIndex(f.index)
		if slot.Kind() == reflect.Pointer {
			slot.Set(reflect.New(f.typ.Elem()))
			slot = slot.Elem()
		}
		slot.Set(decoded.Convert(slot.Type()))
	}
	return nil
}

func (f field) defaultJSON() json.RawMessage {
	if len(f.choices) > 0 && f.fallback != "" {
		return quoted(f.fallback)
	}
	return json.RawMessage(f.fallback)
}

func (r reader) decode(f field, value json.RawMessage) (reflect.Value, error) {
	switch kind := f.kind(); {
	case f.typ == actionsType:
		return reflected(r.actions(value))
	case f.typ == boxesType:
		return reflect.ValueOf(r.evidence(value)), nil
	case f.typ == strokeType:
		return reflected(r.stroke(f, value))
	case f.typ == dataType:
		return reflect.ValueOf(value), nil
	case f.typ == textsType:
		return reflected(f.texts(value))
	case kind == reflect.String:
		return reflected(f.text(value))
	case kind == reflect.Bool:
		return reflected(f.flag(value))
	}
	return reflected(f.number(value))
}

func reflected[T any](value T, err error) (reflect.Value, error) { return reflect.ValueOf(value), err }

func (r reader) stroke(f field, value json.RawMessage) (stroke Stroke, err error) {
	var pairs [][]float64
	if json.Unmarshal(value, &pairs) != nil || len(pairs) > maxStroke || slices.ContainsFunc(pairs, func(p []float64) bool { return len(p) != 2 }) {
		return nil, fmt.Errorf("%q must be a list of at most %d pairs [x,y]", f.name, maxStroke)
	}
	for _, pair := range pairs {
		p, err := r.screen.point(Point{pair[0], pair[1]})
		if err != nil {
			return nil, err
		}
		stroke = append(stroke, p)
	}
	return stroke, nil
}

func (f field) flag(value json.RawMessage) (bool, error) {
	var flag bool
	if json.Unmarshal(value, &flag) != nil {
		return false, fmt.Errorf("%q must be true or false", f.name)
	}
	return flag, nil
}

func (f field) number(value json.RawMessage) (float64, error) {
	var n float64
	switch {
	case json.Unmarshal(value, &n) != nil:
		return 0, fmt.Errorf("%q must be a number", f.name)
	case f.kind() == reflect.Int && n != math.Trunc(n):
		return 0, fmt.Errorf("%q must be a whole number", f.name)
	case n < f.least || n > f.most:
		return 0, fmt.Errorf("%q is %g; its range is %s", f.name, n, f.span())
	case f.kind() == reflect.Int && math.Abs(n) > math.MaxInt32:
		return 0, fmt.Errorf("%q is too large", f.name)
	}
	return n, nil
}

func (f field) text(value json.RawMessage) (string, error) {
	var text string
	if isNull(value) || json.Unmarshal(value, &text) != nil {
		return "", fmt.Errorf("%q takes text in quotes", f.name)
	}
	if len(f.choices) > 0 {
		if choice := strings.ToLower(text); slices.Contains(f.choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("%q cannot be %s; the choices are %s", f.name, excerpt(text), strings.Join(f.choices, ", "))
	}
	switch length := float64(utf8.RuneCountInString(text)); {
	case length < f.least:
		return "", fmt.Errorf("%q is empty", f.name)
	case length > f.most:
		return "", fmt.Errorf("%q has %.0f characters; the limit is %.0f", f.name, length, f.most)
	}
	return text, nil
}

// texts reads a lone text as a list of one.
func (f field) texts(value json.RawMessage) ([]string, error) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = f.text(item); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// A resolver is an action with a rule that tags cannot state, because it depends on the menu
// or the screen.
type resolver interface {
	resolve(reader) error
}

func (b *Box) resolve(r reader) (err error) {
	*b, err = r.screen.box(*b)
	return err
}

// resolve takes a name with the braces that it will be written in, too.
func (a *Read) resolve(r reader) error {
	a.Name = strings.TrimSpace(strings.Trim(strings.TrimSpace(a.Name), "{}"))
	return cmp.Or(a.checkName(), a.Box.resolve(r))
}

func (a Read) checkName() error {
	if a.Name == "" || strings.ContainsAny(a.Name, `{}|"`) || strings.ContainsFunc(a.Name, unicode.IsControl) {
		return fmt.Errorf("%s is no name; give a word or two, such as order_id", excerpt(a.Name))
	}
	return nil
}

func (a *Drag) resolve(r reader) error {
	to, err := r.screen.point(Point{a.ToX, a.ToY})
	a.ToX, a.ToY = to.X, to.Y
	return err
}

func (a *Key) resolve(r reader) error {
	chord, err := ParseChord(a.Keys)
	if err != nil {
		return err
	}
	if !r.menu.Keys.Allows(chord) {
		return fmt.Errorf("the key %s is not allowed; allowed: %s", chord, r.menu.Keys)
	}
	if a.Count == 1 {
		a.Count = 0
	}
	if float64(a.Count)*a.Seconds > maxWaitSeconds {
		return fmt.Errorf("that would hold the key for over %d seconds", maxWaitSeconds)
	}
	a.Keys = chord.String()
	return nil
}

// Parts returns the texts that an item is made of.
func (a Repeat) Parts(item int) []string {
	parts := strings.Split(a.Items[item], " | ")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return parts
}

func (a *Repeat) resolve(r reader) error {
	switch {
	case !r.menu.Repeats && !r.stored:
		return errors.New("it is not offered for this task")
	case len(a.Items) == 1, len(a.Items) == 0 && a.Count == 0:
		return errors.New("give a count, or as items the one that you have done and then the others")
	case len(a.Items) > maxItems:
		return fmt.Errorf("give at most %d items at a time", maxItems)
	}
	for i, item := range a.Items {
		switch parts := a.Parts(i); {
		case len(parts) != len(a.Parts(0)) || slices.Contains(parts, ""):
			return fmt.Errorf("the item %s must have as many parts as the first, and none empty", excerpt(item))
		case slices.Contains(a.Items[:i], item):
			return fmt.Errorf("the item %s stands twice", excerpt(item))
		}
	}
	return nil
}

func (a *Upload) resolve(r reader) error {
	switch {
	// A row's file is looked for once its column has been filled in.
	case slices.Contains(r.menu.Files, a.File), r.menu.Rows && len(r.menu.Files) > 0:
		return nil
	case len(r.menu.Files) == 0:
		return fmt.Errorf("the file %s was not given; the user gave none with --file, so nothing can be uploaded", excerpt(a.File))
	}
	return fmt.Errorf("the file %s was not given; the files are %s", excerpt(a.File), quotedList(r.menu.Files))
}

func (a *Call) resolve(r reader) (err error) {
	var names []string
	for _, own := range r.menu.Own {
		if own.Name == a.Name {
			a.Input, err = own.Input.Check(a.Input)
			return err
		}
		names = append(names, own.Name)
	}
	if r.stored {
		return nil
	}
	return fmt.Errorf("there is no action %s to call; the names are %s", excerpt(a.Name), quotedList(names))
}

// A clamper is an action whose excess is cut down rather than refused.
type clamper interface {
	clamp()
}

func (a *Scroll) clamp() {
	a.DX = max(-maxScroll, min(a.DX, maxScroll))
	a.DY = max(-maxScroll, min(a.DY, maxScroll))
}

func (a *Wait) clamp() {
	if a.Text = strings.TrimSpace(a.Text); a.Text == "" {
		a.Gone = false
	} else if a.Seconds == 0 {
		a.Seconds = usualWaitSeconds
	}
	a.Seconds = min(a.Seconds, maxWaitSeconds)
}

func (*Text) resolve(r reader) error {
	if !r.menu.Caller && !r.stored {
		return errors.New("it is not offered; zoom to read small print")
	}
	return nil
}

func (*Viewport) resolve(r reader) error {
	if r.menu.Rows && !r.stored {
		return errors.New("it is not offered for a row, since the size would stay for the next")
	}
	return nil
}
