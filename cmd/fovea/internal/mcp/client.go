package mcp

import (
	"context"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// client is the other end of the call in hand. It implements agent.Person by elicitation, which
// fails if the client has none.
type client struct {
	session  *sdk.ServerSession
	progress func(message string)
}

func (c *client) tell(message string) { c.progress(message) }

// progressOf returns what reports a call's progress, if the client asked for that.
func progressOf(ctx context.Context, request *sdk.CallToolRequest) func(string) {
	token, count := request.Params.GetProgressToken(), 0.0
	return func(message string) {
		count++
		if token != nil && ctx.Err() == nil {
			// A broken connection ends the call by itself.
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message})
		}
	}
}

// Approve takes nothing but an acceptance for a yes.
func (c *client) Approve(ctx context.Context, what string) (bool, error) {
	reply, err := c.session.Elicit(ctx, &sdk.ElicitParams{
		Message:         "This cannot be undone: " + what + "\nGo ahead?",
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`),
	})
	return err == nil && reply.Action == "accept", err
}

// Answer puts the question of run_task's model to the person.
func (c *client) Answer(ctx context.Context, question string) (string, error) {
	reply, err := c.session.Elicit(ctx, &sdk.ElicitParams{
		Message:         "fovea's model asks: " + question + "\nIt will see your answer, so give no password here.",
		RequestedSchema: json.RawMessage(`{"type":"object","properties":{"answer":{"type":"string","title":"Answer"}}}`),
	})
	if err != nil {
		return "", err
	}
	if reply.Action != "accept" {
		return "", errors.New("the person gave no answer")
	}
	answer, _ := reply.Content["answer"].(string)
	return answer, nil
}
