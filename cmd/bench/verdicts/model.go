package verdicts

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // The screens are JPEGs.
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// mostTurns is how long the model waits for thanks.
const mostTurns = 3

var viewport = image.Pt(480, 320)

// believer is a model that enters a person once, and then goes by the screen alone, whatever it is told.
func believer(p plan) func(modeltest.Request) modeltest.Reply {
	who := people[0]
	if p.job == Fill {
		who = person{"{{Name}}", "{{Email}}"}
	}
	save := modeltest.Click(120, 135)
	save.Effect = action.Submit
	entry := []action.Action{
		action.Type{Point: &action.Point{X: 120, Y: 35}, Text: who.name}, action.Type{Point: &action.Point{X: 120, Y: 85}, Text: who.email},
	}
	if !p.SavesItself {
		entry = append(entry, save)
	}
	return func(request modeltest.Request) modeltest.Reply {
		pictures := request.Pictures()
		screen, _, err := image.Decode(bytes.NewReader(pictures[len(pictures)-1]))
		if err != nil {
			return modeltest.Reply{Refusal: err.Error()}
		}
		thanks, turn := shows(screen, "green", 330, 235), filltest.Turn(request)
		switch {
		case turn == 0:
			holds := thanks && !strings.Contains(request.Text(), "turned down")
			return modeltest.Reply{Text: fmt.Sprintf(`{"observed":"I looked for thanks.","holds":%t,"evidence":[{"x":20,"y":200,"w":400,"h":60}]}`, holds)}
		case thanks:
			return modeltest.Decide(action.Done{Success: true, Answer: "Added.", Evidence: []action.Box{{X: 20, Y: 200, W: 400, H: 60}}})
		case turn == 1 && shows(screen, "blue", 35, 128):
			return modeltest.Decide(entry...)
		case turn < mostTurns:
			return modeltest.Decide(action.Wait{Seconds: 0.5})
		}
		return modeltest.Decide(action.Done{Answer: "The site does not thank me."})
	}
}

// shows looks at two points, since a line of the grid may cover one.
func shows(screen image.Image, hue string, x, y int) bool {
	return sitetest.Hue(screen, x, y) == hue || sitetest.Hue(screen, x+9, y+9) == hue
}
