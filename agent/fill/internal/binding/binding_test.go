package binding_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func table(columns []string, rows ...[]string) *sheet.Sheet {
	s := &sheet.Sheet{Columns: columns}
	for _, cells := range rows {
		s.Rows = append(s.Rows, sheet.Row{Cells: cells})
	}
	return s
}

// column makes a sheet whose only column is C.
func column(cells ...string) *sheet.Sheet {
	return table([]string{"C"}, slices.Collect(slices.Chunk(cells, 1))...)
}

func parse(s *sheet.Sheet, text string) (binding.Template, error) {
	source, err := binding.For(s, []string{"PASSWORD"})
	if err != nil {
		return binding.Template{}, err
	}
	return source.Parse(text)
}

// expand returns the values of the first row.
func expand(s *sheet.Sheet, text string) ([]string, error) {
	template, err := parse(s, text)
	if err != nil {
		return nil, err
	}
	return template.Values(s.Rows[0])
}

func want(t *testing.T, s *sheet.Sheet, text string, values ...string) {
	t.Helper()
	if got, err := expand(s, text); err != nil || !slices.Equal(got, values) {
		t.Errorf("%s of %q: got %q, %v; want %q", text, s.Rows[0].Cells, got, err, values)
	}
}

func wantError(t *testing.T, s *sheet.Sheet, text, words string) {
	t.Helper()
	if got, err := expand(s, text); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%s of %q: got %q, %v; want an error with %q", text, s.Rows[0].Cells, got, err, words)
	}
}

func TestBindingsMixWithText(t *testing.T) {
	s := table([]string{"First name", "Title", "id", "ID", "Note"}, []string{"Ann", "", "1", "2", "{{id}}"})
	want(t, s, "plain", "plain")
	want(t, s, "Dear {{ firstname }} ({{id}}/{{ID}})", "Dear Ann (1/2)")
	want(t, s, "{{Title}} {{First name}}", "Ann")
	want(t, s, "Dear {{Title}}")
	want(t, s, "{{{id}}}", "{1}")
	want(t, s, "{{Note}}", "{{id}}")
	want(t, s, "{{id}}:{{PASSWORD}}", "1:{{PASSWORD}}")
	wantError(t, s, "{{Id}}", "{{id}} or {{ID}}")
	wantError(t, s, "{{Frist name|upper}}", "did you mean {{First name}}")
	wantError(t, s, "{{Telephone}}", "the columns are {{First name}}, {{Title}}")
	wantError(t, s, "{{Title", "closing }}")
}

func TestHasAsksForAWholeItem(t *testing.T) {
	s := column("Dark red; blue, Green")
	want(t, s, "{{C|has Blue}}", "yes")
	want(t, s, "{{C|has red}}", "no")
}

func TestAColumnCannotBeNamedLikeASecret(t *testing.T) {
	wantError(t, table([]string{"Password"}, []string{"x"}), "", "named like the secret PASSWORD")
}

func TestShapes(t *testing.T) {
	for _, c := range [][]string{
		{"2024-03-05", "date DD/MM/YYYY", "05/03/2024"},
		{"2024-03-05", "date MMMM D, YY", "March 5, 24"},
		{"2024-03-05", "date: 'YYYY年M月'", "2024年3月"},
		{"2024-03-05T00:07", "date D MMM [at] h:mm A", "5 Mar at 12:07 AM"},
		{"2024-03-05T09:07:08+01:00", "date YYYY-MM-DDTH:mm:ss", "2024-03-05T9:07:08"},
		{"2:30 pm", "date HH:mm", "14:30"},
		{"1234567.5", "number 1.234,56", "1.234.567,50"},
		{"1.234,5678 €", "number 1234.56", "1234.5678"},
		{"($1,200.00)", "number 1234", "-1200"},
		{"−12,5", "number 1 234,5", "-12,5"},
		{"0,125", "number 1234.5", "0.125"},
		{"12,34,567", "number 1'234", "1'234'567"},
		{"a; b;;c", "each ;", "a", "b", "c"},
		{"Yes", "yesno 1/0", "1"},
		{"false", "yesno On / Off", "Off"},
		{"a|b", "each ||upper", "A", "B"},
		{"a b\nc", "each newline", "a b", "c"},
		{"1,5;2", "each ;|number 1234.56", "1.50", "2.00"},
		{"Ann  Mary Lee", "part 2", "Mary"},
		{"Ann Mary Lee", "part last | upper", "LEE"},
		{"Ann Mary Lee", "rest", "Mary Lee"},
		{"Lee, Ann, Dr", "part rest ,", "Ann, Dr"},
		{"a,,c", "part 3 ,", "c"},
		{"Cher", "part last"},
		{"Cher", "part 2"},
		{"ÄB", "lower", "äb"},
		{"+49 (030) 12-3", "digits", "49030123"},
	} {
		want(t, column(c[0]), "{{C|"+c[1]+"}}", c[2:]...)
	}
}

func TestAShapeThatCannotWorkIsAnError(t *testing.T) {
	for _, c := range [][3]string{
		{"2024-02-30", "date DD/MM/YYYY", "not a date"},
		{"2024-03-05", "date HH:mm", "no time of day"},
		{"2024-03-05", "date DD/mm/YYYY", "MM is the month"},
		{"2024-03-05T10:30", "date HH:MM", "MM is the month"},
		{"2024-03-05", "date dd/MM/yyyy", "means nothing"},
		{"2024-03-05", "date", "needs a pattern"},
		{"1.5", "number 1234", "nothing is rounded"},
		{"5k", "number 1234", "not a number"},
		{"1.2.3", "number 1234.5", "not a number"},
		{"1", "number #,##0", "as the form wants it"},
		{"a", "each", "separator"},
		{"a", "each ;|each ,", "only once"},
		{"a", "part 0", "from 1"},
		{"none", "digits", "no digits"},
		{"a", "title", "no shape"},
	} {
		wantError(t, column(c[0]), "{{C|"+c[1]+"}}", c[2])
	}
}

func TestTheColumnMustShowWhatACommaMeans(t *testing.T) {
	const text = "{{C|number 1234.5}}"
	want(t, column("1,234", "2.5"), text, "1234.0")
	want(t, column("1,234", "2,5"), text, "1.234")
	wantError(t, column("7", "1,234"), text, `"1,234" could have`)
	wantError(t, column("1,234", "2,5", "2.5"), text, `"1,234" could have`)
	wantError(t, column("$5", "€5"), text, "mixes $ and €")
}

func TestATemplateTellsWhatItTakes(t *testing.T) {
	s := table([]string{"Day", "Start", "Phone", "Code"}, []string{"2024-03-05", "2024-03-05T10:30", "1-2", "A1"})
	for text, whole := range map[string]bool{
		"{{Day}}": true, "{{Day|date D.M.YY}}": true, "{{Day|date YYYY}}": false, "{{Day|part 1 -}}": false, "{{Day|each -}}": true,
		"{{Start|date D.M.YYYY}}": false, "{{Start|date D.M.YYYY h:mm A}}": true, "{{Phone|digits}}": true, "{{Code|digits}}": false,
	} {
		template, err := parse(s, "<"+text+">")
		if columns := template.Columns(); err != nil || len(columns) != 1 || template.Whole(columns[0]) != whole || template.Literal() != "<>" {
			t.Errorf("%s: got columns %v, literal %q, %v; want whole to be %t", text, columns, template.Literal(), err, whole)
		}
	}
}

func TestEveryExampleInTheGuideParses(t *testing.T) {
	examples := regexp.MustCompile(`\{\{([^|}]+)[^}]*\}\}`).FindAllStringSubmatch(binding.Guide, -1)
	if len(examples) < 10 {
		t.Fatalf("found only %q", examples)
	}
	for _, example := range examples {
		want(t, table([]string{example[1]}, []string{""}), example[0])
	}
}

func TestCheckedKnowsYesAndNoAndNothingElse(t *testing.T) {
	for value, ticked := range map[string]bool{"Yes": true, "x": true, "1": true, "TRUE": true, "ja": true, "no": false, "0": false, "Nein": false, "": false} {
		if got, err := binding.Checked(value); got != ticked || err != nil {
			t.Errorf("%q: got %t, %v", value, got, err)
		}
	}
	if _, err := binding.Checked("maybe"); err == nil {
		t.Error("maybe was accepted")
	}
}

func TestAnyNameBindsAndAnyCellComesThroughUntouched(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "B", "|", "|upper", "{{", "}}", "}", "é", "a b", "{{a}}", `\`}
	text := func() (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		s := table([]string{text(), text() + "2"}, []string{text(), text()})
		want(t, s, "<{{"+s.Columns[0]+"}} & {{"+s.Columns[1]+"}}>", "<"+strings.Join(s.Rows[0].Cells, " & ")+">")
	}
}

func TestANumberKeepsItsDigitsThroughAnyPattern(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	patterns := []string{"1,234.56", "1.234,56", "1 234,5", "1'234.5678", "1234,5"}
	for range 1000 {
		number := fmt.Sprintf("%d.%d%d", random.Int64()>>random.IntN(63)*int64(1-2*random.IntN(2)), random.IntN(1000), 1+random.IntN(9))
		shaped := "{{C|number " + patterns[random.IntN(len(patterns))] + "}}"
		there, err := expand(column(number, "0.5"), shaped)
		if err != nil {
			t.Fatal(err)
		}
		half, err := expand(column("0.5"), shaped)
		if err != nil {
			t.Fatal(err)
		}
		want(t, column(there[0], half[0]), "{{C|number 1234.5}}", number)
	}
}

func TestADatePatternAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		at := time.Unix(random.Int64N(6e9)-2e9, 0).UTC()
		s := column(at.Format("2006-01-02T15:04:05"))
		want(t, s, "{{C|date DD.MM.YYYY HH:mm:ss}}", at.Format("02.01.2006 15:04:05"))
		want(t, s, "{{C|date MMM D, YY hh:mm a}}", at.Format("Jan 2, 06 03:04 pm"))
	}
}
