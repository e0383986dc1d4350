package journal

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/history"
)

// format is the version of the journal. New fields do not raise it.
const format = 1

// Status is what became of a row.
type Status string

const (
	// Saved showed the site's sign of success.
	Saved Status = "saved"
	// Unchanged has a record that held its values already, so nothing was sent.
	Unchanged Status = "unchanged"
	// Done had nothing to send: it was looked up, or its files were fetched.
	Done Status = "done"
	// NotFound has no record on the site, so nothing was sent.
	NotFound Status = "not_found"
	// Rejected was sent, and the site refused it.
	Rejected Status = "rejected"
	// Failed could not be entered, and the site does not have it.
	Failed Status = "failed"
	// Unknown was sent, and no answer was seen.
	Unknown Status = "unknown"
	// Pending is still to be sent, or is held back.
	Pending Status = "pending"
)

func (s Status) isValid() bool { return slices.Contains(worstFirst, s) }

var worstFirst = []Status{Unknown, Failed, Rejected, NotFound, Pending, Unchanged, Done, Saved}

// IsComplete reports whether the row ended as it should, and no later run takes it.
func (s Status) IsComplete() bool { return s == Saved || s == Unchanged || s == Done }

// mayBeOnSite reports whether sending the row again could enter it twice.
func (s Status) mayBeOnSite() bool { return s == Saved || s == Unknown }

// record is one line of a journal. The first has Format, URL and ID, and each other one of the rest.
// A sheet is followed by all its rows, and counts only if they are all there.
type record struct {
	Format int    `json:"format,omitempty"`
	URL    string `json:"url,omitempty"`
	// ID tells the journal from another that its folder has held. Older journals have none.
	ID string `json:"id,omitempty"`
	// Updates says whether the fill changes existing records, so that its rows are no duplicates elsewhere.
	Updates *bool          `json:"updates,omitempty"`
	Sheet   *sheetRecord   `json:"sheet,omitempty"`
	Row     *rowRecord     `json:"row,omitempty"`
	Attempt *attemptRecord `json:"attempt,omitempty"`
}

// sheetRecord begins a copy of the sheet. A run writes one if the last no longer fits.
type sheetRecord struct {
	// Version orders the copies, also across the journals of shards.
	Version int `json:"version"`
	// Content is a digest of the cells, and Digest one of everything that the copy holds.
	Content   string   `json:"content"`
	Digest    string   `json:"digest"`
	File      string   `json:"file"`
	Tab       string   `json:"tab,omitempty"`
	Workbook  bool     `json:"workbook,omitempty"`
	Separator rune     `json:"separator,omitempty"`
	Columns   []string `json:"columns"`
	Key       string   `json:"key,omitempty"`
	Group     string   `json:"group,omitempty"`
	Task      string   `json:"task"`
	Shard     int      `json:"shard"`
	Shards    int      `json:"shards"`
	Rows      int      `json:"rows"`
	// Undoes is the Sheet's, and HasNumbers tells a workbook's copy whose rows have their Numbers. Neither is in Digest.
	Undoes     string `json:"undoes,omitempty"`
	HasNumbers bool   `json:"has_numbers,omitempty"`
	// Source is a digest of the file, and Encoding the one that was named for it. Nor are these in Digest.
	Source   string `json:"source,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

func (s *sheetRecord) shard() shard.Shard { return shard.Shard{Index: s.Shard, Count: s.Shards} }

// rowRecord is a row of the sheet. Those of other shards are there too, since an edit can move a row.
type rowRecord struct {
	ID    rowID    `json:"id"`
	Line  int      `json:"line"`
	Cells []string `json:"cells,omitempty"`
	// Hashes take the place of Cells in a ledger.
	Hashes []cellHash `json:"hashes,omitempty"`
	// Written is there if it differs from Cells.
	Written []string `json:"written,omitempty"`
	// Numbers are the places of the cells that a workbook stores as numbers.
	Numbers []int `json:"numbers,omitempty"`
	marks
}

// marks are what a run found out about a row when it began.
type marks struct {
	Shard int `json:"shard"`
	// Repeats is the line of an earlier row with the same cells.
	Repeats int `json:"repeats,omitempty"`
	sending
	// Edits is a row that was sent and has left the sheet, and that this one may replace.
	Edits rowID `json:"edits,omitzero"`
}

func (m marks) isEdit() bool { return m.Edits != rowID{} }

// held says why a row is sent only if the user asks for it, or is "".
func (m marks) held(hasKey bool) string {
	var repeat, edit string
	switch {
	case m.SentAs == Pending:
		return fmt.Sprintf("a fill of %s was running and about to send it; run this again when that has ended", m.SentFrom)
	case m.Repeats != 0:
		repeat = fmt.Sprintf("it is the same as line %d; %s", m.Repeats, advice.ResendRepeat)
	case m.SentFrom != "":
		repeat = fmt.Sprintf("it was sent from %s; %s", m.SentFrom, advice.ResendCopy)
	}
	switch {
	case m.isEdit() && hasKey:
		edit = "it may be an edit of a row that was sent; " + string(advice.ResendEdit)
	case m.isEdit():
		edit = "a row that was sent has left the sheet, so this one may be an edit of it; " + string(advice.KeyOrResend)
	}
	return joinReasons(repeat, edit)
}

func joinReasons(reasons ...string) string {
	return strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; ")
}

// attemptRecord is the state of a row from then on. The one written before a submit says Unknown.
type attemptRecord struct {
	ID rowID `json:"id"`
	// Turn counts the row's records, across journals, so that no clock decides which is the last.
	Turn      int       `json:"turn"`
	Time      time.Time `json:"time"`
	Status    Status    `json:"status"`
	Reason    string    `json:"reason,omitempty"`
	Collected []string  `json:"collected,omitempty"`
	Values    []Value   `json:"values,omitempty"`
	Changes   []Change  `json:"changes,omitempty"`
	Undo      []Value   `json:"undo,omitempty"`
	// Files, Picture and Run are relative to the results, with forward slashes.
	Files      []string      `json:"files,omitempty"`
	Picture    string        `json:"picture,omitempty"`
	Run        string        `json:"run,omitempty"`
	Step       int           `json:"step,omitempty"`
	ModelCalls int           `json:"model_calls,omitempty"`
	Usage      history.Usage `json:"usage,omitzero"`
	Progress   *Progress     `json:"progress,omitempty"`
	LacksFile  bool          `json:"lacks_file,omitempty"`
	// IsSettled is set if the status is not what a run saw, but what the user said or a lookup found.
	IsSettled bool `json:"settled,omitempty"`
}

// rebase makes the attempt's files and run, which are relative to from, relative to to.
func (a *attemptRecord) rebase(from, to string) {
	a.Run, a.Files = rebase(a.Run, from, to), slices.Clone(a.Files)
	for i, file := range a.Files {
		a.Files[i] = rebase(file, from, to)
	}
}

// rowID names a row for good. It begins as a hash of the cells, and outlasts changes of columns.
type rowID [12]byte

func (id rowID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

func (id *rowID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("%q is no row's id", text)
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// picture is the path of the row's picture. A million rows put about 4,000 into each subfolder.
func (id rowID) picture() string { return fmt.Sprintf("%s/%x/%x.jpg", picturesDir, id[:1], id[1:]) }
