//go:build unix

package suite

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
)

// upOnceMade is an address that answers once the file "up" exists in dir.
func upOnceMade(t *testing.T, dir string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if _, err := os.Stat(filepath.Join(dir, "up")); err != nil {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestASitesWholeProcessTreeEndsWhenItIsStopped(t *testing.T) {
	dir := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(dir, "held"), 0o600))
	// The pipe reads to its end only once the grandchild that holds it is gone.
	read := make(chan error)
	go func() {
		held, err := os.Open(filepath.Join(dir, "held"))
		if err == nil {
			_, err = io.Copy(io.Discard, held)
		}
		read <- errors.Join(err, held.Close())
	}()
	running, err := site{command: "(exec >held; touch up; sleep 1000; :) & wait", dir: dir}.start(t.Context(), upOnceMade(t, dir))
	must(t, err)
	must(t, running.stop())
	must(t, <-read)
}

func TestASiteThatAnswersIsNotStartedAgain(t *testing.T) {
	dir := folderOf(t, map[string]string{"up": ""})
	if running, err := (site{command: "exit 1", dir: dir}).start(t.Context(), upOnceMade(t, dir)); running != nil || err != nil {
		t.Errorf("started %v, with error %v", running, err)
	}
}

func TestASiteThatDiesShowsItsOutput(t *testing.T) {
	dir := folderOf(t, map[string]string{"shop.yaml": "url: " + upOnceMade(t, t.TempDir()) + "\nstart: echo no database >&2; exit 4\n" + looksOnly})
	result, err := Run(t.Context(), []string{dir}, Options{Config: engine.Config{Out: t.TempDir()}})
	if wantError(t, err, "line 2: start", "exit status 4", "no database"); !errors.Is(err, engine.ErrInput) || result.Counts[Skipped] != 1 {
		t.Errorf("ended with %v and %v", err, result.Counts)
	}
}
