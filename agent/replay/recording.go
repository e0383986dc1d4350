// Package replay repeats what a run did, with no model. It finds each target again by its
// words or its pixels, and hands the task over to the model where it is not sure.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history/disk"
)

const (
	// format is the latest version of a recording's file. Format 1 has hashes in place of words.
	format      = 2
	largestFile = 64 << 20
	// ScriptSuffix ends the name of a recording that is plain text. Any other is JSON, with a text for each step.
	ScriptSuffix = ".txt"
	jsonSuffix   = ".json"
)

// Variables are the values that may differ between a recording and its replay, by name. Unless
// it is given, "url" is the start page's origin, so that an address survives another port.
type Variables = map[string]string

// Recording is a task's actions, with what it takes to find their targets again.
type Recording struct {
	steps []Step
	// path is the file that it was read from, and isOld is set if that has format 1.
	path  string
	isOld bool
}

// jsonFile is a recording as JSON.
type jsonFile struct {
	Format int `json:"format"`
	// Variables are of format 1.
	Variables []string `json:"variables,omitempty"`
	Steps     []Step   `json:"steps"`
}

var fileFormat = disk.Format{Latest: format, Strict: true, MaxBytes: largestFile, Cure: "correct or restore it, or delete it to record again"}

// jsonBeside names the file that format 1 had in place of a script.
func jsonBeside(path string) string { return strings.TrimSuffix(path, ScriptSuffix) + jsonSuffix }

// Load reads a recording or, for a script that is not there, the JSON of the same name. The error
// for a missing file matches os.ErrNotExist.
func Load(path string) (*Recording, error) {
	if !strings.HasSuffix(path, ScriptSuffix) {
		return loadJSON(path)
	}
	text, err := fileFormat.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return loadJSON(jsonBeside(path))
	} else if err != nil {
		return nil, err
	}
	steps, version, err := parseScript(string(text))
	if err != nil {
		return nil, fileFormat.Damaged(path, err)
	}
	if err := fileFormat.Check(path, version); err != nil {
		return nil, err
	}
	return &Recording{steps: steps, path: path}, nil
}

func loadJSON(path string) (*Recording, error) {
	var f jsonFile
	err := fileFormat.Read(path, &f, func() error {
		if f.Steps == nil {
			return errors.New(`it lacks "steps"`)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Recording{steps: f.Steps, path: path, isOld: f.Format < format}, nil
}

// Save writes the recording, and its folder if need be. A reader sees the old file or the new,
// and a file that already holds this recording is left alone. A script replaces the JSON of its name.
func (r *Recording) Save(path string) error {
	isScript := strings.HasSuffix(path, ScriptSuffix)
	if isScript && slices.ContainsFunc(r.steps, Step.IsOld) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return r.Save(jsonBeside(path)) // A hash has no line in a script.
	}
	data := r.encode(isScript)
	if len(data) > largestFile {
		return fmt.Errorf("cannot save %s: the recording is over %d MB; split the task", path, largestFile>>20)
	}
	if old, err := Load(path); err == nil && old.path == path && bytes.Equal(old.encode(isScript), data) && old.isOld == r.isOld {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return fmt.Errorf("cannot save the recording: %w", err)
	}
	if err := disk.Save(path, data); err != nil || !isScript {
		return err
	}
	if err := os.Remove(jsonBeside(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// encode gives each step a line in JSON too, so that a diff shows which steps changed.
func (r *Recording) encode(asScript bool) []byte {
	if asScript {
		return script(r.steps)
	}
	lines := make([]string, len(r.steps))
	for i, s := range r.steps {
		line, _ := json.Marshal(s) // A step is a text, or JSON that has been read.
		lines[i] = "\n" + indent + string(line)
	}
	return fmt.Appendf(nil, "{\"format\":%d,\"steps\":[%s\n]}\n", format, strings.Join(lines, ","))
}

// Steps returns them in order, with variables and secrets as their {{name}}.
func (r *Recording) Steps() []Step { return slices.Clone(r.steps) }

// Actions returns those of the steps that have one.
func (r *Recording) Actions() []action.Action {
	var actions []action.Action
	for _, s := range r.steps {
		if s.action != nil {
			actions = append(actions, s.action)
		}
	}
	return actions
}

// Doubts say what may keep the recording from replaying with no model, here or on another system.
func (r *Recording) Doubts() (doubts []string) {
	for _, s := range r.steps {
		switch at := slices.IndexFunc(s.targets, action.Target.NeedsPixels); {
		case s.handover != "":
			doubts = append(doubts, "the step will need the model each time: "+s.handover)
		case at < 0 || !s.hasPoint() || s.optional:
		case s.patchOf(at) == nil:
			doubts = append(doubts, fmt.Sprintf("the step will need the model each time: neither words nor looks tell %s from others", s.targets[at]))
		default:
			doubts = append(doubts, fmt.Sprintf("%s has no words, so it is found by its looks, which another font or theme may change", s.targets[at]))
		}
	}
	return slices.Compact(doubts)
}
