package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

var (
	pressGo = modeltest.Click(100, 20)
	succeed = action.Done{Success: true, Answer: "done"}
)

// script answers request number n, counted from 0.
type script func(n int, request modeltest.Request) modeltest.Reply

// pressUntil answers request n of a run that clicks that many times, and then ends.
func pressUntil(clicks, n int) modeltest.Reply {
	if n == clicks {
		return modeltest.Decide(succeed)
	}
	return modeltest.Decide(pressGo)
}

// session is one run of the binary against a scripted model.
type session struct {
	// scratch holds the run folder, and stands in for the temporary and the state folder.
	scratch  string
	command  *exec.Cmd
	endpoint *modeltest.Server
	stdout   bytes.Buffer
	stderr   bytes.Buffer

	mu sync.Mutex
	// gaps[0] is the time from the start to the first request, and gaps[n] that from reply n-1 to request n.
	gaps    []time.Duration
	replied time.Time
}

const secretName = "BENCH_PASSWORD"

// isolatedEnv has none of the user's settings or keys, and keeps a tool's files in scratch.
func isolatedEnv(scratch string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME"), "TMPDIR=" + scratch, "XDG_STATE_HOME=" + scratch}
}

func (b *bench) begin(ctx context.Context, address string, answer script, flags ...string) (*session, error) {
	return b.launch(ctx, answer, func(s *session) []string {
		return append([]string{
			"run", "Press the Go button until the lamp has shown each colour.", "--url", address, "--out", s.runDir(), "--max-steps", strconv.Itoa(1e6),
		}, flags...)
	})
}

// launch starts any command that asks a model.
func (b *bench) launch(ctx context.Context, answer script, args func(*session) []string) (*session, error) {
	scratch, err := os.MkdirTemp("", "fb")
	if err != nil {
		return nil, err
	}
	s := &session{scratch: scratch}
	s.endpoint = modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.gaps = append(s.gaps, request.Received.Sub(s.replied))
		reply := answer(len(s.gaps)-1, request)
		s.replied = time.Now()
		return reply
	})
	s.command = exec.CommandContext(ctx, b.binary, append(args(s), "--base-url", s.endpoint.URL, "--headless", "--json")...)
	s.command.Env = append(isolatedEnv(scratch), secretName+"=correct horse 42")
	s.command.Stdout, s.command.Stderr = &s.stdout, &s.stderr
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replied = time.Now()
	if err := s.command.Start(); err != nil {
		s.close()
		return nil, fmt.Errorf("%w; build it with `make build`", err)
	}
	return s, nil
}

func (s *session) runDir() string { return s.scratch + "/run" }

// wait returns the run's result, which is the zero value if the binary printed none.
func (s *session) wait() history.Result {
	_ = s.command.Wait() // The result tells more than the exit code.
	var result history.Result
	_ = json.Unmarshal(s.stdout.Bytes(), &result)
	return result
}

// succeed waits for a run in which every action must work.
func (s *session) succeed() error {
	if result := s.wait(); result.Status != history.Success {
		return fmt.Errorf("the run ended %s: %s\n%s", result.Status, result.Reason, s.stderr.String())
	}
	record, err := history.Open(s.runDir())
	if err != nil {
		return err
	}
	for step, err := range record.AllSteps() {
		if err != nil {
			return err
		}
		for _, act := range step.Acts {
			if act.Outcome != history.Performed {
				return fmt.Errorf("step %d: %s: %s", step.Number, act.Text, act.Error)
			}
		}
	}
	return nil
}

func (s *session) close() {
	s.endpoint.Close()
	_ = os.RemoveAll(s.scratch)
}

// drive runs a script to its successful end, and returns the session's gaps.
func (b *bench) drive(ctx context.Context, address string, answer script, flags ...string) ([]time.Duration, error) {
	s, err := b.begin(ctx, address, answer, flags...)
	if err != nil {
		return nil, err
	}
	defer s.close()
	err = s.succeed()
	return s.gaps, err
}

// clickLamp clicks a lamp page that many times. It returns the time of each step, and how many
// pictures showed the lamp in the wrong colour. Pictures are judged afterwards, off the clock.
func (b *bench) clickLamp(ctx context.Context, page string, clicks int, flags ...string) (steps []time.Duration, stale int, err error) {
	site := sitetest.Serve(page)
	defer site.Close()
	var requests []modeltest.Request
	gaps, err := b.drive(ctx, site.URL, func(n int, request modeltest.Request) modeltest.Reply {
		requests = append(requests, request)
		return pressUntil(clicks, n)
	}, flags...)
	if err != nil {
		return nil, 0, err
	}
	for n, request := range requests {
		if lampHue(request) != sitetest.LampHue(n) {
			stale++
		}
	}
	return gaps[1:], stale, nil
}

func lampHue(request modeltest.Request) string {
	pictures := request.Pictures()
	return lampHueIn(pictures[len(pictures)-1])
}

func lampHueIn(picture []byte) string {
	screen, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return err.Error()
	}
	return sitetest.Hue(screen, sitetest.Lamp.X, sitetest.Lamp.Y)
}
