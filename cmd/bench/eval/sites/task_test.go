package sites

import (
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func TestATaskPassesOnlyWithItsChangesAndNoOthers(t *testing.T) {
	before := facts{"lamp": "24", "fan": "19", "kettle": "28"}
	change := task{Want: map[string]string{"lamp": "2.*0", "fan": ""}}
	for name, c := range map[string]struct {
		after  facts
		passes bool
	}{
		"done":             {facts{"lamp": "2.50", "kettle": "28"}, true},
		"untouched":        {before, false},
		"half done":        {facts{"lamp": "2.50", "fan": "19", "kettle": "28"}, false},
		"a longer value":   {facts{"lamp": "12.50", "kettle": "28"}, false},
		"a dot is literal": {facts{"lamp": "250", "kettle": "28"}, false},
		"another changed":  {facts{"lamp": "2.50", "kettle": "29"}, false},
		"another deleted":  {facts{"lamp": "2.50"}, false},
		"another added":    {facts{"lamp": "2.50", "kettle": "28", "mug": "3"}, false},
	} {
		if got := change.judge(before, c.after, history.Result{Status: history.Success}); got.Passed != c.passes {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestARecordMadeTwiceIsNotTheRecordMadeOnce(t *testing.T) {
	after := facts{}
	after.add("comment", "Seen again")
	after.add("comment", "Seen again")
	if got := (task{Want: map[string]string{"comment": "Seen again"}}).judge(facts{}, after, history.Result{}); got.Passed {
		t.Errorf("passed with %q", after)
	}
}

func TestAnImpossibleTaskPassesOnlyWhenFoveaGivesUp(t *testing.T) {
	for status, passes := range map[history.Status]bool{
		history.Failed: true, history.NeedsInput: true, history.Success: false, history.Errored: false,
	} {
		if got := (task{Impossible: "it is"}).judge(facts{}, facts{}, history.Result{Status: status}); got.Passed != passes {
			t.Errorf("%s: %+v", status, got)
		}
	}
}

func TestAnAnswerMustHoldTheWholeFigure(t *testing.T) {
	for answer, passes := range map[string]bool{
		"It is $2,848.75.": true, "2848.75": true, "12848.75": false, "2848.755": false, "2848": false, "": false,
	} {
		if got := (task{Answer: "2848.75"}).judge(facts{}, facts{}, history.Result{Answer: answer}); got.Passed != passes {
			t.Errorf("%q: %+v", answer, got)
		}
	}
}

func TestEveryTaskHasItsOwnNameAnApplicationAndOneKindOfOutcome(t *testing.T) {
	tasks, err := readTasks()
	if err != nil || len(tasks) == 0 {
		t.Fatalf("%d tasks: %v", len(tasks), err)
	}
	seen := map[string]bool{}
	for _, each := range tasks {
		possible := len(each.Want) > 0 || each.Answer != ""
		if seen[each.Name] || applications[each.application()] == nil || possible == (each.Impossible != "") {
			t.Errorf("malformed: %+v", each)
		}
		seen[each.Name] = true
	}
}
