package settings

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

// sources are the places that a setting can come from. Flags and env are split at spaces.
type sources struct{ flags, env, dotenv, yaml string }

func (src sources) arrange(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, variablePrefix) || strings.Contains(name, "OPENAI") || strings.HasSuffix(name, "_API_KEY") {
			t.Setenv(name, "")
		}
	}
	for pair := range strings.FieldsSeq(src.env) {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	for name, text := range map[string]string{dotenvFile: src.dotenv, yamlFile: src.yaml} {
		if text != "" {
			must(t, os.WriteFile(name, []byte(text), 0o600))
		}
	}
}

func parse(flagText string) (agent.Config, error) {
	s, flags := New(), pflag.NewFlagSet("run", pflag.ContinueOnError)
	s.Attach(flags, Groups...)
	if err := flags.Parse(strings.Fields(flagText)); err != nil {
		return agent.Config{}, err
	}
	config, err := s.Load(flags)
	if err == nil {
		config.Model, err = s.Model()
	}
	return config, err
}

func (src sources) load(t *testing.T) agent.Config {
	t.Helper()
	src.arrange(t)
	config, err := parse(src.flags)
	must(t, err)
	return config
}

// refuse wants an error that holds all the words, and not the password hunter2.
func (src sources) refuse(t *testing.T, words ...string) {
	t.Helper()
	src.arrange(t)
	_, err := parse(src.flags)
	if err == nil {
		t.Fatalf("%+v was accepted", src)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error lacks %q: %v", word, err)
		}
	}
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error repeats a secret: %v", err)
	}
}

var must = check.Must

func TestAFlagBeatsTheEnvironmentWhichBeatsDotenvWhichBeatsYAML(t *testing.T) {
	c := sources{
		flags:  "--max-steps 1",
		env:    "FOVEA_MAX_STEPS=2 FOVEA_MAX_FAILURES=2 FOVEA_HISTORY=",
		dotenv: "FOVEA_MAX_STEPS=3\nFOVEA_MAX_FAILURES=3\nFOVEA_MAX_ACTIONS=3\nFOVEA_HISTORY=\n",
		yaml:   "max-steps: 4\nmax-failures: 4\nmax-actions: 4\nhistory: 4\n",
	}.load(t)
	if got := []int{c.MaxSteps, c.MaxFailures, c.MaxActions, c.History}; !slices.Equal(got, []int{1, 2, 3, 4}) {
		t.Errorf("got %v", got)
	}
}

func TestListsRepeatAndAreNotMergedAcrossSources(t *testing.T) {
	c := sources{flags: "--allow a.test,b.test --allow c.test --file x,y.pdf", env: "FOVEA_ALLOW=d.test"}.load(t)
	if !slices.Equal(c.Allow, []string{"a.test", "b.test", "c.test"}) || !slices.Equal(c.Browser.Files, []string{"x,y.pdf"}) {
		t.Errorf("allow %q, files %q", c.Allow, c.Browser.Files)
	}
}

func TestFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	const yaml = "model: café\nmax-steps: 7\ntimeout: 90\nviewport: 800x600\noverlay: grid,marks\nverify: true\n"
	const dotenv = "FOVEA_MODEL=café\nFOVEA_MAX_STEPS=7\nFOVEA_TIMEOUT=90\nFOVEA_VIEWPORT=800x600\nFOVEA_OVERLAY=grid,marks\nFOVEA_VERIFY=1"
	windows := func(text string) string {
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		must(t, err)
		return saved
	}
	for name, src := range map[string]sources{
		"clean YAML":  {yaml: yaml},
		"BOM YAML":    {yaml: "\ufeff" + yaml},
		"UTF-16 YAML": {yaml: windows(yaml)},
		"loose YAML":  {yaml: "---\nMODEL: ' café '\nmax_steps:\u00a0'7'\nTimeout: 1m30s\nviewport: 800 × 600\noverlay:\n- grid\n- marks\nverify: yes\nmaxCost:\nyes: no\n---\n"},
		"clean .env":  {dotenv: dotenv},
		"BOM .env":    {dotenv: "\ufeff" + dotenv},
		"UTF-16 .env": {dotenv: windows(dotenv)},
		"loose .env": {dotenv: "# mine\nCERT=\"a\nFOVEA_YES=1\nb\"\n\n export FOVEA_MODEL = 'café' # cheap\nFOVEA_MAX_STEPS=7 #few\n" +
			"FOVEA_TIMEOUT=\"90s\"\nFOVEA_VIEWPORT=800X600 \nFOVEA_OVERLAY=grid, marks\nFOVEA_VERIFY=True\n"},
	} {
		t.Run(name, func(t *testing.T) {
			c := src.load(t)
			if c.Model.Model != "café" || c.MaxSteps != 7 || c.Timeout != 90*time.Second || c.Browser.Viewport != image.Pt(800, 600) ||
				c.Overlay.String() != "grid,marks" || !c.Verify || c.Yes {
				t.Errorf("got %+v", c)
			}
		})
	}
}

func TestAFolderCalledDotenvIsIgnored(t *testing.T) {
	sources{}.arrange(t)
	must(t, os.Mkdir(dotenvFile, 0o700))
	_, err := parse("")
	must(t, err)
}

func TestAPositionMayComeFromAFile(t *testing.T) {
	c := sources{yaml: "geolocation: [-33.9, 151.2]", env: "FOVEA_INSECURE=1"}.load(t)
	if at := c.Browser.Geolocation; at == nil || at.Latitude != -33.9 || at.Longitude != 151.2 || !c.Browser.Insecure {
		t.Errorf("got %+v", c.Browser)
	}
}

func TestAProfileIsAFolderUnderTheStateFolder(t *testing.T) {
	c := sources{flags: "--profile work"}.load(t)
	if want := filepath.Join(history.StateDir(), "profiles", "work"); c.Browser.ProfileDir != want {
		t.Errorf("got %s, want %s", c.Browser.ProfileDir, want)
	}
}

func TestAnErrorNamesItsSourceAndCureButNoSecret(t *testing.T) {
	for name, c := range map[string]struct {
		sources
		words []string
	}{
		"zero limit":       {sources{flags: "--max-steps 0"}, []string{"--max-steps", "1 or more"}},
		"negative time":    {sources{env: "FOVEA_TIMEOUT=-5"}, []string{"FOVEA_TIMEOUT", "90s"}},
		"no number":        {sources{flags: "--max-cost NaN"}, []string{"--max-cost", "above 0"}},
		"empty guard":      {sources{flags: "--allow="}, []string{"--allow", "empty"}},
		"off the earth":    {sources{yaml: "geolocation: 91,0"}, []string{"geolocation", "48.21,16.37"}},
		"half a position":  {sources{flags: "--geolocation 48"}, []string{"--geolocation", "longitude"}},
		"path as profile":  {sources{flags: "--profile ../x"}, []string{"not a path"}},
		"missing schema":   {sources{env: "FOVEA_SCHEMA=none.json"}, []string{"FOVEA_SCHEMA", "none.json"}},
		"bad value":        {sources{dotenv: "A='1\n2'\nFOVEA_VIEWPORT=big"}, []string{".env, line 3: FOVEA_VIEWPORT", "1280x720"}},
		"misspelt name":    {sources{dotenv: "FOVEA_MAX_STEP=3"}, []string{"line 1", "FOVEA_MAX_STEPS?"}},
		"no assignment":    {sources{dotenv: "A=1\nhunter2\n"}, []string{".env, line 2", "NAME=value"}},
		"open quote":       {sources{dotenv: "PASSWORD=\"hunter2\n"}, []string{".env, line 1: PASSWORD", "quote"}},
		"misspelt key":     {sources{yaml: "\nmax-stesp: 3"}, []string{"fovea.yaml, line 2: max-stesp", "max-steps?"}},
		"unknown key":      {sources{yaml: "password: hunter2"}, []string{"password", "help flags"}},
		"repeated key":     {sources{yaml: "max-steps: 3\nmax_steps: 4"}, []string{"line 2", "line 1"}},
		"key in YAML":      {sources{yaml: "api_key: hunter2"}, []string{"FOVEA_API_KEY", ".env"}},
		"nested":           {sources{yaml: "model:\n  name: x"}, []string{"line 1: model", "nested"}},
		"no mapping":       {sources{yaml: "hunter2"}, []string{"line 1", "colon"}},
		"broken YAML":      {sources{yaml: "model: *hunter2"}, []string{"not valid YAML"}},
		"oversized":        {sources{yaml: strings.Repeat("#\n", textfile.MaxFileBytes)}, []string{"256 KiB"}},
		"binary":           {sources{dotenv: "A=hunter2\x00"}, []string{"not text"}},
		"unset secret":     {sources{flags: "--secret UNSET_PASSWORD@a.test"}, []string{"UNSET_PASSWORD"}},
		"secret's value":   {sources{flags: "--secret PW=hunter2"}, []string{"--secret"}},
		"doubtful comment": {sources{flags: "--secret PW@a.test", dotenv: "PW=hunter2 #1"}, []string{"line 1: PW", "quotes"}},
		"Latin-1 secret":   {sources{flags: "--secret PW@a.test", dotenv: "PW=hunter2\xe9"}, []string{"line 1: PW", "UTF-8"}},
	} {
		t.Run(name, func(t *testing.T) { c.refuse(t, c.words...) })
	}
}

func TestAPasswordInDotenvIsWhatWasWritten(t *testing.T) {
	t.Setenv("OUTSIDE", "leaked")
	for written, want := range map[string]string{
		`pa$SWORD#1`:        `pa$SWORD#1`,
		`#first`:            `#first`,
		`${OUTSIDE}`:        `${OUTSIDE}`,
		`"$OUTSIDE #x"`:     `$OUTSIDE #x`,
		`'a\n"b" '`:         `a\n"b" `,
		`"a\"b\\c\new\$"`:   `a"b\c\new$`,
		`it's=fine # admin`: `it's=fine`,
	} {
		vars, err := parseDotenv("PW=" + written + "\n")
		must(t, err)
		if got := vars["PW"]; got.text != want || got.checkExact() != nil {
			t.Errorf("%s was read as %q (%v)", written, got.text, got.checkExact())
		}
	}
}

func TestTheDocsListEveryFlagWithItsDefaultAndReach(t *testing.T) {
	docs, err := os.ReadFile("../../../../docs/settings.md")
	must(t, err)
	rows := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(docs), "`", "")) {
		if cells := strings.Split(line, "|"); len(cells) == 7 && strings.HasPrefix(cells[2], " --") {
			rows[strings.Fields(cells[2])[0]] = []string{strings.TrimSpace(cells[3]), strings.TrimSpace(cells[4])}
		}
	}
	all := New().all
	for _, one := range all {
		want := []string{one.fallback, map[reach]string{userOnly: "no", filesToo: "yes"}[one.reach]}
		if got := rows["--"+one.name]; !slices.Equal(got, want) {
			t.Errorf("--%s: the docs say %q, want %q", one.name, got, want)
		}
	}
	if len(rows) != len(all) {
		t.Errorf("the docs list %d flags, and there are %d", len(rows), len(all))
	}
}
