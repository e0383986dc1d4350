package journal

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/testdata/check"
)

const people = "Name,Email,City / Ann,ann@x,Oslo / Bob,bob@x,Rome / Cy,cy@x,Bern"

// table makes a sheet of lines that are parted by " / ".
func table(text string) *sheet.Sheet {
	lines := strings.Split(text, " / ")
	s := &sheet.Sheet{Path: "people.csv", Columns: strings.Split(lines[0], ",")}
	for i, line := range lines[1:] {
		s.Rows = append(s.Rows, sheet.Row{Number: i + 1, Line: i + 2, Cells: strings.Split(line, ",")})
	}
	return s
}

func open(t testing.TB, dir, text string, o Options) *Journal {
	t.Helper()
	l, err := Open(dir, table(text), o)
	must(t, err)
	return l
}

// send does each row of Todo, and returns them as table takes them. The site rejects a row with
// "bad" in it, and never answers one with "lost".
func send(t testing.TB, l *Journal) (string, Tally) {
	t.Helper()
	var sent []string
	for _, row := range l.Todo() {
		text := strings.Join(row.Cells, ",")
		sent = append(sent, text)
		must(t, l.Sending(row))
		switch {
		case strings.Contains(text, "bad"):
			must(t, l.Finish(row, Outcome{Status: Rejected, Reason: "Enter a valid address."}))
		case !strings.Contains(text, "lost"):
			must(t, l.Finish(row, Outcome{Status: Saved, Collected: []string{"No. of " + row.Cells[0]}, Picture: []byte(text), ModelCalls: 1}))
		}
	}
	tally, err := l.Close()
	must(t, err)
	return strings.Join(sent, " / "), tally
}

func wantSent(t *testing.T, dir, text string, o Options, want string) Tally {
	t.Helper()
	sent, tally := send(t, open(t, dir, text, o))
	if sent != want {
		t.Fatalf("of %q\nsent %q\nwant %q", text, sent, want)
	}
	return tally
}

// kill leaves the folder as the end of the process would.
func kill(t testing.TB, l *Journal) {
	must(t, errors.Join(l.log.file.Close(), l.lock.Close()))
	if l.ledger != nil {
		must(t, errors.Join(l.ledger.log.file.Close(), l.ledger.running.Close()))
	}
}

// column returns a column of a results file, parted by " / ".
func column(t *testing.T, path, name string) string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(read(t, path), "\ufeff"))).ReadAll()
	must(t, err)
	var cells []string
	for _, record := range records[1:] {
		cells = append(cells, record[slices.Index(records[0], name)])
	}
	return strings.Join(cells, " / ")
}

func wantColumn(t *testing.T, path, name, want string) {
	t.Helper()
	if got := column(t, path, name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(text)
}

func writeJournal(t *testing.T, text string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(text), 0o600))
	return dir
}

var must, wantWords = check.Must, check.Words

func wantInputError(t *testing.T, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, engine.ErrInput) {
		t.Fatalf("got %v, want an input error with %q", err, words)
	}
	wantWords(t, err.Error(), words...)
}

func wantRefusal(t *testing.T, dir, text string, o Options, words ...string) {
	t.Helper()
	_, err := Open(dir, table(text), o)
	wantInputError(t, err, words...)
}
