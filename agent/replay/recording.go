// Package replay repeats what a run did, with no model. It finds each target again by its
// fingerprint or its pixels, and hands the task over to the model where it is not sure.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// format is the latest version of a recording's file.
	format       = 2
	largestFile  = 64 << 20
	largestImage = 16 << 20 // pixels
)

// Variables are the values that may differ between a recording and its replay, by name. Unless
// it is given, "url" is the start page's origin, so that an address survives another port.
type Variables = map[string]string

// Recording is a task's actions, with what it takes to find their targets again.
type Recording struct{ file file }

// file is a recording as it is stored.
type file struct {
	Format int `json:"format"`
	// Variables are the names that the actions need values for.
	Variables []string     `json:"variables,omitempty"`
	Steps     []storedStep `json:"steps"`
}

// storedStep is one of an action, a screen that must show, or a reason why a model is needed.
type storedStep struct {
	Recorded *storedAction `json:"action,omitempty"`
	Targets  []target      `json:"targets,omitempty"`
	Screen   *picture      `json:"screen,omitempty"`
	Handover string        `json:"handover,omitempty"`
}

// target is a fingerprint without its locator and, where that is too little, its pixels.
type target struct {
	action.Fingerprint
	Patch *patch `json:"patch,omitempty"`
}

// patch is the pixels around a point, and where in them the point lies.
type patch struct {
	action.Point
	JPEG *picture `json:"jpeg"`
}

type storedAction struct{ action.Action }

func (a storedAction) MarshalJSON() ([]byte, error) { return action.Marshal(a.Action), nil }

func (a *storedAction) UnmarshalJSON(data []byte) (err error) {
	a.Action, err = action.Unmarshal(data)
	return err
}

// picture is a JPEG, stored in base64. It is decoded anew for each use, so that a long recording
// stays small in memory.
type picture struct{ jpeg []byte }

func (p picture) MarshalJSON() ([]byte, error) { return json.Marshal(p.jpeg) }

func (p *picture) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &p.jpeg); err != nil {
		return err
	}
	frame, err := overlay.NewFrame(p.jpeg)
	if err == nil && frame.Size().X*frame.Size().Y > largestImage {
		return errors.New("a picture is larger than any screen")
	}
	return err
}

func (p picture) pixels() (*image.YCbCr, error) {
	frame, err := overlay.NewFrame(p.jpeg)
	if err != nil {
		return nil, err
	}
	return frame.Pixels()
}

var fileFormat = disk.Format{Latest: format, Strict: true, MaxBytes: largestFile, Cure: "restore it, or delete it to record again"}

// Load reads a recording. The error for a missing file matches os.ErrNotExist.
func Load(path string) (*Recording, error) {
	var r Recording
	if err := fileFormat.Read(path, &r.file, r.file.check); err != nil {
		return nil, err
	}
	return &r, nil
}

func (f *file) check() error {
	if f.Steps == nil {
		return errors.New(`it lacks "steps"`)
	}
	for i, s := range f.Steps {
		if err := s.check(); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (s storedStep) check() error {
	kinds := slices.DeleteFunc([]bool{s.Recorded != nil, s.Screen != nil, s.Handover != ""}, func(is bool) bool { return !is })
	switch {
	case len(kinds) != 1:
		return errors.New(`it needs exactly one of "action", "screen" and "handover"`)
	case s.Recorded != nil && len(s.Targets) != action.TargetCount(s.Recorded.Action):
		return fmt.Errorf("it has %d targets, and its action takes %d", len(s.Targets), action.TargetCount(s.Recorded.Action))
	case slices.ContainsFunc(s.Targets, func(t target) bool { return t.Role == "" || (t.Patch != nil && t.Patch.JPEG == nil) }):
		return errors.New("a target lacks its role or its picture")
	}
	return nil
}

// Save writes the recording, and its folder if need be. A reader sees the old file or the new,
// and a file that already holds this recording is left alone.
func (r *Recording) Save(path string) error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	if len(data) > largestFile {
		return fmt.Errorf("cannot save %s: the recording is over %d MB; split the task", path, largestFile>>20)
	}
	if old, err := Load(path); err == nil {
		if stored, err := old.encode(); err == nil && bytes.Equal(stored, data) {
			return nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return fmt.Errorf("cannot save the recording: %w", err)
	}
	return disk.Save(path, data)
}

// encode gives each step a line, so that a diff shows which steps changed.
func (r *Recording) encode() ([]byte, error) {
	empty, err := json.Marshal(file{Format: r.file.Format, Variables: r.file.Variables, Steps: []storedStep{}})
	if err != nil {
		return nil, err
	}
	text := bytes.TrimSuffix(empty, []byte("]}"))
	for i, s := range r.file.Steps {
		line, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, "\n  "...), line...)
	}
	return append(text, "\n]}\n"...), nil
}

// Actions returns the recorded actions, with variables and secrets as their {{name}}.
func (r *Recording) Actions() []action.Action {
	var actions []action.Action
	for _, s := range r.file.Steps {
		if s.Recorded != nil {
			actions = append(actions, s.Recorded.Action)
		}
	}
	return actions
}
