package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/fovea-agent/fovea/history"
)

func TestAStepShowsItsRationaleActionsAndCost(t *testing.T) {
	var out strings.Builder
	New(&out).Step(history.Step{
		Number: 2, Rationale: "Fill in the form.", ModelMillis: 1200, ActionMillis: 100,
		Acts: []history.Act{
			{Text: "click 5,6", Outcome: history.Performed},
			{Text: "key F12", Outcome: history.Refused, Error: "not allowed"},
			{Text: "back", Outcome: history.Skipped},
		},
		Notices: []string{"Action 2 failed: not allowed", "A tab opened."},
		Usage:   history.Usage{InputTokens: 1500, OutputTokens: 40, Dollars: new(0.002)},
	})
	const want = `  2  Fill in the form.
     ✓ click 5,6
     ✗ key F12: not allowed
     - back: skipped
     ! A tab opened.
     1.3s · 1,500 tokens in, 40 out, $0.0020
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestAReplayTakesALineForEachStepAndSaysWhereItGaveWay(t *testing.T) {
	var out strings.Builder
	d := New(&out)
	reserve := history.Act{
		Action: json.RawMessage(`{"type":"click","x":981,"y":587,"on":"Reserve"}`), Text: "click 981,587", Path: []image.Point{{X: 981, Y: 587}}, Outcome: history.Performed,
	}
	d.Step(history.Step{Number: 1, Model: history.Replayed, Rationale: "Repeating a recorded step.", Acts: []history.Act{reserve}})
	d.Step(history.Step{Number: 2, Handover: `no button "Pay"`, Rationale: "Try again.", Acts: []history.Act{reserve}})
	d.Ending(history.Result{Status: history.Stopped, Reason: "click 981,587 failed"})
	const want = `  1  ✓ click "Reserve"
     ! The recording no longer fits: no button "Pay"
  2  Try again.
     ✓ click "Reserve"
     0.0s

stopped: click "Reserve" failed
`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got\n%s", &out)
	}
}

func TestHostileTextCannotSteerTheTerminal(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x1b[2J\r\u009b\u202eb"
	var out strings.Builder
	d := New(&out)
	d.Step(history.Step{Rationale: hostile, Notices: []string{hostile}, Acts: []history.Act{{Text: hostile, Outcome: history.Refused, Error: "x" + hostile}}})
	result := history.Result{Reason: hostile, Answer: hostile, Collected: []string{hostile}, Downloads: []string{hostile}, Data: json.RawMessage("\"\u009b\"")}
	d.Ending(result)
	d.Warn(hostile)
	d.Error(errors.New(hostile))
	person := NewPerson(d, strings.NewReader("\n\n"))
	_, answerErr := person.Answer(t.Context(), hostile)
	_, approveErr := person.Approve(t.Context(), hostile)
	if err := errors.Join(answerErr, approveErr); err != nil {
		t.Fatal(err)
	}
	if shown := out.String() + Answer(result); strings.ContainsAny(shown, "\x1b\a\r\u009b\u202e") {
		t.Errorf("got %q", shown)
	}
}

func TestTheAnswerIsFollowedByDataAndCollectedItems(t *testing.T) {
	got := Answer(history.Result{Answer: "Two\nlines", Data: json.RawMessage(`{"n":1}`), Collected: []string{"a\tb", "c"}})
	if want := "Two\nlines\n\n{\n  \"n\": 1\n}\n\na\tb\nc\n"; got != want {
		t.Errorf("got %q", got)
	}
	if got := Answer(history.Result{Data: json.RawMessage("null")}); got != "" {
		t.Errorf("no answer gave %q", got)
	}
}

func TestALogMentionsOnlyLongWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := New(&out)
		d.Doing("looking")
		time.Sleep(time.Second)
		d.Doing("thinking")
		time.Sleep(time.Minute)
		d.Idle()
		if out.String() != "     thinking...\n" {
			t.Errorf("got %q", &out)
		}
	})
}

func TestTheStatusLineFitsAndMakesWayForText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := &Display{out: &out, width: func() int { return 20 }}
		d.Doing(strings.Repeat("考", 30))
		time.Sleep(3 * frameTime / 2)
		d.Note("note")
		d.Idle()
		parts := strings.Split(out.String(), clearLine)
		if len(parts) != 6 || parts[1] == parts[2] || parts[3] != "note\n" || parts[5] != "" || runewidth.StringWidth(parts[1]) >= 20 {
			t.Errorf("got %q", parts)
		}
	})
}

func TestOnlyAYesApproves(t *testing.T) {
	for typed, want := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "n\n": false, "yes but\n": false, "y": false} {
		if got, _ := NewPerson(New(io.Discard), strings.NewReader(typed)).Approve(t.Context(), "pay"); got != want {
			t.Errorf("%q gave %v", typed, got)
		}
	}
}

func TestAPromptEndsWithItsContext(t *testing.T) {
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewPerson(New(io.Discard), silent).Answer(ctx, "Which?"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
