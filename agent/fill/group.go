package fill

import "github.com/fovea-agent/fovea/agent/fill/sheet"

func (r *run) stepsFor(known *recipe, _ sheet.Row) []step { return known.Steps }
