package action

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An object is a JSON object that keeps its keys in order, as replies follow their schema's.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

var null = json.RawMessage("null")

func isNull(value json.RawMessage) bool { return len(value) == 0 || bytes.Equal(value, null) }

func parseObject(text json.RawMessage) (object, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	var o object
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		o = append(o, member{name, bytes.Clone(value)})
	}
	return o, nil
}

// get returns nil for a missing key.
func (o object) get(name string) json.RawMessage {
	for _, m := range o {
		if m.name == name {
			return m.value
		}
	}
	return nil
}

func (o object) with(name string, value json.RawMessage) object {
	return append(slices.Clip(o), member{name, value})
}

func (o object) without(name string) object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return m.name == name })
}

func (o object) raw() json.RawMessage {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(append(text, quoted(m.name)...), ':'), m.value...)
	}
	return append(text, '}')
}

func array(items []json.RawMessage) json.RawMessage {
	text := []byte{'['}
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, item...)
	}
	return append(text, ']')
}

func quoted(text string) json.RawMessage {
	// The only error reports invalid UTF-8, which has been replaced.
	value, _ := jsontext.AppendQuote(nil, text)
	return value
}

func quotedList(texts []string) json.RawMessage {
	items := make([]json.RawMessage, len(texts))
	for i, text := range texts {
		items[i] = quoted(text)
	}
	return array(items)
}

// ofType starts a schema.
func ofType(name string) object { return object{{"type", quoted(name)}} }

func anyOf(branches []json.RawMessage) object { return object{{"anyOf", array(branches)}} }

// closedObject is the schema of an object with exactly these properties, as strict mode wants.
func closedObject(properties object) object {
	names := make([]string, len(properties))
	for i, p := range properties {
		names[i] = p.name
	}
	return ofType("object").
		with("properties", properties.raw()).
		with("required", quotedList(names)).
		with("additionalProperties", json.RawMessage("false"))
}
