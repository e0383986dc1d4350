package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/agent/internal/source"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// hiddenValue is what a password field is read as.
const hiddenValue = "•••"

// Value is a text that was read from the screen. A model knows it only as {{Name}}.
type Value struct{ Name, Text string }

// ReadTask returns the text of a Task that Reads one value, which a person has described.
func ReadTask(what, name string) string {
	return fmt.Sprintf("Find this value and keep it with `read`, under the name %q. Change nothing. The value: %s", name, what)
}

// Values returns all that the Session has read, by name, or nil. A task's text should name one as
// {{name}}, which the Session fills in wherever an action holds it.
func (s *Session) Values() map[string]string {
	if len(s.values) == 0 {
		return nil
	}
	return maps.Clone(s.values)
}

// Given returns the variables that were not read. An action is filled from those, since the Session fills
// in the others only as it performs it, and so keeps them from the model.
func (s *Session) Given(vars action.Variables) action.Variables {
	given := maps.Clone(vars)
	maps.DeleteFunc(given, func(name, _ string) bool { _, isRead := s.values[name]; return isRead })
	return given
}

// ForgetValues is for a task that must use nothing that an earlier one has read or seen.
func (s *Session) ForgetValues() {
	clear(s.values)
	s.sources = source.Tracker{}
}

// endReading returns what a task has read by name, and drops what its recording read for itself.
func (r *run) endReading() []Value {
	maps.DeleteFunc(r.values, func(name, _ string) bool { return source.IsOwn(name) })
	return slices.DeleteFunc(r.valuesRead, func(v Value) bool { return source.IsOwn(v.Name) })
}

// mostShowings bounds the places of one value that a model is told of.
const mostShowings = 4

// describeValues tells a model where each value shows, since it is not told what the value is.
func describeValues(values action.Variables, page *place.Page, view overlay.View) string {
	lines := []string{"Values that have been read, to write as they stand here in actions and answers:"}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var points []string
		if page != nil && values[name] != "" {
			for _, shown := range page.Values(values[name], "", view.Screen()) {
				middle := shown.Box.Min.Add(shown.Box.Max).Div(2)
				x, y := view.FromScreen(float64(middle.X), float64(middle.Y))
				points = append(points, fmt.Sprintf("%.4g,%.4g", x, y))
			}
		}
		if len(points) == 0 {
			lines = append(lines, slot.Of(name)+" is not on this screen.")
		} else {
			lines = append(lines, slot.Of(name)+" is the text at "+strings.Join(points[:min(len(points), mostShowings)], " and at "))
		}
	}
	return strings.Join(lines, "\n")
}

// describeValuesIn is describeValues for those that a text names, or "".
func (s *Session) describeValuesIn(ctx context.Context, text string, view overlay.View) string {
	named := maps.Clone(s.values)
	maps.DeleteFunc(named, func(name, _ string) bool { return !strings.Contains(text, slot.Of(name)) })
	if len(named) == 0 {
		return ""
	}
	page, _ := s.browser.Read(ctx) // A page that cannot answer shows no value.
	return "\n" + describeValues(named, page, view)
}

// Locate waits for the last action's work, and returns a Read with its source filled in, and the box
// that it has now. Of a Read without one it finds the source, or leaves it nil if no words lead back
// there. What stands in the way is a *browser.TargetError or browser.ErrUnanswered.
func (s *Session) Locate(ctx context.Context, a action.Read, vars action.Variables, task string) (action.Read, error) {
	a, _, err := s.locate(ctx, a, vars, task)
	return a, err
}

func (s *Session) locate(ctx context.Context, a action.Read, vars action.Variables, task string) (_ action.Read, text string, err error) {
	if err := s.browser.Settle(ctx); err != nil {
		return a, "", err
	}
	isMessage := a.From != nil && a.From.Kind == place.Message
	page, messages, err := s.readPage(ctx, isMessage)
	if err != nil {
		return a, "", err
	} else if isMessage {
		page = messages
	}
	var found place.Value
	switch {
	case a.From == nil:
		if found, err = page.ValueIn(a.Rect(), a.Name, vars.Fill(task)+"\n"+vars.Nameable()); err != nil {
			return a, "", Refuse("%v", err)
		}
		found.Source.MayBeEmpty = found.Text == ""
		if again, err := page.ValueAt(found.Source); err != nil || again.Text != found.Text {
			return a, found.Text, nil //nolint:nilerr // The text is right this once.
		}
	case a.From.Kind == place.Address:
		found, err = place.AtAddress(s.browser.Address(), *a.From)
	default:
		found, err = page.ValueAt(a.From.Map(vars.Fill))
	}
	if err != nil {
		return a, "", &browser.TargetError{Kind: browser.ErrMissing, Words: fmt.Sprintf("%s cannot be read: %v", slot.Of(a.Name), err)}
	}
	at := found.Box
	a.From, a.Box = &found.Source, action.Box{X: float64(at.Min.X), Y: float64(at.Min.Y), W: float64(at.Dx()), H: float64(at.Dy())}
	return a, found.Text, nil
}

// readPage returns what a person could read, and if wanted the toasts that have come up.
func (s *Session) readPage(ctx context.Context, withMessages bool) (page, messages *place.Page, err error) {
	if !withMessages {
		page, err = s.browser.Read(ctx)
		return page, nil, err
	}
	scene, err := s.browser.Observe(ctx)
	var texts []string
	for _, m := range scene.Messages {
		if m.Floats {
			texts = append(texts, m.Text)
		}
	}
	return scene.Page, place.OfMessages(texts), err
}

// read keeps a text under a name, and its source in the record of the action.
func (r *run) read(ctx context.Context, t *turn, a action.Read) error {
	_, isGiven := r.vars[a.Name]
	if _, again := r.values[a.Name]; isGiven && !again || r.secrets.Uses(slot.Of(a.Name)) {
		return Refuse("%s stands for something else already; choose another name", slot.Of(a.Name))
	}
	found, text, err := r.locate(ctx, a, r.vars, r.task)
	switch {
	case errors.Is(err, browser.ErrUnanswered):
		return Refuse("the page cannot be read just now")
	case errors.Is(err, browser.ErrMissing):
		return &browser.Refusal{Reason: "its text has gone", Stale: true}
	case err != nil:
		return err
	}
	if err := r.keep(t, Value{a.Name, text}); err != nil {
		return err
	}
	act := &t.Acts[slices.IndexFunc(t.Acts, func(act history.Act) bool { return act.Outcome == history.Skipped })]
	if found.From == nil {
		act.ReadFrom = []history.Reading{{Step: t.Number}}
		return nil
	}
	others := maps.Clone(r.vars)
	delete(others, a.Name)
	found.From = new(found.From.Map(others.Name))
	act.Action = r.secrets.RedactJSON(action.Marshal(found))
	_, act.Boxes = action.Trace(found)
	return nil
}

// keep takes no text that names a secret, since typing it would give the page that secret.
func (r *run) keep(t *turn, v Value) error {
	if v.Text = r.redact(v.Text); r.secrets.Uses(v.Text) || v.Text == hiddenValue {
		return Refuse("that box shows a secret or a password, which is not read")
	}
	r.values[v.Name], r.vars[v.Name] = v.Text, v.Text
	r.valuesRead = append(slices.DeleteFunc(r.valuesRead, func(old Value) bool { return old.Name == v.Name }), v)
	t.tell(event.Event{
		Kind: event.ValueRead, Subject: slot.Of(v.Name), Value: r.line(v.Text, longestTitle),
		Number: len(strings.Fields(v.Text)), Total: utf8.RuneCountInString(v.Text),
	})
	return nil
}

func (s *Session) fillEach(texts []string) []string {
	filled := make([]string, len(texts))
	for i, text := range texts {
		filled[i] = s.values.Fill(text)
	}
	return filled
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// fillData puts the values into the strings of some JSON.
func (s *Session) fillData(data json.RawMessage) json.RawMessage {
	return jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) != nil || s.values.Fill(text) == text {
			return quoted
		}
		filled, _ := json.Marshal(s.values.Fill(text)) // Any string can be written.
		return filled
	})
}
