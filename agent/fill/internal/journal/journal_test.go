package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
)

const mixed = "Name,Email / Ann,ann@x / Bob,bad / Cy,lost"

func TestEachKindOfRowReturnsOnlyWithItsFlag(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	tally := wantSent(t, dir, mixed, Options{}, "Ann,ann@x / Bob,bad / Cy,lost")
	if tally.Words() != "1 unknown, 1 rejected, 1 saved" || tally.Unsaved != 2 {
		t.Errorf("the tally is %+v", tally)
	}
	wantWords(t, column(t, tally.Results, "fovea_reason"), "Enter a valid address.", "--resend unknown")
	wantSent(t, dir, mixed, Options{}, "")
	wantSent(t, dir, mixed, Options{Retry: true}, "Bob,bad")
	wantSent(t, dir, mixed, Options{Resend: Resend{Unknown: true}}, "Cy,lost")
}

func TestARowThatTheSiteDidNotTakeIsPendingAgain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	l := open(t, dir, "Name / Ann", Options{})
	must(t, errors.Join(l.Sending(l.Todo()[0]), l.Finish(l.Todo()[0], Outcome{Status: Pending})))
	kill(t, l)
	wantSent(t, dir, "Name / Ann", Options{}, "Ann")
}

func TestAResendThatNeverLeftKeepsTheDoubt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	wantSent(t, dir, "Name / lost", Options{}, "lost")
	l := open(t, dir, "Name / lost", Options{Resend: Resend{Unknown: true}})
	must(t, l.Finish(l.Todo()[0], Outcome{Status: Failed}))
	kill(t, l)
	wantSent(t, dir, "Name / lost", Options{Retry: true}, "")
}

func TestRowsOutsideTheRangeAreNoShortfall(t *testing.T) {
	t.Parallel()
	rows, err := ParseRange("1, 3-")
	must(t, err)
	if tally := wantSent(t, t.TempDir(), "N / a / b / c / d", Options{Rows: rows}, "a / c / d"); tally.Pending != 1 || tally.Unsaved != 0 {
		t.Errorf("the tally is %+v", tally)
	}
	rows, err = ParseRange("9")
	must(t, err)
	wantRefusal(t, t.TempDir(), people, Options{Rows: rows}, "has 3 rows")
}

func TestMalformedListsAreRefused(t *testing.T) {
	for _, text := range []string{"0", "3-2", "-4", "a", "1,,2", "1-b", "1-2-3"} {
		if _, err := ParseRange(text); err == nil {
			t.Errorf("%q is taken for rows", text)
		}
	}
	if resend, err := ParseResend("Edited, unknown"); err != nil || resend != (Resend{Unknown: true, Edited: true}) {
		t.Errorf("got %+v, %v", resend, err)
	}
	if _, err := ParseResend("all"); err == nil {
		t.Error(`"all" is taken for a kind of row`)
	}
}

func TestAJournalCutAnywhereResendsNothingThatWasOnTheDisk(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	l := open(t, dir, people, Options{})
	var sentAt []int
	for _, row := range l.Todo() {
		must(t, l.Sending(row))
		sentAt = append(sentAt, len(read(t, dir, journalFile))-1) // The newline may be lost.
		must(t, l.Finish(row, Outcome{Status: Saved}))
	}
	kill(t, l)
	text := read(t, dir, journalFile)
	for cut := range len(text) {
		if text[cut] != '\n' && cut%97 != 0 && text[cut-1] != '\n' {
			continue
		}
		want := 0
		for _, at := range sentAt {
			if cut < at {
				want++
			}
		}
		dir := writeJournal(t, text[:cut])
		l := open(t, dir, people, Options{})
		if len(l.Todo()) != want {
			t.Fatalf("cut at %d, %d rows are to do, want %d", cut, len(l.Todo()), want)
		}
		for _, row := range l.Todo() {
			must(t, l.Sending(row))
		}
		kill(t, l)
		wantSent(t, dir, people, Options{}, "")
	}
}

func TestADamagedJournalIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	send(t, open(t, dir, people, Options{}))
	text := read(t, dir, journalFile)
	lines := strings.SplitAfter(text, "\n")
	for _, damaged := range []string{
		strings.Replace(text, `"saved"`, `"pending"`, 1),
		strings.Join(lines[:5], "") + strings.Join(lines[7:], ""),
		strings.Join(lines[:5], "") + "\x00\x00\n" + strings.Join(lines[5:], ""),
		text[:len(text)-9] + "\n",
	} {
		wantRefusal(t, writeJournal(t, damaged), people, Options{}, "is damaged")
	}
	wantRefusal(t, writeJournal(t, `{"format":2,"sheet":"different"}`+"\n"), people, Options{}, "format 2", "update fovea")

	must(t, os.Truncate(filepath.Join(dir, journalFile), 0))
	wantRefusal(t, dir, people, Options{}, "has lost its content")
	must(t, os.Remove(filepath.Join(dir, journalFile)))
	wantRefusal(t, dir, people, Options{}, "holds other files")
}

func TestAJournalOfFormat1AlwaysResumes(t *testing.T) {
	t.Parallel()
	dir := writeJournal(t, read(t, "testdata", "format1.jsonl"))
	tally, err := Rebuild(dir)
	must(t, err)
	wantColumn(t, tally.Results, sheet.StatusColumn, "saved / rejected / unknown / pending")
	wantColumn(t, tally.Results, "fovea_collected", "No. of Ann /  /  / ")
	wantSent(t, dir, mixed+" / Di,di@x", Options{URL: "https://example.com/new"}, "Di,di@x")
}

func TestAWriteErrorSticks(t *testing.T) {
	t.Parallel()
	l := open(t, t.TempDir(), people, Options{})
	working := l.log.file
	readOnly, err := os.Open(working.Name())
	must(t, err)
	defer readOnly.Close()
	l.log.out.Reset(readOnly)
	first := l.Sending(l.Todo()[0])
	l.log.out.Reset(working)
	if second := l.Sending(l.Todo()[1]); first == nil || !errors.Is(second, first) || errors.Is(first, engine.ErrInput) {
		t.Fatalf("the errors are %v and %v", first, second)
	}
	if tally, err := l.Close(); err != nil || tally.Pending != 3 {
		t.Errorf("got %+v, %v", tally, err)
	}
}

func TestWorkersShareAJournal(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	l := open(t, dir, numbered(16), Options{})
	var workers sync.WaitGroup
	for _, row := range l.Todo() {
		workers.Go(func() {
			if err := errors.Join(l.Sending(row), l.Finish(row, Outcome{Status: Saved, Picture: []byte("jpeg")})); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	kill(t, l)
	if tally, err := Rebuild(dir); err != nil || tally.Saved != 16 {
		t.Errorf("got %+v, %v", tally, err)
	}
}

func numbered(rows int) string {
	lines := []string{"Name,Email,City"}
	for i := range rows {
		lines = append(lines, fmt.Sprintf("n%d,e%[1]d,c%[1]d", i))
	}
	return strings.Join(lines, " / ")
}

func TestAFolderServesOneRunAndOneFill(t *testing.T) {
	t.Parallel()
	dir, o := t.TempDir(), Options{URL: "https://a.example"}
	l := open(t, dir, people, o)
	wantRefusal(t, dir, people, o, "in use")
	send(t, l)
	wantRefusal(t, dir, people, Options{URL: "https://b.example"}, "starts at https://a.example")
	wantRefusal(t, dir, "Product,Price / mug,3", o, "no column in common")
	wantSent(t, dir, people, o, "")
}

func TestADryRunLeavesTheJournalAndItsResultsAlone(t *testing.T) {
	t.Parallel()
	dir, dry := t.TempDir(), Options{DryRun: true}
	wantColumn(t, wantSent(t, dir, "N / a / b", dry, "a / b").Results, sheet.StatusColumn, "pending / pending")
	wantSent(t, dir, "N / a / b", Options{}, "a / b")
	before := read(t, dir, journalFile) + read(t, dir, resultsFile)
	wantColumn(t, wantSent(t, dir, "N / a / b / c", dry, "c").Results, sheet.StatusColumn, "saved / saved / pending")
	if read(t, dir, journalFile)+read(t, dir, resultsFile) != before {
		t.Error("the dry run changed the journal or the results")
	}
	wantSent(t, dir, "N / a / b / c", Options{}, "c")
}

func TestResultsAreRebuiltAfterAKillWithoutTheSheet(t *testing.T) {
	t.Parallel()
	path, dir := filepath.Join(t.TempDir(), "orders.csv"), t.TempDir()
	must(t, os.WriteFile(path, []byte("Code;Day\n007;31/12/2024\n=1+1;30/12/2024\n"), 0o600))
	s, err := sheet.Read(path, sheet.Options{})
	must(t, err)
	s.Workbook, s.Name = true, "Orders"
	l, err := Open(dir, s, Options{})
	must(t, err)
	must(t, l.Finish(s.Rows[0], Outcome{Status: Saved, Collected: []string{"A-1"}, Picture: []byte("jpeg")}))
	kill(t, l)

	tally, err := Rebuild(dir)
	must(t, err)
	results := read(t, tally.Results)
	wantWords(t, results, "Code;Day;fovea_status;fovea_reason;fovea_collected;fovea_picture;", "007;31/12/2024;saved;;A-1;pictures/", "'=1+1;30/12/2024;pending")
	wantWords(t, read(t, dir, strings.Split(strings.Split(results, "\n")[1], ";")[5]), "jpeg")
	wantWords(t, read(t, tally.Report), "1 of 2 saved", "A-1", `href="results.xlsx"`)
	if workbook := read(t, tally.Workbook); !strings.HasPrefix(workbook, "PK") {
		t.Errorf("the workbook begins %.10q", workbook)
	}
}

func TestResultsThatCannotBeReplacedGoBesideTheOldOnes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	l := open(t, dir, people, Options{})
	must(t, os.MkdirAll(filepath.Join(dir, resultsFile, "held"), 0o700))
	_, tally := send(t, l)
	wantColumn(t, tally.Results, sheet.StatusColumn, "saved / saved / saved")
	wantWords(t, strings.Join(tally.Warnings, " "), "results.csv could not be replaced", tally.Results)
}

func TestTheSameSheetIsCopiedIntoTheJournalOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	send(t, open(t, dir, mixed+" / Ann,ann@x", Options{}))
	before := read(t, dir, journalFile)
	if wantSent(t, dir, mixed+" / Ann,ann@x", Options{}, ""); read(t, dir, journalFile) != before {
		t.Error("a run with nothing to do grew the journal")
	}
}

// BenchmarkResume opens and closes a finished fill after every row was edited, which is the most work.
func BenchmarkResume(b *testing.B) {
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			edited := table(strings.ReplaceAll(numbered(rows), ",c", ",town"))
			for b.Loop() {
				b.StopTimer()
				dir := b.TempDir()
				l := open(b, dir, numbered(rows), Options{})
				for _, taken := range l.taken {
					l.log.add(record{Attempt: &attemptRecord{ID: taken.id, Turn: 1, Status: Saved}})
				}
				must(b, l.log.commit())
				kill(b, l)
				b.StartTimer()
				l, err := Open(dir, edited, Options{})
				must(b, err)
				if tally, err := l.Close(); err != nil || len(l.Todo()) > 0 || tally.Pending != rows {
					b.Fatalf("got %+v, %v", tally, err)
				}
			}
		})
	}
}
