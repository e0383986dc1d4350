package action

import (
	"reflect"
	"slices"
	"testing"
)

func TestAnActionsTraitsAgreeWithItsFields(t *testing.T) {
	for _, d := range catalog {
		a := reflect.Zero(d.typ).Interface().(Action)
		_, hasBox := boxOf(a)
		switch {
		case Has(a, Enters) && d.textKind == NoText:
			t.Errorf("%s enters a value, and no field has a text tag", d.name)
		case Has(a, Presses|Pointing) != (d.point != nil):
			t.Errorf("%s must press or point exactly if it has a point", d.name)
		case Has(a, ReadsBox) != hasBox:
			t.Errorf("%s must read a box exactly if it has one", d.name)
		}
	}
}

func TestVariablesStandInTheTextsThatMayHoldThem(t *testing.T) {
	vars := Variables{"item": "blue mug"}
	for _, c := range []struct{ plain, named Action }{
		{Type{Text: "a blue mug"}, Type{Text: "a {{item}}"}},
		{Select{Option: "blue mug"}, Select{Option: "{{item}}"}},
		{Find{Text: "blue mug"}, Find{Text: "{{item}}"}},
		{Dialog{Text: new("blue mug")}, Dialog{Text: new("{{item}}")}},
		{Goto{URL: "/blue%20mug?q=blue+mug"}, Goto{URL: "/{{item|path}}?q={{item|query}}"}},
		{Type{Text: "blue+mug"}, nil},
		{Upload{File: "blue mug"}, nil},
		{Dialog{}, nil},
		{Click{}, nil},
	} {
		used := []string{"item"}
		if c.named == nil {
			c.named, used = c.plain, nil
		}
		named := vars.NameIn(c.plain)
		if !reflect.DeepEqual(named, c.named) || !reflect.DeepEqual(vars.FillIn(named), c.plain) || !slices.Equal(vars.UsedIn(named), used) {
			t.Errorf("%s became %s, and uses %q", Marshal(c.plain), Marshal(named), vars.UsedIn(named))
		}
	}
}
