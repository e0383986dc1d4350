package caller

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a process a hidden console of its own, which its starter's Ctrl-C and closing do not reach.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
