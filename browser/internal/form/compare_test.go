package form

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

func TestCompareGradesWhatAFieldMadeOfAText(t *testing.T) {
	for grade, pairs := range map[Grade][][2]string{
		Exact: {{"", ""}, {"Ann Lee", "Ann\u00a0Lee"}, {"a\nb\n", "a\nb"}},
		Formatted: {
			{"5551234567", "(555) 123-4567"}, {"555-123-4567", "(555) 123 4567"}, {"555.123.4567", "555-123-4567"}, {"1234.5", "$1,234.50"},
			{"1234", "1,234"}, {"1234,5", "1.234,50 €"}, {"-5", "-$5.00"}, {".5", "0.50"}, {"1.50", "1.5"}, {"1/2/2024", "01.02.2024"},
			{"01022024", "01/02/2024"}, {"DE89 3704 0044", "DE8937040044"}, {" Ann  Lee", "Ann\u00a0Lee"}, {"12345678901", "123.456.789-01"},
		},
		Reshaped: {{"Ada", "ADA"}, {"O'Brien", "OBrien"}, {"Ann Lee", "AnnLee"}, {"a.b@c.org", "ab@c.org"}, {"+41 79 123", "41 79 123"}},
		Extended: {{"Ada", "oldAda"}, {"", "0"}, {"5551234567", "+1 (555) 123-4567"}, {"1.5", "1.5 kg"}},
		Altered: {
			{"1.50", "150"}, {"-5", "5"}, {"5", "-5"}, {"1234", "12.34"}, {"1234", "1.234"}, {"12.5", "125"}, {"1.234", "1234"}, {"€5", "$5"},
			{"1/12/2024", "11/22/024"}, {"2024-03-04", "20/24/0304"}, {"1.5 KG", "15 KG"}, {"-5 KG", "5 KG"}, {"5", "(5)"}, {"15 kg", "1.5 kg"},
			{"at 1.50 each", "at 150 each"}, {"1.50", "150 EUR"},
		},
		Cut:       {{"Hello!", "Hello"}, {"AB-123", "AB-1"}},
		Emptied:   {{"Ada", ""}, {"...", ""}},
		Different: {{"2.675", "2.68"}, {"007", "7"}, {"03/04/2024", "04/03/2024"}, {"Zoë", "Zoe"}},
	} {
		for _, pair := range pairs {
			if got := Compare(pair[0], pair[1], "."); got != grade {
				t.Errorf("Compare(%q, %q) = %d, want %d", pair[0], pair[1], got, grade)
			}
		}
	}
	if Compare("1234", "1.234", ",") != Formatted || Compare("1234", "1,234", ",") != Altered {
		t.Error("the page's decimal mark does not decide")
	}
}

func TestWhatASubmitLeavesToBeHeld(t *testing.T) {
	text, blank := holding{Contents: Contents{Value: "Ada"}}, holding{Blank: true}
	for name, c := range map[string]struct {
		isData     bool
		name, file holding
		want       []Kind
	}{
		"the form came back without its file":   {false, text, blank, []Kind{Text, File}},
		"a blank form is for the next record":   {false, blank, blank, nil},
		"data came back without its file":       {true, text, blank, []Kind{Text, File}},
		"a blank form has accepted its data":    {true, blank, blank, nil},
		"a blank form with an error has not":    {true, holding{Blank: true, Errors: true}, holding{Errors: true}, []Kind{Text, File}},
		"a form that has gone has nothing left": {true, holding{Contents: Contents{Value: "Ada", Gone: true}}, holding{Contents: Contents{Gone: true}}, nil},
	} {
		sent := func(kind Kind, want string) *Entry {
			return &Entry{Value: Value{Field: &page.Element{Frame: &page.Frame{}}, Kind: kind, IsData: c.isData}, mark: mark{Want: want}, isSent: true}
		}
		entries := []*Entry{sent(Text, "Ada"), sent(File, "scan.txt")}
		var got []Kind
		for _, e := range afterSubmit(entries, map[*Entry]holding{entries[0]: c.name, entries[1]: c.file}) {
			got = append(got, e.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v are left, want %v", name, got, c.want)
		}
	}
}
