// Package form follows what has been entered into forms, and what a page says once they are sent.
package form

import (
	"context"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
	"github.com/fovea-agent/fovea/browser/internal/target"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

const (
	// mostWatched bounds how many of the latest entries that are no data are followed.
	mostWatched = 60
	// longestList bounds, in bytes, the list of losses in a refusal.
	longestList = 2000
)

// Tracker is the one account of what forms should hold. It warns of an entry that a form has lost,
// and finds fault with a user's data that is not held as it was given.
type Tracker struct {
	window *page.Window
	writes *traffic.Writes
	screen *screen.Screen
	aim    *target.Aim

	// The Window's lock guards the rest, and the entries that are data.
	entries    []*Entry
	lastSerial int
	// password is set from the typing of one until the next submit.
	password bool
	// plainPassword waits for TakePassword.
	plainPassword string
	messages      messages
	entered       entered
}

// New returns the Tracker of a Window that has yet to connect.
func New(w *page.Window, writes *traffic.Writes, s *screen.Screen, aim *target.Aim) *Tracker {
	f := &Tracker{window: w, writes: writes, screen: s, aim: aim}
	w.Attached.Subscribe(func(a page.Attachment) {
		if !a.IsWorker {
			page.Bind(w, a.Session, "reportEntries", f.notePressed)
			page.Bind(w, a.Session, "reportFields", f.entered.note)
			page.Bind(w, a.Session, "reportLines", f.messages.notePassing)
		}
	})
	writes.Sent.Subscribe(func(sent traffic.SentForm) {
		f.password = f.password && !sent.Wrote
		for _, e := range f.entries {
			e.isSent = e.isSent || (e.IsData && e.tab == sent.Tab)
		}
	})
	s.Waiting.Subscribe(f.watchNewDocuments)
	return f
}

func (f *Tracker) where(which func(*Entry) bool) []*Entry {
	return page.Read(f.window, func() []*Entry {
		return slices.DeleteFunc(slices.Clone(f.entries), func(e *Entry) bool { return !which(e) })
	})
}

func (f *Tracker) forget(which func(*Entry) bool) {
	f.window.Update(func() { f.entries = slices.DeleteFunc(f.entries, which) })
}

func isData(e *Entry) bool { return e.IsData }

// Expect notes what a field is about to hold. Data is followed from now on, and any other entry once
// it has proved to be there, which Watch says.
func (f *Tracker) Expect(ctx context.Context, t *page.Tab, v Value) (*Entry, error) {
	type order struct {
		ID int `json:"id"`
		mark
	}
	f.lastSerial++
	e := &Entry{Value: v, tab: t, serial: f.lastSerial}
	e.marking = new(page.Ask[mark](v.Field.Frame, "expectEntry", order{v.Field.ID, mark{Serial: e.serial, Kind: v.Kind, Want: v.Text, IsData: v.IsData}}))
	if !v.IsData {
		return e, nil
	}
	if err := f.awaitMark(ctx, e); err != nil {
		return nil, err
	}
	f.window.Update(func() { f.entries = append(f.entries, e) })
	f.writes.AddData(t, traffic.Datum{Text: v.Text, Origin: v.Field.Frame.Origin, IsChoice: v.Kind == Choice})
	return e, nil
}

// awaitMark also forgets the earlier entries that this one replaces.
func (f *Tracker) awaitMark(ctx context.Context, e *Entry) error {
	if e.marking == nil {
		return nil
	}
	marked, err := e.marking.Wait(ctx)
	f.window.Update(func() { e.mark, e.marking = marked, nil })
	if err == nil {
		f.forget(func(old *Entry) bool { return old.serial < e.serial && old.marking == nil && e.replaces(old) })
	}
	return err
}

// Watch says that an entry has been made.
func (f *Tracker) Watch(e *Entry) {
	page.Ask[page.Empty](e.Field.Frame, "watchEntry", e.serial)
	if !e.IsData {
		f.window.Update(func() { f.entries = append(f.entries, e) })
		f.forget(func(old *Entry) bool { return !old.IsData && old.serial <= e.serial-mostWatched })
	}
}

// NoteEnterIn notes that Enter was pressed in a field, which sends it whatever the action's label.
func (f *Tracker) NoteEnterIn(field *page.Element) {
	f.window.Update(func() {
		for _, e := range f.entries {
			e.isSent = e.isSent || (!e.IsData && e.Field.Frame.Document() == field.Frame.Document() && e.Field.ID == field.ID)
		}
	})
}

// NotePassword notes that an action types a secret, or into a password field.
func (f *Tracker) NotePassword() { f.window.Update(func() { f.password = true }) }

// NotePlainPassword notes a password that an action has as plain text.
func (f *Tracker) NotePlainPassword(text string) {
	if strings.TrimSpace(text) != "" && !f.window.Secrets.Uses(text) {
		f.window.Update(func() { f.plainPassword = text })
	}
}

// TakePassword returns the plain password that was noted since the last call, or "".
func (f *Tracker) TakePassword() (text string) {
	f.window.Update(func() { text, f.plainPassword = f.plainPassword, "" })
	return text
}

// EnteredPassword reports whether one has been typed since the last submit settled.
func (f *Tracker) EnteredPassword() bool {
	return page.Read(f.window, func() bool { return f.password })
}

// ForgetWatched forgets the entries that are no data, which a person may have changed on purpose.
func (f *Tracker) ForgetWatched() { f.forget(func(e *Entry) bool { return !e.IsData }) }

// Reset forgets every entry, and the last mark.
func (f *Tracker) Reset() {
	f.window.Update(func() {
		f.entries, f.password, f.messages, f.entered = nil, false, messages{told: f.messages.told}, entered{}
	})
	f.window.SetLoadLimit(f.window.Limits.Load)
	for _, t := range f.window.Tabs() {
		page.AskAll[page.Empty](t, "forgetEntries", page.Empty{})
	}
}

func (f *Tracker) notePressed(holdings []holding) {
	for _, h := range holdings {
		if i := slices.IndexFunc(f.entries, func(e *Entry) bool { return e.serial == h.Serial }); i >= 0 {
			f.entries[i].pressed = &h
		}
	}
}

// read finds the field of each entry that some open document has.
func (f *Tracker) read(ctx context.Context, entries []*Entry) (map[*Entry]holding, error) {
	bySerial, marks := map[int]*Entry{}, map[*page.Tab]map[string][]mark{}
	for _, e := range entries {
		if f.awaitMark(ctx, e) != nil || e.mark.Serial == 0 { // Without a mark, the field counts as gone.
			continue
		}
		if marks[e.tab] == nil {
			marks[e.tab] = map[string][]mark{}
		}
		origin := e.Field.Frame.Origin
		bySerial[e.serial], marks[e.tab][origin] = e, append(marks[e.tab][origin], e.mark)
	}
	holdings := map[*Entry]holding{}
	for _, t := range f.window.Tabs() {
		for _, frame := range t.Frames() {
			// A mark holds a value, so only its own origin's documents see it.
			own := marks[t][frame.Origin]
			if len(own) == 0 || t.State().Obstacle() != nil {
				continue
			}
			found, err := f.readIn(ctx, t, frame, own)
			if err != nil {
				return nil, err
			}
			for _, h := range found {
				if e := bySerial[h.Serial]; !holdings[e].Original {
					holdings[e] = h
				}
			}
		}
	}
	return holdings, nil
}

// readIn leaves out no frame that may hide a fault in data. Otherwise it is as patient as any survey.
func (f *Tracker) readIn(ctx context.Context, t *page.Tab, frame *page.Frame, marks []mark) (found []holding, err error) {
	answer := page.Ask[[]holding](frame, "readEntries", marks)
	if slices.ContainsFunc(marks, func(m mark) bool { return m.IsData }) {
		return answer.Wait(ctx)
	}
	err = page.SurveyOf(t, frame, answer).Each(ctx, func(_ *page.Frame, holdings []holding) { found = holdings })
	return found, err
}

// review reads some entries, and settles what became of those among them that were sent.
func (f *Tracker) review(ctx context.Context, which func(*Entry) bool) (map[*Entry]holding, error) {
	holdings, err := f.read(ctx, f.where(which))
	if err != nil {
		return nil, err
	}
	read := f.where(which)
	f.window.Update(func() {
		kept := afterSubmit(read, holdings)
		f.entries = slices.DeleteFunc(f.entries, func(e *Entry) bool {
			h, found := holdings[e]
			isOver := !e.IsData && (!found || h.Gone || h.Withdrawn || h.Released || e.mark.Want == "")
			return which(e) && (isOver || !slices.Contains(kept, e))
		})
		for _, e := range kept {
			e.isSent, e.wasSent = false, e.wasSent || e.isSent
			if h, found := holdings[e]; found {
				e.pressed = &h
			}
		}
	})
	return holdings, nil
}

func watchedOn(t *page.Tab) func(*Entry) bool {
	return func(e *Entry) bool { return !e.IsData && e.tab == t }
}

// BeforeAction refuses a submit whose form has lost something. It costs nothing unless the action
// submits, or follows one that did.
func (f *Tracker) BeforeAction(ctx context.Context, t *page.Tab, a action.Action) error {
	watched := f.where(watchedOn(t))
	// Typing checks for itself, once it knows its field.
	submits := len(watched) > 0 && action.HasEffect(a) && !action.Has(a, action.Enters)
	if submits {
		target, err := f.fieldOf(ctx, t, a)
		if err != nil {
			return err
		}
		return f.RefuseLosses(ctx, t, target, false)
	}
	if action.Observes(a) || !slices.ContainsFunc(watched, func(e *Entry) bool { return e.isSent }) {
		return nil
	}
	_, err := f.review(ctx, watchedOn(t))
	return err
}

// fieldOf finds what lies at an action's point or, if it has none, what has the focus.
func (f *Tracker) fieldOf(ctx context.Context, t *page.Tab, a action.Action) (*page.Element, error) {
	if p, ok := action.PointOf(a); ok {
		return t.ElementAt(ctx, f.screen.View().ToPage(p))
	}
	return t.FocusedElement(ctx)
}

// RefuseLosses refuses, once, to send the target's form without something that was entered into it.
// A target that is being retyped is not missed.
func (f *Tracker) RefuseLosses(ctx context.Context, t *page.Tab, target *page.Element, retyped bool) error {
	if len(f.where(watchedOn(t))) == 0 {
		return nil
	}
	asked := page.Ask[place](target.Frame, "placeInForm", target.ID)
	holdings, err := f.review(ctx, watchedOn(t))
	if err != nil {
		return err
	}
	at, err := asked.Wait(ctx)
	if err != nil {
		return err
	}
	sent := f.where(func(e *Entry) bool {
		// Fields and buttons outside any form may belong to any.
		return watchedOn(t)(e) && (e.mark.Form == at.Form || (!e.wasSent && (e.mark.Form == "" || at.Form == "")))
	})
	var missed []string
	for _, e := range sent {
		if !e.isIn(holdings[e]) && (!retyped || e.mark.Key != at.Key) {
			missed = append(missed, `"`+f.window.Quote(e.Shown, 60)+`" in `+f.window.NameOr(e.mark.Name, "its field"))
		}
	}
	f.forget(func(e *Entry) bool { return slices.Contains(sent, e) && !e.isIn(holdings[e]) })
	if len(missed) > 0 {
		return page.Refuse("not done: the form has lost what was entered earlier, perhaps out of view: %s. Enter it again, or repeat this action to go on without it",
			f.window.Quote(strings.Join(missed, "; "), longestList))
	}
	f.window.Update(func() {
		for _, e := range sent {
			e.isSent = true
		}
	})
	return nil
}
