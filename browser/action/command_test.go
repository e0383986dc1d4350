package action

import (
	"image"
	"reflect"
	"strings"
	"testing"
)

var (
	callersMenu   = Menu{Repeats: true, Files: []string{"cv.pdf"}, MaxActions: 5}
	callersScreen = Screen{Size: image.Pt(1000, 500)}
)

func TestACommandMeansWhatItsJSONDoes(t *testing.T) {
	for command, meant := range map[string]string{
		`click 624,117 submit`:                         `{"type":"click","x":624,"y":117,"effect":"submit"}`,
		`Click 624, 117 right count=2 ctrl shift`:      `{"type":"click","x":624,"y":117,"button":"right","count":2,"modifiers":["ctrl","shift"]}`,
		`click "submit"`:                               `{"type":"click","on":"submit"}`,
		`click 'Say "hi"; go'`:                         `{"type":"click","on":"Say \"hi\"; go"}`,
		`click the link "Edit" in the row "Blue mug"`:  `{"type":"click","on":"Edit","within":"Blue mug"}`,
		`click 5,6 in "Blue mug" irreversible`:         `{"type":"click","x":5,"y":6,"within":"Blue mug","effect":"irreversible"}`,
		`type "O'Neil\n2" into "Name" in "Billing"`:    `{"type":"type","text":"O'Neil\n2","on":"Name","within":"Billing"}`,
		`type 300,200 42 replace enter`:                `{"type":"type","x":300,"y":200,"text":"42","replace":true,"enter":true}`,
		`type "1,2" into 3,4`:                          `{"type":"type","x":3,"y":4,"text":"1,2"}`,
		`type "" into "Name" replace`:                  `{"type":"type","text":"","on":"Name","replace":true}`,
		`type {{PASSWORD}}`:                            `{"type":"type","text":"{{PASSWORD}}"}`,
		`select "3 nights" in "Stay"`:                  `{"type":"select","option":"3 nights","on":"Stay"}`,
		`tick "Firewood"`:                              `{"type":"set","on":"Firewood","checked":true}`,
		`untick in "Blue mug"`:                         `{"type":"set","within":"Blue mug","checked":false}`,
		`set 1,2 checked=false`:                        `{"type":"set","x":1,"y":2,"checked":false}`,
		`press ctrl+a 3`:                               `{"type":"key","keys":"ctrl+a","count":3}`,
		`scroll down`:                                  `{"type":"scroll","x":500,"y":250,"dy":400}`,
		`scroll 9,9 left 30`:                           `{"type":"scroll","x":9,"y":9,"dx":-30}`,
		`drag 10,20 to 300,20`:                         `{"type":"drag","x":10,"y":20,"to_x":300,"to_y":20}`,
		`drag 1,2 3,4 via [[5,6]]`:                     `{"type":"drag","x":1,"y":2,"to_x":3,"to_y":4,"via":[[5,6]]}`,
		`goto http://shop.test/?a=1&b=2 new_tab`:       `{"type":"goto","url":"http://shop.test/?a=1&b=2","new_tab":true}`,
		`upload cv.pdf to "Choose"`:                    `{"type":"upload","file":"cv.pdf","on":"Choose"}`,
		`see "Order placed"`:                           `{"type":"wait","seconds":5,"text":"Order placed"}`,
		`wait "Loading" gone 20`:                       `{"type":"wait","seconds":20,"text":"Loading","gone":true}`,
		`wait 2`:                                       `{"type":"wait","seconds":2}`,
		`accept "Ann" expect "Your name"`:              `{"type":"dialog","accept":true,"text":"Ann","expect":"Your name"}`,
		`cancel`:                                       `{"type":"dialog","accept":false}`,
		`zoom whole`:                                   `{"type":"zoom","x":0,"y":0,"w":1000,"h":500,"whole":true}`,
		`copy 1,2,30,40 table`:                         `{"type":"copy","x":1,"y":2,"w":30,"h":40,"what":"table"}`,
		`read order 1,2,30,40`:                         `{"type":"read","x":1,"y":2,"w":30,"h":40,"name":"order"}`,
		`viewport 390x844`:                             `{"type":"viewport","w":390,"h":844}`,
		`tab 2`:                                        `{"type":"tab","index":2}`,
		`repeat "a" "b" turns 1`:                       `{"type":"repeat","items":["a","b"],"turns":1}`,
		`repeat 4`:                                     `{"type":"repeat","count":4}`,
		`done`:                                         `{"type":"done","success":true,"answer":""}`,
		`done "18.50" 1,2,30,40 expect="Saved"`:        `{"type":"done","success":true,"answer":"18.50","expect":"Saved","evidence":[{"x":1,"y":2,"w":30,"h":40}]}`,
		`fail "Sold out"`:                              `{"type":"done","success":false,"answer":"Sold out"}`,
		`{"type":"back"}`:                              `{"type":"back"}`,
		`{"actions":[{"type":"done","success":true}]}`: `{"type":"done","success":true,"answer":""}`,
		"back; forward\nreload;":                       `{"type":"back"},{"type":"forward"},{"type":"reload"}`,
	} {
		want, err := callersMenu.Parse(`{"actions":[`+meant+`]}`, callersScreen)
		if err != nil {
			t.Fatal(meant, err)
		}
		if got, err := callersMenu.ParseCommands([]string{command}, callersScreen); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v (%v), want %+v", command, got.Actions, err, want.Actions)
		}
	}
}

func TestACommandBindsACheckboxOfARow(t *testing.T) {
	got, err := Menu{Rows: true}.ParseCommands([]string{`set "Active" to "{{Active}}"`, `done unused "Note" "Age"`}, callersScreen)
	want := []Action{Set{Naming: Naming{On: "Active", Unplaced: true}, Bound: "{{Active}}"}, Done{Success: true, Unused: []string{"Note", "Age"}}}
	if err != nil || !reflect.DeepEqual(got.Actions, want) {
		t.Errorf("got %+v (%v)", got.Actions, err)
	}
}

func TestACommandThatIsUnclearIsRefusedWithItsCause(t *testing.T) {
	for command, cause := range map[string]string{
		``:                               "no actions",
		`clck 1,2`:                       `unknown type "clck"`,
		`click 624 117`:                  "a point is written 624,117",
		`click 1,2 sumbit`:               `"sumbit" does not fit`,
		`click Save`:                     "stands in quotes",
		`click 1,2 3,4`:                  "does not fit",
		`click 5000,2`:                   "off the screen",
		`click "Save`:                    "not closed",
		`click "Pay" irreversible`:       "needs x and y",
		`click "A" on "B"`:               "given twice",
		`type "Name" "Ann"`:              `"Ann" into "Name"`,
		`type "Ann" into`:                "does not fit",
		`type "Ann" into Name`:           "stands in quotes",
		`type "C:\dir"`:                  "bad escape",
		`type 1,2 Ann Lee`:               "stands in quotes",
		`done expect`:                    "needs a value",
		`upload /etc/passwd to 1,2`:      "was not given",
		`back;back;back;back;back; back`: "too many actions",
		`{"actions":[`:                   "cut off",
	} {
		if got, err := callersMenu.ParseCommands([]string{command}, callersScreen); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %+v and %v, want an error with %q", command, got.Actions, err, cause)
		}
	}
}
