package chrome

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// passPipes gives Chrome the DevTools pipes as inherited handles, which keep their numbers.
func passPipes(cmd *exec.Cmd, commands, replies *os.File) {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
}

// isOurs holds for every file in the temporary folder, of which each user has their own.
func isOurs(fs.FileInfo) bool { return true }

// askToQuit has a Chrome without DevTools save its profile and end. Without /f, taskkill only closes windows.
func askToQuit(chrome *os.Process) {
	taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
	_ = exec.Command(taskkill, "/pid", strconv.Itoa(chrome.Pid)).Run() // The person can still close the window.
}

func sharedMemory() uint64 { return 0 }
