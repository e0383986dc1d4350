// Package browsertest lets a package's tests share one Chrome, with a context each.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package browsertest

import (
	"log"
	"testing"

	"github.com/fovea-agent/fovea/browser"
)

var pool browser.Pool

// Options returns those of a headless browser in the shared Chrome.
func Options() browser.Options { return browser.Options{Headless: true, Pool: &pool} }

// Main runs the tests, and then ends that Chrome. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if err := pool.Close(); err != nil {
		log.Fatal(err)
	}
}
