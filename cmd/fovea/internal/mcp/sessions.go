package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/agent/suite"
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
	// draft is the test of what the session has done. It is nil without a start page.
	draft *suite.Draft
	// lastSeen are words that a check has confirmed since the last turn, or "".
	lastSeen string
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
	return m.awaitsStart() || m.leavesLocal(m.local, address)
}

// leavesLocal reports whether an address is a public one, for a browser that the client has begun on another.
func (m *sessionManager) leavesLocal(start, address string) bool {
	// Such rules admit the start page's host, and name any other that is spelled as local.
	onlyStart, err := guard.NewHosts([]string{start}, start)
	if !m.clientChoosesStart() || err != nil || onlyStart.CheckNavigation(address) == nil {
		return false
	}
	return isPublic(address)
}

func isPublic(address string) bool {
	onlyPublic, _ := guard.NewHosts(nil)
	return onlyPublic.CheckNavigation(address) == nil
}

// startsAnewLater reports whether a goto after a call's first action would need a new browser. start is
// the local or first address that the call has by then, or "".
func (m *sessionManager) startsAnewLater(start string, actions []action.Action) bool {
	for i := 1; i < len(actions) && m.clientChoosesStart(); i++ {
		if later, _ := webAddress(actions[i:]); later != "" && (start == "" || !isPublic(start) && m.leavesLocal(start, later)) {
			return true
		}
	}
	return false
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
	if m.session, m.unseen = fresh, true; address != "" {
		m.draft = suite.NewDraft(fresh.Session, config)
	}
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
	_, err := m.end(agent.Outcome{Status: history.Stopped, Reason: reason})
	return err
}

// end closes the browser and its run.
func (m *sessionManager) end(outcome agent.Outcome) (history.Result, error) {
	result, err := m.session.Close(outcome, nil)
	m.session, m.draft, m.local, m.lastSeen = nil, nil, "", ""
	return result, err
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
	return m.act(ctx, func(action.Menu, action.Screen) ([]action.Action, error) {
		return []action.Action{action.Goto{URL: address}}, nil
	})
}

// anyScreen has every point on it, for reading a call before there is a browser.
var anyScreen = action.Screen{Size: image.Pt(math.MaxInt32, math.MaxInt32)}

// act does a call. Only a goto at its start may choose the start page, or be done on a screen that the client has not seen.
func (m *sessionManager) act(ctx context.Context, call remote.Call) (remote.Observation, error) {
	m.dropIfGone(nil)
	actions, err := call(m.menu, anyScreen)
	if err != nil {
		actions = nil // The session words the error for its own screen.
	}
	address, opens := webAddress(actions)
	isBlind := slices.ContainsFunc(actions, func(a action.Action) bool { return len(action.Points(a)) > 0 && !action.NamingOf(a).Unplaced })
	switch {
	case opens && isBlind:
		return remote.Observation{}, errors.New("a point cannot follow goto, whose page you have not seen; give the target's words")
	case m.startsAnewLater(cmp.Or(address, m.local), actions):
		return remote.Observation{}, errors.New("that goto must begin a call, since its page gets a new browser")
	case address != "" && m.startsAnew(address):
		return m.startWith(ctx, address, actions[1:])
	case opens:
		if err := m.ready(ctx); err != nil {
			return remote.Observation{}, err
		}
	case m.session == nil || m.unseen:
		seen, err := m.look(ctx)
		seen.Text, seen.Refused = "Notice: you had not seen this screen. Look at it, and call again.\n"+seen.Text, true
		return seen, err
	}
	if address != "" && m.draft == nil && m.session.Totals().Steps == 0 {
		config := m.config
		config.URL = address
		m.draft = suite.NewDraft(m.session.Session, config)
	}
	return m.perform(ctx, call)
}

// startWith opens a new browser on a start page, and does the actions there.
func (m *sessionManager) startWith(ctx context.Context, address string, actions []action.Action) (remote.Observation, error) {
	if err := m.start(ctx, address); err != nil {
		return remote.Observation{}, err
	}
	if m.public = m.session.Hosts().Restricts(); !m.public {
		m.local = address
	}
	if len(actions) == 0 {
		return m.show(m.session.Observe())
	}
	return m.perform(ctx, func(action.Menu, action.Screen) ([]action.Action, error) { return actions, nil })
}

func (m *sessionManager) perform(ctx context.Context, call remote.Call) (remote.Observation, error) {
	vars, err := m.beforeTurn(ctx)
	if err != nil {
		return remote.Observation{}, m.failed(err)
	}
	return m.show(m.session.Act(ctx, call, vars))
}

// beforeTurn keeps the draft in step, and returns the turn's variables.
func (m *sessionManager) beforeTurn(ctx context.Context) (vars map[string]string, err error) {
	if m.lastSeen = ""; m.draft != nil {
		err, vars = m.draft.BeforeTurn(ctx), m.draft.Variables()
	}
	return vars, err
}

// webAddress reports whether actions begin with a goto, and returns its page. That is "" if it asks
// for anything else, which the action itself then judges.
func webAddress(actions []action.Action) (address string, opens bool) {
	if len(actions) == 0 {
		return "", false
	}
	asked, opens := actions[0].(action.Goto)
	address, _ = guard.NormalizeURL(asked.URL)
	if scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); scheme != "http" && scheme != "https" {
		return "", opens
	}
	return address, opens
}

// delegate returns a Result without a status if the task did not begin.
func (m *sessionManager) delegate(ctx context.Context, task string, schema *action.DataSchema) (history.Result, error) {
	if err := m.ready(ctx); err != nil {
		return history.Result{}, err
	}
	m.public = m.public || m.awaitsStart() // From a blank page, the model can reach only public ones.
	vars, err := m.beforeTurn(ctx)
	if err != nil {
		return history.Result{}, m.failed(err)
	}
	ending, err := m.session.Delegate(ctx, remote.Task{Text: action.Variables(vars).Fill(task), Schema: schema, Variables: vars})
	if err != nil {
		err = m.failed(err)
	}
	return ending, err
}
