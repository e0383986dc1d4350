package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

func TestEachHelpLeadsWithAnExampleAndAFewFlagsAndLeavesNoFlagOut(t *testing.T) {
	const mostFlags = 12
	a := &app{settings: settings.New()}
	root := a.rootCommand()
	for _, command := range root.Commands() {
		t.Run(command.Name(), func(t *testing.T) {
			help := helpOf(command)
			if lines := strings.SplitN(help, "\n", 5); lines[2] != "Examples:" || !strings.Contains(lines[3], command.CommandPath()) {
				t.Errorf("it begins with %q", lines[:4])
			}
			if shown := strings.Count(help, "\n  --"); shown > mostFlags {
				t.Errorf("it shows %d flags", shown)
			}
			for name := range strings.FieldsSeq(command.Annotations[ownFlags]) {
				wantWords(t, help, "\n  --"+name+" ")
			}
			for _, used := range regexp.MustCompile(` --([a-z-]+)`).FindAllStringSubmatch(command.Example, -1) {
				if command.Flags().Lookup(used[1]) == nil {
					t.Errorf("its example has the unknown flag --%s", used[1])
				}
			}
			if command.Flags().Lookup("base-url") != nil {
				wantWords(t, help, "OPENAI_API_KEY", "With no key, ")
			} else {
				wantWords(t, help, "It needs no key.")
			}
			if strings.Contains(help, byCaller) && !takesCaller(command) {
				t.Error("it offers a caller, which the command does not take")
			}
			all, err := a.helpOn(root, []string{"flags", command.Name()})
			must(t, err)
			command.Flags().VisitAll(func(flag *pflag.Flag) {
				line := "\n  --" + flag.Name + " "
				if wantWords(t, all, line); !strings.Contains(help, line) {
					wantWords(t, help, "fovea help flags "+command.Name())
				}
			})
		})
	}
}

func TestHelpHasEveryFlagAndTheWaysToAKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	wantWords(t, u.run(exitSuccess, "--help").stdout.String(), "fovea help flags", "fovea help key")
	wantWords(t, u.run(exitSuccess, "help", "flags").stdout.String(), "Sheet:\n", "--grid-step N", "--older-than AGE", "FOVEA_MAX_STEPS")
	wantWords(t, u.run(exitSuccess, "help", "key").stdout.String(), "OPENAI_API_KEY", "--model person", "--model caller")
}
