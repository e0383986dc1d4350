package browser

import (
	"context"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// mostEntries bounds how many of the latest entries are watched.
const mostEntries = 60

// entries is what any action has put into forms, kept only to notice that a form has lost some of
// it. A row is the stricter account of what Enter was given.
type entries struct {
	watched []*entry
}

// entry is one value that was typed, chosen or uploaded.
type entry struct {
	field *element
	tab   *tab
	// entered is how the action put it, and so holds a secret only by its name.
	entered string
	// marking is the page's answer with the mark. No action waits for it until the mark is needed.
	marking *answer[entryMark]
	mark    entryMark
	// sent is set from a submit until it is known what came of the form. A resent entry stayed in it.
	sent, resent bool
}

// entryMark is how js/inspect finds a field again, also in a new document, and what it held.
type entryMark struct {
	// ID counts only in the document with that Document.
	ID       int     `json:"id"`
	Document float64 `json:"document"`
	Form     string  `json:"form"`
	Key      string  `json:"key"`
	Name     string  `json:"name"`
	State    string  `json:"state"`
	// Echoes counts the state in the page's text.
	Echoes int `json:"echoes"`
	// Kind is "text", "choice", or "fragile" for a file or password, which no site sends back.
	Kind string `json:"kind"`
}

// fate is what js/inspect says has become of an entry. One that no longer matters has none.
type fate string

const (
	entryHeld fate = "held"
	entryLost fate = "lost"
)

func (b *Browser) noteEntry(field *element, entered string) {
	e := &entry{field: field, entered: entered, marking: new(ask[entryMark](field.frame, "markEntry", field.id))}
	e.tab = read(b, func() *tab { return b.current })
	if b.entries.watched = append(b.entries.watched, e); len(b.entries.watched) > mostEntries {
		b.entries.watched = slices.Delete(b.entries.watched, 0, 1)
	}
}

// markSentFrom notes that Enter was pressed in a field, which sends it whatever the action's label.
func (s *entries) markSentFrom(field *element) {
	for _, e := range s.watched {
		e.sent = e.sent || (e.field.frame.ownWorld.UniqueID == field.frame.ownWorld.UniqueID && e.field.id == field.id)
	}
}

// checkEntries runs before each action on a page. It costs nothing unless the action submits, or
// follows one that did.
func (b *Browser) checkEntries(ctx context.Context, t *tab, a action.Action) error {
	if slices.ContainsFunc(b.entries.watched, func(e *entry) bool { return e.sent && e.tab == t }) && !action.Observes(a) {
		if err := b.reviewSubmit(ctx, t); err != nil {
			return err
		}
	}
	// Typing checks for itself, once it knows its field.
	if _, types := a.(action.Type); types || !hasEffect(a) || len(b.entries.watched) == 0 {
		return nil
	}
	target, err := b.targetElement(ctx, t, a)
	if err != nil {
		return err
	}
	return b.refuseLosses(ctx, t, target, false)
}

// targetElement finds what lies at an action's point or, if it has none, what has the focus.
func (b *Browser) targetElement(ctx context.Context, t *tab, a action.Action) (*element, error) {
	if p, ok := action.Target(a); ok {
		return b.elementAt(ctx, t, b.toPage(p))
	}
	return b.focusedElement(ctx, t)
}

func hasEffect(a action.Action) bool {
	return action.EffectOf(a) == action.Submit || action.EffectOf(a) == action.Irreversible
}

// fates asks what has become of the tab's entries, and forgets those that no longer matter.
func (b *Browser) fates(ctx context.Context, t *tab) (map[*entry]fate, error) {
	latest := map[[3]string]*entry{}
	for _, e := range b.entries.watched {
		if e.tab != t {
			continue
		}
		if e.marking != nil {
			e.mark, _ = e.marking.wait(ctx) // Without a mark, the field counts as gone.
			e.marking = nil
		}
		latest[[3]string{e.field.frame.origin, e.mark.Form, e.mark.Key}] = e
	}
	byOrigin, marks := map[string][]*entry{}, map[string][]entryMark{}
	for key, e := range latest {
		byOrigin[key[0]], marks[key[0]] = append(byOrigin[key[0]], e), append(marks[key[0]], e.mark)
	}
	fates := map[*entry]fate{}
	// A mark holds a value, so only its own origin's documents see it.
	err := askAll(b, t, func(f *frame) answer[[]fate] { return ask[[]fate](f, "entryFates", marks[f.origin]) }).
		each(ctx, func(f *frame, answers []fate) {
			for i, answer := range answers {
				if e := byOrigin[f.origin][i]; answer != "" && fates[e] != entryHeld {
					fates[e] = answer
				}
			}
		})
	if err == nil {
		b.entries.forget(func(e *entry) bool { return e.tab == t && fates[e] == "" })
	}
	return fates, err
}

func (s *entries) forget(which func(*entry) bool) { s.watched = slices.DeleteFunc(s.watched, which) }

// reviewSubmit judges what a submit left. A form that came back with its text was turned down, and
// its file or password is missed. Anything else that is empty now was accepted.
func (b *Browser) reviewSubmit(ctx context.Context, t *tab) error {
	fates, err := b.fates(ctx, t)
	if err != nil {
		return err
	}
	textWas := map[fate]bool{}
	for e, fate := range fates {
		textWas[fate] = textWas[fate] || (e.sent && e.mark.Kind == "text")
	}
	turnedDown := textWas[entryHeld] || !textWas[entryLost]
	b.entries.forget(func(e *entry) bool {
		return e.sent && fates[e] == entryLost && (!turnedDown || e.mark.Kind != "fragile")
	})
	for e := range fates {
		e.sent, e.resent = false, e.resent || e.sent
	}
	return nil
}

// refuseLosses refuses, once, to send the target's form without something that was entered into it.
// A target that is being retyped is not missed.
func (b *Browser) refuseLosses(ctx context.Context, t *tab, target *element, retyped bool) error {
	fates, err := b.fates(ctx, t)
	if err != nil {
		return err
	}
	place, err := inspect[entryMark](ctx, target.frame, "placeInForm", target.id)
	if err != nil {
		return err
	}
	isSent := func(e *entry) bool {
		// Fields and buttons outside any form may belong to any.
		return e.tab == t && (e.mark.Form == place.Form || (!e.resent && (e.mark.Form == "" || place.Form == "")))
	}
	var missed []string
	b.entries.forget(func(e *entry) bool {
		isLost := isSent(e) && fates[e] == entryLost
		if isLost && (!retyped || e.mark.Key != place.Key) {
			missed = append(missed, `"`+b.quote(e.entered, 60)+`" in `+b.nameOr(e.mark.Name, "its field"))
		}
		return isLost
	})
	if len(missed) > 0 {
		return refuse("not done: the form has lost what was entered earlier, perhaps out of view: %s. Enter it again, or repeat this action to go on without it",
			b.quote(strings.Join(missed, "; "), choicesLimit))
	}
	for _, e := range b.entries.watched {
		e.sent = isSent(e)
	}
	return nil
}
