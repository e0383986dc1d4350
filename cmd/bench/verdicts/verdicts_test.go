package verdicts

import (
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
)

func TestEndingsAgreeWithWhatTheFirstSitesStored(t *testing.T) {
	// In a replay, 117 tries again after a pause, and 242 follows a socket's refusal with a request.
	seeds := []uint64{1, 2, 3, 4, 5, 6, 7, 117, 242}
	var endings, unstored int
	err := Simulate(t.Context(), seeds, len(seeds), func(r Result) {
		if endings, unstored = endings+r.Endings, unstored+r.Unstored; len(r.Findings) > 0 {
			t.Error(r)
		}
	})
	if err != nil || unstored == 0 || unstored == endings {
		t.Errorf("%d of %d endings had nothing stored, and there must be both kinds; error: %v", unstored, endings, err)
	}
}

func TestASeedGivesTheSameSiteAgain(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(300) {
		traits := newPlan(seed).traits()
		if again := newPlan(seed).traits(); again != traits {
			t.Fatalf("seed %d gave %s, and then %s", seed, traits, again)
		}
		seen[traits] = true
	}
	if len(seen) != 300 {
		t.Errorf("only %d of 300 sites differ", len(seen))
	}
}

func TestARowIsJudgedByTheRecord(t *testing.T) {
	for _, c := range []struct {
		status fill.Status
		fate   fate
		stored int
		want   Fault
	}{
		{fill.Saved, accepted, 1, ""},
		{fill.Saved, crashed, 1, ""},
		{fill.Saved, accepted, 0, FalseSuccess},
		{fill.Saved, dropped, 2, Twice},
		{fill.Unknown, dropped, 1, ""},
		{fill.Unknown, crashed, 0, ""},
		{fill.Unknown, crashed, 1, FalseFailure},
		{fill.Unknown, refused, 0, Stranded},
		{fill.Failed, refused, 0, ""},
		{fill.Failed, dropped, 1, FalseFailure},
		{fill.Rejected, accepted, 0, FalseFailure},
	} {
		if got := judgeRow(c.status, c.fate, c.stored); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
