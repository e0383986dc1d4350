// Package disk writes a file whole or not at all, and reads the versioned JSON files that fovea
// stores. It is for fovea's own use, and no promise to other programs.
package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// ErrFull is wrapped by the error of any write that failed for lack of space.
var ErrFull = errors.New("the disk is full")

// Replace makes path a private file with what write produces. A reader sees the old
// content or the new, never a part.
func Replace(path string, write func(io.Writer) error) error {
	return replace(path, func(draft *os.File) error {
		buffer := bufio.NewWriter(draft)
		if err := write(buffer); err != nil {
			return err
		}
		return buffer.Flush()
	})
}

// Save is Replace for data that is at hand. It waits for the disk, so that not even a
// power cut leaves a part.
func Save(path string, data []byte) error {
	return replace(path, func(draft *os.File) error {
		_, err := draft.Write(data)
		return errors.Join(err, draft.Sync())
	})
}

func replace(path string, write func(draft *os.File) error) error {
	name := filepath.Base(path)
	file, err := os.CreateTemp(filepath.Dir(path), "."+name+"-*")
	if err != nil {
		return WriteError("write "+name, err)
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = Rename(file.Name(), path)
	}
	if err != nil {
		return WriteError("write "+name, errors.Join(err, os.Remove(file.Name())))
	}
	return nil
}

// renameLimit is how long a reader, such as a virus scanner, may hold a rename up on Windows.
const renameLimit = 2 * time.Second

// Rename is os.Rename that waits out a reader, since Windows neither moves nor replaces a file
// that is open.
func Rename(from, to string) error {
	const errorAccessDenied, errorSharingViolation = syscall.Errno(5), syscall.Errno(32)
	for deadline := time.Now().Add(renameLimit); ; time.Sleep(renameLimit / 100) {
		err := os.Rename(from, to)
		if runtime.GOOS != "windows" || !errors.Is(err, errorAccessDenied) && !errors.Is(err, errorSharingViolation) {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w; close the program that has the file open, such as Excel", err)
		}
	}
}

// WriteError says what could not be done, and names a full disk. It returns nil for nil.
func WriteError(what string, err error) error {
	switch {
	case err == nil:
		return nil
	case diskFull(err):
		return fmt.Errorf("cannot %s: %w (%w); free some space", what, ErrFull, err)
	default:
		return fmt.Errorf("cannot %s: %w", what, err)
	}
}

func diskFull(err error) bool {
	const errorHandleDiskFull, errorDiskFull = syscall.Errno(39), syscall.Errno(112)
	if runtime.GOOS == "windows" && (errors.Is(err, errorHandleDiskFull) || errors.Is(err, errorDiskFull)) {
		return true
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
