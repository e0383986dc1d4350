package replay

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"os"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	patchQuality = 92
	canvasRole   = "canvas"
	// scrollbarWidth is left out of a row's patch, since the thumb moves as the page does.
	scrollbarWidth = 24
)

// Record makes a recording of what a task did, from its steps in a run folder that may still be
// open. It holds the actions that worked and nothing that was read, so its replay ends in success
// as soon as they are through.
func Record(runDir string, end engine.Outcome, vars Variables) (*Recording, error) {
	return (&recorder{vars: vars}).record(runDir, end.FirstStep, end.LastStep)
}

// RecordRun makes a recording of a whole run of one task. It also holds what the run collected
// and answered, and the screens that those were read from, which a replay must meet again.
func RecordRun(runDir string, vars Variables) (*Recording, error) {
	return (&recorder{vars: vars, keepsReadings: true}).record(runDir, 1, math.MaxInt)
}

type recorder struct {
	vars          Variables
	keepsReadings bool

	folder *os.Root
	steps  []storedStep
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
	r.steps, r.vars = []storedStep{}, action.Variables(r.vars).WithOrigin(run.URL)
	var turns []history.Step
	for turn, err := range run.AllSteps() {
		if err != nil {
			return nil, err
		}
		if turn.Number < first || turn.Number > last {
			continue
		}
		turns = append(turns, turn)
	}
	for _, turn := range source.WithReads(turns) {
		if err := r.addTurn(turn); err != nil {
			return nil, fmt.Errorf("step %d of %s cannot be replayed: %w", turn.Number, runDir, err)
		}
	}
	if end := slices.IndexFunc(r.steps, func(s storedStep) bool { return s.Handover != "" }); end >= 0 {
		r.steps = r.steps[:end+1]
	} else if r.keepsReadings && run.Last.Model == history.Replayed {
		return nil, fmt.Errorf("%s is itself a replay, and does not say what its answer was read from; replay the run that it repeated", runDir)
	} else if r.keepsReadings && (len(r.steps) == 0 || !is[action.Done](r.steps[len(r.steps)-1])) {
		return nil, fmt.Errorf("the steps of %s do not reach the end of its task; run the task again", runDir)
	}
	// The oldest format that will do keeps a committed file from changing for no reason.
	recording := &Recording{file{Format: 1, Steps: r.steps}}
	recording.file.Variables = action.Variables(r.vars).UsedIn(recording.Actions()...)
	return recording, nil
}

// is reports whether a step is an action of one type.
func is[A action.Action](s storedStep) bool {
	_, fits := s.action().(A)
	return fits
}

func (r *recorder) addTurn(turn history.Step) error {
	if r.keepsReadings && turn.Task != "" {
		return errors.New("the run holds several tasks; a test is repeated by fovea test")
	}
	if turn.Touched {
		r.steps = append(r.steps, storedStep{Handover: "a person took over at this point"})
	}
	acts := slices.DeleteFunc(turn.Acts, func(act history.Act) bool { return act.Outcome != history.Performed })
	actions := make([]action.Action, len(acts))
	for i, act := range acts {
		var err error
		if actions[i], err = action.Unmarshal(act.Action); err != nil {
			return err
		}
	}
	if r.keepsReadings {
		if err := r.addReading(turn, actions); err != nil {
			return err
		}
	}
	for i, a := range actions {
		var err error
		_, reads := a.(action.Read)
		switch {
		case len(acts[i].ReadFrom) > 0:
			r.steps = append(r.steps, storedStep{Handover: source.Unread})
		case reads, !action.Observes(a):
			err = r.addAction(a, acts[i].Fingerprints, turn.Before)
		case r.keepsReadings:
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
	reads, zooms := turn.Notes != "", 0
	for _, a := range actions {
		reads = reads || action.Has(a, action.Reports)
		if _, isZoom := a.(action.Zoom); isZoom {
			zooms++
		}
	}
	if reads && r.sawTransient {
		r.steps = append(r.steps, storedStep{Handover: "the run read a message that came and went, which cannot be compared"})
	}
	r.sawTransient = len(turn.Crops) > zooms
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
			r.steps = append(r.steps, storedStep{Handover: "the run read a screen that it kept no picture of"})
		}
	}
	r.steps = append(r.steps, storedStep{Recorded: &storedAction{actions[i]}})
	return err
}

func (r *recorder) addScreen(frame string) error {
	if frame == r.shown {
		return nil
	}
	data, err := r.folder.ReadFile(frame)
	r.steps, r.shown = append(r.steps, storedStep{Screen: &picture{data}}), frame
	return err
}

func (r *recorder) addAction(a action.Action, marks []action.Fingerprint, frame string) error {
	r.shown = ""
	if _, asks := a.(action.Ask); asks {
		r.steps = append(r.steps, storedStep{Handover: "the run asked a person at this point"})
		return nil
	}
	if call, calls := a.(action.Call); calls {
		r.steps = append(r.steps, storedStep{Handover: "the run went by the result of its program's action " + call.Name})
		return nil
	}
	if len(marks) != action.TargetCount(a) {
		r.steps = append(r.steps, storedStep{Handover: "the run could not note the target of its " + a.Type()})
		return nil
	}
	s, err := newStep(action.Variables(r.vars).NameIn(a), marks, func() ([]byte, error) { return r.folder.ReadFile(frame) })
	r.steps = append(r.steps, s)
	return err
}

// newStep keeps an action with its targets. It asks for the frame only if one needs a patch.
func newStep(a action.Action, marks []action.Fingerprint, frame func() ([]byte, error)) (storedStep, error) {
	s := storedStep{Recorded: &storedAction{a}}
	points := action.Points(a)
	for i, mark := range marks {
		mark.Locator = nil
		t := target{Fingerprint: mark}
		if len(points) == 0 {
			t.Box, t.Twins = action.Box{}, false // The focus is not searched for.
		} else if mark.NeedsPixels() {
			data, err := frame()
			if err == nil {
				t.Patch, err = cutPatch(data, points[i], mark)
			}
			if err != nil {
				return s, err
			}
		}
		s.Targets = append(s.Targets, t)
	}
	return s, nil
}

// cutPatch returns nil if nothing in the frame tells the point from others.
func cutPatch(data []byte, at action.Point, mark action.Fingerprint) (*patch, error) {
	pixels, err := picture{data}.pixels()
	if err != nil {
		return nil, err
	}
	surroundings := image.Rect(0, 0, max(pixels.Rect.Dx()-scrollbarWidth, at.Pixel().X+1), pixels.Rect.Dy())
	if mark.Role == canvasRole {
		surroundings = mark.Box.Rect()
	}
	part, found := match.PatchAround(pixels, at.Pixel(), surroundings)
	if !found {
		return nil, nil
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, pixels.SubImage(part), &jpeg.Options{Quality: patchQuality})
	return &patch{action.Point{X: at.X - float64(part.Min.X), Y: at.Y - float64(part.Min.Y)}, &picture{encoded.Bytes()}}, err
}
