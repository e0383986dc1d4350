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
	release := watchOver(cmd.Process.Pid)
	return func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		release()
	}, nil
}

// watchOver puts a shell into the group, which kills it when we end in any way. A service that
// loses its browser while it starts would otherwise stay for seconds.
func watchOver(group int) (release func()) {
	watcher := exec.Command("/bin/sh", "-c", "read _; kill -9 0")
	watcher.Env, watcher.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if _, err := watcher.StdinPipe(); err != nil || watcher.Start() != nil {
		return func() {} // The group has gone already.
	}
	return func() { _ = watcher.Wait() }
}

// isOurs reports whether this user owns a file. The temporary folder is shared with others.
func isOurs(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
