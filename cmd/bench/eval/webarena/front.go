package webarena

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"sync"
	"sync/atomic"
)

const statePath = "/api/state"

var pagePaths = regexp.MustCompile(`^/(|index\.html|css/.+|js/.+|api/events)$`)

// front is what the browser sees of an application. The application's own server would also give
// away the state, the verifiers and the solutions.
type front struct {
	server *httptest.Server
	// peeked says that the browser asked for the state, which the pages only ever write.
	peeked atomic.Bool
	// stored is closed once the application holds a state. It has none until a page has loaded.
	stored chan struct{}
}

func serveFront(application *url.URL) *front {
	f := &front{stored: make(chan struct{})}
	proxy := httputil.NewSingleHostReverseProxy(application)
	// Each page that closes cuts its event stream, which is no fault.
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	stored := sync.OnceFunc(func() { close(f.stored) })
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch wanted := path.Clean(r.URL.Path); {
		case wanted == statePath && r.Method == http.MethodPut:
			proxy.ServeHTTP(w, r)
			stored()
		case wanted == statePath:
			f.peeked.Store(true)
			http.NotFound(w, r)
		case pagePaths.MatchString(wanted):
			proxy.ServeHTTP(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	return f
}

func (f *front) close() {
	// Close alone would wait for an event stream, which never ends.
	f.server.CloseClientConnections()
	f.server.Close()
}
