package action

import "testing"

func TestATargetReadsBackFromItsWords(t *testing.T) {
	row := func(words string) Scope { return Scope{"row", words} }
	slider := Target{Role: FieldRole, Words: "Volume"}
	slider.Spot.X, slider.Spot.Y = 80, 50
	for text, target := range map[string]Target{
		`"Edit" in the row "{{product}}"`:               {Role: ButtonRole, Words: "Edit", Record: row("{{product}}")},
		`the link "Say \"hi\" in the row" in a card`:    {Role: LinkRole, Words: `Say "hi" in the row`, Record: Scope{Kind: "card"}},
		`the checkbox in the row "Ann" and "Lee"`:       {Role: CheckboxRole, Record: row("Ann\tLee")},
		`the row "Größe" in the dialog`:                 {Role: RowRole, Record: row("Größe"), Region: "dialog"},
		`the field "Street" under "Billing" in a frame`: {Role: FieldRole, Words: "Street", Section: "Billing", Framed: true},
		`the menu item "Archive" in the menu (2 of 3)`:  {Role: MenuItemRole, Words: "Archive", Region: "menu", Nth: 2, Of: 3},
		`the button`:      {Role: ButtonRole},
		`the blank space`: {Role: BlankRole},
		`the confirm "Sure?\nIt cannot be undone: C:\\a.txt"`: {Role: "confirm", Words: "Sure?\nIt cannot be undone: C:\\a.txt"},
		`the field "Volume" at 80%,50%`:                       slider,
	} {
		got, rest, err := CutTarget(text + ` to "Bin"`)
		if target.String() != text || got != target || rest != ` to "Bin"` || err != nil {
			t.Errorf("%#v is %s, and %s is %#v before %q, %v", target, target, text, got, rest, err)
		}
	}
	for _, text := range []string{"", "Edit", `"Edit`, `"Edit" in the row`, `"\q"`, `"Edit" (3 of 2)`, `in the dialog`} {
		var target Target
		if target.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%s was read as %#v", text, target)
		}
	}
}

func TestASentenceNamesTheTargets(t *testing.T) {
	edit, name := Target{Role: ButtonRole, Words: "Edit", Record: Scope{"row", "{{product}}"}}, Target{Role: FieldRole, Words: "Name"}
	for want, got := range map[string]string{
		`click "Edit" in the row "{{product}}"`:                    Sentence(Click{Button: "left", Count: 1}, []Target{edit}),
		`shift+double-click the field "Name"`:                      Sentence(Click{Count: 2, Modifiers: []string{"shift"}}, []Target{name}),
		`type "Ada" into the field "Name", and press Enter`:        Sentence(Type{Text: "Ada", Enter: true}, []Target{name}),
		`drag the field "Name" to "Edit" in the row "{{product}}"`: Sentence(Drag{}, []Target{name, edit}),
		`click the marked place`:                                   Sentence(Click{Point: Point{3, 4}}, nil),
		`type "Ada" into "Name"`:                                   Sentence(Type{Text: "Ada"}, []Target{name.Plain()}),
		`tick "Gift" in the row "Mug"`:                             Sentence(Set{Naming: Naming{On: "Gift", Within: "Mug"}, Checked: true}, nil),
		`scroll up`:                                                Sentence(Scroll{DY: -300}, nil),
		`accept the dialog`:                                        Sentence(Dialog{Accept: true}, nil),
		`finish`:                                                   Sentence(Done{Success: true}, nil),
		`give up: "Sold out."`:                                     Sentence(Done{Answer: "Sold out."}, nil),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
