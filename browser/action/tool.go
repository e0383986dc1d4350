package action

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Tool is a browser action, offered to a caller that does its own thinking.
type Tool struct {
	Name, Description string
	// Schema describes the arguments. Those that have a default are optional.
	Schema json.RawMessage
	// ReadOnly means that the page stays as it is. Destructive means that something may be sent
	// or lost, which holds for any action that presses or leaves a page.
	ReadOnly, Destructive bool
}

func (m Menu) callable() []declaration {
	return slices.DeleteFunc(m.offered(), func(d declaration) bool {
		return d.traits&InLoop != 0 && d.name != Call{}.Type() || d.name == tap{}.Type()
	})
}

// Tools lists the menu's browser actions.
func (m Menu) Tools() []Tool {
	var tools []Tool
	for _, d := range m.callable() {
		var properties object
		var required []string
		for _, f := range m.fields(d) {
			properties = properties.with(f.name, m.argumentSchema(f).raw())
			if !f.optional {
				required = append(required, f.name)
			}
		}
		schema := ofType("object").with("properties", properties.raw()).with("required", quotedList(required)).
			with("additionalProperties", json.RawMessage("false"))
		tools = append(tools, Tool{
			Name: d.name, Description: d.toolHelp, Schema: schema.raw(),
			ReadOnly: d.traits&Looks != 0, Destructive: d.traits&(Looks|Waits|Pointing|SwitchesTab) == 0,
		})
	}
	return tools
}

// argumentSchema names one type only, since many clients cannot take a list of them.
func (m Menu) argumentSchema(f field) object {
	schema := ofType(m.jsonType(f))
	if f.kind() == reflect.Slice {
		list, _ := parseObject(m.fieldSchema(f)) // It is our own.
		return list
	}
	schema = limited(schema, f.choices)
	if isNumber := f.kind() != reflect.String; isNumber && !math.IsInf(f.least, 0) {
		schema = schema.with("minimum", json.RawMessage(decimal(f.least)))
		if !math.IsInf(f.most, 0) {
			schema = schema.with("maximum", json.RawMessage(decimal(f.most)))
		}
	}
	if value := f.defaultJSON(); !isNull(value) {
		schema = schema.with("default", value)
	}
	switch f.name {
	case "effect":
		return schema.with("description", quoted(fmt.Sprintf("%s if it sends a form; %s if it pays, deletes or cannot be undone", Submit, Irreversible)))
	case "keys":
		return schema.with("description", quoted("allowed: "+m.Keys.String()))
	case "on":
		return schema.without("default").with("description", quoted("the target's words, beside or in place of x and y"))
	case "within":
		return schema.without("default").with("description", quoted("its row's or card's words"))
	case "mark":
		return schema.with("description", quoted("a numbered box of the picture, in place of x and y"))
	case "file":
		return limited(schema, m.Files)
	}
	return schema
}

// ParseCall reads the arguments of one of Tools, by the rules of Parse.
func (m Menu) ParseCall(name string, arguments json.RawMessage, screen Screen) (Action, error) {
	callable := m.callable()
	i := slices.IndexFunc(callable, func(d declaration) bool { return d.name == name })
	if i < 0 {
		return nil, fmt.Errorf("there is no tool %s", excerpt(name))
	}
	if len(arguments) > maxReplyBytes {
		return nil, errors.New("the arguments are over 1 MB; send shorter ones")
	}
	var o object
	if !isNull(arguments) {
		var err error
		if o, err = parseObject(arguments); err != nil {
			return nil, fmt.Errorf("the arguments cannot be read: %w", err)
		}
	}
	return reader{menu: m, screen: screen}.action(callable[i], o)
}
