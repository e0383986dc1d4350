package proxy

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// ParseProxy reads [scheme://][user:password@]host[:port], where the scheme is http (the
// default), https or socks5. Its error never quotes the text, which may hold a password.
func ParseProxy(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	via, err := url.Parse(text)
	if err != nil || via.Hostname() == "" || strings.Trim(via.Path, "/") != "" || via.RawQuery != "" || via.Fragment != "" {
		return nil, errors.New("a proxy is written like http://user:password@host:port, with signs in the password percent-encoded")
	}
	if defaultPorts[via.Scheme] == "" {
		return nil, errors.New("a proxy's address must begin with http://, https:// or socks5://")
	}
	if port, err := strconv.ParseUint(portOf(via), 10, 16); err != nil || port == 0 {
		return nil, errors.New("a proxy's port must be from 1 to 65535")
	}
	return via, nil
}

func portOf(address *url.URL) string { return cmp.Or(address.Port(), defaultPorts[address.Scheme]) }

// proxyChooser returns the proxy for a target, or nil to connect directly.
type proxyChooser func(target *url.URL) (*url.URL, error)

// chooseProxies returns nil if no proxy is set.
func chooseProxies(explicit string) (proxyChooser, error) {
	if explicit != "" {
		via, err := ParseProxy(explicit)
		if err != nil {
			return nil, fmt.Errorf("--proxy: %w", err)
		}
		return func(*url.URL) (*url.URL, error) { return via, nil }, nil
	}
	config := httpproxy.FromEnvironment()
	if config.HTTPProxy == "" && config.HTTPSProxy == "" {
		return nil, nil
	}
	for name, value := range map[string]string{"HTTP_PROXY": config.HTTPProxy, "HTTPS_PROXY": config.HTTPSProxy} {
		if _, err := ParseProxy(value); value != "" && err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	config.NoProxy += ",.localhost" // httpproxy exempts only localhost itself.
	return config.ProxyFunc(), nil
}

// dialThrough opens a tunnel to address.
func dialThrough(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	var dialer proxy.ContextDialer = &net.Dialer{}
	switch via.Scheme {
	case "socks5", "socks5h":
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	case "https":
		dialer = &tls.Dialer{}
	}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(via.Hostname(), portOf(via)))
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = requestTunnel(conn, via.User, address)
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// In TLS and WebSocket the client speaks first, so the reader takes nothing of the site's.
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, http.DefaultMaxHeaderBytes)), request) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return refusal(response.StatusCode)
	}
	return nil
}

func refusal(status int) error {
	if status == http.StatusProxyAuthRequired {
		return errors.New("it wants a valid login; write it as user:password@host")
	}
	return fmt.Errorf("it answered %d %s", status, http.StatusText(status))
}

func proxyError(via *url.URL, err error) error {
	return fmt.Errorf("the proxy %s failed: %w", via.Host, err)
}
