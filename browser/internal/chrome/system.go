package chrome

import (
	"os"
	"runtime"
)

// system is what differs between the computers that Chrome is started on.
type system struct {
	goos   string
	getenv func(string) string
	isRoot bool
	// sharedMemory is the room in /dev/shm, in bytes.
	sharedMemory uint64
}

func thisSystem() system {
	return system{goos: runtime.GOOS, getenv: os.Getenv, isRoot: os.Geteuid() == 0, sharedMemory: sharedMemory()}
}

// sandboxOff reports whether Chrome would refuse to start with its sandbox.
func (s system) sandboxOff() bool { return s.goos == "linux" && s.isRoot }
