package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// The title of a Direct's run, and what its steps have in place of a model's name.
const (
	directTitle = "Actions and tasks from a client"
	directModel = "client"
)

// Direct is a Session that is worked one action at a time by a caller that does its own thinking.
// Its actions are guarded and recorded like a model's, and need none.
type Direct struct {
	*Session
	// caller has no client.
	caller *seat
	// downloads counts the files that have been reported.
	downloads int
}

// Sight is what the caller of a Direct is shown.
type Sight struct {
	// Text holds the notices and the tabs. It is inert, and has no secrets.
	Text string
	// Pictures are captioned. The last is the screen, to which the next action's coordinates refer.
	Pictures []model.Part
	// Refused means that the action was refused or did not work. A notice says why.
	Refused bool
	// Copied is what a copy took.
	Copied []string
}

func callersSeat(c Config) *seat {
	s := &seat{menu: c.browserMenu()}
	s.adopt(overlay.Optics{Style: overlay.DefaultStyle, Units: overlay.Pixels}, c)
	return s
}

// DirectMenu checks a Config without starting anything. It returns the actions of a Direct with
// that Config, and a sentence on its coordinates.
func DirectMenu(c Config) (menu action.Menu, coordinates string, err error) {
	if err := c.prepare(directTitle); err != nil {
		return menu, "", BadInput(err)
	}
	caller := callersSeat(c)
	return caller.menu, coordinateSystems[caller.optics.Units], nil
}

// OpenDirect is Open for a Direct.
func OpenDirect(ctx context.Context, c Config) (*Direct, error) {
	caller := callersSeat(c)
	c.Browser.Marks = caller.menu.Marks
	s, err := Open(ctx, directTitle, c)
	if err != nil {
		return nil, err
	}
	return &Direct{Session: s, caller: caller}, nil
}

// ReachesLocalHosts reports whether the start page has opened every local and private address.
func (d *Direct) ReachesLocalHosts() bool { return !d.config.Browser.Hosts.Restricts() }

func (d *Direct) view() overlay.View { return d.caller.optics.View(d.screen.Frame.Size()) }

// Act performs one of the menu's tools as a step, aimed at the last Sight. An error matches
// ErrInput if the arguments are wrong, and then nothing was done.
func (d *Direct) Act(ctx context.Context, tool string, arguments json.RawMessage) (Sight, error) {
	t := &turn{Step: d.newStep(d.title, directModel), seat: d.caller, view: d.view()}
	a, err := d.caller.menu.ParseCall(tool, arguments, d.screenFor(t.view))
	if err != nil {
		return Sight{}, BadInput(d.redactError(err))
	}
	t.actions, t.Rationale = []action.Action{a}, fmt.Sprintf("The client acts on %q", d.line(t.URL, longestURL))

	// The caller still has the picture that it aimed at, and is given all that it copies.
	defer func(size BeforeSize) { d.config.Before = size }(d.config.Before)
	d.config.Before, d.collected = BeforeOff, map[string]bool{}
	ctx, cancel := d.limitTime(ctx)
	defer cancel()
	err = (&run{Session: d.Session, vars: d.Variables(nil)}).play(ctx, t)
	if t.end != nil {
		t.Notices = append(t.Notices, t.end.Reason)
		d.notices = t.Notices
	}
	if err = errors.Join(err, d.record(t.Step)); err != nil {
		return Sight{}, d.redactError(err)
	}
	sight, err := d.Sight()
	sight.Refused = t.Acts[0].Outcome != history.Performed
	for _, item := range t.Collected {
		sight.Copied = append(sight.Copied, item.Text)
	}
	return sight, err
}

// Sight draws the latest look. Each notice, close-up and download is in one Sight only.
func (d *Direct) Sight() (Sight, error) {
	sight := Sight{Text: d.describeNotices()}
	for _, path := range d.newDownloads() {
		sight.Text += fmt.Sprintf("Downloaded: %q\n", path)
	}
	sight.Text += d.describeTabs()
	var err error
	sight.Pictures, err = d.screenParts(d.view())
	d.notices, d.screen.Crops = nil, nil
	return sight, err
}

func (d *Direct) newDownloads() []string {
	all := d.finishedDownloads()
	fresh := all[d.downloads:]
	d.downloads = len(all)
	return fresh
}

// Delegate has the model do a task, from the screen as it is now. schema may be nil. The Result,
// and the limit on cost, count this task alone.
func (d *Direct) Delegate(ctx context.Context, task string, schema *action.DataSchema) (history.Result, error) {
	began := time.Now()
	if err := checkTask(task); err != nil {
		return history.Result{}, BadInput(err)
	}
	if err := d.Look(ctx); err != nil {
		return history.Result{}, d.redactError(err)
	}
	d.browser.ForgetSubmits() // The caller has been told of its own.
	d.expect(schema)
	earlier := d.result
	d.result, d.collected = history.Result{Steps: earlier.Steps}, map[string]bool{}
	end, err := d.Do(ctx, Task{Text: task})
	own := d.result
	d.result.ModelCalls, d.result.Usage = earlier.ModelCalls+own.ModelCalls, earlier.Usage.Plus(own.Usage)
	d.result.Collected = slices.Concat(earlier.Collected, own.Collected)

	own.Status, own.Reason, own.Answer, own.Data = end.Status, end.Reason, end.Answer, end.Data
	own.Steps, own.Seconds = own.Steps-earlier.Steps, time.Since(began).Seconds()
	own.Downloads, own.RunDir = d.newDownloads(), d.Dir()
	return own, d.redactError(err)
}

// expect sets the schema that the next task's data must fit.
func (d *Direct) expect(schema *action.DataSchema) {
	d.config.Schema = schema
	for _, s := range []*seat{d.regular, d.stronger} {
		if s != nil {
			s.adopt(s.optics, d.config)
		}
	}
}
