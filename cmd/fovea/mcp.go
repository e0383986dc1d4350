package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/mcp"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

func (a *app) mcpCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "mcp",
		Short: "Serve the browser to an MCP client; needs no key",
		Long: `Speak the Model Context Protocol on stdin and stdout. The tools are look, each browser action,
and run_task, which alone needs a key. Chrome starts on first use, and ends when stdin closes.`,
		Example: `  fovea mcp --headless
  fovea mcp --url http://localhost:3000 --secret PASSWORD`,
		Annotations: map[string]string{ownFlags: "url headless secret allow file yes profile out", withoutKey: "every tool but run_task works"},
	}, a.serveMCP, settings.Groups...)
}

func (a *app) serveMCP(ctx context.Context, config agent.Config, _ []string) (outcome, error) {
	// Whatever else is printed, such as an ending under --json, must stay out of the protocol.
	protocol := os.Stdout
	os.Stdout = os.Stderr
	var err error
	if config.Model, err = a.modelConfig(); err != nil {
		return nil, err
	}
	config.OnWarning = a.display.Warn
	return nil, mcp.Serve(ctx, config, version(), os.Stdin, protocol)
}
