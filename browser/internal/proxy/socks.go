package proxy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// The part of RFC 1928 that Chrome uses: no authentication, CONNECT, and the host as text,
// even when it is an address.
const (
	socksVersion   = 5
	socksNoAuth    = 0
	socksConnect   = 1
	socksIPv4      = 1
	socksName      = 3
	socksSucceeded = 0
	socksFailed    = 1
)

// acceptPause lets a shortage of file descriptors pass.
const acceptPause = 50 * time.Millisecond

var errNotChrome = errors.New("not a SOCKS5 request as Chrome sends it")

func serveSOCKS(ctx context.Context, listener net.Listener, routes *router) {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	for ctx.Err() == nil {
		chrome, err := listener.Accept()
		if err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(acceptPause):
			}
			continue
		}
		handlers.Go(func() { handleSOCKS(ctx, chrome, routes) })
	}
}

func handleSOCKS(ctx context.Context, chrome net.Conn, routes *router) {
	defer chrome.Close()
	defer context.AfterFunc(ctx, func() { _ = chrome.Close() })()

	_ = chrome.SetReadDeadline(time.Now().Add(connectLimit)) // It fails only once closed.
	address, err := readSOCKSRequest(chrome)
	if err != nil {
		return
	}
	_ = chrome.SetReadDeadline(time.Time{})

	target := &url.URL{Host: address}
	site, err := routes.dialDirect(ctx, address)
	if err != nil {
		routes.report(ctx, target, err)
		writeSOCKSReply(chrome, socksFailed)
		return
	}
	writeSOCKSReply(chrome, socksSucceeded)
	routes.relay(ctx, target, chrome, site)
}

// readSOCKSRequest answers the greeting and returns the host:port that is asked for.
func readSOCKSRequest(conn io.ReadWriter) (string, error) {
	methods, err := readCounted(conn, socksVersion)
	if err != nil || !slices.Contains(methods, socksNoAuth) {
		return "", errNotChrome
	}
	if _, err := conn.Write([]byte{socksVersion, socksNoAuth}); err != nil {
		return "", err
	}
	host, err := readCounted(conn, socksVersion, socksConnect, 0, socksName)
	if err != nil {
		return "", err
	}
	var port uint16
	if err := binary.Read(conn, binary.BigEndian, &port); err != nil {
		return "", err
	}
	return net.JoinHostPort(string(host), strconv.Itoa(int(port))), nil
}

// readCounted expects header and a length, and returns that many bytes.
func readCounted(r io.Reader, header ...byte) ([]byte, error) {
	start := make([]byte, len(header)+1)
	if _, err := io.ReadFull(r, start); err != nil {
		return nil, err
	}
	if !slices.Equal(start[:len(header)], header) {
		return nil, errNotChrome
	}
	field := make([]byte, start[len(header)])
	_, err := io.ReadFull(r, field)
	return field, err
}

// writeSOCKSReply leaves the bound address zero, as Chrome ignores it. If Chrome has gone, the
// next read says so.
func writeSOCKSReply(chrome io.Writer, status byte) {
	_, _ = chrome.Write([]byte{socksVersion, status, 0, socksIPv4, 0, 0, 0, 0, 0, 0})
}
