package engine

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

func TestNothingConnectsToAPortThatIsOffLimitsWhateverIsAllowed(t *testing.T) {
	var connections atomic.Int32
	controls := httptest.NewUnstartedServer(http.NotFoundHandler())
	controls.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	controls.Start()
	t.Cleanup(controls.Close)
	port := controls.Listener.Addr().(*net.TCPAddr).Port
	f := newFixture(t, counter+fmt.Sprintf(`<img src="http://localhost:%d/"><iframe src="http://a.localhost:%[1]d/"></iframe>
		<script>new WebSocket('ws://127.0.0.1:%[1]d/'); fetch('http://2130706433:%[1]d/', {method: 'POST'})</script>`, port))
	f.config.OffLimits, f.config.Allow = []int{port}, []string{"127.0.0.1", "localhost", "*.localhost"}
	f.play(decide(press), decide(action.Goto{URL: controls.URL}), decide(succeed))
	f.wantEnding(history.Success, "")
	f.wantRecorded("1")
	f.wantTold(2, "is always blocked")
	if connections.Load() > 0 {
		t.Error("the port was reached")
	}
}
