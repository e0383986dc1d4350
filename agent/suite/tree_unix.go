//go:build unix

package suite

import (
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

//go:embed start.sh
var startScript string

// processTree is a process group. Its watchdog lives until kill, so its number is never another's.
type processTree struct {
	group    int
	lifeline *os.File
}

// startShell makes cmd a shell that runs command, in a group that the terminal's Ctrl-C does not reach.
func startShell(cmd *exec.Cmd, command string) (processTree, error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return processTree{}, err
	}
	defer watched.Close()
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", startScript, "sh", command}
	cmd.ExtraFiles = []*os.File{watched}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return processTree{}, errors.Join(err, lifeline.Close())
	}
	return processTree{cmd.Process.Pid, lifeline}, nil
}

func (t processTree) interrupt() { _ = syscall.Kill(-t.group, syscall.SIGTERM) }

func (t processTree) kill() {
	_ = syscall.Kill(-t.group, syscall.SIGKILL)
	_ = t.lifeline.Close()
}
