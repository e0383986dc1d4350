// Package model asks a vision model one structured question, on any endpoint that speaks
// OpenAI's Responses or Chat Completions API, and says what the answer cost.
package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// What an empty Config stands for.
const (
	DefaultModel   = "gpt-6.1-terra"
	DefaultBaseURL = "https://api.openai.com/v1"
	DefaultEffort  = "low"
	DefaultTimeout = 2 * time.Minute
)

const (
	responsesAPI = "responses"
	chatAPI      = "chat"
)

var efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Config says which model to ask, and where. Nothing is read from the environment.
type Config struct {
	Model   string
	BaseURL string
	Key     string
	// KeySetting names the setting that Key came from, for messages.
	KeySetting string
	// API is "responses" or "chat". Empty lets the endpoint decide.
	API string
	// Effort is the reasoning effort. Empty sends DefaultEffort to models known to take one.
	Effort string
	// Timeout bounds each attempt.
	Timeout time.Duration
	// Prices replace those of the profile, and any cost that the provider reports.
	Prices *Prices
	// ProfileDir holds calibrated profiles. If it is empty, none is read or written.
	ProfileDir string
	// OnRetry, if set, is told of each failed attempt before the wait that follows it.
	OnRetry func(cause string, wait time.Duration)
}

// Question is one request. It stands alone: the provider keeps no conversation.
type Question struct {
	Instructions string
	// Stable is text that later questions repeat, such as the task and each past turn. A
	// provider's cache may end after any of them.
	Stable []string
	// Tail is what changes from one question to the next.
	Tail []Part
	// Schema is the strict JSON schema of the answer. Its key order is kept.
	SchemaName string
	Schema     json.RawMessage
}

// Part is a text, a picture, or a text followed by a picture.
type Part struct {
	Text    string
	Picture *overlay.Picture
}

// Reply is a model's answer.
type Reply struct {
	// Text is the one complete answer. Not every endpoint enforces the schema, so the
	// caller must validate it.
	Text string
	// Reasoning is the model's summary of its thinking, where it gives one.
	Reasoning string
	// Usage covers every attempt that the provider charged for.
	Usage history.Usage
	// Calls counts the requests sent, failed ones too.
	Calls int
}

// Client asks one model on one endpoint. It is safe for concurrent use.
type Client struct {
	config   Config
	traits   traits
	endpoint *endpoint
	// sleep is the retry policy's clock.
	sleep func(context.Context, time.Duration) error
	// reached is set once any connection to the endpoint has been made.
	reached atomic.Bool

	mu      sync.Mutex
	dialect dialect
	profile Profile
}

// New checks config and loads the model's profile. It makes no connection.
func New(config Config) (*Client, error) {
	config.Model = cmp.Or(strings.TrimSpace(config.Model), DefaultModel)
	config.Key = strings.TrimSpace(config.Key)
	config.KeySetting = cmp.Or(config.KeySetting, "OPENAI_API_KEY")
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	if err := config.validate(); err != nil {
		return nil, err
	}
	base, err := parseBaseURL(cmp.Or(strings.TrimSpace(config.BaseURL), DefaultBaseURL))
	if err != nil {
		return nil, err
	}
	config.BaseURL = base.String()

	builtIn, err := lookUp(config.Model)
	if err != nil {
		return nil, err
	}
	provider := providerAt(base, builtIn.traits)
	if provider.hosted() && config.Key == "" {
		return nil, fmt.Errorf("no API key for %s: set %s in the environment or in .env, or give the --base-url of a local server",
			provider.name, config.KeySetting)
	}
	profile, err := config.loadProfile(builtIn)
	if err != nil {
		return nil, err
	}
	return &Client{
		config:   config,
		traits:   builtIn.traits,
		endpoint: newEndpoint(base, config.Key),
		sleep:    sleep,
		dialect:  provider.dialectFor(builtIn.traits, config),
		profile:  profile,
	}, nil
}

func (c Config) validate() error {
	switch {
	case c.API != "" && c.API != responsesAPI && c.API != chatAPI:
		return fmt.Errorf("unknown --api %q: use responses or chat", c.API)
	case c.Effort != "" && !slices.Contains(efforts, c.Effort):
		return fmt.Errorf("unknown --effort %q: use one of %s", c.Effort, strings.Join(efforts, ", "))
	case c.Timeout < 0:
		return errors.New("--model-timeout is negative: give a duration such as 90s")
	case strings.ContainsFunc(c.Key, func(r rune) bool { return r < ' ' || r > '~' }):
		return fmt.Errorf("%s holds a character that no API key has: copy the key again", c.KeySetting)
	}
	return nil
}

// Name returns the model's name.
func (c *Client) Name() string { return c.config.Model }

// BaseURL returns the endpoint's address, which never holds a credential.
func (c *Client) BaseURL() string { return c.config.BaseURL }

// Ask puts q to the model, and retries failures that may pass. When the model or its endpoint
// fails the error is an *Error, and when ctx ends it is ctx.Err(). Either way the Reply has no
// Text, but does hold Usage and Calls.
func (c *Client) Ask(ctx context.Context, q Question) (Reply, error) {
	var reply Reply
	var retries retrier
	terms := negotiation{dialect: c.currentDialect()}
	for {
		body, err := encode(c.config.Model, terms.dialect, q)
		if err != nil {
			return reply, err
		}
		result, failed := c.attempt(ctx, terms.api, body)
		reply.Calls++
		reply.Usage = reply.Usage.Plus(c.charge(q, result))
		if result.answered && terms.changed {
			c.rememberDialect(terms.dialect)
		}
		switch {
		case failed == nil:
			reply.Text, reply.Reasoning = result.text, result.reasoning
			return reply, nil
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case terms.concede(failed):
			continue
		}

		wait, again := retries.next(failed, c.reached.Load())
		if !again {
			return reply, c.explain(failed, reply.Calls)
		}
		if c.config.OnRetry != nil {
			c.config.OnRetry(c.printable(failed.cause()), wait)
		}
		if err := c.sleep(ctx, wait); err != nil {
			return reply, err
		}
	}
}

// attempt sends one request. A reply that failed may still have been charged for.
func (c *Client) attempt(ctx context.Context, api string, body []byte) (outcome, *failure) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	response, err := c.endpoint.post(ctx, api, body)
	if !neverConnected(err) {
		c.reached.Store(true)
	}
	if err != nil {
		return outcome{}, transportFailure(ctx, err)
	}
	return decode(response)
}

func (c *Client) currentDialect() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialect
}

func (c *Client) rememberDialect(d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = d
}
