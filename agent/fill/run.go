package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	// After that many recipes that served no other row, workers stop taking turns with the model.
	mostIdleRecipes = 3
)

// run is a Job in progress.
type run struct {
	job     Job
	journal *journal.Journal
	cache   *recipeCache
	fields  *fieldHistory
	source  *binding.Source
	// start is the page on which a row begins, which may be the row's own.
	start binding.Address
	// byVariety are the columns, those that are likeliest to be a key first.
	byVariety []string
	secrets   *guard.Secrets
	budget    *engine.Budget
	pace      *rate.Limiter
	todo      []sheet.Row
	workers   int
	started   time.Time

	// mayNeedGroup is set if a form with lines would show that the job lacks --group.
	mayNeedGroup bool

	// learning is held by the worker whose row the model does.
	learning chan struct{}
	replayed atomic.Bool
	// partlyTried counts the rows that a dry run could not fill to their end.
	partlyTried atomic.Int32
	// hopeless has the refusals of a cell that the model has found no way round.
	hopeless sync.Map
	// answeredUnused has what a Clerk has said of each column that went into no field.
	answeredUnused map[string]bool
	consent        consent
	standing       engine.StandingConsent
	// life is Run's own context, whose end stops the run. A row in hand may outlive it.
	life context.Context

	mu          sync.Mutex
	taken, done int
	unsaved     unsavedRows
	endings     map[journal.Status]int
	modelRows   int
	// firstDone is when the first row ended, whose time says little about the others.
	firstDone time.Time
	result    history.Result
	// halt is why no further row is begun.
	halt error
}

// Run enters the rows that earlier runs have left to do.
//
// Rows that fail, a stop rule and an interruption are no errors: the Result names the ending. An
// error means bad input, or that the browser, the model's endpoint or the disk failed.
func Run(ctx context.Context, job Job) (Result, error) {
	r, err := begin(job)
	if err != nil {
		return Result{}, err
	}
	r.life = ctx
	// One worker has Chrome's own profile, and so all that a login keeps there.
	chromes := &browser.Pool{CopiesCookies: true}
	if r.workers > 1 {
		r.job.Config.Browser.Pool = cmp.Or(job.Config.Browser.Pool, chromes)
	}
	var workers sync.WaitGroup
	for number := range r.workers {
		workers.Go(func() { r.stopFor(r.work(ctx, number)) })
	}
	workers.Wait()
	if err := chromes.Close(); err != nil {
		r.warn(err.Error())
	}
	tally, err := r.journal.Close()
	return r.end(ctx, tally, err)
}

func begin(job Job) (_ *run, err error) {
	if job.Clerk != nil {
		if job, err = job.byHand(); err != nil {
			return nil, err
		}
	}
	r := &run{job: job, answeredUnused: map[string]bool{}, endings: map[journal.Status]int{}, started: time.Now(), learning: make(chan struct{}, 1), budget: engine.NewBudget(job.Config.MaxCost)}
	r.pace = rate.NewLimiter(rate.Inf, 1)
	if job.Rate > 0 {
		r.pace.SetLimit(rate.Limit(job.Rate / time.Minute.Seconds()))
	}
	r.job.Config.OnWarning = engine.WarnOnce(job.Config.OnWarning)
	if strings.TrimSpace(job.Task) == "" || job.Config.URL == "" {
		return nil, engine.BadInput(errors.New(string(advice.GiveAddress)))
	}
	if r.job.Config.URL, err = guard.NormalizeURL(job.Config.URL); err != nil {
		return nil, engine.BadInput(fmt.Errorf("%s%w", advice.InAddress, err))
	}
	if r.secrets, err = guard.NewSecrets(job.Config.Secrets, r.job.Config.URL); err != nil {
		return nil, engine.BadInput(err)
	}
	if r.source, err = binding.For(job.Sheet, r.secrets.Names()); err != nil {
		return nil, engine.BadInput(err)
	}
	if r.start, err = r.source.ParseAddress(r.job.Config.URL); err != nil {
		return nil, engine.BadInput(fmt.Errorf("%s%w", advice.InAddress, err))
	}
	if err := job.checkUngrouped(""); err != nil {
		return nil, err
	}
	r.mayNeedGroup = job.checkUngrouped("Add line") != nil
	options := job.Ledger
	options.Task, options.URL, options.StateDir = job.Task, r.job.Config.URL, cmp.Or(options.StateDir, history.StateDir())
	if r.journal, err = journal.Open(cmp.Or(outFor(job), journal.DefaultDir(job.Sheet, options)), job.Sheet, options); err != nil {
		return nil, err
	}
	if r.cache, err = openCache(filepath.Join(r.journal.Dir(), journal.LearnedFile), job.Task+job.Config.Hint, r.prepare); err == nil {
		r.fields, err = openFieldHistory(r.journal.Dir(), options.StateDir, options.URL)
	}
	if err == nil {
		if options.DryRun && !job.findsOnly && r.cache.isProven {
			r.cache.path = ""
		}
		err = r.inherit()
	}
	if err != nil {
		_, _ = r.journal.Close() // Nothing has been added to it.
		return nil, engine.BadInput(err)
	}
	if job.OnBegin != nil {
		job.OnBegin(r.journal.Dir())
	}
	r.byVariety = r.columnsByVariety()
	if job.Config.Person != nil {
		r.job.Config.Person = &sharedPerson{Person: job.Config.Person, run: r}
	}
	r.todo = r.journal.Todo()
	r.halfSentFirst()
	r.workers = min(max(job.Workers, 1), len(r.todo))
	for _, note := range r.journal.Notes() {
		r.warn(note)
	}
	return r, nil
}

func (r *run) warn(text string) { r.job.Config.OnWarning(text) }

func (r *run) prepare(learned *recipe) error {
	learned.findsOnly = r.job.findsOnly
	return learned.prepare(r.source, r.job.Sheet.Columns, r.given())
}

// given is the text that the model's constants may come from.
func (r *run) given() string { return r.job.Task + "\n" + r.job.Config.Hint + "\n" + r.job.Config.URL }

func (r *run) cellsOf(row sheet.Row) cells {
	named := make(cells, len(row.Cells))
	for i, column := range r.job.Sheet.Columns {
		named[column] = row.Cells[i]
	}
	return named
}

// work does rows in one browser until none is left, or the run stops.
func (r *run) work(ctx context.Context, number int) (err error) {
	w, err := r.newWorker(ctx, number)
	if err != nil {
		return err
	}
	defer func() {
		result, closing := w.close()
		r.mu.Lock()
		defer r.mu.Unlock()
		r.result.Steps, r.result.Downloads = r.result.Steps+result.Steps, append(r.result.Downloads, result.Downloads...)
		err = cmp.Or(err, closing)
	}()
	for {
		row, more := r.take(ctx)
		if !more {
			return nil
		}
		rowCtx, done := w.beginRow()
		outcome, err := w.fill(rowCtx, row)
		done()
		if err = errors.Join(err, r.finish(row, outcome, w.journaled.Load())); err != nil {
			return err
		}
	}
}

// take waits until the rate allows another row, and returns it.
func (r *run) take(ctx context.Context) (row sheet.Row, more bool) {
	r.mu.Lock()
	if r.taken == len(r.todo) {
		r.mu.Unlock()
		return row, false
	}
	row, wait := r.todo[r.taken], r.pace.Reserve().Delay()
	r.taken++
	r.mu.Unlock()
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return row, r.halt == nil && ctx.Err() == nil
}

// turnToLearn waits until no other worker is with the model, while that is worth the wait.
func (r *run) turnToLearn(ctx context.Context) (release func(), err error) {
	if !r.replayed.Load() && len(r.cache.read().Recipes) >= mostIdleRecipes {
		return func() {}, nil
	}
	select {
	case r.learning <- struct{}{}:
		return func() { <-r.learning }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (r *run) stopFor(why error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.halt = cmp.Or(r.halt, why)
}

// finish records a row's outcome, and applies the stop rule.
func (r *run) finish(row sheet.Row, outcome journal.Outcome, journaled bool) error {
	// A row that was only begun keeps what earlier runs have said of it.
	untouched := outcome.Status == journal.Pending && outcome.Reason == ""
	var err error
	if !untouched || journaled {
		err = r.journal.Finish(row, outcome)
	}
	if kind := r.cache.kind(); err == nil && kind != "" {
		err = r.journal.SetUpdates(kind == changesRecord && !slices.ContainsFunc(r.cache.read().Recipes, (*recipe).mayAdd))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.ModelCalls, r.result.Usage = r.result.ModelCalls+outcome.ModelCalls, r.result.Usage.Plus(outcome.Usage)
	if untouched {
		return err
	}
	r.done++
	r.endings[outcome.Status]++
	r.modelRows += min(outcome.ModelCalls, 1)
	tooMany := r.unsaved.note(outcome, r.job.Ledger.Retry)
	if r.done < len(r.todo) {
		err = cmp.Or(err, tooMany)
	}
	progress := Progress{Done: r.done, Total: len(r.todo), Row: row, Outcome: outcome, ModelCalls: r.result.ModelCalls, Usage: r.result.Usage}
	if r.done > 1 {
		progress.Left = time.Since(r.firstDone) / time.Duration(r.done-1) * time.Duration(len(r.todo)-r.done)
	}
	if r.job.OnProgress != nil {
		r.job.OnProgress(progress)
	}
	if r.done == 1 {
		r.firstDone = time.Now() // OnProgress may have waited for a person.
	}
	return err
}

// end names the ending of the whole run. closing is the journal's error.
func (r *run) end(ctx context.Context, tally journal.Tally, closing error) (Result, error) {
	result := Result{Result: r.result, Tally: tally, ModelRows: r.modelRows}
	result.RunDir, result.Seconds = r.journal.Dir(), time.Since(r.started).Seconds()
	stopped, isStop := errors.AsType[*stop](r.halt)
	failure := closing
	if !isStop && ctx.Err() == nil {
		failure = errors.Join(r.halt, closing)
	}
	switch {
	case failure != nil:
		result.Status, result.Reason = history.Errored, failure.Error()
	case ctx.Err() != nil:
		result.Status, result.Reason = history.Stopped, "interrupted"
	case isStop:
		result.Status, result.Reason = stopped.status, stopped.reason
	case r.job.Ledger.DryRun && r.unsaved.all > 0:
		result.Status, result.Reason = history.Failed, r.drySummary()
	case !r.job.Ledger.DryRun && tally.Unsaved > 0 && tally.Saved == tally.Rows:
		result.Status, result.Reason = history.Failed, "every row was saved, but not each with its download"
	case r.unsaved.all > 0 || !r.job.Ledger.DryRun && tally.Unsaved > 0:
		result.Status, result.Reason = history.Failed, "not every row was saved"
	case r.partlyTried.Load() > 0:
		result.Status, result.Reason = history.Unverified, "the form goes on only after a write, so not every column was tried; "+string(advice.SeeHowFar)
	case r.job.Ledger.DryRun:
		result.Status, result.Reason = history.Success, "every row was filled and read back, and none was sent"
	case tally.Unchanged+tally.Done > 0:
		result.Status, result.Reason = history.Success, "every selected row is done"
	default:
		result.Status, result.Reason = history.Success, "every selected row is saved"
	}
	return result, failure
}
