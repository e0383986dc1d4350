package action

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestChordsHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"esc": "Escape", "RETURN": "Enter", "Shift + Control + Z": "ctrl+shift+z", "cmd+option+PgDn": "alt+meta+PageDown",
		"del": "Delete", "page_up": "PageUp", "left": "ArrowLeft", "f5": "F5", " ": "Space", "ctrl+space": "ctrl+Space",
		"+": "+", "ctrl++": "ctrl++", "ctrl+plus": "ctrl++", "-": "-", "A": "A", "É": "É",
	} {
		if chord, err := ParseChord(text); err != nil || chord.String() != want {
			t.Errorf("%q gave %q, %v; want %q", text, chord, err, want)
		}
	}
}

func TestWhatIsNotOneChordIsRefused(t *testing.T) {
	for _, text := range []string{"", "ctrl", "ctrl+", "a+b", "hello", "Tab Tab", "F13", "\x1b", "\xff", "hyper+a"} {
		if chord, err := ParseChord(text); err == nil {
			t.Errorf("%q gave %+v", text, chord)
		}
	}
}

func TestKeySetsAllowOnlyWhatTheyName(t *testing.T) {
	for _, c := range []struct{ list, allowed, refused string }{
		{
			"", "a ? space Enter shift+Tab Escape ctrl+a meta+z ctrl+shift+z ctrl+Enter ctrl+Home ctrl+shift+left shift+Insert F2 shift+F10",
			"F11 F12 ctrl+shift+i ctrl+shift+j ctrl+shift+c meta+alt+i ctrl+w meta+q ctrl+t ctrl+n ctrl+o ctrl+p ctrl+l " +
				"alt+F4 ctrl+F4 ctrl+Tab alt+left alt+d ctrl+alt+F1 ctrl+shift+Delete shift+Escape",
		},
		{"Enter, ctrl+P, comma", "return ctrl+p ,", "a Tab ctrl+Enter"},
		{"default,F12", "F12 a", "ctrl+w"},
		{"none", "", "a Enter"},
	} {
		set, err := ParseKeys(c.list)
		if err != nil {
			t.Fatal(err)
		}
		for texts, want := range map[string]bool{c.allowed: true, c.refused: false} {
			for text := range strings.FieldsSeq(texts) {
				if chord, err := ParseChord(text); err != nil || set.Allows(chord) != want {
					t.Errorf("--keys %q with %s: want allowed %t (%v)", c.list, text, want, err)
				}
			}
		}
	}
}

func TestABadKeyListNamesTheEntry(t *testing.T) {
	if _, err := ParseKeys("Enter,Entr"); err == nil || !strings.Contains(err.Error(), `"Entr"`) {
		t.Errorf("got %v", err)
	}
}

func checkChord(t *testing.T, text string) {
	t.Helper()
	chord, err := ParseChord(text)
	if err != nil {
		return
	}
	if again, err := ParseChord(chord.String()); err != nil || again != chord {
		t.Fatalf("%q gave %+v, which reads back as %+v, %v", text, chord, again, err)
	}
}

func TestAChordReadsBackFromItsSpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"ctrl+", "Shift+", "cmd+", "+", " ", "A", "İ", "space", "esc", "-"}
	for range 3000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkChord(t, text.String())
	}
}

func FuzzParseChord(f *testing.F) {
	for _, text := range []string{"ctrl++", "Shift + Tab", " ", "cmd+É"} {
		f.Add(text)
	}
	f.Fuzz(checkChord)
}
