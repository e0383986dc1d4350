package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostProblems bounds those of one step, and mostTold those that a caller is told at once.
	mostProblems = 50
	mostTold     = 10
)

func (s *Session) noteProblems(problems []browser.Problem) {
	for _, found := range problems {
		problem := history.Problem(found)
		if len(s.problems) < mostProblems {
			s.problems = append(s.problems, problem)
		}
		if len(s.untold) < mostProblems && !slices.Contains(s.untold, problem) {
			s.untold = append(s.untold, problem)
		}
	}
}

// Problems are the page's errors that no step has recorded yet.
func (s *Session) Problems() []history.Problem { return s.problems }

var problemTitles = map[string]string{"exception": "Page error", "console": "Console error", "request": "Failed request"}

// tellProblems words the page's errors that a caller has yet to hear of, one a line. They are quoted,
// so that none can pass for a notice.
func (s *Session) tellProblems() string {
	var text strings.Builder
	told := slices.DeleteFunc(s.untold, func(p history.Problem) bool { return problemTitles[p.Kind] == "" })
	for _, problem := range told[:min(len(told), mostTold)] {
		what := fmt.Sprintf("%q", s.line(problem.Text, longestURL))
		if problem.Status != 0 {
			what = fmt.Sprint(problem.Status)
		}
		if problem.URL != "" {
			what += fmt.Sprintf(" at %q", s.line(problem.URL, longestURL))
		}
		fmt.Fprintf(&text, "%s: %s\n", problemTitles[problem.Kind], what)
	}
	if len(told) > mostTold {
		text.WriteString("The report has more errors of the page.\n")
	}
	s.untold = nil
	return text.String()
}

// tellLastProblems passes on what came after a caller's last request.
func (s *Session) tellLastProblems() {
	if s.config.caller == nil || s.result.ModelCalls == 0 {
		return
	}
	for line := range strings.Lines(s.tellProblems()) {
		s.Warn(strings.TrimSpace(line))
	}
}
