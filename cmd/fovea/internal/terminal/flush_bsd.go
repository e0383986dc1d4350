//go:build !linux && !windows

package terminal

import (
	"os"

	"golang.org/x/sys/unix"
)

// flushInput is tcflush(3). Here TCIFLUSH has the value of FREAD, which the ioctl takes.
func flushInput(keyboard *os.File) error {
	return unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCFLUSH, unix.TCIFLUSH)
}
