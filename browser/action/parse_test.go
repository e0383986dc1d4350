package action

import (
	"encoding/json"
	"image"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

var (
	pixels = Screen{Size: image.Pt(1280, 720), Marks: []image.Point{{10, 20}, {30, 40}}}
	// halved is seen by a model whose coordinates are half the screen's.
	halved = Screen{
		Size:       image.Pt(1280, 720),
		ToScreen:   func(x, y float64) (float64, float64) { return x * 2, y * 2 },
		FromScreen: func(x, y float64) (float64, float64) { return x / 2, y / 2 },
	}
	fullMenu = Menu{MaxActions: 3, Repeats: true, Marks: true, Files: []string{"cv.pdf"}, Data: json.RawMessage(`{"anyOf":[{"type":"number"},{"type":"null"}]}`)}
	// rowMenu has the parts that fullMenu leaves out.
	rowMenu = Menu{Rows: true, Files: []string{"photos"}, Own: []Own{{Name: "stock", Help: "count the stock", Input: wholeNumber()}}}
)

func wholeNumber() *DataSchema {
	schema, err := LoadDataSchema([]byte(`{"type":"integer"}`))
	if err != nil {
		panic(err)
	}
	return schema
}

func TestRowsAndOwnActionsAreOfferedOnlyOnRequest(t *testing.T) {
	for text, want := range map[string]Action{
		`{"type":"set","x":1,"y":2,"checked":"{{Active}}"}`:          Set{Point: Point{1, 2}, Bound: "{{Active}}"},
		`{"type":"upload","x":1,"y":2,"file":"{{Photo}}"}`:           Upload{Point{1, 2}, Naming{}, "{{Photo}}"},
		`{"type":"done","success":true,"answer":"","unused":["ID"]}`: Done{Success: true, Unused: []string{"ID"}},
		`{"type":"call","name":"stock","input":7}`:                   Call{"stock", json.RawMessage("7")},
	} {
		decision, err := rowMenu.Parse(reply(text), pixels)
		if err != nil || !reflect.DeepEqual(decision.Actions[0], want) {
			t.Errorf("%s gave %#v, %v", text, decision.Actions, err)
		}
		if stored, err := Unmarshal(Marshal(want)); err != nil || !reflect.DeepEqual(stored, want) {
			t.Errorf("%s read back as %#v, %v", text, stored, err)
		}
		if _, err := fullMenu.Parse(reply(text), pixels); err == nil {
			t.Errorf("%s was taken without being offered", text)
		}
	}
	if _, err := rowMenu.Parse(reply(`{"type":"call","name":"stock","input":"seven"}`), pixels); err == nil {
		t.Error("an input of the wrong type was taken")
	}
}

func reply(actions ...string) string { return `{"actions":[` + strings.Join(actions, ",") + `]}` }

// examples hold each action as a model may write it, as Parse returns it, and as Describe puts it.
var examples = []struct {
	json string
	want Action
	text string
}{
	{`{"type":"click","x":412,"y":230,"effect":"submit"}`, Click{Point{412, 230}, Naming{}, "left", 1, nil, 0, Submit}, `click 412,230 (submit)`},
	{
		`{"type":"click","mark":2,"x":null,"y":null,"button":"Right","count":2.0,"modifiers":["ctrl","shift"],"effect":null,"why":null}`,
		Click{Point{30, 40}, Naming{}, "right", 2, []string{"ctrl", "shift"}, 0, NoEffect}, `click 30,40 right count=2 ctrl+shift`,
	},
	{
		`{"type":"click","mark":0,"x":null,"y":null,"on":"Edit","within":"{{product}}"}`,
		Click{Point{}, Naming{"Edit", "{{product}}", true}, "left", 1, nil, 0, NoEffect}, `click on "Edit" within "{{product}}"`,
	},
	{`{"type":"hover","x":1,"y":2,"on":"File","within":null,"effect":"none"}`, Hover{Point{1, 2}, Naming{On: "File"}}, `hover 1,2 on "File"`},
	{`{"type":"hover","x":1279.8,"y":0}`, Hover{Point{1279, 0}, Naming{}}, `hover 1279,0`},
	{`{"type":"drag","x":1,"y":2,"to_x":3,"to_y":4}`, Drag{Point{1, 2}, Naming{}, 3, 4, nil, 0}, `drag 1,2 to 3,4`},
	{`{"type":"scroll","x":1,"y":2,"dy":-600}`, Scroll{Point{1, 2}, Naming{}, 0, -600}, `scroll 1,2 dy=-600`},
	{`{"type":"scroll","x":1,"y":2,"dx":1e99}`, Scroll{Point{1, 2}, Naming{}, 1e7, 0}, `scroll 1,2 dx=10000000`},
	{
		`{"type":"type","x":300,"y":200,"text":"Ada","replace":true,"enter":true}`,
		Type{&Point{300, 200}, Naming{}, "Ada", true, true, NoEffect}, `type 300,200 "Ada" replace enter`,
	},
	{`{"type":"type","x":null,"y":null,"text":"a\n\u001b"}`, Type{Text: "a\n\x1b", Effect: NoEffect}, `type "a\n\x1b"`},
	{`{"type":"key","keys":"Control+A"}`, Key{"ctrl+a", 0, 0, NoEffect}, `key "ctrl+a"`},
	{`{"type":"select","x":1,"y":2,"option":"Globex"}`, Select{Point{1, 2}, Naming{}, "Globex"}, `select 1,2 "Globex"`},
	{`{"type":"set","x":1,"y":2,"checked":false}`, Set{Point: Point{1, 2}, Checked: false}, `set 1,2 checked=false`},
	{`{"type":"upload","x":1,"y":2,"file":"cv.pdf"}`, Upload{Point{1, 2}, Naming{}, "cv.pdf"}, `upload 1,2 "cv.pdf"`},
	{`{"type":"dialog","accept":true,"text":"","effect":"irreversible"}`, Dialog{true, new(""), "", Irreversible}, `dialog accept "" (irreversible)`},
	{`{"type":"goto","url":"example.com","new_tab":true}`, Goto{"example.com", true}, `goto "example.com" new_tab`},
	{`{"type":"back"}`, Back{}, `back`},
	{`{"type":"forward"}`, Forward{}, `forward`},
	{`{"type":"reload"}`, Reload{}, `reload`},
	{`{"type":"tab","index":3.0}`, Tab{3}, `tab 3`},
	{`{"type":"close_tab","index":1}`, CloseTab{1}, `close_tab 1`},
	{`{"type":"find","text":"1987"}`, Find{"1987", 1}, `find "1987"`},
	{`{"type":"zoom","x":-10,"y":700,"w":110,"h":100}`, Zoom{Box{0, 700, 100, 20}, false}, `zoom 0,700 100x20`},
	{`{"type":"read","x":1,"y":2,"w":3,"h":4,"name":"order id"}`, Read{Box: Box{1, 2, 3, 4}, Name: "order id"}, `read 1,2 3x4 "order id"`},
	{`{"type":"copy","x":1,"y":2,"w":3,"h":4,"what":"links","whole":true}`, Copy{Box{1, 2, 3, 4}, "links", true}, `copy 1,2 3x4 links whole`},
	{`{"type":"collect","items":["a","b","c","d"]}`, Collect{[]string{"a", "b", "c", "d"}}, `collect "a" "b" "c" and 1 more`},
	{`{"type":"wait","seconds":600}`, Wait{Seconds: 60}, `wait 60`},
	{`{"type":"wait","seconds":9,"text":"Saving","gone":true,"nth":1}`, Wait{9, "Saving", true}, `wait 9 "Saving" gone`},
	{`{"type":"tap","x":1,"y":2,"on":"Pay","effect":"irreversible"}`, Click{Point{1, 2}, Naming{On: "Pay"}, "left", 1, nil, 0, Irreversible}, `click 1,2 on "Pay" (irreversible)`},
	{`{"type":"click","x":1,"y":2,"seconds":1.5,"to_x":0,"via":[],"dy":0}`, Click{Point{1, 2}, Naming{}, "left", 1, nil, 1.5, NoEffect}, `click 1,2 seconds=1.5`},
	{`{"type":"key","keys":"Down","count":3}`, Key{"ArrowDown", 3, 0, NoEffect}, `key "ArrowDown" count=3`},
	{`{"type":"key","keys":"Down","count":1}`, Key{"ArrowDown", 0, 0, NoEffect}, `key "ArrowDown"`},
	{`{"type":"save","x":1,"y":2}`, Save{Point: &Point{1, 2}}, `save 1,2`},
	{`{"type":"save","x":null,"y":null}`, Save{}, `save`},
	{`{"type":"open","file":"a.pdf","url":""}`, Open{"a.pdf"}, `open "a.pdf"`},
	{`{"type":"viewport","x":0,"y":0,"w":390,"h":844}`, Viewport{390, 844}, `viewport 390 844`},
	{`{"type":"repeat","turns":1,"items":["Ann","Bo"]}`, Repeat{1, []string{"Ann", "Bo"}, 0}, `repeat turns=1 "Ann" "Bo"`},
	{`{"type":"ask","question":"Which?"}`, Ask{"Which?"}, `ask "Which?"`},
	{
		`{"type":"done","success":true,"answer":"7","data":7,"evidence":[{"x":1,"y":2,"w":3,"h":4},{"x":5000,"y":2,"w":3,"h":4},{"x":1},7]}`,
		Done{Success: true, Answer: "7", Evidence: []Box{{1, 2, 3, 4}}, Data: json.RawMessage("7")}, `done success "7"`,
	},
}

func parseOne(t *testing.T, text string, screen Screen) Action {
	t.Helper()
	decision, err := fullMenu.Parse(reply(text), screen)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return decision.Actions[0]
}

func TestEveryActionIsParsedDescribedAndMarshalled(t *testing.T) {
	seen := map[string]bool{"tap": true}
	for _, example := range examples {
		seen[example.want.Type()] = true
		for _, text := range []string{example.json, string(Marshal(example.want))} {
			if got := parseOne(t, text, pixels); !reflect.DeepEqual(got, example.want) {
				t.Errorf("%s\n got %#v\nwant %#v", text, got, example.want)
			}
		}
		if got := Describe(example.want, nil); got != example.text {
			t.Errorf("described as %s, want %s", got, example.text)
		}
	}
	if len(seen) != len(fullMenu.offered()) {
		t.Errorf("the examples cover %d of %d actions", len(seen), len(fullMenu.offered()))
	}
}

func TestPlacesAreConvertedButScrollDistancesAreNot(t *testing.T) {
	for _, c := range []struct {
		json string
		want Action
		text string
	}{
		{`{"type":"scroll","x":10,"y":20,"dy":300}`, Scroll{Point{20, 40}, Naming{}, 0, 300}, "scroll 10,20 dy=300"},
		{`{"type":"drag","x":1,"y":2,"to_x":3,"to_y":4}`, Drag{Point{2, 4}, Naming{}, 6, 8, nil, 0}, "drag 1,2 to 3,4"},
		{`{"type":"drag","x":1,"y":2,"to_x":1,"to_y":2,"via":[[5,6]]}`, Drag{Point{2, 4}, Naming{}, 2, 4, []Point{{10, 12}}, 0}, "drag 1,2 to 1,2 via 1 points"},
		{`{"type":"zoom","x":0.25,"y":2,"w":3,"h":4}`, Zoom{Box{0.5, 4, 6, 8}, false}, "zoom 0.25,2 3x4"},
	} {
		got := parseOne(t, c.json, halved)
		if text := Describe(got, halved.FromScreen); !reflect.DeepEqual(got, c.want) || text != c.text {
			t.Errorf("%s gave %#v, described as %s", c.json, got, text)
		}
	}
}

func TestProseAndAFenceAroundOneObjectAreIgnored(t *testing.T) {
	text := "I will type {{NAME}}.\n```json\n" +
		`{"previous":"failed","rationale":"a } b","plan":"go back","notes":"","actions":[{"type":"back"}]}` + "\n```\nDone {ok}."
	want := Decision{"failed", "a } b", []string{"go back"}, new(""), []Action{Back{}}}
	if got, err := (Menu{}).Parse(text, pixels); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestAnEmptyPlanDiffersFromAnUnchangedOne(t *testing.T) {
	for plan, unchanged := range map[string]bool{"null": true, "[]": false} {
		got, err := Menu{}.Parse(`{"plan":`+plan+`,"actions":[{"type":"back"}]}`, pixels)
		if err != nil || (got.Plan == nil) != unchanged || got.Notes != nil || got.Previous != "none" {
			t.Errorf("plan %s gave %#v, %v", plan, got, err)
		}
	}
}

func TestARefusalNamesItsCauseAndTheChoices(t *testing.T) {
	const back = `{"type":"back"}`
	for _, c := range []struct {
		menu        Menu
		reply, want string
	}{
		{Menu{}, " \n", "empty"},
		{Menu{}, "I cannot do that.", "no decision"},
		{Menu{}, `{"actions":[{"type":"back"}`, "cut off"},
		{Menu{}, `{"actions":[{"type":"back"},]}`, "not valid JSON"},
		{Menu{}, reply(back) + "\n" + reply(back), "two JSON objects"},
		{Menu{}, reply(`{"type":"tab","index":1,"index":2}`), `duplicate key "index"`},
		{Menu{}, reply(back) + strings.Repeat(" ", 1<<20), "over 1 MB"},
		{Menu{}, `{"rationale":"x"}`, `"actions" is missing`},
		{Menu{}, `{"previous":"ok","actions":[]}`, "succeeded, failed, unclear, none"},
		{Menu{}, reply(), "no actions"},
		{Menu{MaxActions: 1}, reply(back, back), "too many actions: 2, and a turn takes at most 1"},
		{Menu{}, reply(back, `{"type":"poke"}`), `action 2: unknown type "poke"; the types are tap, click, hover`},
		{Menu{}, reply(`{"x":1}`), `"type" is missing`},
		{Menu{}, reply(`"back"`), "not a JSON object"},
		{Menu{}, reply(`{"type":"hover","x":640,"y":5}`), "(hover): the point 640,5 is off the screen; x goes from 0 to 639 and y from 0 to 359"},
		{Menu{}, reply(`{"type":"drag","x":1,"y":1,"to_x":1,"to_y":-1}`), "1,-1 is off the screen"},
		{Menu{}, reply(`{"type":"click","on":"Pay","effect":"irreversible"}`), "needs x and y"},
		{Menu{}, reply(`{"type":"click","x":null,"y":null,"on":" ","within":""}`), "give x and y, or"},
		{Menu{}, reply(`{"type":"hover","x":"1","y":1}`), `"x" must be a number`},
		{Menu{}, reply(`{"type":"hover","mark":1}`), `unknown field "mark"; the fields are x, y`},
		{fullMenu, reply(`{"type":"hover","mark":3}`), "unknown mark 3; the marks are 1 to 2"},
		{fullMenu, reply(`{"type":"hover"}`), "give x and y, or"},
		{Menu{}, reply(`{"type":"type","x":1,"y":null,"text":""}`), "both x and y"},
		{Menu{}, reply(`{"type":"type","text":"` + strings.Repeat("é", 100_001) + `"}`), "the limit is 100000"},
		{Menu{}, reply(`{"type":"click","x":1,"y":1,"count":4}`), "1 to 3"},
		{Menu{}, reply(`{"type":"click","x":1,"y":1,"modifiers":["fn"]}`), "ctrl, shift, alt, meta"},
		{Menu{}, reply(`{"type":"tab","index":1.5}`), "whole number"},
		{Menu{}, reply(`{"type":"tab","index":1e30}`), "too large"},
		{Menu{}, reply(`{"type":"set","x":1,"y":1}`), `"checked" is missing`},
		{Menu{}, reply(`{"type":"done","success":"yes","answer":""}`), "true or false"},
		{Menu{}, reply(`{"type":"goto","url":""}`), `"url" is empty`},
		{Menu{}, reply(`{"type":"zoom","x":1,"y":1,"w":0,"h":5}`), "box is empty"},
		{Menu{}, reply(`{"type":"zoom","x":700,"y":1,"w":5,"h":5}`), "off the screen"},
		{Menu{}, reply(`{"type":"key","keys":"ctrl+w"}`), "ctrl+w is not allowed; allowed: characters"},
		{Menu{}, reply(`{"type":"upload","x":1,"y":1,"file":"a"}`), "the user gave none"},
		{fullMenu, reply(`{"type":"upload","x":1,"y":1,"file":"../cv.pdf"}`), `not given; the files are ["cv.pdf"]`},
	} {
		screen := halved
		screen.Marks = pixels.Marks
		got, err := c.menu.Parse(c.reply, screen)
		if err == nil || !strings.Contains(err.Error(), c.want) || got.Actions != nil {
			t.Errorf("%.80s: got %v, want an error with %q", c.reply, err, c.want)
		}
	}
}

func TestNoPartOfAReplyIsADecision(t *testing.T) {
	for _, example := range examples {
		whole := reply(`{"type":"back"}`, example.json)
		for end := range len(whole) {
			if _, err := fullMenu.Parse(whole[:end], pixels); err == nil {
				t.Fatalf("accepted %s", whole[:end])
			}
		}
	}
}

func TestEffectTargetAndTraceFollowTheAction(t *testing.T) {
	for _, c := range []struct {
		action   Action
		effect   Effect
		observes bool
		path     []image.Point
		boxes    []image.Rectangle
	}{
		{Click{Point: Point{1, 2}, Effect: Submit}, Submit, false, []image.Point{{1, 2}}, nil},
		{Type{}, NoEffect, false, nil, nil},
		{Drag{Point{1, 2}, Naming{}, 3, 4, nil, 0}, NoEffect, false, []image.Point{{1, 2}, {3, 4}}, nil},
		{Scroll{Point{1, 2}, Naming{}, 0, 50}, NoEffect, false, []image.Point{{1, 2}, {1, 52}}, nil},
		{Copy{Box: Box{1, 2, 3, 4}}, NoEffect, true, nil, []image.Rectangle{image.Rect(1, 2, 4, 6)}},
		{Done{Evidence: []Box{{1, 2, 3, 4}}}, NoEffect, true, nil, []image.Rectangle{image.Rect(1, 2, 4, 6)}},
	} {
		path, boxes := Trace(c.action)
		_, aimed := PointOf(c.action)
		if EffectOf(c.action) != c.effect || Observes(c.action) != c.observes || aimed != (c.path != nil) ||
			!reflect.DeepEqual(path, c.path) || !reflect.DeepEqual(boxes, c.boxes) {
			t.Errorf("%#v: effect %s, observes %t, path %v, boxes %v", c.action, EffectOf(c.action), Observes(c.action), path, boxes)
		}
	}
}

func TestLongTextIsShortenedInADescription(t *testing.T) {
	want := `ask "` + strings.Repeat("é", excerptLength) + `…"`
	if got := Describe(Ask{strings.Repeat("é", 500)}, nil); got != want {
		t.Errorf("got %s", got)
	}
}

// checkReply holds for any text: what Parse accepts is on the screen, fits a line, and can be read back.
func checkReply(t *testing.T, text string) {
	t.Helper()
	decision, err := fullMenu.Parse(text, pixels)
	if err != nil {
		if len(err.Error()) > 1500 {
			t.Fatalf("%q: the error has %d bytes", text, len(err.Error()))
		}
		return
	}
	screen := image.Rectangle{Max: pixels.Size}
	for _, a := range decision.Actions {
		if p, ok := PointOf(a); ok && !p.Pixel().In(screen) {
			t.Fatalf("%q: %v is off the screen", text, p)
		}
		_, boxes := Trace(a)
		for _, box := range boxes {
			if box.Empty() || !box.In(screen) {
				t.Fatalf("%q: bad box %v", text, box)
			}
		}
		line := Describe(a, nil)
		if again := Describe(parseOne(t, string(Marshal(a)), pixels), nil); again != line || strings.ContainsAny(line, "\n\x1b") {
			t.Fatalf("%q: described as %q, then as %q", text, line, again)
		}
	}
}

func TestDamagedRepliesAreRefusedOrSound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = `0123456789-.e",:{}[] `
	for range 3000 {
		text := []byte(reply(examples[random.IntN(len(examples))].json))
		text[random.IntN(len(text))] = alphabet[random.IntN(len(alphabet))]
		checkReply(t, string(text))
	}
}

func FuzzParse(f *testing.F) {
	for _, example := range examples {
		f.Add(reply(example.json))
	}
	f.Fuzz(checkReply)
}
