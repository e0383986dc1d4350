package mcp

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/action"
)

// ownTools declares the tools that are not one action each.
//
//go:embed prompts/tools.json
var ownTools []byte

// handler answers a call of a tool.
type handler func(ctx context.Context, arguments json.RawMessage) (*sdk.CallToolResult, error)

// taking makes a handler that refuses arguments which A has no field for.
func taking[A any](do func(context.Context, A) (*sdk.CallToolResult, error)) handler {
	return func(ctx context.Context, arguments json.RawMessage) (*sdk.CallToolResult, error) {
		var given A
		if err := jsonv2.Unmarshal(arguments, &given, jsonv2.RejectUnknownMembers(true)); err != nil && len(arguments) > 0 {
			return nil, fmt.Errorf("the arguments do not fit the tool's schema: %w", err)
		}
		return do(ctx, given)
	}
}

func (s *server) addTools(life context.Context, protocol *sdk.Server, menu action.Menu) error {
	var tools []*sdk.Tool
	if err := json.Unmarshal(ownTools, &tools); err != nil {
		return err
	}
	handlers := map[string]handler{"act": taking(s.act), "look": taking(s.look), "check": taking(s.check), "done": taking(s.done), "run_task": taking(s.runTask)}
	for _, tool := range tools {
		protocol.AddTool(tool, s.inTurn(life, handlers[tool.Name]))
	}
	for _, tool := range menu.Tools() {
		protocol.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Schema,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive},
		}, s.inTurn(life, func(ctx context.Context, arguments json.RawMessage) (*sdk.CallToolResult, error) {
			return shown(s.sessions.act(ctx, remote.Tool(tool.Name, arguments)))
		}))
	}
	return nil
}

func (s *server) look(ctx context.Context, _ struct{}) (*sdk.CallToolResult, error) {
	return shown(s.sessions.look(ctx))
}

type actArguments struct {
	// Actions are commands, or objects as a model gives them.
	Actions []json.RawMessage `json:"actions"`
}

func (s *server) act(ctx context.Context, given actArguments) (*sdk.CallToolResult, error) {
	texts := make([]string, len(given.Actions))
	for i, item := range given.Actions {
		if json.Unmarshal(item, &texts[i]) != nil {
			texts[i] = string(item)
		}
	}
	return shown(s.sessions.act(ctx, remote.Commands(texts)))
}
