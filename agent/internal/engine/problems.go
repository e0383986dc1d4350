package engine

import (
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/history"
)

// mostProblems bounds those of one step.
const mostProblems = 50

// noteProblems keeps the page's errors for the next step and for a caller. after is the action that they followed, or "".
func (s *Session) noteProblems(problems []browser.Problem, after string) {
	for _, found := range problems {
		if len(s.problems) < mostProblems {
			s.problems = append(s.problems, history.Problem(found))
		}
		s.keepUntold(history.Problem(found), after)
	}
}

// Problems are the page's errors that no step has recorded yet.
func (s *Session) Problems() []history.Problem { return s.problems }

// mostRemarks keeps a page that causes events without end from filling a step.
const mostRemarks = 30

// remarks words a turn's events for people.
func (s *Session) remarks(events []event.Event) (all []history.Remark) {
	for _, e := range events[:min(len(events), mostRemarks)] {
		all = append(all, history.Remark{Kind: e.Kind, Text: s.line(e.String(), longestNotice+longestTitle)})
	}
	return all
}
