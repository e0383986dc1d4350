package history

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/history/disk"
)

// format is the version of the folder's layout. New fields do not raise it.
const format = 1

// The names inside a run folder.
const (
	runFile      = "run.json"
	stepsFile    = "steps.jsonl"
	framesDir    = "frames"
	DownloadsDir = "downloads"
	ReportFile   = "report.html"
)

// Folder writes one run, step by step, so that a kill loses at most the step in hand.
// It is safe for concurrent use.
type Folder struct {
	dir string
	// madeDir means that dir did not exist before the run.
	madeDir bool
	seed    maphash.Seed
	unlock  func()

	mu    sync.Mutex
	run   Run
	steps *os.File
	size  int64 // of the whole lines in steps
}

// NewDir returns a fresh path inside parent, named so that runs sort by their start.
func NewDir(parent string) string {
	return filepath.Join(parent, SortableTime(time.Now())+strings.ToLower(rand.Text()[:6]))
}

// SortableTime is how the name of a folder that was made at that time begins.
func SortableTime(t time.Time) string { return t.Local().Format("2006-01-02-150405-") }

// ClaimDir readies dir for many runs and their report, and returns its absolute path. The runs go
// into its subfolder runs, which only one caller can make. Nothing is overwritten: if that, a
// report or one of the other names is there, a fresh folder inside dir is claimed instead.
func ClaimDir(dir, runs string, others ...string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", err
	}
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if !exists(ReportFile) && !exists(overviewFile) && !slices.ContainsFunc(others, exists) {
		if err := os.Mkdir(filepath.Join(dir, runs), 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
	return ClaimDir(NewDir(dir), runs, others...)
}

// Create starts a run in dir, which may exist. Nothing is overwritten: if dir holds a run, or
// anything with a name that a run needs, the run goes to a fresh folder inside it.
// The caller must call Finish or Discard.
func Create(dir string, run Run) (*Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the run folder: %w", err)
	}
	_, err = os.Lstat(dir)
	madeDir := err != nil
	steps, err := claim(dir)
	if errors.Is(err, fs.ErrExist) {
		dir, madeDir = NewDir(dir), true
		steps, err = claim(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another folder with --out", disk.WriteError("create the run folder", err))
	}
	run.Format, run.Status, run.RunDir = format, Running, dir
	f := &Folder{dir: dir, madeDir: madeDir, seed: maphash.MakeSeed(), unlock: lockRun(dir), run: run, steps: steps}
	if err := f.writeRun(); err != nil {
		f.unlock()
		return nil, errors.Join(err, steps.Close())
	}
	return f, nil
}

// claim lays out a run in dir and returns its empty steps file, or fs.ErrExist if dir is taken.
func claim(dir string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	needed := []string{runFile, stepsFile, lockFile, framesDir, DownloadsDir, ReportFile}
	for _, entry := range entries {
		if slices.Contains(needed, strings.ToLower(entry.Name())) {
			return nil, fs.ErrExist
		}
	}
	// A folder that has other uses keeps its permissions, and so does one that belongs to
	// somebody else. What the run puts there is private either way.
	if info, err := os.Stat(dir); err == nil && len(entries) == 0 && info.Mode()&fs.ModeSticky == 0 {
		_ = os.Chmod(dir, 0o700)
	}
	// Of two runs that race for dir, only one can make the first of these.
	for _, name := range []string{framesDir, DownloadsDir} {
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			return nil, err
		}
	}
	return createNew(filepath.Join(dir, stepsFile))
}

func createNew(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// Dir returns the folder's absolute path.
func (f *Folder) Dir() string { return f.dir }

// DownloadDir returns the absolute path of the folder for the run's downloads.
func (f *Folder) DownloadDir() string { return filepath.Join(f.dir, DownloadsDir) }

// SaveFrame stores a picture and returns its path inside the folder, with forward slashes.
// A frame is named by its hash, so the disk, not memory, knows which ones are stored. No step
// can name a frame before it is whole, so a kill needs neither a rename nor a sync.
func (f *Folder) SaveFrame(jpeg []byte) (string, error) {
	name := fmt.Sprintf("%s/%016x.jpg", framesDir, maphash.Bytes(f.seed, jpeg))
	f.mu.Lock()
	defer f.mu.Unlock()
	file, err := createNew(filepath.Join(f.dir, name))
	if errors.Is(err, fs.ErrExist) {
		return name, nil
	}
	if err == nil {
		err = fill(file, jpeg)
	}
	if err != nil {
		return "", disk.WriteError("save a frame", err)
	}
	return name, nil
}

// fill writes data to a new file and closes it. A file that is not whole is removed.
func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Discard removes a run that never began, and nothing that was there before it.
func (f *Folder) Discard() error {
	f.unlock()
	err := f.steps.Close()
	for _, name := range []string{runFile, stepsFile, framesDir, DownloadsDir} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(f.dir, name)))
	}
	if f.madeDir {
		_ = os.Remove(f.dir) // It stays if another run has moved into it.
	}
	return err
}

// Append adds a step with a single write.
func (f *Folder) Append(step Step) error {
	line, err := json.Marshal(step)
	if err != nil {
		return fmt.Errorf("encode step %d: %w", step.Number, err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	// What a failed write leaves has no newline: readers ignore it, and the next step covers it.
	n, err := f.steps.WriteAt(append(line, '\n'), f.size)
	if err != nil {
		return disk.WriteError(fmt.Sprintf("save step %d", step.Number), err)
	}
	f.size += int64(n)
	return nil
}

// Retitle changes the task that Finish will record.
func (f *Folder) Retitle(task string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.run.Task = task
}

// NoteEnd sets the End that Finish will record.
func (f *Folder) NoteEnd(end End) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.run.End = end
}

// Finish records how the run ended, and closes the folder.
func (f *Folder) Finish(result Result) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.unlock()
	f.run.Result = result
	f.run.RunDir = f.dir
	return errors.Join(f.writeRun(), disk.WriteError("save the steps", f.steps.Close()))
}

func (f *Folder) writeRun() error {
	return disk.ReplaceJSON(filepath.Join(f.dir, runFile), f.run)
}
