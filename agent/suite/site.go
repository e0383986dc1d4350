package suite

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser/proctree"
)

const (
	startLimit    = 2 * time.Minute
	probeLimit    = 10 * time.Second
	probeInterval = 100 * time.Millisecond
	// stopLimit is how long a site may take to end by itself.
	stopLimit  = 5 * time.Second
	keptOutput = 4 << 10
)

// site is a file's start command, and where it is to answer. The zero site needs no starting.
type site struct{ command, dir, origin string }

func (j *job) site() site {
	if j.file.Start == "" {
		return site{}
	}
	return site{j.file.Start, filepath.Dir(j.file.Path), j.given[originName]}
}

// server is a running command, with all its children. A nil server was not started by us.
type server struct {
	tree   *proctree.Tree
	output lastOutput
	// exited is closed once the command has ended, and exit is then its error.
	exited chan struct{}
	exit   error
	// silent is closed once no process holds the command's output.
	silent chan struct{}
}

// start returns once an address of the site answers. One that does already is left alone.
func (s site) start(ctx context.Context, address string) (*server, error) {
	if s.command == "" || answers(ctx, address) || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	running, err := launch(s.command, s.dir, nil)
	if err != nil {
		return nil, fmt.Errorf("the command could not be started: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	for {
		ended := running.hasEnded()
		if answers(ctx, address) {
			return running, nil
		}
		if ended {
			running.end()
			return nil, running.explain(fmt.Sprintf("the command ended (%s) before %s answered", running.ending(), address))
		}
		select {
		case <-time.After(probeInterval):
		case <-ctx.Done():
			running.end()
			return nil, running.explain(fmt.Sprintf("%s did not answer in %.0f minutes; check that the command serves that address", address, startLimit.Minutes()))
		}
	}
}

// answers follows no redirect, so that nothing is asked of another host.
func answers(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return false
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		// Whether to trust a certificate is for Chrome to say.
		_, isUp := errors.AsType[*tls.CertificateVerificationError](err)
		return isUp
	}
	defer response.Body.Close()
	notYet := []int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	return !slices.Contains(notYet, response.StatusCode)
}

// launch starts a shell command in a folder. A nil environment is our own.
func launch(command, dir string, environment []string) (*server, error) {
	log, logIn, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer logIn.Close()
	cmd := proctree.Shell(command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, environment, logIn, logIn
	running := &server{exited: make(chan struct{}), silent: make(chan struct{})}
	if running.tree, err = proctree.Start(cmd, stopLimit); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	go func() {
		defer close(running.silent)
		defer log.Close()
		_, _ = io.Copy(&running.output, log) // The log only serves to explain an early end.
	}()
	go func() {
		defer close(running.exited)
		running.exit = cmd.Wait()
	}()
	return running, nil
}

// hasEnded does not hold for a command that succeeded and left its server in the background.
func (s *server) hasEnded() bool {
	return isClosed(s.exited) && (s.exit != nil || isClosed(s.silent))
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (s *server) ending() string {
	if s.exit != nil {
		return s.exit.Error()
	}
	return "exit status 0"
}

func (s *server) explain(what string) error {
	if output := s.output.text(); output != "" {
		return fmt.Errorf("%s; its last output was:\n%s", what, output)
	}
	return fmt.Errorf("%s; it printed nothing", what)
}

// stop ends the site. It returns an error if the command had failed before.
func (s *server) stop() error {
	if s == nil {
		return nil
	}
	died := isClosed(s.exited) && s.exit != nil
	if s.end(); died {
		return s.explain(fmt.Sprintf("the command ended (%s) while the tests ran", s.ending()))
	}
	return nil
}

// end asks the processes to quit, so that one can take its containers down, and then kills them.
func (s *server) end() {
	s.tree.Interrupt()
	select {
	case <-s.silent:
	case <-time.After(stopLimit):
	}
	s.tree.Kill()
	select {
	case <-s.exited:
	case <-time.After(stopLimit):
	}
}

// lastOutput keeps the end of what is written to it.
type lastOutput struct {
	mu   sync.Mutex
	tail []byte
	cut  bool
}

func (o *lastOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tail = append(o.tail, p...)
	if extra := len(o.tail) - keptOutput; extra > 0 {
		o.tail, o.cut = o.tail[extra:], true
	}
	return len(p), nil
}

// text has whole lines only, since half of a secret could not be redacted.
func (o *lastOutput) text() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := string(o.tail)
	if o.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(strings.ToValidUTF8(text, "?"))
}
