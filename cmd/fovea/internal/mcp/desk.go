package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

// desk keeps a browser for the client: it starts one when one is needed, and chooses its start
// page, on which the host rules depend.
//
// Unless the user has set the rules with --url or --allow, the client's first address is the start
// page, so a local one opens the local addresses. A public page can talk the client into any call.
// So the first public address gets a new browser without them, and they stay shut from then on.
type desk struct {
	config agent.Config
	menu   action.Menu
	// browser is nil until it is needed.
	browser *agent.Direct
	// local is the start page of a browser that the client has begun on a local address.
	local string
	// public is set once the client may have seen a public page.
	public bool
	// unseen means that the client has no picture of the browser's last look.
	unseen bool
	// news is what the next Sight must say of the browser itself.
	news string
}

func (d *desk) clientChoosesStart() bool {
	return d.config.URL == "" && len(d.config.Allow) == 0 && !d.public
}

// awaitsStart reports whether no page has been opened yet, and the next will be the start page.
func (d *desk) awaitsStart() bool {
	d.dropIfGone(nil)
	return d.clientChoosesStart() && d.local == ""
}

// startsAnew reports whether a web address must be the start page of a new browser.
func (d *desk) startsAnew(address string) bool {
	if d.awaitsStart() {
		return true
	}
	// Such rules admit the local start page's host, and name any other that is spelled as local.
	onlyStart, err := guard.NewHosts([]string{d.local}, d.local)
	if !d.clientChoosesStart() || err != nil || onlyStart.CheckNavigation(address) == nil {
		return false
	}
	onlyPublic, _ := guard.NewHosts(nil)
	return onlyPublic.CheckNavigation(address) == nil
}

// start replaces the browser. The old one stays if the new one fails, unless it holds the profile.
func (d *desk) start(ctx context.Context, address string) error {
	const reason = "the client went on in a new browser"
	config, leavesLocal := d.config, d.local != ""
	if config.URL = address; config.Browser.ProfileDir != "" {
		d.warnOf(d.close(reason))
	}
	fresh, err := agent.OpenDirect(ctx, config)
	if err != nil {
		return err
	}
	d.warnOf(d.close(reason))
	d.browser, d.unseen = fresh, true
	if leavesLocal {
		d.news = "This host got a new browser, without the tabs of the local site. Local addresses stay blocked after a public page, " +
			"unless the server is started with --url and a local address."
	}
	return nil
}

// ready starts a browser if there is none.
func (d *desk) ready(ctx context.Context) error {
	if d.dropIfGone(nil); d.browser != nil {
		return nil
	}
	return d.start(ctx, d.config.URL)
}

// dropIfGone closes the run of a browser that has died or was closed, as err may tell.
func (d *desk) dropIfGone(err error) {
	if d.browser == nil {
		return
	}
	select {
	case <-d.browser.Browser().Closed():
	default:
		if !errors.Is(err, browser.ErrGone) {
			return
		}
	}
	d.warnOf(d.close("Chrome was closed, or died"))
	d.news = "Chrome was closed or died, so a new one was started. The old tabs are gone."
}

func (d *desk) close(reason string) error {
	if d.browser == nil {
		return nil
	}
	_, err := d.browser.Close(agent.Outcome{Status: history.Stopped, Reason: reason}, nil)
	d.browser, d.local = nil, ""
	return err
}

func (d *desk) warnOf(err error) {
	if err != nil {
		d.config.OnWarning(err.Error())
	}
}

// show passes a Sight on to the client.
func (d *desk) show(sight agent.Sight, err error) (agent.Sight, error) {
	if err != nil {
		return sight, d.failed(err)
	}
	if d.news != "" {
		sight.Text = "Notice: " + d.news + "\n" + sight.Text
	}
	d.unseen, d.news = false, ""
	return sight, nil
}

func (d *desk) failed(err error) error {
	d.unseen = d.unseen || !errors.Is(err, agent.ErrInput)
	if d.dropIfGone(err); d.browser == nil {
		return fmt.Errorf("%w; the next call starts a new Chrome", err)
	}
	return err
}

func (d *desk) look(ctx context.Context) (agent.Sight, error) {
	old := d.browser
	if err := d.ready(ctx); err != nil {
		return agent.Sight{}, err
	}
	// A browser that has just started has looked, and holds the notices of its start page.
	if d.browser == old {
		if err := d.browser.Look(ctx); err != nil {
			return agent.Sight{}, d.failed(err)
		}
	}
	return d.show(d.browser.Sight())
}

func (d *desk) open(ctx context.Context, address string) (agent.Sight, error) {
	arguments, err := json.Marshal(action.Goto{URL: address})
	if err != nil {
		return agent.Sight{}, err
	}
	return d.act(ctx, action.Goto{}.Type(), arguments)
}

func (d *desk) act(ctx context.Context, tool string, arguments json.RawMessage) (agent.Sight, error) {
	if tool == (action.Goto{}).Type() {
		return d.goTo(ctx, arguments)
	}
	if d.dropIfGone(nil); d.browser == nil || d.unseen {
		sight, err := d.look(ctx)
		sight.Text, sight.Refused = "Notice: "+tool+" was not done, since you had not seen this screen. Look at it, and call again.\n"+sight.Text, true
		return sight, err
	}
	return d.show(d.browser.Act(ctx, tool, arguments))
}

func (d *desk) goTo(ctx context.Context, arguments json.RawMessage) (agent.Sight, error) {
	tool := action.Goto{}.Type()
	if address := d.webAddress(arguments); address != "" && d.startsAnew(address) {
		if err := d.start(ctx, address); err != nil {
			return agent.Sight{}, err
		}
		if d.public = !d.browser.ReachesLocalHosts(); !d.public {
			d.local = address
		}
		return d.show(d.browser.Sight())
	}
	if err := d.ready(ctx); err != nil {
		return agent.Sight{}, err
	}
	return d.show(d.browser.Act(ctx, tool, arguments))
}

// webAddress returns the page that a goto asks for, or "" if it asks for anything else, which
// the action itself then judges.
func (d *desk) webAddress(arguments json.RawMessage) string {
	parsed, _ := d.menu.ParseCall(action.Goto{}.Type(), arguments, action.Screen{})
	asked, _ := parsed.(action.Goto)
	address, _ := guard.NormalizeURL(asked.URL)
	if scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); scheme != "http" && scheme != "https" {
		return ""
	}
	return address
}

// delegate returns a Result without a status if the task did not begin.
func (d *desk) delegate(ctx context.Context, task string, schema *action.DataSchema) (history.Result, error) {
	if err := d.ready(ctx); err != nil {
		return history.Result{}, err
	}
	d.public = d.public || d.awaitsStart() // From a blank page, the model can reach only public ones.
	ending, err := d.browser.Delegate(ctx, task, schema)
	if err != nil {
		err = d.failed(err)
	}
	return ending, err
}
