package caller

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/poll"
)

const (
	idLength = 5
	// keptFor is how long the ending of a job is kept if nobody asks for it.
	keptFor = 24 * time.Hour
)

var idSyntax = regexp.MustCompile(`^([a-z2-7]{5})(-\d+)?$`)

// Job is a handle on a job in the background.
type Job struct {
	Summary
	folder folder
	// exited is closed when a job that this process has started ends. It is nil for any other.
	exited chan struct{}
}

// Start runs this program again with args, as a job that outlives this process and its terminal.
func Start(args []string) (*Job, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f, err := newFolder()
	if err != nil {
		return nil, fmt.Errorf("make the job's folder: %w; XDG_STATE_HOME chooses another place", err)
	}
	log, err := os.OpenFile(f.path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	process := exec.Command(self, args...) //nolint:noctx // It is meant to outlive every context.
	process.Env, process.Stderr, process.SysProcAttr = append(os.Environ(), folderVariable+"="+string(f)), log, detached()
	if err := process.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the job: %w", err), os.RemoveAll(string(f)))
	}
	job := &Job{Summary: Summary{ID: f.id()}, folder: f, exited: make(chan struct{})}
	go func() {
		_ = process.Wait() // Its ending is in its folder.
		close(job.exited)
	}()
	return job, nil
}

// newFolder also removes those of jobs that ended long ago.
func newFolder() (folder, error) {
	if err := os.MkdirAll(jobsDir(), 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(jobsDir()) // What cannot be listed stays.
	for _, entry := range entries {
		old := folder(filepath.Join(jobsDir(), entry.Name()))
		if info, err := entry.Info(); err == nil && idSyntax.MatchString(entry.Name()) && time.Since(info.ModTime()) > keptFor && !old.isLive() {
			_ = os.RemoveAll(string(old)) // The next job tries again.
		}
	}
	for {
		dir := filepath.Join(jobsDir(), strings.ToLower(rand.Text()[:idLength]))
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return folder(dir), err
		}
	}
}

// Find returns the job of an ID, which may be that of one of its requests. An error of the ID matches agent.ErrInput.
func Find(id string) (*Job, error) {
	match := idSyntax.FindStringSubmatch(id)
	if match == nil {
		return nil, agent.BadInput(fmt.Errorf("%q is no ID of a job or a request, such as k3fab-1; \"fovea jobs\" lists them", id))
	}
	f := folder(filepath.Join(jobsDir(), match[1]))
	summary, err := read[Summary](f, summaryFile)
	if summary == nil && err == nil {
		err = agent.BadInput(fmt.Errorf("there is no job %s: it has ended, or is another user's; \"fovea jobs\" lists yours", match[1]))
	}
	if err != nil {
		return nil, err
	}
	return &Job{Summary: *summary, folder: f}, nil
}

// All returns the jobs that run, or whose ending nobody has asked for.
func All() (jobs []*Job, err error) {
	entries, err := os.ReadDir(jobsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if job, err := Find(entry.Name()); err == nil { // Any other is just starting or ending.
			jobs = append(jobs, job)
		}
	}
	return jobs, err
}

// State is where a job stands. With neither a Request nor an Ending, it is at work.
type State struct {
	Request *Request
	Ending  *Ending
}

// ErrDied matches the error of a job that has ended without an Ending.
var ErrDied = errors.New("its process was killed")

// State returns where the job stands now.
func (j *Job) State() (state State, err error) {
	isLive := j.isLive() // An ending is written before the job's lock is freed.
	if state.Ending, err = read[Ending](j.folder, endingFile); err != nil || state.Ending != nil && !isLive {
		return state, err
	}
	if !isLive {
		return state, fmt.Errorf("job %s has no ending: %w", j.ID, ErrDied)
	}
	request, err := read[Request](j.folder, requestFile)
	return State{Request: request}, err
}

func (j *Job) isLive() bool {
	if j.exited == nil {
		return j.folder.isLive()
	}
	select {
	case <-j.exited:
		return false
	default:
		return true
	}
}

// Await waits until the job has a Request or has ended, and passes on to log what it has printed
// since it was last awaited. A job that has ended is then forgotten.
func (j *Job) Await(ctx context.Context, log io.Writer) (state State, err error) {
	isStopping := j.folder.has(stopFile)
	_, err = poll.Until(ctx, forever, pollInterval, func() (bool, error) {
		state, err = j.State()
		return state.Ending != nil || state.Request != nil && !isStopping, errors.Join(err, j.passLog(log))
	})
	if state.Ending != nil || errors.Is(err, ErrDied) {
		_ = os.RemoveAll(string(j.folder)) // Otherwise a later job removes it.
	}
	return state, err
}

func (j *Job) passLog(to io.Writer) error {
	shown, err := read[int64](j.folder, shownFile)
	if err != nil {
		return err
	} else if shown == nil {
		shown = new(int64)
	}
	log, err := os.Open(j.folder.path(logFile))
	if err != nil {
		return err
	}
	defer log.Close()
	if _, err := log.Seek(*shown, io.SeekStart); err != nil {
		return err
	}
	fresh, err := io.ReadAll(log)
	if len(fresh) == 0 {
		return err
	}
	_, _ = to.Write(fresh) // A job goes on whether or not its progress is read.
	return write(j.folder, shownFile, *shown+int64(len(fresh)))
}

// Stop asks the job to end as it would on Ctrl-C.
func (j *Job) Stop() error { return os.WriteFile(j.folder.path(stopFile), nil, 0o600) }

// Answer gives the job a reply to its request. If that is stale or the reply is wrong, the error
// matches agent.ErrInput, and nothing has been done.
func (j *Job) Answer(ctx context.Context, id string, parts []string) error {
	lock := flock.New(j.folder.path(replyLock), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return err
	}
	defer lock.Close()
	if err := j.checkOpen(id); err != nil {
		return err
	}
	if err := errors.Join(j.folder.remove(refusalFile), write(j.folder, replyFile, reply{id, parts})); err != nil {
		return err
	}
	taken, err := poll.Until(ctx, forever, pollInterval, func() (bool, error) {
		isLive := j.isLive()
		if !j.folder.has(replyFile) {
			return true, nil
		} else if !isLive {
			return false, j.checkOpen(id)
		}
		return false, nil
	})
	if !taken {
		return errors.Join(err, j.folder.remove(replyFile))
	}
	refusal, err := read[string](j.folder, refusalFile)
	if refusal != nil {
		return agent.BadInput(fmt.Errorf("%s. Nothing was done, so answer %s again", *refusal, id))
	}
	return err
}

func (j *Job) checkOpen(id string) error {
	switch state, err := j.State(); {
	case err != nil:
		return err
	case state.Ending != nil:
		return agent.BadInput(fmt.Errorf("job %s has ended; \"fovea jobs %[1]s\" shows how", j.ID))
	case state.Request == nil:
		return agent.BadInput(fmt.Errorf("request %s is not open, since its job is at work; \"fovea jobs %s\" waits for the next", id, j.ID))
	case state.Request.ID != id:
		return agent.BadInput(errStale(id, state.Request.ID))
	}
	return nil
}
