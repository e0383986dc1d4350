package controls

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	// Of a text longer than mostKeyed, all but the last keyedTail characters are inserted at once.
	mostKeyed = 64
	keyedTail = 16
	// keysInFlight is how many characters are sent before the page has to have taken them.
	keysInFlight = 8
	// slowKeyLimit is how long the page may work on each key of a slow attempt.
	slowKeyLimit = 200 * time.Millisecond
	// closedByEditors are the characters that an editor may add to, or act on.
	closedByEditors = "([{<\"'`\t"
)

// pace is a way of getting text into a field.
type pace int

const (
	quickly pace = iota
	slowly
	// atOnce is like a paste, which editors neither indent nor complete.
	atOnce
	// byScript makes the events of all keys but the last within the page, in one round trip.
	byScript
)

// typist enters one text into one field.
type typist struct {
	performer
	field field
	// text is what the field gets, and shown how the action put it, with a secret by its name.
	text, shown string
	secret      bool
	replace     bool
	// atCaret leaves the caret and the selection where earlier actions put them.
	atCaret bool
	// sends is set if Enter is to follow.
	sends bool
}

func (p performer) typeText(ctx context.Context, a action.Type) (*form.Entry, error) {
	f, err := p.focusField(ctx, a.Point)
	day, isDay := p.dayIn(a.Text)
	isForCalendar := f.MayOpenCalendar && isDay
	if err != nil && !isForCalendar {
		return nil, err
	}
	w := typist{performer: p, field: f, text: p.fitText(a.Text, f), shown: a.Text, replace: a.Replace, atCaret: a.Point == nil && !a.Replace, sends: a.Enter}
	if !p.isData {
		w.secret = p.window.Secrets.Uses(a.Text)
		if w.text, err = p.window.Secrets.Expand(w.text, f.Frame.Origin, time.Now()); err != nil {
			return nil, page.Refuse("nothing was typed: %v", err)
		}
	}
	if action.HasEffect(a) {
		if err := p.forms.RefuseLosses(ctx, p.tab, f.Element, true); err != nil {
			return nil, err
		}
	}
	if isForCalendar {
		return w.pickDay(ctx, day)
	}
	entry, err := w.enter(ctx)
	if err == nil && form.IsDate(a.Text) && f.Kind == lineField && !a.Enter {
		return entry, page.Delivered(p.closeCalendar(ctx, f.Element))
	}
	if err == nil && f.Suggests && a.Enter { // Enter takes the option that the list has by then.
		err = w.catchUp(ctx, w.window.Limits.Focus)
	}
	if page.MovedOn(err) {
		return nil, page.Refuse("typing stopped, perhaps before its end, as the page moved on or opened a dialog%s", heldBack(a))
	}
	if refusal, ok := errors.AsType[*page.Refusal](err); ok {
		return nil, &page.Refusal{Reason: refusal.Reason + heldBack(a), Altered: refusal.Altered}
	}
	return entry, err
}

func heldBack(a action.Type) string {
	if a.Enter {
		return "; Enter was not pressed"
	}
	return ""
}

// fitText leaves of a text what the field can hold: no control characters but tabs and line
// breaks, and those only where there are lines.
func (p performer) fitText(text string, f field) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	if strings.Contains(text, "\n") && (f.Kind == lineField || f.Kind == keySurface || f.IsTerminal) {
		p.window.Notify(event.Event{Kind: event.LineBreaksDropped})
		return strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ")
	}
	return text
}

// enter returns the entry, unless there is none that a form could lose.
func (w typist) enter(ctx context.Context) (entry *form.Entry, err error) {
	if kind := w.field.Kind; w.secret && (kind == keySurface || kind == sliderField || kind == sectionedField) {
		return nil, page.Refuse("nothing was typed: a secret goes only into a text field")
	}
	switch w.field.Kind {
	case pickerField:
		return w.setPicker(ctx)
	case sliderField:
		return w.slide(ctx)
	case sectionedField:
		return w.typeSections(ctx)
	case keySurface:
		w.window.Notify(event.Event{Kind: event.KeysNotRead})
		w.screen.ExpectReaction(true)
		return nil, w.keyEach(ctx, w.text, quickly)
	}
	before, err := page.Inspect[form.Contents](ctx, w.field.Frame, "beginTyping", w.start())
	if err != nil {
		return nil, err
	}
	if !w.isData && (w.secret || before.Private) {
		w.forms.NotePassword()
	}
	if !w.isData && before.Password {
		w.forms.NotePlainPassword(w.shown)
	}
	if w.field.Kind != relayField {
		entry, err = w.expect(ctx, form.Value{Field: w.field.Element, Kind: form.Text, Text: w.text, Shown: w.shown, Before: before})
		if err != nil {
			return nil, err
		}
	}
	got, err := w.attemptTwice(ctx, before)
	switch {
	case err != nil:
		return nil, err
	case w.isData && entry != nil:
		return entry, w.forms.RefuseFault(entry, got.after)
	case got.isTaken:
		return nil, w.report(ctx, got)
	}
	return entry, w.report(ctx, got)
}

func (w typist) attemptTwice(ctx context.Context, before form.Contents) (outcome, error) {
	first := w.firstPace(before)
	got, err := w.firstAttempt(ctx, before, first)
	second, mayHelp := w.secondPace(got)
	if err != nil || !mayHelp || second == first {
		return got, err
	}
	if err := page.Run(ctx, w.field.Frame, "rewindTyping", page.Empty{}); err != nil {
		return got, err
	}
	return w.attempt(ctx, before, second)
}

// firstAttempt tries a user's data, and a hurried replay's text, by script, which costs Chrome a fraction of what real keys do.
// A field that does more to it than add spacing and a mask's punctuation gets real keys after all.
func (w typist) firstAttempt(ctx context.Context, before form.Contents, how pace) (outcome, error) {
	isPlain := (w.field.Kind == lineField || w.field.Kind == areaField) && !before.Masked && (w.replace || before.Value == "")
	if (w.isData || w.screen.Hurries && !w.secret) && how == quickly && isPlain {
		got, err := w.attempt(ctx, before, byScript)
		if err != nil || got.isDone() || got.grade == form.Formatted {
			return got, err
		}
		if err := page.Run(ctx, w.field.Frame, "rewindTyping", page.Empty{}); err != nil {
			return got, err
		}
	}
	return w.attempt(ctx, before, how)
}

type typingStart struct {
	ID      int  `json:"id"`
	Replace bool `json:"replace"`
	Secret  bool `json:"secret"`
	AtCaret bool `json:"atCaret"`
}

func (w typist) start() typingStart { return typingStart{w.field.ID, w.replace, w.secret, w.atCaret} }

func (w typist) firstPace(before form.Contents) pace {
	switch kind := w.field.Kind; {
	case w.field.IsBox:
		return slowly
	// Some editors take even an inserted line break for Enter.
	case kind == relayField, kind == richField && strings.Contains(w.text, "\n"):
		return atOnce
	case !w.canRewind(before) && strings.ContainsAny(w.text, closedByEditors):
		return atOnce
	}
	return quickly
}

// canRewind reports whether the field can be put back as it was. Formatted text cannot.
func (w typist) canRewind(before form.Contents) bool {
	return w.field.Kind != relayField && ((w.field.Kind != richField && !w.atCaret) || w.replace || before.Value == "")
}

// secondPace says how to try again, if that could help.
func (w typist) secondPace(got outcome) (pace, bool) {
	switch {
	case got.isDone(), !w.canRewind(got.before):
		return 0, false
	case w.field.Kind != lineField, got.hasStrayClosers(), got.after.Redrawn:
		return atOnce, true
	case utf8.RuneCountInString(w.text) > mostKeyed:
		return atOnce, got.isLost()
	}
	return slowly, got.isLost()
}

func (w typist) attempt(ctx context.Context, before form.Contents, how pace) (outcome, error) {
	if err := w.placeCaret(ctx, before); err != nil {
		return outcome{}, err
	}
	if err := w.deliver(ctx, how); err != nil {
		return outcome{}, err
	}
	for isLast := false; ; isLast = true {
		after, err := page.Inspect[form.Contents](ctx, w.field.Frame, "readTyping", page.Empty{})
		got := readBack(before, after, w.text, w.replace)
		if w.atCaret && got.isInsertion() {
			got.grade, got.isTaken, got.isUncleared = form.Exact, false, false
		}
		if err != nil || got.grade == form.Exact || got.grade == form.Formatted && how == byScript || isLast {
			return got, err
		}
		// The page may not have caught up yet.
		if err := w.catchUp(ctx, w.window.Limits.Focus); err != nil {
			return got, err
		}
	}
}

func (w typist) catchUp(ctx context.Context, limit time.Duration) error {
	if err := w.field.Frame.AwaitPaint(ctx); err != nil {
		return err
	}
	return w.tab.AwaitIdle(ctx, limit)
}

// placeCaret selects what is to be replaced, or goes to the end. An editor keeps a selection of its
// own, which only keys reach; in a plain field js/inspect has done it.
func (w typist) placeCaret(ctx context.Context, before form.Contents) error {
	isEmpty := before.Value == "" && w.field.Kind != relayField
	if isEditor := w.field.Kind == richField || w.field.Kind == relayField; isEditor && !w.atCaret && !w.field.IsTerminal && (w.replace || !isEmpty) {
		chord := input.ToEndKey
		if w.replace {
			chord = input.SelectAllKey
		}
		if err := input.PressChord(ctx, w.tab, chord); err != nil {
			return err
		}
		// It learns of a new selection in the next frame.
		if err := w.field.Frame.AwaitPaint(ctx); err != nil {
			return err
		}
	}
	// Backspace in an empty field would remove the chip before it.
	if w.replace && w.text == "" && !isEmpty {
		return input.PressChord(ctx, w.tab, input.BackspaceKey)
	}
	return nil
}

func (w typist) deliver(ctx context.Context, how pace) error {
	if w.text == "" {
		return nil
	}
	if how == atOnce && (w.field.Kind == richField || w.field.Kind == relayField) {
		if taken, err := page.Inspect[bool](ctx, w.field.Frame, "offerPaste", clipping{Text: w.text}); taken || err != nil {
			return err
		}
		if w.field.Kind == relayField {
			how = quickly
		}
	}
	characters := []rune(w.text)
	switch bulk := len(characters) - keyedTail; {
	case w.secret:
	case how == atOnce:
		return input.InsertText(w.tab, w.text).Err(ctx)
	case how != slowly && len(characters) > mostKeyed:
		if err := input.InsertText(w.tab, string(characters[:bulk])).Err(ctx); err != nil {
			return err
		}
		characters = characters[bulk:]
	}
	if last := len(characters) - 1; how == byScript && last > 0 {
		if err := page.Run(ctx, w.field.Frame, "keyPrivately", input.Strokes(characters[:last])); err != nil {
			return err
		}
		characters = characters[last:]
	}
	return w.keyEach(ctx, string(characters), how)
}

func (w typist) keyEach(ctx context.Context, text string, how pace) error {
	size := keysInFlight
	if how == slowly {
		size = 1
	}
	for chunk := range slices.Chunk([]rune(text), size) {
		if w.tab.State().IsLoading {
			return page.ErrInterrupted
		}
		if err := w.keyChunk(ctx, chunk); err != nil {
			return err
		}
		if how != slowly {
			continue
		}
		if err := w.catchUp(ctx, slowKeyLimit); err != nil {
			return err
		}
		if inField, err := page.Inspect[bool](ctx, w.field.Frame, "followTyping", page.Empty{}); !inField {
			return err
		}
	}
	return nil
}

func (w typist) keyChunk(ctx context.Context, chunk []rune) error {
	// Real keys go wherever the focus is by then, which the page can move into another host's
	// frame. A script cannot leave the document that was checked.
	if w.secret {
		return page.Run(ctx, w.field.Frame, "keyPrivately", input.Strokes(chunk))
	}
	var sent devtools.Batch
	for _, r := range chunk {
		sent = append(sent, input.KeyCharacter(w.tab, r)...)
	}
	return sent.Err(ctx)
}
