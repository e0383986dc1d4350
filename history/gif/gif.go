// Package gif turns a run folder into an animation to share: the task, each step's screen with
// its actions drawn on it and its rationale below, and the ending.
package gif

import (
	"cmp"
	"fmt"
	"image"
	"image/gif"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	// mostSteps and mostActs bound the animation's length, and the time and memory that it takes.
	mostSteps = 30
	mostActs  = 6

	readingTime = 1400 * time.Millisecond
	actTime     = 800 * time.Millisecond
	endingTime  = 4 * time.Second
)

// Write makes the animation of the run in runDir, stores it there, and returns its path. Of a
// long run it shows steps at even intervals, from the first to the last.
func Write(runDir string) (path string, err error) {
	record, err := history.Open(runDir)
	if err == nil {
		record, err = record.WithoutPasswords()
	}
	if err != nil {
		return "", err
	}
	steps, total, err := sample(record)
	if err != nil {
		return "", err
	}
	if total == 0 {
		return "", fmt.Errorf("%s ended before its first step, so there is nothing to animate", record.RunDir)
	}
	// A run may come from somebody else, so its paths must not lead out of its folder.
	folder, err := os.OpenRoot(record.RunDir)
	if err != nil {
		return "", err
	}
	defer folder.Close()

	f := &renderer{folder: folder}
	if f.layout, err = newLayout(f.screenSize(steps[0]), record.Task); err != nil {
		return "", err
	}
	for _, step := range steps {
		if err := f.addStep(step, total); err != nil {
			return "", err
		}
	}
	if err := f.addEnding(record); err != nil {
		return "", err
	}
	path = filepath.Join(record.RunDir, history.AnimationFile)
	if err := disk.Replace(path, func(w io.Writer) error { return gif.EncodeAll(w, &f.encoder.GIF) }); err != nil {
		return "", err
	}
	return path, nil
}

// sample returns at most mostSteps of a run's steps, and how many it has.
func sample(record *history.Record) (steps []history.Step, total int, err error) {
	last := max(record.Last.Number, mostSteps) - 1
	for step, err := range record.AllSteps() {
		if err != nil {
			return nil, 0, err
		}
		if len(steps) < mostSteps && total == len(steps)*last/(mostSteps-1) {
			steps = append(steps, step)
		}
		total++
	}
	return steps, total, nil
}

// renderer draws each picture of a run, and passes it to the encoder.
type renderer struct {
	folder  *os.Root
	layout  *layout
	encoder encoder
	// pointer is nil until an action has moved it.
	pointer *image.Point
}

// frame returns a stored frame, or nil if it is missing or damaged.
func (f *renderer) frame(path string) *overlay.Frame {
	data, err := f.folder.ReadFile(path)
	if err != nil {
		return nil
	}
	frame, err := overlay.NewFrame(data)
	if err != nil {
		return nil
	}
	if _, err := frame.Pixels(); err != nil {
		return nil
	}
	return frame
}

func (f *renderer) screenSize(first history.Step) image.Point {
	if frame := f.frame(first.Before); frame != nil {
		return frame.Size()
	}
	return image.Point{}
}

func (f *renderer) shoot(s slide, lasting time.Duration) error {
	s.pointer = f.pointer
	if err := f.layout.set(s); err != nil {
		return err
	}
	f.encoder.add(f.layout.picture, lasting)
	return nil
}

// addStep shows the screen that the model saw, and then its actions one by one.
func (f *renderer) addStep(step history.Step, total int) error {
	count := fmt.Sprintf("Step %d of %d", step.Number, total)
	s := slide{frame: f.frame(step.Before), caption: step.Rationale, detail: count}
	if err := f.shoot(s, readingTime); err != nil {
		return err
	}
	for i, act := range step.Acts {
		if act.Outcome == history.Skipped {
			break
		}
		s.detail = count + "  ·  " + act.Sentence()
		if act.Outcome == history.Refused {
			s.detail = count + "  ·  failed: " + act.Sentence()
		} else if len(act.Path) > 0 {
			f.pointer = &act.Path[0]
		}
		s.gestures = append(s.gestures, overlay.Gesture{Path: act.Path, Boxes: act.Boxes})
		if i < mostActs-1 || i == len(step.Acts)-1 {
			if err := f.shoot(s, actTime); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *renderer) addEnding(record *history.Record) error {
	last := record.Last
	s := slide{
		frame:   f.frame(cmp.Or(last.After, last.Before)),
		caption: cmp.Or(record.Answer, record.Reason),
		detail:  fmt.Sprintf("%s  ·  %.0f s", record.Status, record.Seconds),
		ending:  record.Status,
	}
	if last.After == last.Before {
		for _, act := range last.Acts {
			s.gestures = append(s.gestures, overlay.Gesture{Boxes: act.Boxes})
		}
	}
	return f.shoot(s, endingTime)
}
