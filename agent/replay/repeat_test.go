package replay

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

func clickOn(on, within string) action.Click {
	return action.Click{Naming: action.Naming{On: on, Within: within, Unplaced: true}, Button: "left", Count: 1}
}

// repeat has the model take these turns, and returns what the site recorded.
func (s *testBed) repeat(page string, turns ...[]action.Action) (engine.Outcome, []string) {
	s.Helper()
	s.show(page)
	for _, actions := range turns {
		s.replies <- modeltest.Decide(actions...)
	}
	end, err := s.session.Do(s.Context(), engine.Task{Text: "do it", Decider: Model()})
	if check.Must(s, err); end.Status != history.Success {
		s.Fatalf("the task ended %s: %s", end.Status, end.Reason)
	}
	return end, s.site.Recorded()[s.heard:]
}

func (s *testBed) wantTold(parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(*s.told.Load(), part) {
			s.Errorf("the model was not told %q:\n%s", part, *s.told.Load())
		}
	}
}

const people = `<table id=list></table>
<dialog id=box><label>Team <input id=team></label><button onclick="fetch('/save',{method:'POST',body:who+' '+team.value});box.close()">Save</button></dialog>
<script>for (const name of ['Ann Lee', 'Bo Chen', 'Cy Diaz', 'Di Fox'])
list.insertRow().innerHTML = '<td>' + name + '<td><button onclick="who=\'' + name + '\';team.value=\'\';box.showModal()">Edit</button>'</script>`

func TestRepeatDoesTheSameForOtherRowsAndStopsAtASurprise(t *testing.T) {
	s := newTestBed(t)
	s.site.Mux.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		var body [100]byte
		n, _ := r.Body.Read(body[:])
		if s.site.Record(string(body[:n])); strings.Contains(string(body[:n]), "broken") {
			w.WriteHeader(http.StatusInternalServerError)
		}
	})
	save := clickOn("Save", "")
	save.Effect = action.Submit
	edit := func(items ...string) (engine.Outcome, []string) {
		typing := action.Type{Naming: action.Naming{On: "Team", Unplaced: true}, Text: "red"}
		return s.repeat(people, []action.Action{clickOn("Edit", "Ann Lee")}, []action.Action{typing, save, action.Repeat{Turns: 1, Items: items}})
	}

	end, got := edit("Ann Lee | red", "Cy Diaz | blue", "Di Fox | green")
	want := []string{"Ann Lee red", "Cy Diaz blue", "Di Fox green"}
	if s.wantTold("Passes after your own: 2.", "Turn 3."); !slices.Equal(got, want) {
		t.Fatalf("the site recorded %q", got)
	}
	s.replay(s.stored(Record(s.session.Dir(), end, nil)), variation{name: "its recording", page: people, recorded: want})

	if _, got = edit("Ann Lee", "Bo", "Di Fox"); !slices.Equal(got, want[:1]) {
		t.Errorf("past a missing row, the site recorded %q", got)
	}
	s.wantTold(`It stopped before changing anything for "Bo"`)

	s.show(people)
	s.replies <- modeltest.Decide(clickOn("Edit", "Ann Lee"), action.Type{Naming: action.Naming{On: "Team", Unplaced: true}, Text: "red"}, save,
		action.Repeat{Items: []string{"Ann Lee | red", "Bo Chen | broken", "Di Fox | green"}})
	end, err := s.session.Do(t.Context(), engine.Task{Text: "do it", Decider: Model()})
	if got := s.site.Recorded()[s.heard:]; err != nil || end.Status != history.Unverified || len(got) != 2 {
		t.Errorf("past a failed submit, it ended %s (%v), and the site recorded %q", end.Status, err, got)
	}
}

func TestRepeatPagesToTheEndAndShowsTheZoomsTogether(t *testing.T) {
	s := newTestBed(t)
	const pages = `<button style="--x:0;--y:0" onclick="record(++n.textContent); this.disabled = n.textContent == 4">Next</button><h1 id=n style="margin-top:100px">1</h1>`
	_, got := s.repeat(pages, []action.Action{action.Zoom{Box: action.Box{Y: 80, W: 200, H: 80}}, click(100, 20), action.Repeat{Count: 50}})
	if s.wantTold("its target is disabled", "The zooms of the passes"); !slices.Equal(got, []string{"2", "3", "4"}) {
		t.Errorf("the site recorded %q", got)
	}
}

func TestEachIrreversiblePassNeedsConsent(t *testing.T) {
	s := newTestBed(t)
	const page = `<table style="position:absolute;left:0;top:0">` +
		`<tr><td><button onclick="confirm('Delete Ann?') && record('Ann')">Delete</button><td>Ann` +
		`<tr><td><button onclick="confirm('Delete Bob?') && record('Bob')">Delete</button><td>Bob` +
		`<tr><td><button onclick="confirm('Delete Cyd and 9 orders?') && record('Cyd')">Delete</button><td>Cyd</table>`
	accept := action.Dialog{Accept: true, Effect: action.Irreversible}
	_, got := s.repeat(page, []action.Action{clickOn("Delete", "Ann")}, []action.Action{accept, action.Repeat{Turns: 1, Items: []string{"Ann", "Bob", "Cyd"}}},
		[]action.Action{action.Dialog{}})
	if !slices.Equal(got, []string{"Ann", "Bob"}) || len(s.approved) != 2 || !strings.Contains(s.approved[1], "Delete Bob?") {
		t.Errorf("the site recorded %q after consent to %q", got, s.approved)
	}
}

func TestAReplayWantsTheWordsThatEndedItsRun(t *testing.T) {
	s := newTestBed(t)
	page := func(says string) string {
		return `<button style="--x:0;--y:0" onclick="record('sent'); out.textContent = '` + says + `'">Send</button><p id=out style="margin-top:100px">Mail</p>`
	}
	end, _ := s.repeat(page("It is sent"), []action.Action{click(100, 20), action.Done{Success: true, Expect: "is sent"}})
	recording := s.stored((&recorder{keepsReadings: true}).record(s.session.Dir(), end.FirstStep, end.LastStep))
	i := slices.IndexFunc(recording.steps, is[action.Wait])
	if i < 0 || recording.steps[i].String() != `wait up to 5 s until "is sent" shows` {
		t.Fatalf("the recording is\n%s", script(recording.steps))
	}
	recording.steps[i].action, s.pictures = action.Wait{Seconds: 0.1, Text: "is sent"}, true
	s.replay(recording,
		variation{name: "the same", page: page("It is sent"), recorded: heard("sent")},
		variation{name: "other words", page: page("It is queued"), recorded: heard("sent"), handover: "those words did not show"})
}

func TestADoneAfterARepeatCountsOnlyIfAllPassesWereDone(t *testing.T) {
	s := newTestBed(t)
	const page = `<p id=out>Files</p><button onclick="record('a'); out.append(' Shared')">Alpha</button><button onclick="record('b'); out.append(' Shared')">Beta</button>`
	for other, answer := range map[string]string{"Beta": "both", "Gamma": "the model's answer"} {
		end, _ := s.repeat(page, []action.Action{clickOn("Alpha", ""), action.Repeat{Items: []string{"Alpha", other}}, action.Done{Success: true, Answer: "both", Expect: "shared"}})
		if end.Answer != answer {
			t.Errorf("with %s, the answer is %q", other, end.Answer)
		}
	}
}

func TestOnlyAnAnswerThatMayHaveBeenReadNeedsItsScreen(t *testing.T) {
	for answer, want := range map[string]bool{
		"":                                  false,
		"Created the issue Delta task.":     false,
		"It is saved. All 3 are there.":     false,
		"Paris":                             true,
		"She lives in Paris, and is saved.": true,
		"Saved; the total was 18.50.":       true,
	} {
		if got := mayHoldReading(action.Done{Answer: answer}, `add 3 issues, such as "Delta task"`); got != want {
			t.Errorf("%q: %v", answer, got)
		}
	}
}

func TestNoTurnOrRepeatGoesOnPastARefusalThatOnlyThePageShows(t *testing.T) {
	s := newTestBed(t)
	const page = `<label>Name <input id=who></label><p id=out style="color:#ba2121"></p><button onclick="record('list')">List</button>` +
		`<button onclick="record(who.value); out.textContent = who.value == 'Bob' ? 'Please correct the error below.' : ''">Save</button>`
	save := clickOn("Save", "")
	save.Effect = action.Submit
	name := func(text string) action.Action {
		return action.Type{Naming: action.Naming{On: "Name", Unplaced: true}, Text: text, Replace: true}
	}
	for want, turn := range map[string][]action.Action{
		"Bob":     {name("Bob"), save, clickOn("List", "")},
		"Ann Bob": {name("Ann"), save, action.Repeat{Items: []string{"Ann", "Bob", "Cyd"}}},
	} {
		_, got := s.repeat(page, turn)
		if s.wantTold("what looks like an error"); strings.Join(got, " ") != want {
			t.Errorf("the site recorded %q, want %s", got, want)
		}
	}
}
