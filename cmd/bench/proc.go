package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// The benchmarks of memory and faults read /proc, and so need Linux.

// memoryOf returns a field of the process's status, in KiB.
func memoryOf(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	found := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if found == nil {
		return 0
	}
	size, _ := strconv.Atoi(string(found[1]))
	return size
}

// chromeProcess is one of the processes whose profile lies in a session's scratch folder.
type chromeProcess struct {
	pid                   int
	isBrowser, isRenderer bool
}

func (s *session) chromeProcesses() []chromeProcess {
	var found []chromeProcess
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		command, _ := os.ReadFile(path)
		if bytes.Contains(command, []byte("--user-data-dir="+s.scratch+"/")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found = append(found, chromeProcess{
				pid: pid, isBrowser: !bytes.Contains(command, []byte("--type=")), isRenderer: bytes.Contains(command, []byte("--type=renderer")),
			})
		}
	}
	return found
}

func (s *session) killChrome(which func(chromeProcess) bool) {
	for _, each := range s.chromeProcesses() {
		if process, err := os.FindProcess(each.pid); err == nil && which(each) {
			_ = process.Kill() // It may have ended by itself.
		}
	}
}
