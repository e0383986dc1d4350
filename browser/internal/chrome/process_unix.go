//go:build unix

package chrome

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a process group of its own, which the terminal's Ctrl-C does not
// reach, and returns the function that kills the group.
func startGroup(cmd *exec.Cmd, commands, replies *os.File) (kill func(), err error) {
	cmd.ExtraFiles = []*os.File{commands, replies} // Chrome expects them as descriptors 3 and 4.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }, nil
}

// isOurs reports whether this user owns a file. The temporary folder is shared with others.
func isOurs(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
