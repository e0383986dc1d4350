package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// processTree is a job, which Windows kills when its handle closes: by kill, or by our death.
type processTree struct{ job windows.Handle }

// startShell makes cmd a shell that runs command, in a group that the console's Ctrl-C does not reach.
func startShell(cmd *exec.Cmd, command string) (processTree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return processTree{}, fmt.Errorf("creating a job object: %w", err)
	}
	tree := processTree{job}
	cmd.Path = cmp.Or(os.Getenv("ComSpec"), filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe"))
	// With /s, cmd.exe drops the outer quotes and keeps the rest as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`, CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err = cmd.Start(); err == nil {
		if err = tree.adopt(cmd.Process.Pid); err != nil {
			err = errors.Join(err, cmd.Process.Kill(), cmd.Process.Release())
		}
	}
	if err != nil {
		tree.kill()
	}
	return tree, err
}

func (t processTree) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(t.job, process)
}

// interrupt ends the processes at once, since Windows has no signal that asks.
func (t processTree) interrupt() { _ = windows.TerminateJobObject(t.job, 1) }

func (t processTree) kill() { _ = windows.CloseHandle(t.job) }
