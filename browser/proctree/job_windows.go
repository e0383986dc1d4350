package proctree

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	// endLimit bounds the wait for terminated processes to let go of their files.
	endLimit    = 2 * time.Second
	endInterval = 5 * time.Millisecond
)

// members is a job, which Windows kills when its handle closes: by kill, or by our death.
type members struct{ job windows.Handle }

// Shell returns the command that gives line to the system's shell.
func Shell(line string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(os.Getenv("ComSpec"), filepath.Join(os.Getenv("SystemRoot"), "System32", "cmd.exe")))
	// With /s, cmd.exe drops the outer quotes and keeps the rest as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}

func start(cmd *exec.Cmd, _ time.Duration) (*members, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	m := &members{job}
	// A process stays outside the job if it starts before its parent has joined.
	cmd.SysProcAttr = cmp.Or(cmd.SysProcAttr, &syscall.SysProcAttr{})
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		m.kill()
		return nil, err
	}
	if err = m.adopt(cmd.Process); err == nil {
		err = resume(uint32(cmd.Process.Pid))
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		m.kill()
		return nil, fmt.Errorf("putting the process in a job object: %w", err)
	}
	return m, nil
}

func (m *members) adopt(process *os.Process) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	defer pin(&limits).Unpin()
	_, err := windows.SetInformationJobObject(m.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	held := process.WithHandle(func(handle uintptr) { err = windows.AssignProcessToJobObject(m.job, windows.Handle(handle)) })
	return errors.Join(held, err)
}

// resume looks the process's threads up, since os/exec closes the handle of the first.
func resume(pid uint32) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(snapshot) }()
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if entry.OwnerProcessID != pid {
			continue
		}
		thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		if err != nil {
			return err
		}
		suspensions, err := windows.ResumeThread(thread)
		_ = windows.CloseHandle(thread)
		if err != nil || suspensions > 0 { // A virus scanner may have added a thread of its own.
			return err
		}
	}
	return fmt.Errorf("finding its first thread: %w", err)
}

func (m *members) interrupt() { _ = windows.TerminateJobObject(m.job, 1) }

// kill waits, because a process ends some time after it is terminated, and until then nobody can
// delete its open files or its working folder.
func (m *members) kill() {
	m.interrupt()
	for deadline := time.Now().Add(endLimit); m.anyActive() && time.Now().Before(deadline); {
		time.Sleep(endInterval)
	}
	_ = windows.CloseHandle(m.job)
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	_               [4]int64  // times
	_               [2]uint32 // page faults, and processes ever
	activeProcesses uint32
	_               uint32 // processes ended by a limit
}

func (m *members) anyActive() bool {
	var counts accounting
	defer pin(&counts).Unpin()
	err := windows.QueryInformationJobObject(m.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&counts)), uint32(unsafe.Sizeof(counts)), nil)
	return err == nil && counts.activeProcesses > 0
}

// pin keeps a value in place for the job calls, which take its address as a plain number.
func pin[T any](value *T) *runtime.Pinner {
	pinner := new(runtime.Pinner)
	pinner.Pin(value)
	return pinner
}
