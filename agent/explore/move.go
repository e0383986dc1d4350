package explore

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// scrollShare is how much of the screen's height a scroll moves, so that the screens overlap.
const scrollShare = 0.8

// verb is what a move does. Those that the code does not name stand only in actions.
type verb string

const (
	clickVerb  verb = "click"
	typeVerb   verb = "type"
	searchVerb verb = "search"
	reloadVerb verb = "reload"
	lookVerb   verb = "look"
	seeVerb    verb = "see"
	absentVerb verb = "absent"
)

// move is one step of a flow, in the model's words. It follows prompts/survey.json.
type move struct {
	Do     verb          `json:"do"`
	On     string        `json:"on"`
	Within string        `json:"within"`
	Text   string        `json:"text"`
	At     []float64     `json:"at"`
	Effect action.Effect `json:"effect"`
	// point is At on the screen, or nil.
	point *action.Point
}

func (m move) isCheck() bool { return m.Do == lookVerb || m.Do == seeVerb || m.Do == absentVerb }

var deletes = regexp.MustCompile(`(?i)^\W*(?:delete|destroy|erase|purge)\b`)

// needsConsent does not go by the model's label alone, since the model may not have seen the control.
func (m move) needsConsent() bool {
	return m.Effect == action.Irreversible || m.Do == clickVerb && deletes.MatchString(m.On)
}

func (m move) String() string {
	words := []string{string(m.Do)}
	add := func(format, text string) {
		if text != "" {
			words = append(words, fmt.Sprintf(format, line(text)))
		}
	}
	if add("%q", m.Text); m.Text != "" {
		add("in %q", m.On)
	} else {
		add("%q", m.On)
	}
	add("within %q", m.Within)
	return strings.Join(words, " ")
}

var (
	joinedBefore = regexp.MustCompile(`([\pL\pN])(\{\{unique\}\})`)
	joinedAfter  = regexp.MustCompile(`(\{\{unique\}\})([\pL\pN])`)
)

// withSlot writes {{unique}} for the value that a picture showed, and as a word of its own, which a recording needs.
func (m move) withSlot(shown string) move {
	for _, text := range []*string{&m.On, &m.Within, &m.Text} {
		if shown != "" {
			*text = strings.ReplaceAll(*text, shown, uniqueSlot)
		}
		*text = joinedAfter.ReplaceAllString(joinedBefore.ReplaceAllString(*text, "$1-$2"), "$1-$2")
	}
	return m
}

// actions returns the ways to make a move, to be tried in order: by its words and by its point. The point
// comes first on the screen that the model saw, and is the only way for what is irreversible.
func (m move) actions(vars action.Variables, size image.Point, isSeen bool) (ways []action.Action) {
	naming := action.Naming{On: vars.Fill(m.On), Within: vars.Fill(m.Within)}
	if unaimed := m.unaimed(vars.Fill(m.Text), size); unaimed != nil {
		return []action.Action{unaimed}
	}
	if byWords := naming; m.On != "" && m.Effect != action.Irreversible {
		byWords.Unplaced = true
		ways = append(ways, m.aimed(nil, byWords, vars.Fill(m.Text)))
	}
	if m.point != nil {
		ways = append(ways, m.aimed(m.point, naming, vars.Fill(m.Text)))
	}
	if isSeen {
		slices.Reverse(ways)
	}
	return slices.DeleteFunc(ways, func(a action.Action) bool { return a == nil })
}

// unaimed returns the action of a move that needs no target, or nil.
func (m move) unaimed(text string, size image.Point) action.Action {
	switch m.Do {
	case "key":
		return action.Key{Keys: text, Effect: m.Effect}
	case "accept", "cancel":
		answer := action.Dialog{Accept: m.Do == "accept", Effect: m.Effect}
		if text != "" {
			answer.Text = &text
		}
		return answer
	case "back":
		return action.Back{}
	case reloadVerb:
		return action.Reload{}
	case "scroll":
		scroll := action.Scroll{Point: action.Point{X: float64(size.X / 2), Y: float64(size.Y / 2)}, DY: float64(size.Y) * scrollShare}
		if m.point != nil {
			scroll.Point = *m.point
		}
		if text == "up" {
			scroll.DY = -scroll.DY
		}
		return scroll
	case typeVerb, searchVerb:
		if m.On == "" && m.point == nil {
			return m.aimed(nil, action.Naming{}, text)
		}
	}
	return nil
}

func (m move) aimed(point *action.Point, naming action.Naming, text string) action.Action {
	var at action.Point
	if point != nil {
		at = *point
	}
	switch m.Do {
	case clickVerb:
		return action.Click{Point: at, Naming: naming, Button: "left", Count: 1, Effect: m.Effect}
	case typeVerb, searchVerb:
		return action.Type{Point: point, Naming: naming, Text: text, Replace: true, Enter: m.Do == searchVerb, Effect: m.Effect}
	case "select":
		return action.Select{Point: at, Naming: naming, Option: text}
	case "tick", "untick":
		return action.Set{Point: at, Naming: naming, Checked: m.Do == "tick"}
	case "hover":
		return action.Hover{Point: at, Naming: naming}
	}
	return nil
}
