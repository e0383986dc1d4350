package action

import (
	"fmt"
	"slices"
	"strings"
)

// Sentence words an action with its targets for people, as in `click "Edit" in the row "{{product}}"`.
// It holds the page's words, so a model gets [Describe], as does an action whose targets are not known.
func Sentence(a Action, targets []Target) string {
	if len(targets) == 0 || len(targets) != TargetCount(a) {
		return Describe(a, nil)
	}
	return sentence(a, targets, excerpt)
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
