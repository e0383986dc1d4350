package action

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A strictWriter writes shapes as schemas that strict mode accepts.
type strictWriter struct {
	// offsets gives the place of each JSON pointer in the user's text, to keep their order.
	offsets map[string]int64
	// defined gives each referred shape's index in definitions.
	defined     map[string]int
	definitions object
}

func strictForm(schema *jsonschema.Schema, source []byte) json.RawMessage {
	w := strictWriter{offsets: map[string]int64{}, defined: map[string]int{}}
	decoder := jsontext.NewDecoder(bytes.NewReader(source), jsontext.AllowDuplicateNames(true))
	for _, err := decoder.ReadToken(); err == nil; _, err = decoder.ReadToken() {
		w.offsets[string(decoder.StackPointer())] = decoder.InputOffset()
	}
	root := w.schema(shapeOf(schema), true)
	if w.definitions != nil {
		root = root.with("$defs", w.definitions.raw())
	}
	return root.raw()
}

func (w *strictWriter) schema(s shape, nullable bool) object {
	choices := w.choices(s)
	if nullable {
		choices = append(choices, ofType("null"))
	}
	schema := union(choices)
	// Strict mode allows nothing beside a $ref.
	if text := s.description(); text != "" && schema.get("$ref") == nil && schema.get("description") == nil {
		schema = schema.with("description", quoted(text))
	}
	return schema
}

// description also tells of a format or a pattern, which not every endpoint takes as a keyword.
func (s shape) description() string {
	var own, format, pattern string
	for _, part := range s.parts {
		own = cmp.Or(own, part.Description)
		if part.Format != nil {
			format = " (JSON Schema format " + part.Format.Name + ")"
		}
		if part.Pattern != nil {
			pattern = " (matching " + part.Pattern.String() + ")"
		}
	}
	return strings.TrimSpace(own + format + pattern)
}

// union joins schemas.
func union(choices []object) object {
	var branches []json.RawMessage
	for _, choice := range choices {
		text := choice.raw()
		if !slices.ContainsFunc(branches, func(branch json.RawMessage) bool { return bytes.Equal(branch, text) }) {
			branches = append(branches, text)
		}
	}
	if len(branches) == 1 {
		return choices[0]
	}
	return anyOf(branches)
}

// choices returns the schemas that a value of the shape may take, each of one type.
func (w *strictWriter) choices(s shape) []object {
	if s.referred {
		return []object{w.reference(s)}
	}
	var choices []object
	if branches := s.branches(); branches != nil {
		for _, branch := range branches {
			choices = append(choices, w.choices(branch)...)
		}
		return choices
	}
	if choices = enumerations(s.values()); choices != nil {
		return choices
	}
	for _, name := range s.types() {
		switch name {
		case "object":
			choices = append(choices, w.object(s))
		case "array":
			choices = append(choices, w.array(s))
		default:
			choices = append(choices, ofType(name))
		}
	}
	return choices
}

func (w *strictWriter) reference(s shape) object {
	var locations []string
	for _, part := range s.parts {
		if !bareReference(part) {
			locations = append(locations, part.Location)
		}
	}
	key := fmt.Sprint(s.chosen, locations)
	i, known := w.defined[key]
	if !known {
		i = len(w.definitions)
		w.defined[key] = i
		w.definitions = append(w.definitions, member{name: fmt.Sprint("data", i+1)})
		s.referred = false
		schema := w.schema(s, false)
		w.definitions[i].value = schema.raw()
	}
	return object{{"$ref", quoted("#/$defs/" + w.definitions[i].name)}}
}

// bareReference reports whether a schema adds nothing to the strict form of the one that it
// refers to, so that the two can share a definition.
func bareReference(s *jsonschema.Schema) bool {
	leading, rest := itemSchemas(s)
	return s.Ref != nil && s.Types == nil && s.Enum == nil && s.Const == nil && rest == nil &&
		len(leading)+len(s.Properties)+len(s.Required)+len(s.AnyOf)+len(s.OneOf) == 0
}

// enumerations groups an enum's plain values by type, since strict mode wants one beside it.
func enumerations(values []json.RawMessage) []object {
	typeOf := map[jsontext.Kind]string{'"': "string", '0': "number", 't': "boolean", 'f': "boolean", 'n': "null"}
	groups := map[string][]json.RawMessage{}
	for _, value := range values {
		name := typeOf[jsontext.Value(value).Kind()]
		groups[name] = append(groups[name], value)
	}
	var choices []object
	for _, name := range []string{"string", "number", "boolean"} {
		if groups[name] != nil {
			choices = append(choices, ofType(name).with("enum", array(groups[name])))
		}
	}
	if groups["null"] != nil {
		choices = append(choices, ofType("null"))
	}
	return choices
}

func (w *strictWriter) object(s shape) object {
	if s.freeForm() {
		return ofType("string").with("description", quoted("a JSON object, written as text"))
	}
	names := s.names()
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(w.offset(s.property(a)), w.offset(s.property(b))) })
	var properties object
	for _, name := range names {
		if property := s.property(name); !property.forbidden() {
			properties = append(properties, member{name, w.schema(property, !s.requires(name)).raw()})
		}
	}
	return closedObject(properties)
}

func (w *strictWriter) offset(s shape) int64 {
	if len(s.parts) == 0 {
		return 0
	}
	_, fragment, _ := strings.Cut(s.parts[0].Location, "#")
	pointer, _ := url.PathUnescape(fragment) // The compiler escaped it.
	return w.offsets[pointer]
}

// array lets each item of a tuple take the form of any, as strict mode has no tuples.
func (w *strictWriter) array(s shape) object {
	length := s.tupleLength()
	rest := s.item(length)
	if length == 0 {
		return ofType("array").with("items", w.schema(rest, false).raw())
	}
	var choices []object
	for i := range length {
		choices = append(choices, w.choices(s.item(i))...)
	}
	if len(rest.parts) > 0 && !rest.forbidden() {
		choices = append(choices, w.choices(rest)...)
	}
	return ofType("array").with("items", union(choices).raw())
}
