package source

import (
	"regexp"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// Unread is why an action that still has a ReadFrom cannot be replayed.
const Unread = "the run took a value from a picture, an earlier step or a place with no label, and it may be another now; keep it with a read step"

// WithReads returns a task's turns as if the model had read by name each value that it took from a screen.
// An action keeps in ReadFrom only what no read can stand for. A value whose name lasts is the test's to read.
func WithReads(turns []history.Step) []history.Step {
	turns = slices.Clone(turns)
	reads := map[int][]history.Act{}
	var named []string
	for i := range turns {
		turns[i].Acts = slices.Clone(turns[i].Acts)
		for j := range turns[i].Acts {
			act := &turns[i].Acts[j]
			if act.Outcome != history.Performed {
				continue
			}
			for _, r := range act.ReadFrom {
				if r.From != nil && IsOwn(r.Name) && !slices.Contains(named, r.Name) {
					read := history.Act{Action: action.Marshal(action.Read{Name: r.Name, From: r.From}), Outcome: history.Performed}
					named, reads[r.Step] = append(named, r.Name), append(reads[r.Step], read)
				}
			}
			nameValues(act)
		}
	}
	for i, turn := range turns {
		turns[i].Acts = slices.Concat(reads[turn.Number], turn.Acts)
	}
	return turns
}

// TellByID names a target's row by the id that the model went by, where its name does not hold that.
func TellByID(act *history.Act) {
	for i, seen := range act.Targets {
		t := &act.Targets[i].Target
		for _, r := range act.ReadFrom {
			isNamed := place.Contains(t.Words+" "+t.Record.Words, r.Value) || slices.Contains(t.Slots(), r.Name)
			if r.Name != "" && !isNamed && t.Record.Kind != "" && place.Contains(seen.Wording.Row, r.Value) {
				t.Record.Words, t.Nth, t.Of = r.Value, 0, 0
			}
		}
	}
}

// nameValues puts a slot in place of each value that is read by name. A read keeps its source alone.
func nameValues(act *history.Act) {
	a, err := action.Unmarshal(act.Action)
	if read, isRead := a.(action.Read); isRead && read.From != nil {
		act.Action = action.Marshal(action.Read{Name: read.Name, From: read.From})
	}
	if err != nil || len(act.ReadFrom) == 0 {
		return // Whoever replays the action meets that error too.
	}
	readings := act.ReadFrom
	name := func(text string) string {
		for _, r := range readings {
			if r.Name != "" {
				text = place.Replace(text, r.Value, slot.Of(r.Name))
			}
		}
		return text
	}
	text, kind := action.TextOf(a)
	origin := ""
	if kind == action.AddressText {
		origin = hostPart.FindString(text)
	}
	act.Action, act.Targets = action.Marshal(action.WithText(a, origin+name(text[len(origin):]))), slices.Clone(act.Targets)
	for i, seen := range act.Targets {
		act.Targets[i].Target = seen.Target.Map(name)
	}
	act.ReadFrom = slices.DeleteFunc(slices.Clone(readings), func(r history.Reading) bool { return r.Name != "" })
}

var hostPart = regexp.MustCompile(`^\w+://[^/?#]*`)
