package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	assert "github.com/fovea-agent/fovea/testdata/check"
)

// launch is a running server, reached over HTTP as its page reaches it.
type launch struct {
	*testing.T
	server       *Server
	origin, root string
}

func start(t *testing.T, options Options) *launch {
	t.Helper()
	if options.StateDir == "" {
		options.StateDir = t.TempDir()
	}
	server, err := Listen(options)
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-served)
	})
	origin, token, _ := strings.Cut(server.URL(), "/?token=")
	return &launch{T: t, server: server, origin: origin, root: origin + "/" + token}
}

var must = assert.Must

type response struct {
	status int
	header http.Header
	body   string
}

// fetch takes headers as names and values in turn.
func (l *launch) fetch(method, address string, body []byte, headers ...string) response {
	l.Helper()
	request, err := http.NewRequestWithContext(l.Context(), method, address, bytes.NewReader(body))
	must(l.T, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	reply, err := http.DefaultClient.Do(request)
	must(l.T, err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	must(l.T, err)
	return response{reply.StatusCode, reply.Header, string(text)}
}

func post[In any](l *launch, path string, in In) response {
	l.Helper()
	body, err := json.Marshal(in)
	must(l.T, err)
	return l.fetch(http.MethodPost, l.root+"/api/"+path, body)
}

// get is post for a request that must work.
func get[Out, In any](l *launch, path string, in In) (out Out) {
	l.Helper()
	if r := post(l, path, in); r.status != http.StatusOK || json.Unmarshal([]byte(r.body), &out) != nil {
		l.Fatalf("%s answered %d: %s", path, r.status, r.body)
	}
	return out
}

func (l *launch) wantRefused(r response, words string) {
	l.Helper()
	if r.status == http.StatusOK || !strings.Contains(r.body, words) {
		l.Errorf("got %d: %s; want a refusal with %q", r.status, r.body, words)
	}
}

// write makes a file in the state folder, and returns its path.
func (l *launch) write(name, text string) string {
	l.Helper()
	path := filepath.Join(l.server.options.StateDir, name)
	must(l.T, os.MkdirAll(filepath.Dir(path), 0o700))
	must(l.T, os.WriteFile(path, []byte(text), 0o600))
	return path
}
