// Package fill enters the rows of a sheet into a form. The model does a row, and what it did is
// replayed for every row that it can serve. No row is sent twice, and none counts as saved
// without the site's successPattern of success.
package fill

import (
	"context"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

// Job is a sheet and what to do with it.
type Job struct {
	Sheet *sheet.Sheet
	// Task says what to do with each row.
	Task string
	// Config needs a URL. Its Out is the folder to resume from, its limits on steps and time hold
	// for each row, and its MaxCost is for all rows together.
	Config engine.Config
	// Ledger chooses the rows. Run sets its Task and URL, and its StateDir if that is empty.
	Ledger  Options
	Workers int
	// Rate is the most rows that start in a minute. Zero means no limit.
	Rate float64
	// Clerk, if set, does by hand each row that would go to the model, which is then never called.
	Clerk Clerk
	// Confirm, if set, is asked before the first submit, and again if the form changed meanwhile.
	Confirm func(context.Context, Plan) (bool, error)
	// OnProgress is called after each row, by one goroutine at a time. No row begins or ends while it runs.
	OnProgress func(Progress)
	// OnLearn is called in the same way when a row goes to the model, and says why it does.
	OnLearn func(row sheet.Row, why string)
	// OnBegin is called once, with the folder that the job has locked.
	OnBegin func(dir string)

	// findsOnly ends a row once its record has been found.
	findsOnly bool
	// patience, if set, is how long a late target or confirmation is waited for.
	patience time.Duration
}

// Plan is what a person is shown before the first submit.
type Plan struct {
	// Line is that of the first row, and Submit shows its form and what is about to be pressed.
	// Submit is empty if a person sends the form by hand.
	Line    int
	Submit  Approval
	Mapping []Binding
	// Unused are the columns that went into no field.
	Unused []string
	Rows   int
	// Dollars estimates the model's cost for all rows. It is nil if the prices are unknown.
	Dollars *float64
}

// Binding is a field of the form, and what goes into it.
type Binding struct {
	// Value is the same for each row, with {{Column}} for a cell.
	Field, Value string
	// Holds is what the field has for the first row, and Source says where that is from, as in "column Born".
	Holds, Source string
	// Change is set if the field is an existing record's, and held something else.
	Change *Change
}

// Approval is what a person is shown of an action before it is done.
type Approval = engine.Approval

// Progress tells of a row that has just ended.
type Progress struct {
	Done, Total int
	Row         sheet.Row
	Outcome     Outcome
	// ModelCalls and Usage are those of all rows so far.
	ModelCalls int
	Usage      history.Usage
	Left       time.Duration
}

// Result is how a job ended, and what has become of the sheet's rows in all runs so far.
type Result struct {
	history.Result
	Tally
	// ModelRows counts the rows of this run for which the model was called.
	ModelRows int `json:"model_rows"`
}
