package model

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	connectTimeout = 6 * time.Second
	maxReplyBytes  = 8 << 20
)

// transport is the HTTP client of both SDKs.
type transport struct {
	client *http.Client
	// reached is set once any connection to the endpoint has been made.
	reached atomic.Bool
}

func newTransport() *transport {
	return &transport{client: &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: 2 * connectTimeout,
			ForceAttemptHTTP2:   true,
			// Without pings, every retry would go down the same dead HTTP/2 connection.
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     90 * time.Second,
		},
		// A redirect would take the key and the screen to an address that nobody chose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Do returns a success of bounded size, or a *failure. Each SDK can read the errors of its own
// maker only, and loses those of the many servers that copy its API.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	response, err := t.client.Do(request)
	if !neverConnected(err) {
		t.reached.Store(true)
	}
	if err != nil {
		return nil, connectionFailure(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if err != nil {
		return nil, connectionFailure(err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, statusFailure(response, string(body))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Set("Content-Type", "application/json") // Small servers leave it out, and the SDKs insist.
	return response, nil
}

// neverConnected reports whether err came before the endpoint could have seen the request.
func neverConnected(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

func connectionFailure(err error) *failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lasting := untrusted || errors.Is(err, http.ErrSchemeMismatch)
	return &failure{kind: Unreachable, transient: !lasting, message: err.Error()}
}

// callFailure says why an SDK's call brought no reply.
func callFailure(attempt context.Context, err error) *failure {
	if attempt.Err() != nil {
		return &failure{kind: Timeout, transient: true, message: "no reply in time"}
	}
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed
	}
	return notAReply()
}

func notAReply() *failure {
	return &failure{kind: Unreachable, transient: true, message: "the body is not a model's reply"}
}
