package chrome

import (
	"context"
	_ "embed"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// socketsPage has the rights of chrome://net-internals, and nothing to draw or run.
// preferences.json lets it load.
const socketsPage = "chrome://net-internals/browser_bridge.js"

//go:embed idle.js
var idleScript string

// ErrNoSocketsPage means that this Chrome cannot be made to close its idle connections. The headless
// shell lacks the page for it, and a policy may forbid that.
var ErrNoSocketsPage = errors.New("this Chrome does not open chrome://net-internals")

// Sockets are the connections of one browser context.
type Sockets struct {
	chrome *Chrome
	within cdp.BrowserContextID

	mu   sync.Mutex
	page *HiddenPage
	// lasting is the error that every further call would end with.
	lasting error
}

// Sockets returns those of a browser context, or of the profile if that is empty. They cost
// nothing until CloseIdle, and must be released before the context ends.
func (c *Chrome) Sockets(within cdp.BrowserContextID) *Sockets {
	return &Sockets{chrome: c, within: within}
}

// CloseIdle returns once the connections that carry no request are closed. It harms no request.
func (s *Sockets) CloseIdle(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lasting != nil {
		return s.lasting
	}
	if s.page != nil && s.ask(ctx) == nil {
		return nil
	}
	s.closePage() // It may have crashed.
	err := s.openPage(ctx)
	if err == nil {
		err = s.ask(ctx)
	}
	if errors.Is(err, ErrNoSocketsPage) || errors.Is(err, errScript) {
		s.closePage()
		s.lasting = ErrNoSocketsPage
		return s.lasting
	}
	return err
}

func (s *Sockets) ask(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	_, err := s.page.evaluate(ctx, idleScript)
	return err
}

func (s *Sockets) openPage(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	if s.page, err = s.chrome.openHiddenPage(ctx, s.within); devtools.IsRefusal(err) {
		return ErrNoSocketsPage
	} else if err != nil {
		return err
	}
	loaded, err := devtools.Call(ctx, s.page.Session, page.Navigate, page.NavigateParams{URL: socketsPage})
	if loaded.ErrorText != "" {
		return ErrNoSocketsPage
	}
	return err
}

func (s *Sockets) closePage() {
	if s.page != nil {
		s.page.Close()
		s.page = nil
	}
}

// Release frees what CloseIdle needed, which fails from now on.
func (s *Sockets) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closePage()
	s.lasting = devtools.ErrClosed
}
