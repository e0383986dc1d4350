package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/history"
)

const resultsFile = "results.jsonl"

// taskID names what is attempted only once.
type taskID struct {
	Suite string `json:"suite"`
	Task  string `json:"task"`
	Seed  int    `json:"seed"`
}

// result is a line of the results file.
type result struct {
	taskID
	trial.Verdict
	FalseSuccess bool           `json:"false_success"`
	Text         string         `json:"text"`
	Status       history.Status `json:"status"`
	Reason       string         `json:"reason"`
	Answer       string         `json:"answer"`
	ModelCalls   int            `json:"model_calls"`
	Seconds      float64        `json:"seconds"`
	Usage        history.Usage  `json:"usage"`
	RunDir       string         `json:"run_dir"`
	tally
}

// String is one line for a terminal.
func (r result) String() string {
	outcome := "FAIL"
	switch {
	case r.Passed:
		outcome = "pass"
	case r.FalseSuccess:
		outcome = "FALSE SUCCESS"
	}
	line := fmt.Sprintf("%s %s: %q, status %s, %d model calls", outcome, r.Task, r.Why, r.Status, r.ModelCalls)
	if r.Counted != nil {
		line += fmt.Sprintf(", %d tokens in (%d uncached)", r.Counted.Input, r.Counted.Uncached)
	}
	return line
}

// appendResult adds a line in one write, which keeps the lines of several processes apart.
func appendResult(dir string, r result) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, resultsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// readResults returns each task's first result, and none if there is no file yet.
func readResults(dir string) ([]result, error) {
	path := filepath.Join(dir, resultsFile)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var results []result
	seen := map[taskID]bool{}
	lines := bytes.Split(data, []byte("\n"))
	// What follows the last newline is a line that another process is still writing.
	for i, line := range lines[:len(lines)-1] {
		var r result
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w: delete the line to attempt its task again", path, i+1, err)
		}
		if !seen[r.taskID] {
			seen[r.taskID] = true
			results = append(results, r)
		}
	}
	return results, nil
}
