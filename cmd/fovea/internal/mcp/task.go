package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

type taskArguments struct {
	Task   string           `json:"task"`
	URL    string           `json:"url"`
	Schema *json.RawMessage `json:"schema"`
}

// runTask finds what is wrong with its arguments or the key before the browser moves.
func (s *server) runTask(ctx context.Context, given taskArguments) (*sdk.CallToolResult, error) {
	if strings.TrimSpace(given.Task) == "" {
		return nil, errors.New("the task is empty: say what to do")
	}
	var schema *action.DataSchema
	var err error
	if given.Schema != nil {
		if schema, err = action.LoadDataSchema(*given.Schema); err != nil {
			return nil, fmt.Errorf("schema: %w", err)
		}
	}
	if err := remote.CheckModel(s.sessions.config); err != nil {
		return nil, fmt.Errorf("run_task needs a model of its own: %w. The other tools need none, so you can do the task with them", err)
	}

	if named := guard.NamedIn(given.Task); given.URL == "" && len(named) > 0 && s.sessions.awaitsStart() {
		given.URL = named[0]
	}
	if given.URL != "" {
		if seen, err := s.sessions.open(ctx, given.URL); err != nil {
			return nil, err
		} else if seen.Refused {
			s.sessions.unseen = true
			return nil, errors.New(seen.Text)
		}
	}
	ending, err := s.sessions.delegate(ctx, given.Task, schema)
	if ending.Status == "" {
		return nil, err
	}
	text, marshalErr := json.Marshal(ending)
	if err != nil || marshalErr != nil || ending.Status != history.Success {
		s.sessions.unseen = true
		return nil, cmp.Or(marshalErr, errors.New(string(text))) // A failure is in the ending.
	}
	// Clients drop the screen of a result that has structured content.
	result, err := shown(s.sessions.show(s.sessions.session.Observe()))
	if err == nil {
		result.Content = append(said(string(text)).Content, result.Content...)
	}
	return result, err
}
