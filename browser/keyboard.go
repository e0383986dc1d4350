package browser

import (
	"cmp"
	"context"
	"runtime"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

var (
	enterKey     = action.Chord{Key: "Enter"}
	escapeKey    = action.Chord{Key: "Escape"}
	backspaceKey = action.Chord{Key: "Backspace"}
	selectAllKey = action.Chord{Ctrl: true, Key: "a"}
	toEndKey     = action.Chord{Ctrl: true, Key: "End"}
)

// keyTable is kb's table by the DOM's names. Its own index lends letters such as Ă to named keys.
var keyTable = sync.OnceValue(func() map[string]*kb.Key {
	table := map[string]*kb.Key{}
	for _, key := range kb.Keys {
		table[key.Key] = key
	}
	return table
})

// edit is what ctrl with some key does to text on Linux, and how a Mac's keyboard says that.
type edit struct {
	// command is Chrome's name for it, and shifted for what it does with shift.
	command, shifted string
	// byWord is set for what a Mac does with alt rather than with meta.
	byWord bool
	// macKey is set where a Mac uses another key.
	macKey string
}

var edits = map[string]edit{
	"a":          {command: "selectAll"},
	"z":          {command: "undo", shifted: "redo"},
	"b":          {command: "toggleBold"},
	"i":          {command: "toggleItalic"},
	"u":          {command: "toggleUnderline"},
	"c":          {},
	"x":          {},
	"v":          {},
	"Backspace":  {command: "deleteWordBackward", byWord: true},
	"Delete":     {command: "deleteWordForward", byWord: true},
	"ArrowLeft":  {command: "moveWordLeft", shifted: "moveWordLeftAndModifySelection", byWord: true},
	"ArrowRight": {command: "moveWordRight", shifted: "moveWordRightAndModifySelection", byWord: true},
	"Home":       {command: "moveToBeginningOfDocument", shifted: "moveToBeginningOfDocumentAndModifySelection", macKey: "ArrowUp"},
	"End":        {command: "moveToEndOfDocument", shifted: "moveToEndOfDocumentAndModifySelection", macKey: "ArrowDown"},
}

// localChord returns a chord as a person at that system would press it, since editors listen for
// their system's own. A Mac's edits come from its menus, so there they must be named as commands.
func localChord(goos string, c action.Chord) (local action.Chord, commands []string) {
	if c.Alt || c.Ctrl == c.Meta {
		return c, nil
	}
	if goos == "darwin" && c.Key == "y" && !c.Shift {
		c.Key, c.Shift = "z", true
	}
	e, isEdit := edits[c.Key]
	if !isEdit && c.Key != "y" {
		return c, nil
	}
	if goos != "darwin" {
		c.Ctrl, c.Meta = true, false
		return c, nil
	}
	c.Ctrl, c.Meta, c.Alt = false, !e.byWord, e.byWord
	if e.macKey != "" {
		c.Key = e.macKey
	}
	if c.Shift {
		e.command = e.shifted
	}
	return c, strings.Fields(e.command)
}

// keyDown returns the event that presses a chord. It names no native key code, which keeps it
// from Chrome's own shortcuts.
func keyDown(goos string, c action.Chord) input.DispatchKeyEventParams {
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown}
	c, event.Commands = localChord(goos, c)
	if c.Shift {
		c.Key = shifted(c.Key)
	}
	event.Key = c.Key
	if key := keyTable()[c.Key]; key != nil {
		event.Code, event.WindowsVirtualKeyCode = key.Code, key.Windows
		c.Shift = c.Shift || key.Shift
	}
	for name, held := range map[string]bool{"alt": c.Alt, "ctrl": c.Ctrl, "meta": c.Meta, "shift": c.Shift} {
		if held {
			event.Modifiers |= int64(modifierBits[name])
		}
	}
	switch {
	case c.Ctrl || c.Meta || c.Alt:
	case c.Key == "Enter":
		event.Type, event.Text = input.DispatchKeyEventTypeKeyDown, "\r"
	case utf8.RuneCountInString(c.Key) == 1:
		event.Type, event.Text = input.DispatchKeyEventTypeKeyDown, c.Key
	}
	return event
}

// shifted returns what a key gives while shift is held.
func shifted(name string) string {
	for _, key := range keyTable() {
		if key.Shift && key.Unmodified == name {
			return key.Key
		}
	}
	return name
}

// keystroke presses a key and lets it go.
func keyUp(down input.DispatchKeyEventParams) input.DispatchKeyEventParams {
	down.Type, down.Text, down.Commands = input.DispatchKeyEventTypeKeyUp, "", nil
	return down
}

func keystroke(t *tab, down input.DispatchKeyEventParams) devtools.Batch {
	return devtools.Batch{devtools.Send(t.session, input.DispatchKeyEvent, down), devtools.Send(t.session, input.DispatchKeyEvent, keyUp(down))}
}

func pressChord(ctx context.Context, t *tab, c action.Chord) error {
	down := keyDown(runtime.GOOS, c)
	err := devtools.Send(t.session, input.DispatchKeyEvent, down).Err(ctx)
	if c.Key == "Enter" {
		holdKey(ctx, t)
	}
	return cmp.Or(err, devtools.Send(t.session, input.DispatchKeyEvent, keyUp(down)).Err(ctx))
}

// insertText enters text at once, with no key events.
func insertText(t *tab, text string) devtools.Pending[empty] {
	return devtools.Send(t.session, input.InsertText, input.InsertTextParams{Text: text})
}

// keyCharacter types one character. A line break or a tab is inserted, as its key would send the
// form or leave the field.
func keyCharacter(t *tab, r rune) devtools.Batch {
	if unicode.IsControl(r) {
		return devtools.Batch{insertText(t, string(r))}
	}
	return keystroke(t, keyDown(runtime.GOOS, action.Chord{Key: string(r)}))
}

func (b *Browser) key(ctx context.Context, t *tab, a action.Key) error {
	chord, err := action.ParseChord(a.Keys)
	if err != nil {
		return refuse("%v", err)
	}
	// Only this finds a closed shadow root around the focus, which js/inspect must see into.
	focus, err := b.focusedElement(ctx, t)
	if err != nil {
		return err
	}
	if use := clipboardUseOf(chord); use != "" {
		return b.clipboardKey(ctx, t, focus, chord, use)
	}
	b.last.expectsReaction = mayBeAnswered(chord)
	if chord.Key == "Enter" {
		b.entries.markSentFrom(focus)
	}
	return delivered(pressChord(ctx, t, chord))
}

// mayBeAnswered tells Enter and a page's shortcuts from the keys that edit or move, which often do
// nothing that shows.
func mayBeAnswered(c action.Chord) bool {
	if _, isEdit := edits[c.Key]; c.Ctrl || c.Meta || c.Alt {
		return !isEdit
	}
	return c.Key == "Enter" || utf8.RuneCountInString(c.Key) == 1 || strings.HasPrefix(c.Key, "F")
}

// holdKey lets a form leave before its Enter is released, as a finger does. A release that comes
// sooner can mark the form as edited again, and so bring up a question about unsaved changes.
func holdKey(ctx context.Context, t *tab) {
	const longest = 80 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	// No answer comes if the form has left.
	_ = devtools.Send(t.session, cdpruntime.Evaluate, cdpruntime.EvaluateParams{
		Expression: "scheduler.postTask(() => {}, { priority: 'background' })", AwaitPromise: new(true), Silent: new(true),
	}).Err(ctx)
}
