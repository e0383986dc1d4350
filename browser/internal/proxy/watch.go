package proxy

import (
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// answerLag is how long after a connection's last bytes Chrome may take to tell of an answer in them.
	answerLag = time.Second
	// pingLimit is safely less than the 10 s after which Chrome gives up an HTTP/2 server that answers no ping.
	pingLimit = 5 * time.Second
	// leavingLag is how long Chrome may then take to close that connection, having opened the next.
	leavingLag = 250 * time.Millisecond
)

// ErrDropped is reported for a connection that ended while a watched request had no answer.
var ErrDropped = errors.New("the connection was closed without an answer")

// Watch keeps Chrome from sending a request twice. If a connection that was used before ends without
// an answer, Chrome sends its request again, whatever the method and below all interception; if it
// ends in a protocol error, Chrome does not (HttpNetworkTransaction::HandleIOError). So a connection
// that may have carried a watched request ends in such an error.
//
// Under TLS that is any on which Chrome has sent something since the Watch began. The others lose
// nothing by it, as they have ended anyway.
type Watch struct {
	all   *watches
	peer  string
	began time.Time
	ended chan struct{}

	// These are guarded by all.mu.
	carriers              map[*link]bool
	reached, wasUnreached bool
	// isGivenUp is set once Chrome has left a silent connection, after which it always sends again.
	isGivenUp bool
}

// watches are those that have not ended.
type watches struct {
	mu   sync.Mutex
	open []*Watch
}

// Watch comes before Chrome is let send a request to an address. It must be ended once that has its answer, or has failed.
func (p *Proxy) Watch(address *url.URL) *Watch {
	w := &Watch{all: &p.routes.watches, peer: peerOf(address), began: time.Now(), ended: make(chan struct{}), carriers: map[*link]bool{}}
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	w.all.open = append(w.all.open, w)
	return w
}

// IsIdleAfar reports whether a connection to an address on another machine has been silent for so long. Its server
// may close it while a request is on the way. On this machine there is no way to speak of.
func (p *Proxy) IsIdleAfar(address string, silence time.Duration) bool {
	target, err := url.Parse(address)
	if err != nil {
		return false
	}
	for key := range p.routes.afar.Range {
		if l := key.(*link); peerOf(l.target) == peerOf(target) && time.Since(time.Unix(0, l.heard.Load())) >= silence {
			return true
		}
	}
	return false
}

func peerOf(address *url.URL) string {
	return net.JoinHostPort(strings.ToLower(address.Hostname()), portOf(address))
}

// End must be called once.
func (w *Watch) End() {
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	w.all.open = slices.DeleteFunc(w.all.open, func(other *Watch) bool { return other == w })
	close(w.ended)
}

// NeverLeft reports whether its server could not be connected to, and not a byte has gone to it.
func (w *Watch) NeverLeft() bool {
	w.all.mu.Lock()
	defer w.all.mu.Unlock()
	return w.wasUnreached && !w.reached
}

func (s *watches) each(do func(*Watch)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.open {
		do(w)
	}
}

// maySend comes before any bytes go to a site.
func (s *watches) maySend(l *link) bool {
	may := true
	s.each(func(w *Watch) {
		isItsPeer := w.peer == peerOf(l.target)
		if isItsPeer && w.isGivenUp && !w.carriers[l] {
			may = false
			return
		}
		w.carriers[l], w.reached = true, w.reached || isItsPeer
	})
	return may
}

// awaitLeaving keeps a new connection from overtaking the news that Chrome has given up another.
func (s *watches) awaitLeaving(l *link) {
	var mayFollow bool
	s.each(func(w *Watch) {
		mayFollow = mayFollow || (w.peer == peerOf(l.target) && time.Since(w.began) > pingLimit)
	})
	if mayFollow && l.isTLS.Load() {
		time.Sleep(leavingLag)
	}
}

func (s *watches) chromeLeft(l *link) {
	s.each(func(w *Watch) {
		isSilent := l.isTLS.Load() && l.chromeSpokeLast.Load() && time.Since(w.began) > pingLimit
		w.isGivenUp = w.isGivenUp || (isSilent && w.carriers[l] && w.peer == peerOf(l.target))
	})
}

func (s *watches) unreached(target *url.URL) {
	s.each(func(w *Watch) { w.wasUnreached = w.wasUnreached || w.peer == peerOf(target) })
}

// awaitAnswers reports whether each request that a link may have carried has its answer, now or in a moment.
func (s *watches) awaitAnswers(ctx context.Context, l *link) bool {
	var carried []*Watch
	s.each(func(w *Watch) {
		if w.carriers[l] {
			carried = append(carried, w)
		}
	})
	ctx, cancel := context.WithTimeout(ctx, answerLag)
	defer cancel()
	for _, w := range carried {
		select {
		case <-w.ended:
		case <-ctx.Done():
			return false
		}
	}
	return true
}
