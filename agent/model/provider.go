package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// provider is what is known of an endpoint from its address alone.
type provider struct {
	name string
	// hosts are patterns that identify a hosted provider, and port a server that people run themselves.
	hosts []string
	port  string
	// keyVariable usually holds a key that goes to this provider alone. keyPrefix starts its keys,
	// where they look like OpenAI's.
	keyVariable, keyPrefix string
	// path is where the API is, for a base URL that has none.
	path string
	// api is empty where it depends on the model.
	api string
	// native endpoints take the fields that only OpenAI's own API has.
	native bool
	// resells is true for a cloud that has OpenAI's APIs at path, and Anthropic's at resoldClaudePath.
	resells bool
	// deployments is true where a model goes by a name that its user chose.
	deployments bool
	// effort is true where a reasoning effort is taken for any model.
	effort bool
	// bareChat is true where Chat is documented to ignore the format and the effort.
	bareChat bool
	// routes is true where a request must ask for a route that honours its parameters.
	routes bool
	// bearer is true where Messages takes its key as the other APIs do.
	bearer bool
	// maxShortSide is a limit on pictures, for OpenAI's models.
	maxShortSide int
	// dropsInput is true where a request that is too long is shortened with no error.
	dropsInput bool
}

const resoldClaudePath = "/anthropic"

var providers = []provider{
	{name: "OpenAI", hosts: []string{"api.openai.com", "*.api.openai.com"}, path: "/v1", api: responsesAPI, native: true},
	{
		name:  "Azure OpenAI",
		hosts: []string{"*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"},
		path:  "/openai/v1", api: responsesAPI, native: true, resells: true, deployments: true, maxShortSide: 768,
		keyVariable: "AZURE_OPENAI_API_KEY",
	},
	{
		name: "Anthropic", hosts: []string{"api.anthropic.com"}, path: "/v1", api: messagesAPI, bareChat: true,
		keyVariable: "ANTHROPIC_API_KEY", keyPrefix: "sk-ant-",
	},
	{
		name: "Amazon Bedrock", hosts: []string{"bedrock-runtime.[a-z][a-z]-*.amazonaws.com", "bedrock-mantle.*.api.aws"},
		path: "/openai/v1", resells: true, keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
	},
	{name: "Gemini", hosts: []string{"generativelanguage.googleapis.com"}, path: "/v1beta/openai", api: chatAPI, effort: true, keyVariable: "GEMINI_API_KEY"},
	{name: "Vertex AI", hosts: []string{"*aiplatform.googleapis.com", "aiplatform.*.rep.googleapis.com"}, api: chatAPI, effort: true},
	{
		name: "OpenRouter", hosts: []string{"openrouter.ai", "*.openrouter.ai"}, path: "/api/v1", api: chatAPI, routes: true, bearer: true,
		keyVariable: "OPENROUTER_API_KEY", keyPrefix: "sk-or-",
	},
	{name: "Ollama", port: "11434", path: "/v1", api: chatAPI, bearer: true, dropsInput: true},
	{name: "LM Studio", port: "1234", path: "/v1", api: chatAPI},
	{name: "vLLM", port: "8000", path: "/v1", api: chatAPI, bearer: true},
	{name: "llama.cpp", port: "8080", path: "/v1", api: chatAPI},
}

func (p provider) hosted() bool { return len(p.hosts) > 0 }

func (p provider) serves(base *url.URL) bool {
	if !p.hosted() {
		return base.Port() == p.port
	}
	return slices.ContainsFunc(p.hosts, func(pattern string) bool {
		if suffix, isSuffix := strings.CutPrefix(pattern, "*"); isSuffix {
			return strings.HasSuffix(base.Hostname(), suffix)
		}
		// Any other star stays within its label: anyone can have a longer name under amazonaws.com.
		matched, _ := path.Match(pattern, base.Hostname()) // The patterns are well formed.
		return matched && strings.Count(pattern, ".") == strings.Count(base.Hostname(), ".")
	})
}

func knownProvider(base *url.URL) (provider, bool) {
	i := slices.IndexFunc(providers, func(p provider) bool { return p.serves(base) })
	if i < 0 {
		return provider{}, false
	}
	return providers[i], true
}

func providerAt(base *url.URL, model traits) provider {
	p, _ := knownProvider(base)
	// No local server runs a closed model, so on such a port it comes through a proxy.
	if !p.hosted() && model.Closed {
		p = provider{}
	}
	switch {
	case p.resells && (model.Maker == anthropicMaker || strings.HasPrefix(base.Path, resoldClaudePath)):
		p.api, p.native, p.maxShortSide = messagesAPI, false, 0
	case p.api == "":
		p.native = model.Maker == openAIMaker
	}
	return p
}

// messagesURL returns the base URL of the Messages API.
func (p provider) messagesURL(base url.URL) string {
	if p.resells && base.Path == p.path {
		base.Path = resoldClaudePath
	}
	return base.String()
}

// wantsBearer is about Messages. On Azure, a key that expires is a token of Entra ID.
func (p provider) wantsBearer(config Config) bool {
	return p.bearer || p.deployments && config.FetchKey != nil
}

// dialectFor returns the first guess at what the provider accepts for a model.
func (p provider) dialectFor(model traits, config Config) dialect {
	d := dialect{api: cmp.Or(config.API, p.api), effort: config.Effort, outputCap: oldCap, routes: p.routes}
	if d.api == "" {
		d.api, d.guessedAPI = chatAPI, true
		if p.native {
			d.api = responsesAPI
		}
	}
	messages, claude := d.api == messagesAPI, model.Maker == anthropicMaker
	native := p.native && !messages
	d.promptedSchema = !native && (!messages || p.api != messagesAPI)
	d.cool = !p.hosted() && !model.Closed
	if native {
		d.summary, d.original, d.outputCap = !model.NoReasoning, model.Original, newCap
	}
	switch {
	case messages, p.routes && claude:
		d.cache = claudeMarks
	// A deployment of unknown make is taken to be recent: without marks, it would pay for a cache that it never reads.
	case (native || p.routes) && model.CacheMarks, native && p.deployments && model.Maker == "":
		d.cache = openAIMarks
	}
	if (native || p.effort || model.Maker == openAIMaker || claude && (messages || p.routes)) && !model.NoReasoning {
		d.effort = cmp.Or(d.effort, DefaultEffort)
	}
	if p.bareChat && !messages {
		d.effort, d.format = "", noFormat
	}
	return d
}

// parseBaseURL returns the URL in one spelling. Its errors do not quote the URL, which
// may hold a credential.
func parseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(text)
	if err != nil || base.Hostname() == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return nil, errors.New("--base-url is not an http or https address: give one such as http://localhost:11434/v1")
	}
	if base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("--base-url holds a login, a query or a fragment: give the bare address, and the key in its own setting")
	}
	base.Host = strings.ToLower(base.Host)
	base.Path = strings.TrimRight(base.Path, "/")
	for _, route := range []string{"/responses", "/chat/completions", "/messages"} {
		if strings.HasSuffix(base.Path, route) {
			return nil, fmt.Errorf("--base-url ends in %s: leave that part out", route)
		}
	}
	if p, ok := knownProvider(base); ok {
		if p.hosted() && base.Scheme != "https" {
			return nil, fmt.Errorf("--base-url would send the key to %s unencrypted: use https", p.name)
		}
		base.Path = cmp.Or(base.Path, p.path)
	}
	return base, nil
}
