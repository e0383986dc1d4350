// Package caller lets a program that runs shell commands answer in place of a model. The command that
// needs its answers goes on in the background as a job, and later commands reach it through files in a
// folder that only its user can open. No port is opened, so no page can reach a job either.
package caller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

// The files of a job's folder. Each is written whole, by one side only.
const (
	// liveLock is held by the job, and the system frees it however that ends. The job then writes summaryFile.
	liveLock    = "live.lock"
	summaryFile = "job.json"
	// requestFile is there while the job waits.
	requestFile = "request.json"
	// replyFile is written under replyLock. The job removes it once it has removed requestFile, or written refusalFile.
	replyLock   = "reply.lock"
	replyFile   = "reply.json"
	refusalFile = "refusal.json"
	// stopFile asks the job to end, and endingFile is the last that it writes.
	stopFile   = "stop"
	endingFile = "ending.json"
	// logFile is the job's stderr, and shownFile has how much of that has been passed on.
	logFile   = "log"
	shownFile = "shown.json"
)

const (
	// pollInterval is how often each side looks for the other's files.
	pollInterval = 10 * time.Millisecond
	// forever is the patience of a wait that only its context or its condition ends.
	forever = 365 * 24 * time.Hour
)

// Summary tells a job from others.
type Summary struct {
	ID string `json:"job"`
	// Command is its name and its arguments, without flags.
	Command string    `json:"command"`
	Folder  string    `json:"folder"`
	Started time.Time `json:"started"`
	// JSON means that it was started with --json.
	JSON bool `json:"json"`
}

// Request is what a job waits for an answer to.
type Request struct {
	// ID is the job's, a hyphen, and a number that counts its requests.
	ID   string             `json:"request"`
	Kind remote.RequestKind `json:"kind"`
	// Text holds what is new, and Whole also the instructions and the task.
	Text  string `json:"text"`
	Whole string `json:"whole"`
	// Pictures have the screen last.
	Pictures []Picture `json:"pictures"`
}

// Picture is a PNG file, with what it shows.
type Picture struct {
	Caption string `json:"caption"`
	Path    string `json:"path"`
}

// Ending is what a job's command would have printed, and its exit code.
type Ending struct {
	Code int             `json:"code"`
	Text string          `json:"text"`
	JSON json.RawMessage `json:"json"`
}

type reply struct {
	Request string   `json:"request"`
	Parts   []string `json:"parts"`
}

// folder is the path of a job's folder, whose name is the job's ID.
type folder string

func jobsDir() string { return filepath.Join(history.StateDir(), "jobs") }

func (f folder) id() string { return filepath.Base(string(f)) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) requestID(number int) string { return f.id() + "-" + strconv.Itoa(number) }

func (f folder) has(name string) bool {
	_, err := os.Stat(f.path(name))
	return err == nil
}

// remove waits out a reader, which on Windows keeps a file from being removed.
func (f folder) remove(name string) error {
	var err error
	_, _ = poll.Until(context.Background(), time.Second, pollInterval, func() (bool, error) { // err has the outcome.
		err = os.RemoveAll(f.path(name))
		return err == nil, nil
	})
	return err
}

// isLive reports whether the job's process runs.
func (f folder) isLive() bool {
	lock := flock.New(f.path(liveLock), flock.SetFlag(os.O_RDONLY))
	isFree, err := lock.TryRLock()
	_ = lock.Close() // The process lets go of it soon in any case.
	return !isFree && err == nil
}

func write[T any](f folder, name string, value T) error {
	return disk.Replace(f.path(name), func(file io.Writer) error { return json.NewEncoder(file).Encode(value) })
}

// read returns nil for a file that is not there.
func read[T any](f folder, name string) (*T, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil //nolint:nilnil // Absence is the usual state of these files.
	}
	value := new(T)
	if err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s of job %s: %w", strings.TrimSuffix(name, ".json"), f.id(), err)
	}
	return value, nil
}
