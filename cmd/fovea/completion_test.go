package main

import "testing"

func TestEachShellGetsAScriptThatAsksFoveaForCompletions(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		wantWords(t, u.run(exitSuccess, "completion", shell).stdout.String(), shell+" completion", "__complete")
	}
	wantWords(t, u.run(exitSuccess, "__complete", "run", "--max-").stdout.String(), "--max-steps")
	wantWords(t, u.run(exitSuccess, "__complete", "help", "").stdout.String(), "doctor")
}

func TestAnUnknownShellIsBadUsage(t *testing.T) {
	t.Parallel()
	wantWords(t, newUser(t).run(exitBadInput, "completion", "csh").stderr.String(), "zsh")
}
