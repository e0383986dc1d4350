package browser

import (
	"context"
	"testing"
)

// handOver gives the browser away for as long as the person takes, then looks.
func (v *visit) handOver(person func(do func(...Gesture), await func(func(View) bool))) {
	v.Helper()
	ctx, handBack := context.WithCancel(v.Context())
	gestures, views, ended := make(chan Gesture, 20), make(chan View), make(chan error)
	go func() {
		ended <- v.browser.HandOver(ctx, gestures, func(view View) {
			select {
			case views <- view:
			default:
			}
		})
	}()
	person(func(all ...Gesture) {
		for _, g := range all {
			gestures <- g
		}
	}, func(wanted func(View) bool) {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		for seen := false; !seen; {
			select {
			case view := <-views:
				seen = wanted(view)
			case <-limited.Done():
				v.Error("the person was never shown what they waited for")
				return
			}
		}
	})
	handBack()
	must(v.T, <-ended)
	v.look()
}

func tap(x, y float64) []Gesture {
	return []Gesture{{Kind: Press, X: x, Y: y, Button: "left", Count: 1}, {Kind: Release, X: x, Y: y, Button: "left", Count: 1}}
}

func TestAPersonsKeysPasteAndWheelReachThePageInOrder(t *testing.T) {
	t.Parallel()
	v := open(t, `<input style="--x:0;--y:0" value=old onchange="record(value)"><p style="height:3000px" onwheel="record(event.deltaY)">`)
	v.handOver(func(do func(...Gesture), _ func(func(View) bool)) {
		do(tap(150, 20)...)
		for _, key := range []string{"ctrl+a", "Ü", " ", "+", "x", "Backspace"} {
			do(Gesture{Kind: Keystroke, Text: key})
		}
		do(Gesture{Kind: Paste, Text: "東京"}, Gesture{Kind: Keystroke, Text: "Enter"}, Gesture{Kind: Wheel, X: 300, Y: 300, DY: 120})
	})
	v.wantRecorded("Ü +東京", "120")
}

func TestAPersonCanClickAnOptionOfANativeList(t *testing.T) {
	t.Parallel()
	v := open(t, `<select style="--x:0;--y:0" onchange="record(value)"><option>one<option style="height:200px">two</select>`)
	v.handOver(func(do func(...Gesture), await func(func(View) bool)) {
		await(func(View) bool { return true })
		do(tap(100, 20)...)
		do(Gesture{Kind: Visit, Text: "file:///"})
		await(func(view View) bool { return view.Refusal != "" })
		do(tap(100, 160)...)
	})
	v.wantRecorded("two")
	v.do(click(100, 20))
	v.wantNotice("is a native list")
}

func TestAPersonIsShownADialogAndAnswersIt(t *testing.T) {
	t.Parallel()
	v := open(t, `<button style="--x:0;--y:0" onclick="record(prompt('Code?', '0'))">Ask</button>`)
	v.handOver(func(do func(...Gesture), await func(func(View) bool)) {
		do(tap(100, 20)...)
		await(func(view View) bool { return view.Dialog != nil && view.Dialog.Message == "Code?" })
		do(Gesture{Kind: Answer, Accept: true, Text: "4711"})
	})
	v.wantRecorded("4711")
}
