package suite

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/agent/replay"
)

// The recordings of shop.yaml are laid out as shop.fovea/TEST/STEP.txt for a do, and as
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

// RecordingPath is where Run looks for the recording of test.Steps[step], which is a Do. Its
// folder need not exist yet.
func (f *File) RecordingPath(test Test, step int) string {
	return f.scenario(test).steps[step].recordingPath()
}

// optionalSteps leaves out the recordings that cannot be read, which their own tests report.
func (f *File) optionalSteps() (steps []replay.Step) {
	paths, _ := fs.Glob(os.DirFS(f.recordingsDir()), "*/*"+replay.ScriptSuffix)
	for _, path := range paths {
		if recording, err := replay.Load(filepath.Join(f.recordingsDir(), path)); err == nil {
			steps = replay.WithOptional(steps, recording.Steps())
		}
	}
	return steps
}

// prune removes the recordings of steps and tests that the file no longer has. It keeps the
// pictures of other platforms, and whatever fovea did not name.
func (f *File) prune() error {
	wanted := map[string]bool{}
	for _, test := range append(f.runs(), f.loginTest()) {
		for _, step := range f.scenario(test).all() {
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
