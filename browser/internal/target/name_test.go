package target

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

// rowOf makes a record of texts. One that begins with = is its neighbours' too, and "Column:" heads one.
func rowOf(texts ...string) record {
	r := record{Kind: "row", Sure: true}
	for _, text := range texts {
		var p phrase
		if p.Text, p.Common = strings.CutPrefix(text, "="); strings.Contains(p.Text, ": ") {
			p.Column, p.Text, _ = strings.Cut(p.Text, ": ")
		}
		r.Phrases = append(r.Phrases, p)
	}
	return r
}

func TestARowIsNamedByWhatIdentifiesIt(t *testing.T) {
	vars := action.Variables{"name": "Ann Lee", "n": "7", "Order": "SO-100"}
	for _, c := range []struct {
		row                record
		task, within, want string
	}{
		{rowOf("id: qqvyssowvjagu", "k3x9z0ab", "2027-01-03 10:15", "12.50", "Teapot"), "", "", "Teapot"},
		{rowOf("edit", "1042", "=Active", "Teapot"), "edit the first active product", "", "Teapot"},
		{rowOf("1042", "Teapot"), "cancel order 1042", "", "1042"},
		{rowOf("Teapot", "12.50"), "change the Teapot's price from 12.50", "", "Teapot"},
		{rowOf("Teapot", "Berlin"), "", "berlin", "Berlin"},
		{rowOf("#1042", "Teapot"), "", "#1042", "Teapot"},
		{rowOf("Berlin", "Ann", "Lee"), "", "", "{{name}}"},
		{rowOf("Teapot", "7"), "", "", "{{n}}"},
		{rowOf("Berlin", "Order SO-100"), "", "", "Order {{Order}}"},
		{rowOf("Backup of Jan 3, 2027, 1:36 AM"), "", "", "Backup of …"},
		{rowOf("10:30", "11:00"), "book the slot at 10:30", "10:30", "10:30"},
		{rowOf("k2397x9z77", "Product 2397"), "", "", "Product 2397"},
		{rowOf("2027-01-03", "1042"), "", "", "1042"},
	} {
		n := namer{said: action.Naming{Within: c.within}, vars: vars, task: c.task}
		got := n.scope(control{Role: action.ButtonRole, Record: c.row}).Words
		if !c.row.holds([]string{vars.Fill(got)}) || got != c.want {
			t.Errorf("%q for %q within %q is named %q, want %q", c.row.texts(), c.task, c.within, got, c.want)
		}
	}
}

func TestWordsMatchOnlyTheWholeOfAText(t *testing.T) {
	vars := action.Variables{"file": "report"}
	for _, c := range []struct {
		words string
		parts []string
		fits  bool
	}{
		{"Email", []string{"EMAIL *"}, true},
		{"Email", []string{"Email (required):"}, true},
		{"Issues", []string{"Issues", "14"}, true},
		{"Open", []string{"3 Open"}, true},
		{"All", []string{"All (12)"}, true},
		{"Drafts", []string{"Draft", "(1)"}, true},
		{"Drafts", []string{"Draft"}, false},
		{"{{file}}", []string{"report (2)"}, false},
		{"SO-100", []string{"SO-1001"}, false},
		{"Blue mug", []string{"Blue mug XL"}, false},
		{"C", []string{"C++"}, false},
		{"Pay", []string{"Pay 18.50"}, false},
	} {
		link := control{Role: action.LinkRole, Parts: c.parts}.cleaned(vars.Fill)
		if fits := want(action.Target{Role: action.LinkRole, Words: c.words}, vars.Fill).fitOf(link) != noFit; fits != c.fits {
			t.Errorf("%q fits %q: %t", c.words, c.parts, fits)
		}
	}
}

func TestOnlyAPlainDisagreementRefusesAPoint(t *testing.T) {
	edit := control{Role: action.LinkRole, Parts: []string{"Edit"}, Record: rowOf("SO-1001", "Ann Lee", "=Open", "Müller & Söhne")}
	email := control{Role: action.FieldRole, Parts: []string{"E-mail address"}, Hints: []string{"you@example.org"}}
	search := control{Role: action.FieldRole, Labels: []string{"editor"}}
	for _, c := range []struct {
		at               control
		on, within, want string
	}{
		{edit, "edit link", "Lee, Ann", ""},
		{edit, "Edit", "Muller & Sohne", ""},
		{edit, "Edit", "Order SO-1001 of Ann", ""},
		{edit, "Edit", "SO-10…", ""},
		{edit, "Edit", "Orders", ""},
		{edit, "Edit", "first row", ""},
		{edit, "Edit", "SO-100", "within"},
		{edit, "Edit", "Bob Ray", "within"},
		{edit, "Edit", "Bob Ray row", "within"},
		{edit, "Delete", "Ann Lee", "on"},
		{email, "Email address *", "Sign in", ""},
		{email, "Email", "", ""},
		{email, "you@example.org", "", ""},
		{email, "Phone", "", "on"},
		{search, "Search term or filter", "", ""},
	} {
		if got := disagreement(c.at, action.Naming{On: c.on, Within: c.within}, nil); got != c.want {
			t.Errorf("on %q within %q at %q: %q, want %q", c.on, c.within, c.at.name(), got, c.want)
		}
	}
}
