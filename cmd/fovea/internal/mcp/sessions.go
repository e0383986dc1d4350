package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// sessionManager keeps a browser for the client: it starts one when one is needed, and chooses its start
// page, on which the host rules depend.
//
// Unless the user has set the rules with --url or --allow, the client's first address is the start
// page, so a local one opens the local addresses. A public page can talk the client into any call.
// So the first public address gets a new browser without them, and they stay shut from then on.
type sessionManager struct {
	config agent.Config
	menu   action.Menu
	// session is nil until it is needed.
	session *remote.Session
	// local is the start page of a browser that the client has begun on a local address.
	local string
	// public is set once the client may have seen a public page.
	public bool
	// unseen means that the client has no picture of the browser's last look.
	unseen bool
	// news is what the next Observation must say of the browser itself.
	news string
}

func (m *sessionManager) clientChoosesStart() bool {
	return m.config.URL == "" && len(m.config.Allow) == 0 && !m.public
}

// awaitsStart reports whether no page has been opened yet, and the next will be the start page.
func (m *sessionManager) awaitsStart() bool {
	m.dropIfGone(nil)
	return m.clientChoosesStart() && m.local == ""
}

// startsAnew reports whether a web address must be the start page of a new browser.
func (m *sessionManager) startsAnew(address string) bool {
	if m.awaitsStart() {
		return true
	}
	// Such rules admit the local start page's host, and name any other that is spelled as local.
	onlyStart, err := guard.NewHosts([]string{m.local}, m.local)
	if !m.clientChoosesStart() || err != nil || onlyStart.CheckNavigation(address) == nil {
		return false
	}
	onlyPublic, _ := guard.NewHosts(nil)
	return onlyPublic.CheckNavigation(address) == nil
}

// start replaces the browser. The old one stays if the new one fails, unless it holds the profile.
func (m *sessionManager) start(ctx context.Context, address string) error {
	const reason = "the client went on in a new browser"
	config, leavesLocal := m.config, m.local != ""
	config.URL = address
	if config.Browser.ProfileDir != "" {
		m.warnOf(m.close(reason))
	}
	fresh, err := remote.Open(ctx, remote.CallerTitle, config)
	if err != nil {
		return err
	}
	m.warnOf(m.close(reason))
	m.session, m.unseen = fresh, true
	if leavesLocal {
		m.news = "This host got a new browser, without the tabs of the local site. Local addresses stay blocked after a public page, " +
			"unless the server is started with --url and a local address."
	}
	return nil
}

// ready starts a browser if there is none.
func (m *sessionManager) ready(ctx context.Context) error {
	m.dropIfGone(nil)
	if m.session != nil {
		return nil
	}
	return m.start(ctx, m.config.URL)
}

// dropIfGone closes the run of a browser that has died or was closed, as err may tell.
func (m *sessionManager) dropIfGone(err error) {
	if m.session == nil {
		return
	}
	select {
	case <-m.session.Browser().Closed():
	default:
		if !errors.Is(err, browser.ErrGone) {
			return
		}
	}
	m.warnOf(m.close("Chrome was closed, or died"))
	m.news = "Chrome was closed or died, so a new one was started. The old tabs are gone."
}

func (m *sessionManager) close(reason string) error {
	if m.session == nil {
		return nil
	}
	_, err := m.session.Close(agent.Outcome{Status: history.Stopped, Reason: reason}, nil)
	m.session, m.local = nil, ""
	return err
}

func (m *sessionManager) warnOf(err error) {
	if err != nil {
		m.config.OnWarning(err.Error())
	}
}

// show passes an Observation on to the client.
func (m *sessionManager) show(seen remote.Observation, err error) (remote.Observation, error) {
	if err != nil {
		return seen, m.failed(err)
	}
	if m.news != "" {
		seen.Text = "Notice: " + m.news + "\n" + seen.Text
	}
	m.unseen, m.news = false, ""
	return seen, nil
}

func (m *sessionManager) failed(err error) error {
	m.unseen = m.unseen || !errors.Is(err, agent.ErrInput)
	m.dropIfGone(err)
	if m.session == nil {
		return fmt.Errorf("%w; the next call starts a new Chrome", err)
	}
	return err
}

func (m *sessionManager) look(ctx context.Context) (remote.Observation, error) {
	old := m.session
	if err := m.ready(ctx); err != nil {
		return remote.Observation{}, err
	}
	// A browser that has just started has looked, and holds the notices of its start page.
	if m.session == old {
		if err := m.session.Look(ctx); err != nil {
			return remote.Observation{}, m.failed(err)
		}
	}
	return m.show(m.session.Observe())
}

func (m *sessionManager) open(ctx context.Context, address string) (remote.Observation, error) {
	arguments, err := json.Marshal(action.Goto{URL: address})
	if err != nil {
		return remote.Observation{}, err
	}
	return m.act(ctx, action.Goto{}.Type(), arguments)
}

func (m *sessionManager) act(ctx context.Context, tool string, arguments json.RawMessage) (remote.Observation, error) {
	if tool == (action.Goto{}).Type() {
		return m.goTo(ctx, arguments)
	}
	m.dropIfGone(nil)
	if m.session == nil || m.unseen {
		seen, err := m.look(ctx)
		seen.Text, seen.Refused = "Notice: "+tool+" was not done, since you had not seen this screen. Look at it, and call again.\n"+seen.Text, true
		return seen, err
	}
	return m.show(m.session.Act(ctx, tool, arguments))
}

func (m *sessionManager) goTo(ctx context.Context, arguments json.RawMessage) (remote.Observation, error) {
	tool := action.Goto{}.Type()
	if address := m.webAddress(arguments); address != "" && m.startsAnew(address) {
		if err := m.start(ctx, address); err != nil {
			return remote.Observation{}, err
		}
		m.public = m.session.Hosts().Restricts()
		if !m.public {
			m.local = address
		}
		return m.show(m.session.Observe())
	}
	if err := m.ready(ctx); err != nil {
		return remote.Observation{}, err
	}
	return m.show(m.session.Act(ctx, tool, arguments))
}

// webAddress returns the page that a goto asks for, or "" if it asks for anything else, which
// the action itself then judges.
func (m *sessionManager) webAddress(arguments json.RawMessage) string {
	parsed, _ := m.menu.ParseCall(action.Goto{}.Type(), arguments, action.Screen{})
	asked, _ := parsed.(action.Goto)
	address, _ := guard.NormalizeURL(asked.URL)
	if scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); scheme != "http" && scheme != "https" {
		return ""
	}
	return address
}

// delegate returns a Result without a status if the task did not begin.
func (m *sessionManager) delegate(ctx context.Context, task string, schema *action.DataSchema) (history.Result, error) {
	if err := m.ready(ctx); err != nil {
		return history.Result{}, err
	}
	m.public = m.public || m.awaitsStart() // From a blank page, the model can reach only public ones.
	ending, err := m.session.Delegate(ctx, remote.Task{Text: task, Schema: schema})
	if err != nil {
		err = m.failed(err)
	}
	return ending, err
}
