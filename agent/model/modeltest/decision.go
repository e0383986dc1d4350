package modeltest

import (
	"fmt"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// Decide returns the reply of a model that has decided on these actions.
func Decide(actions ...action.Action) Reply {
	var encoded []string
	for _, a := range actions {
		encoded = append(encoded, string(action.Marshal(a)))
	}
	return Reply{Text: fmt.Sprintf(
		`{"previous":"succeeded","rationale":"The screen shows the control that the task needs next.","plan":null,"notes":null,"actions":[%s]}`,
		strings.Join(encoded, ","))}
}

// Click is a plain left click.
func Click(x, y float64) action.Click {
	return action.Click{Point: action.Point{X: x, Y: y}, Button: "left", Count: 1, Effect: action.NoEffect}
}
