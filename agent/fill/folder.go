package fill

import (
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
)

type (
	// Options say how rows are known (Key), and which of them a run takes (Rows, Shard, Retry,
	// Resend, DryRun). Each field is the flag of that name.
	Options = journal.Options
	// Range selects rows by their number. The zero Range is every row.
	Range = journal.Range
	// Resend names the kinds of held row that are sent all the same: Unknown, Edited, Duplicates.
	Resend = journal.Resend
	// Shard is part Index, from 1, of Count. The zero Shard is the whole.
	Shard = shard.Shard
	// Status is what became of a row.
	Status = journal.Status
	// Outcome is how an attempt at a row ended: its Status and Reason, and what it Collected.
	Outcome = journal.Outcome
	// Value is a text that was read from the site, with its name.
	Value = journal.Value
	// Change is a field of an existing record, with its Old and its New value.
	Change = journal.Change
	// RowResult is what has become of a row, in all runs so far.
	RowResult = journal.RowResult
	// Tally counts the rows of a folder by their status, over all its runs, and names its files.
	Tally = journal.Tally
	// Summary is a fill at a glance: its File, URL and Task, when it was Updated, and its Tally.
	Summary = journal.Summary
	// Copy is the Sheet that a fill's journal holds, with the Options by which it CanResume.
	Copy = journal.Copy
)

// The statuses, as docs/fill.md explains them.
const (
	Saved     = journal.Saved
	Unchanged = journal.Unchanged
	Done      = journal.Done
	NotFound  = journal.NotFound
	Rejected  = journal.Rejected
	Failed    = journal.Failed
	Unknown   = journal.Unknown
	Pending   = journal.Pending
)

// FilesDir has the rows' downloads, in the folder of a fill.
const FilesDir = filesDir

// ParseRange reads a list such as "1-10,15,20-". The empty text is every row.
func ParseRange(text string) (Range, error) { return journal.ParseRange(text) }

// ParseResend reads a list such as "unknown,edited".
func ParseResend(text string) (Resend, error) { return journal.ParseResend(text) }

// Holds reports whether dir is the folder of a fill.
func Holds(dir string) bool { return journal.Holds(dir) }

// DefaultDir returns the folder of a job that is given none. The Options need its URL and StateDir.
func DefaultDir(s *sheet.Sheet, o Options) string { return journal.DefaultDir(s, o) }

// Folders returns those of the fills in a state folder, apart from the ones that were only dry runs.
func Folders(stateDir string) []string { return journal.Folders(stateDir) }

// Summarize tells of the fill in dir, which may be running or have been killed. It seldom has to read the journal.
func Summarize(dir string) (Summary, error) { return journal.Summarize(dir) }

// ReadCopy returns the sheet of the fill in one of the Folders, whatever has become of its file.
func ReadCopy(dir, stateDir string) (Copy, error) { return journal.ReadCopy(dir, stateDir) }

// Rebuild writes the results and the report of the fill in dir again, from its journal alone.
func Rebuild(dir string) (Tally, error) { return journal.Rebuild(dir) }

// ReadResults gives each row of the results in dir, in the sheet's order.
func ReadResults(dir string, each func(RowResult)) error { return journal.ReadResults(dir, each) }

// SetAside renames the folder of a fill, so that the next fill there is as one in a new folder.
func SetAside(dir, stateDir string) (aside string, err error) { return journal.SetAside(dir, stateDir) }

// Merge joins the folders of all the shards of a fill into out, which can be resumed as one fill.
func Merge(dirs []string, out string) (Tally, error) { return journal.Merge(dirs, out) }
