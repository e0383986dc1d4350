//go:build unix

package proctree

import (
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const shell = "/bin/sh"

//go:embed watchdog.sh
var watchdog string

// members is a process group. Its watchdog lives until kill, so its number is never another's.
type members struct {
	group    int
	lifeline *os.File
}

// Shell returns the command that gives line to the system's shell.
func Shell(line string) *exec.Cmd { return exec.Command(shell, "-c", line) }

func start(cmd *exec.Cmd, grace time.Duration) (*members, error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	cmd.Args = append([]string{"sh", "-c", watchdog, "sh", strconv.Itoa(int(grace.Seconds())), cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.Stdin = shell, watched
	// In a mere group, a program that prompts on the terminal would be stopped rather than fail.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	return &members{cmd.Process.Pid, lifeline}, nil
}

func (m *members) interrupt() { _ = syscall.Kill(-m.group, syscall.SIGTERM) }

func (m *members) kill() {
	_ = syscall.Kill(-m.group, syscall.SIGKILL)
	_ = m.lifeline.Close()
}
