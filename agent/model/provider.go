package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// provider is what is known of an endpoint from its address alone.
type provider struct {
	name string
	// domains identify a hosted provider, and port a server that people run themselves.
	domains []string
	port    string
	// keyVariable usually holds a key that goes to this provider alone.
	keyVariable string
	// path is where the API is, for a base URL that has none.
	path string
	// api is empty for an unknown endpoint.
	api string
	// native endpoints take the fields that only OpenAI's own API has.
	native bool
	// effort is true where a reasoning effort is taken for any model, noEffort where for none.
	effort, noEffort bool
	// noFormat is true where response_format is documented as ignored.
	noFormat bool
	// routes is true where a request must ask for a route that honours its parameters.
	routes bool
}

var providers = []provider{
	{name: "OpenAI", domains: []string{"api.openai.com"}, path: "/v1", api: responsesAPI, native: true},
	{
		name:    "Azure OpenAI",
		domains: []string{"openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"},
		path:    "/openai/v1", api: responsesAPI, native: true, keyVariable: "AZURE_OPENAI_API_KEY",
	},
	{name: "Anthropic", domains: []string{"api.anthropic.com"}, path: "/v1", api: chatAPI, noEffort: true, noFormat: true, keyVariable: "ANTHROPIC_API_KEY"},
	{name: "Gemini", domains: []string{"generativelanguage.googleapis.com"}, path: "/v1beta/openai", api: chatAPI, effort: true, keyVariable: "GEMINI_API_KEY"},
	{name: "OpenRouter", domains: []string{"openrouter.ai"}, path: "/api/v1", api: chatAPI, routes: true, keyVariable: "OPENROUTER_API_KEY"},
	{name: "Ollama", port: "11434", path: "/v1", api: chatAPI},
	{name: "LM Studio", port: "1234", path: "/v1", api: chatAPI},
	{name: "vLLM", port: "8000", path: "/v1", api: chatAPI},
	{name: "llama.cpp", port: "8080", path: "/v1", api: chatAPI},
}

func (p provider) hosted() bool { return len(p.domains) > 0 }

func (p provider) serves(base *url.URL) bool {
	if !p.hosted() {
		return base.Port() == p.port
	}
	return slices.ContainsFunc(p.domains, func(domain string) bool {
		return strings.HasSuffix("."+base.Hostname(), "."+domain)
	})
}

func knownProvider(base *url.URL) (provider, bool) {
	i := slices.IndexFunc(providers, func(p provider) bool { return p.serves(base) })
	if i < 0 {
		return provider{}, false
	}
	return providers[i], true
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

func providerAt(base *url.URL, model traits) provider {
	// No local server runs OpenAI's models, so on such a port they come through a proxy.
	if p, ok := knownProvider(base); ok && (p.hosted() || !model.OpenAI) {
		return p
	}
	return provider{native: model.OpenAI}
}

// dialectFor returns the first guess at what the provider accepts for a model.
func (p provider) dialectFor(model traits, config Config) dialect {
	d := dialect{
		api:            cmp.Or(config.API, p.api),
		effort:         config.Effort,
		format:         strictFormat,
		promptedSchema: !p.native,
		outputCap:      "max_tokens",
		routes:         p.routes,
	}
	if d.api == "" {
		d.api, d.guessedAPI = chatAPI, true
		if p.native {
			d.api = responsesAPI
		}
	}
	if p.native {
		d.summary = !model.NoReasoning
		d.cacheMarks, d.original = model.CacheMarks, model.Original
		d.outputCap = "max_completion_tokens"
	}
	switch {
	case p.noEffort:
		d.effort = ""
	case (p.native || p.effort || model.OpenAI) && !model.NoReasoning:
		d.effort = cmp.Or(d.effort, DefaultEffort)
	}
	if p.noFormat {
		d.format = noFormat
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
	for _, api := range []string{responsesAPI, chatAPI} {
		if route := "/" + routeOf(api); strings.HasSuffix(base.Path, route) {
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
