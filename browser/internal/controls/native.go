package controls

import (
	"context"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// nativeControl is a control whose list, picker or menu Chrome draws outside the page.
type nativeControl struct {
	// Type is "select", "datalist", "menu", or the type of an input.
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	Choices []choice `json:"choices"`
	// Min, Max and Step are the field's limits, where it has them.
	Min  string `json:"min"`
	Max  string `json:"max"`
	Step string `json:"step"`
	// WasUndone is set if the field took a value, and its page put another back.
	WasUndone bool `json:"wasUndone"`
}

var isoForms = map[string]string{
	"date":           "YYYY-MM-DD",
	"time":           "HH:MM or HH:MM:SS, in 24 hours",
	"datetime-local": "YYYY-MM-DDTHH:MM",
	"month":          "YYYY-MM",
	"week":           "YYYY-Www, such as 2025-W07",
	"color":          "#rrggbb",
	"range":          "a number",
}

func (c *Controls) describeNative(n nativeControl) event.Event {
	name, value := c.window.Quote(n.Name, 80), c.window.Quote(n.Value, 80)
	switch n.Type {
	case "menu":
		return event.Event{Kind: event.NativeMenu}
	case "select":
		return event.Event{Kind: event.NativeList, Subject: name, Value: value, Detail: c.listChoices(n.Choices)}
	case "datalist":
		return event.Event{Kind: event.NativeSuggestions, Subject: name, Detail: c.listChoices(n.Choices)}
	}
	return event.Event{Kind: event.NativePicker, Subject: name, Value: value, InputType: n.Type, Detail: c.wantedForm(n)}
}

func (c *Controls) wantedForm(n nativeControl) string {
	words := []string{isoForms[n.Type]}
	for _, limit := range [][2]string{{"from", n.Min}, {"up to", n.Max}, {"in steps of", n.Step}} {
		if limit[1] != "" {
			words = append(words, limit[0], c.window.Quote(limit[1], 30))
		}
	}
	return strings.Join(words, " ")
}

// setPicker gives a native field an ISO value. Keys would mean another date in each locale.
func (w typist) setPicker(ctx context.Context) (*form.Entry, error) {
	type setting struct {
		typingStart
		Value string `json:"value"`
	}
	if w.text == "" && !w.replace {
		return nil, nil
	}
	entry, err := w.expect(ctx, form.Value{Field: w.field.Element, Kind: form.Picked, Text: strings.TrimSpace(w.text), Shown: w.shown})
	if err != nil {
		return nil, err
	}
	unset, err := page.Inspect[*nativeControl](ctx, w.field.Frame, "setPicker", setting{w.start(), w.text})
	if unset == nil {
		return entry, err
	}
	if unset.WasUndone && unset.Type == "range" && !w.secret {
		return w.slide(ctx)
	}
	return nil, page.Refuse("that %s field did not take the value, and holds %s; give it as %s", unset.Type, w.window.NameOr(unset.Value, "nothing"), w.wantedForm(*unset))
}
