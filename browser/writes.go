package browser

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/publicsuffix"
)

// asideFunction is the function of aside.js through which beacons and the page's own timers run.
const asideFunction = "foveaAside"

var (
	pathID    = regexp.MustCompile(`^(\d+|[\w-]*\d[\w-]{7,}|[\w-]{7,}\d[\w-]*)$`)
	partName  = regexp.MustCompile(`form-data; name="([^"]*)"`)
	operation = regexp.MustCompile(`"operationName"\s*:\s*"\w+"|"query"\s*:\s*"\s*mutation\b`)
	telemetry = regexp.MustCompile(`(?i)\b(analytics|telemetry|beacons?|sentry|rum)\b|` +
		`/(collect|tracking|metrics|ping|heartbeat|pixel|envelope)/?$`)
	// On the page's own site, these may well be what a form is for.
	foreignTelemetry = regexp.MustCompile(`(?i)/(track|stats|events?|logs?)/?$`)

	// correctable are the statuses with which a site asks for other input.
	correctable = []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity}
)

// write is a request that may change something on a site.
type write struct {
	id     network.RequestID
	tab    *tab
	frame  cdp.FrameID
	loader cdp.LoaderID
	host   string
	// name is fit for a notice. endpoint leaves out the ids in path.
	name, endpoint, path string
	fields               []string
	// isSubmit is unset for a write that matters only as a retry.
	isSubmit, isDocument, labelled bool

	status  int
	failure string
}

func (w *write) notice() string {
	return fmt.Sprintf("%s %s: this submit did not go through, whatever the page shows.", w.name, w.failure)
}

// repairs reports whether the success of w puts an earlier submit right.
func (w *write) repairs(old *write) bool {
	hasItsFields := !slices.ContainsFunc(old.fields, func(name string) bool { return !slices.Contains(w.fields, name) })
	if w.endpoint == old.endpoint {
		// A heartbeat to the same address has other fields than the site's own retry.
		return old.isSubmit && w.path == old.path && (w.isSubmit || hasItsFields)
	}
	return w.isSubmit && len(old.fields) > 0 && hasItsFields && slices.Contains(correctable, old.status)
}

// writeOf judges a request. It returns nil for one that can be neither a submit nor a retry.
func (b *Browser) writeOf(t *tab, e network.EventRequestWillBeSent) *write {
	s := &b.submits
	isDocument := e.Type == network.ResourceTypeDocument
	reads := slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, e.Request.Method)
	if !isDocument && (reads || (e.Type != network.ResourceTypeFetch && e.Type != network.ResourceTypeXHR)) {
		return nil
	}
	address, err := url.Parse(e.Request.URL)
	if err != nil || address.Host == "" {
		return nil
	}
	var sent strings.Builder
	for _, entry := range e.Request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	body, isOwn := sent.String(), t.isOnSite(e.FrameID, address.Hostname())
	w := &write{
		id: e.RequestID, tab: t, frame: e.FrameID, loader: e.LoaderID, host: address.Hostname(), isDocument: isDocument,
		labelled: s.deed.labelled, fields: fieldsOf(body), path: address.Path,
		// GraphQL sends everything to one address.
		endpoint: e.Request.Method + " " + address.Host + withoutIDs(address.Path) + operation.FindString(body),
		name:     b.quote(e.Request.Method+" "+address.Host+address.EscapedPath(), 120),
	}
	if isOwn {
		w.name = b.quote(e.Request.Method+" "+address.EscapedPath(), 120)
	}
	carries := b.carriesTyped(body)
	switch {
	case reads:
		w.isSubmit = s.deed.lasts() && w.labelled && strings.HasPrefix(s.deed.form, e.Request.URL)
	case isDocument:
		w.isSubmit = s.deed.lasts() && (isOwn || carries || w.labelled)
	default:
		signature, aside := signatureOf(w.endpoint, e)
		if !s.deed.lasts() || aside || s.routine[signature] || slices.Contains(s.deed.loaders, e.LoaderID) {
			s.noteRoutine(signature)
			aside = true
		}
		isTelemetry := telemetry.MatchString(w.host+address.Path) || (!isOwn && foreignTelemetry.MatchString(address.Path))
		isBeacon := aside || e.Request.IsAdRelated || (e.Request.Method == http.MethodPost && isTelemetry)
		w.isSubmit = s.deed.lasts() && ((isOwn && carries) || (!isBeacon && (isOwn || carries || w.labelled)))
	}
	return w
}

func (s *submits) noteRoutine(signature string) {
	if s.routine == nil || len(s.routine) > mostAddresses {
		s.routine = map[string]bool{}
	}
	s.routine[signature] = true
}

// signatureOf names a request by its endpoint and the page's code that made it. aside is set for
// one that aside.js knows to be no part of an action.
func signatureOf(endpoint string, e network.EventRequestWillBeSent) (signature string, aside bool) {
	signature = endpoint
	if e.Initiator == nil || e.Initiator.Stack == nil {
		return signature, false
	}
	for _, call := range e.Initiator.Stack.CallFrames {
		aside = aside || call.FunctionName == asideFunction
		if call.URL != "" { // Our own scripts have no address.
			signature += fmt.Sprintf(" %d:%d", call.LineNumber, call.ColumnNumber)
		}
	}
	return signature, aside
}

func withoutIDs(path string) string {
	segments := strings.Split(strings.TrimSuffix(path, "/"), "/")
	for i, segment := range segments {
		segments[i] = pathID.ReplaceAllString(segment, "*")
	}
	return strings.Join(segments, "/")
}

// fieldsOf lists the names in a JSON, multipart or URL-encoded body.
func fieldsOf(body string) []string {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(body), &object) == nil {
		return slices.Collect(maps.Keys(object))
	}
	var names []string
	for _, match := range partName.FindAllStringSubmatch(body, -1) {
		names = append(names, match[1])
	}
	if form, err := url.ParseQuery(body); names == nil && err == nil {
		return slices.Collect(maps.Keys(form))
	}
	return names
}

func (b *Browser) carriesTyped(body string) bool {
	plain := b.options.Secrets.Redact(body)
	decoded, _ := url.QueryUnescape(plain) // What is not URL-encoded is searched as it is.
	return slices.ContainsFunc(b.submits.typed, func(text string) bool {
		quoted, _ := json.Marshal(text) // A string always can be.
		return strings.Contains(plain, text) || strings.Contains(decoded, text) || strings.Contains(plain, string(quoted))
	})
}

// isOnSite reports whether a host belongs to the site of a frame, of its tab or of the tab's opener.
func (t *tab) isOnSite(id cdp.FrameID, host string) bool {
	frames := []*frame{t.frames[id], t.frames[t.mainFrameID()]}
	if t.opener != nil {
		frames = append(frames, t.opener.frames[t.opener.mainFrameID()])
	}
	return slices.ContainsFunc(frames, func(f *frame) bool { return f != nil && siteOf(hostOf(f.origin)) == siteOf(host) })
}

// siteOf returns the registered domain of a host, or the host itself if it has none.
func siteOf(host string) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}
