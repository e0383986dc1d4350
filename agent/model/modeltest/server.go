// Package modeltest is a scripted model endpoint on loopback, for tests and benchmarks.
// It speaks the Responses, Chat Completions and Messages APIs.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package modeltest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"
)

// Server is a running endpoint.
type Server struct {
	// URL is the base URL to give a client. It ends in /v1.
	URL string

	http *http.Server
}

// Serve answers every request with what script returns. Requests that overlap call script
// concurrently. Serve panics if no loopback port is free.
func Serve(script func(Request) Reply) *Server {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		panic(fmt.Sprintf("modeltest: %v", err))
	}
	server := &http.Server{Handler: handler(script), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // It ends only when the server is closed.
	return &Server{URL: "http://" + listener.Addr().String() + "/v1", http: server}
}

// Close stops the server and cuts its connections, stalled ones too.
func (s *Server) Close() {
	_ = s.http.Close()
}

func handler(script func(Request) Reply) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		chat, messages := strings.HasSuffix(r.URL.Path, "/chat/completions"), strings.HasSuffix(r.URL.Path, "/v1/messages")
		if !chat && !messages && !strings.HasSuffix(r.URL.Path, "/responses") {
			http.NotFound(w, r)
			return
		}
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := io.Copy(body, r.Body); err != nil {
			return // The client has gone.
		}
		request := newRequest(body.Bytes(), time.Now())
		request.Path, request.Header, request.Chat, request.Messages = r.URL.Path, r.Header, chat, messages
		script(request).send(w, r, request)
	}
}
