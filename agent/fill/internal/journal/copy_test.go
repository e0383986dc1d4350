package journal

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestAKilledFillIsSummedUpAndResumedFromItsJournalAlone(t *testing.T) {
	o := Options{StateDir: t.TempDir(), URL: "http://shop/new", Task: "Add", Key: "Email"}
	s := table(people + " / Di,di@x,1.234")
	s.Workbook, s.Name = true, "Guests"
	s.Rows[2].Result = &sheet.Result{Status: string(Saved)} // Only the file knows that Cy was sent.
	s.Rows[3] = s.Rows[3].Restored([]string{"Di", "di@x", "1,234"}, []int{2})
	dir := DefaultDir(s, o)
	l, err := Open(dir, s, o)
	must(t, err)
	must(t, l.Sending(s.Rows[0]))
	kill(t, l)
	wantSummary := func(words string, isUnfinished bool) {
		t.Helper()
		if got, err := Summarize(dir); err != nil || got.Tally.Words() != words || got.IsUnfinished != isUnfinished || got.File != "people.csv" {
			t.Fatalf("got %+v (%v), want %s", got, err, words)
		}
	}
	if found := Folders(o.StateDir); !slices.Equal(found, []string{dir}) {
		t.Fatalf("found %v, want %s", found, dir)
	}
	wantSummary("1 unknown, 2 pending, 1 saved", true)

	kept, err := ReadCopy(dir, o.StateDir)
	must(t, err)
	if last := kept.Sheet.Rows[3]; !kept.CanResume || !last.IsNumber(2) || last.IsNumber(1) || kept.Sheet.Written(last)[2] != "1,234" {
		t.Fatalf("the copy is %+v, with the row %+v", kept, last)
	}
	l, err = Open(DefaultDir(kept.Sheet, kept.Options), kept.Sheet, kept.Options)
	must(t, err)
	if sent, _ := send(t, l); sent != "Bob,bob@x,Rome / Di,di@x,1.234" {
		t.Errorf("sent %q", sent)
	}

	// A journal of the same size is not read again.
	journal := filepath.Join(dir, journalFile)
	text := read(t, journal)
	must(t, os.WriteFile(journal, make([]byte, len(text)), 0o600))
	must(t, os.Chtimes(journal, time.Time{}, time.Now().Add(-time.Hour)))
	wantSummary("1 unknown, 3 saved", false)
	must(t, os.WriteFile(journal, []byte(text), 0o600))

	aside, err := SetAside(dir, o.StateDir)
	must(t, err)
	if kept, err = ReadCopy(aside, o.StateDir); err != nil || kept.CanResume {
		t.Errorf("a folder that was set aside gives %+v (%v)", kept, err)
	}
}
