package browser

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
	browser *Browser
	tab     *tab
	field   field
	text    string
	secret  bool
	replace bool
	// atCaret leaves the caret and the selection where earlier actions put them.
	atCaret bool
}

func (b *Browser) typeText(ctx context.Context, t *tab, a action.Type) error {
	f, err := b.focusField(ctx, t, a.Point)
	if err != nil {
		return err
	}
	text, isSecret := b.fitText(a.Text, f), !b.entering && b.options.Secrets.Uses(a.Text)
	if !b.entering {
		if text, err = b.options.Secrets.Expand(text, f.frame.origin, time.Now()); err != nil {
			return refuse("nothing was typed: %v", err)
		}
	}
	if hasEffect(a) {
		if err := b.refuseLosses(ctx, t, f.element, true); err != nil {
			return err
		}
	}
	w := typist{browser: b, tab: t, field: f, text: text, secret: isSecret, replace: a.Replace}
	w.atCaret = a.Point == nil && !a.Replace
	switch err := w.enter(ctx); {
	case pageMovedOn(err):
		return refuse("typing stopped, perhaps before its end, as the page moved on or opened a dialog%s", heldBack(a))
	case err != nil:
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			return &Refusal{Reason: refusal.Reason + heldBack(a), Altered: refusal.Altered}
		}
		return err
	}
	b.noteEntry(f.element, a.Text)
	b.last.expectsReaction = a.Enter || f.Kind == keySurface
	if !a.Enter {
		return nil
	}
	b.entries.markSentFrom(f.element)
	return delivered(pressChord(ctx, t, enterKey))
}

func heldBack(a action.Type) string {
	if a.Enter {
		return "; Enter was not pressed"
	}
	return ""
}

// fitText leaves of a text what the field can hold: no control characters but tabs and line
// breaks, and those only where there are lines.
func (b *Browser) fitText(text string, f field) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
	if strings.Contains(text, "\n") && (f.Kind == lineField || f.Kind == keySurface || f.IsTerminal) {
		b.notify(event.Event{Kind: event.LineBreaksDropped})
		return strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ")
	}
	return text
}

func (w typist) enter(ctx context.Context) error {
	switch w.field.Kind {
	case pickerField:
		return w.setPicker(ctx)
	case keySurface:
		if w.secret {
			return refuse("nothing was typed: a secret goes only into a text field")
		}
		w.browser.notify(event.Event{Kind: event.KeysNotRead})
		return w.keyEach(ctx, w.text, quickly)
	}
	before, err := inspect[contents](ctx, w.field.frame, "beginTyping", w.start())
	if err != nil {
		return err
	}
	b := w.browser
	if !b.entering && (w.secret || before.Private) {
		b.update(func() { b.row.password = true })
	}
	var kept *value
	if w.field.Kind != relayField {
		if kept, err = b.keepValue(ctx, w.field.element, textValue, w.text, before); err != nil {
			return err
		}
	}
	first := w.firstPace(before)
	got, err := w.firstAttempt(ctx, before, first)
	if err != nil {
		return err
	}
	if second, ok := w.secondPace(got); ok && second != first {
		if _, err := inspect[empty](ctx, w.field.frame, "rewindTyping", empty{}); err != nil {
			return err
		}
		if got, err = w.attempt(ctx, before, second); err != nil {
			return err
		}
	}
	if kept == nil {
		return w.report(ctx, got)
	}
	if fault := read(b, func() string { return b.faultOf(kept, holding{contents: got.after}) }); fault != "" {
		return &Refusal{Reason: fault, Altered: true}
	}
	return nil
}

// firstAttempt tries a user's data by script, which costs Chrome a fraction of what real keys do.
// A field that makes anything else of it, as a mask does, gets real keys after all.
func (w typist) firstAttempt(ctx context.Context, before contents, how pace) (outcome, error) {
	isPlain := (w.field.Kind == lineField || w.field.Kind == areaField) && !before.Masked && (w.replace || before.Value == "")
	if w.browser.entering && how == quickly && isPlain {
		got, err := w.attempt(ctx, before, byScript)
		if err != nil || got.verdict == exact || got.verdict == handedOn {
			return got, err
		}
		if _, err := inspect[empty](ctx, w.field.frame, "rewindTyping", empty{}); err != nil {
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

func (w typist) start() typingStart { return typingStart{w.field.id, w.replace, w.secret, w.atCaret} }

func (w typist) firstPace(before contents) pace {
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
func (w typist) canRewind(before contents) bool {
	return w.field.Kind != relayField && ((w.field.Kind != richField && !w.atCaret) || w.replace || before.Value == "")
}

// secondPace says how to try again, if that could help.
func (w typist) secondPace(got outcome) (pace, bool) {
	switch {
	case got.verdict == exact, got.verdict == handedOn, !w.canRewind(got.before):
		return 0, false
	case w.field.Kind != lineField, got.hasStrayClosers():
		return atOnce, true
	case utf8.RuneCountInString(w.text) > mostKeyed:
		return atOnce, got.verdict == lost
	}
	return slowly, got.verdict == lost
}

func (w typist) attempt(ctx context.Context, before contents, how pace) (outcome, error) {
	if err := w.placeCaret(ctx, before); err != nil {
		return outcome{}, err
	}
	if err := w.deliver(ctx, how); err != nil {
		return outcome{}, err
	}
	for isLast := false; ; isLast = true {
		after, err := inspect[contents](ctx, w.field.frame, "readTyping", empty{})
		got := judge(before, after, w.text, w.replace)
		if w.atCaret && got.isInsertion() {
			got.verdict = exact
		}
		if err != nil || got.verdict == exact || isLast {
			return got, err
		}
		// The page may not have caught up yet.
		if err := w.catchUp(ctx, focusLimit); err != nil {
			return got, err
		}
	}
}

func (w typist) catchUp(ctx context.Context, limit time.Duration) error {
	if _, err := inspect[empty](ctx, w.field.frame, "nextFrame", empty{}); err != nil {
		return err
	}
	return w.browser.awaitIdle(ctx, w.tab, limit)
}

// placeCaret selects what is to be replaced, or goes to the end. An editor keeps a selection of its
// own, which only keys reach; in a plain field js/inspect has done it.
func (w typist) placeCaret(ctx context.Context, before contents) error {
	isEmpty := before.Value == "" && w.field.Kind != relayField
	if isEditor := w.field.Kind == richField || w.field.Kind == relayField; isEditor && !w.atCaret && !w.field.IsTerminal && (w.replace || !isEmpty) {
		chord := toEndKey
		if w.replace {
			chord = selectAllKey
		}
		if err := pressChord(ctx, w.tab, chord); err != nil {
			return err
		}
		// It learns of a new selection in the next frame.
		if _, err := inspect[empty](ctx, w.field.frame, "nextFrame", empty{}); err != nil {
			return err
		}
	}
	// Backspace in an empty field would remove the chip before it.
	if w.replace && w.text == "" && !isEmpty {
		return pressChord(ctx, w.tab, backspaceKey)
	}
	return nil
}

func (w typist) deliver(ctx context.Context, how pace) error {
	if w.text == "" {
		return nil
	}
	if how == atOnce && (w.field.Kind == richField || w.field.Kind == relayField) {
		if taken, err := inspect[bool](ctx, w.field.frame, "offerPaste", clipping{Text: w.text}); taken || err != nil {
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
		return insertText(w.tab, w.text).Err(ctx)
	case how != slowly && len(characters) > mostKeyed:
		if err := insertText(w.tab, string(characters[:bulk])).Err(ctx); err != nil {
			return err
		}
		characters = characters[bulk:]
	}
	if last := len(characters) - 1; how == byScript && last > 0 {
		if err := w.keyByScript(ctx, characters[:last]); err != nil {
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
		if read(w.browser, func() bool { return w.tab.navigation != nil }) {
			return errInterrupted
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
		if inField, err := inspect[bool](ctx, w.field.frame, "followTyping", empty{}); !inField {
			return err
		}
	}
	return nil
}

func (w typist) keyChunk(ctx context.Context, chunk []rune) error {
	// Real keys go wherever the focus is by then, which the page can move into another host's
	// frame. A script cannot leave the document that was checked.
	if w.secret {
		return w.keyByScript(ctx, chunk)
	}
	var sent devtools.Batch
	for _, r := range chunk {
		sent = append(sent, keyCharacter(w.tab, r)...)
	}
	return sent.Err(ctx)
}

func (w typist) keyByScript(ctx context.Context, characters []rune) error {
	type stroke struct {
		Key     string `json:"key"`
		Code    string `json:"code"`
		KeyCode int64  `json:"keyCode"`
		Shift   bool   `json:"shiftKey"`
	}
	strokes := make([]stroke, len(characters))
	for i, r := range characters {
		strokes[i].Key = string(r)
		if key := keyTable()[string(r)]; key != nil {
			strokes[i] = stroke{string(r), key.Code, key.Windows, key.Shift}
		}
	}
	_, err := inspect[empty](ctx, w.field.frame, "keyPrivately", strokes)
	return err
}

// report tells of a field that shows something other than what was typed.
func (w typist) report(ctx context.Context, got outcome) error {
	b := w.browser
	value, shows := "", ""
	if !got.after.Private && w.field.Kind == lineField {
		value = b.quote(got.after.Value, 200)
		shows = `; it shows "` + value + `"`
	}
	switch {
	case got.verdict == exact:
	case w.field.Kind == relayField:
		if !got.showsLastLine() {
			b.notify(event.Event{Kind: event.EditorNotRead})
		}
	case got.verdict == handedOn:
		b.notify(event.Event{Kind: event.TextTaken})
	case got.verdict == reshaped:
		b.notify(event.Event{Kind: event.TextReshaped, Value: value})
	case w.secret:
		// Part of a secret would not be recognised, and so not masked.
		if _, err := inspect[empty](ctx, w.field.frame, "rewindTyping", empty{}); err != nil {
			return err
		}
		return refuse("the field did not keep the secret, so none of it was left there")
	case got.verdict == uncleared:
		return refuse("the field kept its old text%s", shows)
	default:
		return refuse("the field kept %d of %d characters%s", got.kept(), utf8.RuneCountInString(w.text), shows)
	}
	return nil
}
