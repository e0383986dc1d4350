package ui

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/fovea-agent/fovea/agent"
)

const (
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
	// filePolicy is for what a run left. It runs no script, and loads nothing from elsewhere.
	filePolicy = "sandbox allow-same-origin allow-downloads allow-popups allow-popups-to-escape-sandbox; " +
		"default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

	longestRequest = 1 << 20
)

// guarded admits only the person who was given the address. The token travels in the first address
// and as the first part of every other path, and never as a cookie, which other ports would be sent.
func (s *Server) guarded(routes http.Handler) http.Handler {
	isToken := func(text string) bool { return subtle.ConstantTimeCompare([]byte(text), []byte(s.token)) == 1 }
	belowToken := http.StripPrefix("/"+s.token, routes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": pagePolicy, "Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch own := "http://" + r.Host; {
		case !s.isOwnName(r.Host), cmp.Or(r.Header.Get("Origin"), own) != own:
			http.Error(w, "fovea answers only its own page, on this machine.", http.StatusForbidden)
		case isToken(first):
			belowToken.ServeHTTP(w, r)
		case r.URL.Path == "/" && isToken(r.URL.Query().Get("token")):
			routes.ServeHTTP(w, r)
		default:
			http.Error(w, "Open the address that \"fovea ui\" printed. Its token is new at each launch.", http.StatusUnauthorized)
		}
	})
}

// isOwnName keeps out a site that has pointed its name at this machine. A tunnel may change the port.
func (s *Server) isOwnName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || name == s.listener.Addr().(*net.TCPAddr).IP.String()
}

// nothing is a request or an answer with no content.
type nothing struct{}

// call makes a handler of a function from JSON to JSON.
func call[In, Out any](do func(context.Context, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, longestRequest)).Decode(&in); err != nil {
			respond(w, nothing{}, refuse("that could not be read: %w", err))
			return
		}
		out, err := do(r.Context(), in)
		respond(w, out, err)
	}
}

// order is call for a function with no answer.
func order[In any](do func(context.Context, In) error) http.HandlerFunc {
	return call(func(ctx context.Context, in In) (nothing, error) { return nothing{}, do(ctx, in) })
}

func respond[Out any](w http.ResponseWriter, out Out, err error) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w) // It fails only for a page that has gone.
	if err == nil {
		_ = encoder.Encode(out)
		return
	}
	status := http.StatusInternalServerError
	if errors.Is(err, agent.ErrInput) {
		status = http.StatusBadRequest
	}
	w.WriteHeader(status)
	_ = encoder.Encode(map[string]string{"error": inWindowWords(err.Error())})
}

func refuse(format string, args ...any) error { return agent.BadInput(fmt.Errorf(format, args...)) }
