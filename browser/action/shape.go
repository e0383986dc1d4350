package action

import (
	"encoding/json"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A shape is all the schemas that hold for one value, read as one. Strict mode has no allOf
// and nothing beside a $ref or an anyOf, so these must be merged.
type shape struct {
	parts []*jsonschema.Schema
	// chosen counts the unions of parts whose branch has been added to parts.
	chosen int
	// referred is set when the newest parts came through a $ref, as all recursion does.
	referred bool
}

func shapeOf(schemas ...*jsonschema.Schema) shape {
	var s shape
	s.add(schemas...)
	return s
}

func (s *shape) add(schemas ...*jsonschema.Schema) {
	for _, schema := range schemas {
		if schema == nil || slices.Contains(s.parts, schema) {
			continue
		}
		s.parts = append(s.parts, schema)
		s.referred = s.referred || schema.Ref != nil
		s.add(schema.Ref)
		s.add(schema.AllOf...)
	}
}

// branches splits the shape at its next anyOf or oneOf, or is nil if none is left.
func (s shape) branches() []shape {
	var unions [][]*jsonschema.Schema
	for _, part := range s.parts {
		for _, union := range [][]*jsonschema.Schema{part.AnyOf, part.OneOf} {
			if len(union) > 0 {
				unions = append(unions, union)
			}
		}
	}
	if s.chosen == len(unions) {
		return nil
	}
	var branches []shape
	for _, schema := range unions[s.chosen] {
		branch := shape{parts: slices.Clone(s.parts), chosen: s.chosen + 1}
		branch.add(schema)
		branches = append(branches, branch)
	}
	return branches
}

func (s shape) accepts(data json.RawMessage) bool {
	return !slices.ContainsFunc(s.parts, func(part *jsonschema.Schema) bool { return validate(part, data) != nil })
}

// forbidden reports whether the shape is the schema false, which no value fits.
func (s shape) forbidden() bool {
	return slices.ContainsFunc(s.parts, func(part *jsonschema.Schema) bool { return part.Bool != nil && !*part.Bool })
}

// types returns the JSON types that every part allows. Where no part names any, it goes by
// the other keywords.
func (s shape) types() []string {
	var types []string
	for _, part := range s.parts {
		if part.Types == nil {
			continue
		}
		own := part.Types.ToStrings()
		if types == nil {
			types = own
		}
		types = slices.DeleteFunc(types, func(name string) bool {
			return !slices.Contains(own, name) && (name != "integer" || !slices.Contains(own, "number"))
		})
		if len(types) == 0 {
			return own
		}
	}
	switch {
	case types != nil:
		return types
	case len(s.names()) > 0:
		return []string{"object"}
	case s.tupleLength() > 0 || len(s.item(0).parts) > 0:
		return []string{"array"}
	}
	return []string{"string", "number", "boolean", "null"}
}

// values returns the members of the shape's enum or const that fit it, or nil.
func (s shape) values() []json.RawMessage {
	var values []json.RawMessage
	for _, part := range s.parts {
		listed := part.Enum
		if part.Const != nil {
			listed = &jsonschema.Enum{Values: []any{*part.Const}}
		}
		if listed == nil {
			continue
		}
		for _, value := range listed.Values {
			if text, err := json.Marshal(value); err == nil && s.accepts(text) {
				values = append(values, text)
			}
		}
		break
	}
	return values
}

// names returns the properties that the shape declares or requires, sorted.
func (s shape) names() []string {
	var names []string
	for _, part := range s.parts {
		names = append(names, part.Required...)
		for name := range part.Properties {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// freeForm reports whether the shape is an object that names no property, such as a map.
func (s shape) freeForm() bool { return slices.Contains(s.types(), "object") && len(s.names()) == 0 }

func (s shape) requires(name string) bool {
	return slices.ContainsFunc(s.parts, func(part *jsonschema.Schema) bool { return slices.Contains(part.Required, name) })
}

func (s shape) property(name string) shape {
	var property shape
	for _, part := range s.parts {
		property.add(part.Properties[name])
	}
	return property
}

// itemSchemas returns an array's leading schemas and the one for its other items, in any draft.
func itemSchemas(schema *jsonschema.Schema) (leading []*jsonschema.Schema, rest *jsonschema.Schema) {
	switch items := schema.Items.(type) {
	case *jsonschema.Schema:
		return nil, items
	case []*jsonschema.Schema:
		rest, _ = schema.AdditionalItems.(*jsonschema.Schema)
		return items, rest
	}
	return schema.PrefixItems, schema.Items2020
}

func (s shape) tupleLength() int {
	length := 0
	for _, part := range s.parts {
		leading, _ := itemSchemas(part)
		length = max(length, len(leading))
	}
	return length
}

func (s shape) item(i int) shape {
	var item shape
	for _, part := range s.parts {
		if leading, rest := itemSchemas(part); i < len(leading) {
			item.add(leading[i])
		} else {
			item.add(rest)
		}
	}
	return item
}
