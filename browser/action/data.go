package action

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	schemaURL      = "fovea:///schema"
	maxSchemaBytes = 1 << 20
	maxCauses      = 5
	maxCauseLength = 200
)

// DataSchema is the user's JSON Schema for a task's structured answer.
type DataSchema struct {
	schema *jsonschema.Schema
	strict json.RawMessage
}

// LoadDataSchema reads a JSON Schema. It loads no other file and no address.
func LoadDataSchema(text []byte) (*DataSchema, error) {
	if len(text) > maxSchemaBytes {
		return nil, errors.New("the schema is over 1 MB; describe only the answer that you need")
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(nil)
	compiler.AssertFormat()
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, fmt.Errorf("the schema cannot be read: %w", err)
	}
	schema, err := compiler.Compile(schemaURL)
	var outside *jsonschema.LoadURLError
	var invalid *jsonschema.SchemaValidationError
	switch {
	case errors.As(err, &outside):
		return nil, fmt.Errorf("the schema refers to %q, which is not loaded; copy it into $defs",
			strings.TrimPrefix(outside.URL, "fovea:///"))
	case errors.As(err, &invalid):
		return nil, fmt.Errorf("the schema is not a valid JSON Schema: %s", causes(invalid.Err))
	case err != nil:
		return nil, fmt.Errorf("the schema is not a valid JSON Schema: %s", strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
	return &DataSchema{schema, strictForm(schema, text)}, nil
}

// Strict returns the schema in a form that strict structured output accepts, for [Menu.Data].
// Every property is required, an optional one is nullable, and so is the whole, since a failed
// task has no data. What strict mode cannot state, such as a pattern, is left to Check.
func (s *DataSchema) Strict() json.RawMessage { return s.strict }

// Check turns data given in the strict form back into the user's form, and validates it
// against the user's schema. An error is worded for the model.
func (s *DataSchema) Check(data json.RawMessage) (json.RawMessage, error) {
	if len(data) == 0 {
		data = null
	}
	compact := jsontext.Value(bytes.Clone(data))
	if err := compact.Compact(jsontext.AllowDuplicateNames(false)); err != nil {
		return nil, fmt.Errorf("data is not JSON: %w", err)
	}
	root := shapeOf(s.schema)
	data = root.restore(json.RawMessage(compact))
	if inner, isPacked := unpack(data); isPacked && !root.accepts(data) && strings.ContainsRune("{[", rune(inner[0])) {
		data = root.restore(inner) // It came as Menu.SimplerSchema asks.
	}
	if err := validate(s.schema, data); err != nil {
		return nil, fmt.Errorf("data does not fit the schema: %s", causes(err))
	}
	return data, nil
}

func validate(schema *jsonschema.Schema, data json.RawMessage) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// causes gives the first few innermost causes of a failed validation, on one line.
func causes(err error) string {
	var root *jsonschema.ValidationError
	if !errors.As(err, &root) {
		return err.Error()
	}
	var found []string
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		if len(e.Causes) == 0 && len(found) < maxCauses {
			found = append(found, fmt.Sprintf("%.*s", maxCauseLength, strings.TrimPrefix(e.Error(), "at '': ")))
		}
		for _, cause := range e.Causes {
			visit(cause)
		}
	}
	visit(root)
	return strings.Join(found, "; ")
}

// restore undoes the strict form: it drops the nulls that stand for absent properties, and
// unpacks the objects that had to travel as text. Anything else is left for validation.
func (s shape) restore(data json.RawMessage) json.RawMessage {
	if branches := s.branches(); branches != nil {
		for _, branch := range branches {
			if restored := branch.restore(data); branch.accepts(restored) {
				return restored
			}
		}
		return branches[0].restore(data)
	}
	var items []json.RawMessage
	switch kind := jsontext.Value(data).Kind(); {
	case kind == '[' && json.Unmarshal(data, &items) == nil:
		for i := range items {
			items[i] = s.item(i).restore(items[i])
		}
		return array(items)
	case kind == '"' && s.freeForm() && !s.accepts(data):
		if inner, isPacked := unpack(data); isPacked {
			return inner
		}
	}
	members, err := parseObject(data)
	if err != nil {
		return data
	}
	var kept object
	for _, m := range members {
		property := s.property(m.name)
		if !isNull(m.value) || s.requires(m.name) || property.accepts(null) {
			kept = append(kept, member{m.name, property.restore(m.value)})
		}
	}
	return kept.raw()
}

// unpack returns the JSON that a string holds.
func unpack(data json.RawMessage) (json.RawMessage, bool) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return nil, false
	}
	inner := jsontext.Value(text)
	isJSON := inner.IsValid() && inner.Compact() == nil
	return json.RawMessage(inner), isJSON
}
