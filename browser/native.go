package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// nativeBinding is the function by which js/inspect tells of something that it kept from opening.
const nativeBinding = "reportNativeControl"

//go:embed js/picker.js
var pickerScript string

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

func (b *Browser) followNativeControls(_ *tab, s devtools.Session) {
	on(b, s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var control nativeControl
		if e.Name == nativeBinding && json.Unmarshal([]byte(e.Payload), &control) == nil {
			b.events.Add(b.describeNative(control))
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: nativeBinding, ExecutionContextName: ownWorldName})
	addScript(s, pickerScript, "")
}

// holdNativeControls keeps them closed for the action that follows. At other times they open as
// ever, for a person who has taken over. Nothing waits for it: markStart's answers come after.
func (b *Browser) holdNativeControls(t *tab) {
	askAll(b, t, func(f *frame) answer[empty] { return ask[empty](f, "holdNativeControls", empty{}) })
}

func (b *Browser) describeNative(c nativeControl) event.Event {
	name, value := b.quote(c.Name, 80), b.quote(c.Value, 80)
	switch c.Type {
	case "menu":
		return event.Event{Kind: event.NativeMenu}
	case "select":
		return event.Event{Kind: event.NativeList, Subject: name, Value: value, Detail: b.listChoices(c.Choices)}
	case "datalist":
		return event.Event{Kind: event.NativeSuggestions, Subject: name, Detail: b.listChoices(c.Choices)}
	}
	return event.Event{Kind: event.NativePicker, Subject: name, Value: value, InputType: c.Type, Detail: b.wantedForm(c)}
}

func (b *Browser) wantedForm(c nativeControl) string {
	form := []string{isoForms[c.Type]}
	for _, limit := range [][2]string{{"from", c.Min}, {"up to", c.Max}, {"in steps of", c.Step}} {
		if limit[1] != "" {
			form = append(form, limit[0], b.quote(limit[1], 30))
		}
	}
	return strings.Join(form, " ")
}

// setPicker gives a native field an ISO value. Keys would mean another date in each locale.
func (w typist) setPicker(ctx context.Context) error {
	type setting struct {
		typingStart
		Value string `json:"value"`
	}
	if w.text == "" && !w.replace {
		return nil
	}
	if err := w.browser.keep(ctx, w.field.element, textValue, strings.TrimSpace(w.text)); err != nil {
		return err
	}
	unset, err := inspect[*nativeControl](ctx, w.field.frame, "setPicker", setting{w.start(), w.text})
	if unset == nil {
		return err
	}
	b := w.browser
	return refuse("that %s field did not take the value, and holds %s; give it as %s", unset.Type, b.nameOr(unset.Value, "nothing"), b.wantedForm(*unset))
}
