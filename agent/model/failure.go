package model

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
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
	labels     string
	fromOllama bool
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

func (f *failure) Error() string { return f.cause() }

func filtered() *failure { return &failure{kind: Refused, message: "the content filter stopped it"} }

func statusFailure(response *http.Response, body string) *failure {
	if response.StatusCode < http.StatusBadRequest {
		return &failure{kind: Unreachable, status: response.StatusCode, message: "a redirect to " + response.Header.Get("Location")}
	}
	var report gjson.Result
	if gjson.Valid(body) {
		if report = gjson.Parse(body); report.IsArray() {
			report = report.Get("0") // Gemini sends its errors in an array.
		}
	}
	f := classify(response.StatusCode, report.Get("error"),
		// FastAPI servers use detail, and vLLM and Bedrock a message at the top.
		cmp.Or(report.Get("message").Str, report.Get("Message").Str, report.Get("detail").Str, body))
	f.retryAfter = cmp.Or(retryAfter(response.Header), f.retryAfter)
	return f
}

// failureInside classifies the error of an object that came in a 200, as the status that it
// stands for. It returns nil if there is none.
func failureInside(object string) *failure {
	e := gjson.Get(object, "error")
	if !e.IsObject() && e.Str == "" {
		return nil
	}
	code := e.Get("code").String()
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
	return classify(status, e, "")
}

// classify reads an error, which is an object or a bare string. If there is none, the message is otherwise.
func classify(status int, e gjson.Result, otherwise string) *failure {
	f := &failure{status: status, message: cmp.Or(e.Str, otherwise)}
	if e.IsObject() {
		// metadata.raw is what the provider behind OpenRouter said.
		f.message = strings.TrimSpace(e.Get("message").Str + " " + e.Get("metadata.raw").Str)
		f.labels = e.Get("type").Str + " " + e.Get("code").String() + " " + e.Get("param").Str
		// Google sends no Retry-After.
		f.retryAfter, _ = time.ParseDuration(e.Get("details.#(retryDelay).retryDelay").Str)
	}
	// Google suggests a short wait also when the quota of the whole day is spent.
	spentDay := strings.Contains(e.Get("details.#.violations.#.quotaId").Raw, "PerDay")
	switch {
	case status == http.StatusUnauthorized:
		f.kind = BadKey
	case status == http.StatusPaymentRequired || spentDay ||
		f.mentions("insufficient_quota", "credit_balance", "credit balance", "billing_hard_limit", "specified api usage limits"):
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
	return f.mentions("context_length", "context length", "context window", "context size", "prompt is too long", "input is too long", "input token count")
}

func (f *failure) lacksModel() bool {
	return f.mentions("model_not_found", "deploymentnotfound", "not a valid model", "invalid model", "unknown model", "model identifier is invalid") ||
		f.status == http.StatusNotFound && f.mentions("model") && f.mentions("not found", "not_found", "does not exist")
}
