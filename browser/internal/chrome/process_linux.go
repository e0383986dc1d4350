package chrome

import "syscall"

// dieWithParent ends even a Chrome that is too stuck to notice its pipe closing.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
