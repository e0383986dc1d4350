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

// The functions of watch.js through which the page's own timers run, and its beacons.
const (
	asideFunction  = "foveaAside"
	beaconFunction = "foveaBeacon"
)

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
	reads := onlyReads(e.Request.Method)
	isPing := e.Type == network.ResourceTypePing
	if !isDocument && (reads || (e.Type != network.ResourceTypeFetch && e.Type != network.ResourceTypeXHR && !isPing)) {
		return nil
	}
	address, err := url.Parse(e.Request.URL)
	if err != nil || address.Host == "" {
		return nil
	}
	body, isOwn := bodyOf(e.Request), t.isOnSite(e.FrameID, address.Hostname())
	w := &write{
		id: e.RequestID, tab: t, frame: e.FrameID, loader: e.LoaderID, host: address.Hostname(), isDocument: isDocument,
		labelled: s.deed.labelled, fields: fieldsOf(body), path: address.Path,
		// GraphQL sends everything to one address.
		endpoint: e.Request.Method + " " + address.Host + withoutIDs(address.Path) + operation.FindString(body),
		name:     b.nameWrite(e.Request.Method, address, isOwn),
	}
	carries := b.carriesTyped(body)
	switch {
	case reads:
		w.isSubmit = s.deed.lasts() && w.labelled && strings.HasPrefix(s.deed.form, e.Request.URL)
	case isDocument:
		w.isSubmit = s.deed.lasts() && (isOwn || carries || w.labelled)
	default:
		signature, aside, isBeacon := signatureOf(w.endpoint, e)
		if !s.deed.lasts() || aside || s.routine[signature] || slices.Contains(s.deed.loaders, e.LoaderID) {
			remember(&s.routine, signature, true)
			aside = true
		}
		aside = aside || e.Request.IsAdRelated || (e.Request.Method == http.MethodPost && isTelemetry(address, isOwn))
		isWork := s.deed.lasts() && ((isOwn && carries) || (!aside && (isOwn || carries || w.labelled)))
		if b.checkpoint.isManned {
			remember(&b.checkpoint.isWork, e.RequestID, isWork)
		}
		if isPing {
			return nil
		}
		// A beacon may write, but no page waits to hear how it fared.
		w.isSubmit = isWork && (!isBeacon || (isOwn && carries))
	}
	return w
}

func onlyReads(method string) bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method)
}

func isTelemetry(address *url.URL, isOwn bool) bool {
	return telemetry.MatchString(address.Hostname()+address.Path) || (!isOwn && foreignTelemetry.MatchString(address.Path))
}

func bodyOf(request *network.Request) string {
	var sent strings.Builder
	for _, entry := range request.PostDataEntries {
		sent.Write(entry.Bytes)
	}
	return sent.String()
}

func (b *Browser) nameWrite(method string, address *url.URL, isOwn bool) string {
	if isOwn {
		return b.quote(method+" "+address.EscapedPath(), 120)
	}
	return b.quote(method+" "+address.Host+address.EscapedPath(), 120)
}

// signatureOf names a request by its endpoint and the page's code that made it. aside is set for
// one that watch.js knows to be no part of an action.
func signatureOf(endpoint string, e network.EventRequestWillBeSent) (signature string, aside, isBeacon bool) {
	signature = endpoint
	if e.Initiator == nil || e.Initiator.Stack == nil {
		return signature, false, false
	}
	for _, call := range e.Initiator.Stack.CallFrames {
		aside = aside || call.FunctionName == asideFunction
		isBeacon = isBeacon || call.FunctionName == beaconFunction
		if call.URL != "" { // Our own scripts have no address.
			signature += fmt.Sprintf(" %d:%d", call.LineNumber, call.ColumnNumber)
		}
	}
	return signature, aside, isBeacon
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
	readings := spellingsOf(b.options.Secrets.Redact(body))
	return slices.ContainsFunc(b.submits.typed, func(text string) bool {
		return slices.ContainsFunc(readings, func(reading string) bool { return strings.Contains(reading, text) })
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
