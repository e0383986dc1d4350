package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
)

const formURL = "https://example.com/new"

func onForm(t testing.TB) Options { return Options{URL: formURL, StateDir: t.TempDir()} }

// sendNamed fills a sheet in its default folder.
func sendNamed(t testing.TB, name, text string, o Options) (string, Tally) {
	t.Helper()
	s := table(text)
	s.Path, s.Workbook = name, strings.HasSuffix(name, ".xlsx")
	l, err := Open(DefaultDir(s, o), s, o)
	must(t, err)
	return send(t, l)
}

func TestEverySpellingOfAnAddressIsOneForm(t *testing.T) {
	forms := map[string]string{}
	for _, spellings := range []string{
		"https://a.example https://A.example:443/ http://www.a.example./? https://u:p@a.example/index.html#/ https://a.example/#top https://a.example#!/",
		"https://a.example/new https://a.example/new/# https://a.example//x/../%6Eew https://a.example/new?utm_source=mail&fbclid=1&gclid=2 " +
			"https://a.example/new#:~:text=a/b https://a.example/new;jsessionid=1 https://a.example/new#utm_source=x",
		"https://a.example/new?form=2&x=a+b https://a.example/new/?x=a%20b&UTM_medium=y&form=2#name",
		"https://a.example/#/orders/new https://a.example/?_ga=1#!/orders/new/?utm_id=3 https://a.example/#orders/new",
		"https://bücher.example https://xn--bcher-kva.example/",
		"https://a.example/new?form=3", "https://a.example/new?form=3;x", "https://a.example/new?form=4;x", "https://a.example/#/people/new",
		"https://a.example/#/orders/new?kind=2", "https://a.example/#form=2", "https://a.example/#form=3", "https://a.example:8443", "https://a.example/New",
	} {
		all := strings.Fields(spellings)
		address := formAddress(all[0])
		if other, taken := forms[address]; taken {
			t.Errorf("%s is taken for %s", all[0], other)
		}
		forms[address] = all[0]
		for _, spelling := range all {
			if got := formAddress(spelling); got != address {
				t.Errorf("%s is %q, want %q", spelling, got, address)
			}
		}
	}
}

func TestARowIsKnownInAnyFolderThoughItsOwnIsGone(t *testing.T) {
	t.Parallel()
	const head, di = "Name,Email,City / ", "Di,di@x,Lima"
	for _, c := range []struct {
		name, before, after string
		change              func(*Options)
		sent, statuses      string
	}{
		{"the same sheet", people, people, nil, "", "saved / saved / saved"},
		{"another spelling and task", people, people, func(o *Options) { o.URL, o.Task = formURL+"/?utm_source=a#", "other" }, "", "saved / saved / saved"},
		{"another form", head + di, head + di, func(o *Options) { o.URL += "?form=2" }, di, "saved"},
		{"asked for", head + di, head + di, func(o *Options) { o.Resend.Duplicates = true }, di, "saved"},
		{"columns reordered and added", people, "City,Age,Name,Email / Rome,4,Bob,bob@x / Lima,5,Di,di@x", nil, "Lima,5,Di,di@x", "saved / saved"},
		{"columns renamed and removed", people, "Who,Mail / Ann,ann@x / Bob,bob@x / Cy,cy@x", nil, "", "saved / saved / saved"},
		{"rejected and unknown rows", mixed, mixed, nil, "Bob,bad", "saved / rejected / unknown"},
		{"an unknown row asked for", mixed, mixed, func(o *Options) { o.Resend.Unknown = true }, "Bob,bad / Cy,lost", "saved / rejected / unknown"},
		{"a rejected row corrected", mixed, strings.Replace(mixed, "bad", "bob@x", 1), nil, "Bob,bob@x", "saved / saved / unknown"},
		{"a saved row edited", people, strings.Replace(people, "Rome", "Roma", 1), nil, "", "saved / pending / saved"},
		{"every row respelt", people, strings.ToUpper(people), nil, "", "pending / pending / pending"},
		{"another batch that looks alike", people, head + "Ann,ann@y,Oslo", nil, "Ann,ann@y,Oslo", "saved"},
		{"one of two equal rows", head + di, head + di + " / " + di, nil, "", "saved / pending"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir, o := t.TempDir(), onForm(t)
			send(t, open(t, dir, c.before, o))
			if must(t, os.RemoveAll(dir)); c.change != nil {
				c.change(&o)
			}
			wantSent(t, dir, c.after, o, c.sent)
			o.Resend = Resend{}
			wantColumn(t, wantSent(t, dir, c.after, o, "").Results, sheet.StatusColumn, c.statuses)
		})
	}
}

func TestACorrectedCopyShowsItsEarlierRowsAsSavedUntilTheyAreAskedFor(t *testing.T) {
	t.Parallel()
	o := onForm(t)
	sendNamed(t, "people.csv", "Name,Email / Ann,ann@x / Bob,bad", o)
	const corrected = "Name,Email / Ann,ann@x / Bob,bob@x"
	sent, tally := sendNamed(t, "people (1).csv", corrected, o)
	if sent != "Bob,bob@x" || tally.Unsaved != 0 {
		t.Errorf("sent %q: %+v", sent, tally)
	}
	wantColumn(t, tally.Results, sheet.CollectedColumn, "No. of Ann / No. of Bob")
	wantWords(t, column(t, tally.Results, "fovea_reason"), "from people.csv")
	o.Resend.Duplicates = true
	for _, want := range []string{"Ann,ann@x", ""} {
		if sent, _ := sendNamed(t, "people (1).csv", corrected, o); sent != want {
			t.Errorf("sent %q, want %q", sent, want)
		}
	}
}

func TestAWorkbookSavedAsTextIsNotSentAgain(t *testing.T) {
	t.Parallel()
	for shown, status := range map[string]string{"1234.5": "saved", "$1'234.50": "saved", "1235": "pending"} {
		o := onForm(t)
		sendNamed(t, "pay.xlsx", "Name,Sum / Ann,1234.5", o)
		sent, tally := sendNamed(t, "pay.csv", "Name,Sum / Ann,"+shown, o)
		if wantColumn(t, tally.Results, sheet.StatusColumn, status); sent != "" {
			t.Errorf("sent %q again", sent)
		}
	}
}

func TestANumberHasOneValueInEveryFormat(t *testing.T) {
	var seen []cellHash
	for _, spellings := range []string{
		"1234.5|$1,234.50|1.234,50 €|1 234,5|01234.500", "-1234.5|(1,234.50)|-$1,234.50", "1234|1,234|1,234.00", "1.234|1.2340", "1234567|1.234.567|1,234,567",
		"12345", "7.5%|7,50 %", "7.5", "0|0.00", "1.2.3", "Ann Lee|ann  LEE",
	} {
		all := strings.Split(spellings, "|")
		value := hashCell(all[0]).value()
		for _, other := range all[1:] {
			if hashCell(other).value() != value || hashCell(other) == hashCell(all[0]) {
				t.Errorf("%q is no other spelling of %q", other, all[0])
			}
		}
		if slices.Contains(seen, value) {
			t.Errorf("%q has the value of another", all[0])
		}
		seen = append(seen, value)
	}
}

func TestARunningFillKeepsItsRowsUntilItEnds(t *testing.T) {
	t.Parallel()
	dir, o := t.TempDir(), onForm(t)
	some := o
	some.Rows, _ = ParseRange("1-2")
	running := open(t, t.TempDir(), people, some)
	wantWords(t, column(t, wantSent(t, dir, people, o, "Cy,cy@x,Bern").Results, "fovea_reason"), "was running")
	must(t, running.Sending(running.Todo()[0]))
	kill(t, running)
	wantColumn(t, wantSent(t, dir, people, o, "Bob,bob@x,Rome").Results, sheet.StatusColumn, "unknown / saved / saved")
}

func TestFillsThatStartTogetherSendEachRowOnce(t *testing.T) {
	t.Parallel()
	o, sent := onForm(t), make([]string, 6)
	var fills sync.WaitGroup
	for i := range sent {
		fills.Go(func() {
			o := o
			o.Shard = shard.Shard{Index: 1 + i%2, Count: 2}
			sent[i], _ = send(t, open(t, t.TempDir(), numbered(8), o))
		})
	}
	fills.Wait()
	for i := range 8 {
		if count := strings.Count(strings.Join(sent, " "), fmt.Sprint("n", i)); count != 1 {
			t.Errorf("row %d was sent %d times: %q", i, count, sent)
		}
	}
}

func TestAnUpdateResumesOnlyInItsOwnFolder(t *testing.T) {
	t.Parallel()
	dir, o := t.TempDir(), onForm(t)
	l := open(t, dir, people, o)
	must(t, l.SetUpdates(true))
	all, _ := send(t, l)
	wantSent(t, dir, people, o, "")
	other := t.TempDir()
	l = open(t, other, people, o)
	must(t, errors.Join(l.SetUpdates(true), l.SetUpdates(false)))
	if sent, _ := send(t, l); sent != all {
		t.Errorf("another folder sent %q", sent)
	}
	wantSent(t, t.TempDir(), people, o, "")
}

func TestADefaultFolderFromBeforeTheLedgersCounts(t *testing.T) {
	t.Parallel()
	o := onForm(t)
	dir := filepath.Join(o.StateDir, "fills", "people-1234abcd", "text", "all")
	must(t, os.CopyFS(dir, os.DirFS(writeJournal(t, read(t, "testdata", "format1.jsonl")))))
	sendNamed(t, "other.csv", people, Options{URL: "https://b.example", StateDir: o.StateDir})
	o.URL += "/"
	tally := wantSent(t, t.TempDir(), mixed+" / Di,di@x", o, "Bob,bad / Di,di@x")
	wantColumn(t, tally.Results, sheet.CollectedColumn, "No. of Ann /  /  / No. of Di")
}

func TestACopiedOrRestoredFolderSendsNothingAgain(t *testing.T) {
	t.Parallel()
	dir, copied, o := t.TempDir(), t.TempDir(), onForm(t)
	kill(t, open(t, dir, people, o))
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	send(t, open(t, dir, people, o))
	must(t, os.WriteFile(filepath.Join(dir, journalFile), []byte(read(t, copied, journalFile)), 0o600))
	wantRefusal(t, dir, people, o, "an old copy")
	wantSent(t, copied, people, o, "")
}

func TestOnlyLedgersWithTheSheetsValuesAreReadAndNoneHoldsACell(t *testing.T) {
	t.Parallel()
	o := onForm(t)
	sendNamed(t, "may.csv", "Name,Email,City / Ann,ann@x,Oslo / Bob,bob@x,Oslo", o)
	ledgers, err := filepath.Glob(filepath.Join(formDir(o.StateDir, formURL), "*"+ledgerEnding))
	must(t, err)
	if text := read(t, ledgers[0]); strings.Contains(text, "ann@x") || strings.Contains(text, "Oslo") {
		t.Errorf("the ledger has cells:\n%s", text)
	}
	must(t, os.WriteFile(ledgers[0], []byte("damaged\n"), 0o600))
	wantSent(t, t.TempDir(), "Name,Email,City / Di,di@x,Oslo", o, "Di,di@x,Oslo")
	wantRefusal(t, t.TempDir(), people, o, "is damaged")
}

func TestADryRunReservesNothing(t *testing.T) {
	t.Parallel()
	o := onForm(t)
	dry := o
	dry.DryRun = true
	running := open(t, t.TempDir(), "N / a", dry)
	wantSent(t, t.TempDir(), "N / a", o, "a")
	send(t, running)
	wantSent(t, t.TempDir(), "N / a / b", dry, "b")
}

func TestCorrectedResultsAreGivenStraightBack(t *testing.T) {
	t.Parallel()
	const original = "Name,Phone,Zip,Sum / Ann,+49 1,01001,1.50 / Bob,+49 bad,01002,2.50 / Cy,+49 lost,01003,3.50"
	excel := strings.NewReplacer("bad", "2", ",0100", ",100", ".50", ".5", "\ufeff", "")
	for _, where := range []string{"the same folder", "a new folder", "another machine"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			dir, o := t.TempDir(), onForm(t)
			_, first := send(t, open(t, dir, original, o))
			corrected := excel.Replace(read(t, first.Results))
			must(t, os.WriteFile(first.Results, []byte(corrected), 0o600))
			s, err := sheet.Read(first.Results, sheet.Options{})
			must(t, err)
			_, err = Open(t.TempDir(), s, Options{URL: "https://b.example"})
			wantInputError(t, err, "for another form")
			if where != "the same folder" {
				dir = t.TempDir()
			}
			if where == "another machine" {
				o = onForm(t)
			}
			for _, want := range []string{"Bob,+49 2,01002,2.5", ""} {
				l, err := Open(dir, s, o)
				must(t, err)
				sent, tally := send(t, l)
				if sent != want {
					t.Errorf("sent %q, want %q", sent, want)
				}
				wantColumn(t, tally.Results, sheet.StatusColumn, "saved / saved / unknown")
				wantColumn(t, tally.Results, sheet.CollectedColumn, "No. of Ann / No. of Bob / ")
				wantColumn(t, tally.Results, "Phone", "'+49 1 / '+49 2 / '+49 lost")
			}
			kept, _ := filepath.Glob(filepath.Join(dir, "given-*.csv"))
			if !slices.ContainsFunc(append(kept, first.Results), func(path string) bool { return read(t, path) == corrected }) {
				t.Error("the file that was given is lost")
			}
		})
	}
}

func TestAStatusThatIsNoneOfFoveasIsNotTakenForUnsent(t *testing.T) {
	t.Parallel()
	s := table(people)
	s.Rows[1].Result = &sheet.Result{Status: "saved."}
	_, err := Open(t.TempDir(), s, Options{})
	wantInputError(t, err, "line 3", "cannot tell")
}

// BenchmarkOpenAmongOtherFills begins a fill of 100 rows at a form that has had many.
func BenchmarkOpenAmongOtherFills(b *testing.B) {
	for _, fills := range []int{0, 1000} {
		b.Run(fmt.Sprint(fills), func(b *testing.B) {
			o, count := onForm(b), 0
			begin := func() {
				count++
				text := strings.NewReplacer("/ n", fmt.Sprint("/ ", count, "n"), ",e", fmt.Sprint(",", count, "e"), ",c", fmt.Sprint(",", count, "c")).Replace(numbered(100))
				kill(b, open(b, b.TempDir(), text, o))
			}
			for range fills {
				begin()
			}
			for b.Loop() {
				begin()
			}
		})
	}
}
