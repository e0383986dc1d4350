package explore

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/guard"
)

const (
	mostEntries = 100
	deepestMenu = 3
	// mostAlike bounds the links outside menus that differ only in their address's last part.
	mostAlike = 4
	// The map may take one mapShare-th of the time.
	mapShare = 5
)

var (
	// unsafeEntry matches what nobody has judged harmless, and may not be.
	unsafeEntry = regexp.MustCompile(`(?i)\b(?:(?:log|sign)[ _-]?(?:out|off)|abmelden|déconnexion|delete|destroy|remove|erase|purge|reset|unsubscribe|deactivate|revoke)\b|` +
		`^(?:empty|clear|pay|buy|send|cancel|discard|publish|approve|place order)\b`)
	digits = regexp.MustCompile(`\d+`)
)

// section is a part of the site that its navigation leads to. Its progress is under the explorer's lock.
type section struct {
	progress
	name  string
	entry *screen
	// controls is the same for pages of one layout, and like is the first section that has it.
	controls string
	like     *section
	flows    []*flow
	// isBusy is set while a worker has it.
	isBusy, isSeen bool
}

// key tells the section in a later run.
func (s *section) key() string { return s.name + " " + routeOf(s.entry.URL) }

// isLike reports whether two sections have the same controls, or addresses that differ only in a number.
func (s *section) isLike(other *section) bool {
	own, others := routeOf(s.entry.URL), routeOf(other.entry.URL)
	return s.controls != "" && s.controls == other.controls || own != others && digits.ReplaceAllString(own, "0") == digits.ReplaceAllString(others, "0")
}

// lead is a menu entry that is still to be followed.
type lead struct {
	browser.MenuEntry
	from  *screen
	depth int
	// isRevealed means that it shows only after a click that opened no section.
	isRevealed bool
}

// mapper follows the site's navigation with no model, and lets no write leave.
type mapper struct {
	*worker
	leads []lead
	// met holds the entries and the pages so far, and alike counts the links by their folder.
	met   map[string]bool
	alike map[string]int
	// blocker is the open browser's, and isClean means that it shows a page as its address would.
	blocker *browser.Row
	isClean bool
}

// drawMap finds the sections that can be reached from the screen that is open.
func (w *worker) drawMap(ctx context.Context, start *section) error {
	m := &mapper{worker: w, met: map[string]bool{}, alike: map[string]int{}}
	outline := w.visit.Browser().Outline(ctx)
	m.met[identity(w.visit.address(), outline)], m.met[contentOf(ctx, w.visit)] = true, true
	start.controls, w.fitsPhones = controlsOf(outline), outline.FitsPhones
	m.follow(start.entry, outline, 0, false)
	deadline := time.Now().Add(w.config.Timeout / mapShare)
	for tried := 0; len(m.leads) > 0; tried++ {
		if tried == mostEntries || time.Now().After(deadline) {
			w.config.OnWarning(fmt.Sprintf("the map is not complete: %d more links were not followed", len(m.leads)))
			break
		}
		next := m.leads[0]
		m.leads = m.leads[1:]
		if err := m.try(ctx, next); err != nil && !isLost(err) {
			return err
		}
	}
	return w.leave()
}

// follow lines up a page's entries that are new. Links outside menus count only on the start page.
func (m *mapper) follow(from *screen, outline browser.Outline, depth int, isRevealed bool) {
	entries := slices.Clone(outline.Entries)
	inMenus := slices.DeleteFunc(slices.Clone(entries), func(e browser.MenuEntry) bool { return !e.InMenu })
	if others := slices.DeleteFunc(entries, func(e browser.MenuEntry) bool { return e.InMenu }); depth == 0 {
		inMenus = append(inMenus, others...)
	}
	for _, entry := range inMenus {
		key, link := cmp.Or(entry.Href, entry.Words), parse(entry.Href)
		isElsewhere := entry.Href != "" && (link.Host != parse(m.config.URL).Host || entry.Href == m.visit.address())
		if m.met[key] || isElsewhere || depth >= deepestMenu || unsafeEntry.MatchString(entry.Words) || unsafeEntry.MatchString(routeOf(entry.Href)) {
			continue
		}
		m.met[key] = true
		if route := strings.TrimSuffix(routeOf(entry.Href), "/"); !entry.InMenu && (entry.InList || digits.MatchString(route)) {
			folder := route[:strings.LastIndex(route, "/")+1]
			if m.alike[folder]++; m.alike[folder] > mostAlike {
				continue
			}
		}
		m.leads = append(m.leads, lead{entry, from, depth + 1, isRevealed})
	}
}

// try clicks an entry. What comes up is a section, more entries, or nothing new.
func (m *mapper) try(ctx context.Context, l lead) error {
	m.config.OnProgress("mapping the site")
	reached, err := m.click(ctx, l)
	if reached == nil || err != nil {
		return err
	}
	v := m.visit
	address, outline, steps, content := v.address(), v.Browser().Outline(ctx), v.steps, contentOf(ctx, v)
	blocked := m.blocker.TakeBlocked()
	submits := slices.ContainsFunc(blocked, func(b browser.Blocked) bool { return b.IsSubmit })
	if parse(address).Host != parse(m.config.URL).Host || slices.ContainsFunc(v.Screen().Events, fact.IsDialog) {
		return nil
	}
	hasMoved := reached.URL != l.from.URL
	if len(blocked) == 0 { // A page may fail for want of a write.
		m.noteProblems(new(*reached), steps)
	}
	isNew := !m.met[identity(address, outline)] && (!m.met[content] || !hasMoved)
	m.met[identity(address, outline)], m.met[content] = true, true
	if !isNew {
		if !submits {
			m.follow(reached, outline, l.depth, true)
		}
		return nil
	}
	if hasMoved && len(v.Screen().Tabs) == 1 {
		if _, err := v.do(ctx, "Reload the page", engine.Script(action.Reload{})); err != nil {
			return err
		}
		m.isClean = identity(v.address(), v.Browser().Outline(ctx)) == identity(address, outline)
	}
	if m.isClean {
		reached.parent, reached.recording = nil, nil
		reached.leg = leg{Start: address, URL: reached.URL, Said: []string{fmt.Sprintf("open %s, by the link %q", reached.URL, m.secrets.Redact(l.Words))}}
	} else if submits {
		return nil // Its replay would send what was blocked here.
	}
	m.add(l.Words, reached, controlsOf(outline))
	m.follow(reached, outline, l.depth, !m.isClean)
	return nil
}

// click returns the screen that an entry leads to, or nil if it cannot be clicked.
func (m *mapper) click(ctx context.Context, l lead) (*screen, error) {
	// A menu that every page has saves the way back, unless the result may depend on where it was clicked.
	isAtHand := m.isClean && !l.isRevealed && (l.Href != "" || l.depth == 1) && !m.visit.Browser().ShowEntry(ctx, l.MenuEntry).Empty()
	if m.isClean = false; !isAtHand {
		for _, on := range l.from.path() {
			if err := m.advance(ctx, on); err != nil {
				return nil, err
			}
			if on.parent == nil {
				m.blocker = m.visit.blockWrites()
			}
		}
	}
	v := m.visit
	before := v.address()
	box := v.Browser().ShowEntry(ctx, l.MenuEntry)
	if box.Empty() {
		return nil, nil
	}
	if err := v.Look(ctx); err != nil {
		return nil, err
	}
	m.blocker.TakeBlocked()
	middle := box.Min.Add(box.Max).Div(2)
	click := engine.Script(action.Click{Point: action.Point{X: float64(middle.X), Y: float64(middle.Y)}, Button: "left", Count: 1})
	said := fmt.Sprintf("click %q in the menu", m.secrets.Redact(l.Words))
	end, err := v.do(ctx, said, engine.DeciderFunc(func(ctx context.Context, o engine.Observation) (engine.Decision, error) {
		if len(v.steps) > 0 {
			return engine.Decision{}, errLegEnds
		}
		return click.Decide(ctx, o)
	}))
	if err != nil {
		return nil, err
	}
	if isAtHand && v.address() == before {
		return m.click(ctx, l)
	}
	reached := &screen{parent: l.from, view: v.view(), leg: leg{Said: []string{said}, Told: []string{"click an entry of the menu"}, URL: m.secrets.Redact(v.address())}}
	if reached.recording, err = replay.Record(v.Dir(), end, v.Variables(v.vars)); err != nil {
		return nil, err
	}
	if reached.Steps = reached.recording.Steps(); len(reached.Steps) == 0 || reached.Steps[0].Action() == nil {
		return nil, nil
	}
	return reached, nil
}

// blockWrites keeps every write in the browser, until that is closed.
func (v *visit) blockWrites() *browser.Row {
	row := v.Browser().NewRow(func(browser.Write) bool { return false })
	row.BlockWrites(true)
	return row
}

// add makes a section of a screen, with the progress that an earlier run has made in it.
func (e *explorer) add(name string, entry *screen, controls string) *section {
	s := &section{name: guard.Line(e.secrets.Redact(name), longestName), entry: entry, controls: controls}
	if i := slices.IndexFunc(e.sections, s.isLike); i >= 0 {
		s.like = cmp.Or(e.sections[i].like, e.sections[i])
	}
	s.progress, entry.section = e.memory.Sections[s.key()], s
	e.sections = append(e.sections, s)
	e.register(entry)
	return s
}

func controlsOf(outline browser.Outline) string {
	var names []string
	for _, name := range outline.Controls {
		names = append(names, digits.ReplaceAllString(name, ""))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\n")
}

// identity tells pages apart, also those of an application that has one address.
func identity(address string, outline browser.Outline) string {
	return strings.Join([]string{address, digits.ReplaceAllString(strings.Join(outline.Headings, "\n"), ""), controlsOf(outline)}, "\n\n")
}

// contentOf is the same for a page that has two addresses, such as / and /#/inbox. One with little text goes by its address.
func contentOf(ctx context.Context, v *visit) string {
	const shortestContent = 200
	if text := v.Browser().PageText(ctx).Text; len(text) >= shortestContent {
		return text
	}
	return "at " + v.address()
}
