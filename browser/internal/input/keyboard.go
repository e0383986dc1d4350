package input

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	cdpinput "github.com/chromedp/cdproto/input"
	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp/kb"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// The chords that controls press by themselves.
var (
	EnterKey     = action.Chord{Key: "Enter"}
	EscapeKey    = action.Chord{Key: "Escape"}
	BackspaceKey = action.Chord{Key: "Backspace"}
	SelectAllKey = action.Chord{Ctrl: true, Key: "a"}
	ToEndKey     = action.Chord{Ctrl: true, Key: "End"}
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

// commandKey is the modifier of a system's shortcuts. Both ctrl and meta stand for it, so that a
// recording replays on any system.
func commandKey(goos string) string {
	if goos == "darwin" {
		return "meta"
	}
	return "ctrl"
}

// ctrlOnMac are the keys that go with ctrl on a Mac too, since the system takes them with meta.
var ctrlOnMac = []string{"Tab", " ", "`"}

// localChord returns a chord as a person at that system would press it, since pages listen for
// their system's own. A Mac's edits come from its menus, so there they must be named as commands.
func localChord(goos string, c action.Chord) (local action.Chord, commands []string) {
	if c.Ctrl == c.Meta {
		return c, nil
	}
	c.Meta = commandKey(goos) == "meta" && !slices.Contains(ctrlOnMac, c.Key)
	if c.Ctrl = !c.Meta; c.Ctrl || c.Alt {
		return c, nil
	}
	if c.Key == "y" && !c.Shift {
		c.Key, c.Shift = "z", true
	}
	e := edits[c.Key]
	c.Meta, c.Alt = !e.byWord, e.byWord
	if e.macKey != "" {
		c.Key = e.macKey
	}
	if c.Shift {
		e.command = e.shifted
	}
	return c, strings.Fields(e.command)
}

// KeyDown returns the event that presses a chord. It names no native key code, which keeps it
// from Chrome's own shortcuts.
func KeyDown(goos string, c action.Chord) cdpinput.DispatchKeyEventParams {
	event := cdpinput.DispatchKeyEventParams{Type: cdpinput.DispatchKeyEventTypeRawKeyDown}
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
		event.Type, event.Text = cdpinput.DispatchKeyEventTypeKeyDown, "\r"
	case utf8.RuneCountInString(c.Key) == 1:
		event.Type, event.Text = cdpinput.DispatchKeyEventTypeKeyDown, c.Key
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

func keyUp(down cdpinput.DispatchKeyEventParams) cdpinput.DispatchKeyEventParams {
	down.Type, down.Text, down.Commands = cdpinput.DispatchKeyEventTypeKeyUp, "", nil
	return down
}

// Keystroke presses a key and lets it go.
func Keystroke(t *page.Tab, down cdpinput.DispatchKeyEventParams) devtools.Batch {
	return devtools.Batch{devtools.Send(t.Session, cdpinput.DispatchKeyEvent, down), devtools.Send(t.Session, cdpinput.DispatchKeyEvent, keyUp(down))}
}

// PressChord presses a chord as a finger would, and waits until the page has taken it.
func PressChord(ctx context.Context, t *page.Tab, c action.Chord) error {
	down := KeyDown(t.OS(), c)
	err := devtools.Send(t.Session, cdpinput.DispatchKeyEvent, down).Err(ctx)
	if c.Key == "Enter" {
		holdKey(ctx, t)
	}
	return cmp.Or(err, devtools.Send(t.Session, cdpinput.DispatchKeyEvent, keyUp(down)).Err(ctx))
}

// HeldKey is a chord that has gone down.
type HeldKey struct {
	Down  Sent
	tab   *page.Tab
	event cdpinput.DispatchKeyEventParams
}

// HoldChord presses a chord until its Release.
func HoldChord(t *page.Tab, c action.Chord) HeldKey {
	down := KeyDown(t.OS(), c)
	return HeldKey{devtools.Send(t.Session, cdpinput.DispatchKeyEvent, down), t, down}
}

// Repeat sends what a keyboard does while the key stays down.
func (k HeldKey) Repeat() {
	k.event.AutoRepeat = new(true)
	devtools.Send(k.tab.Session, cdpinput.DispatchKeyEvent, k.event)
}

// Release lets the key go.
func (k HeldKey) Release() Sent {
	return devtools.Send(k.tab.Session, cdpinput.DispatchKeyEvent, keyUp(k.event))
}

// InsertText enters text at once, with no key events.
func InsertText(t *page.Tab, text string) devtools.Pending[page.Empty] {
	return devtools.Send(t.Session, cdpinput.InsertText, cdpinput.InsertTextParams{Text: text})
}

// KeyCharacter types one character. A line break or a tab is inserted, as its key would send the
// form or leave the field.
func KeyCharacter(t *page.Tab, r rune) devtools.Batch {
	if unicode.IsControl(r) {
		return devtools.Batch{InsertText(t, string(r))}
	}
	return Keystroke(t, KeyDown(t.OS(), action.Chord{Key: string(r)}))
}

// MayBeAnswered tells Enter and a page's shortcuts from the keys that edit or move, which often do
// nothing that shows.
func MayBeAnswered(c action.Chord) bool {
	if _, isEdit := edits[c.Key]; c.Ctrl || c.Meta || c.Alt {
		return !isEdit
	}
	return c.Key == "Enter" || utf8.RuneCountInString(c.Key) == 1 || strings.HasPrefix(c.Key, "F")
}

// holdKey lets a form leave before its Enter is released, as a finger does. A release that comes
// sooner can mark the form as edited again, and so bring up a question about unsaved changes.
func holdKey(ctx context.Context, t *page.Tab) {
	const longest = 80 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	// No answer comes if the form has left.
	_ = devtools.Send(t.Session, cdpruntime.Evaluate, cdpruntime.EvaluateParams{
		Expression: "scheduler.postTask(() => {}, { priority: 'background' })", AwaitPromise: new(true), Silent: new(true),
	}).Err(ctx)
}

// Stroke is a key as a page's own KeyboardEvent takes it.
type Stroke struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int64  `json:"keyCode"`
	Shift   bool   `json:"shiftKey"`
}

// Strokes returns the keys that type some characters.
func Strokes(characters []rune) []Stroke {
	strokes := make([]Stroke, len(characters))
	for i, r := range characters {
		strokes[i].Key = string(r)
		if key := keyTable()[string(r)]; key != nil {
			strokes[i] = Stroke{string(r), key.Code, key.Windows, key.Shift}
		}
	}
	return strokes
}
