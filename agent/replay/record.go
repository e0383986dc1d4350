package replay

import (
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Record makes a recording of what a task did, from its steps in a run folder that may still be
// open. It holds the actions that worked and nothing that was read, so its replay ends in success
// as soon as they are through.
func Record(runDir string, end engine.Outcome, vars Variables) (*Recording, error) {
	return (&recorder{vars: vars}).record(runDir, end.FirstStep, end.LastStep)
}

// OfReading makes the recording of a task that only reads a value, at the place where it was seen.
func OfReading(r history.Reading) *Recording {
	return &Recording{steps: []Step{{action: action.Read{Name: r.Name, From: r.From}}}}
}

// RecordRun makes a recording of a whole run of one task. It also holds what the run collected
// and answered, and the screens that those were read from, which a replay must meet again.
func RecordRun(runDir string, vars Variables) (*Recording, error) {
	return (&recorder{vars: vars, keepsReadings: true}).record(runDir, 1, math.MaxInt)
}

type recorder struct {
	vars          Variables
	keepsReadings bool
	// keepsBoxes keeps each zoom and copy, whatever the screen will show then.
	keepsBoxes bool
	// skipsReplayed is for the part of a task that the model took over.
	skipsReplayed bool

	// recalls means that the run's answer may come from any screen.
	recalls bool

	folder *os.Root
	steps  []caused
	// own is the task, and the actions so far in the model's words.
	own string
	// shown is the frame of the last step, if that is a screen.
	shown string
	// sawTransient means that the last turn showed the model something that came and went.
	sawTransient bool
}

func (r *recorder) record(runDir string, first, last int) (*Recording, error) {
	run, err := history.Open(runDir)
	if err != nil {
		return nil, err
	}
	if r.folder, err = os.OpenRoot(runDir); err != nil {
		return nil, err
	}
	defer r.folder.Close()
	r.vars, r.own = action.Variables(r.vars).WithOrigin(run.URL), run.Task
	var turns []history.Step
	for turn, err := range run.AllSteps() {
		if err != nil {
			return nil, err
		}
		if turn.Number < first || turn.Number > last || r.skipsReplayed && turn.Model == history.Replayed {
			continue
		}
		turns = append(turns, turn)
	}
	if r.keepsReadings && run.Last.Task == "" {
		asOneTask(turns)
		r.recalls = answersFromMemory(turns, run.Task)
	}
	if err := r.addTurns(turns); err != nil {
		return nil, fmt.Errorf("%s: %w", runDir, err)
	}
	if end := slices.IndexFunc(r.steps, func(c caused) bool { return c.handover != "" }); end >= 0 {
		r.steps = r.steps[:end+1]
	} else if r.keepsReadings && run.Last.Model == history.Replayed {
		return nil, fmt.Errorf("%s is itself a replay, and does not say what its answer was read from; replay the run that it repeated", runDir)
	} else if r.keepsReadings && (len(r.steps) == 0 || !is[action.Done](r.steps[len(r.steps)-1].Step)) {
		return nil, fmt.Errorf("the steps of %s do not reach the end of its task; run the task again", runDir)
	}
	return &Recording{steps: edit(r.steps)}, nil
}

// asOneTask takes out the ends of the parts of a run that was concluded as a whole, as a client's session is.
func asOneTask(turns []history.Step) {
	for i := range max(len(turns)-1, 0) {
		turns[i].Task = ""
		turns[i].Acts = slices.DeleteFunc(turns[i].Acts, func(act history.Act) bool { return strings.HasPrefix(act.Text, action.Done{}.Type()) })
	}
}

// answersFromMemory reports whether a run ends with something that may have been read, by an agent that needs no notes for that.
func answersFromMemory(turns []history.Step, own string) (may bool) {
	for _, turn := range turns {
		for _, act := range turn.Acts {
			a, _ := action.Unmarshal(act.Action) // A damaged one is reported as its turn is added.
			if done, ends := a.(action.Done); ends {
				may = (turn.Model == history.Caller || turn.Model == history.Client) && mayHoldReading(done, own)
			} else {
				own += "\n" + act.Text
			}
		}
	}
	return may
}

func (r *recorder) addTurns(turns []history.Step) error {
	for _, turn := range source.WithReads(turns) {
		if err := r.addTurn(turn); err != nil {
			return fmt.Errorf("step %d cannot be replayed: %w", turn.Number, err)
		}
	}
	return nil
}

func (r *recorder) add(s Step) { r.steps = append(r.steps, caused{Step: s}) }

func (r *recorder) addTurn(turn history.Step) error {
	if r.keepsReadings && turn.Task != "" {
		return errors.New("the run holds several tasks; a test is repeated by fovea test")
	}
	if turn.Touched {
		r.add(Step{handover: "a person took over at this point"})
	}
	acts := slices.DeleteFunc(turn.Acts, func(act history.Act) bool { return act.Outcome != history.Performed || act.IsCheck() })
	actions := make([]action.Action, len(acts))
	for i, act := range acts {
		var err error
		if actions[i], err = action.Unmarshal(act.Action); err != nil {
			return err
		}
	}
	for _, act := range acts {
		if !strings.HasPrefix(act.Text, action.Done{}.Type()) {
			r.own += "\n" + act.Text
		}
	}
	if r.keepsReadings {
		if err := r.addReading(turn, actions); err != nil {
			return err
		}
	}
	for i, a := range actions {
		var err error
		switch {
		case len(acts[i].ReadFrom) > 0 && is[action.Read](Step{action: a}):
			r.add(Step{handover: "no words lead back to the place of the value that was read; read it where it has a label, a column or words around it"})
		case len(acts[i].ReadFrom) > 0:
			r.add(Step{handover: source.Unread})
		case is[action.Text](Step{action: a}):
			if r.recalls {
				r.add(Step{handover: "the run's answer may come from a page's text, which it kept no picture of"})
			}
		case !action.Observes(a) || is[action.Read](Step{action: a}):
			err = r.addAction(a, acts[i], turn.Before)
		case !r.keepsReadings && is[action.Done](Step{action: a}):
			r.addExpected(a)
		case r.keepsBoxes && action.Has(a, action.ReadsBox):
			r.add(Step{action: a})
		case r.keepsReadings && !is[action.Repeat](Step{action: a}): // Its passes follow as turns of their own.
			err = r.addObservation(turn, actions, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addReading keeps the screen that a turn began on, if the model took something from it.
func (r *recorder) addReading(turn history.Step, actions []action.Action) error {
	reads, zooms := turn.Notes != "" || r.recalls, 0
	for _, a := range actions {
		// The words that it expected stand for the screen that a done would have seen.
		done, _ := a.(action.Done)
		reads = reads || action.Has(a, action.Reports) && (done.Expect == "" || mayHoldReading(done, r.own))
		if _, isZoom := a.(action.Zoom); isZoom {
			zooms++
		}
	}
	if reads && r.sawTransient {
		r.add(Step{handover: "the run read a message that came and went, which cannot be compared"})
	}
	r.sawTransient = len(turn.Crops) > max(zooms, turn.Zooms)
	if !reads {
		return nil
	}
	return r.addScreen(turn.Before)
}

// addObservation keeps action i, which changes nothing. A zoom or a copy reads the screen of its
// own moment, and there is a frame of that only at either end of the turn.
func (r *recorder) addObservation(turn history.Step, actions []action.Action, i int) (err error) {
	changes := func(a action.Action) bool { return !action.Observes(a) }
	if action.Has(actions[i], action.ReadsBox) {
		switch {
		case !slices.ContainsFunc(actions[:i], changes):
			err = r.addScreen(turn.Before)
		case !slices.ContainsFunc(actions[i:], changes):
			err = r.addScreen(turn.After)
		default:
			r.add(Step{handover: "the run read a screen that it kept no picture of"})
		}
	}
	r.add(Step{action: r.addExpected(actions[i])})
	return err
}

// addExpected keeps the words that a done was taken on as a wait, and returns the action without them.
func (r *recorder) addExpected(a action.Action) action.Action {
	done, _ := a.(action.Done)
	if done.Expect == "" {
		return a
	}
	r.add(Step{action: action.Variables(r.vars).NameIn(action.Wait{Seconds: DefaultPatience.Seconds(), Text: done.Expect})})
	done.Expect = ""
	return done
}

var valueWord = regexp.MustCompile(`\S*\d[\pL\d]*|[^.!?]\s\p{Lu}[\pL\d]+`)

// mayHoldReading reports whether an answer may give something that was read from a screen: it is no sentence, or has
// a figure or a name that neither the task nor the actions hold.
func mayHoldReading(done action.Done, own string) bool {
	found := valueWord.FindAllString(done.Answer, -1)
	if len(strings.Fields(done.Answer)) <= shortestSentence {
		found = strings.Fields(done.Answer)
	}
	return len(done.Data) > 0 || slices.ContainsFunc(found, func(match string) bool {
		words := strings.Fields(match)
		return !place.Contains(own, strings.TrimFunc(words[len(words)-1], unicode.IsPunct))
	})
}

const shortestSentence = 2

func (r *recorder) addScreen(frame string) error {
	if frame == r.shown {
		return nil
	}
	data, err := r.folder.ReadFile(frame)
	r.add(Step{screen: &picture{data}})
	r.shown = frame
	return err
}

func (r *recorder) addAction(a action.Action, act history.Act, frame string) (err error) {
	r.shown = ""
	screen := func() (*overlay.Frame, error) {
		data, err := r.folder.ReadFile(frame)
		if err != nil {
			return nil, err
		}
		return overlay.NewFrame(data)
	}
	var s Step
	a = action.Variables(r.vars).NameIn(a)
	switch call, calls := a.(action.Call); {
	case action.Has(a, action.InLoop) && !calls:
		s.handover = "the run asked a person at this point"
	case calls:
		s.handover = "the run went by the result of its program's action " + call.Name
	case len(act.Targets) == action.TargetCount(a):
		s, err = newStep(a, act.Targets, screen)
	case len(act.Fingerprints) == action.TargetCount(a):
		s, err = newOldStep(a, act.Fingerprints, screen)
	default:
		s.handover = "the run could not note the target of its " + a.Type()
	}
	r.steps = append(r.steps, caused{s, act.Caused})
	return err
}
