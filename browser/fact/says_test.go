package fact_test

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
)

// saying is a scene whose lines are parted by |. One that begins with ! is red, with ~ behind a dialog, and with = a field's value.
func saying(lines string) fact.Scene {
	var all []place.Line
	for text := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '|' }) {
		line := place.Line{Text: strings.TrimLeft(text, "!~="), IsError: text[0] == '!', Dimmed: text[0] == '~'}
		if text[0] == '=' {
			line.Kind = place.Field
		}
		all = append(all, line)
	}
	return fact.Scene{Page: place.NewPage([]place.Block{{}}, all)}
}

func TestAnUnseenEndIsTakenOnlyOnNewWordsThatSaySo(t *testing.T) {
	for _, c := range []struct{ before, after, expected, doubt string }{
		{"Form", "Form|Changes saved.", "saved", ""},
		{"Ann|=Ann", "Ann|Ann", "Ann", ""},
		{"List", "List|Invoice 7|!Overdue", "Invoice 7", ""},
		{"Form|!Name must be given", "Form|!Name must be given|Saved", "saved", ""},
		{"Form", "Form|Do not disturb is on", "Do not disturb", ""},
		{"Account", "Account|!Disabled|Account disabled.", "disabled", ""},
		{"Form", "List", "", ""},
		{"Form", "Form", "saved", "do not show"},
		{"Form", "Form|Unsaved changes", "saved", "do not show"},
		{"Form", "Form|=Ann", "Ann", "do not show"},
		{"Order 100", "Order 1001", "Order 100", "do not show"},
		{"Saved searches", "Saved searches", "saved", "shown before"},
		{"", "Saved", "saved", "shown before"},
		{"Form", "Form|It could not be saved", "saved", "refusal"},
		{"Form", "Form|Ann already exists", "Ann", "refusal"},
		{"Form", "Form|Delete Ann?", "Ann", "question"},
		{"Form", "Form|!Ann", "Ann", "refusal"},
		{"Form", "Form|Saved|!Choose a later date", "saved", "error"},
		{"Form", "Form|!Required", "", "error"},
		{"Form|!Please correct the error below", "Form|Saved|!Please correct the error below", "saved", "error"},
		{"~List|Void it?", "~List|Void it?|Invoice voided", "voided", ""},
		{"~List|Void it?", "~List|Voided for good. Are you sure", "voided", "dialog"},
		{"~List|Edit", "~List|Edit", "", "dialog"},
		{"List", "~List|All of it is deleted for good", "deleted", "dialog"},
	} {
		if got := fact.Doubt(saying(c.before), saying(c.after), c.expected); !strings.Contains(got, c.doubt) || (got == "") != (c.doubt == "") {
			t.Errorf("%q after %q, expecting %q: the doubt is %q, want %q", c.after, c.before, c.expected, got, c.doubt)
		}
	}
}

func TestWordsThatADialogHadCoveredAreNotNew(t *testing.T) {
	before := saying("~List|Edit")
	before.Before = []*place.Page{saying("List|Ann").Page}
	if got := fact.Doubt(before, saying("List|Ann"), "Ann"); !strings.Contains(got, "shown before") {
		t.Errorf("the doubt is %q", got)
	}
}
