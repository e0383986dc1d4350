package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/slot"
)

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

// ForgetValues is for a task that must use nothing that an earlier one has read.
func (s *Session) ForgetValues() { clear(s.values) }

// read keeps the text in a box under a name.
func (r *run) read(ctx context.Context, t *turn, a action.Read) error {
	_, isGiven := r.vars[a.Name]
	if _, again := r.values[a.Name]; isGiven && !again || r.secrets.Uses(slot.Of(a.Name)) {
		return Refuse("%s stands for something else already; choose another name", slot.Of(a.Name))
	}
	lines, err := r.browser.Do(ctx, action.Copy{Box: a.Box, What: "text"})
	if err != nil {
		return err
	}
	return r.keep(t, Value{a.Name, strings.Join(lines, " ")})
}

// keep takes no text that names a secret, since typing it would give the page that secret.
func (r *run) keep(t *turn, v Value) error {
	switch v.Text = r.redact(v.Text); {
	case v.Text == "":
		return Refuse("there is no text in that box")
	case r.secrets.Uses(v.Text):
		return Refuse("that box shows a secret, which is typed by its own name")
	}
	r.values[v.Name], r.vars[v.Name] = v.Text, v.Text
	r.valuesRead = append(slices.DeleteFunc(r.valuesRead, func(old Value) bool { return old.Name == v.Name }), v)
	t.tell(event.Event{Kind: event.ValueRead, Subject: slot.Of(v.Name), Number: len(strings.Fields(v.Text)), Total: utf8.RuneCountInString(v.Text)})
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
