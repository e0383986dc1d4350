// Package settings gathers a command's settings from its flags, then the environment, then
// .env, then fovea.yaml. The working folder may be a stranger's, so its two files cannot loosen
// a guard, or lead a key or a secret of the environment to a host of their choosing.
package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

// Settings are those of one invocation. Attach them to a command, parse its flags, then Load.
type Settings struct {
	all        []*setting
	config     agent.Config
	json       bool
	secrets    []string
	keyCommand string
	batch      Batch
	fill       Fill

	listen    string
	gif       bool
	olderThan time.Duration

	dotenv dotenv
	// yaml holds the entries of fovea.yaml by the name of their setting.
	yaml map[string]entry
}

// Batch holds the settings of the groups Many and Tests, apart from Config.Frozen.
type Batch struct {
	Workers int
	Shard   shard.Shard
	// Name and Tags select tests, and JUnit is the file for their results.
	Name, JUnit string
	Tags        []string
	Retries     int
}

// Fill holds the settings of the groups Sheet and Rows.
type Fill struct {
	Task   string
	Sheet  sheet.Options
	Ledger fill.Options
	// Settlement is zero unless the unknown rows are to be settled.
	Settlement fill.Settlement
	// Rate is in rows a minute.
	Rate float64
}

// New returns the default settings.
func New() *Settings {
	s := &Settings{batch: Batch{Workers: 1}}
	s.config.Browser.Headless = !browser.HasDisplay()
	s.config.Model.ProfileDir = filepath.Join(history.StateDir(), "models")
	s.declare()
	return s
}

// Attach adds the named settings and groups to flags, with --headless and --json, which every
// command accepts.
func (s *Settings) Attach(flags *pflag.FlagSet, names ...string) {
	names = append(slices.Clone(names), "headless", "json")
	flags.SortFlags = false
	for _, one := range s.all {
		if slices.Contains(names, one.name) || slices.Contains(names, one.group) {
			one.addFlag(flags)
		}
	}
}

// Load fills in the settings that flags holds and the command line did not give. The
// configuration lacks the model's key, which is Model's to find.
func (s *Settings) Load(flags *pflag.FlagSet) (agent.Config, error) {
	if err := s.readDotenv(); err != nil {
		return agent.Config{}, err
	}
	if err := s.readYAML(); err != nil {
		return agent.Config{}, err
	}
	for _, one := range s.all {
		if flags.Lookup(one.name) != nil {
			if err := s.resolve(one); err != nil {
				return agent.Config{}, err
			}
		}
	}
	if err := errors.Join(s.readSecrets(), s.checkStartPage()); err != nil {
		return agent.Config{}, err
	}
	return s.config, nil
}

// Batch returns the loaded settings of a command that does many tasks.
func (s *Settings) Batch() Batch { return s.batch }

// Fill returns the loaded settings of fill.
func (s *Settings) Fill() Fill { return s.fill }

// GIF reports whether report is to make an animation.
func (s *Settings) GIF() bool { return s.gif }

// OlderThan returns the age of the runs to prune, or 0 if none was given.
func (s *Settings) OlderThan() time.Duration { return s.olderThan }

// Listen returns the address for the window's server, or "" for a free port.
func (s *Settings) Listen() string { return s.listen }

// Given reports whether any source chose the named setting, once it is loaded.
func (s *Settings) Given(name string) bool { return s.named(name).from != origin{} }

// JSON reports whether args or the other sources ask for JSON. It answers even when the
// command line could not be parsed, or Load failed.
func (s *Settings) JSON(args []string) bool {
	json := s.named("json")
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if name, value, hasValue := strings.Cut(arg, "="); name == "--json" {
			if !hasValue || json.Set(value) != nil {
				return true
			}
		}
	}
	return s.resolve(json) == nil && s.json
}

// Notices tell the user where a file in the working folder sends the run.
func (s *Settings) Notices() []string {
	var notices []string
	if from := s.named("base-url").from; from.file != "" {
		notices = append(notices, fmt.Sprintf("%s chose the model endpoint, %s", from.file, hostOf(s.config.Model.BaseURL)))
	}
	if from := s.named("url").from; from.file != "" {
		notices = append(notices, from.file+" chose the start page")
	}
	return notices
}

// Names are those of all settings.
func (s *Settings) Names() []string {
	names := make([]string, len(s.all))
	for i, one := range s.all {
		names[i] = one.name
	}
	return names
}

func (s *Settings) named(name string) *setting {
	return s.all[slices.IndexFunc(s.all, func(one *setting) bool { return one.name == name })]
}

// resolve gives a setting the value of its first source. An empty value counts as none.
func (s *Settings) resolve(one *setting) error {
	names := []string{one.variable()}
	if one.name == "base-url" {
		names = append(names, openAIBaseURL, azureEndpoint)
	}
	found := slices.Concat(fromEnvironment(names...), s.dotenv.lookup(names...))
	if e := s.yaml[one.name]; e.text != "" {
		found = append(found, e)
	}
	for _, e := range found {
		if e.file != "" && one.reach == userOnly && !switchedOff(one, e) {
			return fmt.Errorf("%s: a file in the working folder may not set this; remove it, and pass --%s or set %s in the environment",
				e.origin, one.name, one.variable())
		}
	}
	if len(found) == 0 || one.from != (origin{}) {
		return nil
	}
	return one.setFrom(withAzurePath(found[0]))
}

// switchedOff reports whether e only says no to a switch, which loosens nothing.
func switchedOff(one *setting, e entry) bool {
	on, err := boolean(e.text)
	return one.value == "" && err == nil && !on
}

// fromEnvironment returns the named variables that have a value, in the order of names.
func fromEnvironment(names ...string) []entry {
	var found []entry
	for _, name := range names {
		if text := strings.TrimSpace(os.Getenv(name)); text != "" {
			found = append(found, entry{origin{name: name}, text})
		}
	}
	return found
}

func (s *Settings) readDotenv() error {
	text, err := readOptional(dotenvFile)
	if err != nil {
		return err
	}
	if s.dotenv, err = parseDotenv(text); err != nil {
		return err
	}
	// The file is shared with other programs and with secrets, so only a near miss is an error.
	known := []string{foveaKey}
	for _, one := range s.all {
		known = append(known, one.variable())
	}
	for name, v := range s.dotenv {
		if !strings.HasPrefix(strings.ToUpper(name), variablePrefix) || s.isSecret(name) {
			continue
		}
		if meant := textfile.Closest(name, known); meant != "" && meant != name {
			return fmt.Errorf("%s: no such setting; did you mean %s?", v.origin, meant)
		}
	}
	return nil
}

func (s *Settings) readYAML() error {
	text, err := readOptional(yamlFile)
	if err != nil {
		return err
	}
	entries, err := parseYAML(text)
	if err != nil {
		return err
	}
	var known []string
	for _, one := range s.all {
		known = append(known, one.name)
	}
	s.yaml = map[string]entry{}
	for _, e := range entries {
		meant := textfile.Closest(e.name, known)
		switch earlier, repeated := s.yaml[meant]; {
		case strings.HasSuffix(textfile.Fold(e.name), "apikey"):
			return fmt.Errorf("%s: keys do not go in this file, which is often committed; set %s in the environment or in %s", e.origin, foveaKey, dotenvFile)
		case meant == "":
			return fmt.Errorf("%s: no such setting; the keys are the flags that \"fovea help flags\" lists", e.origin)
		case textfile.Fold(meant) != textfile.Fold(e.name):
			return fmt.Errorf("%s: no such setting; did you mean %s?", e.origin, meant)
		case repeated:
			return fmt.Errorf("%s: line %d sets this too; keep one of them", e.origin, earlier.line)
		}
		s.yaml[meant] = e
	}
	return nil
}
