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
	"time"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
)

const (
	connectTimeout = 6 * time.Second
	maxReplyBytes  = 8 << 20
)

// endpoint carries requests of both APIs through the SDK's Responses service. The SDK's root
// package, which has the Chat service, would add 20 MB to the binary and 7 MB of memory, and
// its NewClient sends the environment's key and organisation to any base URL.
type endpoint struct {
	base    *url.URL
	service responses.ResponseService
}

// httpResponse is a reply of any status, read to its end.
type httpResponse struct {
	status int
	header http.Header
	body   []byte
}

func newEndpoint(base *url.URL, key string) *endpoint {
	client := &http.Client{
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
	}
	return &endpoint{base: base, service: responses.NewResponseService(
		option.WithBaseURL(base.String()),
		option.WithAPIKey(key),
		option.WithHTTPClient(client),
		option.WithMaxRetries(0),
	)}
}

func routeOf(api string) string {
	if api == chatAPI {
		return "chat/completions"
	}
	return "responses"
}

// post fails only when no whole reply came. It does not judge the status: the SDK's errors
// fit OpenAI's error bodies and no one else's.
func (e *endpoint) post(ctx context.Context, api string, body []byte) (httpResponse, error) {
	var reply httpResponse
	exchange := func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		request.URL.Path, request.URL.RawPath = e.base.Path+"/"+routeOf(api), ""
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, request.GetBody, request.ContentLength = io.NopCloser(bytes.NewReader(body)), open, int64(len(body))
		response, err := next(request)
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
		if err != nil {
			return nil, err
		}
		reply = httpResponse{status: response.StatusCode, header: response.Header, body: data}
		return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
	}
	_, err := e.service.New(ctx, responses.ResponseNewParams{},
		option.WithMiddleware(exchange), option.WithResponseBodyInto(new([]byte)))
	return reply, err
}

// neverConnected reports whether err came before the endpoint could have seen the request.
func neverConnected(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && (op.Op == "dial" || op.Op == "proxyconnect")
}

func transportFailure(attempt context.Context, err error) *failure {
	if attempt.Err() != nil {
		return &failure{kind: Timeout, transient: true, message: "no reply in time"}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lasting := untrusted || errors.Is(err, http.ErrSchemeMismatch)
	return &failure{kind: Unreachable, transient: !lasting, message: err.Error()}
}
