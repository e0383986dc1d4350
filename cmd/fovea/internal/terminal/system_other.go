//go:build !windows

package terminal

import (
	"errors"
	"os"
	"syscall"
)

func enableANSI(*os.File) bool { return true }

// ReaderLeft reports whether a write failed because the pipe's other end is closed.
func ReaderLeft(err error) bool { return errors.Is(err, syscall.EPIPE) }
