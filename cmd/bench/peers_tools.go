package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/fovea-agent/fovea/history"
)

const (
	// peersDir is relative to the repository's root, as the default binary is.
	peersDir = "cmd/bench/peers"
	// midsceneFamily has Midscene ask for boxes in pixels with low reasoning effort, as fovea's
	// defaults do. It suits GPT, and Claude too, for which Midscene has no family.
	midsceneFamily = "gpt-6"
	// foveaCoords tells fovea the same, which it would ask a model that it does not know.
	foveaCoords = "pixels"
	// placeholderKey is for the endpoints on loopback, which check none.
	placeholderKey = "unused"
)

var peerViewport = viewport{Width: 1280, Height: 720}

type viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

func (v viewport) String() string { return fmt.Sprintf("%dx%d", v.Width, v.Height) }

// toolbox starts fovea and its peers alike. Its paths are absolute.
type toolbox struct {
	binary, chrome, peers string
}

// openToolbox installs the peers, unless that has been done since their lock file changed.
func (b *bench) openToolbox(ctx context.Context) (toolbox, error) {
	chrome, err := exec.LookPath(cmp.Or(os.Getenv("FOVEA_CHROME"), "chromium"))
	if err != nil {
		return toolbox{}, fmt.Errorf("%w; set FOVEA_CHROME to the browser that every tool is to use", err)
	}
	lock, err := os.Stat(filepath.Join(peersDir, "package-lock.json"))
	if err != nil {
		return toolbox{}, fmt.Errorf("%w; run this from the repository's root", err)
	}
	installed, err := os.Stat(filepath.Join(peersDir, "node_modules", ".package-lock.json"))
	if err != nil || installed.ModTime().Before(lock.ModTime()) {
		install := exec.CommandContext(ctx, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
		install.Dir, install.Stdout, install.Stderr = peersDir, os.Stderr, os.Stderr
		if err := install.Run(); err != nil {
			return toolbox{}, fmt.Errorf("installing the peers, which takes Node.js 20 and npm: %w", err)
		}
	}
	box := toolbox{binary: b.binary, chrome: chrome, peers: peersDir}
	for _, path := range []*string{&box.binary, &box.chrome, &box.peers} {
		if *path, err = filepath.Abs(*path); err != nil {
			return toolbox{}, err
		}
	}
	return box, nil
}

// peerJob is one run of a tool. The scripts in peersDir take it as their argument.
type peerJob struct {
	Task     string   `json:"task"`
	URL      string   `json:"url"`
	BaseURL  string   `json:"baseUrl"`
	Model    string   `json:"model"`
	Chrome   string   `json:"chrome"`
	Viewport viewport `json:"viewport"`
	// Cache has Midscene record the run in dir, or repeat the one that is there.
	Cache bool `json:"cache"`

	// dir takes all that the tool writes.
	dir string
}

func (t toolbox) job(dir, task, address string) peerJob {
	return peerJob{Task: task, URL: address, Model: "scripted", Chrome: t.chrome, Viewport: peerViewport, dir: dir}
}

// command ends a tool by an interrupt, which lets it close its Chrome.
func (j peerJob) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = j.dir
	command.Env = isolatedEnv(j.dir)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 10 * time.Second
	return command
}

func (t toolbox) fovea(ctx context.Context, j peerJob, coords string, args ...string) *exec.Cmd {
	return j.command(ctx, t.binary, append(args, "--url", j.URL, "--base-url", j.BaseURL, "--model", j.Model, "--coords", coords,
		"--chrome", j.Chrome, "--viewport", j.Viewport.String(), "--headless", "--json")...)
}

func (t toolbox) node(ctx context.Context, j peerJob, script string) *exec.Cmd {
	encoded, _ := json.Marshal(j) // Strings and numbers always marshal.
	return j.command(ctx, "node", filepath.Join(t.peers, script), string(encoded))
}

func (t toolbox) midscene(ctx context.Context, j peerJob, family string) *exec.Cmd {
	command := t.node(ctx, j, "midscene.js")
	command.Env = append(command.Env, "MIDSCENE_MODEL_BASE_URL="+j.BaseURL, "MIDSCENE_MODEL_NAME="+j.Model,
		"MIDSCENE_MODEL_FAMILY="+family, "MIDSCENE_MODEL_API_KEY="+placeholderKey)
	return command
}

// toolProcess is a running tool, whose own memory is watched. Its Chrome's is not.
type toolProcess struct {
	command *exec.Cmd
	began   time.Time
	stderr  bytes.Buffer
	ended   chan struct{}
	peak    chan footprint
}

func startTool(command *exec.Cmd) (*toolProcess, error) {
	p := &toolProcess{command: command, began: time.Now(), ended: make(chan struct{}), peak: make(chan footprint)}
	command.Stderr = &p.stderr
	if err := command.Start(); err != nil {
		return nil, err
	}
	// The peak that the kernel reports at the exit would include Chrome's.
	go func() {
		for peak, tick := (footprint{}), time.Tick(50*time.Millisecond); ; {
			select {
			case <-tick:
				peak.memory = max(peak.memory, memoryOf(command.Process.Pid, "VmHWM"))
				peak.private = max(peak.private, memoryOf(command.Process.Pid, "RssAnon"))
			case <-p.ended:
				p.peak <- peak
				return
			}
		}
	}()
	return p, nil
}

// footprint is what a tool's process took.
type footprint struct {
	began time.Time
	whole time.Duration
	// memory is the peak, in KiB. private leaves out the pages of the program's file, which the system shares and may drop.
	memory, private int
}

func (p *toolProcess) wait() (footprint, error) {
	err := p.command.Wait()
	whole := time.Since(p.began)
	close(p.ended)
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, &p.stderr)
	}
	took := <-p.peak
	took.began, took.whole = p.began, whole
	return took, err
}

// runTool runs a tool whose last line of output is its result, which says more than an exit code.
func runTool(command *exec.Cmd) (history.Result, footprint, error) {
	var stdout bytes.Buffer
	var result history.Result
	command.Stdout = &stdout
	process, err := startTool(command)
	if err != nil {
		return result, footprint{}, err
	}
	took, exit := process.wait()
	output := bytes.TrimSpace(stdout.Bytes())
	if json.Unmarshal(output[bytes.LastIndex(output, []byte("\n{"))+1:], &result) != nil {
		return result, took, errors.Join(fmt.Errorf("no result in the output %q", output), exit)
	}
	return result, took, nil
}
