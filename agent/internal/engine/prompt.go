package engine

import (
	"cmp"
	"embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Bounds on what a page can put into a request or a step.
const (
	longestTitle     = 100
	longestURL       = 300
	longestOtherURL  = 80
	longestStoredURL = 2000
	mostTabsListed   = 12
	lastStepsWarning = 3
)

//go:embed prompts/*.txt
var promptFiles embed.FS

var prompts = template.Must(template.ParseFS(promptFiles, "prompts/*.txt"))

func (v Viewer) render(prompt string) string {
	var text strings.Builder
	err := prompts.ExecuteTemplate(&text, prompt, struct {
		MaxActions         int
		Repeats, Rows      bool
		Coordinates, Guide string
		Style              overlay.Style
		Menu               action.Menu
	}{v.Menu.MaxActions, v.Menu.Repeats, v.Menu.Rows, v.Coordinates(), strings.TrimSpace(v.Menu.Guide()), v.optics.Style, v.Menu})
	if err != nil {
		panic(err) // The templates are embedded, and every test renders them.
	}
	return text.String()
}

// question lays out a turn's request so that all but its tail repeats the last one.
func (r *run) question(offered offer, view overlay.View) (model.Question, error) {
	q := model.Question{Instructions: offered.instructions, Stable: r.stableText(), SchemaName: "decision", Schema: offered.schema}
	screen, err := r.newPictures(view)
	if err != nil {
		return q, err
	}
	q.Tail = []model.Part{{Text: guard.WithoutCure(r.describeState())}}
	if r.before != nil {
		before, err := r.before()
		if err != nil {
			return q, err
		}
		q.Tail = append(q.Tail, model.Part{Text: "Before your last turn, with its actions drawn on:", Picture: &before})
	}
	q.Tail = append(q.Tail, screen...)
	return q, nil
}

// newPictures are all that has come to be seen since the last turn, with the screen last.
func (r *run) newPictures(view overlay.View) (parts []model.Part, err error) {
	for _, sheet := range r.sheets {
		picture, err := view.Plain(sheet)
		if err != nil {
			return nil, err
		}
		parts = append(parts, model.Part{Text: "The zooms of the passes, in order:", Picture: &picture})
	}
	screen, err := r.screenParts(view)
	return append(parts, screen...), err
}

// screenParts are the close-ups of the latest look, and then the screen that actions are aimed at.
func (s *Session) screenParts(view overlay.View) ([]model.Part, error) {
	crops, err := s.cropParts(view)
	if err != nil {
		return nil, err
	}
	now, err := view.After(s.screen.Frame, s.screen.Pointer, s.screen.Marks)
	caption := fmt.Sprintf("The screen now (%dx%d px):", view.Screen().X, view.Screen().Y)
	return append(crops, model.Part{Text: caption, Picture: &now}), err
}

func (s *Session) cropParts(view overlay.View) (parts []model.Part, err error) {
	moments := s.zoomMoments
	for i, crop := range s.screen.Crops {
		if crop.IsOnScreen {
			parts = append(parts, model.Part{Text: "Your zoom on the whole: nothing scrolls there, so the screen shows all of it."})
			continue
		}
		var picture overlay.Picture
		if crop.Whole {
			picture, err = view.Plain(crop.Frame)
		} else {
			picture, err = view.Crop(crop.Frame, crop.Region)
		}
		if err != nil {
			return nil, err
		}
		caption := "Your zoom, labelled in screen coordinates:"
		switch {
		case crop.Vanished:
			caption = "This showed for a moment since the last picture, and is gone now:"
		case crop.Whole && i > 0 && s.screen.Crops[i-1].Whole:
			caption = "More, further down or of your next zoom on a whole:"
		case crop.Whole:
			caption = "Your zoom on the whole, from its top; a narrow one goes on in columns. It has no screen coordinates, so aim at its parts by words:"
		case len(moments) > 0:
			caption, moments = "Your zoom "+moments[0]+", labelled in screen coordinates:", moments[1:]
		}
		if !crop.Vanished && !crop.Whole && crop.BarelyEnlarges() {
			caption = "A box this large is barely enlarged; take a narrower one for small print. " + caption
		}
		parts = append(parts, model.Part{Text: caption, Picture: &picture})
	}
	return parts, nil
}

func (s *Session) today() string {
	return cmp.Or(s.config.Browser.Clock, s.started).Format("Today is Monday, 2006-01-02.")
}

func (r *run) stableText() []string {
	texts := []string{r.describeTask()}
	for _, turn := range r.window.Turns() {
		texts = append(texts, guard.WithoutCure(turn))
	}
	return texts
}

func (r *run) taskForModel() string {
	return strings.TrimSpace("Task: " + r.task + "\n" + r.background)
}

func (r *run) describeTask() string {
	task := r.taskForModel() + "\n" + r.today()
	if hint := strings.TrimSpace(r.config.Hint); hint != "" {
		task = "The user's notes about this site:\n" + r.secrets.RedactOwn(hint) + "\n\n" + task
	}
	if names := r.secrets.Names(); len(names) > 0 {
		task += "\nSecrets, to type exactly as written here; pictures show a black box for their values: " + slot.List(names)
	}
	if r.isChecked {
		task += "\nA check follows this task, so put done, with no expect, right after its last action, in the same turn."
	}
	if r.startsBlank {
		task += "\nThe browser starts blank: begin with goto."
	}
	return task
}

func (r *run) describeTurnsLeft() string {
	if left := r.config.MaxSteps - r.modelTurns + 1; left <= lastStepsWarning {
		return fmt.Sprintf("Turns left, this one included: %d.", left)
	}
	return ""
}

func (r *run) describeState() string {
	lines := []string{strings.TrimSpace(fmt.Sprintf("Turn %d. %s", r.turns+1, r.describeTurnsLeft()))}
	lines = append(lines, r.describeNotices()+r.describeTabs())
	if r.whereabouts != "" {
		lines = append(lines, r.whereabouts)
	}
	if plan := r.window.Plan(); plan != "" {
		lines = append(lines, "Plan: "+plan)
	}
	return strings.Join(lines, "\n")
}

// word puts events as the model and the record get them.
func (s *Session) word(events []event.Event) []string {
	notices := event.ForModel(events)
	for i, notice := range notices {
		notices[i] = s.line(s.values.Name(notice), longestNotice+longestTitle)
	}
	return notices
}

func (s *Session) describeNotices() string {
	var text strings.Builder
	for _, notice := range s.word(s.events) {
		text.WriteString("Notice: " + notice + "\n")
	}
	return text.String()
}

// describeTabs quotes titles and addresses, so that none can pass for a line of the request.
func (s *Session) describeTabs() string {
	var lines []string
	tabs, current := s.screen.Tabs, s.screen.Current
	for i, tab := range tabs {
		switch title := s.line(tab.Title, longestTitle); {
		case i == current:
			lines = append(lines, fmt.Sprintf("Tab %d of %d (current): %q at %q", i+1, len(tabs), title, s.line(tab.URL, longestURL)))
		case i == 0 || i > len(tabs)-mostTabsListed:
			lines = append(lines, fmt.Sprintf("Tab %d: %q at %q", i+1, title, s.line(tab.URL, longestOtherURL)))
		}
	}
	return strings.Join(append(lines, event.ForModel(s.screen.Extent)...), "\n")
}

// momentsOfZooms says for each zoom on a box when in its turn it was taken.
func momentsOfZooms(t *turn) (moments []string) {
	moment := "before any other action"
	for i, a := range t.Actions {
		switch zoom, zooms := a.(action.Zoom); {
		case t.Acts[i].Outcome != history.Performed:
		case zooms && !zoom.Whole:
			moments = append(moments, moment)
		case !action.Observes(a):
			moment = "after " + t.Acts[i].Text
		}
	}
	return moments
}

// drawBefore starts on the picture of a turn's actions, which is ready once the page has settled.
func (r *run) drawBefore(t *turn) {
	if !t.acted || r.config.Before == BeforeOff || r.config.caller != nil || r.frame == "" {
		return
	}
	var gestures []overlay.Gesture
	for _, act := range t.Acts {
		if act.Outcome != history.Skipped && len(act.Path)+len(act.Boxes) > 0 {
			gestures = append(gestures, overlay.Gesture{Path: act.Path, Boxes: act.Boxes})
		}
	}
	view, frame, halved := t.view, r.screen.Frame, r.config.Before == BeforeHalf
	before := sync.OnceValues(func() (overlay.Picture, error) { return view.Before(frame, gestures, halved) })
	r.before = before
	if r.modelTurns > 0 {
		r.drawing.Go(func() { _, _ = before() }) // The request that needs the picture gets the same error.
	}
}
