// Package browsertest lets a package's tests share one Chrome, with a context each.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package browsertest

import (
	"log"
	"testing"

	"go.uber.org/goleak"

	"github.com/fovea-agent/fovea/browser"
)

var pool browser.Pool

// Options returns those of a headless browser in the shared Chrome.
func Options() browser.Options { return browser.Options{Headless: true, Pool: &pool} }

// Main runs the tests, ends that Chrome, and fails if a goroutine is left. Call it from TestMain.
func Main(m *testing.M) {
	passed := m.Run() == 0
	err := pool.Close()
	if err == nil && passed {
		// An HTTP client keeps an idle connection for a while, which is no leak.
		err = goleak.Find(goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
	}
	if err != nil {
		log.Fatal(err)
	}
}
