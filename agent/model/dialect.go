package model

import "net/http"

// format is how an endpoint is asked to shape its answer, from the most binding way down.
type format int

const (
	strictFormat format = iota
	jsonFormat
	noFormat
)

// dialect is the set of optional request fields that an endpoint is sent.
type dialect struct {
	api string
	// guessedAPI is true while the other API is still worth a try.
	guessedAPI bool
	effort     string
	summary    bool
	cacheMarks bool
	original   bool
	routes     bool
	format     format
	// promptedSchema spells the schema out in the instructions. Many servers only constrain
	// the output with it, and never show it to the model.
	promptedSchema bool
	// outputCap is Chat's name for the limit on output. Empty sends no limit on either API.
	outputCap string
}

// negotiation narrows a dialect during one Ask. The client keeps the result only once the
// model has answered to it, so a request that is refused for another reason teaches nothing.
type negotiation struct {
	dialect
	changed    bool
	renamedCap bool
}

// concede gives up what the failure objects to, and reports whether to send again. Each
// concession can be made once, so a negotiation ends.
func (n *negotiation) concede(f *failure) bool {
	if f.kind != Rejected {
		return false
	}
	conceded := n.dropNamed(f) || n.switchAPI(f)
	n.changed = n.changed || conceded
	return conceded
}

func (n *negotiation) dropNamed(f *failure) bool {
	// OpenRouter does not say which parameter left it without a route.
	noRoute := n.routes && f.mentions("requested parameters")
	chat := n.api == chatAPI
	switch {
	case n.summary && !chat && f.mentions("summar"):
		n.summary = false
	case n.cacheMarks && f.mentions("prompt_cache"):
		n.cacheMarks = false
	case n.effort != "" && (noRoute || f.mentions("reasoning", "effort", "thinking")):
		n.effort, n.summary = "", false
	case n.original && f.mentions("detail", "original"):
		n.original = false
	case n.outputCap != "" && f.mentions("max_tokens", "max_completion_tokens", "max_output_tokens"):
		n.concedeCap(chat && !f.mentions("too large"))
	case n.format != noFormat && (noRoute ||
		f.mentions("response_format", "text.format", "schema", "json_object", "json mode", "structured output", "strict", "grammar")):
		n.format++
		n.promptedSchema = true
	default:
		return false
	}
	return true
}

func (n *negotiation) concedeCap(tryOtherName bool) {
	switch {
	case !tryOtherName || n.renamedCap:
		n.outputCap = ""
	case n.outputCap == "max_tokens":
		n.outputCap = "max_completion_tokens"
	default:
		n.outputCap = "max_tokens"
	}
	n.renamedCap = true
}

func (n *negotiation) switchAPI(f *failure) bool {
	if !n.guessedAPI || !f.noSuchRoute() {
		return false
	}
	n.guessedAPI = false
	if n.api == chatAPI {
		n.api = responsesAPI
	} else {
		n.api = chatAPI
	}
	return true
}

func (f *failure) noSuchRoute() bool {
	return f.kind == Rejected && (f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed)
}
