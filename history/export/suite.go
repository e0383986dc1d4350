package export

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/history"
)

// Suite is a test file with its recordings. Its texts hold {{slots}}.
type Suite struct {
	// Path is the file's, and Dir its folder, as seen from where Playwright will run.
	Path, Dir string
	// Setup has the file's viewport, hosts and secrets.
	Setup history.Setup
	// Files may be uploaded, and are relative to Dir.
	Files []string
	// Origin is the site's, and Start the command that starts it.
	Origin, Start string
	Login         *Test
	Tests         []Test
}

// Test is one test, or one row's.
type Test struct {
	Name, Skip string
	Line       int
	Tags       []string
	// Cells is nil without a row. Vars come after those that they use.
	Cells map[string]string
	Vars  []Variable
	// Words are the names by which recordings know a slot with the letters that touch it.
	Words map[string]string
	// Home is the file's page, and Page the test's, which may be relative to that.
	Home, Page            string
	Viewport              image.Point
	Clock                 time.Time
	LogsIn, FailsOnErrors bool

	Setup, Steps, OwnTeardown, Teardown []Step
}

// Variable is a name, and a text that may hold the slots of others.
type Variable struct{ Name, Value string }

// Spec is the source of a file of tests. Notes tell of what is not in it as it is in fovea.
type Spec struct {
	Source string
	Notes  []string
}

// function is a list of steps that several tests may call.
type function struct{ name, body string }

// PlaywrightSuite writes a test file as a spec. A step that cannot be exported becomes a line that fails.
func PlaywrightSuite(suite Suite) (Spec, error) {
	s := &spec{setup: suite.Setup, origin: suite.Origin, path: suite.Path, files: map[string]string{}}
	for _, file := range suite.Files {
		s.files[path.Base(file)] = file
	}
	var login string
	if suite.Login != nil {
		login = s.block(func() {
			s.begin(*suite.Login)
			s.destination = s.address(suite.Login.Home)
			s.addSteps(suite.Login.Steps)
			s.arrive()
			s.add("return page;")
		})
	}
	if suite.Start != "" {
		s.note(0, "Playwright starts a site from its configuration: give it webServer: { command: %s, url: %s }", quote(suite.Start), quote(suite.Origin))
	}
	var bodies []string
	for _, test := range suite.Tests {
		bodies = append(bodies, s.block(func() { s.addTest(test) }))
	}
	for from := 0; from < len(bodies); {
		// Rows that replay the same recordings share one test.
		first, to := suite.Tests[from], from+1
		for to < len(bodies) && first.Cells != nil && suite.Tests[to].Line == first.Line && bodies[to] == bodies[from] {
			to++
		}
		s.declare(suite.Tests[from:to], bodies[from], suite.Login != nil)
		from = to
	}
	for _, f := range s.functions {
		s.add("async function %s(page, v, read) {\n%s\n}\n", f.name, f.body)
	}
	source, err := render("suite.js.tmpl", struct {
		Path, Use, Dir, Start, Allow, Login, Banners, Body string
	}{comment(suite.Path), s.options(), quote(suite.Dir), optional(suite.Start), optionalList(suite.Setup.Allow), login, strings.Join(s.banners, ", "), strings.Join(s.Lines, "\n")})
	return Spec{source, s.notes}, err
}

// note tells the person who exports. line is 0 for the whole file.
func (s *spec) note(line int, format string, args ...any) {
	where := s.path
	if line > 0 {
		where += fmt.Sprintf(", line %d", line)
	}
	if note := where + ": " + fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

// block returns the lines that write adds, indented, and takes them away again.
func (s *spec) block(write func()) string {
	outer := s.Lines
	s.Lines = nil
	write()
	inner := strings.Join(s.Lines, "\n")
	s.Lines = outer
	return indent(inner)
}

var lineStart = regexp.MustCompile(`(?m)^(.)`)

// indent is safe since no literal holds a line break.
func indent(code string) string { return lineStart.ReplaceAllString(code, "  $1") }

func outdent(code string) string { return strings.ReplaceAll("\n"+code, "\n  ", "\n")[1:] }

// begin declares a test's values.
func (s *spec) begin(test Test) {
	s.names, s.words = map[string]string{"url": "v.url", "unique": "v.unique"}, test.Words
	s.counts = countsRows(slices.Concat(test.Setup, test.Steps, test.OwnTeardown, test.Teardown))
	s.add("const v = { url: baseURL, unique: unique()%s }, read = readValues();", when(test.Cells != nil, ", ...row"))
	for name := range test.Cells {
		s.names[name] = member("v", name)
	}
	for _, variable := range test.Vars {
		s.add("%s = %s;", member("v", variable.Name), s.text(variable.Value))
		s.names[variable.Name] = member("v", variable.Name)
	}
	if test.Viewport != (image.Point{}) {
		s.add("await page.setViewportSize({ width: %d, height: %d });", test.Viewport.X, test.Viewport.Y)
	}
	if !test.Clock.IsZero() {
		s.add("await page.clock.setSystemTime(%s);", quote(test.Clock.Format(time.RFC3339)))
	}
}

func (s *spec) addTest(test Test) {
	if test.Skip != "" {
		s.add("test.skip(true, %s);", quote(test.Skip))
	}
	s.begin(test)
	home, own := s.address(test.Home), s.address(test.Home)
	if test.Page != "" {
		own = s.pageAddress(test.Page, home)
	}
	body := s.block(func() {
		s.destination = home
		s.call("setup", test.Setup, "v")
		if s.destination != "" || own != home {
			s.destination = own
		}
		s.addSteps(test.Steps)
		if test.FailsOnErrors {
			s.add("await expectNoPageErrors(page);")
		}
	})
	// A teardown is registered first, and may use all that the test reads.
	for i, steps := range [][]Step{test.OwnTeardown, test.Teardown} {
		if len(steps) > 0 {
			s.add("afterwards(async (page) => {\n%s\n});", s.block(func() {
				if s.destination = []string{own, home}[i]; i == 0 {
					s.addSteps(steps)
				} else {
					s.call("teardown", steps, "v")
				}
			}))
		}
	}
	s.add("%s", outdent(body))
}

// declare writes a test, or a loop over the rows that share its body.
func (s *spec) declare(tests []Test, body string, hasLogin bool) {
	first, arguments := tests[0], quote(tests[0].Name)
	if first.Cells != nil {
		arguments = "name"
	}
	if tags := tagsOf(first); tags != "" {
		arguments += ", { tag: " + tags + " }"
	}
	fixtures := "page, baseURL" + when(len(first.OwnTeardown)+len(first.Teardown) > 0, ", afterwards")
	code := fmt.Sprintf("test(%s, async ({ %s }) => {\n%s\n});", arguments, fixtures, body)
	if first.Cells != nil {
		var rows []string
		for _, test := range tests {
			var cells []string
			for _, column := range slices.Sorted(maps.Keys(test.Cells)) {
				cells = append(cells, property(column, quote(test.Cells[column])))
			}
			rows = append(rows, fmt.Sprintf("  [%s, %s],", quote(test.Name), cmp.Or(object(cells), "{}")))
		}
		code = fmt.Sprintf("for (const [name, row] of [\n%s\n]) {\n%s\n}", strings.Join(rows, "\n"), indent(code))
	}
	if hasLogin && !first.LogsIn {
		code = "test.describe(() => {\n  test.use({ logsIn: false });\n" + indent(code) + "\n});"
	}
	s.add("%s\n", code)
}

func tagsOf(test Test) string {
	var tags []string
	for _, tag := range test.Tags {
		tags = append(tags, "@"+tag)
	}
	return optionalList(tags)
}

var wordsOfName = regexp.MustCompile(`[A-Za-z0-9]+`)

// call has some steps done by a function. Users whose recordings differ get one each.
func (s *spec) call(title string, steps []Step, values string) {
	if len(steps) == 0 {
		return
	}
	if steps[0].needsPage() {
		s.arrive()
	}
	body := s.block(func() {
		s.addSteps(steps)
		s.add("return page;")
	})
	// No helper and no keyword begins so.
	words := wordsOfName.FindAllString(comment(title), -1)
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	base := "flow" + strings.Join(words, "")
	name := base
	for n := 2; ; n++ {
		i := slices.IndexFunc(s.functions, func(f function) bool { return f.name == name })
		if i < 0 {
			s.functions = append(s.functions, function{name, body})
		} else if s.functions[i].body != body {
			name = fmt.Sprintf("%s_%d", base, n)
			continue
		}
		s.add("page = await %s(page, %s, read);", name, values)
		return
	}
}

// arrive opens the page that the next step begins on, if that has yet to be done.
func (s *spec) arrive() {
	if s.destination != "" {
		s.add("await visit(page, %s);", s.destination)
	}
	s.destination = ""
}
