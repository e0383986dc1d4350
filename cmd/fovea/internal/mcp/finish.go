package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

var errNoSession = errors.New("no page is open; begin with goto")

type checkArguments struct {
	Words     []string  `json:"words"`
	Absent    []string  `json:"absent"`
	Box       []float64 `json:"box"`
	Statement string    `json:"statement"`
}

func (s *server) check(ctx context.Context, given checkArguments) (*sdk.CallToolResult, error) {
	m := &s.sessions
	if m.dropIfGone(nil); m.draft == nil {
		return nil, errNoSession
	}
	vars := action.Variables(m.draft.Variables())
	for _, texts := range [][]string{given.Words, given.Absent} {
		for i := range texts {
			texts[i] = vars.Fill(texts[i])
		}
	}
	mark := suite.Mark{Statement: vars.Fill(given.Statement), Words: given.Words, Absent: given.Absent}
	switch {
	case len(given.Words)+len(given.Absent)+len(given.Box) == 0:
		return nil, errors.New("give the words that must show, those that must be absent, or a box")
	case len(given.Box) > 0:
		box, err := m.session.Locate(given.Box)
		if err != nil {
			return nil, err
		}
		mark.Boxes = append(mark.Boxes, box)
	}
	step, err := m.draft.Check(ctx, mark)
	if err != nil && !errors.Is(err, suite.ErrUnmarked) {
		return nil, m.failed(m.session.RedactError(err))
	}
	// It has looked again, and the client's next action is aimed at that look.
	screen := m.session.Screen()
	if m.unseen = m.unseen || screen.Changed() || len(screen.Events)+len(screen.Problems) > 0; err != nil {
		return nil, m.session.RedactError(err)
	}
	holds := fmt.Sprintf("It holds, and is the step %s: %q\n", step.Kind, step.Text)
	if given.Statement != "" {
		holds = fmt.Sprintf("The words show, but only you have judged the statement. Later runs must match this page for the step %s: %q\n", step.Kind, step.Text)
	}
	if len(given.Words) > 0 {
		m.lastSeen = given.Words[0]
	}
	if !m.unseen {
		return said(holds), nil
	}
	seen, err := m.show(m.session.Observe())
	seen.Text = holds + seen.Text
	return shown(seen, err)
}

type doneArguments struct {
	Task    string `json:"task"`
	Success *bool  `json:"success"`
	Answer  string `json:"answer"`
	Test    string `json:"test"`
}

// finished is how a session ended.
type finished struct {
	history.Result
	Test *suite.Saved `json:"test,omitempty"`
}

// done leaves the session open after any error, so that the client can put that right.
func (s *server) done(ctx context.Context, given doneArguments) (*sdk.CallToolResult, error) {
	m, isSuccess := &s.sessions, given.Success == nil || *given.Success
	m.dropIfGone(nil)
	if err := checkDone(given, isSuccess, m); err != nil {
		return nil, err
	}
	end, err := m.session.Conclude(ctx, given.Task, action.Done{Success: isSuccess, Answer: given.Answer, Expect: m.lastSeen})
	if err != nil {
		return nil, m.failed(err)
	}
	if isSuccess && end.Status != history.Success {
		return nil, fmt.Errorf("the session is no success, since %s. Put that right, check what the page says of it, or end with success false", end.Reason)
	}
	var ending finished
	if given.Test != "" {
		path, err := filepath.Abs(given.Test)
		if err != nil {
			return nil, err
		}
		saved, err := m.draft.Save(path, given.Task)
		if err != nil {
			return nil, err
		}
		ending.Test = &saved
	}
	if ending.Result, err = m.end(end); err != nil {
		return nil, err
	}
	text, err := json.Marshal(ending)
	return said(string(text)), err
}

func checkDone(given doneArguments, isSuccess bool, m *sessionManager) error {
	switch {
	case m.session == nil:
		return errNoSession
	case strings.TrimSpace(given.Task) == "":
		return errors.New("give task: what was done, as an instruction")
	case given.Test == "":
		return nil
	case !isSuccess:
		return errors.New("only a success can be saved as a test")
	case m.draft == nil:
		return errors.New("a test needs a session that begins with goto")
	case !filepath.IsLocal(given.Test): // A page may have talked the client into any path.
		dir, err := filepath.Abs(".")
		return cmp.Or(err, fmt.Errorf("give test as a path inside the server's working folder, relative to %s", dir))
	}
	return suite.CheckNewPath(given.Test)
}
