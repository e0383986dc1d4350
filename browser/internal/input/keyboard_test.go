package input

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestChordsBecomeEachSystemsOwn(t *testing.T) {
	for _, c := range []struct {
		goos, keys, want string
		commands         []string
	}{
		{"linux", "meta+a", "ctrl+a", nil},
		{"windows", "meta+y", "ctrl+y", nil},
		{"linux", "meta+k", "ctrl+k", nil},
		{"linux", "ctrl+meta+k", "ctrl+meta+k", nil},
		{"darwin", "ctrl+a", "meta+a", []string{"selectAll"}},
		{"darwin", "ctrl+y", "shift+meta+z", []string{"redo"}},
		{"darwin", "ctrl+Backspace", "alt+Backspace", []string{"deleteWordBackward"}},
		{"darwin", "ctrl+End", "meta+ArrowDown", []string{"moveToEndOfDocument"}},
		{"darwin", "ctrl+v", "meta+v", nil},
		{"darwin", "ctrl+Enter", "meta+Enter", nil},
		{"darwin", "ctrl+shift+k", "shift+meta+k", nil},
		{"darwin", "ctrl+alt+z", "alt+meta+z", nil},
		{"darwin", "ctrl+Space", "ctrl+Space", nil},
	} {
		given, err := action.ParseChord(c.keys)
		if err != nil {
			t.Fatal(err)
		}
		if got, commands := localChord(c.goos, given); got.String() != c.want || !slices.Equal(commands, c.commands) {
			t.Errorf("%s on %s = %s %q, want %s %q", c.keys, c.goos, got, commands, c.want, c.commands)
		}
	}
}
