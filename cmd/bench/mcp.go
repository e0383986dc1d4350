package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// mcp alternates its two contenders, so that a busy moment hits them alike.
func (b *bench) mcp(ctx context.Context) error {
	const clicks = warmUp + 25
	header("Page", "In run", "Through MCP", "Ratio")
	for _, page := range speedPages {
		var inRun, called []time.Duration
		for range b.times(4) {
			steps, _, runErr := b.clickLamp(ctx, page.Page, clicks)
			calls, err := b.callClicks(ctx, page.Page, clicks)
			if err = errors.Join(runErr, err); err != nil {
				return fmt.Errorf("%s: %w", page.Name, err)
			}
			inRun, called = append(inRun, steps[warmUp:]...), append(called, calls[warmUp:]...)
		}
		row(page.Name, millis(median(inRun)), millis(median(called)), ratio(median(called), median(inRun)))
	}
	return nil
}

// answers reads a server's output, and notes when the latest line was whole. A step of run also
// ends with the last byte of its request, before anyone decodes it.
type answers struct {
	io.ReadCloser
	lines   *bufio.Reader
	line    bytes.Reader
	arrived atomic.Pointer[time.Time]
}

func (a *answers) Read(p []byte) (int, error) {
	if a.line.Len() == 0 {
		line, err := a.lines.ReadBytes('\n')
		if err != nil {
			return 0, err
		}
		a.arrived.Store(new(time.Now()))
		a.line.Reset(line)
	}
	return a.line.Read(p)
}

// callClicks clicks a lamp page that many times, and returns the time from each call to its
// answer. Pictures are judged afterwards, off the clock.
func (b *bench) callClicks(ctx context.Context, page string, clicks int) (calls []time.Duration, err error) {
	site := sitetest.Serve(page)
	defer site.Close()
	scratch, err := os.MkdirTemp("", "fb")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	command := exec.CommandContext(ctx, b.binary, "mcp", "--headless")
	command.Env = isolatedEnv(scratch)
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stdin.Close(), command.Wait()) }()
	output := &answers{ReadCloser: stdout, lines: bufio.NewReaderSize(stdout, 1<<16)}
	client, err := sdk.NewClient(&sdk.Implementation{Name: "bench"}, nil).Connect(ctx, &sdk.IOTransport{Reader: output, Writer: stdin}, nil)
	if err != nil {
		return nil, err
	}

	var screens [][]byte
	call := &sdk.CallToolParams{Name: "goto", Arguments: action.Goto{URL: site.URL}}
	for range 1 + clicks {
		began := time.Now()
		result, err := client.CallTool(ctx, call)
		if err != nil {
			return nil, err
		}
		calls = append(calls, output.arrived.Load().Sub(began))
		screen, shown := result.Content[len(result.Content)-1].(*sdk.ImageContent)
		if result.IsError || !shown {
			return nil, fmt.Errorf("%s failed: %v", call.Name, result.Content[0])
		}
		screens, call = append(screens, screen.Data), &sdk.CallToolParams{Name: "click", Arguments: pressGo}
	}
	for n, screen := range screens {
		if hue := lampHueIn(screen); hue != sitetest.LampHue(n) {
			return nil, fmt.Errorf("the picture after click %d is stale: %s", n, hue)
		}
	}
	return calls[1:], nil
}
