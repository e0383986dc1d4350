//go:build unix

package chrome

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives Chrome the DevTools pipes, which it expects as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	cmd.ExtraFiles = []*os.File{commands, replies}
}

// isOurs reports whether this user owns a file. The temporary folder is shared with others.
func isOurs(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// askToQuit has a Chrome without DevTools save its profile and end. After SIGTERM it would not wait for its cookies.
func askToQuit(chrome *os.Process) {
	_ = chrome.Signal(os.Interrupt) // It may have ended already.
}

func sharedMemory() uint64 {
	var disk syscall.Statfs_t
	_ = syscall.Statfs("/dev/shm", &disk) // Without one, there is no room.
	return disk.Bavail * uint64(disk.Bsize)
}
