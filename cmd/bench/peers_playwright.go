package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// playwrightMCP has no model of its own, so this plays its client: it reads each target's
// reference from the newest snapshot. It asks for no snapshot or scroll that it can do without.
func (t toolbox) playwrightMCP(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	args := []string{
		filepath.Join(t.peers, "node_modules/@playwright/mcp/cli.js"),
		"--headless", "--isolated", "--executable-path", j.Chrome, "--viewport-size", j.Viewport.String(),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	command := j.command(ctx, "node", args...)
	requests, inErr := command.StdinPipe()
	replies, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return flowRun{}, err
	}
	process, err := startTool(command)
	if err != nil {
		return flowRun{}, err
	}
	client := playwrightClient{dir: j.dir}
	err = client.follow(ctx, &mcp.IOTransport{Reader: replies, Writer: requests}, j.URL, f)
	_ = requests.Close() // That ends the server. A session that began has closed it already.
	took, exit := process.wait()
	return flowRun{footprint: took, start: client.firstSnapshot.Sub(took.began)}, errors.Join(err, exit)
}

type playwrightClient struct {
	// dir is where the server writes its snapshots.
	dir           string
	session       *mcp.ClientSession
	snapshot      []byte
	firstSnapshot time.Time
}

type playwrightArguments struct {
	URL    string `json:"url,omitempty"`
	Target string `json:"target,omitempty"`
	Text   string `json:"text,omitempty"`
}

func (c *playwrightClient) follow(ctx context.Context, transport mcp.Transport, address string, f flow) (err error) {
	if c.session, err = mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(ctx, transport, nil); err != nil {
		return err
	}
	defer c.session.Close()
	if err := c.call(ctx, "browser_navigate", playwrightArguments{URL: address}); err != nil {
		return err
	}
	c.firstSnapshot = time.Now()
	for _, g := range f.gestures() {
		if g.down != 0 {
			continue
		}
		found := regexp.MustCompile(regexp.QuoteMeta(fmt.Sprintf("%s %q", g.role, g.name)) + `.*\[ref=(\w+)\]`).FindSubmatch(c.snapshot)
		if found == nil {
			return fmt.Errorf("the snapshot has no %s %q", g.role, g.name)
		}
		tool := "browser_click"
		if g.text != "" {
			tool = "browser_type"
		}
		if err := c.call(ctx, tool, playwrightArguments{Target: string(found[1]), Text: g.text}); err != nil {
			return err
		}
	}
	return nil
}

var snapshotLink = regexp.MustCompile(`\[Snapshot\]\((.+)\)`)

func (c *playwrightClient) call(ctx context.Context, tool string, arguments playwrightArguments) error {
	result, err := c.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return fmt.Errorf("%s: %w", tool, err)
	}
	var said strings.Builder
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			said.WriteString(text.Text)
		}
	}
	if result.IsError {
		return fmt.Errorf("%s: %s", tool, &said)
	}
	if link := snapshotLink.FindStringSubmatch(said.String()); link != nil {
		c.snapshot, err = os.ReadFile(filepath.Join(c.dir, link[1]))
	}
	return err
}
