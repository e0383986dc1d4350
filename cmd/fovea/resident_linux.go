package main

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// The models' SDKs register thousands of types at the start, from all over the program's file, and
// Linux maps 64 KB or more around each one. Few of those pages are used again.
func init() { unmapCleanPages() }

// unmapCleanPages takes the program's own code and constants out of its resident set. They stay in
// the system's cache, and come back when they are used.
func unmapCleanPages() {
	program, err := os.Executable()
	maps, mapsErr := os.ReadFile("/proc/self/smaps")
	if err != nil || mapsErr != nil {
		return
	}
	for _, span := range cleanSpans(string(maps), program) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, span.start, span.end-span.start, unix.MADV_DONTNEED) // At worst they stay.
	}
}

type span struct{ start, end uintptr }

// cleanSpans returns the read-only mappings of a file that have no page of their own. One with
// relocations or a debugger's breakpoints has, and would lose them.
func cleanSpans(smaps, file string) (spans []span) {
	var candidate span
	for line := range strings.Lines(smaps) {
		var access string
		if own, isCount := strings.CutPrefix(line, "Anonymous:"); isCount {
			if candidate.end != 0 && strings.TrimSpace(own) == "0 kB" {
				spans = append(spans, candidate)
			}
			candidate = span{}
		} else if strings.HasSuffix(line, " "+file+"\n") {
			if _, err := fmt.Sscanf(line, "%x-%x %s", &candidate.start, &candidate.end, &access); err != nil || strings.Contains(access, "w") {
				candidate = span{}
			}
		}
	}
	return spans
}
