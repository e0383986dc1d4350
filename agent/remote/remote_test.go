package remote

import (
	"image"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
)

func TestAWaitEndsBeforeItsClientGivesUp(t *testing.T) {
	menu := engine.CallerViewer(engine.Config{}).Menu
	for name, test := range map[string]struct {
		call Call
		want float64
	}{
		"a long tool call":  {Tool("wait", []byte(`{"seconds":60}`)), longestWait},
		"a long command":    {Commands([]string{`{"type":"wait","seconds":60}`}), longestWait},
		"a short tool call": {Tool("wait", []byte(`{"seconds":3}`)), 3},
	} {
		actions, err := test.call(menu, action.Screen{Size: image.Pt(1280, 720)})
		if err != nil || len(actions) != 1 {
			t.Fatalf("%s came to %v: %v", name, actions, err)
		}
		if wait, _ := actions[0].(action.Wait); wait.Seconds != test.want {
			t.Errorf("%s waits %v seconds, want %v", name, wait.Seconds, test.want)
		}
	}
}
