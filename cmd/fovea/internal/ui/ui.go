// Package ui serves the page behind "fovea ui", and runs what a person asks for there: tasks,
// replays, tests and spreadsheets, one at a time.
package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

//go:embed web views
var web embed.FS

// longestFarewell is how long the pages have to take the last state.
const longestFarewell = 500 * time.Millisecond

// Options are what the command line gives the page.
type Options struct {
	// Listen is a loopback address and a port. Empty means a free port.
	Listen string
	// StateDir holds the runs, and what the page keeps between launches.
	StateDir string
	// Config is what each run's own is made from. A model's key in it spares the first use.
	Config agent.Config
	// TestSecret finds a secret that a test file names.
	TestSecret func(name string) (guard.Secret, error)
}

// Server is one launch of the page.
type Server struct {
	options    Options
	listener   net.Listener
	token      string
	stateStore *stateStore
	account    *account
	tasks      *store[[]savedTask]
	setups     *store[[]sheetSetup]
	runsDir    string
	// sheetsDir is this launch's own, and is made when it is needed.
	sheetsDir string

	// life ends when the server does.
	life   context.Context
	isOnly bool
	// mu is held while one job gives way to the next.
	mu  sync.Mutex
	job *job
}

// Listen opens the port. The caller must call Serve.
func Listen(options Options) (*Server, error) {
	address, err := loopback(cmp.Or(options.Listen, ":0"))
	if err != nil {
		return nil, agent.BadInput(err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, agent.BadInput(fmt.Errorf("%w; choose another port with --listen", err))
	}
	options.Config.OffLimits = []int{listener.Addr().(*net.TCPAddr).Port}
	options.Config.Browser.Headless = true // The page is its window.
	own := filepath.Join(options.StateDir, "ui")
	return &Server{
		options: options, listener: listener, token: rand.Text(), stateStore: newStateStore(), runsDir: filepath.Join(options.StateDir, "runs"),
		account:   &account{given: options.Config.Model, saved: &store[preferences]{path: filepath.Join(own, "settings.json")}},
		sheetsDir: history.NewDir(filepath.Join(own, "sheets")),
		tasks:     &store[[]savedTask]{path: filepath.Join(own, "tasks.json")},
		setups:    &store[[]sheetSetup]{path: filepath.Join(own, "sheets.json")},
	}, nil
}

// loopback returns the address to listen on. No name is looked up, since it could lead anywhere.
func loopback(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", fmt.Errorf("--listen %q is not an address with a port; give one such as 127.0.0.1:7000", address)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return "", fmt.Errorf("--listen %s is not loopback, and whoever reaches the page can act as you; "+
			"listen on 127.0.0.1, and reach it from elsewhere through ssh -L", address)
	}
	return net.JoinHostPort(host, port), nil
}

// URL is the page's address, with the token that opens it.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/?token=" + s.token }

// Serve answers until ctx ends. It returns once the run in hand is saved and its Chrome has gone.
func (s *Server) Serve(ctx context.Context) error { return s.serve(ctx, nil) }

// serve ends with the job that only starts, if that is given.
func (s *Server) serve(ctx context.Context, only func() error) error {
	life, end := context.WithCancel(ctx)
	defer end()
	if s.life, s.isOnly = life, only != nil; s.isOnly {
		if err := only(); err != nil {
			return errors.Join(err, s.listener.Close())
		}
		go func(ended <-chan struct{}) {
			<-ended
			end()
		}(s.job.ended)
	}
	// Requests outlast the job, so that each page is told how it has ended.
	open, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{
		Handler:           s.guarded(s.routes()),
		BaseContext:       func(net.Listener) context.Context { return open },
		ReadHeaderTimeout: 10 * time.Second,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	served := make(chan error, 1)
	go func() {
		served <- server.Serve(s.listener)
		end()
	}()
	<-life.Done()
	s.closeJob()
	hangUp()
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestFarewell)
	defer cancel()
	if server.Shutdown(closing) != nil {
		_ = server.Close() // A browser keeps connections that it has never used.
	}
	err := <-served
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(s.sheetsDir))
}

// routes are the paths below the token.
func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	page := template.Must(template.ParseFS(web, "views/*.html"))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = page.ExecuteTemplate(w, "index.html", struct{ Root, Theme string }{"/" + s.token, s.account.theme()}) // Only a reader that has left fails it.
	})
	mux.HandleFunc("GET /web/{name}", serveAsset)
	mux.HandleFunc("GET /events", s.stateStore.serveEvents)
	mux.HandleFunc("GET /frame", s.stateStore.serveFrame)
	mux.HandleFunc("GET /runs/{name}/{file...}", s.serveRunFile)
	mux.HandleFunc("GET /output/{file...}", s.serveOutput)

	mux.Handle("POST /api/account", call(s.account.describe))
	mux.Handle("POST /api/account/connect", call(s.account.connect))
	mux.Handle("POST /api/account/forget", call(s.account.forget))
	mux.Handle("POST /api/limits", call(s.describeLimits))
	mux.Handle("POST /api/limits/set", call(s.setLimits))
	mux.Handle("POST /api/theme", order(s.account.setTheme))
	mux.Handle("POST /api/task", call(s.startTask))
	mux.Handle("POST /api/follow-up", call(s.followUp))
	mux.Handle("POST /api/wish", order(s.stateStore.intent))
	mux.Handle("POST /api/reply", order(s.stateStore.reply))
	mux.Handle("POST /api/gestures", order(s.gesture))
	mux.HandleFunc("POST /api/gestures/file", s.uploadChosen)
	mux.Handle("POST /api/record", order(s.startRecording))
	mux.Handle("POST /api/finish", order(s.finish))
	mux.Handle("POST /api/saved", call(s.listSaved))
	mux.Handle("POST /api/saved/add", call(s.save))
	mux.Handle("POST /api/saved/remove", call(s.unsave))
	mux.Handle("POST /api/runs", call(s.listRuns))
	mux.Handle("POST /api/runs/open", call(s.openRun))
	mux.Handle("POST /api/runs/replay", call(s.startReplay))
	mux.Handle("POST /api/runs/delete", order(s.deleteRun))
	mux.Handle("POST /api/folder", call(listFolder))
	mux.Handle("POST /api/tests", call(s.startTests))
	s.routeSheets(mux)
	return mux
}

// assetTypes are spelled out, since the Windows registry may call a script plain text.
var assetTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	w.Header().Set("Content-Type", assetTypes[filepath.Ext(name)])
	http.ServeFileFS(w, r, web, "web/"+name)
}
