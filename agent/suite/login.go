package suite

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fovea-agent/fovea/browser"
)

// login is that of one file, which the first test that needs it runs in a browser of its own.
type login struct {
	job *job

	// mu is held while it runs.
	mu      sync.Mutex
	storage *browser.Storage
	// failures counts the attempts, which are bounded since a site may lock the account. result and
	// err are the last one's.
	failures int
	result   TestResult
	err      error
}

// logIn returns what the login has left. If this test is the one to run it, its result takes in the login's.
func (t *testRun) logIn(ctx context.Context) (*browser.Storage, error) {
	l := t.login
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.storage == nil && l.failures <= t.options.Retries {
		dir := filepath.Join(filepath.Dir(t.config.Out), fmt.Sprintf("%03d-login.%d", t.number+1, l.failures+1))
		run := t.runner.prepareRun(ctx, l.job, dir, l.failures > 0)
		if l.err = run.run(ctx); l.err == nil && run.result.Status.ending() == Passed.ending() {
			l.storage, l.err = run.saveStorage(ctx)
		}
		l.err = cmp.Or(l.err, t.runner.close(run))
		l.result, t.loginSteps = run.result, run.result.Steps
		if t.result.addCosts(l.result); l.storage == nil {
			l.failures++
			t.result.RunDir, t.result.Pictures, t.result.Problems = l.result.RunDir, l.result.Pictures, slices.Clone(l.result.Problems)
		}
	}
	switch {
	case l.err != nil:
		return nil, fmt.Errorf("the login failed: %w", l.err)
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case l.storage == nil:
		t.result.Reason = "the login failed: " + l.result.Reason
		return nil, errFailed
	}
	return l.storage, nil
}

// saveStorage lets the page rest first, since its last request may bring the token.
func (t *testRun) saveStorage(ctx context.Context) (*browser.Storage, error) {
	if err := t.begin(ctx); err != nil {
		return nil, err
	}
	if err := t.session.Refresh(ctx); err != nil {
		return nil, err
	}
	return t.session.Browser().SaveStorage(ctx)
}
