package action

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Sentence words an action with its targets for people, as in `click "Edit" in the row "{{product}}"`.
// It holds the page's words, so a model gets [Describe]. Without targets, the action's own words for them stand.
func Sentence(a Action, targets []Target) string {
	if len(targets) > 0 && len(targets) == TargetCount(a) {
		return sentence(a, targets, excerpt)
	}
	if words := withoutTarget(a); words != "" {
		return words
	}
	naming := NamingOf(a)
	named := Target{Role: ButtonRole, Words: naming.On}
	if naming.On == "" {
		named.Role = markedRole
	}
	if naming.Within != "" {
		named.Record = Scope{"row", naming.Within}
	}
	return sentence(a, []Target{named, {Role: markedRole}}, excerpt)
}

// markedRole stands for a target of which only the point is known, which a picture shows.
const markedRole Role = "marked place"

// Plain is the Target without what people need not be told: the role of one that has words, its frame, and the spot in it.
func (t Target) Plain() Target {
	if t.Words != "" && t.Role != RowRole && t.Role != CellRole && !t.isDialog() {
		t.Role = ButtonRole
	}
	t.Framed, t.Spot.X = false, 0
	return t
}

func (t Target) isDialog() bool {
	return slices.Contains([]Role{"alert", "confirm", "prompt", "beforeunload", "login"}, t.Role)
}

// withoutTarget words an action that needs no target, and returns "" for any other.
func withoutTarget(a Action) string {
	switch a := a.(type) {
	case Type:
		if a.Point == nil && a.On+a.Within == "" {
			return "type " + excerpt(a.Text) + when(a.Enter, ", and press Enter")
		}
	case Key:
		return "press " + a.Keys + when(a.Count > 1, fmt.Sprintf(" %d times", a.Count))
	case Scroll:
		way, _ := a.way()
		return "scroll " + way
	case Save:
		if a.Point == nil && a.On+a.Within == "" {
			return "save the page as a PDF"
		}
	case Dialog:
		return a.sentence(Target{Role: "dialog"}, excerpt)
	case Goto:
		return "go to " + excerpt(a.URL) + when(a.NewTab, " in a new tab")
	case Back, Forward:
		return "go " + a.Type()
	case Tab:
		return fmt.Sprint("switch to tab ", a.Index)
	case CloseTab:
		return fmt.Sprint("close tab ", a.Index)
	case Viewport:
		return fmt.Sprintf("make the screen %dx%d", a.W, a.H)
	case Wait:
		if a.Text == "" {
			return "wait " + decimal(a.Seconds) + " s"
		}
		return "wait for " + excerpt(a.Text) + when(a.Gone, " to go")
	case Click, Hover, Drag, Select, Set, Upload:
	default:
		return aboutTheTask(a)
	}
	return ""
}

// aboutTheTask words an action that only looks, reports or ends.
func aboutTheTask(a Action) string {
	switch a := a.(type) {
	case Zoom:
		return cmp.Or(when(a.Whole, "look at the whole page"), "look closer")
	case Copy:
		return "copy the " + when(a.Whole, "whole ") + a.What
	case Read:
		return "read " + excerpt(a.Name)
	case Find:
		return "find " + excerpt(a.Text)
	case Collect:
		return "note " + excerpts(a.Items)
	case Repeat:
		if len(a.Items) > 1 {
			return "do the same for " + excerpts(a.Items[1:])
		}
		return fmt.Sprintf("do the same up to %d more times", a.Count)
	case Ask:
		return "ask " + excerpt(a.Question)
	case Done:
		return cmp.Or(when(a.Success, "finish"), "give up") + when(a.Answer != "", ": "+excerpt(a.Answer))
	}
	return Describe(a, nil)
}

func when(holds bool, words string) string {
	if holds {
		return words
	}
	return ""
}

// way is the direction of a scroll, and how far it goes.
func (a Scroll) way() (string, float64) {
	switch {
	case a.DY < 0:
		return "up", -a.DY
	case a.DY == 0 && a.DX > 0:
		return "right", a.DX
	case a.DY == 0 && a.DX < 0:
		return "left", -a.DX
	}
	return "down", a.DY
}

func sentence(a Action, targets []Target, quote func(string) string) string {
	t := targets[0]
	switch a := a.(type) {
	case Click:
		return fmt.Sprint(a.verb(), " ", t)
	case Hover:
		return fmt.Sprint("hover over ", t)
	case Drag:
		return fmt.Sprint("drag ", t, " to ", targets[1])
	case Type:
		if a.Enter {
			return fmt.Sprintf("type %s into %s, and press Enter", quote(a.Text), t)
		}
		return fmt.Sprintf("type %s into %s", quote(a.Text), t)
	case Key:
		return fmt.Sprintf("press %s in %s", a.Keys, t)
	case Select:
		return fmt.Sprintf("select %s in %s", quote(a.Option), t)
	case Set:
		return a.sentence(t, quote)
	case Upload:
		return fmt.Sprintf("upload %s to %s", quote(a.File), t)
	case Dialog:
		return a.sentence(t, quote)
	}
	return fmt.Sprint(a.Type(), " ", t)
}

func (a Click) verb() string {
	verb := map[int]string{2: "double-", 3: "triple-"}[a.Count] + map[string]string{"right": "right-", "middle": "middle-"}[a.Button] + "click"
	return strings.Join(append(slices.Clone(a.Modifiers), verb), "+")
}

func (a Set) sentence(t Target, quote func(string) string) string {
	switch {
	case a.Bound != "":
		return fmt.Sprintf("set %s to %s", t, quote(a.Bound))
	case a.Checked:
		return fmt.Sprint("tick ", t)
	}
	return fmt.Sprint("untick ", t)
}

func (a Dialog) sentence(t Target, quote func(string) string) string {
	switch {
	case !a.Accept:
		return fmt.Sprint("cancel ", t)
	case a.Text != nil && *a.Text != "":
		return fmt.Sprintf("answer %s to %s", quote(*a.Text), t)
	}
	return fmt.Sprint("accept ", t)
}
