package history

import (
	"bufio"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/fovea-agent/fovea/history/disk"
)

// The names inside a folder of many runs.
const (
	overviewFile = "overview.json"
	// TestsDir has the runs of tests, and VisitsDir those of an exploration.
	TestsDir  = "tests"
	VisitsDir = "runs"
)

// TestResultsFile is where a folder of tests has their results.
var TestResultsFile = filepath.Join(TestsDir, "results.json")

var overviewFormat = disk.Format{Latest: 1, Cure: "delete it"}

// Kind is what made a folder.
type Kind string

// The first two are single runs, and the others hold many.
const (
	TaskKind        Kind = "task"
	ReplayKind      Kind = "replay"
	TestsKind       Kind = "tests"
	ExplorationKind Kind = "exploration"
)

// Overview is a folder as a list shows it. Its text is redacted.
type Overview struct {
	Format int  `json:"format"`
	Kind   Kind `json:"kind"`
	// Title is the task, or the files and folders of the tests.
	Title   string    `json:"title"`
	URL     string    `json:"url,omitempty"`
	Started time.Time `json:"started"`
	// Status is Running until the end, also after a kill. It is empty for an exploration that has not stored it.
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Names are those of the tests or the findings.
	Names   []string `json:"names,omitempty"`
	Seconds float64  `json:"seconds"`
	Usage   Usage    `json:"usage"`
	// Answer and Steps are those of a single run.
	Answer string `json:"-"`
	Steps  int    `json:"-"`
}

// Save is for a folder of many runs, as they begin and when they have ended.
func (o Overview) Save(dir string) error {
	o.Format = overviewFormat.Latest
	return disk.ReplaceJSON(filepath.Join(dir, overviewFile), o)
}

// DiscardOverview is for a job that never began.
func DiscardOverview(dir string) error { return os.Remove(filepath.Join(dir, overviewFile)) }

// ReadOverview describes a folder without reading its steps, and reports whether it holds any run.
func ReadOverview(dir string) (o Overview, holdsRuns bool) {
	if run, err := ReadRun(dir); err == nil {
		o = Overview{
			Kind: TaskKind, Title: run.Task, URL: run.URL, Started: run.Started, Status: run.Status, Reason: run.Reason,
			Answer: run.Answer, Steps: run.Steps, Seconds: run.Seconds, Usage: run.Usage,
		}
		if beginsReplayed(dir) {
			o.Kind = ReplayKind
		}
		return o, true
	}
	// The results of tests have an Overview's names, and format 1 has nothing else.
	isStored := overviewFormat.Read(filepath.Join(dir, overviewFile), &o) == nil || overviewFormat.Read(filepath.Join(dir, TestResultsFile), &o) == nil
	kind, inner := InnerRuns(dir)
	if _, err := os.Stat(filepath.Join(dir, ReportFile)); err != nil && !isStored {
		o.Status = Running
	}
	if o.Kind = cmp.Or(o.Kind, kind); len(inner) == 0 {
		return o, isStored
	}
	first, err := ReadRun(inner[0])
	o.URL, o.Started = cmp.Or(o.URL, first.URL), cmp.Or(o.Started, first.Started)
	return o, isStored || err == nil
}

// InnerRuns returns the folders of the runs of tests or of an exploration, in their order.
func InnerRuns(dir string) (kind Kind, runs []string) {
	kind, parent := TestsKind, filepath.Join(dir, TestsDir)
	if _, err := os.Stat(parent); err != nil {
		kind, parent = ExplorationKind, filepath.Join(dir, VisitsDir)
	}
	entries, _ := os.ReadDir(parent) // Without it there are none.
	for _, entry := range entries {
		if entry.IsDir() {
			runs = append(runs, filepath.Join(parent, entry.Name()))
		}
	}
	return kind, runs
}

// beginsReplayed reports whether a recording took the first step, or gave way before it.
func beginsReplayed(dir string) bool {
	file, err := os.Open(filepath.Join(dir, stepsFile))
	if err != nil {
		return false
	}
	defer file.Close()
	var first Step
	line, _ := bufio.NewReader(file).ReadBytes('\n') // A torn line is no JSON.
	return json.Unmarshal(line, &first) == nil && (first.Model == Replayed || first.Handover != "")
}
