// Package model asks a vision model one structured question, on any endpoint that speaks
// OpenAI's Responses or Chat Completions API or Anthropic's Messages, and says what the answer cost.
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
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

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

var efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Config says which model to ask, and where. Nothing is read from the environment.
type Config struct {
	Model string
	// RealModel is the model behind a deployment or an alias. It chooses the profile, and is not sent.
	RealModel string
	BaseURL   string
	Key       string
	// FetchKey, if set, replaces Key, for keys that expire. It is called before the first request,
	// and again when the endpoint refuses the key.
	FetchKey func(context.Context) (string, error)
	// KeySetting names the setting that Key came from, for messages.
	KeySetting string
	// API is "responses", "chat" or "messages". Empty lets the endpoint decide.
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
	// OnWarning, if set, is told once of each thing that the endpoint made the client do without.
	OnWarning func(text string)
}

func (c Config) realModel() string {
	return cmp.Or(strings.TrimSpace(c.RealModel), strings.TrimSpace(c.Model))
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
	// Simpler, if set, is a smaller schema for an endpoint that refuses Schema.
	Simpler json.RawMessage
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
	config    Config
	traits    traits
	provider  provider
	transport *transport
	protocols map[string]protocol
	keys      *keyKeeper
	// first is the dialect before any concession.
	first dialect
	// sleep is the retry policy's clock.
	sleep func(context.Context, time.Duration) error

	mu      sync.Mutex
	dialect dialect
	// formats holds the format in which each schema has been answered. An endpoint that takes a
	// small schema may refuse a large one.
	formats map[string]format
	told    []string
	profile Profile
}

// ErrNoKey matches the error of New for a provider that needs a key and has none.
var ErrNoKey = errors.New("no API key")

// New checks config and loads the model's profile. It makes no connection.
func New(config Config) (*Client, error) {
	config.Model = cmp.Or(strings.TrimSpace(config.Model), DefaultModel)
	config.Key = strings.TrimSpace(config.Key)
	if config.FetchKey != nil {
		config.KeySetting = cmp.Or(config.KeySetting, "FetchKey")
	}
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

	builtIn, err := lookUp(config.realModel())
	if err != nil {
		return nil, err
	}
	provider := providerAt(base, builtIn.traits)
	if provider.hosted() && config.Key == "" && config.FetchKey == nil {
		return nil, fmt.Errorf("%w for %s: set %s in the environment or in .env, or give the --base-url of a local server",
			ErrNoKey, provider.name, config.KeySetting)
	}
	first := provider.dialectFor(builtIn.traits, config)
	profile, err := config.loadProfile(builtIn.within(provider, first))
	if err != nil {
		return nil, err
	}
	t := newTransport()
	return &Client{
		config: config, traits: builtIn.traits, provider: provider, transport: t, keys: newKeyKeeper(config),
		protocols: map[string]protocol{
			responsesAPI: responsesProtocol{responses.NewResponseService(openAIOptions(config.BaseURL, t)...)},
			chatAPI:      chatProtocol{openai.NewChatCompletionService(openAIOptions(config.BaseURL, t)...)},
			messagesAPI:  newMessagesProtocol(provider.messagesURL(*base), t, config.Timeout, provider.wantsBearer(config)),
		},
		first: first, sleep: sleep, dialect: first, formats: map[string]format{}, profile: profile,
	}, nil
}

func (c Config) validate() error {
	switch {
	case c.API != "" && c.API != responsesAPI && c.API != chatAPI && c.API != messagesAPI:
		return fmt.Errorf("unknown --api %q: use responses, chat or messages", c.API)
	case c.Effort != "" && !slices.Contains(efforts, c.Effort):
		return fmt.Errorf("unknown --effort %q: use one of %s", c.Effort, strings.Join(efforts, ", "))
	case c.Timeout < 0:
		return errors.New("--model-timeout is negative: give a duration such as 90s")
	case !couldBeKey(c.Key):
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
	terms := c.negotiate(q)
	key, err := c.key(ctx, "")
	mayRenewKey := c.config.FetchKey != nil
	for err == nil {
		result, failed := c.attempt(ctx, request{q, terms.dialect, c.config.Model, key})
		reply.Calls++
		reply.Usage = reply.Usage.Plus(c.charge(q, result))
		if result.answered {
			c.agree(q, terms.dialect)
		}
		if failed == nil {
			reply.Text, failed = soleAnswer(result.texts)
		}
		switch {
		case failed == nil:
			reply.Reasoning = result.reasoning
			return reply, nil
		case ctx.Err() != nil:
			return reply, ctx.Err()
		case failed.kind == BadKey && mayRenewKey:
			mayRenewKey = false
			key, err = c.key(ctx, key)
			continue
		case terms.concede(failed):
			continue
		}

		wait, again := retries.next(failed, c.transport.reached.Load())
		if !again {
			return reply, c.explain(failed, key, reply.Calls)
		}
		if c.config.OnRetry != nil {
			c.config.OnRetry(printable(failed.cause(), key), wait)
		}
		err = c.sleep(ctx, wait)
	}
	return reply, err
}

func (c *Client) attempt(ctx context.Context, r request) (outcome, *failure) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	result, failed := c.protocols[r.api].ask(ctx, r)
	if result.answered && result.usage != nil && (result.fromOllama || c.provider.dropsInput) {
		failed = cmp.Or(c.droppedByOllama(ctx, r, result.usage.InputTokens), failed)
	}
	return result, failed
}

// negotiate starts from what the endpoint has agreed to so far.
func (c *Client) negotiate(q Question) *negotiation {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := &negotiation{dialect: c.dialect, hasSimpler: len(q.Simpler) > 0, sharesContext: !c.traits.Closed}
	if n.format, n.proven = c.formats[string(q.Schema)]; !n.proven {
		n.format = c.firstFor(q).format
	}
	return n
}

func (c *Client) firstFor(q Question) dialect {
	d := c.first
	if len(q.Schema) == 0 {
		d.format = noFormat
	}
	return d
}

// agree keeps the dialect in which q was answered, and tells of each new concession.
func (c *Client) agree(q Question, d dialect) {
	losses := d.lostSince(c.firstFor(q))
	if c.config.Effort != "" && c.first.effort == "" {
		losses = append(losses, "ignores --effort on this API: leave out --api")
	}
	c.mu.Lock()
	c.dialect, c.formats[string(q.Schema)] = d, d.format
	losses = slices.DeleteFunc(losses, func(loss string) bool { return slices.Contains(c.told, loss) })
	c.told = append(c.told, losses...)
	c.mu.Unlock()
	for _, loss := range losses {
		if c.config.OnWarning != nil {
			c.config.OnWarning(fmt.Sprintf("%s at %s %s", c.config.Model, c.config.BaseURL, loss))
		}
	}
}
