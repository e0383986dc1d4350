//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/terminal"
)

// wasDoubleClicked reports whether a desktop started us. A script that wants our output did not.
func wasDoubleClicked() bool {
	home, _ := os.UserHomeDir()
	if runtime.GOOS == "darwin" && os.Getenv("TERM_PROGRAM") == "Apple_Terminal" {
		// Finder has Terminal run the full path in a new shell, which starts in the home folder.
		here, _ := os.Getwd()
		return filepath.IsAbs(os.Args[0]) && here == home && terminal.IsTerminal(os.Stdout)
	}
	out, outErr := os.Stdout.Stat()
	errs, errsErr := os.Stderr.Stat()
	if outErr != nil || errsErr != nil || !browser.HasDisplay() || slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, terminal.IsTerminal) {
		return false
	}
	goesTo := func(path string) bool {
		log, err := os.Stat(path)
		return err == nil && os.SameFile(log, out) && os.SameFile(log, errs)
	}
	// A desktop sends the output to nothing or to its own log, and GLib marks what it launches.
	stat := out.Sys().(*syscall.Stat_t)
	return goesTo(os.DevNull) || goesTo(filepath.Join(home, ".xsession-errors")) ||
		os.Getenv("JOURNAL_STREAM") == fmt.Sprintf("%d:%d", stat.Dev, stat.Ino) ||
		os.Getenv("GIO_LAUNCHED_DESKTOP_FILE_PID") == strconv.Itoa(os.Getpid())
}

// letErrorBeRead has nothing to do: Terminal stays open, and a desktop keeps a log.
func letErrorBeRead() {}
