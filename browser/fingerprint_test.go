package browser

import (
	"reflect"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func (v *visit) fingerprintAt(x, y float64) action.Fingerprint {
	v.Helper()
	marks, err := v.browser.Fingerprints(v.Context(), click(x, y), nil)
	if err != nil || len(marks) != 1 {
		v.Fatalf("fingerprints at %g,%g = %+v, %v", x, y, marks, err)
	}
	return marks[0]
}

func TestALocatorNamesOnlyWhatIsUnique(t *testing.T) {
	t.Parallel()
	v := open(t, `
		<button id=save style="--x:0;--y:0">Sa<b>ve</b><span aria-hidden=true>✓</span></button>
		<label>Password <input type=password name=pw style="--x:0;--y:50" value=entered></label>
		<ul><li>Mug 12<a href=/1 style="--x:0;--y:100">Edit</a><li>Mug 1<a href=/2 style="--x:0;--y:150">Edit</a></ul>
		<div id=n1 style="--x:0;--y:200">Plain words</div>
		<iframe name=inner style="--x:0;--y:250" srcdoc="<body style='margin:0'><input type=date placeholder=When style='height:30px'>"></iframe>
		<x-box><template shadowrootmode=closed><button style="position:absolute;left:0;top:300px;width:50px;height:40px">Hidden</button></template></x-box>`)
	for y, want := range map[float64]action.Locator{
		20:  {Tag: "button", Role: "button", Name: "Save", CSS: `button[id="save"]`},
		70:  {Tag: "input:password", Label: "Password", CSS: `input[name="pw"]`},
		120: {Tag: "a", Role: "link", Name: "Edit", RowRole: "listitem", RowText: "Mug 12", CSS: "html > body > ul > li:nth-of-type(1) > a"},
		170: {Tag: "a", CSS: "html > body > ul > li:nth-of-type(2) > a"},
		220: {Tag: "div", Text: "Plain words", CSS: "html > body > div"},
		270: {Tag: "input:date", Frames: []string{`iframe[name="inner"]`}, Placeholder: "When", CSS: "html > body > input"},
		320: {Tag: "button"},
	} {
		if got := v.fingerprintAt(20, y).Locator; !reflect.DeepEqual(*got, want) {
			t.Errorf("at y %g: %+v, want %+v", y, *got, want)
		}
	}
}

func TestAFingerprintLeavesOutIdsEnteredValuesAndTheRestOfAForm(t *testing.T) {
	t.Parallel()
	form := func(id, value, note string) action.Fingerprint {
		return open(t, `<form><p>`+note+`</p><label for=`+id+`>Name</label><input id=`+id+` name=`+id+` value=`+value+` style="--x:0;--y:100"><input></form>`).fingerprintAt(20, 120)
	}
	if a, b := form("f1", "Ada", "Welcome"), form("f2", "Bob", "Try again"); !a.Is(b) || a.NeedsPixels() {
		t.Errorf("%+v and %+v should be one field, known by its label", a, b)
	}
}

func TestTwinsAreFoundAmongManyNamesakes(t *testing.T) {
	t.Parallel()
	v := open(t, `<ul id=list style="margin:0;padding:0"></ul><script>
		list.innerHTML = [7, 100, ...Array(50).keys()].map((n) => '<li style="height:40px"><a href=/ style="padding:20px">Edit</a> Row ' + n).join('')</script>`)
	if twin, single := v.fingerprintAt(30, 10), v.fingerprintAt(30, 50); !twin.Twins || single.Twins {
		t.Errorf("row 7 shows twice and row 100 once, but got %+v and %+v", twin, single)
	}
}
