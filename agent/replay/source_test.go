package replay

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func TestAValueThatWasReadIsNotTypedAgainOnceThePageSaysAnother(t *testing.T) {
	const page = `<p id=receipt>Order A-1001 is placed.</p><button style="--x:0;--y:100" onclick="receipt.remove(); record('next')">Next</button>
		<input aria-label=Order style="--x:0;--y:200" onkeydown="if (event.key == 'Enter') record(value)">`
	s := newTestBed(t)
	recording := s.record(page, click(50, 120), action.Type{Point: &action.Point{X: 50, Y: 220}, Text: "A-1001", Enter: true})
	other := variation{"another id", strings.Replace(page, "A-1001", "B-2002", 1), nil, "took a value from this page"}
	end := s.replay(recording, other, variation{"the same page", page, heard("next", "A-1001"), ""})
	s.replay(s.stored(Record(s.session.Dir(), end, nil)), other)
}
