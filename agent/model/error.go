package model

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"
)

// Kind names a way in which a question can fail.
type Kind string

// Failures of the endpoint or the settings. Asking again will not help.
const (
	BadKey       Kind = "bad key"
	NoQuota      Kind = "no quota"
	UnknownModel Kind = "unknown model"
	// Unreachable also covers rate limits and server errors that outlasted the retries.
	Unreachable Kind = "unreachable"
	Timeout     Kind = "timeout"
	Rejected    Kind = "rejected"
)

// Failures of one question or its reply. They are not retried here, since the caller can
// shorten the question or tell the model what went wrong.
const (
	Overflow Kind = "context overflow"
	Refused  Kind = "refused"
	CutOff   Kind = "cut off"
	Empty    Kind = "empty"
	// Ambiguous is a reply with two answers that differ.
	Ambiguous Kind = "ambiguous"
)

// Error is a question that brought no answer. Its texts are single bounded lines that never
// hold the key.
type Error struct {
	Kind Kind
	// Cause says what failed, and Cure what to try.
	Cause, Cure string
}

func (e *Error) Error() string { return e.Cause + "; " + e.Cure }

// IsBadReply reports whether the model answered, but not with something usable. It may do better
// when it is told so.
func IsBadReply(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && (failed.Kind == Refused || failed.Kind == CutOff || failed.Kind == Empty || failed.Kind == Ambiguous)
}

func (c *Client) explain(f *failure, key string, calls int) *Error {
	what, cure := c.describe(f, key != "")
	if f.transient && calls > 1 {
		what += fmt.Sprintf(" after %d attempts", calls)
	}
	if said := printable(f.cause(), key); said != "" && f.kind != Timeout {
		what += " (" + said + ")"
	}
	return &Error{Kind: f.kind, Cause: what, Cure: cure}
}

func (c *Client) describe(f *failure, hasKey bool) (what, cure string) {
	model, at, setting := c.config.Model, c.config.BaseURL, c.config.KeySetting
	const another = "try again, or choose another --model"
	switch f.kind {
	case BadKey:
		if !hasKey {
			return at + " wants an API key", "set " + setting
		}
		return at + " did not accept the API key", "check that " + setting + " gives a key for this endpoint"
	case NoQuota:
		return "the key in " + setting + " has no quota left", "add credit to its account, or use another key"
	case UnknownModel:
		return fmt.Sprintf("%s has no model %q for this account", at, model), "check --model (on Azure it is the deployment's name)"
	case Timeout:
		return fmt.Sprintf("%s timed out: no reply within %v", at, c.config.Timeout), "raise --model-timeout, or lower --effort"
	case Overflow:
		what = "the request overflows the context window of " + model
		if f.fromOllama {
			return what, "start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more, or set the context length in its settings"
		}
		return what, "lower --history or --viewport, or give the server a longer context"
	case Refused:
		return model + " refused to answer", "reword the task, or choose another --model"
	case CutOff:
		return "the reply of " + model + " was cut off before its end", "lower --effort, or choose another --model"
	case Empty:
		return "the reply of " + model + " was empty", another
	case Ambiguous:
		return "the reply of " + model + " held two different answers", another
	case Rejected:
		if f.noSuchRoute() {
			return at + " does not serve this request", "check --base-url (it usually ends in /v1), --api and --model"
		}
		return at + " rejected the request", "check that " + model + " takes pictures; fovea doctor tests each part"
	default:
		return describeOutage(f, at)
	}
}

func describeOutage(f *failure, at string) (what, cure string) {
	switch {
	case f.retryAfter > longestRetryAfter:
		return fmt.Sprintf("%s asks for a pause of %v", at, f.retryAfter.Round(time.Second)), "try again then"
	case f.status == http.StatusTooManyRequests:
		return at + " is still limiting the rate", "try again later, or with fewer --workers"
	case f.status >= http.StatusBadRequest:
		return at + " is still failing", "try again later, or look at the server's log"
	default:
		return "cannot reach the model at " + at, "check --base-url, the network, and that the server is running"
	}
}

// printable makes an endpoint's words fit for a terminal or a log.
func printable(text, key string) string {
	const longest, shortestKey = 300, 4 // A stand-in key such as "x" is part of ordinary words.
	if len(key) >= shortestKey {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "…"
	}
	return string(line)
}
