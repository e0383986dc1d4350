package main

import (
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func TestBadInputExitsWithTwoAndACureBeforeAnyRun(t *testing.T) {
	t.Parallel()
	local := " --base-url " + closedPort()
	for args, cure := range map[string]string{
		"run task":                            "OPENAI_API_KEY",
		"calibrate":                           "OPENAI_API_KEY",
		"run":                                 "one task",
		"run two words":                       "in quotes",
		"run task --max-step 3":               "did you mean --max-steps?",
		"run task --max-steps 0":              "--max-steps: use a whole number",
		"run task -v":                         "two dashes",
		"rnu task --url x":                    "did you mean run?",
		"rnu":                                 "did you mean run?",
		"help nothing":                        "fovea --help",
		"help flags rnu":                      "did you mean run?",
		"--headless":                          "no command",
		"demo now":                            "flags only",
		"report":                              "run folder",
		"report nowhere":                      "not a run folder",
		"login":                               "--profile NAME",
		"run task --url file:///x" + local:    "http",
		"run task --device toaster" + local:   "toaster",
		"run task --file missing.pdf" + local: "missing.pdf",
	} {
		t.Run(strings.TrimSuffix(args, local), func(t *testing.T) {
			u := newUser(t)
			plain := u.run(exitBadInput, strings.Fields(args)...)
			wantWords(t, plain.stderr.String(), cure)
			if plain.stdout.Len() > 0 {
				t.Errorf("stdout has %q", &plain.stdout)
			}
			wantWords(t, u.run(exitBadInput, strings.Fields(args+" --json")...).result(history.Errored).Reason, cure)
			if runs, _ := os.ReadDir(u.path("state/fovea/runs")); len(runs) > 0 {
				t.Errorf("a run was begun: %v", runs)
			}
		})
	}
}

func TestJSONCanComeFromTheEnvironmentAndBeTurnedOff(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "FOVEA_JSON=1")
	u.run(exitBadInput, "run", "--bogus").result(history.Errored)
	if out := u.run(exitBadInput, "run", "--bogus", "--json=false").stdout.String(); out != "" {
		t.Errorf("stdout has %q", out)
	}
}

func TestEveryCommandTakesHeadlessAndJSON(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, command := range []string{"run", "demo", "report", "doctor", "calibrate", "login"} {
		help := u.run(exitSuccess, command, "--headless", "--json", "--help").stdout.String()
		wantWords(t, help, "fovea "+command)
		wantWords(t, u.run(exitSuccess, "help", "flags", command).stdout.String(), "Browser:\n", "--headless", "Output:\n", "--json")
	}
	wantWords(t, u.run(exitSuccess, "--version").stdout.String(), "fovea ")
	u.run(exitSuccess, "--version", "--headless", "--json").result(history.Success)
}

func TestAFileThatReachesForTheEnvironmentsKeyEndsTheCommand(t *testing.T) {
	t.Parallel()
	baseURL, asked := script(t)
	u := newUser(t)
	u.env = append(u.env, "OPENAI_API_KEY=mine")
	u.write("fovea.yaml", "base-url: "+baseURL)
	for _, args := range [][]string{{"run", "task"}, {"demo"}, {"calibrate"}} {
		wantWords(t, u.run(exitBadInput, args...).stderr.String(), "fovea.yaml, line 1", "--base-url")
	}
	select {
	case <-asked:
		t.Error("the file's endpoint got a request")
	default:
	}
}
