// Package suite runs tests that are written in plain words. A model does each step once; after
// that the step is replayed, and a check passes when the screen matches one on which it held.
package suite

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/history/disk"
)

// File is a test file.
type File struct {
	// Path is where the file is. Its recordings are beside it.
	Path string `yaml:"-"`
	// Scene holds for every test that does not say otherwise.
	Scene `yaml:",inline"`
	// Start is a shell command that starts the site.
	Start string `yaml:"start,omitempty"`
	// Secrets are names, never values.
	Secrets []string `yaml:"secrets,omitempty"`
	Allow   []string `yaml:"allow,omitempty"`
	// Files may be uploaded. They are relative to the test file's folder, and inside it.
	Files []string `yaml:"files,omitempty"`
	// Setup runs before each test.
	Setup []Step `yaml:"setup,omitempty"`
	Tests []Test `yaml:"tests"`

	// lines says where Load found each of the keys above.
	lines map[string]int
}

// mistake places an error at one of the file's own keys.
func (f *File) mistake(key string, err error) error {
	return mistakeAt(f.Path, f.lines[key], key, err)
}

func mistakeAt(path string, line int, key string, err error) error {
	return fmt.Errorf("%s, line %d: %s: %w", path, line, key, err)
}

// Scene is what a test starts from.
type Scene struct {
	// URL is the start page. A test's may be relative to its file's.
	URL      string    `yaml:"url,omitempty"`
	Viewport Viewport  `yaml:"viewport,omitempty"`
	Clock    time.Time `yaml:"clock,omitempty"`
	// Vars are the values of {{name}}, and may use each other.
	Vars map[string]string `yaml:"vars,omitempty"`
}

// Viewport is the size of the screen, or zero for the default.
type Viewport image.Point

func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.X, v.Y) }

// MarshalYAML implements yaml.Marshaler.
func (v Viewport) MarshalYAML() (any, error) { return v.String(), nil }

// Test is a row of steps in a browser of its own.
type Test struct {
	Name  string `yaml:"name"`
	Scene `yaml:",inline"`
	Steps []Step `yaml:"steps"`
	// Line is where Load found the test.
	Line int `yaml:"-"`
}

// Kind says what a step's text is.
type Kind string

// The text of a Do step is a task, and that of a Check step a statement about the screen.
const (
	Do    Kind = "do"
	Check Kind = "check"
)

// Step is one line of a test.
type Step struct {
	Kind Kind
	Text string
	// Line is where Load found the step.
	Line int
}

// MarshalYAML implements yaml.Marshaler.
func (s Step) MarshalYAML() (any, error) { return map[Kind]string{s.Kind: s.Text}, nil }

// Save writes the file to its Path, in place of any that is there. It refuses a File that Load
// would refuse, such as one with two tests of one name.
func (f *File) Save() error {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(f); err != nil {
		return fmt.Errorf("encode %s: %w", f.Path, err)
	}
	if _, err := parse(f.Path, text.String(), nil); err != nil {
		return err
	}
	return disk.Replace(f.Path, func(w io.Writer) error {
		_, err := text.WriteTo(w)
		return err
	})
}
