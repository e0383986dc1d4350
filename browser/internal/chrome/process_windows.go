package chrome

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
)

// passPipes gives Chrome the DevTools pipes as inherited handles, which keep their numbers.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args,
		fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]),
		// Chrome under an administrator, and Edge in compatibility mode, would start a second
		// process that lacks the handles, and end.
		"--do-not-de-elevate",
		"--edge-skip-compat-layer-relaunch",
	)
}

// isOurs holds for every file in the temporary folder, of which each user has their own.
func isOurs(fs.FileInfo) bool { return true }
