package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
)

type taskArguments struct {
	Task   string           `json:"task"`
	URL    string           `json:"url"`
	Schema *json.RawMessage `json:"schema"`
}

// runTask finds what is wrong with its arguments or the key before the browser moves.
func (s *server) runTask(ctx context.Context, arguments json.RawMessage) (*sdk.CallToolResult, error) {
	var given taskArguments
	if err := jsonv2.Unmarshal(arguments, &given, jsonv2.RejectUnknownMembers(true)); err != nil && len(arguments) > 0 {
		return nil, fmt.Errorf("give task as text, and perhaps url and schema: %w", err)
	}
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
	if _, err := model.New(s.sessions.config.Model); err != nil {
		return nil, fmt.Errorf("run_task needs a model of its own: %w. The other tools need none, so you can do the task with them", err)
	}

	if named := guard.NamedIn(given.Task); given.URL == "" && len(named) > 0 && s.sessions.awaitsStart() {
		given.URL = named[0]
	}
	if given.URL != "" {
		if seen, err := s.sessions.open(ctx, given.URL); err != nil || seen.Refused {
			return shown(seen, err)
		}
	}
	ending, err := s.sessions.delegate(ctx, given.Task, schema)
	if ending.Status == "" {
		return nil, err
	}
	// A failure is in the ending, and may have left no screen to show.
	result := &sdk.CallToolResult{}
	if err == nil {
		if result, err = shown(s.sessions.show(s.sessions.session.Observe())); err != nil {
			return nil, err
		}
	}
	return reported(ending, result)
}
