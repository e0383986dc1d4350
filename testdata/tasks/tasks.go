// Package tasks holds whole tasks for a browser agent, each with a site on loopback and a judge.
// The sites are stand-ins for common kinds of site, or pages built on real widgets from npm. All
// that they say is fictional.
//
// Layouts are the same on every machine and every day, so a script may click by coordinates.
package tasks

import (
	"fmt"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

// A setUp adds a task's pages to a site, and returns the task.
type setUp func(*site) (Task, error)

var catalogue = map[string]setUp{
	"abstract": abstractTask,
	"filings":  filingsTask,
	"article":  articleTask,
	"trending": trendingTask,
	"preprint": preprintTask,
	"booking":  bookingTask,

	"flatpickr":  flatpickrTask,
	"select2":    select2Task,
	"sortablejs": sortableTask,
	"quill":      quillTask,
	"monaco":     monacoTask,
	"leaflet":    leafletTask,
	"react":      reactTask,
}

// Task is one task, whose site is running. It is good for one run.
type Task struct {
	Name string
	// Text is what a user would ask for.
	Text string
	// URL is the start page. It is empty if only Text names one.
	URL string

	check  func(history.Result) error
	server *httptest.Server
}

// Names returns the name of every task, sorted.
func Names() []string { return slices.Sorted(maps.Keys(catalogue)) }

// Start starts the site of the named task. The caller must call Close.
func Start(name string) (*Task, error) {
	setUp, known := catalogue[name]
	if !known {
		return nil, fmt.Errorf("there is no task %q: choose one of %s", name, strings.Join(Names(), ", "))
	}
	s := newSite()
	task, err := setUp(s)
	if err != nil {
		s.server.Close()
		return nil, fmt.Errorf("task %s: %w", name, err)
	}
	task.Name, task.server = name, s.server
	return &task, nil
}

// Judge returns what is wrong with a run, or nil. It goes by what the site received and by what
// the run brought back. A claim of success is needed, and is never enough.
func (t *Task) Judge(result history.Result) error {
	if result.Status != history.Success {
		return fmt.Errorf("the run ended as %s: %s", result.Status, result.Reason)
	}
	return t.check(result)
}

// Close stops the site.
func (t *Task) Close() {
	t.server.CloseClientConnections()
	t.server.Close()
}

// oneLine makes every run of white space one space, since a line may wrap anywhere.
func oneLine(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
