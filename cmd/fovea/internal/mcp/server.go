// Package mcp offers the browser, and whole tasks in it, as tools of the Model Context Protocol.
package mcp

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/terminal"
	"github.com/fovea-agent/fovea/history"
)

var (
	//go:embed prompts/instructions.txt
	instructions string

	// protocols are those in which a server can ask for consent in the middle of a call.
	protocols = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
)

// partingTime is how long the end waits for an answer or a cancelled call, either of which a
// client that has stopped reading can hold up.
const partingTime = 5 * time.Second

// input tells when the client's messages have ended.
type input struct {
	io.ReadCloser
	ended func()
}

func (in input) Read(p []byte) (int, error) {
	n, err := in.ReadCloser.Read(p)
	if err != nil {
		in.ended()
	}
	return n, err
}

type server struct {
	// turn is held for the length of a call, and guards the rest.
	turn     chan struct{}
	sessions sessionManager
	client   client
}

// Serve answers one client until in ends or ctx does, and then closes the browser. A Config that
// is wrong is refused at once. Its Person, OnStep and OnProgress are replaced.
func Serve(ctx context.Context, config agent.Config, version string, in io.ReadCloser, out io.WriteCloser) error {
	menu, coordinates, err := remote.Menu(config)
	if err != nil {
		return err
	}
	s := &server{turn: make(chan struct{}, 1)}
	config.Person, config.OnProgress = &s.client, s.client.tell
	config.OnStep = func(step history.Step) {
		if step.ModelCalls > 0 {
			s.client.tell(fmt.Sprintf("step %d done: %s", step.Number, step.Rationale))
		}
	}
	config.Browser.WatchesMessages = true // A check may be about one that has gone.
	s.sessions = sessionManager{config: config, menu: menu}

	protocol := sdk.NewServer(&sdk.Implementation{Name: "fovea", Version: version}, &sdk.ServerOptions{
		Instructions:              fmt.Sprintf(instructions, coordinates) + describeSetup(config),
		Capabilities:              &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		SupportedProtocolVersions: protocols,
	})
	if err := s.addTools(ctx, protocol, menu); err != nil {
		return err
	}
	ended := make(chan error, 1)
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	in = input{in, func() { time.AfterFunc(partingTime, giveUp) }}
	go func() { ended <- protocol.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out}) }()
	select {
	case err = <-ended:
		if terminal.ReaderLeft(err) {
			err = nil // The client has left in the middle of an answer.
		} else if err != nil {
			err = fmt.Errorf("the connection to the client broke: %w", err)
		}
	case <-waiting.Done():
	}
	select {
	case s.turn <- struct{}{}:
		err = errors.Join(err, s.sessions.close("the session ended"))
	case <-time.After(partingTime):
	}
	return cmp.Or(ctx.Err(), err)
}

func describeSetup(config agent.Config) string {
	var text strings.Builder
	for _, secret := range config.Secrets {
		fmt.Fprintf(&text, "Type %s, exactly so, to enter that secret. Pictures show a black box for its value.\n", secret)
	}
	if config.Hint != "" {
		text.WriteString("The user's notes about the site:\n" + config.Hint)
	}
	return text.String()
}

// inTurn runs calls one at a time, until they are cancelled or life ends. A failure is a result,
// since a client shows its model no error of the protocol.
func (s *server) inTurn(life context.Context, do handler) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		select {
		case s.turn <- struct{}{}:
			defer func() { <-s.turn }()
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.client = client{session: request.Session, progress: progressOf(ctx, request)}
		result, err := do(ctx, request.Params.Arguments)
		if ctx.Err() != nil {
			s.sessions.unseen = true // The client drops the answer to a call that it has cancelled.
		}
		if err != nil {
			result = &sdk.CallToolResult{}
			result.SetError(err)
		}
		return result, nil
	}
}
