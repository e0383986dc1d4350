// Try serves one task, has a fovea binary do it, and prints the judge's verdict.
//
//	go run ./testdata/tasks/try bin/fovea filings --headless --model NAME
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/tasks"
)

func main() {
	if len(os.Args) < 3 {
		fmt.Fprintln(os.Stderr, "usage: try FOVEA TASK [FLAG...]\ntasks:", strings.Join(tasks.Names(), " "))
		os.Exit(2)
	}
	if err := try(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Printf("FAIL %s: %v\n", os.Args[2], err)
		os.Exit(1)
	}
	fmt.Println("PASS", os.Args[2])
}

func try(binary, name string, flags []string) error {
	task, err := tasks.Start(name)
	if err != nil {
		return err
	}
	defer task.Close()

	args := []string{"run", task.Text, "--json"}
	if task.URL != "" {
		args = append(args, "--url", task.URL)
	}
	fovea := exec.Command(binary, append(args, flags...)...)
	fovea.Stderr = os.Stderr
	// A run that fails still prints its result, which says more than its exit code.
	output, runErr := fovea.Output()
	var result history.Result
	if err := json.Unmarshal(output, &result); err != nil {
		return fmt.Errorf("%s printed no result: %w", binary, errors.Join(runErr, err))
	}
	fmt.Printf("%d steps, %d model calls, %.1f s, %s\nrun folder: %s\n",
		result.Steps, result.ModelCalls, result.Seconds, result.Usage, result.RunDir)
	return task.Judge(result)
}
