package ui

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent"
)

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	l := start(t, Options{})
	for _, c := range []struct {
		name, method, address string
		headers               []string
		want                  int
	}{
		{"the printed address", "GET", l.server.URL(), nil, 200},
		{"a script", "GET", l.root + "/web/app.js", nil, 200},
		{"its own request", "POST", l.root + "/api/saved", []string{"Origin", l.origin}, 200},
		{"a tunnel", "GET", l.server.URL(), []string{"Host", "localhost:9"}, 200},
		{"no token", "GET", l.origin + "/", nil, 401},
		{"no token for the picture", "GET", l.origin + "/frame", nil, 401},
		{"no token for an order", "POST", l.origin + "/api/saved", nil, 401},
		{"a part of the token", "GET", l.root[:len(l.root)-1] + "/", nil, 401},
		{"another launch's token", "GET", l.origin + "/?token=" + start(t, Options{}).server.token, nil, 401},
		{"a rebound name", "GET", l.server.URL(), []string{"Host", "rebound.example"}, 403},
		{"a name under localhost", "GET", l.server.URL(), []string{"Host", "a.localhost"}, 403},
		{"another port's page", "POST", l.root + "/api/saved", []string{"Origin", "http://127.0.0.1:9"}, 403},
		{"a sandboxed page", "POST", l.root + "/api/saved", []string{"Origin", "null"}, 403},
		{"an order by link", "GET", l.root + "/api/finish", nil, 405},
	} {
		r := l.fetch(c.method, c.address, []byte("{}"), c.headers...)
		if r.status != c.want || c.want != 200 && strings.Contains(r.body, l.server.token) {
			t.Errorf("%s: got %d, want %d: %.100s", c.name, r.status, c.want, r.body)
		}
		if r.header.Get("Set-Cookie") != "" || r.header.Get("Referrer-Policy") != "no-referrer" || r.header.Get("Content-Security-Policy") != pagePolicy {
			t.Errorf("%s: the headers are %v", c.name, r.header)
		}
	}
}

func TestAnAddressThatIsNotLoopbackIsRefused(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "example.com:0", "127.0.0.1", "7000"} {
		if _, err := loopback(address); err == nil {
			t.Errorf("%s was taken", address)
		}
	}
	taken := strings.TrimPrefix(start(t, Options{Listen: "localhost:0"}).origin, "http://")
	if _, err := Listen(Options{Listen: taken}); !errors.Is(err, agent.ErrInput) {
		t.Errorf("a port in use gave %v", err)
	}
}

func TestEveryRunHasThePagesPortOffLimits(t *testing.T) {
	l := start(t, Options{})
	config, err := l.server.config(t.Context(), false)
	must(t, err)
	if !slices.ContainsFunc(config.OffLimits, func(port int) bool { return strings.HasSuffix(l.origin, ":"+strconv.Itoa(port)) }) {
		t.Errorf("%v is off limits, and the page is at %s", config.OffLimits, l.origin)
	}
}

func TestOrdersThatDoNotFitAreRefusedInWords(t *testing.T) {
	l := start(t, Options{})
	for path, words := range map[string]string{
		"wish": "cannot be done now", "reply": "no longer open", "follow-up": "browser still open", "task": "no model is connected",
	} {
		l.wantRefused(l.fetch(http.MethodPost, l.root+"/api/"+path, []byte(`{"wish":"stop","task":"go on"}`)), words)
	}
	l.wantRefused(l.fetch(http.MethodPost, l.root+"/api/gestures", []byte(`[{"kind":"press"}]`)), "has the browser just now")
	l.wantRefused(l.fetch(http.MethodPost, l.root+"/api/task", []byte(`{"task":`)), "could not be read")
}
