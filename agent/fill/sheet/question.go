package sheet

import "fmt"

// Option names a field of Options.
type Option string

// The Options that can answer a Question.
const (
	SheetOption    Option = "sheet"
	EncodingOption Option = "encoding"
	DatesOption    Option = "dates"
)

// Question is an error of Read that one of the Options can settle.
type Question struct {
	Option Option
	// Doubt is what the file leaves open, and Advice how to settle it on the command line.
	Doubt, Advice string
	// Sheets are the choices for SheetOption.
	Sheets []string
	// Column is the one that DatesOption is asked for, and Orders are the answers that may settle it.
	Column string
	Orders []DateOrder
	// Rows are those that the Doubt names, with a cell for each of Columns. For EncodingOption, that is a whole line.
	Columns []string
	Rows    []Row
}

func (q *Question) Error() string { return q.Doubt + "; " + q.Advice }

func ask(option Option, advice, doubt string, args ...any) *Question {
	return &Question{Option: option, Doubt: fmt.Sprintf(doubt, args...), Advice: advice}
}
