package suite

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	// longestTimeout also catches 5000 that was meant as milliseconds.
	longestTimeout = time.Hour
)

var (
	commonKeys = []string{"url", "vars", "clock", "viewport", "login", "teardown", "tags", "skip", "rows", "timeout", "errors"}
	fileKeys   = append([]string{"tests", "flows", "setup", "secrets", "allow", "files", "start"}, commonKeys...)
	testKeys   = append([]string{"name", "steps"}, commonKeys...)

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
	// sizes counts the steps of each flow, with the flows that it uses written out.
	sizes map[string]int
	// runs counts the tests so far, each row as one.
	runs int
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
	if entry, ok := find(l.top, "secrets"); ok {
		f.Secrets = l.texts(entry, checkSecretName)
		l.secrets = append(l.secrets, f.Secrets...)
	}
	for _, entry := range l.top {
		f.lines[entry.key] = entry.line
		switch entry.key {
		case "start":
			f.Start = l.text(entry)
		case "allow":
			f.Allow = l.texts(entry, checkHost)
		case "files":
			f.Files = l.texts(entry, f.checkUpload)
		case "flows":
			f.Flows = l.flows(entry)
		case "login":
			f.Login = l.steps(entry)
		case "setup":
			f.Setup = l.steps(entry)
		case "tests":
			tests = entry
		}
	}
	f.Scene, f.Rules = l.scene(l.top, checkStartPage), l.rules(l.top)
	l.checkFlows()
	if len(f.Login) > 0 {
		l.checkTest(f.loginTest(), nil)
	}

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
		case "login":
			test.Login = new(l.choice(entry, "true", "false") == "true")
		}
	}
	test.Scene, test.Rules = l.scene(fields, checkTestPage), l.rules(fields)
	if test.Name == "" {
		l.fail(field{key: "name", line: item.line}, "the test has none; give it one")
	}
	if len(test.Steps) == 0 {
		l.fail(steps, "the test has none; list them, as in - do: add the blue mug to the cart")
	}
	l.checkTest(test, fields)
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

func (l *loader) rules(fields []field) (rules Rules) {
	for _, entry := range fields {
		switch entry.key {
		case "tags":
			rules.Tags = l.texts(entry, checkTag)
		case "skip":
			rules.Skip = spellSwitch(l.short(entry))
		case "rows":
			rules.Rows = l.rows(entry)
		case "timeout":
			rules.Timeout = l.timeout(entry)
		case "errors":
			rules.Errors = Errors(l.choice(entry, string(FailOnErrors), string(ShowErrors)))
		case "teardown":
			rules.Teardown = l.steps(entry)
		}
	}
	return rules
}

func (l *loader) choice(f field, choices ...string) string {
	text := strings.ToLower(spellSwitch(l.text(f)))
	if !slices.Contains(choices, text) {
		l.fail(f, "write %s here", strings.Join(choices, " or "))
	}
	return text
}

// spellSwitch writes YAML's other words for true and false as those two.
func spellSwitch(text string) string {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return "true"
	case "false", "no", "off":
		return "false"
	}
	return text
}

func (l *loader) timeout(f field) time.Duration {
	limit, err := textfile.Duration(l.text(f))
	if err != nil || limit > longestTimeout {
		l.fail(f, "write a time of up to an hour, such as 10s, 500ms or 2m; a bare number is in seconds")
	}
	return limit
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
		if l.checkName(entry, entry.key); len(vars) == mostVars {
			l.fail(entry, "there can be at most %d variables", mostVars)
		}
		vars[entry.key] = l.value(entry)
	}
	return vars
}

func (l *loader) checkName(at field, name string) {
	switch {
	case !identifier.MatchString(name):
		l.fail(at, "a variable's name has letters, digits and underscores only, and starts with no digit")
	case l.isReserved(name):
		l.fail(at, "{{%s}} means something else already; choose another name", name)
	}
}

func (l *loader) isReserved(name string) bool {
	return name == UniqueName || name == originName || slices.Contains(l.secrets, name)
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

func checkTag(tag string) error {
	if strings.ContainsAny(tag, ", \t") {
		return errors.New("a tag is one word; write several as [smoke, cart]")
	}
	return nil
}

func checkHost(host string) error {
	_, err := guard.NewHosts([]string{host})
	return err
}

// checkSecretName does not repeat the text, which may be the secret itself.
func checkSecretName(name string) error {
	if !identifier.MatchString(name) || name == UniqueName || name == originName {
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
