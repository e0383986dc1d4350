package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	testKey    = "sk-test-0123456789"
	testSchema = `{"type":"object","properties":{"zebra":{"type":"string"},"apple":{"type":"string"}},"required":["zebra","apple"],"additionalProperties":false}`
	testAnswer = `{"zebra":"z","apple":"a"}`
)

var (
	allAPIs  = []string{responsesAPI, chatAPI, messagesAPI}
	answer   = modeltest.Reply{Text: testAnswer}
	question = Question{
		Instructions: "Do the task.",
		Stable:       []string{"Task: buy a mug", "Turn 1: clicked"},
		Tail:         []Part{{Text: "Now:"}, {Picture: &overlay.Picture{JPEG: []byte("jpeg"), Size: image.Pt(1280, 720)}}},
		SchemaName:   "decision",
		Schema:       json.RawMessage(testSchema),
	}
)

// testClient is a client whose requests go to a scripted endpoint on loopback, whichever provider
// its Config names, and whose waits are recorded and take no time.
type testClient struct {
	*Client
	server   *modeltest.Server
	waits    []time.Duration
	warnings []string

	seenMu sync.Mutex
	seen   []modeltest.Request
}

func newTestClient(t *testing.T, config Config, script func(modeltest.Request) modeltest.Reply) *testClient {
	t.Helper()
	r := &testClient{}
	r.server = modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		r.seenMu.Lock()
		defer r.seenMu.Unlock()
		r.seen = append(r.seen, request)
		return script(request)
	})
	t.Cleanup(r.server.Close)
	if config.BaseURL == "" {
		config.BaseURL = r.server.URL
	}
	config.Key = testKey
	config.OnWarning = func(text string) {
		r.seenMu.Lock()
		defer r.seenMu.Unlock()
		r.warnings = append(r.warnings, text)
	}
	r.Client = mustNew(t, config)
	r.sendTo(strings.Split(r.server.URL, "/")[2])
	r.sleep = func(_ context.Context, wait time.Duration) error {
		r.waits = append(r.waits, wait)
		return nil
	}
	return r
}

// sendTo leads every request to a loopback port, and keeps its path.
func (r *testClient) sendTo(host string) {
	r.transport.client.Transport = loopback{host, &http.Transport{}}
}

type loopback struct {
	host string
	next http.RoundTripper
}

func (l loopback) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = "http", l.host
	return l.next.RoundTrip(request)
}

func (r *testClient) requests() []modeltest.Request {
	r.seenMu.Lock()
	defer r.seenMu.Unlock()
	return slices.Clone(r.seen)
}

func (r *testClient) mustAsk(t *testing.T) Reply {
	t.Helper()
	reply, err := r.Ask(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func (r *testClient) mustFail(t *testing.T, kind Kind) (Reply, *Error) {
	t.Helper()
	reply, err := r.Ask(t.Context(), question)
	failed, ok := errors.AsType[*Error](err)
	if !ok || failed.Kind != kind || reply.Text != "" {
		t.Fatalf("got %q and %#v, want no text and %q", reply.Text, err, kind)
	}
	return reply, failed
}

func mustNew(t testing.TB, config Config) *Client {
	t.Helper()
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// inTurn gives the replies in order, and then the last for ever.
func inTurn(replies ...modeltest.Reply) func(modeltest.Request) modeltest.Reply {
	return func(modeltest.Request) modeltest.Reply {
		reply := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return reply
	}
}

func raw(status int, body string) modeltest.Reply { return modeltest.Reply{Status: status, Body: body} }

// refusing answers every request but those that hold the text.
func refusing(text string, refusal modeltest.Reply) func(modeltest.Request) modeltest.Reply {
	return func(request modeltest.Request) modeltest.Reply {
		if bytes.Contains(request.Body, []byte(text)) {
			return refusal
		}
		return answer
	}
}
