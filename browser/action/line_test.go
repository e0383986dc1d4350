package action

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestALineReadsAsAScript(t *testing.T) {
	for line, want := range map[string]string{
		`click "Edit" in the row "{{product}}"`:                                                         `click 0,0`,
		`ctrl+double-right-click the link "A \"B\"" in the dialog (submit)`:                             `click 0,0 right count=2 ctrl (submit)`,
		`type "a\nb" into the field "Name", and press Enter, replacing its text`:                        `type 0,0 "a\nb" replace enter`,
		`type "<é>" into the field "Name", at the caret`:                                                `type "<é>"`,
		`set the checkbox "Active" to "{{Active}}"`:                                                     `set 0,0 "{{Active}}"`,
		`drag the text "Card" to the text "Done"`:                                                       `drag 0,0 to 0,0`,
		`accept the confirm "Delete it?" (irreversible)`:                                                `dialog accept (irreversible)`,
		`read "id" in the column "id" in the row "{{product}}" under "Stock" in the dialog`:             `read 0,0 0x0 "id"`,
		`read "a b" after "No. \"" next to "Sum", behind a dialog (2 of 3), above "Tax", perhaps empty`: `read 0,0 0x0 "a b"`,
		`read "n" in the address after "issues"`:                                                        `read 0,0 0x0 "n"`,
		`read "n" in a message after "Saved"`:                                                           `read 0,0 0x0 "n"`,
		`read "n" as a heading`:                                                                         `read 0,0 0x0 "n"`,
		`press Escape`:                                                                                  `key "Escape"`,
		`scroll up 600 at 50%,12.5%`:                                                                    `scroll 50,13 dy=-600`,
		`goto "{{url}}/a" with {"new_tab":true}`:                                                        `goto "{{url}}/a" new_tab`,
		`click the canvas with {"x":450,"y":100}`:                                                       `click 450,100`,
	} {
		a, targets, err := ParseLine(line)
		if err != nil {
			t.Errorf("%s: %v", line, err)
		} else if Describe(a, nil) != want || Line(a, targets) != line {
			t.Errorf("%s is read as %s, and written as %s", line, Describe(a, nil), Line(a, targets))
		}
	}
}

func TestABadLineSaysWhatIsWrong(t *testing.T) {
	for line, want := range map[string]string{
		`poke "Save"`: "is no action", `read "id" somewhere`: "is no place", `click`: "give", `click Save`: "is no target", `click "Save" twice`: `"twice" cannot follow`,
		`type "C:\dir" into the field "Path"`: "bad escape", `back with {} more`: "cannot follow", `click "A" with {"tmes":2}`: "tmes",
		`hover with {"x":1,"y":1}`: "is no action", `super+click "A"`: "modifiers", ``: "is no action",
	} {
		if _, _, err := ParseLine(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", line, err, want)
		}
	}
}

func TestEveryActionComesBackFromItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "Ünï", " ", `"`, `\`, "\n", "\r", "#", " with {", " into ", " in the row ", " to ", " (submit)", ", at the caret", "{{x}}", "<&>", "\u2028", "🙂", strings.Repeat("long ", 30)}
	text := func() string {
		s := "w"
		for range random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s + "w"
	}
	for range 30 {
		for _, example := range examples {
			a, err := Unmarshal(Marshal(WithNaming(example.want, Naming{})))
			if err != nil {
				continue
			}
			if _, kind := TextOf(a); slices.Contains([]TextKind{TypedText, OptionText, SoughtText, AddressText}, kind) {
				a = WithText(a, text())
			}
			var targets []Target
			for range TargetCount(a) {
				targets = append(targets, []Target{
					{Role: CanvasRole}, {Role: ButtonRole, Words: text()}, {Role: FieldRole, Words: text(), Record: Scope{"row", text()}, Region: "dialog"},
				}[random.IntN(3)])
			}
			line := Line(a, targets)
			got, gotTargets, err := ParseLine(line)
			if drag, _ := a.(Drag); len(drag.Via) == 0 && !slices.ContainsFunc(targets, Target.NeedsPixels) {
				a = WithPoints(a, make([]Point, len(Points(a))))
			}
			if err != nil || string(Marshal(got)) != string(Marshal(a)) || !reflect.DeepEqual(gotTargets, targets) || strings.ContainsAny(line, "\r\n") {
				t.Fatalf("%s is written as %s, and read as %#v at %v (%v)", Marshal(a), line, got, gotTargets, err)
			}
		}
	}
}
