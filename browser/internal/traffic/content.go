package traffic

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/network"
)

const (
	longestValue   = 200
	deepestRequest = 6
)

var (
	pathID   = regexp.MustCompile(`^(\d+|[\w-]*\d[\w-]{7,}|[\w-]{7,}\d[\w-]*)$`)
	formPart = regexp.MustCompile(`(?s)form-data; name="([^"]*)"(?:; filename="([^"]*)")?.*?\r\n\r\n(.*?)\r\n--`)
	graphQL  = regexp.MustCompile(`(?m)^\s*(?:(query|mutation|subscription)\b\s*(\w*)[^{]*)?\{\s*(\w+)`)
	// perAttempt are the fields, and clockTime the values, that change when the same write is sent again.
	perAttempt = regexp.MustCompile(`nonce|token|csrf|xsrf|captcha|signature|expires|timestamp|idempoten|attempt|retry|(request|trace|mutation|correlation)id|xamz|^(ts?|ref|)$`)
	clockTime  = regexp.MustCompile(`^(1\d{12}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z)$`)
	namesItem  = regexp.MustCompile(`(^|\.)\w*(id|sku|slug)$`)

	// callKeys name the call where one address serves many, as in JSON-RPC and WordPress.
	callKeys = []string{"operationname", "method", "action", "op", "cmd", "restroute"}

	ownTelemetry = regexp.MustCompile(`(?i)\b(insights|ingest|vitals|pageviews?|impressions?|matomo|piwik|csp-report|client-?(errors?|logs?))\b`)
	countsUse    = regexp.MustCompile(`(?i)/(track|stats?|events?|logs?|hits?|clicks?|counters?|views?|visits?|metric|activity|errors?|[et])/?$`)
	eventKeys    = []string{"event", "eventname", "eventtype", "events.0.type", "events.0.name", "events.0.event", "batch.0.event", "0.event"}
	asksName     = regexp.MustCompile(`(?i)(^|[/_.-])(search|look-?up|suggest(ions)?|auto-?complete|typeahead|validate|exists|availab(le|ility)|query|preview|check)/?$|` +
		`(^|/)(search|lookup|validate|check)[_-](name|e?mail|user|unique|dup|avail)`)
	asksCall   = regexp.MustCompile(`(^|[./])(?i:get|list|search|find|fetch|query|lookup|validate|read)([A-Z_-]|$)`)
	keepsAlive = regexp.MustCompile(`(?i)\b(refresh|csrf|heartbeat|keep-?alive|whoami|realtime|negotiate)\b|(^|/)(session|token|ping|pong|typing|presence)/?$`)
	// asideCall names telemetry or a session's refresh, where one address serves all calls.
	asideCall   = regexp.MustCompile(`(?i)refresh|analytics|telemetry|(track|log|record|report)[_.-]?(event|click|metric|view|impression|error)|^(current|get)[_.-]?(user|session)`)
	savesADraft = regexp.MustCompile(`(?i)auto-?saves?\b|\bdrafts?/?$`)
)

// Purpose is what a request's names and shape say that it is for.
type Purpose int

// Names can mislead, so only a Query is taken at its word.
const (
	Unnamed Purpose = iota
	// Query only reads, by the rules of GraphQL.
	Query
	// Aside is named like telemetry, a lookup or the refresh of a session.
	Aside
	Draft
)

// content tells a write from others to the same site.
type content struct {
	// call is the name of what is asked for, where the address does not say.
	call string
	// endpoint has the call, and leaves out the ids in the path.
	endpoint string
	// values are those of the query and the body, each under the Essence of its name.
	values    map[string]string
	isGraphQL bool
	// hasDocument is set if it holds its GraphQL, and does not only name that. mutates is set if that has a mutation.
	hasDocument, mutates bool
}

func contentOf(r Request, m message) content {
	c, body := content{values: map[string]string{}}, string(m.body)
	if r.Type != network.ResourceTypeWebSocket {
		c.addForm(r.URL.RawQuery)
	}
	switch parts := formPart.FindAllStringSubmatch(body, -1); {
	case json.Valid([]byte(body)):
		c.addJSON("", json.RawMessage(body), 0)
	case parts != nil:
		for _, part := range parts {
			c.add(Essence(part[1]), part[2]+part[3])
		}
	case strings.Contains(body, "="):
		c.addForm(body)
	case body != "":
		c.add("body", body)
	}
	if c.values["jsonrpc"] != "" || r.Type == network.ResourceTypeWebSocket {
		delete(c.values, "id")
	}
	for _, key := range callKeys {
		if c.call == "" && !isBlank(c.values[key]) {
			c.call = c.values[key]
		}
	}
	c.isGraphQL = c.hasDocument || c.values["operationname"] != "" || strings.Contains(r.URL.Path, "graphql")
	c.call = cmp.Or(c.call, m.event)
	c.endpoint = r.Method + " " + r.URL.Host + withoutIDs(r.URL.Path) + " " + withoutIDs(c.call)
	return c
}

func (c *content) add(name, value string) {
	if found := graphQL.FindAllStringSubmatch(value, -1); found != nil && (name == "query" || strings.HasSuffix(name, ".query")) {
		c.hasDocument, c.call = true, c.call+found[0][2]+found[0][3]
		c.mutates = c.mutates || strings.Contains(value, "mutation")
	}
	if value = c.values[name] + value; len(value) > longestValue {
		digest := sha256.Sum256([]byte(value))
		value = value[:longestValue] + string(digest[:])
	}
	c.values[name] = value
}

func (c *content) addForm(encoded string) {
	form, _ := url.ParseQuery(encoded) // The pairs that can be read are enough.
	for _, name := range slices.Sorted(maps.Keys(form)) {
		c.add(Essence(name), strings.Join(form[name], ","))
	}
}

func (c *content) addJSON(name string, value json.RawMessage, depth int) {
	parts := objectIn(value)
	if list := listIn(value); list != nil {
		parts = object{}
		for i, item := range list {
			parts[strconv.Itoa(i)] = item
		}
	}
	if parts == nil || depth == deepestRequest {
		c.add(strings.TrimPrefix(name, "."), textOf(value))
		return
	}
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		c.addJSON(name+"."+key, parts[key], depth+1)
	}
}

func withoutIDs(path string) string {
	segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i, segment := range segments {
		segments[i] = pathID.ReplaceAllString(segment, "*")
	}
	return strings.Join(segments, "/")
}

// purposeOf goes by names. carries is set if the request is seen to hold something that was entered.
func purposeOf(r Request, c content, carries bool) Purpose {
	path := r.URL.Path
	if r.Type == network.ResourceTypeWebSocket {
		path = "" // It names the socket, and not this message.
	}
	isNamed := func(name *regexp.Regexp) bool { return name.MatchString(path) || name.MatchString("/"+c.call) }
	isEvent := slices.ContainsFunc(eventKeys, func(key string) bool { return c.values[key] != "" })
	isAsideCall := !carries && asideCall.MatchString(c.call)
	switch {
	case r.Type == network.ResourceTypeDocument:
		return Unnamed
	case c.hasDocument && !c.mutates:
		return Query
	case isNamed(savesADraft):
		return Draft
	case r.Method != http.MethodPost:
		return Unnamed
	case c.hasDocument:
		if isAsideCall {
			return Aside
		}
		return Unnamed
	case isAsideCall, isNamed(telemetry), isNamed(ownTelemetry), isNamed(asksName), asksCall.MatchString(c.call),
		isNamed(countsUse) && (isEvent || !carries), !carries && ((isEvent && path != "") || isNamed(keepsAlive)):
		return Aside
	}
	return Unnamed
}

// differences lists the fields that a later request does not repeat, apart from those that no attempt does.
func (c content) differences(later content) (names []string) {
	for name, value := range c.values {
		now, found := later.values[name]
		if (!found || now != value) && !perAttempt.MatchString(name) && !clockTime.MatchString(value) {
			names = append(names, name)
		}
	}
	return names
}

// hasFieldsOf reports whether it has at least the fields of another request.
func (c content) hasFieldsOf(other content) bool {
	return !slices.ContainsFunc(other.differences(c), func(name string) bool {
		_, found := c.values[name]
		return !found
	})
}
