package ui

import (
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// parameterName is what a slot holds if the person is to be asked for its value. Any other is text.
var parameterName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ -]*$`)

const longestParameter = 40

// filled returns a task and its start page with the values in place, and the parameters that have
// none. A secret is no parameter: it stays as it is, for the browser to fill in.
func (r taskRequest) filled(secrets []guard.Secret) (task, address string, missing []string) {
	plain, escaped := action.Variables{}, action.Variables{}
	for _, name := range slot.Names(r.Task + "\n" + r.URL) {
		value, given := r.Values[name]
		switch {
		case !parameterName.MatchString(name), utf8.RuneCountInString(name) > longestParameter, len(secretsIn(slot.Of(name), secrets)) > 0, slices.Contains(missing, name):
		case !given:
			missing = append(missing, name)
		case strings.HasPrefix(r.URL, slot.Of(name)): // It is the site itself.
			plain[name], escaped[name] = value, value
		default:
			plain[name], escaped[name] = value, strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
		}
	}
	return strings.TrimSpace(plain.Fill(r.Task)), escaped.Fill(r.URL), missing
}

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
		if taken = r.Name != r.Replaces && slices.ContainsFunc(*tasks, named(r.Name)); !taken {
			*tasks = slices.Insert(slices.DeleteFunc(*tasks, named(r.Replaces)), 0, r.savedTask)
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
