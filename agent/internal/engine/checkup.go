package engine

import (
	"cmp"
	"context"

	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

// TryModel asks the Config's model for one decision, with the instructions, the schema and the
// sizes of picture that a run would send. Each concession is a finding too. An error is of the Config.
func TryModel(ctx context.Context, c Config) ([]calibrate.Finding, history.Usage, error) {
	if err := c.applyDefaults(); err != nil {
		return nil, history.Usage{}, BadInput(err)
	}
	if c.Model.Model == CallerName {
		return []calibrate.Finding{{Name: "model", Verdict: calibrate.Skipped, Detail: "the calling program answers"}}, history.Usage{}, nil
	}
	var concessions []calibrate.Finding
	c.Model.OnWarning = func(text string) {
		concessions = append(concessions, calibrate.Finding{Name: "concession", Verdict: calibrate.Noted, Detail: text})
	}
	bound, err := bindModel(c, c.Model)
	if err != nil {
		return nil, history.Usage{}, BadInput(err)
	}
	v := bound.Viewer
	v.Menu.MaxActions, v.Menu.Repeats = c.MaxActions, true
	if c.Schema != nil {
		v.Menu.Data = c.Schema.Strict()
	}
	view := v.optics.View(cmp.Or(c.Browser.Viewport, browser.DefaultViewport))
	findings, usage := calibrate.Check(ctx, bound.client, calibrate.Turn{Instructions: v.render("instructions.txt"), Menu: v.Menu, View: view})
	return append(findings, concessions...), usage, nil
}
