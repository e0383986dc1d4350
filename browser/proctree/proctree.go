// Package proctree starts a program so that it and every process that it starts end together:
// when asked to, or when this process ends in any way.
package proctree

import (
	"os/exec"
	"sync"
	"time"
)

// Tree is a program with its descendants: a process group on Unix, and a job on Windows.
type Tree struct {
	mu sync.Mutex
	// members is nil once they are killed, since the system may give their number to others.
	members *members
}

// Start starts cmd out of reach of the terminal's Ctrl-C, and with no standard input. The caller
// waits for cmd and calls Kill, in either order.
//
// If this process dies first, the tree is interrupted, and killed after grace, in whole seconds.
func Start(cmd *exec.Cmd, grace time.Duration) (*Tree, error) {
	started, err := start(cmd, grace)
	if err != nil {
		return nil, err
	}
	return &Tree{members: started}, nil
}

// Interrupt asks the processes to end. Windows has no signal that asks, so there it ends them.
func (t *Tree) Interrupt() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.members != nil {
		t.members.interrupt()
	}
}

// Kill ends the processes. Later calls do nothing.
func (t *Tree) Kill() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.members != nil {
		t.members.kill()
		t.members = nil
	}
}
