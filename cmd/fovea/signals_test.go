//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/fovea-agent/fovea/history"
)

// stalledRun starts a run, and returns once it has finished a step and waits for the model.
func stalledRun(t *testing.T, u *user) *invocation {
	t.Helper()
	baseURL, stalled := script(t, clickOrder)
	in := u.command("run", "order one", "--url", newShop(t).url, "--base-url", baseURL, "--out", "run", "--json")
	in.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, in.Start())
	select {
	case <-stalled:
	case <-time.After(time.Minute):
		t.Fatal("the run did not reach its second turn")
	}
	return in
}

func TestASignalEndsTheRunWithAReportAndNoChrome(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			in := stalledRun(t, newUser(t))
			// A terminal signals the whole process group.
			must(t, syscall.Kill(-in.Process.Pid, signal))
			wantReport(t, in.exits(exitInterrupted).result(history.Stopped).RunDir, "It is next.")
		})
	}
}

func TestASecondInterruptQuitsACommandThatIsStuck(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	must(t, syscall.Mkfifo(u.path("schema"), 0o600))
	in := u.command("run", "task", "--schema", u.path("schema"))
	must(t, in.Start())
	// The pipe opens once fovea reads it, and then gives fovea nothing.
	pipe, err := os.OpenFile(u.path("schema"), os.O_WRONLY, 0)
	must(t, err)
	defer pipe.Close()
	go func() {
		for in.Process.Signal(os.Interrupt) == nil {
			time.Sleep(2 * echoTime)
		}
	}()
	in.exits(exitInterrupted)
}

func TestClosedOutputDoesNotCutARunShort(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	baseURL, _ := script(t, clickOrder, sayOrdered)
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	in := u.command("run", "order one", "--url", newShop(t).url, "--base-url", baseURL, "--out", "run")
	in.Stdout, in.Stderr = writer, writer
	must(t, in.Start())
	in.exits(exitSuccess)
	wantReport(t, u.path("work/run"), "Ordered.")
}

func TestConsentIsAskedOnlyOfAPersonAtATerminal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		keys   string
		code   int
		orders int32
	}{
		"yes":    {"y\n", exitSuccess, 1},
		"Ctrl-C": {"\x03", exitInterrupted, 0},
		"a pipe": {"", exitTaskFailed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			site := newShop(t)
			baseURL, _ := script(t, strings.Replace(clickOrder, "submit", "irreversible", 1), sayOrdered)
			in := newUser(t).command("run", "order one", "--url", site.url, "--base-url", baseURL)
			if c.keys == "" {
				in.Stdin = strings.NewReader("y\n")
				must(t, in.Start())
			} else {
				typeAtPrompt(t, in, "[y/N]", c.keys)
			}
			in.exits(c.code)
			if site.orders.Load() != c.orders {
				t.Errorf("the site got %d orders", site.orders.Load())
			}
		})
	}
}

// typeAtPrompt starts fovea on a terminal, and types keys once the prompt shows.
func typeAtPrompt(t *testing.T, in *invocation, prompt, keys string) {
	t.Helper()
	in.Stderr = nil
	terminal, err := pty.Start(in.Cmd)
	must(t, err)
	t.Cleanup(func() { _ = terminal.Close() })
	screen := bufio.NewReader(terminal)
	for shown := ""; !strings.HasSuffix(shown, prompt); {
		more, err := screen.ReadString(prompt[len(prompt)-1])
		if shown += more; err != nil {
			t.Fatalf("no prompt came:\n%s", shown)
		}
	}
	_, err = terminal.WriteString(keys)
	must(t, err)
	go func() { _, _ = io.Copy(io.Discard, screen) }()
}
