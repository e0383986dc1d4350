// Package controls works one control of a page as a person would, and reads back what came of it.
package controls

import (
	"cmp"
	"context"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/input"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/screen"
)

// Controls performs the actions that need a document. Its methods are called one at a time.
type Controls struct {
	window  *page.Window
	pointer *input.Pointer
	screen  *screen.Screen
	forms   *form.Tracker
	files   Files

	// Cells are all the values of the user's data that is being entered.
	Cells []string
	// LastCopy is what the last copy took.
	LastCopy Copied

	clipboard clipping
	// highlighted is the document that shows the match of the last find.
	highlighted *page.Frame
	// chooser receives the file chooser that an upload is waiting for. The Window's lock guards it.
	chooser *cdppage.EventFileChooserOpened
}

// New returns the controls of a Window that has yet to connect.
func New(w *page.Window, pointer *input.Pointer, s *screen.Screen, forms *form.Tracker, files Files) *Controls {
	c := &Controls{window: w, pointer: pointer, screen: s, forms: forms, files: files}
	w.Attached.Subscribe(func(a page.Attachment) {
		if !a.IsWorker {
			c.followFileChoosers(a.Session)
			page.Bind(w, a.Session, "reportNativeControl", func(control nativeControl) { w.EventsLocked().Add(c.describeNative(control)) })
		}
	})
	return c
}

// performer performs one action.
type performer struct {
	*Controls
	tab *page.Tab
	// isData is set if its value is a user's, which is entered as it stands and must stay so.
	isData bool
}

// Perform does an action on a tab, and returns what it copied, if anything.
func (c *Controls) Perform(ctx context.Context, t *page.Tab, a action.Action, isData bool) (copied []string, err error) {
	// At other times they open as ever, for a person who has taken over. MarkStart's answers come after.
	page.AskAll[page.Empty](t, "holdNativeControls", page.Empty{})
	if marked := t.MarkStart(); len(marked.Frames) > 1 || !beginsWithQuestion(a) {
		if err := marked.Each(ctx, func(*page.Frame, page.Empty) {}); err != nil {
			return nil, err
		}
	}
	p := performer{c, t, isData}
	var entered *form.Entry
	switch a := a.(type) {
	case action.Click:
		err = p.click(ctx, a)
	case action.Type:
		entered, err = p.typeText(ctx, a)
	case action.Key:
		err = p.key(ctx, a)
	case action.Select:
		entered, err = p.choose(ctx, a)
	case action.Set:
		entered, err = p.set(ctx, a)
	case action.Upload:
		entered, err = p.upload(ctx, a)
	case action.Hover:
		err = page.Delivered(p.hover(ctx, a))
	case action.Scroll:
		err = p.scroll(ctx, a)
	case action.Drag:
		err = p.drag(ctx, a)
	case action.Find:
		err = p.find(ctx, a)
	case action.Zoom:
		err = c.screen.Zoom(ctx, t, a)
	case action.Copy:
		return p.copy(ctx, a)
	case action.Back:
		err = t.Travel(ctx, -1)
	case action.Forward:
		err = t.Travel(ctx, +1)
	case action.Reload:
		err = t.Reload(ctx)
	default:
		err = page.Refuse("%s is not an action of the browser", a.Type())
	}
	if err != nil {
		return nil, err
	}
	if entered != nil {
		c.forms.Watch(entered)
	}
	if typing, _ := a.(action.Type); typing.Enter {
		c.screen.ExpectReaction(true)
		if entered != nil {
			c.forms.NoteEnterIn(entered.Field)
		}
		err = page.Delivered(input.PressChord(ctx, t, input.EnterKey))
	}
	return nil, err
}

// beginsWithQuestion reports whether an action waits for an answer of the main document before it sends any input.
func beginsWithQuestion(a action.Action) bool {
	switch a.(type) {
	case action.Click, action.Type, action.Key, action.Select, action.Set:
		return true
	}
	return false
}

func (p performer) cells() []string {
	if !p.isData {
		return nil
	}
	return p.Cells
}

// expect comes before an entry wherever it can, since a page may answer that by leaving.
func (p performer) expect(ctx context.Context, v form.Value) (*form.Entry, error) {
	v.IsData, v.Cells, v.Shown = p.isData, p.cells(), cmp.Or(v.Shown, v.Text)
	return p.forms.Expect(ctx, p.tab, v)
}

func (p performer) expectChoice(ctx context.Context, field *page.Element, label string) (*form.Entry, error) {
	return p.expect(ctx, form.Value{Field: field, Kind: form.Choice, Text: label})
}
