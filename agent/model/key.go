package model

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
)

// keyKeeper holds the key in use.
type keyKeeper struct {
	fetch   func(context.Context) (string, error)
	current atomic.Pointer[string]
	// fetching is held by the one question that is fetching a key.
	fetching chan struct{}
}

func newKeyKeeper(config Config) *keyKeeper {
	k := &keyKeeper{fetch: config.FetchKey, fetching: make(chan struct{}, 1)}
	if k.fetch != nil {
		config.Key = ""
	}
	k.current.Store(&config.Key)
	return k
}

// get returns the key. It fetches one if there is none yet, or if the endpoint has refused this one.
func (k *keyKeeper) get(ctx context.Context, refused string) (string, error) {
	if k.fetch == nil {
		return *k.current.Load(), nil
	}
	select {
	case k.fetching <- struct{}{}:
		defer func() { <-k.fetching }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if key := *k.current.Load(); key != "" && key != refused {
		return key, nil
	}
	key, err := k.fetch(ctx)
	switch key = strings.TrimSpace(key); {
	case err != nil:
		return "", err
	case key == "":
		return "", errors.New("it gave nothing")
	case !couldBeKey(key):
		return "", errors.New("it gave more than one line of plain text")
	}
	k.current.Store(&key)
	return key, nil
}

func couldBeKey(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// key returns the key for an attempt, or an error of Ask's.
func (c *Client) key(ctx context.Context, refused string) (string, error) {
	bounded, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	key, err := c.keys.get(bounded, refused)
	switch {
	case err == nil:
		return key, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case bounded.Err() != nil:
		err = fmt.Errorf("it did not end within %v", c.config.Timeout)
	}
	return "", &Error{
		Kind: BadKey, Cause: c.config.KeySetting + " brought no key (" + printable(err.Error(), refused) + ")",
		Cure: "check that it prints a key and nothing else",
	}
}

// KeyVariable returns the environment variable whose key goes only to the provider at a host, or "".
func KeyVariable(host string) string {
	p, _ := knownProvider(&url.URL{Host: host})
	return p.keyVariable
}

// KeyVariables lists all that KeyVariable can return.
func KeyVariables() (names []string) {
	for _, p := range providers {
		if p.keyVariable != "" {
			names = append(names, p.keyVariable)
		}
	}
	return names
}

// IsForeignKey reports whether key, which was found under OpenAI's variable, is of no use to the
// endpoint and must be kept from it. People keep other providers' keys under that name too, and a
// proxy to OpenAI needs OpenAI's, so the key's form decides.
func (c Config) IsForeignKey(key string) bool {
	base, err := url.Parse(c.BaseURL)
	if err != nil || c.BaseURL == "" {
		return false
	}
	base.Host = strings.ToLower(base.Host)
	if p, known := knownProvider(base); known && p.hosted() {
		return p.name != "OpenAI" && strings.HasPrefix(key, "sk-") && (p.keyPrefix == "" || !strings.HasPrefix(key, p.keyPrefix))
	}
	issuedByOpenAI := strings.HasPrefix(key, "sk-proj-") || strings.HasPrefix(key, "sk-svcacct-") || strings.Contains(key, "T3BlbkFJ")
	builtIn, _ := lookUp(c.realModel()) // New reports a damaged list.
	return issuedByOpenAI && builtIn.Maker != "" && builtIn.Maker != openAIMaker
}
