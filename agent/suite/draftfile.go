package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history/disk"
)

// Saved is a Draft that has been written.
type Saved struct {
	Path string `json:"path"`
	// Recordings is the folder that goes with it.
	Recordings string `json:"recordings"`
	Steps      int    `json:"steps"`
	Checks     int    `json:"checks"`
	// Secrets name the variables that a run of it needs.
	Secrets []string `json:"secrets"`
	// Warnings say what may keep it from passing with no model.
	Warnings []string `json:"warnings,omitempty"`
}

// CheckNewPath reports why a Draft could not be saved at a path. The error matches agent.ErrInput.
func CheckNewPath(path string) error {
	if !isYAML(path) {
		return engine.BadInput(fmt.Errorf("%s is no name for a test file; end it in .yaml", path))
	}
	for _, taken := range []string{path, (&File{Path: path}).recordingsDir()} {
		if _, err := os.Lstat(taken); err == nil {
			return engine.BadInput(fmt.Errorf("%s is there already, and is not overwritten; choose another name, or delete it first", taken))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return engine.BadInput(err)
		}
	}
	return nil
}

// Save writes the Draft as a new file with one test, and its recordings beside it. It overwrites nothing,
// and needs only the session's folder. The Draft may go on, and be saved elsewhere.
func (d *Draft) Save(path, name string) (Saved, error) {
	if err := CheckNewPath(path); err != nil {
		return Saved{}, err
	}
	config := d.run.config
	if config.URL == "" {
		return Saved{}, engine.BadInput(errors.New("a test needs a start page, and this session had none"))
	}
	f := &File{Path: path, Scene: Scene{URL: d.run.secrets.Redact(config.URL)}, Allow: config.Allow}
	if size := config.Browser.Viewport; size != browser.DefaultViewport {
		f.Viewport = Viewport(size)
	}
	test := Test{Name: d.ownText(cmp.Or(strings.TrimSpace(name), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))))}
	parts, recordings, err := d.recorded()
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Path: path, Recordings: f.recordingsDir(), Steps: len(parts), Secrets: []string{}}
	var written strings.Builder
	for i, part := range parts {
		written.WriteString(part.Text)
		if test.Steps = append(test.Steps, part.Step); recordings[i] == nil {
			saved.Checks++
			continue
		}
		saved.Warnings = append(saved.Warnings, recordings[i].Doubts()...)
		fmt.Fprint(&written, recordings[i].Steps())
	}
	if len(parts) == 0 {
		return Saved{}, engine.BadInput(errors.New("nothing has been done or marked yet"))
	}
	f.Tests = []Test{test}
	for _, secret := range d.run.secrets.Names() {
		if strings.Contains(written.String(), slot.Of(secret)) {
			saved.Secrets = append(saved.Secrets, secret)
		}
	}
	f.Secrets = saved.Secrets
	if err := d.write(f, parts, recordings); err != nil {
		return Saved{}, errors.Join(err, os.RemoveAll(f.recordingsDir()))
	}
	return saved, nil
}

// recorded returns the parts that are steps, each Do with its text. A Do and a Read have a recording in the same place.
func (d *Draft) recorded() (parts []draftPart, recordings []*replay.Recording, _ error) {
	for _, part := range d.withReads(d.allParts()) {
		var recording *replay.Recording
		var err error
		switch part.Kind {
		case Do:
			recording, err = replay.Record(d.run.session.Dir(), part.turns, d.Variables())
		case Read:
			recording = replay.OfReading(part.reading)
		}
		if recording != nil {
			recording, err = recording.SpelledOut(d.words, d.Variables())
		}
		if err != nil {
			return nil, nil, err
		}
		if part.Kind == Do {
			if part.Text = d.ownText(wordsFor(recording)); len(recording.Steps()) == 0 {
				continue
			}
		}
		parts, recordings = append(parts, part), append(recordings, recording)
	}
	return parts, recordings, nil
}

// wordsFor has a line for each action that a person would tell of.
func wordsFor(recording *replay.Recording) string {
	var lines []string
	for _, step := range recording.Steps() {
		switch a := step.Action().(type) {
		case nil, action.Scroll:
		case action.Goto:
			lines = append(lines, "open "+a.URL)
		case action.Back:
			lines = append(lines, "go back")
		case action.Tab:
			lines = append(lines, fmt.Sprint("switch to tab ", a.Index))
		default:
			// A sentence cuts a long text short, and a model that heals the step would type that.
			const stand = "\uE000"
			text, _ := action.TextOf(a)
			if text != "" && len(text) < longestText/2 {
				a = action.WithText(a, stand)
			}
			line := strings.Replace(action.Sentence(a, step.Targets()), fmt.Sprintf("%q", stand), fmt.Sprintf("%q", text), 1)
			if step.Optional() {
				line += ", if it shows"
			}
			lines = append(lines, line)
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "scroll the page")
}

// write leaves the test file for last, so that there is none without its recordings.
func (d *Draft) write(f *File, parts []draftPart, recordings []*replay.Recording) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o750); err != nil {
		return err
	}
	for i, step := range f.scenario(f.Tests[0]).steps {
		var err error
		switch step.Kind {
		case Do, Read:
			err = errors.Join(d.copyUploads(f, recordings[i]), d.writeDo(step, parts[i].turns, recordings[i]))
		case Check:
			c := d.run.wordCheck(step)
			c.facts, c.pixels = factStore{stem: step.stem}, d.run.storeOf(step)
			err = c.store(step.Text, parts[i].grounds)
		}
		if err != nil {
			return err
		}
	}
	return f.Save()
}

func (d *Draft) writeDo(step plannedStep, turns engine.Outcome, recording *replay.Recording) error {
	screens, err := screensOf(d.run.session.Dir(), turns)
	return errors.Join(err, unconfirmed{recording, step, screens}.save())
}

// copyUploads puts the files that a recording uploads beside the test file, which may name no others.
func (d *Draft) copyUploads(f *File, recording *replay.Recording) error {
	for _, a := range recording.Actions() {
		upload, uploads := a.(action.Upload)
		if !uploads || slices.Contains(f.Files, upload.File) {
			continue
		}
		from, err := d.run.session.Browser().FindFile(upload.File)
		if err != nil || upload.File != filepath.Base(from) || len(slot.Names(upload.File)) > 0 {
			continue // It lies in a folder of --file, which a run of the test is given too.
		}
		data, err := os.ReadFile(from)
		if err != nil {
			return err
		}
		to := filepath.Join(filepath.Dir(f.Path), upload.File)
		switch there, err := os.ReadFile(to); {
		case errors.Is(err, fs.ErrNotExist):
			if err := disk.Save(to, data); err != nil {
				return err
			}
		case err != nil || !bytes.Equal(there, data):
			return engine.BadInput(fmt.Errorf("the test uploads %s, and %s is another file; save the test in another folder", upload.File, to))
		}
		f.Files = append(f.Files, upload.File)
	}
	return nil
}
