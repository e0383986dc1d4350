package page

import "time"

// Limits bound every wait of a browser, and its downloads. Tests shorten them.
type Limits struct {
	// Answer is for one command to Chrome or a page, Start for getting ready for a first page, and
	// Action for one action, apart from what it waits for on purpose.
	Answer, Start, Action time.Duration
	// Load is for a server's first answer, and Reply for its answer to a marked submit.
	Load, Reply time.Duration
	// Settle caps the wait for an action's work, and Reaction that for a page that has shown none.
	Settle, Reaction time.Duration
	// Frame is how long an embedded frame, such as a busy advertisement, may hold up the rest.
	Frame time.Duration
	// Opening is for a tab that a page asked for to appear. A blocked popup never does.
	Opening time.Duration
	// LateWrite is how long after an action has settled a write still counts as its own.
	LateWrite time.Duration
	// Delay caps the wait for a write that a page puts off, and Body that for the rest of an answer, or for one over a socket.
	Delay, Body time.Duration
	// Announce is how long a held request waits for its page to say which script made it. A shared worker never does.
	Announce time.Duration
	// After LateAnswer, watch.js may have ceased to wait for a request.
	LateAnswer time.Duration
	// Focus is for a page's work on a click or a key before typing goes on, List for a scripted list's
	// options, and Chooser for a click to open a file chooser, for which Chrome allows no longer.
	Focus, List, Chooser time.Duration
	// Paint is for pixels to come to rest, and PDF for one to open. One that is damaged or locked never does.
	Paint, PDF time.Duration
	// Live is how long a picture or a gesture may keep a person's next gesture waiting.
	Live time.Duration
	// QuickDownload is how long a picture waits for a download, and Download how long a run's end does.
	QuickDownload, Download time.Duration
	// FileBytes is the size of one download, and AllBytes that of all.
	FileBytes, AllBytes float64
	Tabs                int
}

// DefaultLimits are those of a real run.
var DefaultLimits = Limits{
	Answer: 10 * time.Second, Start: 30 * time.Second, Action: 30 * time.Second, Load: 30 * time.Second, Reply: time.Minute,
	Settle: 12 * time.Second, Reaction: 500 * time.Millisecond, Frame: time.Second, Opening: 2 * time.Second,
	LateWrite: 3 * time.Second, Delay: 11 * time.Second, Body: 2 * time.Second,
	Announce: 300 * time.Millisecond, LateAnswer: 5 * time.Second,
	Focus: time.Second, List: 5 * time.Second, Chooser: 5 * time.Second, Paint: 1500 * time.Millisecond, PDF: 4 * time.Second,
	Live: 2 * time.Second, QuickDownload: time.Second, Download: 2 * time.Minute, FileBytes: 1e9, AllBytes: 2e9, Tabs: 20,
}

// PollInterval is the rest between two questions to a page that is at work.
const PollInterval = 8 * time.Millisecond

// recentKeys is how many keys a Recent is sure to have kept.
const recentKeys = 2000

// Recent is a map that cannot grow for ever: it forgets what has not been put for the longest.
type Recent[K comparable, V any] struct{ newer, older map[K]V }

// Put sets a key's value.
func (r *Recent[K, V]) Put(key K, value V) {
	if r.newer == nil || len(r.newer) == recentKeys {
		r.newer, r.older = map[K]V{}, r.newer
	}
	r.newer[key] = value
}

// Get returns a key's value, or the zero one.
func (r *Recent[K, V]) Get(key K) V {
	if value, found := r.newer[key]; found {
		return value
	}
	return r.older[key]
}
