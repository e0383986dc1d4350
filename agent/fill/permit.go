package fill

import (
	"net/http"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/browser"
)

// writePermit decides on each write of the browser's, whatever its action was labelled. The browser
// asks it on a goroutine of its own.
type writePermit struct {
	// mu is held through a decision, so that none is still open when its action or its row has ended.
	mu sync.Mutex
	// check must pass before a write leaves. While it is nil, none does.
	check   func() error
	wrote   bool
	stopped error
	// got is set if the action has sent something of the row by a GET.
	got bool
	// search, if set, takes the place of check for a GET.
	search func() error
}

// nothingToClear is for a login, which is no part of a row.
func nothingToClear() error { return nil }

// open begins an action. Its late writes are put to the same function, until the next one begins.
// So that function must not read what the worker goes on to change.
func (p *writePermit) open(check func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.check, p.wrote, p.got, p.stopped = check, false, false, nil
}

// expectSearch comes before an action. check is nil unless a GET of that action only looks for a record.
func (p *writePermit) expectSearch(check func() error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.search = check
}

// outcome reports whether the action wrote, or why a write of its was stopped.
func (p *writePermit) outcome() (wrote bool, stopped error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.wrote, p.stopped
}

func (p *writePermit) sentGet() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.got
}

func (p *writePermit) allows(write browser.Write) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.check == nil {
		return false
	}
	isGet := strings.HasPrefix(write.Name, http.MethodGet+" ")
	if p.got = p.got || isGet; p.search != nil && isGet {
		p.stopped = p.search()
		return p.stopped == nil
	}
	p.stopped = p.check()
	p.wrote = p.wrote || p.stopped == nil
	return p.stopped == nil
}
