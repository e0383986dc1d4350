package engine

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	longestSentence = 600
	mostRestless    = 5
)

// Approval is what a person is shown of an action before it is done. Its texts are single lines
// without secrets. They hold the page's words, so none may reach a model or a run's ending.
type Approval struct {
	// Action is a sentence such as: Click "Pay".
	Action string
	// Site is the page's host, and Why the decider's reason.
	Site, Why string
	// Dialog is the text of the dialog that the action answers.
	Dialog string
	// Entered, Earlier and Restless are as in a browser.Preview.
	Entered, Earlier []browser.Field
	Restless         []string
	// ForEveryRow means that a yes also holds for a fill's other rows.
	ForEveryRow bool

	// Frame is the picture with the target marked, Picture the path of its file, and Mark the target's box.
	Frame   *overlay.Frame
	Picture string
	Mark    image.Rectangle

	preview browser.Preview
	// step is the action as the run's record has it, unless that would show a password.
	step string
}

// ForPeople is String without the action's coordinates, for which a program may look.
func (a Approval) ForPeople() string {
	a.step = ""
	return a.String()
}

// String is the whole Approval in lines, as Person.Approve gets it.
func (a Approval) String() string {
	lines := []string{a.Action}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+": "+text)
		}
	}
	list := func(heading string, fields []browser.Field) {
		if len(fields) > 0 {
			lines = append(lines, heading)
		}
		for _, f := range fields {
			add("  "+cmp.Or(f.Name, "A field"), cmp.Or(f.Value, "(empty)"))
		}
	}
	if a.ForEveryRow {
		lines = append(lines, "A yes holds for every row.")
	}
	add("The page asks", a.Dialog)
	list("Entered:", a.Entered)
	list("Entered on earlier pages:", a.Earlier)
	add("Keeps changing, and may differ by then", strings.Join(a.Restless, " · "))
	add("Site", a.Site)
	add("Why", strings.TrimSuffix(a.Why+" ("+a.step+")", " ()"))
	add("Picture", a.Picture)
	return strings.Join(lines, "\n")
}

// aimedAction is an action with its targets, and a picture of the page just before it if there is one.
type aimedAction struct {
	action  action.Action
	targets []action.Sighting
	frame   *overlay.Frame
}

// Preview returns the Approval of the action in hand. An error may be a *browser.Refusal.
func (s *Session) Preview(ctx context.Context, a action.Action) (Approval, error) {
	p, err := s.browser.Preview(ctx, a)
	if err != nil {
		return Approval{}, err
	}
	shown := Approval{Entered: p.Entered, Earlier: p.Earlier, Restless: p.Restless[:min(len(p.Restless), mostRestless)], preview: p}
	if more := len(p.Restless) - mostRestless; more > 0 {
		shown.Restless = append(shown.Restless, fmt.Sprintf("and %d more lines", more))
	}
	if address, err := url.Parse(s.browser.Address()); err == nil {
		shown.Site = s.line(address.Host, longestTitle)
	}
	pictured := aimedAction{a, p.Targets, p.Frame}
	words := s.sentence(a, action.TargetsOf(p.Targets), p.IsPrivate)
	if p.Dialog != nil {
		shown.Dialog, pictured = p.Dialog.Message, s.lastPress
		if p.Dialog.Kind == event.BeforeUnload {
			shown.Dialog = "Leave this page? Your changes may not be saved."
		}
		words = s.sentence(a, []action.Target{{Role: "dialog"}}, p.IsPrivate)
		if len(pictured.targets) > 0 {
			words += ", which came after: " + s.sentence(pictured.action, action.TargetsOf(pictured.targets), true)
		}
	}
	shown.Action = strings.ToUpper(words[:1]) + words[1:] + "."
	return shown, s.illustrate(&shown, pictured)
}

// Recheck returns a *browser.Refusal unless the page is still as an Approval showed it.
func (s *Session) Recheck(ctx context.Context, shown Approval) error {
	return s.browser.Recheck(ctx, shown.preview)
}

// illustrate marks a press on its picture, and stores that.
func (s *Session) illustrate(shown *Approval, p aimedAction) (err error) {
	size := s.screen.Frame.Size()
	var mark overlay.Gesture
	if p.frame == nil {
		if p.frame, err = overlay.Card(size, "No picture can be taken while the page's dialog is open."); err != nil {
			return err
		}
	} else {
		mark.Path, _ = action.Trace(p.action)
		// A press on no control has the page itself for its target.
		if len(p.targets) > 0 && p.targets[0].Box.W*p.targets[0].Box.H < float64(size.X*size.Y)/2 {
			shown.Mark = p.targets[0].Box.Rect()
			mark = overlay.Gesture{Boxes: []image.Rectangle{shown.Mark}} // A ring would hide its words.
		}
	}
	marked, err := overlay.Optics{}.View(size).Before(p.frame, []overlay.Gesture{mark}, false)
	if err != nil {
		return err
	}
	if shown.Frame, err = overlay.NewFrame(marked.JPEG); err != nil {
		return err
	}
	path, err := s.folder.SaveFrame(marked.JPEG)
	shown.Picture = filepath.Join(s.folder.Dir(), path)
	return err
}

// sentence says what an action will do, for someone who knows nothing of coordinates.
func (s *Session) sentence(a action.Action, targets []action.Target, isPrivate bool) string {
	text, _ := action.TextOf(a)
	if text = s.redact(text); isPrivate {
		text = "(hidden)"
	}
	return s.line(action.Sentence(action.WithText(a, text), targets), longestSentence)
}
