package page

import (
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/js"
)

// refusals are keyed by the names that js/prompts.js gives, so that no page chooses the words.
var refusals = map[string]event.Event{
	"passkey":       {Kind: event.PasskeyDeclined},
	"position":      {Kind: event.PermissionDenied, Subject: "the location", Detail: "Only the user can give one, before a run."},
	"notifications": {Kind: event.PermissionDenied, Subject: "leave to send notifications"},
	"camera":        {Kind: event.PermissionDenied, Subject: "the camera or the microphone"},
	"screen":        {Kind: event.PermissionDenied, Subject: "a recording of the screen"},
	"clipboard":     {Kind: event.PermissionDenied, Subject: "the clipboard", Detail: "Pasting with ctrl+v works."},
}

// standIn replaces what Chrome would ask about outside the page, where no picture shows it and no input reaches it.
func (w *Window) standIn(s devtools.Session) {
	Bind(w, s, "reportDeclined", func(name string) {
		if e, isKnown := refusals[name]; isKnown {
			w.events.Add(e)
		}
	})
	addScript(s, js.StandIns(), "")
	if !strings.Contains(w.Chrome.About.UserAgent, "Headless") {
		addScript(s, "globalThis.hasWindow = true", ownWorldName)
	}
}
