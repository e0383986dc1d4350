package browser

import (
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
