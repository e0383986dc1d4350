package engine

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

var coordinateSystems = map[overlay.Units]string{
	overlay.Pixels:      "Coordinates are its pixels, from the top left.",
	overlay.Thousandths: "Coordinates run from 0 to 1000 across the whole picture, from the top left.",
	overlay.Fractions:   "Coordinates run from 0 to 1 across the whole picture, from the top left.",
}

// Viewer is how a Decider that goes by pictures is shown the screen, and which actions it is offered.
type Viewer struct {
	Menu   action.Menu
	optics overlay.Optics
}

// NewViewer takes these optics, apart from what the Config overrides, and offers the keys and the
// files that it allows.
func NewViewer(c Config, optics overlay.Optics) Viewer {
	if c.Overlay != nil {
		optics.Style = *c.Overlay
	}
	optics.Style.GridStep = cmp.Or(c.GridStep, optics.Style.GridStep)
	optics.Units = cmp.Or(c.Coords, optics.Units)
	menu := action.Menu{Keys: c.Keys, Marks: optics.Style.Marks, Fractional: optics.Units == overlay.Fractions}
	for _, path := range c.Browser.Files {
		menu.Files = append(menu.Files, filepath.Base(path))
	}
	return Viewer{menu, optics}
}

// CallerViewer is the Viewer of a calling program.
func CallerViewer(c Config) Viewer {
	v := NewViewer(c, overlay.Optics{Style: overlay.DefaultStyle, Units: overlay.Pixels})
	v.Menu.Caller = true
	return v
}

// Coordinates is a sentence on how to point.
func (v Viewer) Coordinates() string { return coordinateSystems[v.optics.Units] }

// begin returns a Decision without actions by the named decider, and the screen to parse them against.
func (v Viewer) begin(o Observation, name string) (Decision, action.Screen) {
	s := o.Session
	view := v.optics.View(s.screen.Frame.Size())
	screen := action.Screen{Size: view.Screen(), ToScreen: view.ToScreen, FromScreen: view.FromScreen}
	for _, mark := range s.screen.Marks {
		screen.Marks = append(screen.Marks, mark.Min.Add(mark.Max).Div(2))
	}
	return Decision{Step: s.newStep(o.run.task, name), view: view, success: "the model saw the task done", bySight: true, isCallers: v.Menu.Caller}, screen
}

// Show words the latest look and draws it, with the screen last. It shows each notice, error and close-up once.
func (v Viewer) Show(s *Session) (notices, tabs string, pictures []model.Part, err error) {
	notices = s.tellCaller() + s.describeNotices()
	pictures, err = s.screenParts(v.optics.View(s.screen.Frame.Size()))
	s.events, s.screen.Crops = nil, nil
	return notices, s.describeTabs(), pictures, err
}

// spellOut puts the task's variables in place of their slots, which a test's author may write as its file
// does, and the page's origin before each address that is only a path.
func (r *run) spellOut(d *Decision) {
	page, err := url.Parse(r.screen.Tabs[r.screen.Current].URL)
	for i, a := range d.Actions {
		if d.Middleware == nil {
			a = r.given.FillIn(a)
		}
		if visit, is := a.(action.Goto); is && err == nil && page.Host != "" && strings.HasPrefix(visit.URL, "/") && !strings.HasPrefix(visit.URL, "//") {
			visit.URL = page.Scheme + "://" + page.Host + visit.URL
			a = visit
		}
		d.Actions[i] = a
	}
}
