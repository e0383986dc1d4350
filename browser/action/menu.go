package action

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Menu is what a model may do in one run. Its zero value offers every action but upload and repeat,
// any number of them a turn, with the default keys.
type Menu struct {
	// MaxActions bounds the actions of one decision; zero means no bound.
	MaxActions int
	// Marks lets a pointing action give a mark's number instead of x and y.
	Marks bool
	// Fractional is for models whose coordinates are not whole numbers.
	Fractional bool
	// Files are the base names of the files that may be uploaded.
	Files []string
	// Keys are the chords that may be pressed.
	Keys KeySet
	// Data is the schema of done's data, as [DataSchema.Strict] gives it, or nil.
	Data json.RawMessage
	// Rows is for the rows of a sheet: a value may be a {{Column}}, and done names the unused ones.
	Rows bool
	// Caller offers Text, for a program that answers in place of a model.
	Caller bool
	// Repeats offers Repeat.
	Repeats bool
	// Own are the actions that a program adds.
	Own []Own
}

// Own is an action that a program adds, which the model runs with a Call.
type Own struct {
	Name, Help string
	Input      *DataSchema
}

func (m Menu) offered() []declaration {
	return slices.DeleteFunc(slices.Clone(catalog), func(d declaration) bool {
		return d.name == Upload{}.Type() && len(m.Files) == 0 || d.name == Call{}.Type() && len(m.Own) == 0 ||
			d.name == Repeat{}.Type() && !m.Repeats || d.name == Viewport{}.Type() && m.Rows || d.name == Text{}.Type() && !m.Caller
	})
}

// aimFields returns the fields that give an action's point, if it has one.
func (m Menu) aimFields(d declaration) []field {
	if d.point == nil {
		return nil
	}
	if m.Marks {
		return aimFields
	}
	return aimFields[1:]
}

// ownFields returns an action's other fields.
func (m Menu) ownFields(d declaration) []field {
	return slices.DeleteFunc(slices.Clone(d.fields), func(f field) bool {
		return f.only == "data" && m.Data == nil || f.only == "rows" && !m.Rows
	})
}

func (m Menu) fields(d declaration) []field { return slices.Concat(m.aimFields(d), m.ownFields(d)) }

// Schema returns the JSON schema of a decision, within the rules of strict structured output.
// It holds no bounds and no descriptions: Parse checks the first and Guide gives the second.
func (m Menu) Schema() json.RawMessage {
	schema := closedObject(m.properties(decisionFields))
	if _, definitions := m.dataSchema(); definitions != nil {
		schema = schema.with("$defs", definitions)
	}
	return schema.raw()
}

// SimplerSchema is Schema with done's data as JSON text, for a provider whose limits Data would
// pass. It is nil if there is no Data, or if that may be a text itself.
func (m Menu) SimplerSchema() json.RawMessage {
	var data struct{ AnyOf []struct{ Type string } }
	if json.Unmarshal(m.Data, &data) != nil || len(data.AnyOf) == 0 {
		return nil
	}
	for _, choice := range data.AnyOf {
		if !slices.Contains([]string{"object", "array", "null"}, choice.Type) {
			return nil
		}
	}
	m.Data = union([]object{ofType("string"), ofType("null")}).with("description", quoted("the data as JSON, written as text")).raw()
	return m.Schema()
}

// dataSchema splits off Data's definitions, as references to them start at the root.
func (m Menu) dataSchema() (schema, definitions json.RawMessage) {
	o, err := parseObject(m.Data)
	if err != nil {
		return m.Data, nil
	}
	return o.without("$defs").raw(), o.get("$defs")
}

func (m Menu) properties(fields []field) object {
	properties := make(object, len(fields))
	for i, f := range fields {
		properties[i] = member{f.name, m.fieldSchema(f)}
	}
	return properties
}

// fieldSchema writes a union as anyOf. LM Studio refuses a list of types, and OpenAI one with an array.
func (m Menu) fieldSchema(f field) json.RawMessage {
	if f.typ == dataType {
		data, _ := m.dataSchema()
		return data
	}
	choices := []object{m.valueSchema(f)}
	if m.Rows && f.bound != "" {
		choices = []object{ofType(m.jsonType(f)), ofType("string")}
	}
	if f.nullable() {
		choices = append(choices, ofType("null"))
	}
	return union(choices).raw()
}

func (m Menu) valueSchema(f field) object {
	schema := ofType(m.jsonType(f))
	switch f.typ {
	case actionsType:
		return schema.with("items", m.actionSchema().raw())
	case boxesType:
		return schema.with("items", closedObject(m.properties(boxFields)).raw())
	case strokeType:
		return schema.with("items", ofType("array").with("items", m.fieldSchema(boxFields[0])).raw())
	case textsType:
		return schema.with("items", limited(ofType("string"), f.choices).raw())
	}
	return limited(schema, f.choices)
}

func limited(schema object, choices []string) object {
	if len(choices) == 0 {
		return schema
	}
	return schema.with("enum", quotedList(choices))
}

// branch returns the types that share an action's branch of the schema, and all their fields.
func (m Menu) branch(d declaration) (types []string, fields []field) {
	together := func(other declaration) bool {
		return other.name == d.name || slices.ContainsFunc(sharedBranches, func(actions []Action) bool {
			has := func(name string) bool {
				return slices.ContainsFunc(actions, func(a Action) bool { return a.Type() == name })
			}
			return has(d.name) && has(other.name)
		})
	}
	for _, other := range m.offered() {
		if !together(other) {
			continue
		}
		types = append(types, other.name)
		for _, f := range m.fields(other) {
			if !slices.ContainsFunc(fields, f.isNamesake) {
				fields = append(fields, f)
			}
		}
	}
	return types, fields
}

func (f field) isNamesake(other field) bool { return f.name == other.name }

func (m Menu) actionSchema() object {
	var branches []json.RawMessage
	for _, d := range m.offered() {
		types, fields := m.branch(d)
		if types[0] != d.name {
			continue
		}
		tag := object{{"type", limited(ofType("string"), types).raw()}}
		if d.name != (Call{}).Type() {
			branches = append(branches, closedObject(append(tag, m.properties(fields)...)).raw())
			continue
		}
		for _, own := range m.Own {
			name := limited(ofType("string"), []string{own.Name})
			branches = append(branches, closedObject(append(tag[:1:1], member{"name", name.raw()}, member{"input", own.Input.Strict()})).raw())
		}
	}
	return anyOf(branches)
}

func (m Menu) jsonType(f field) string {
	switch kind := f.kind(); {
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.String:
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Int, f.unit == "pixel", f.unit == "place" && !m.Fractional:
		return "integer"
	}
	return "number"
}

// Guide describes the actions for the prompt, one a line. It is enough for a model that never
// sees the schema.
func (m Menu) Guide() string {
	var guide strings.Builder
	guide.WriteString(`Each action is {"type":NAME, ...its fields}.`)
	if m.MaxActions > 0 {
		fmt.Fprintf(&guide, " At most %d a turn.", m.MaxActions)
	}
	guide.WriteString("\n")
	for _, d := range m.offered() {
		words := []string{d.name}
		for _, f := range m.fields(d) {
			if !f.isExplainedOnce() {
				words = append(words, f.signature())
			}
		}
		fmt.Fprintf(&guide, "%s: %s\n", strings.Join(words, " "), d.help)
	}
	fmt.Fprintf(&guide, "on, within: for an action with a point. on is %s. within is %s. "+
		"With x,y null they find the one such target at that moment, even one that an earlier action of the turn brings up; never for an %s action\n",
		onHelp, withinHelp, Irreversible)
	fmt.Fprintf(&guide, "effect: %s (sends a form)|%s (pays, deletes, cannot be undone)\n",
		NoEffect+"|"+Submit, Irreversible)
	fmt.Fprintf(&guide, "keys: %s", m.Keys)
	if m.Marks {
		guide.WriteString("\nmark: in place of a point, give a numbered box's number as mark, with x,y null; else 0")
	}
	if len(m.Files) > 0 && !m.Rows {
		fmt.Fprintf(&guide, "\nfile: one of %s", quotedList(m.Files))
	}
	for _, own := range m.Own {
		fmt.Fprintf(&guide, "\ncall %q: %s. Its input: %s", own.Name, strings.TrimSuffix(own.Help, "."), own.Input.Strict())
	}
	if m.Data != nil {
		fmt.Fprintf(&guide, "\ndone's data: null if the task failed, else as in this schema: %s", m.Data)
	}
	return guide.String()
}

const (
	onHelp     = `the target's own words as shown (a field's label), or "" if it has none`
	withinHelp = `the name of its row, card or section, such as the one that the task gives and not an id or a time, or ""`
)

// isExplainedOnce reports whether a field belongs to every action with a point, and so to no line of the guide.
func (f field) isExplainedOnce() bool {
	return slices.Contains([]string{"mark", "on", "within"}, f.name)
}

// signature is the field's name, with its values where the name does not tell them.
func (f field) signature() string {
	values := strings.Join(f.choices, "|")
	switch kind := f.kind(); {
	case f.typ == effectType, f.typ == dataType:
		return f.name
	case f.typ == boxesType:
		values = "[{x,y,w,h}]"
	case f.typ == strokeType:
		values = "[[x,y]]"
	case f.typ == textsType && values == "":
		values = "[text]"
	case f.typ == textsType:
		values = "[" + values + "]"
	case kind == reflect.Bool:
		values = "bool"
	case kind == reflect.Int:
		values = f.span()
	case kind == reflect.String && f.nullable():
		values = "or null"
	}
	if values == "" {
		return f.name
	}
	return f.name + "(" + values + ")"
}
