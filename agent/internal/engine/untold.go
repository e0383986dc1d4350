package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostErrorsTold bounds the errors of one request, and longestPageText each text that it has asked for.
	mostErrorsTold  = 10
	longestPageText = 6000
)

var problemTitles = map[string]string{"exception": "Page error", "console": "Console error", "request": "Failed request"}

// untold is what a caller, but no model, hears of a page, in the order that it came. The page's words are
// quoted, so that none can pass for a notice.
type untold struct {
	lines    []string
	problems []history.Problem
}

func (s *Session) keepUntold(problem history.Problem, after string) {
	title, u := problemTitles[problem.Kind], &s.untold
	if title == "" || len(u.problems) > mostErrorsTold || slices.Contains(u.problems, problem) {
		return
	}
	if u.problems = append(u.problems, problem); len(u.problems) > mostErrorsTold {
		u.lines = append(u.lines, "The report has more errors of the page.")
		return
	}
	if after != "" {
		title += " after " + after
	}
	what := fmt.Sprintf("%q", s.line(problem.Text, longestURL))
	if problem.Status != 0 {
		what = fmt.Sprint(problem.Status)
	}
	if problem.URL != "" {
		what += fmt.Sprintf(" at %q", s.line(problem.URL, longestURL))
	}
	u.lines = append(u.lines, title+": "+what)
}

// tellCaller returns what is untold, once.
func (s *Session) tellCaller() string {
	lines := s.untold.lines
	s.untold = untold{}
	return strings.Join(append(lines, ""), "\n")
}

// tellTheRest passes on what came after a caller's last request.
func (s *Session) tellTheRest() {
	if text := s.tellCaller(); text != "" && s.config.caller != nil && s.result.ModelCalls > 0 {
		s.Warn("since the last request:\n" + strings.TrimSpace(text))
	}
}

// tellText performs a Text.
func (r *run) tellText(ctx context.Context, t *turn) error {
	if err := r.browser.Settle(ctx); err != nil {
		return err
	}
	page, err := r.browser.Read(ctx)
	if errors.Is(err, browser.ErrUnanswered) {
		return Refuse("the page cannot be read just now")
	} else if err != nil {
		return err
	}
	// No picture shows this moment, so a recording cannot read a value from it again.
	r.sources.Note(source.Screen{Page: page, Size: image.Pt(math.MaxInt32, math.MaxInt32)})
	title := "Text:"
	for i, act := range t.Acts {
		if act.Outcome == history.Performed && !action.Observes(t.Actions[i]) {
			title = "Text after " + act.Text + ":"
		}
	}
	r.untold.lines = append(r.untold.lines, title)
	room := longestPageText
	for _, row := range r.secrets.RedactEach(rowsOf(page)) {
		if row = r.line(row, longestPageText); room < 0 {
			r.untold.lines = append(r.untold.lines, "The text is cut short here. Use find, and a picture.")
			break
		}
		r.untold.lines, room = append(r.untold.lines, "> "+row), room-len(row)
	}
	return nil
}

// rowsOf joins the lines of a page that stand side by side, or in one row or card. It leaves out what a dialog covers.
func rowsOf(page *place.Page) (rows []string) {
	var last place.Line
	for i, line := range page.Lines {
		text := line.Text
		if line.IsInput() {
			text = "[" + text + "]"
		}
		isBeside := line.Box.Min.Y < last.Box.Max.Y && last.Box.Min.Y < line.Box.Max.Y
		switch {
		case line.Dimmed:
			continue
		case len(rows) > 0 && (isBeside || line.IsInput() && line.Label == last.Text || recordOf(page, line) != 0 && recordOf(page, line) == recordOf(page, last)):
			rows[len(rows)-1] += " | " + text
		case line.IsInput() && line.Label != "" && (i+1 == len(page.Lines) || page.Lines[i+1].Text != line.Label):
			rows = append(rows, line.Label+" "+text)
		default:
			rows = append(rows, text)
		}
		last = line
	}
	return rows
}

// recordOf returns the innermost row or card that holds a line, or 0.
func recordOf(page *place.Page, line place.Line) int {
	block := line.Block
	for block != 0 && !page.Blocks[block].IsRow && !page.Blocks[block].IsCard {
		block = page.Blocks[block].Parent
	}
	return block
}
