package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTurnSaysWhatBecameOfEachAction(t *testing.T) {
	w := NewWindow(12)
	w.Add(Step{
		Number: 1, Rationale: "Fill in\nthe form.", Notes: "Price is $4",
		Acts: []Act{
			{Text: "click 1,2", Outcome: Performed},
			{Text: "click 3,4", Outcome: Refused, Error: "the target moved"},
			{Text: "key Enter", Outcome: Skipped},
		},
		Notices: []string{"Action 2 failed: the target moved", "A tab opened"},
	})
	want := []string{"Turn 1: Fill in the form. | Did: click 1,2 | Failed: click 3,4 (the target moved)" +
		" | Skipped: key Enter | Notices: A tab opened | Note: Price is $4"}
	if got := w.Turns(); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestWindowOnlyGrowsAtItsEndBetweenFolds(t *testing.T) {
	w := NewWindow(12)
	var folds []int
	for n := 1; n <= 30; n++ {
		before := w.Turns()
		w.Add(Step{Number: n, Notes: fmt.Sprint("note ", n), Plan: []string{fmt.Sprint("plan ", n)}})
		if after := w.Turns(); !slices.Equal(before, after[:len(after)-1]) {
			folds = append(folds, n)
		}
	}
	if want := []int{13, 20, 27}; !slices.Equal(folds, want) {
		t.Errorf("the prefix changed at turns %v, want %v", folds, want)
	}
}

func TestPlanAndNotesSurviveFolding(t *testing.T) {
	w := NewWindow(12)
	w.Add(Step{Number: 1, Plan: []string{"old"}, Notes: "first"})
	w.Add(Step{Number: 2, Plan: []string{"search", "book"}, Notes: "second"})
	w.Add(Step{Number: 3, Notes: "first"})
	if got := []bool{w.Fold(), w.Fold(), w.Fold()}; !slices.Equal(got, []bool{true, true, false}) {
		t.Errorf("three folds of three turns reported %v", got)
	}
	want := []string{"Turns up to 3 are no longer shown. | Notes: first; second"}
	if got := w.Turns(); !slices.Equal(got, want) || w.Plan() != "search; book" {
		t.Errorf("got turns %q and plan %q", got, w.Plan())
	}
}

func TestAFoldKeepsWhatTurnsWereForAndDropsRestatedNotes(t *testing.T) {
	w := NewWindow(0)
	w.Add(Step{Number: 1, Rationale: "Open Ann.", Notes: "Done: Ann."})
	w.Add(Step{Number: 2, Rationale: "Open Bo.", Notes: "Total 12"})
	w.Add(Step{Number: 3, Rationale: "Open Bo.", Notes: "Done: Ann, Bo. Total 120"})
	want := "Turns up to 3 are no longer shown. | They were for: Open Ann.; Open Bo. | Notes: Total 12; Done: Ann, Bo. Total 120"
	if got := w.Turns(); len(got) != 1 || got[0] != want {
		t.Errorf("got %q", got)
	}
}

func TestOldestNotesAreDroppedFirst(t *testing.T) {
	w := NewWindow(0)
	for n := 1; n <= 500; n++ {
		w.Add(Step{Number: n, Notes: fmt.Sprintf("note %03d", n)})
	}
	_, notes, _ := strings.Cut(w.Turns()[0], "Notes: ")
	if !strings.HasPrefix(notes, "note 321;") || !strings.HasSuffix(notes, "note 500") {
		t.Errorf("got notes %q in turns %q", notes, w.Turns())
	}
}

func TestHostileTurnsStayBoundedSingleLinesThatKeepTheirFailure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "語", "😀", " ", "\n", "\r", "\x1b", "\u2028", "\u202e", "\xff"}
	noise := func() string {
		var s strings.Builder
		for range random.IntN(1500) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return s.String()
	}
	w := NewWindow(4)
	for n := 1; n <= 50; n++ {
		step := Step{Number: n, Rationale: noise(), Notes: noise(), Plan: []string{noise()}}
		for range 30 {
			step.Acts = append(step.Acts, Act{Text: noise(), Outcome: Performed}, Act{Text: noise(), Outcome: Skipped})
			step.Notices = append(step.Notices, noise())
		}
		step.Acts = append(step.Acts, Act{Text: noise(), Outcome: Refused, Error: "covered " + noise()})
		w.Add(step)
		turns := w.Turns()
		if len(turns) > 5 || len(w.Plan()) > maxPlan || !strings.Contains(turns[len(turns)-1], "(covered") {
			t.Fatalf("turn %d: plan %q, turns %q", n, w.Plan(), turns)
		}
		for _, text := range append(turns, w.Plan()) {
			if len(text) > 3400 || !utf8.ValidString(text) || strings.ContainsAny(text, "\n\r\x1b\u2028\u202e") {
				t.Fatalf("turn %d: %d bytes: %q", n, len(text), text)
			}
		}
	}
}
