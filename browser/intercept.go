package browser

import (
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// loginDialog is our own kind of dialog. Chrome's prompt for HTTP authentication cannot be
// answered through DevTools, so the request is held before that shows.
const loginDialog page.DialogType = "login"

// challenge is a request that waits for a user name and a password.
type challenge struct {
	session devtools.Session
	request fetch.RequestID
}

// checksRequests reports whether the host rules fall to interception, for lack of a gate.
func (b *Browser) checksRequests() bool { return b.chrome.Attached && b.options.Hosts.Restricts() }

// coverage is which requests are held for a look. A login challenge to any other request causes no
// event at all. Each costs a round trip, so a page's many images and scripts go free if they can.
type coverage int

// Each includes those before it.
const (
	noRequests coverage = iota
	pageRequests
	dataRequests
	writeRequests
	allRequests
)

func (c coverage) enable(s devtools.Session) devtools.Pending[empty] {
	patterns := []*fetch.RequestPattern{
		{ResourceType: network.ResourceTypeDocument}, {ResourceType: network.ResourceTypeXHR}, {ResourceType: network.ResourceTypeFetch},
	}
	switch c {
	case pageRequests:
		return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns[:1]})
	case writeRequests:
		patterns = append(patterns, &fetch.RequestPattern{ResourceType: network.ResourceTypePing}, &fetch.RequestPattern{URLPattern: `*\?*`})
	case allRequests:
		patterns = []*fetch.RequestPattern{{URLPattern: "*"}}
	}
	return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}

// intercept holds the requests of a tab, frame or worker of a running Chrome. In our own Chrome the
// browser's session holds them all, and so also sees a popup's first.
func (b *Browser) intercept(s devtools.Session) {
	on(b, s, fetch.RequestPaused, func(e fetch.EventRequestPaused) { b.requestPaused(s, e) })
	on(b, s, fetch.AuthRequired, func(e fetch.EventAuthRequired) { b.challenged(s, e) })
	if b.checksRequests() {
		b.cutPrivateSockets(s)
	}
	b.choosePatterns(s)
}

func (b *Browser) requestPaused(s devtools.Session, e fetch.EventRequestPaused) {
	if e.ResponseStatusCode != 0 || e.ResponseErrorReason != "" {
		b.answeredLocked(e)
		devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	// In a running Chrome, the browser's session has the pages of our tabs, and theirs the rest.
	isPage := e.ResourceType == network.ResourceTypeDocument && b.tabWithID(target.ID(e.FrameID)) != nil
	isShared := b.chrome.Attached && s == b.root
	if host := hostOf(e.Request.URL); b.checksRequests() && (!isShared || isPage) && strings.HasPrefix(e.Request.URL, "http") {
		if err := b.options.Hosts.CheckNavigation(e.Request.URL); err != nil {
			b.unreachedLocked(host, err)
			devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
			return
		}
	}
	if (b.chrome.Attached && isShared != isPage) || !b.detainLocked(s, e) {
		devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	}
}

// choosePatterns tells Chrome which of a session's requests to hold.
func (b *Browser) choosePatterns(s devtools.Session) devtools.Pending[empty] {
	need := dataRequests
	switch {
	case b.chrome.Attached && s == b.root: // It also sees the person's own tabs.
		need = pageRequests
	case b.checksRequests(), b.checkpoint.blocks:
		need = allRequests
	case b.checkpoint.isManned:
		need = writeRequests
	}
	if s == b.root {
		return b.chrome.cover(b, need)
	}
	return need.enable(s)
}

// manCheckpointLocked widens interception to every kind of write. Only the browser's session sees
// a form that is sent to a new tab, so a running Chrome needs that one too.
func (b *Browser) manCheckpointLocked() {
	b.checkpoint.isManned = true
	if b.choosePatterns(b.root); !b.chrome.Attached {
		return
	}
	for _, t := range b.tabs {
		b.choosePatterns(t.session)
		for inner := range t.parents {
			b.choosePatterns(inner)
		}
	}
}

// cutPrivateSockets keeps a session's WebSockets from local and private hosts. Neither interception
// nor Network.setBlockedURLs sees a socket, but Chrome can pretend to be offline for one.
func (b *Browser) cutPrivateSockets(s devtools.Session) {
	on(b, s, network.WebSocketCreated, func(e network.EventWebSocketCreated) {
		if err := b.options.Hosts.CheckNavigation("http" + strings.TrimPrefix(e.URL, "ws")); err != nil {
			b.unreachedLocked(hostOf(e.URL), err)
		}
	})
	rule := func(host string, offline bool) *network.Conditions {
		return &network.Conditions{URLPattern: "ws{s}?://" + host + ":*/*", Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}
	}
	// A pattern cannot name a range of addresses, so only names pass: they end in a letter.
	rules := []*network.Conditions{rule("{*.}?localhost", true)}
	for letter := 'a'; letter <= 'z'; letter++ {
		rules = append(rules, rule("*"+string(letter), false))
	}
	rules = append(rules, rule("*", true))
	devtools.Send(s, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: rules})
}

func (b *Browser) challenged(s devtools.Session, e fetch.EventAuthRequired) {
	c, t := challenge{session: s, request: e.RequestID}, b.tabShowing(e.FrameID)
	if t == nil {
		t = b.current // A frame is unknown until its first document has come.
	}
	origin := e.AuthChallenge.Origin
	switch {
	case t.dialog == nil:
		b.openDialogLocked(t, &dialog{kind: loginDialog, origin: origin, message: e.AuthChallenge.Realm, challenges: []challenge{c}})
	case t.dialog.kind == loginDialog && t.dialog.origin == origin:
		t.dialog.challenges = append(t.dialog.challenges, c)
	default:
		c.answer(false, "")
	}
}

func (c challenge) answer(accept bool, credentials string) {
	response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if accept {
		response.Response = "ProvideCredentials"
		response.Username, response.Password, _ = strings.Cut(credentials, ":")
	}
	devtools.Send(c.session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: c.request, AuthChallengeResponse: response})
}
