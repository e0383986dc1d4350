package replay

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

// spellings are the ways in which an address holds a value, by what follows the variable's name.
var spellings = map[string]func(string) string{"|query": url.QueryEscape, "|path": url.PathEscape}

// rewrite passes each of an action's texts that may hold a variable through change.
func rewrite(a action.Action, vars Variables, change func(action.Variables, string) string) action.Action {
	switch a := a.(type) {
	case action.Type:
		a.Text = change(vars, a.Text)
		return a
	case action.Select:
		a.Option = change(vars, a.Option)
		return a
	case action.Find:
		a.Text = change(vars, a.Text)
		return a
	case action.Dialog:
		if a.Text != nil {
			a.Text = new(change(vars, *a.Text))
		}
		return a
	case action.Goto:
		a.URL = change(inAddresses(vars), a.URL)
		return a
	}
	return a
}

func inAddresses(vars Variables) action.Variables {
	all := action.Variables{}
	for name, value := range vars {
		all[name] = value
		for suffix, spell := range spellings {
			all[name+suffix] = spell(value)
		}
	}
	return all
}

// namesIn lists the variables that the actions hold.
func namesIn(actions []action.Action, vars Variables) []string {
	used := map[string]bool{}
	for _, a := range actions {
		rewrite(a, vars, func(known action.Variables, text string) string {
			for name := range known {
				if strings.Contains(text, "{{"+name+"}}") {
					plain, _, _ := strings.Cut(name, "|")
					used[plain] = true
				}
			}
			return text
		})
	}
	return slices.Sorted(maps.Keys(used))
}
