package terminal

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/history"
)

func TestALogHasEachUnsavedRowAndLittleProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		display := New(&out)
		for done := 1; done <= 20; done++ {
			p := fill.Progress{Done: done, Total: 200, Row: sheet.Row{Line: done + 1}, Outcome: fill.Outcome{Status: fill.Saved}, Left: 3 * time.Minute}
			if done == 7 {
				p.Outcome = fill.Outcome{Status: fill.Rejected, Reason: "Enter a date."}
			}
			display.Row(p)
			time.Sleep(time.Second)
		}
		if want := "1/200 rows · 3 min left\nrejected line 8: Enter a date.\n16/200 rows · 3 min left\n"; out.String() != want {
			t.Errorf("got\n%s", &out)
		}
	})
}

func TestTheBarStaysWhileARowIsWorkedOn(t *testing.T) {
	var out strings.Builder
	display := &Display{out: &out, width: func() int { return 100 }}
	display.Row(fill.Progress{
		Done: 50, Total: 200, Outcome: fill.Outcome{Status: fill.Saved}, Left: 75 * time.Minute, ModelCalls: 3, Usage: history.Usage{Dollars: new(0.04)},
	})
	display.Doing("typing")
	display.Idle()
	if want := "█████░░░░░░░░░░░░░░░ 50/200 rows · 1 h 15 min left · $0.04  typing"; !strings.Contains(out.String(), want) {
		t.Errorf("got %q", &out)
	}
}

func TestAPlanIsShownWholeAndNothingIsDrawnOverItsQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		display := New(&out)
		keyboard, keys := io.Pipe()
		go func() {
			synctest.Wait()
			display.Note("from another worker")
			_, _ = io.WriteString(keys, "y\n")
		}()
		agreed, err := NewPerson(display, keyboard).Confirm(t.Context(), fill.Plan{
			Mapping: []fill.Binding{{Field: "Full name", Holds: "Ada King", Source: "column Name"}, {Field: "Mail", Source: "column Email"}},
			Line:    2, Submit: fill.Approval{Action: `Click "Save".`, Picture: "frames/1.jpg"},
			Unused: []string{"Notes", "Fax"}, Rows: 12, Dollars: new(0.004),
		})
		const want = `
Line 2 is in the form like this:
  Full name  Ada King  ← column Name
  Mail       (empty)  ← column Email
Columns that are not used so far: Notes, Fax
Next: Click "Save".
Picture: frames/1.jpg
Estimated cost: under $0.01
Send 12 rows? [y/N] ` + "\nfrom another worker\n"
		if !agreed || err != nil || out.String() != want {
			t.Errorf("got %v, %v and\n%s", agreed, err, &out)
		}
	})
}
