package suite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// The recordings of shop.yaml are laid out as shop.fovea/TEST/STEP.json for a do, and as
// STEP.PLATFORM.json with its STEP.PLATFORM.PICTURE.jpg for a check.
const (
	recordingsSuffix = ".fovea"
	longestSlug      = 28
	hashBytes        = 6
)

var (
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
	// keyName matches the start of every name that key makes.
	keyName = regexp.MustCompile(fmt.Sprintf(`^([a-z0-9-]+-[0-9a-f]{%d})(?:\.|$)`, 2*hashBytes))
)

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:hashBytes])
}

// dashed spells text in characters that every file system takes.
func dashed(text string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(text), "-"), "-")
}

// slug keeps enough of text for a person to know it.
func slug(text string) string {
	words := dashed(text)
	return strings.TrimRight(words[:min(len(words), longestSlug)], "-")
}

// key is a file name for a text of some kind. Its hash tells apart what slug does not, and keeps
// it from being a name that Windows reserves.
func key(kind, text string, occurrence int) string {
	return slug(kind+" "+text) + "-" + hash(fmt.Appendf(nil, "%s %d %s", kind, occurrence, text))
}

func (f *File) recordingsDir() string {
	return strings.TrimSuffix(f.Path, filepath.Ext(f.Path)) + recordingsSuffix
}

// plannedStep is a step, and the path of its recordings without an extension.
type plannedStep struct {
	Step
	stem  string
	setup bool
	// checked is set for a step that a check follows.
	checked bool
}

func (p plannedStep) recordingPath() string { return p.stem + ".json" }

// place names each step by its text with the variables left in, so that one recording serves
// every value. A value that a replay would not follow is written out, and has its own.
func (f *File) place(folder string, steps []Step, test Test) []plannedStep {
	fixed := f.unfollowed(test)
	var all []plannedStep
	seen := map[Step]int{}
	for _, step := range steps {
		wording := Step{Kind: step.Kind, Text: action.Variables(fixed).Fill(strings.TrimSpace(step.Text))}
		name := key(string(wording.Kind), wording.Text, seen[wording])
		all = append(all, plannedStep{Step: step, stem: filepath.Join(f.recordingsDir(), folder, name)})
		seen[wording]++
	}
	return all
}

func (f *File) ownSteps(test Test) []plannedStep {
	return f.place(key("test", strings.TrimSpace(test.Name), 0), test.Steps, test)
}

// setupSteps are shared by the tests of one viewport, since another may need other clicks.
func (f *File) setupSteps(test Test) []plannedStep {
	var viewport string
	if test.Viewport != (Viewport{}) && test.Viewport != f.Viewport {
		viewport = test.Viewport.String()
	}
	steps := f.place(key("setup", viewport, 0), f.Setup, test)
	for i := range steps {
		steps[i].setup = true
	}
	return steps
}

// RecordingPath is where Run looks for the recording of test.Steps[step], which is a Do. Its
// folder need not exist yet.
func (f *File) RecordingPath(test Test, step int) string {
	return f.ownSteps(test)[step].recordingPath()
}

// prune removes the recordings of steps and tests that the file no longer has. It keeps the
// pictures of other platforms, and whatever fovea did not name.
func (f *File) prune() error {
	wanted := map[string]bool{}
	for _, test := range f.Tests {
		for _, step := range slices.Concat(f.setupSteps(test), f.ownSteps(test)) {
			wanted[step.stem] = true
		}
	}
	folders, err := os.ReadDir(f.recordingsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		if !folder.IsDir() || !keyName.MatchString(folder.Name()) {
			continue
		}
		dir := filepath.Join(f.recordingsDir(), folder.Name())
		entries, readErr := os.ReadDir(dir)
		err = errors.Join(err, readErr)
		for _, entry := range entries {
			if name := keyName.FindStringSubmatch(entry.Name()); name != nil && !wanted[filepath.Join(dir, name[1])] {
				err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
			}
		}
		_ = os.Remove(dir) // It stays unless it is empty.
	}
	return err
}
