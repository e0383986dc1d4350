package slot

import (
	"slices"
	"strings"
	"testing"
)

func TestASlotIsTwoBracesAroundTextWithNone(t *testing.T) {
	for text, want := range map[string][]string{
		"{{a}} and {{ b c }}{{é}}": {"a", " b c ", "é"},
		"/find?q={{item|query}}":   {"item|query"},
		"{{Born|date DD/MM/YYYY}}": {"Born|date DD/MM/YYYY"},
		"{{{a}}} {{ {{b}}":         {"a", "b"},
		"{{}} {a} {{a} {{a{b}} {{": nil,
	} {
		if got := Names(text); !slices.Equal(got, want) {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestAKnownNameMayHoldBracesAndBars(t *testing.T) {
	const name = "a}}|{b"
	known := func(rest string) int {
		if strings.HasPrefix(rest, name) {
			return len(name)
		}
		return 0
	}
	got := slices.Collect(AllKnowing("x{{"+name+"|upper}}{{c|d|e}}", known))
	if want := []Slot{{1, 17, name, "|upper"}, {17, 26, "c", "|d|e"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAValueIsNotScannedAndAnUnknownSlotStays(t *testing.T) {
	values := map[string]string{"a": "{{b}}", "b": "2"}
	got := Replace("{{a}} {{b}} {{c}}", func(name string) (string, bool) { return values[name], values[name] != "" })
	if want := "{{b}} 2 {{c}}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
