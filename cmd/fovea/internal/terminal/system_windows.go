package terminal

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// enableANSI asks the console to obey escape sequences, and reports whether it will.
func enableANSI(file *os.File) bool {
	console := windows.Handle(file.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// ReaderLeft reports whether a write failed because the pipe's other end is closed.
func ReaderLeft(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA)
}

func flushInput(keyboard *os.File) error {
	return windows.FlushConsoleInputBuffer(windows.Handle(keyboard.Fd()))
}
