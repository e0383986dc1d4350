package chrome

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/proctree"
)

// stragglerLimit bounds the wait for Chrome's other processes once the main one has ended.
const stragglerLimit = 2 * time.Second

// process is Chrome with all its children.
type process struct {
	cmd *exec.Cmd
	// conn is nil for a Chrome without DevTools.
	conn   *devtools.Conn
	output firstOutput
	// exited is closed once the main process has ended and its children were killed.
	exited chan struct{}
	// silent is closed once no process holds Chrome's stderr. That includes the crash handler,
	// which leaves the process group and ends by itself.
	silent chan struct{}
}

// launch starts cmd, and closes our copies of the files that it inherits.
func launch(cmd *exec.Cmd, inherited ...*os.File) (*process, error) {
	logIn, logOut, err := os.Pipe()
	defer closeAll(append(inherited, logOut)...)
	if err != nil {
		return nil, err
	}
	cmd.Stderr = logOut
	// With no grace: a service that loses its browser while it starts would stay for seconds.
	tree, err := proctree.Start(cmd, 0)
	if err != nil {
		closeAll(logIn)
		return nil, err
	}
	p := &process{cmd: cmd, exited: make(chan struct{}), silent: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // ProcessState holds the outcome.
		tree.Kill()
	}()
	go func() {
		defer close(p.silent)
		defer logIn.Close()
		_, _ = io.Copy(&p.output, logIn) // The log only serves to explain a failed start.
	}()
	return p, nil
}

// launchWithPipe starts cmd with a DevTools pipe. Unlike a port, a pipe is open to no other program,
// and Chrome quits when our end closes.
func launchWithPipe(cmd *exec.Cmd) (p *process, err error) {
	commandsIn, commandsOut, commandsErr := os.Pipe()
	repliesIn, repliesOut, repliesErr := os.Pipe()
	if err = errors.Join(commandsErr, repliesErr); err == nil {
		passPipes(cmd, commandsIn, repliesOut)
		p, err = launch(cmd, commandsIn, repliesOut)
	}
	if err != nil {
		closeAll(commandsIn, commandsOut, repliesIn, repliesOut)
		return nil, err
	}
	p.conn = devtools.New(chromedp.NewPipeConn(repliesIn, commandsOut))
	return p, nil
}

// quit asks Chrome to save its profile and end.
func (p *process) quit() {
	devtools.Send(p.conn.Session(""), browser.Close, cdp.Empty{})
	p.awaitExit()
}

func (p *process) awaitExit() {
	select {
	case <-p.exited:
	case <-time.After(closeLimit):
	}
}

// kill returns once no process is left that could write to the profile.
func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.exited
	if p.conn != nil {
		p.conn.Close()
	}
	select {
	case <-p.silent:
	case <-time.After(stragglerLimit):
	}
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // A pipe has nothing to flush, and a nil file only reports an error.
	}
}
