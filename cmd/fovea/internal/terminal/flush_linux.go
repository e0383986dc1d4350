package terminal

import (
	"os"

	"golang.org/x/sys/unix"
)

// flushInput is tcflush(3), which also drops a line that has not been ended.
func flushInput(keyboard *os.File) error {
	return unix.IoctlSetInt(int(keyboard.Fd()), unix.TCFLSH, unix.TCIFLUSH)
}
