package ui

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

const (
	rowsPerPage = 100
	// wouldChange takes the place of Pending for a row whose changes a dry run has planned.
	wouldChange fill.Status = "change"
)

// filled is a fill that has ended, from which the person can go on.
type filled struct {
	// order has its sheet as it was read then, whatever has been dropped on the window since.
	order  fillOrder
	result fill.Result
	// wasIdle is set for a preview that earlier runs had left no row to try.
	wasIdle bool
	// isClosed is set for a past fill that can only be looked at.
	isClosed bool
}

// ended returns the fill that the page shows, which the page names so that it acts on no other.
func (s *Server) ended(job int) (*filled, error) {
	now, _ := s.stateStore.peek()
	if now.Job != job || now.Working || now.filled == nil {
		return nil, refuse("those rows are no longer the latest; look at the current run")
	}
	return now.filled, nil
}

// within returns the path by which the page asks for a file of the fill.
func (f *filled) within(file string) string {
	relative, _ := filepath.Rel(f.result.RunDir, file) // Both are absolute.
	return filepath.ToSlash(relative)
}

func (f *filled) links() []link {
	links := []link{{Label: "Report", File: f.within(f.result.Report), IsReport: true}}
	for _, file := range []string{f.result.Results, f.result.Workbook, f.result.Plan, f.result.Undo} {
		if file != "" {
			links = append(links, link{Label: filepath.Base(file), File: f.within(file)})
		}
	}
	return links
}

// canUndo is false for an undo, whose own changes the first sheet makes again.
func (f *filled) canUndo() bool { return f.result.Undo != "" && f.order.sheet.Undoes == "" }

// canRepeat is for lookups and updates. An unknown row keeps the folder, which alone knows how far it got.
func (f *filled) canRepeat() bool {
	r := f.result
	return !f.order.rows.DryRun && f.order.sheet.Undoes == "" && r.Unknown == 0 && (r.Done+r.Unchanged > 0 || r.Undo != "")
}

type rowsRequest struct {
	Job int
	// Status, if set, is that of the rows to list. From is how many of them to pass over.
	Status fill.Status
	From   int
}

// rowsPage is some rows of a fill's results, and what can be done with all of them.
type rowsPage struct {
	// Key is the place among Columns of the one that names a row.
	Columns []string    `json:"columns"`
	Key     int         `json:"key"`
	Rows    []rowResult `json:"rows"`
	More    bool        `json:"more"`
	// Counts are of all rows. Of those, Waiting would be sent by the next run, and Duplicates and Edits only on request.
	Counts     map[fill.Status]int `json:"counts"`
	Waiting    int                 `json:"waiting"`
	Duplicates int                 `json:"duplicates"`
	Edits      int                 `json:"edits"`
	IsDryRun   bool                `json:"isDryRun"`
	WasIdle    bool                `json:"wasIdle"`
	IsClosed   bool                `json:"isClosed"`
	CanRetry   bool                `json:"canRetry"`
	CanUndo    bool                `json:"canUndo"`
	CanRepeat  bool                `json:"canRepeat"`
	// NeedsKey is set if a column that tells the rows apart could show that held rows are new.
	NeedsKey bool `json:"needsKey"`
}

type rowResult struct {
	Line      int           `json:"line"`
	Cells     []string      `json:"cells"`
	Status    fill.Status   `json:"status"`
	Reason    string        `json:"reason"`
	Collected []string      `json:"collected"`
	Values    []fill.Value  `json:"values"`
	Changes   []fill.Change `json:"changes"`
	Files     []link        `json:"files"`
	IsHeld    bool          `json:"isHeld"`
}

func (s *Server) listRows(_ context.Context, r rowsRequest) (rowsPage, error) {
	f, err := s.ended(r.Job)
	if err != nil {
		return rowsPage{}, err
	}
	options, home := f.order.rows, filepath.Dir(f.result.Report)
	page := rowsPage{
		Columns: f.order.sheet.Columns, Key: f.order.naming(), Counts: map[fill.Status]int{},
		IsDryRun: options.DryRun, WasIdle: f.wasIdle, IsClosed: f.isClosed, CanUndo: f.canUndo(), CanRepeat: f.canRepeat(),
	}
	err = fill.ReadResults(home, func(row fill.RowResult) {
		page.countUnsent(row)
		row.Status, row.Reason = asShown(row.Status, row.Reason, options.DryRun && len(row.Changes) > 0)
		page.Counts[row.Status]++
		if r.Status != "" && row.Status != r.Status {
			return
		}
		if r.From--; r.From >= 0 {
			return
		}
		if page.More = len(page.Rows) == rowsPerPage; page.More {
			return
		}
		shown := rowResult{
			Line: row.Line, Cells: row.Cells, Status: row.Status, Reason: row.Reason,
			Collected: row.Collected, Values: row.Values, Changes: row.Changes, IsHeld: row.Needs != fill.Resend{},
		}
		for _, file := range row.Files {
			shown.Files = append(shown.Files, link{Label: path.Base(file), File: f.within(filepath.Join(home, file))})
		}
		page.Rows = append(page.Rows, shown)
	})
	page.NeedsKey = page.Edits > 0 && options.Key == "" && options.Group == ""
	return page, err
}

func (p *rowsPage) countUnsent(row fill.RowResult) {
	switch {
	case row.Needs.Duplicates:
		p.Duplicates++
	case row.Needs.Edited:
		p.Edits++
	case row.Status == fill.Pending, row.GoesOn && !p.IsDryRun:
		p.Waiting++
	case row.Status == fill.Failed, row.Status == fill.Rejected, row.Status == fill.NotFound, row.GoesOnRetry:
		p.CanRetry = true
	}
}

// asShown gives a row's status and reason as the page has them.
func asShown(status fill.Status, reason string, isPlanned bool) (fill.Status, string) {
	if isPlanned && status == fill.Pending {
		return wouldChange, ""
	}
	return status, withoutFlags(reason)
}

// nextRequest goes on from a fill that has ended.
type nextRequest struct {
	Job  int
	Step string
	// Line, if set, is that of the only row to take.
	Line int
	// Lookup and URL say how to find a row's record.
	Lookup, URL string
	// Key is the column that tells the rows apart from now on.
	Key string
}

// continueRequest is a step with the password of its login, once that has been asked for.
type continueRequest struct {
	nextRequest
	Secrets typedSecrets
}

func (s *Server) continueFill(ctx context.Context, r continueRequest) (asked taskStarted, err error) {
	f, err := s.ended(r.Job)
	if err != nil {
		return asked, err
	}
	next, err := f.next(r.nextRequest)
	if err != nil {
		return asked, err
	}
	next.secrets = r.Secrets
	// The person stands in for the model again, or nobody could log in, or do a row that differs.
	if _, hasModel := s.account.model(ctx); next.settlement == (fill.Settlement{}) && next.rows.Group == "" {
		next.isByHand = f.order.isByHand || f.order.task == HandTask || !hasModel
	}
	return s.runFill(ctx, next, f)
}

// next returns the order for a step. Of the last one it keeps only what tells the job and its rows apart.
func (f *filled) next(r nextRequest) (o fillOrder, err error) {
	last := f.order
	o = fillOrder{title: last.title, sheet: last.sheet, task: last.task, url: last.url, rows: fill.Options{Key: last.rows.Key, Group: last.rows.Group, Shard: last.rows.Shard}}
	if r.Line != 0 {
		at := slices.IndexFunc(o.sheet.Rows, func(row sheet.Row) bool { return row.Line == r.Line })
		if at < 0 {
			return o, refuse("the sheet has no row %d", r.Line)
		}
		o.rows.Rows, _ = fill.ParseRange(strconv.Itoa(o.sheet.Rows[at].Number)) // It is a number.
	}
	switch {
	case f.isClosed:
		return o, refuse("these results can only be looked at; drop their file on the window to go on")
	case last.rows.DryRun != (r.Step == "apply"):
		return o, refuse("a preview can only be applied, and nothing else can")
	case r.Step == "apply":
		o.rows.Retry = last.rows.Retry
	case r.Step == "rest":
	case r.Step == "key" && o.sheet.Column(r.Key) >= 0:
		o.rows.Key = r.Key
	case r.Step == "retry":
		o.rows.Retry = true
	case r.Step == "duplicates":
		o.rows.Resend.Duplicates = true
	case r.Step == "edits":
		o.rows.Resend.Edited = true
	case r.Step == "anyway" && r.Line != 0:
		o.rows.Retry, o.rows.Resend = true, fill.Resend{Duplicates: true, Edited: true}
	case r.Step == "arrived" && r.Line != 0:
		o.settlement.Word = fill.WasSaved
	case r.Step == "lost" && r.Line != 0:
		o.settlement.Word = fill.WasUnsent
	case r.Step == "lookup":
		if err = checkTask(r.Lookup); err == nil {
			o.settlement.Lookup = r.Lookup
			o.settlement.URL, err = startPage(r.URL)
		}
	case r.Step == "undo" && f.canUndo():
		o.title, o.rows.Shard = "Undo of "+o.title, fill.Shard{}
		if o.sheet, err = sheet.Read(f.result.Undo, sheet.Options{}); err == nil && o.sheet.Column(o.rows.Group) < 0 {
			o.rows.Group = ""
		}
	case r.Step == "afresh" && f.canRepeat():
		o.replaces = f.result.RunDir
	default:
		return o, refuse("that cannot be done with these rows")
	}
	return o, err
}
