package replay

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestAValueIsReadAgainFromItsPlace(t *testing.T) {
	const page = `<p id=receipt style="margin:0">Order A-1001 is placed.</p><button style="--x:0;--y:100" onclick="receipt.remove(); record('next')">Next</button>
		<input aria-label=Order style="--x:0;--y:200" onkeydown="if (event.key == 'Enter') record(value)">`
	s := newTestBed(t)
	typing := func(text string) action.Action {
		return action.Type{Point: &action.Point{X: 50, Y: 220}, Text: text, Enter: true}
	}
	other := variation{"another id", strings.Replace(page, "A-1001", "B-22", 1), heard("next", "cancel B-22"), ""}
	gone := variation{"no receipt", strings.Replace(page, "Order A-1001 is placed.", "Sold out", 1), nil, "read"}
	end := s.replay(s.record(page, click(50, 120), typing("cancel A-1001")), other)
	s.replay(s.stored(Record(s.session.Dir(), end, nil)), other, gone)
	s.replay(s.record(page, action.Read{Box: action.Box{W: 400, H: 30}, Name: "order_id"}, click(50, 120), typing("cancel {{order_id}}")), other)
}
