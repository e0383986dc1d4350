package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// failure is why one attempt brought no answer.
type failure struct {
	kind Kind
	// transient failures may pass, so the same request is worth sending again.
	transient  bool
	retryAfter time.Duration
	// status is 0 unless the endpoint reported an error.
	status int
	// message may be the endpoint's own words, so it is neither bounded nor free of the key.
	message string
	// labels are the error's type, code and parameter.
	labels string
}

func (f *failure) mentions(phrases ...string) bool {
	said := strings.ToLower(f.labels + " " + f.message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

func (f *failure) cause() string {
	if f.status == 0 {
		return f.message
	}
	return strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", f.status, f.message), ": ")
}

// wireError is an error object. Some servers send a bare string in its place.
type wireError struct {
	Message, Type, Param string
	// Code is a word at OpenAI, and an HTTP status at OpenRouter, Gemini and local servers.
	Code json.RawMessage
	// Metadata.Raw is what the provider behind OpenRouter said.
	Metadata struct{ Raw string }
}

func (e *wireError) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &e.Message)
	}
	type fields wireError
	return json.Unmarshal(data, (*fields)(e))
}

// errorIn finds the error in a body, or else takes the body for the message.
func errorIn(body []byte) *wireError {
	var list []json.RawMessage
	if json.Unmarshal(body, &list) == nil && len(list) > 0 {
		body = list[0] // Gemini sends its errors in an array.
	}
	var shapes struct {
		Error *wireError
		// FastAPI servers use detail, and vLLM a message at the top.
		Detail, Message string
	}
	if json.Unmarshal(body, &shapes) == nil && shapes.Error != nil {
		return shapes.Error
	}
	return &wireError{Message: cmp.Or(shapes.Message, shapes.Detail, string(body))}
}

func statusFailure(response httpResponse) *failure {
	if response.status < http.StatusBadRequest {
		return &failure{kind: Unreachable, status: response.status, message: "a redirect to " + response.header.Get("Location")}
	}
	f := errorIn(response.body).classify(response.status)
	f.retryAfter = retryAfter(response.header)
	return f
}

// insideSuccess classifies an error that came in a 200, as the status that it stands for.
func (e *wireError) insideSuccess() *failure {
	code := strings.Trim(string(e.Code), `"`)
	status, err := strconv.Atoi(code)
	switch {
	case err == nil && status >= http.StatusBadRequest:
	case code == "rate_limit_exceeded":
		status = http.StatusTooManyRequests
	case strings.Contains(code, "invalid") || strings.Contains(code, "image") || code == "context_length_exceeded":
		status = http.StatusBadRequest
	default:
		status = http.StatusInternalServerError
	}
	return e.classify(status)
}

func (e *wireError) classify(status int) *failure {
	f := &failure{
		status:  status,
		message: strings.TrimSpace(e.Message + " " + e.Metadata.Raw),
		labels:  e.Type + " " + string(e.Code) + " " + e.Param,
	}
	switch {
	case status == http.StatusUnauthorized:
		f.kind = BadKey
	case status == http.StatusPaymentRequired || f.mentions("insufficient_quota", "credit_balance", "credit balance", "billing_hard_limit"):
		f.kind = NoQuota
	case status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests:
		f.kind, f.transient = Unreachable, true
	case status == http.StatusRequestEntityTooLarge || f.overflowed():
		f.kind = Overflow
	case status == http.StatusNotImplemented || f.mentions("image input is not supported"):
		f.kind = Rejected // llama.cpp says so in a 500.
	case status >= http.StatusInternalServerError:
		f.kind, f.transient = Unreachable, true
	case f.mentions("content_filter", "content_policy", "invalid_prompt", "flagged"):
		f.kind = Refused
	case f.lacksModel():
		f.kind = UnknownModel
	case status == http.StatusForbidden || f.mentions("valid api key", "api key not valid", "api_key_invalid"):
		f.kind = BadKey
	default:
		f.kind = Rejected
	}
	return f
}

func (f *failure) overflowed() bool {
	// vLLM cites the context length also when only the limit on output is too large for it.
	return !f.mentions("tokens' is too large") && f.mentions(
		"context_length", "context length", "context window", "context size", "prompt is too long", "input token count")
}

func (f *failure) lacksModel() bool {
	return f.mentions("model_not_found", "deploymentnotfound", "not a valid model", "invalid model", "unknown model") ||
		f.status == http.StatusNotFound && f.mentions("model") && f.mentions("not found", "not_found", "does not exist")
}
