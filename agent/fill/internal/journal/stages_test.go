package journal

import (
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

const ann = "Name,Email,City / Ann,ann@x,Oslo"

func TestWhichRunGoesOnWithARowThatStoppedHalfWay(t *testing.T) {
	const address = "https://example.com/17/two"
	finish := func(s Status) func(*Journal, sheet.Row) error {
		return func(l *Journal, row sheet.Row) error { return l.Finish(row, Outcome{Status: s, Reason: "why"}) }
	}
	killed := func(*Journal, sheet.Row) error { return nil }
	sending := func(l *Journal, row sheet.Row) error { return l.Sending(row) }
	for name, c := range map[string]struct {
		address string
		then    func(*Journal, sheet.Row) error
		// plain, retry and settled are the stages that such a run goes on from, or -1 if it holds the row back.
		plain, retry, settled int
	}{
		"killed between pages":         {address, killed, 1, 1, 0},
		"stopped between pages":        {address, finish(Pending), 1, 1, 0},
		"rejected on page 2":           {address, finish(Rejected), -1, 1, 0},
		"failed on page 2":             {address, finish(Failed), -1, 1, 0},
		"killed while page 2 was sent": {address, sending, -1, -1, 1},
		"rejected, in a session":       {"", finish(Rejected), -1, -1, 0},
		"killed, in a session":         {"", sending, -1, -1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			l := open(t, dir, ann, Options{})
			row := l.Todo()[0]
			must(t, l.SendingWrite(row, StageWrite))
			must(t, l.Advance(row, []string{"Name", "Email"}, c.address))
			must(t, c.then(l, row))
			kill(t, l)
			want := func(o Options, stages int) Tally {
				t.Helper()
				l, got := open(t, dir, ann, o), -1
				if len(l.Todo()) > 0 {
					got = l.Progress(row).Stages
				}
				if got != stages {
					t.Errorf("with %+v it goes on from stage %d, want %d", o, got, stages)
				}
				tally, err := l.Close()
				must(t, err)
				return tally
			}
			wantWords(t, read(t, want(Options{}, c.plain).Results), "unknown", "taken page 1, with Name, Email")
			want(Options{Retry: true}, c.retry)
			settleAll(t, dir, Options{}, false)
			want(Options{}, c.settled)
		})
	}
}

func settleAll(t *testing.T, dir string, o Options, haveArrived bool) {
	t.Helper()
	o.Settles = true
	l := open(t, dir, ann, o)
	for _, row := range l.Todo() {
		must(t, l.Settle(row, haveArrived, Outcome{Reason: "by your word"}))
	}
	_, err := l.Close()
	must(t, err)
}

func TestARowThatAnotherFolderLeftUnknownIsSettledHere(t *testing.T) {
	o, here := Options{StateDir: t.TempDir(), URL: "https://example.com/new"}, t.TempDir()
	l := open(t, t.TempDir(), ann, o)
	must(t, l.Sending(l.Todo()[0]))
	kill(t, l)
	wantSent(t, here, ann, o, "")
	settleAll(t, here, o, false)
	wantSent(t, here, ann, o, "Ann,ann@x,Oslo")
	settleAll(t, here, o, false)
	wantSent(t, here, ann, o, "")
}
