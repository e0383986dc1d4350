package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// Each script here speaks one tool's reply format: a flow's turns, and then that it is done.

func foveaReplies(turns [][]gesture) []modeltest.Reply {
	var replies []modeltest.Reply
	for t, turn := range turns {
		var actions []action.Action
		for i, g := range turn {
			actions = append(actions, g.forFovea(t == len(turns)-1 && i == len(turn)-1))
		}
		replies = append(replies, modeltest.Decide(actions...))
	}
	return append(replies, modeltest.Decide(succeed))
}

func oneATurn(f flow) [][]gesture { return slices.Collect(slices.Chunk(f.gestures(), 1)) }

func (g gesture) forFovea(submits bool) action.Action {
	click := modeltest.Click(float64(g.at.X), float64(g.at.Y))
	switch {
	case g.down != 0:
		return action.Scroll{Point: click.Point, DY: float64(g.down)}
	case g.text != "":
		return action.Type{Point: &click.Point, Text: g.text, Replace: true, Effect: action.NoEffect}
	case submits:
		click.Effect = action.Submit
	}
	return click
}

// midsceneReplies locate each target within the plan, which spares Midscene a second request.
func midsceneReplies(f flow) []modeltest.Reply {
	var replies []modeltest.Reply
	for _, g := range f.gestures() {
		locate := fmt.Sprintf(`"locate":{"prompt":%s,"bbox":[%d,%d,%d,%d]}`, jsonString(g.name), g.at.X-5, g.at.Y-5, g.at.X+5, g.at.Y+5)
		kind, fields := "Tap", locate
		switch {
		case g.down != 0:
			kind, fields = "Scroll", fmt.Sprintf(`"direction":"down","distance":%d`, g.down)
		case g.text != "":
			kind, fields = "Input", locate+`,"value":`+jsonString(g.text)
		}
		replies = append(replies, modeltest.Reply{Text: fmt.Sprintf(
			"<planning>This comes next.</planning><log>Next</log><action-type>%s</action-type><action-param-json>{%s}</action-param-json>", kind, fields)})
	}
	return append(replies, modeltest.Reply{Text: `<planning>It is done.</planning><complete success="true">done</complete>`})
}

// midsceneAside answers the question that Midscene asks about each target that it caches.
func midsceneAside(request modeltest.Request) (modeltest.Reply, bool) {
	return modeltest.Reply{Text: `{"isOrderSensitive":false}`}, strings.Contains(string(request.Body), "isOrderSensitive")
}

// magnitudeReplies click and type in one turn, as the others' single action does.
func magnitudeReplies(f flow) []modeltest.Reply {
	turn := func(actions string) modeltest.Reply {
		// Its client requires more of a completion than modeltest writes.
		return modeltest.Reply{Status: http.StatusOK, Body: fmt.Sprintf(
			`{"model":"scripted","choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":%s}}],`+
				`"usage":{"prompt_tokens":0,"completion_tokens":0,"total_tokens":0}}`,
			jsonString(`{"reasoning":"This comes next.","actions":[`+actions+`]}`))}
	}
	var replies []modeltest.Reply
	for _, g := range f.gestures() {
		actions := fmt.Sprintf(`{"variant":"mouse:click","x":%d,"y":%d}`, g.at.X, g.at.Y)
		switch {
		case g.down != 0:
			actions = fmt.Sprintf(`{"variant":"mouse:scroll","x":%d,"y":%d,"deltaX":0,"deltaY":%d}`, g.at.X, g.at.Y, g.down)
		case g.text != "":
			actions += `,{"variant":"keyboard:type","content":` + jsonString(g.text) + `}`
		}
		replies = append(replies, turn(actions))
	}
	return append(replies, turn(`{"variant":"task:done","evidence":"The page says so."}`))
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return string(quoted)
}
