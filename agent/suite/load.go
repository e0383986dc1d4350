package suite

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	mostTests   = 1000
	longestText = 2000
)

var (
	fileKeys = []string{"url", "tests", "setup", "vars", "secrets", "allow", "files", "start", "clock", "viewport"}
	testKeys = []string{"name", "steps", "url", "vars", "clock", "viewport"}

	clockLayouts = []string{time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04", time.DateOnly, "2006/01/02 15:04", "2006/01/02"}
)

// Load reads a test file. Its steps may use the named secrets as well as its own. The error for
// a mistake names the file, the line and the key.
func Load(path string, secrets ...string) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, text, secrets)
}

// loader makes a File of the nodes.
type loader struct {
	reader
	file *File
	// top are the file's own keys.
	top []field
	// secrets are the names that a step may use beside the variables.
	secrets []string
}

func parse(path, text string, secrets []string) (*File, error) {
	roots, err := textfile.YAML(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid YAML (%w); indent with spaces, and put quotes around text that "+
			"holds a colon or starts with a quote or {{", path, err)
	}
	switch roots = slices.DeleteFunc(roots, isBlank); len(roots) {
	case 0:
		return nil, fmt.Errorf("%s is empty; a test file has a url and tests", path)
	case 1:
		l := &loader{reader: reader{path: path}, file: &File{Path: path, lines: map[string]int{}}, secrets: slices.Clone(secrets)}
		if l.load(roots[0]); l.err != nil {
			return nil, l.err
		}
		return l.file, nil
	}
	return nil, fmt.Errorf("%s, line %d: a second YAML document begins; remove the --- above it, or give it a file of its own", path, roots[1].Line)
}

func (l *loader) load(root *yaml.Node) {
	f := l.file
	tests := field{"tests", root.Line, &yaml.Node{Kind: yaml.SequenceNode}}
	l.top = l.fields(field{"tests", root.Line, root}, "url: http://localhost:3000", fileKeys...)
	for _, entry := range l.top {
		f.lines[entry.key] = entry.line
		switch entry.key {
		case "start":
			f.Start = l.text(entry)
		case "secrets":
			f.Secrets = l.texts(entry, checkSecretName)
		case "allow":
			f.Allow = l.texts(entry, checkHost)
		case "files":
			f.Files = l.texts(entry, f.checkUpload)
		case "setup":
			f.Setup = l.steps(entry)
		case "tests":
			tests = entry
		}
	}
	l.secrets = append(l.secrets, f.Secrets...)
	f.Scene = l.scene(l.top, checkStartPage)

	items := l.items(tests)
	if len(items) == 0 || len(items) > mostTests {
		l.fail(tests, "there are %d; list 1 to %d tests, each with a name and steps", len(items), mostTests)
	}
	for _, item := range items {
		if test := l.test(item); l.err == nil {
			f.Tests = append(f.Tests, test)
		}
	}
}

func (l *loader) test(item field) Test {
	test := Test{Line: item.line}
	fields := l.fields(item, "name: a mug goes into the cart", testKeys...)
	steps := field{key: "steps", line: item.line}
	for _, entry := range fields {
		switch entry.key {
		case "name":
			test.Name = l.short(entry)
			if i := slices.IndexFunc(l.file.Tests, func(other Test) bool { return other.Name == test.Name }); i >= 0 {
				l.fail(entry, "the test at line %d has this name too; rename one", l.file.Tests[i].Line)
			}
		case "steps":
			steps, test.Steps = entry, l.steps(entry)
		}
	}
	test.Scene = l.scene(fields, checkTestPage)
	if test.Name == "" {
		l.fail(field{key: "name", line: item.line}, "the test has none; give it one")
	}
	if len(test.Steps) == 0 {
		l.fail(steps, "the test has none; list them, as in - do: add the blue mug to the cart")
	}
	if l.err == nil {
		l.checkPlaceholders(test, fields)
	}
	return test
}

// scene reads the keys that a file and a test have in common.
func (l *loader) scene(fields []field, checkPage func(string) error) (scene Scene) {
	for _, entry := range fields {
		var err error
		switch entry.key {
		case "url":
			scene.URL = l.text(entry)
			err = checkPage(scene.URL)
		case "viewport":
			scene.Viewport, err = parseViewport(l.text(entry))
		case "clock":
			scene.Clock, err = parseClock(l.text(entry))
		case "vars":
			scene.Vars = l.vars(entry)
		}
		if err != nil {
			l.fail(entry, "%v", err)
		}
	}
	return scene
}

func (l *loader) steps(list field) []Step {
	var steps []Step
	for _, item := range l.items(list) {
		switch fields := l.fields(item, "do: add the blue mug to the cart", string(Do), string(Check)); len(fields) {
		case 0:
			l.fail(item, "the step is empty; write do: or check: and its text")
		case 1:
			steps = append(steps, Step{Kind(fields[0].key), l.short(fields[0]), fields[0].line})
		default:
			l.fail(fields[1], "a step is one do or one check; start this line with a dash")
		}
	}
	return steps
}

func (l *loader) short(f field) string {
	text := l.text(f)
	if len(text) > longestText {
		l.fail(f, "this has %d bytes, and at most %d fit; shorten or split it", len(text), longestText)
	}
	return text
}

func (l *loader) texts(list field, check func(string) error) []string {
	var texts []string
	for _, item := range l.items(list) {
		text := l.text(item)
		if l.err != nil {
			break
		}
		if err := check(text); err != nil {
			l.fail(item, "%v", err)
		}
		texts = append(texts, text)
	}
	return texts
}

// vars checks the names. The values are checked for each test, which may add to them.
func (l *loader) vars(mapping field) map[string]string {
	vars := map[string]string{}
	for _, entry := range l.fields(mapping, "colour: blue") {
		switch {
		case !identifier.MatchString(entry.key):
			l.fail(entry, "a variable's name has letters, digits and underscores only, and starts with no digit")
		case entry.key == uniqueName, entry.key == originName, slices.Contains(l.secrets, entry.key):
			l.fail(entry, "{{%s}} means something else already; choose another name", entry.key)
		case len(vars) == mostVars:
			l.fail(entry, "there can be at most %d variables", mostVars)
		}
		vars[entry.key] = l.value(entry)
	}
	return vars
}

// checkPlaceholders makes sure that every {{name}} that a test meets stands for something.
func (l *loader) checkPlaceholders(test Test, fields []field) {
	vars, err := l.file.variables(test, "", "")
	if err != nil {
		l.fail(l.variableNamed(err.name, fields), "%s", err.cause)
		return
	}
	known := slices.Concat(slices.Sorted(maps.Keys(vars)), l.secrets)
	check := func(at field, text string, known []string) {
		for _, name := range namesIn(text) {
			if !slices.Contains(known, name) {
				l.fail(at, "{{%s}} is unknown; %s", name, suggest(name, known, "{{%s}}"))
			}
		}
	}
	for _, step := range slices.Concat(l.file.Setup, test.Steps) {
		check(field{key: string(step.Kind), line: step.Line}, step.Text, known)
	}
	if page, ok := find(fields, "url"); ok {
		check(page, test.URL, known[:len(vars)])
	}
}

// variableNamed finds where a variable was set: in the test with these fields, or else in the file.
func (l *loader) variableNamed(name string, fields []field) field {
	for _, scope := range [][]field{fields, l.top} {
		if vars, ok := find(scope, "vars"); ok {
			if entry, ok := find(l.fields(vars, ""), name); ok {
				return entry
			}
		}
	}
	return field{key: name}
}

func find(fields []field, key string) (field, bool) {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.key == key }); i >= 0 {
		return fields[i], true
	}
	return field{}, false
}

func checkStartPage(text string) error {
	if len(namesIn(text)) > 0 {
		return errors.New("the file's url cannot hold a {{name}}; to test another site, pass --url")
	}
	address, err := guard.NormalizeURL(text)
	if err != nil {
		return err
	}
	var anyHost *guard.Hosts
	return anyHost.CheckNavigation(address)
}

func checkTestPage(text string) error {
	address, err := url.Parse(slot.Blank(text, "x"))
	if err != nil || address.IsAbs() && address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("write a path such as /cart, or a whole address that starts with http:// or https://")
	}
	return nil
}

func checkHost(host string) error {
	_, err := guard.NewHosts([]string{host})
	return err
}

// checkSecretName does not repeat the text, which may be the secret itself.
func checkSecretName(name string) error {
	if !identifier.MatchString(name) || name == uniqueName || name == originName {
		return errors.New("give the name of an environment variable, such as PASSWORD, and never a value")
	}
	return nil
}

// checkUpload keeps a test file from naming anything outside its folder, also through a link.
func (f *File) checkUpload(name string) error {
	folder, err := os.OpenRoot(filepath.Dir(f.Path))
	if err != nil {
		return err
	}
	defer folder.Close()
	if info, err := folder.Stat(filepath.FromSlash(name)); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%q is not a file inside the test file's folder; put it there, or pass it with --file", name)
	}
	return nil
}

func parseViewport(text string) (Viewport, error) {
	size, err := textfile.Size(text)
	if err != nil {
		return Viewport{}, err
	}
	return Viewport(size), browser.Options{Viewport: size}.Check()
}

// parseClock takes a time without a zone for local, so that pages show the same everywhere.
func parseClock(text string) (time.Time, error) {
	for _, layout := range clockLayouts {
		if clock, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return clock, nil
		}
	}
	return time.Time{}, errors.New("write a date, year first, and perhaps a time, such as 2026-03-01 09:30")
}
