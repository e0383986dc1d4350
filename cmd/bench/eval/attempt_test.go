//go:build unix

package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

// letters is a suite in which every task passes but b.
type letters struct {
	tasks
	begun []string
}

func (*letters) Names() []string { return []string{"a", "b", "c"} }

func (l *letters) Begin(_ context.Context, name string) (trial.Trial, error) {
	l.begun = append(l.begun, name)
	judge := func(context.Context, history.Result) (trial.Verdict, error) {
		return trial.Verdict{Passed: name != "b"}, nil
	}
	return trial.Trial{Task: name, Judge: judge, Close: func() {}}, nil
}

// evaluate runs the suite with a program that prints the given result in fovea's place.
func (l *letters) evaluate(t *testing.T, printed string, flags ...string) error {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "fovea")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\necho '"+printed+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	o, err := parse(append([]string{"letters", "-fovea", binary}, flags...))
	if err != nil {
		t.Fatal(err)
	}
	return o.evaluate(t.Context(), io.Discard, l)
}

func TestShardsAndAResumedRunAttemptEachTaskOnce(t *testing.T) {
	var suite letters
	out := t.TempDir()
	for _, shard := range []string{"2/2", "1/2", "1/1"} {
		if err := suite.evaluate(t, `{"status":"success","run_dir":"the-run"}`, "-out", out, "-shard", shard); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"b", "a", "c"}; !slices.Equal(suite.begun, want) {
		t.Errorf("attempted %v, want %v", suite.begun, want)
	}
	var printed strings.Builder
	if err := score(&printed, out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"2 of 3 passed", "false successes: 1", "FALSE SUCCESS b", "the-run"} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("the score lacks %q:\n%s", want, &printed)
		}
	}
}

func TestARunThatCouldNotStartStopsTheEvaluationAndIsNotRecorded(t *testing.T) {
	var suite letters
	out := t.TempDir()
	err := suite.evaluate(t, `{"status":"error","reason":"no key"}`, "-out", out)
	if err == nil || !strings.Contains(err.Error(), "no key") || len(suite.begun) != 1 {
		t.Errorf("attempted %v, and ended with %v", suite.begun, err)
	}
	if results, err := readResults(out); err != nil || len(results) > 0 {
		t.Errorf("recorded %v, %v", results, err)
	}
}
