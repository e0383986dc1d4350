package fill

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
)

func TestALoginByHandIsLearnedWithoutItsSlipsOrWhatFollowedIt(t *testing.T) {
	on := func(a action.Action, role action.Role, words string) step {
		recorded, _, err := replay.NewStep(a, []action.Sighting{{Target: action.Target{Role: role, Words: words}}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return step{Recorded: recorded}
	}
	types := func(field, text string) step {
		return on(action.Type{Point: &action.Point{}, Text: text}, action.FieldRole, field)
	}
	press := func(words string) step { return on(action.Click{Button: "left", Count: 1}, action.ButtonRole, words) }
	user, first, second := types("User", "clerk"), types("Password", "{{PASSWORD}}"), types("Password", "{{PASSWORD_2}}")
	for name, c := range map[string]struct{ done, want []step }{
		"a later press": {[]step{user, first, press("Log in"), press("Delete")}, []step{user, first, press("Log in")}},
		"a second try":  {[]step{user, first, press("Log in"), second, press("Log in")}, []step{user, second, press("Log in")}},
		"a code":        {done: []step{user, first, press("Log in"), types("Code", "123456"), press("Verify")}},
		"no password":   {done: []step{user, press("Go on")}},
	} {
		got, _ := loginAmong(c.done, guard.Passwords([]string{"wrong horse", "right horse"}, nil))
		if !slices.EqualFunc(got, c.want, func(a, b step) bool { return a.sameTarget(b) && a.text() == b.text() }) {
			t.Errorf("with %s, the login has %d steps, and not the %d wanted", name, len(got), len(c.want))
		}
	}
}
