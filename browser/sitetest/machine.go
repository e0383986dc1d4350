package sitetest

import (
	"bufio"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/internal/chrome"
)

// Display gives a test a screen for a headed Chrome. On Linux that is an Xvfb of its own, named
// by DISPLAY until the test ends.
func Display(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24")
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatalf("starting Xvfb, which `make test` installs: %v", err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb named no display: %v", err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

// ChromePath returns the Chrome that fovea would start, for a test that needs it for another tool.
func ChromePath(t *testing.T) string {
	t.Helper()
	path, err := chrome.Find("")
	if err != nil {
		t.Fatal(err)
	}
	return path
}
