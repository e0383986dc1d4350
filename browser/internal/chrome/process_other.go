//go:build unix && !linux

package chrome

import "syscall"

// dieWithParent has no signal to ask for here. Chrome quits when its pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}
