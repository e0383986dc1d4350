package webarena

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// applications leaves out the rest of the benchmark, so that it stays unseen for a later score.
var applications = []string{
	"elation-patient-communication", "figma-text-and-typography", "gitlab-plan-and-track", "gmail",
	"handshake-career-exploration", "linear-account-settings", "xero-invoicing",
}

type difficulty string

const (
	easy   difficulty = "easy"
	medium difficulty = "medium"
	hard   difficulty = "hard"
)

// task is an entry of an application's real-tasks.json.
type task struct {
	ID          string     `json:"id"`
	Difficulty  difficulty `json:"difficulty"`
	Instruction string     `json:"instruction"`
	// Verify is a file in the application's folder.
	Verify string `json:"verify"`

	application string
}

// name has no slash, because it also names a run's folder.
func (t task) name() string { return t.application + "." + t.ID }

func applicationDir(checkout, application string) string {
	return filepath.Join(checkout, "apps", application)
}

// readTasks needs every application, since a seed would draw other tasks from fewer.
func readTasks(checkout string) ([]task, error) {
	var all []task
	for _, application := range applications {
		path := filepath.Join(applicationDir(checkout, application), "real-tasks.json")
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: give a checkout of WebArena-Infinity", err)
		} else if err != nil {
			return nil, err
		}
		var tasks []task
		if err := json.Unmarshal(data, &tasks); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, t := range tasks {
			t.application = application
			all = append(all, t)
		}
	}
	return all, nil
}
