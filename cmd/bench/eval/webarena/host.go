package webarena

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
)

const (
	// python is the system's own, because another on the PATH would not see python3-requests.
	python = "/usr/bin/python3"
	// hostLimit bounds a server's start, a page's load and a verifier.
	hostLimit = 2 * time.Minute
)

//go:embed host.py
var hostScript string

// host is an application's own server, which holds the state of one attempt.
type host struct {
	dir  string
	url  *url.URL
	stop func()
}

func hostCommand(ctx context.Context, dir string, args ...string) (cmd *exec.Cmd, complaints *bytes.Buffer) {
	cmd = exec.CommandContext(ctx, python, append([]string{"-I", "-B", "-c", hostScript}, args...)...)
	complaints = new(bytes.Buffer)
	// The benchmark's code has no use for the user's keys, and must not go through their proxy.
	cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"LANG=C.UTF-8"}, complaints
	return cmd, complaints
}

// findRequests tells of a missing library before an attempt is paid for, and not when it is judged.
func findRequests(ctx context.Context) error {
	if err := exec.CommandContext(ctx, python, "-I", "-c", "import requests").Run(); err != nil {
		return fmt.Errorf("%s cannot import requests: %w: install it with: apt-get install python3-requests", python, err)
	}
	return nil
}

func startHost(ctx context.Context, dir string) (*host, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd, complaints := hostCommand(ctx, dir, "serve")
	_, inErr := cmd.StdinPipe()
	printed, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		cancel()
		return nil, err
	}
	h := &host{dir: dir, stop: func() {
		cancel()
		_ = cmd.Wait() // It ends by a signal.
	}}
	defer time.AfterFunc(hostLimit, cancel).Stop()
	line, err := bufio.NewReader(printed).ReadString('\n')
	if err == nil {
		h.url, err = url.Parse(strings.TrimSpace(line))
	}
	if err != nil {
		h.stop()
		return nil, fmt.Errorf("the server did not start: %w\n%s", err, complaints)
	}
	return h, nil
}

func (h *host) verify(ctx context.Context, file string) (trial.Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, hostLimit)
	defer cancel()
	cmd, complaints := hostCommand(ctx, h.dir, "verify", file, h.url.String())
	var verdict trial.Verdict
	printed, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(printed, &verdict)
	}
	if err != nil {
		return verdict, fmt.Errorf("%s: %w\n%s", file, err, complaints)
	}
	return verdict, nil
}
