package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/baseline"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// benchUI alternates its contenders, so that a busy moment hits them alike. The viewer is the real
// page in a Chrome of its own, which draws without a GPU on the same cores.
func (b *bench) benchUI(ctx context.Context) error {
	const clicks = warmUp + 40
	header("Page", "In run", "Under the page, watched", "Added", "Added to the mean")
	for _, page := range speedPages {
		var inRun, watched []time.Duration
		for range b.times(4) {
			steps, _, runErr := b.clickLamp(ctx, page.Page, clicks)
			seen, err := b.clickWatched(ctx, page.Page, clicks)
			if err = errors.Join(runErr, err); err != nil {
				return fmt.Errorf("%s: %w", page.Name, err)
			}
			inRun, watched = append(inRun, steps[warmUp:]...), append(watched, seen[warmUp:]...)
		}
		// The page is drawn less often than a step ends, which a median alone could hide.
		row(page.Name, millis(median(inRun)), millis(median(watched)), added(median(watched), median(inRun)), added(total(watched), total(inRun)))
	}
	return nil
}

func added(with, without time.Duration) string {
	return fmt.Sprintf("%+.0f%%", 100*(float64(with)/float64(without)-1))
}

func total(samples []time.Duration) (sum time.Duration) {
	for _, sample := range samples {
		sum += sample
	}
	return sum
}

// clickWatched is clickLamp for a task that is started in "fovea ui".
func (b *bench) clickWatched(ctx context.Context, page string, clicks int) (steps []time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	site := sitetest.Serve(page)
	defer site.Close()
	var requests []modeltest.Request
	var replied time.Time
	asked := make(chan struct{})
	unwatched, watch := context.WithCancel(ctx)
	defer watch()
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		steps, requests = append(steps, request.Received.Sub(replied)), append(requests, request)
		<-unwatched.Done()
		reply := pressUntil(clicks, len(requests)-1)
		if replied = time.Now(); len(requests) > clicks {
			close(asked)
		}
		return reply
	})
	defer endpoint.Close()

	address, stop, err := b.serveUI(ctx, endpoint.URL)
	if err != nil {
		return nil, err
	}
	defer stop()
	viewer, err := baseline.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, viewer.Close()) }()
	if err := startTask(address, site.URL); err != nil {
		return nil, err
	}
	// With a task in hand, the page opens on its live view.
	if err := viewer.Load(ctx, address); err != nil {
		return nil, err
	}
	watch()
	select {
	case <-asked:
	case <-ctx.Done():
		return nil, fmt.Errorf("the task did not reach its end: %w", ctx.Err())
	}
	for n, request := range requests {
		if lampHue(request) != sitetest.LampHue(n) {
			return nil, fmt.Errorf("the picture after click %d is stale", n)
		}
	}
	return steps[1:], nil
}

func (b *bench) serveUI(ctx context.Context, endpoint string) (address string, stop func(), err error) {
	scratch, err := os.MkdirTemp("", "fb")
	if err != nil {
		return "", nil, err
	}
	command := exec.CommandContext(ctx, b.binary, "ui", "--headless", "--base-url", endpoint, "--max-steps", "1000")
	command.Env = isolatedEnv(scratch)
	stdout, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(scratch))
	}
	stop = func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait() // It ends as interrupted.
		_ = os.RemoveAll(scratch)
	}
	if address, err = bufio.NewReader(stdout).ReadString('\n'); err != nil {
		stop()
		return "", nil, fmt.Errorf("fovea ui printed no address: %w", err)
	}
	return strings.TrimSpace(address), stop, nil
}

func startTask(address, site string) error {
	task, _ := json.Marshal(map[string]string{"task": "Press the Go button until the lamp has shown each colour.", "url": site})
	reply, err := http.Post(strings.Replace(address, "?token=", "", 1)+"/api/task", "application/json", bytes.NewReader(task))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the task was refused: %s", reply.Status)
	}
	return nil
}
