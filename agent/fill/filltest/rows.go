package filltest

import (
	"encoding/csv"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// Columns are the form's fields, from the top.
var Columns = []string{"Name", "Email", "Code", "Phone", "City", "Price", "Since", "Company", "Active", "Notes"}

// Row is a customer's cells by column.
type Row map[string]string

// Rows returns customers 1 to n. They differ in every column, and some cells are empty.
func Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = Row{
			"Name": fmt.Sprintf("Customer %d", i+1), "Email": fmt.Sprintf("c%d@example.com", i+1), "Code": fmt.Sprintf("%06d", i+1),
			"Phone": fmt.Sprintf("555%07d", i*7), "City": []string{"Zürich", "東京", "", "São Paulo"}[i%4], "Price": fmt.Sprintf("%d.%02d", i-1, i%100),
			"Since":   time.Date(2020, 3, 4+i*11%3000, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			"Company": []string{"Initech", "Globex", "", "A1 Globex", "Globex"}[i%5], "Active": []string{"yes", "no"}[i%2],
			"Notes": []string{"Calls first.", "", "Two\nlines, \"quoted\""}[i%3],
		}
	}
	return rows
}

// WriteCSV saves rows under Columns and any more columns.
func WriteCSV(path string, rows []Row, more ...string) error {
	records := [][]string{append(append([]string{}, Columns...), more...)}
	for _, row := range rows {
		var record []string
		for _, column := range records[0] {
			record = append(record, row[column])
		}
		records = append(records, record)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(records), file.Close())
}

// Mismatch returns how what the site has saved differs from the row, or nil.
func (r Row) Mismatch(saved url.Values) error {
	for _, column := range Columns {
		want, got := r[column], strings.ReplaceAll(saved.Get(column), "\r\n", "\n")
		switch {
		case column == "Phone":
			got = strings.NewReplacer("(", "", ") ", "").Replace(got)
		case column == "Active" && want == "no":
			want = ""
		}
		if got != want {
			return fmt.Errorf("%s of %s was saved as %q, not %q", column, r["Name"], got, want)
		}
	}
	return nil
}

// Field is a point in the field of one of the form's rows, counted from 0.
func Field(row int) action.Point { return action.Point{X: 162, Y: float64(34 + 40*row)} }

var (
	// Save presses the form's button.
	Save = action.Click{Point: action.Point{X: 100, Y: 434}, Button: "left", Count: 1, Effect: action.Submit}
	// Confirmed ends a row on the site's confirmation.
	Confirmed = action.Done{Success: true, Answer: "Added.", Evidence: []action.Box{{X: 520, Y: 18, W: 400, H: 24}}}
)

// Bind returns the entries that bind each of Columns to its field.
func Bind() []action.Action {
	var entries []action.Action
	for i, column := range Columns {
		switch value := "{{" + column + "}}"; column {
		case "Company":
			entries = append(entries, action.Select{Point: Field(i), Option: value})
		case "Active":
			entries = append(entries, action.Set{Point: Field(i), Bound: value})
		default:
			entries = append(entries, action.Type{Point: new(Field(i)), Text: value})
		}
	}
	return entries
}

// Turn returns the number of the turn that a request asks for, or 0 if it asks something else.
func Turn(request modeltest.Request) (turn int) {
	for _, text := range request.Texts() {
		var number int
		if _, err := fmt.Sscanf(text, "Turn %d.", &number); err == nil {
			turn = number
		}
	}
	return turn
}

// Script answers each row's turns with these actions, and then gives up. It answers no to questions.
func Script(turns ...[]action.Action) func(modeltest.Request) modeltest.Reply {
	return func(request modeltest.Request) modeltest.Reply {
		switch turn := Turn(request); {
		case turn == 0:
			return modeltest.Reply{Text: `{"observed":"Nothing of the kind shows.","holds":false,"evidence":[]}`}
		case turn > len(turns):
			return modeltest.Decide(action.Done{Answer: "The form does not take this row."})
		default:
			return modeltest.Decide(turns[turn-1]...)
		}
	}
}

// Plain is the Script that fills the form, saves it and reports success, whatever the screen shows.
func Plain() func(modeltest.Request) modeltest.Reply {
	return Script(Bind(), []action.Action{Save}, []action.Action{Confirmed})
}
