package sites

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	cleanFolder = "clean"
	// commandLimit bounds a command or a server's start, and stopLimit a server's end.
	commandLimit = 2 * time.Minute
	stopLimit    = 10 * time.Second
)

// application is what differs between the sites.
type application interface {
	needs() []program
	// install makes an empty application with the user admin, and returns the script that seeds it.
	install(ctx context.Context, at *site) (seedFile string, err error)
	// server returns the command that serves the site at its address.
	server(ctx context.Context, at *site) (*exec.Cmd, error)
	// apply changes the running site's data by a script in the application's own terms.
	apply(ctx context.Context, at *site, script string) error
	facts(ctx context.Context, at *site) (facts, error)
}

var applications = map[string]application{"gitea": gitea{}, "django": django{}, "dokuwiki": dokuwiki{}}

// program is a name on the PATH, or a path, with the command that installs it.
type program struct{ name, install string }

var sqlite = program{"sqlite3", "apt-get install sqlite3"}

// site is an application in a temporary folder. All of its users have the same password.
type site struct {
	app                  application
	name, root, password string

	// These belong to the latest server. ended is closed once it has gone, and log is whole by then.
	address string
	stop    func()
	ended   chan struct{}
	log     *bytes.Buffer
}

func newSite(name string) (*site, error) {
	app, known := applications[name]
	if !known {
		return nil, fmt.Errorf("there is no application %q: choose gitea, django or dokuwiki", name)
	}
	for _, needed := range app.needs() {
		if _, err := exec.LookPath(needed.name); err != nil {
			return nil, fmt.Errorf("%s is missing: install it with: %s", needed.name, needed.install)
		}
	}
	root, err := os.MkdirTemp("", "fovea-eval-")
	return &site{app: app, name: name, root: root, password: rand.Text(), stop: func() {}}, err
}

func (at *site) dir() string { return filepath.Join(at.root, "data", at.name) }

func (at *site) upload(name string) string { return filepath.Join(at.root, "data", "uploads", name) }

func (at *site) url() string { return "http://" + at.address + "/" }

// seed fills the application, and keeps a clean copy of its folder.
func (at *site) seed(ctx context.Context) error {
	if err := os.CopyFS(at.root, data); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*commandLimit)
	defer cancel()
	seedFile, err := at.app.install(ctx, at)
	if err != nil {
		return err
	}
	script, err := fs.ReadFile(data, "data/"+at.name+"/"+seedFile)
	if err != nil {
		return err
	}
	if err := at.start(ctx); err != nil {
		return err
	}
	err = at.app.apply(ctx, at, string(script))
	at.stop()
	if err != nil {
		return err
	}
	return copyTree(ctx, at.dir(), filepath.Join(at.root, cleanFolder))
}

// start returns once a server answers on a free port.
func (at *site) start(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	at.address = listener.Addr().String()
	if err := listener.Close(); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	cmd, err := at.app.server(ctx, at)
	if err == nil {
		at.log = new(bytes.Buffer)
		cmd.Stdout, cmd.Stderr = at.log, at.log
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // a server ends by a signal, and its log explains any other ending
		close(ended)
	}()
	at.ended, at.stop = ended, func() { cancel(); <-ended }
	return at.await(ctx)
}

func (at *site) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, at.url(), nil)
	if err != nil {
		return err
	}
	for again := time.Tick(100 * time.Millisecond); ; {
		if response, err := http.DefaultClient.Do(request); err == nil {
			return response.Body.Close()
		}
		select {
		case <-again:
		case <-at.ended:
			return at.failure("did not start")
		case <-ctx.Done():
			return at.failure("did not answer")
		}
	}
}

func (at *site) failure(what string) error {
	at.stop()
	return fmt.Errorf("%s %s; it printed:\n%s", at.name, what, at.log)
}

// command runs in the site's folder, and tells scripts where things are.
func (at *site) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = at.dir()
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + at.dir(), "LANG=C.UTF-8",
		"SITE_DIR=" + at.dir(), "SITE_UPLOADS=" + at.upload(""), "SITE_PASSWORD=" + at.password,
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopLimit
	return cmd
}

// output runs a command for at most commandLimit. Its error holds what the command printed.
func output(cmd *exec.Cmd) ([]byte, error) {
	var printed, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &printed, &complaints
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	defer time.AfterFunc(commandLimit, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", cmd.Args[0], err), errors.New(printed.String()+complaints.String()))
	}
	return printed.Bytes(), nil
}

func run(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}

// copyTree keeps owners, which Gitea needs, and times, by which DokuWiki numbers its revisions.
func copyTree(ctx context.Context, from, to string) error {
	return run(exec.CommandContext(ctx, "cp", "-a", from, to))
}
