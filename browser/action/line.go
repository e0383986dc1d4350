package action

import (
	"encoding/json"
	"fmt"
	"github.com/go-json-experiment/json/jsontext"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/place"
)

// Line is Sentence with nothing left out, which ParseLine reads back. What no words say follows
// as JSON, as in `goto "/cart" with {"new_tab":true}`. A point is kept only where no Target finds it.
func Line(a Action, targets []Target) string {
	if read, reads := a.(Read); reads && read.From != nil {
		a = Read{Name: read.Name, From: read.From}
	}
	words := wordsFor(a, targets)
	for _, c := range clauses {
		if c.holds(a) {
			words += c.words
		}
	}
	said, _, _ := fieldsSaid(words)   // Words that do not parse fail in ParseLine too.
	all, _ := parseObject(Marshal(a)) // Marshal writes an object.
	drag, _ := a.(Drag)
	keepsPoints := len(drag.Via) > 0 || len(Points(a)) > 0 && slices.ContainsFunc(targets, Target.NeedsPixels)
	rest := slices.DeleteFunc(all, func(m member) bool {
		isPlace := slices.Contains([]string{"x", "y", "to_x", "to_y"}, m.name) && len(targets) > 0 && !keepsPoints
		return isPlace || m.name == "on" || m.name == "within" || m.name == "expect" && len(targets) > 0 || saysSame(a, said, m)
	})
	if len(rest) > 0 {
		words += " with " + plainJSON(rest.raw())
	}
	return words
}

// plainJSON takes out the escapes that JSON does not need.
func plainJSON(text json.RawMessage) string {
	value := jsontext.Value(slices.Clone(text))
	_ = value.Format() // What is no JSON stays as it is.
	return string(value)
}

// saysSame reports whether a member needs no mention beside what the words say.
func saysSame(a Action, said object, m member) bool {
	if given := said.get(m.name); given != nil {
		return plainJSON(given) == plainJSON(m.value)
	}
	return slices.ContainsFunc(declarationOf(a).fields, func(f field) bool {
		isZero := f.fallback == "" && slices.Contains([]string{"false", "0", `""`, "[]"}, string(m.value))
		return f.name == m.name && f.optional && (isZero || isNull(m.value) || strings.Trim(string(m.value), `"`) == f.fallback)
	})
}

func wordsFor(a Action, targets []Target) string {
	if len(targets) > 0 {
		return sentence(a, targets, strconv.Quote)
	}
	switch a := a.(type) {
	case Key:
		return "press " + a.Keys
	case Scroll:
		way, by := a.way()
		return fmt.Sprintf("scroll %s %s at %s%%,%s%%", way, decimal(by), decimal(a.X), decimal(a.Y))
	case Wait:
		switch {
		case a.Text == "":
			return "wait " + decimal(a.Seconds)
		case a.Gone:
			return fmt.Sprintf("wait up to %s s until %q is gone", decimal(a.Seconds), a.Text)
		}
		return fmt.Sprintf("wait up to %s s until %q shows", decimal(a.Seconds), a.Text)
	case Save:
		if a.Point == nil {
			return "save the page"
		}
	case Open:
		return "open " + strconv.Quote(a.File)
	case Viewport:
		return fmt.Sprintf("viewport %dx%d", a.W, a.H)
	case Tab:
		return fmt.Sprint("tab ", a.Index)
	case CloseTab:
		return fmt.Sprint("close_tab ", a.Index)
	case Read:
		if a.From != nil {
			return fmt.Sprintf("read %q %s", a.Name, a.From.Line())
		}
	case Goto:
		return "goto " + strconv.Quote(a.URL)
	case Find:
		return "find " + strconv.Quote(a.Text)
	}
	return a.Type()
}

// clauses follow the targets, and set one field each.
var clauses = []struct {
	words, field, value string
	holds               func(Action) bool
}{
	{", and press Enter", "enter", "true", func(Action) bool { return false }}, // The sentence has it.
	{", replacing its text", "replace", "true", func(a Action) bool { typing, _ := a.(Type); return typing.Replace }},
	{", at the caret", "x", "null", func(a Action) bool { typing, is := a.(Type); return is && typing.Point == nil }},
	{" (submit)", "effect", `"submit"`, func(a Action) bool { return EffectOf(a) == Submit }},
	{" (irreversible)", "effect", `"irreversible"`, func(a Action) bool { return EffectOf(a) == Irreversible }},
}

// form is how a line may begin. Its groups are named after the fields that they fill.
type form struct {
	start *regexp.Regexp
	// fixed are the fields that the words imply, as the members of a JSON object.
	fixed   string
	targets int
}

func newForm(start, fixed string, targets int) form {
	start = strings.NewReplacer("<Q>", ">"+quotedText, "<N>", `>\d+(?:\.\d+)?`, " ", `\s+`).Replace(start)
	return form{regexp.MustCompile("^" + start), fixed, targets}
}

const anyPoint = `"x":0,"y":0`

var forms = []form{
	newForm(`(?P<modifiers>(?:\w+\+)*)(?P<count>double-|triple-|)(?P<button>right-|middle-|)click `, `"type":"click",`+anyPoint, 1),
	newForm(`hover over `, `"type":"hover",`+anyPoint, 1),
	newForm(`drag `, `"type":"drag","to_x":0,"to_y":0,`+anyPoint, 2),
	newForm(`type (?P<text<Q>) into `, `"type":"type",`+anyPoint, 1),
	newForm(`press (?P<keys>\S+) in `, `"type":"key"`, 1),
	newForm(`press (?P<keys>\S+)`, `"type":"key"`, 0),
	newForm(`select (?P<option<Q>) in `, `"type":"select",`+anyPoint, 1),
	newForm(`tick `, `"type":"set","checked":true,`+anyPoint, 1),
	newForm(`untick `, `"type":"set","checked":false,`+anyPoint, 1),
	newForm(`set `, `"type":"set",`+anyPoint, 1),
	newForm(`upload (?P<file<Q>) to `, `"type":"upload",`+anyPoint, 1),
	newForm(`save the page`, `"type":"save"`, 0),
	newForm(`save `, `"type":"save",`+anyPoint, 1),
	newForm(`open (?P<file<Q>)`, `"type":"open"`, 0),
	newForm(`viewport (?P<w<N>)x(?P<h<N>)`, `"type":"viewport"`, 0),
	newForm(`accept `, `"type":"dialog","accept":true`, 1),
	newForm(`cancel `, `"type":"dialog","accept":false`, 1),
	newForm(`answer (?P<text<Q>) to `, `"type":"dialog","accept":true`, 1),
	newForm(`scroll (?P<way>down|up|left|right) (?P<by<N>) at (?P<x<N>)%,(?P<y<N>)%`, `"type":"scroll"`, 0),
	newForm(`wait up to (?P<seconds<N>) s until (?P<text<Q>) shows`, `"type":"wait"`, 0),
	newForm(`wait up to (?P<seconds<N>) s until (?P<text<Q>) is gone`, `"type":"wait","gone":true`, 0),
	newForm(`wait (?P<seconds<N>)`, `"type":"wait"`, 0),
	newForm(`(?P<type>tab|close_tab) (?P<index<N>)`, ``, 0),
	newForm(`goto (?P<url<Q>)`, `"type":"goto"`, 0),
	newForm(`read (?P<name<Q>)`, `"type":"read"`, 0),
	newForm(`find (?P<text<Q>)`, `"type":"find"`, 0),
	newForm(`(?P<type>[a-z_]+)`, ``, 0),
}

var boundState = newForm(` to (?P<checked<Q>)`, ``, 0)

// ParseLine reads what Line wrote, or a person. A point that it left out is 0,0.
func ParseLine(line string) (Action, []Target, error) {
	fields, targets, err := fieldsSaid(strings.TrimSpace(line))
	if err != nil {
		return nil, nil, err
	}
	a, err := Unmarshal(fields.raw())
	if _, presses := a.(Key); err == nil && len(targets) != TargetCount(a) && !presses {
		err = noAction(line)
	}
	return a, targets, err
}

func noAction(line string) error {
	return fmt.Errorf(`%s is no action; write one like: click "Save", or: type "Ada" into the field "Name"`, excerpt(line))
}

// fieldsSaid returns the JSON of the action that a line describes.
func fieldsSaid(line string) (fields object, targets []Target, err error) {
	i := slices.IndexFunc(forms, func(f form) bool { return f.start.MatchString(line) })
	if i < 0 {
		return nil, nil, noAction(line)
	}
	fields, _ = parseObject([]byte("{" + forms[i].fixed + "}")) // It is a constant.
	fields, rest, err := forms[i].cut(line, fields)
	for n := 0; n < forms[i].targets && err == nil; n++ {
		var t Target
		if n > 0 {
			rest = strings.TrimPrefix(rest, " to ")
		}
		t, rest, err = CutTarget(rest)
		targets = append(targets, t)
	}
	if err == nil && string(fields.get("type")) == `"read"` && forms[i].fixed != "" {
		var from place.Source
		from, rest, err = place.CutSource(rest)
		text, _ := json.Marshal(from) // It holds only texts and numbers.
		fields = fields.set("from", text)
	}
	if err == nil && boundState.start.MatchString(rest) {
		fields, rest, err = boundState.cut(rest, fields)
	}
	if err != nil {
		return nil, nil, err
	}
	if _, known := declared(strings.Trim(string(fields.get("type")), `"`)); !known || forms[i].fixed == "" && len(rest) > 0 && !strings.HasPrefix(rest, " with ") {
		return nil, nil, noAction(line)
	}
	fields, err = readClauses(rest, fields)
	return fields, targets, err
}

func readClauses(rest string, fields object) (object, error) {
	for before := ""; before != rest; {
		before = rest
		for _, c := range clauses {
			if after, has := strings.CutPrefix(rest, c.words); has {
				rest, fields = after, fields.set(c.field, []byte(c.value))
			}
		}
	}
	if isNull(fields.get("x")) {
		fields = fields.without("x").without("y")
	}
	if rest == "" {
		return fields, nil
	}
	text, has := strings.CutPrefix(rest, " with ")
	more, err := parseObject([]byte(text))
	if err != nil || !has || !json.Valid([]byte(text)) {
		return nil, fmt.Errorf("%s cannot follow the action", excerpt(strings.TrimSpace(rest)))
	}
	for _, m := range more {
		fields = fields.set(m.name, m.value)
	}
	return fields, nil
}

func (o object) set(name string, value json.RawMessage) object {
	return o.without(name).with(name, value)
}

// cut adds the fields that the start of a line gives, and returns the rest of it.
func (f form) cut(line string, fields object) (object, string, error) {
	match := f.start.FindStringSubmatch(line)
	for i, name := range f.start.SubexpNames() {
		switch text := match[i]; {
		case name == "" || name == "by" || text == "":
		case name == "way":
			axis := map[string]string{"down": "dy", "up": "dy", "left": "dx", "right": "dx"}[text]
			fields = fields.set(axis, []byte(map[string]string{"up": "-", "left": "-"}[text]+match[i+1]))
		case name == "modifiers":
			fields = fields.set(name, quotedList(strings.Split(strings.TrimSuffix(text, "+"), "+")))
		case name == "count":
			fields = fields.set(name, []byte(map[string]string{"double-": "2", "triple-": "3"}[text]))
		case name == "button":
			fields = fields.set(name, quoted(strings.TrimSuffix(text, "-")))
		case name == "keys" || name == "type":
			fields = fields.set(name, quoted(text))
		case text[0] == '"':
			plain, err := strconv.Unquote(text)
			if err != nil {
				return nil, "", fmt.Errorf(`%s has a bad escape; write a backslash as \\`, text)
			}
			fields = fields.set(name, quoted(plain))
		default:
			fields = fields.set(name, []byte(text))
		}
	}
	return fields, line[len(match[0]):], nil
}
