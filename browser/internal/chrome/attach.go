package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/chromedp/remote"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// Attach connects to a running Chrome: its debugging port as host:port or an http URL, or its
// ws or wss address. ctx bounds the connecting only.
func Attach(ctx context.Context, address string) (*Chrome, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	// Errors name only the host: the rest of a hosted browser's address may hold a token.
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, endpoint.Scheme) {
		return nil, errors.New("--cdp takes host:port, or an http, https, ws or wss address")
	}
	attached, err := connect(ctx, endpoint)
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return nil, fmt.Errorf("cannot attach to Chrome at %s: %w; start it with --remote-debugging-port and its own --user-data-dir", endpoint.Host, err)
	}
	if err := checkVersion(attached.About.Product, oldestVersion); err != nil {
		return nil, errors.Join(fmt.Errorf("the Chrome at %s %w, or leave out --cdp", endpoint.Host, err), attached.Stop())
	}
	return attached, nil
}

func connect(ctx context.Context, endpoint *url.URL) (*Chrome, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	socket := endpoint.String()
	if strings.HasPrefix(endpoint.Scheme, "http") {
		var err error
		if socket, err = discover(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	transport, err := remote.DialContext(ctx, socket)
	if err != nil {
		return nil, err
	}
	conn := devtools.New(transport)
	about, err := greet(ctx, conn)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &Chrome{Conn: conn, About: about, Attached: true, stop: func() error { conn.Close(); return nil }}, nil
}

// discover asks a debugging port for the browser's WebSocket address, which Chrome builds from
// the request's Host header.
func discover(ctx context.Context, endpoint *url.URL) (string, error) {
	port := endpoint.JoinPath("json/version")
	if port.Scheme == "http" && port.Port() != "" {
		// Chrome refuses any name but localhost in that header. Dialling picks the address.
		probe, err := new(net.Dialer).DialContext(ctx, "tcp", port.Host)
		if err != nil {
			return "", err
		}
		port.Host = probe.RemoteAddr().String()
		_ = probe.Close()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, port.String(), nil)
	if err != nil {
		return "", err
	}
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	// A port that was opened at chrome://inspect serves nothing but the socket.
	if response.StatusCode == http.StatusNotFound {
		socket := endpoint.JoinPath("devtools/browser")
		socket.Scheme, socket.Host = strings.Replace(port.Scheme, "http", "ws", 1), port.Host
		return socket.String(), nil
	}
	if json.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&version) != nil || version.Socket == "" {
		return "", fmt.Errorf("it is not a debugging port (HTTP %d)", response.StatusCode)
	}
	return version.Socket, nil
}
