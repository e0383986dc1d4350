// Package suite runs tests that are written in plain words. A model does each step once; after
// that the step is replayed, and a check passes when the screen matches one on which it held.
package suite

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/history/disk"
)

// File is a test file.
type File struct {
	// Path is where the file is. Its recordings are beside it.
	Path string `yaml:"-"`
	// Scene holds for every test that does not say otherwise.
	Scene `yaml:",inline"`
	Rules `yaml:",inline"`
	// Start is a shell command that starts the site.
	Start string `yaml:"start,omitempty"`
	// Secrets are names, never values.
	Secrets []string `yaml:"secrets,omitempty"`
	Allow   []string `yaml:"allow,omitempty"`
	// Files may be uploaded. They are relative to the test file's folder, and inside it.
	Files []string `yaml:"files,omitempty"`
	// Flows are the steps that a Use step stands for, by name.
	Flows map[string][]Step `yaml:"flows,omitempty"`
	// Login runs once, and the cookies and storage that it leaves start each test.
	Login []Step `yaml:"login,omitempty"`
	// Setup runs before each test.
	Setup []Step `yaml:"setup,omitempty"`
	Tests []Test `yaml:"tests"`

	// banners returns the optional steps of all its recordings, once a run has been planned.
	banners func() []replay.Step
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

// Rules say when and how a test runs. A test has its file's Tags and Teardown beside its own, and
// its file's other rules where it has none.
type Rules struct {
	Tags []string `yaml:"tags,omitempty"`
	// Skip is "true", "false", or the reason why the test is not run.
	Skip string `yaml:"skip,omitempty"`
	Rows *Rows  `yaml:"rows,omitempty"`
	// Timeout is how long a step waits for what it needs on the screen.
	Timeout time.Duration `yaml:"timeout,omitempty"`
	Errors  Errors        `yaml:"errors,omitempty"`
	// Teardown runs after the test, also if that failed.
	Teardown []Step `yaml:"teardown,omitempty"`
}

func (f *File) tagsOf(test Test) []string {
	tags := slices.Concat(f.Tags, test.Tags)
	for i, tag := range tags {
		tags[i] = strings.TrimPrefix(tag, "@")
	}
	return tags
}

// whySkipped is "" for a test that runs, and for the login.
func (f *File) whySkipped(test Test) string {
	switch skip := cmp.Or(test.Skip, f.Skip, "false"); {
	case skip == "false", test.Name == "":
		return ""
	case skip == "true":
		return "the test file skips it"
	default:
		return skip
	}
}

func (f *File) logsIn(test Test) bool {
	return len(f.Login) > 0 && (test.Login == nil || *test.Login) && f.whySkipped(test) == ""
}

// Errors says what an error in a page does to a test.
type Errors string

// The values of Errors. The empty one means ShowErrors.
const (
	ShowErrors   Errors = "show"
	FailOnErrors Errors = "fail"
)

// Viewport is the size of the screen, or zero for the default.
type Viewport image.Point

func (v Viewport) String() string { return fmt.Sprintf("%dx%d", v.X, v.Y) }

// MarshalYAML implements yaml.Marshaler.
func (v Viewport) MarshalYAML() (any, error) { return v.String(), nil }

// Test is a list of steps in a browser of its own.
type Test struct {
	Name  string `yaml:"name"`
	Scene `yaml:",inline"`
	Rules `yaml:",inline"`
	// Login, if it is false, starts the test without its file's login.
	Login *bool  `yaml:"login,omitempty"`
	Steps []Step `yaml:"steps"`
	// Line is where Load found the test.
	Line int `yaml:"-"`

	// row is set in the copy that runs for one row of a sheet.
	row *row
}

// Kind says what a step's text is.
type Kind string

const (
	// Do is a task.
	Do Kind = "do"
	// Check is a statement about the screen.
	Check Kind = "check"
	// See is text that must show, letter for letter.
	See Kind = "see"
	// Read describes a value on the screen.
	Read Kind = "read"
	// Command is a line for the shell.
	Command Kind = "run"
	// Use is the name of a flow.
	Use Kind = "use"
)

// Step is one line of a test.
type Step struct {
	Kind Kind
	Text string
	// As names the value of a Read, and With has the variables of a Use.
	As   string
	With map[string]string
	// Timeout stands in for the test's. It is the time limit of a Command.
	Timeout time.Duration
	// Line is where Load found the step.
	Line int
}

// MarshalYAML implements yaml.Marshaler.
func (s Step) MarshalYAML() (any, error) {
	var node yaml.Node
	if err := node.Encode(struct {
		Text    string            `yaml:"kind"`
		As      string            `yaml:"as,omitempty"`
		With    map[string]string `yaml:"with,omitempty"`
		Timeout time.Duration     `yaml:"timeout,omitempty"`
	}{s.Text, s.As, s.With, s.Timeout}); err != nil {
		return nil, err
	}
	node.Content[0].Value = string(s.Kind) // An inline map would come after the other keys.
	return &node, nil
}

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
