package ui

import (
	"context"
	"slices"
	"strings"
)

// savedTask keeps its parameters' names, and never their values.
type savedTask struct {
	Name string `json:"name"`
	Task string `json:"task"`
	URL  string `json:"url"`
}

func (s *Server) listSaved(context.Context, nothing) ([]savedTask, error) { return s.tasks.load() }

type saveRequest struct {
	savedTask
	// Replaces names the task that was edited, if one was.
	Replaces string
}

func (s *Server) save(_ context.Context, r saveRequest) ([]savedTask, error) {
	if r.Name = strings.TrimSpace(r.Name); r.Name == "" {
		return nil, refuse("give the task a name")
	}
	if err := checkTask(r.Task); err != nil {
		return nil, err
	}
	var taken bool
	tasks, err := s.tasks.change(func(tasks *[]savedTask) {
		taken = r.Name != r.Replaces && slices.ContainsFunc(*tasks, named(r.Name))
		switch edited := slices.IndexFunc(*tasks, named(r.Replaces)); {
		case taken:
		case edited >= 0:
			(*tasks)[edited] = r.savedTask
		default:
			*tasks = slices.Insert(*tasks, 0, r.savedTask)
		}
	})
	if taken {
		return nil, refuse("a task is saved as %q already; choose another name", r.Name)
	}
	return tasks, err
}

func (s *Server) unsave(_ context.Context, r struct{ Name string }) ([]savedTask, error) {
	return s.tasks.change(func(tasks *[]savedTask) { *tasks = slices.DeleteFunc(*tasks, named(r.Name)) })
}

func named(name string) func(savedTask) bool {
	return func(task savedTask) bool { return task.Name == name }
}
