package suite

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

const defaultPatience = 3 * time.Second

// Options say which tests run, and how.
type Options struct {
	// Config is what each test's own is made from. Its URL replaces the origin of the files', its
	// Out is the folder for the report and the runs, and its MaxCost is for all tests together.
	// Its OnProgress and OnWarning are called by several tests at once.
	Config engine.Config
	// Secret finds the value of a secret that a file names. It is needed only if one does.
	Secret func(name string) (guard.Secret, error)
	// Name, if set, selects the tests whose name holds it, in either case.
	Name string
	// Tags, if any are set, select the tests that have one of them.
	Tags  []string
	Shard Shard
	// Workers is how many tests run at once. Zero means 1.
	Workers int
	// Retries is how many more times a test that fails is run.
	Retries int
	// Patience is how long a late target or screen is waited for. Zero means a few seconds.
	Patience time.Duration
	// OnStart is told how many tests there are, before the first of them.
	OnStart func(tests int)
	// OnTest is called when a test has ended, for one test at a time.
	OnTest func(TestResult)
	// KnownVerdict, if set, returns what a model has said already of a statement about this very
	// screen, so that the check need not ask again.
	KnownVerdict func(statement string, screen browser.Screen) (engine.Verdict, bool)
}

// runner is a Run in progress.
type runner struct {
	options Options
	chromes browser.Pool
	budget  *engine.Budget
	shared  *sharedSteps
	warn    func(string)

	mu        sync.Mutex
	result    Result
	passwords history.Passwords
	// failure is the first error, and halted is set by one that the remaining tests would meet too.
	failure error
	halted  bool
}

// Run runs the tests in the given files and folders, each in a fresh context of one Chrome, and
// leaves a folder with a report.
//
// A test that fails or is cancelled through ctx is no error. An error matches agent.ErrInput, or
// means that the browser, the model's endpoint or the disk failed. A Result with no RunDir is empty.
func Run(ctx context.Context, paths []string, options Options) (Result, error) {
	started := time.Now()
	files, jobs, err := plan(paths, options)
	if err != nil {
		return Result{}, engine.BadInput(err)
	}
	dir, err := claimDir(history.OutDir(options.Config.Out))
	if err != nil {
		return Result{}, err
	}
	r := &runner{
		options: options, shared: newSharedSteps(), warn: engine.WarnOnce(options.Config.OnWarning),
		budget: engine.NewBudget(options.Config.MaxCost),
		result: Result{Tests: []TestResult{}, RunDir: dir, title: strings.Join(paths, ", "), started: started},
	}
	overview := history.Overview{Kind: history.TestsKind, Title: absolutePaths(paths), Started: started, Status: history.Running}
	if err := overview.Save(dir); err != nil {
		return Result{}, err
	}
	if options.OnStart != nil {
		options.OnStart(len(jobs))
	}
	for _, j := range jobs {
		r.result.Tests = append(r.result.Tests, j.unplayed())
	}
	jobs = slices.DeleteFunc(jobs, func(j *job) bool {
		isSkipped := j.file.whySkipped(j.test) != ""
		if isSkipped {
			r.finish(j, j.unplayed())
		}
		return isSkipped
	})
	for _, batch := range bySite(jobs) {
		r.runBatch(ctx, batch)
	}
	if err := r.chromes.Close(); err != nil {
		r.warn(err.Error())
	}
	r.conclude(ctx)
	r.result.hidePasswords(r.passwords.Secrets(nil))
	if r.result.Status == history.Success && !options.Config.Frozen && options.Name == "" && len(options.Tags) == 0 && options.Shard.Count <= 1 {
		for _, file := range files {
			if err := file.prune(); err != nil {
				r.warn("stale recordings could not be removed: " + err.Error())
			}
		}
	}
	if err := errors.Join(r.result.publish(files, options), r.result.completed(overview).Save(dir)); err != nil && r.failure == nil {
		r.failure, r.result.Status, r.result.Reason = err, history.Errored, err.Error()
	}
	return r.result, r.failure
}

func absolutePaths(paths []string) string {
	all := make([]string, len(paths))
	for i, path := range paths {
		all[i], _ = filepath.Abs(path) // The files there have just been read.
	}
	return strings.Join(all, ", ")
}

// bySite groups the tests by the command that starts their site, since two sites may want one port.
func bySite(jobs []*job) [][]*job {
	var batches [][]*job
	for _, j := range jobs {
		i := slices.IndexFunc(batches, func(batch []*job) bool { return batch[0].site() == j.site() })
		if i < 0 {
			i, batches = len(batches), append(batches, nil)
		}
		batches[i] = append(batches[i], j)
	}
	return batches
}

// runBatch runs tests that share a site.
func (r *runner) runBatch(ctx context.Context, jobs []*job) {
	if r.isOver(ctx) {
		return
	}
	first := jobs[0]
	// Chrome starts while the site does.
	next := r.newTestRun(ctx, first, 0)
	defer func() { next.discard() }()
	r.progress("waiting for the site")
	server, err := first.site().start(ctx, first.home)
	if err != nil {
		if ctx.Err() == nil {
			r.noteFailure(engine.BadInput(first.file.mistake("start", errors.New(first.secrets.Redact(err.Error())))))
		}
		return
	}
	defer func() {
		if ended := server.stop(); ended != nil {
			r.warn(first.secrets.Redact(first.file.mistake("start", ended).Error()))
		}
	}()

	workers := make(chan struct{}, min(max(r.options.Workers, 1), len(jobs)))
	var running sync.WaitGroup
	defer running.Wait()
	for i, j := range jobs {
		if workers <- struct{}{}; r.isOver(ctx) {
			return
		}
		t := next
		running.Go(func() { r.finish(j, r.attempt(ctx, j, t, sync.OnceFunc(func() { <-workers }))) })
		if next = nil; i+1 < len(jobs) {
			// Chrome answers nothing while it makes a context, which matters least while a page is loading.
			if cap(workers) == 1 {
				<-t.begun
			}
			next = r.newTestRun(ctx, jobs[i+1], 0)
		}
	}
}

// attempt runs a test until it passes or has no retry left. It calls leave once the site is free
// for the next test, which may be before the browser has closed.
func (r *runner) attempt(ctx context.Context, j *job, t *testRun, leave func()) TestResult {
	defer leave()
	var attempts []TestResult
	for {
		err := t.run(ctx)
		isLast := t.result.Status != Failed && t.result.Status != Errored || len(attempts) == r.options.Retries || halts(err) || r.isOver(ctx)
		if isLast && err == nil {
			leave()
		}
		err = cmp.Or(err, r.close(t))
		if attempts = append(attempts, t.result); isLast {
			if err != nil {
				r.noteFailure(t.secrets.RedactError(err))
			}
			return overAll(attempts)
		}
		t = r.newTestRun(ctx, j, len(attempts))
	}
}

// newTestRun begins to open the browser for a test that has failed so many times.
func (r *runner) newTestRun(ctx context.Context, j *job, failures int) *testRun {
	return r.prepareRun(ctx, j, attemptDir(testDir(r.result.RunDir, j.number, j.test.Name), failures), failures > 0)
}

func (r *runner) prepareRun(ctx context.Context, j *job, dir string, isRetry bool) *testRun {
	// The job outlives the test. Hooks set on its own Config would keep the session and its pictures.
	t := &testRun{job: new(*j), runner: r, options: r.options, claim: claim{sharedSteps: r.shared}}
	t.begun = make(chan struct{})
	t.noteBegun = sync.OnceFunc(func() { close(t.begun) })
	t.overlays.Others = j.file.banners
	if isRetry {
		_ = t.locate(r.options.Config.URL) // It has worked before, and now gives a new {{unique}}.
	}
	t.result = t.unplayed()
	t.result.Reason = ""
	t.config.Browser.Pool, t.config.Out = cmp.Or(t.config.Browser.Pool, &r.chromes), dir
	t.config.OnWarning, t.config.OnStep = r.warn, t.noteStep
	name := t.result.Name
	t.config.OnProgress = func(doing string) {
		if t.isUnderway.Load() {
			r.progress(name + ": " + doing)
		}
	}
	t.getReady(ctx)
	return t
}

// close ends a test's browser, and completes its result.
func (r *runner) close(t *testRun) error {
	r.mu.Lock()
	r.passwords.Note(t.acts...)
	r.mu.Unlock()
	return t.close()
}

func (r *runner) finish(j *job, result TestResult) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result.Tests[j.number] = result; r.options.OnTest != nil {
		r.options.OnTest(result)
	}
}

// halts reports whether the remaining tests would meet an error too.
func halts(err error) bool {
	_, isEndpoint := errors.AsType[*model.Error](err)
	return isEndpoint || errors.Is(err, engine.ErrInput) || errors.Is(err, disk.ErrFull)
}

func (r *runner) noteFailure(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.halted = r.halted || halts(err)
	if r.failure == nil {
		r.failure = err
	}
}

func (r *runner) isOver(ctx context.Context) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.halted || ctx.Err() != nil
}

func (r *runner) conclude(ctx context.Context) {
	result := &r.result
	switch result.total(); {
	case ctx.Err() != nil && result.Counts[Skipped] > 0:
		result.Status, result.Reason = history.Stopped, "interrupted"
	case r.failure != nil:
		result.Status, result.Reason = history.Errored, r.failure.Error()
	case result.Counts[Failed] > 0:
		result.Status, result.Reason = history.Failed, result.Tally()
	default:
		result.Status, result.Reason = history.Success, result.Tally()
	}
}

func (r *runner) progress(doing string) {
	if tell := r.options.Config.OnProgress; tell != nil {
		tell(doing)
	}
}
