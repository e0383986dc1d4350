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
