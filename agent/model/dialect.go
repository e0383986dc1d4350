package model

import (
	"net/http"
	"slices"
)

// format is how an endpoint is asked to shape its answer, from the most binding way down.
type format int

const (
	strictFormat format = iota
	// simplerFormat is strict, with Question.Simpler.
	simplerFormat
	jsonFormat
	noFormat
)

// cacheStyle is how the ends of cached prefixes are marked.
type cacheStyle int

const (
	noMarks cacheStyle = iota
	openAIMarks
	claudeMarks
)

// Chat's two names for the limit on output.
const (
	oldCap = "max_tokens"
	newCap = "max_completion_tokens"
)

// lowTemperature keeps a coordinate from being drawn at random. At 0, open models fall into loops.
const lowTemperature = 0.2

// dialect is the set of optional request fields that an endpoint is sent.
type dialect struct {
	api string
	// guessedAPI is true while the other of OpenAI's APIs is still worth a try.
	guessedAPI bool
	effort     string
	summary    bool
	cache      cacheStyle
	original   bool
	routes     bool
	// cool sends lowTemperature.
	cool   bool
	format format
	// promptedSchema spells a strict schema out in the instructions too. Many servers only
	// constrain the output with it, and never show it to the model.
	promptedSchema bool
	// outputCap is Chat's name for the limit on output. Empty sends no limit on any API.
	outputCap  string
	renamedCap bool
}

// negotiation narrows a dialect during one Ask. The client keeps the result only once the
// model has answered to it, so a request that is refused for another reason teaches nothing.
type negotiation struct {
	dialect
	hasSimpler bool
	// proven is true if the model has answered to this schema before.
	proven bool
	// sharesContext is true where the limit on output may count against the context.
	sharesContext bool
	// guesses are left to try on refusals that name nothing. It is nil before the first.
	guesses []dialect
}

// concede gives up what the failure objects to, and reports whether to send again. A concession
// only narrows the dialect and each guess is made once, so a negotiation ends.
func (n *negotiation) concede(f *failure) bool {
	switch {
	case f.kind == Rejected:
		return n.dropNamed(f) || n.switchAPI(f) || n.guess(f)
	case f.kind == Overflow && f.status != 0 && n.outputCap != "" && (n.sharesContext || f.mentions("output tokens", "in the completion", "_tokens' is too large")):
		n.outputCap = ""
		return true
	}
	return false
}

func (n *negotiation) dropNamed(f *failure) bool {
	switch {
	case n.summary && n.api == responsesAPI && f.mentions("summar"):
		n.summary = false
	case n.cache != noMarks && f.mentions("prompt_cache", "cache_control"):
		n.cache = noMarks
	case n.effort != "" && (f.mentions("reasoning", "effort", "thinking") || f.mentions("output_config") && !f.mentions("format")):
		n.concedeEffort()
	case n.original && f.mentions("detail", "original"):
		n.original = false
	case n.cool && f.mentions("temperature"):
		n.cool = false
	case n.outputCap != "" && f.mentions(oldCap, newCap, "max_output_tokens"):
		n.dialect = n.withOtherCap(n.api == chatAPI && !f.mentions("too large"))
	case n.format != noFormat && f.mentions("response_format", "text.format", "output_config", "schema", "json_object",
		"json mode", "structured output", "strict", "grammar"):
		n.format = n.looser(n.format)
	default:
		return false
	}
	return true
}

// concedeEffort takes the nearest effort that every model has before it leaves the choice to the provider.
func (n *negotiation) concedeEffort() {
	switch n.effort {
	case "none", "minimal":
		n.effort = "low"
	case "xhigh", "max":
		n.effort = "high"
	default:
		n.effort, n.summary = "", false
	}
}

func (d dialect) withOtherCap(tryOtherName bool) dialect {
	switch {
	case !tryOtherName || d.renamedCap || d.outputCap == "":
		d.outputCap = ""
	case d.outputCap == oldCap:
		d.outputCap = newCap
	default:
		d.outputCap = oldCap
	}
	d.renamedCap = true
	return d
}

func (n *negotiation) looser(f format) format {
	if f++; f == simplerFormat && !n.hasSimpler {
		f++
	}
	if f == jsonFormat && n.api == messagesAPI {
		f++ // It has no JSON mode.
	}
	return f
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

// guess answers a refusal that does not say what it objects to: OpenRouter's when no route takes
// all the parameters, and the bare 400 with which Gemini and others refuse a schema.
func (n *negotiation) guess(f *failure) bool {
	noRoute := n.routes && f.mentions("requested parameters")
	unexplained := !n.proven && (f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity) &&
		!f.mentions("image", "picture", "vision", "multimodal")
	if !noRoute && !unexplained {
		return false
	}
	if n.guesses == nil {
		n.guesses = n.alternatives(noRoute)
	}
	if len(n.guesses) == 0 {
		return false
	}
	n.dialect, n.guesses = n.guesses[0], n.guesses[1:]
	return true
}

// alternatives give up little each, so that no more is lost than must be. Where any parameter
// may be the cause, the last ones give up all.
func (n *negotiation) alternatives(anyParameter bool) []dialect {
	list := []dialect{}
	add := func(d dialect) {
		if d != n.dialect && !slices.Contains(list, d) {
			list = append(list, d)
		}
	}
	addLooser := func(d dialect) {
		for d.format != noFormat {
			d.format = n.looser(d.format)
			add(d)
		}
	}
	if !anyParameter {
		addLooser(n.dialect)
		plain := n.dialect
		plain.cache, plain.cool = noMarks, false
		add(plain)
		return list
	}
	effortless, unmarked, bare := n.dialect, n.dialect, n.withOtherCap(false)
	effortless.effort, unmarked.cache = "", noMarks
	bare.effort, bare.cache = "", noMarks
	add(n.withOtherCap(true))
	add(effortless)
	add(unmarked)
	addLooser(n.dialect)
	add(bare)
	addLooser(bare)
	return list
}

// lostSince says what d does without, of all that it began with. A text holds nothing that varies,
// so that a job with many clients can drop its repeats.
func (d dialect) lostSince(first dialect) (losses []string) {
	add := func(lost bool, text string) {
		if lost {
			losses = append(losses, text)
		}
	}
	add(d.effort != first.effort && d.effort != "", "takes no --effort "+first.effort+", so it is asked for "+d.effort)
	add(d.effort != first.effort && d.effort == "", "takes no --effort "+first.effort+", so it reasons as it does by default")
	add(first.summary && !d.summary && d.effort == first.effort, "gives no summary of its reasoning, so reports show none")
	add(d.cache != first.cache, "takes no cache marks, so its input may cost more")
	add(first.original && !d.original, "takes no pictures at full detail, so it may shrink a large screen: run fovea calibrate with your --viewport")
	add(first.cool && !d.cool, "takes no temperature, so it samples as it does by default")
	add(first.outputCap != "" && d.outputCap == "", "takes no limit on output of this size, so a reply ends where the server ends it")
	if d.format != first.format {
		const checked = "; fovea still checks each reply"
		add(d.format == simplerFormat, "takes no schema as large as the one with --schema, so it writes the data freely"+checked)
		add(d.format == jsonFormat, "does not take the schema, so it is only held to JSON"+checked)
		add(d.format == noFormat, "does not take the schema, so it is only asked to follow it"+checked)
	}
	return losses
}

func (f *failure) noSuchRoute() bool {
	return f.kind == Rejected && (f.status == http.StatusNotFound || f.status == http.StatusMethodNotAllowed)
}
