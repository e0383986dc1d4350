package fill

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestAValueIsBoundUnaskedOnlyWhereItCannotBeACoincidence(t *testing.T) {
	rows := &sheet.Sheet{Columns: []string{"Name", "Home", "Work", "Born", "Joined", "Floor", "Fee", "Paid", "news_letter", "Tags"}}
	for _, cells := range []string{"Ann Lee|Oslo|Oslo|1990-03-03|2020-11-25|1|1234.5|yes|yes|Red; Blue", "Bo van Ek|Rome|Bern|1985-01-14|2021-02-01|7|20|no|yes|Blue", "Cy Ng|Riga|Riga|1970-05-06|2022-03-04|3|5|no|no|"} {
		rows.Rows = append(rows.Rows, sheet.Row{Cells: strings.Split(cells, "|")})
	}
	source, err := binding.For(rows, nil)
	if err != nil {
		t.Fatal(err)
	}
	const asks = "?"
	tick := func(label string) binding.Entry { return binding.Entry{Text: label, IsTick: true, Checked: true} }
	for _, test := range []struct {
		field string
		entry binding.Entry
		want  string
	}{
		{"Customer", binding.Entry{Text: "Ann Lee"}, "{{Name}}"},
		{"Country", binding.Entry{Text: "Norway"}, ""},
		{"City", binding.Entry{Text: "Oslo"}, asks},
		{"Work:", binding.Entry{Text: "Oslo"}, "{{Work}}"},
		{"Home", binding.Entry{Text: "Ann Lee"}, asks},
		{"Since", binding.Entry{Text: "25.11.2020"}, "{{Joined|date DD.MM.YYYY}}"},
		{"Born", binding.Entry{Text: "03/03/1990"}, asks},
		{"Quantity", binding.Entry{Text: "1"}, asks},
		{"Floor number", binding.Entry{Text: "1"}, "{{Floor}}"},
		{"Price", binding.Entry{Text: "1234,50"}, "{{Fee|number 1234,56}}"},
		{"First name", binding.Entry{Text: "Ann"}, "{{Name|part 1}}"},
		{"Last name", binding.Entry{Text: "Lee"}, asks},
		{"I agree", tick("I agree"), asks},
		{"Newsletter", tick("Newsletter"), "{{news_letter}}"},
		{"Red", tick("Red"), asks},
	} {
		ways, got := source.Explain(rows.Rows[0], test.entry), asks
		if way, isSure := likeliest(ways, test.field, rows.Columns, nil); isSure {
			got = append(ways, binding.Explanation{})[way].Text
		}
		if got != test.want {
			t.Errorf("%q in %s came to %q, want %q", test.entry.Text, test.field, got, test.want)
		}
	}
}
