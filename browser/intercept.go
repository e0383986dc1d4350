package browser

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// loginDialog is our own kind of dialog. Chrome's prompt for HTTP authentication cannot be
// answered through DevTools, so the request is held before that shows.
const loginDialog page.DialogType = "login"

var passwordChallenge = regexp.MustCompile(`(?im)^\s*(basic|digest)\b`)

// challenge is a request that waits for a user name and a password.
type challenge struct {
	session devtools.Session
	request fetch.RequestID
}

// checksRequests reports whether the host rules fall to interception, for lack of a gate.
func (b *Browser) checksRequests() bool { return b.chrome.Attached && b.options.Hosts.Restricts() }

// intercept holds a session's requests for a look. Chrome reports a login challenge only for those,
// and each costs a round trip, so they are the documents alone unless more is needed. In our own
// Chrome the session is the browser's, which also sees a popup's first request.
func (b *Browser) intercept(s devtools.Session, everything bool) devtools.Pending[empty] {
	on(b, s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		if host := hostOf(e.Request.URL); b.checksRequests() && strings.HasPrefix(e.Request.URL, "http") {
			if err := b.options.Hosts.CheckNavigation(e.Request.URL); err != nil {
				b.unreachedLocked(host, err)
				devtools.Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
				return
			}
		}
		devtools.Send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	})
	on(b, s, fetch.AuthRequired, func(e fetch.EventAuthRequired) { b.challenged(s, e) })
	pattern := &fetch.RequestPattern{URLPattern: "*", ResourceType: network.ResourceTypeDocument}
	if everything {
		pattern.ResourceType = ""
	}
	return devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{pattern}, HandleAuthRequests: new(true)})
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

// watchForChallenge notices a challenge to a request that was not held. That request waits on
// Chrome's own prompt, so it is stopped, and from then on every request is held.
func (b *Browser) watchForChallenge(t *tab, s devtools.Session, e network.EventResponseReceivedExtraInfo) {
	if e.StatusCode != http.StatusUnauthorized || b.holdsEverything || b.checksRequests() || t.requests.isDocument(e.RequestID) {
		return
	}
	for name, value := range e.Headers {
		if !strings.EqualFold(name, "WWW-Authenticate") || !passwordChallenge.MatchString(fmt.Sprint(value)) {
			continue
		}
		b.holdsEverything = true
		if !b.chrome.Attached {
			s = b.root
		}
		b.intercept(s, true)
		b.stopLoadingLocked(t)
		b.notifyLocked("A request of the page needs a login (HTTP authentication), and was stopped. Repeat the action, or reload, to be asked for it.")
	}
}
