package traffic

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Class is what a request is to the action in hand.
type Class int

// The classes. The last two are the action's work, and need a permit where one is asked for.
const (
	// Lookup only reads.
	Lookup Class = iota
	Telemetry
	// Background is a write that a page makes by itself.
	Background
	// Beacon may write, but no page waits to hear how it fared.
	Beacon
	Submit
)

func (c Class) isWork() bool { return c >= Beacon }

// Payload is what a request holds of the things that were entered.
type Payload int

// Data outranks Typed.
const (
	Nothing Payload = iota
	// Typed is a text that an action typed.
	Typed
	// Data is a text or a file of the user's own data.
	Data
)

// Request is all that decides the Class of one.
type Request struct {
	Method string
	URL    *url.URL
	Type   network.ResourceType
	// IsSameSite means that it goes to the site of its frame, of its tab or of the tab's opener.
	IsSameSite, IsAd bool
	// IsRedirect is set for a later hop, whose first has been judged.
	IsRedirect bool
	// SendsForm is set for the address of a GET form that the action sent.
	SendsForm bool
	Carries   Payload
	Purpose   Purpose
	// IsRoutine is set if the script that made it also runs without any action, and IsBeacon if that
	// does not wait for the answer. Both are unset until the page has said.
	IsRoutine, IsBeacon bool
}

// Action is the last one that could submit something, as a request finds it.
type Action struct {
	// Lasts is set until some time after it has settled, and IsLabelled if its decider said that it submits.
	Lasts, IsLabelled bool
	// IsPast is set once it has sent a write with a permit, or left its document.
	IsPast bool
}

var (
	telemetry = regexp.MustCompile(`(?i)\b(analytics|telemetry|beacons?|sentry|rum)\b|` +
		`/(collect|tracking|metrics|ping|heartbeat|pixel|envelope)/?$`)
	// On the page's own site, these may well be what a form is for.
	foreignTelemetry = regexp.MustCompile(`(?i)/(track|stats|events?|logs?)/?$`)
)

// Classify says what a request is.
func Classify(r Request, a Action) Class {
	isDocument, carries := r.Type == network.ResourceTypeDocument, r.Carries != Nothing
	isWanted := a.Lasts && (r.IsSameSite || carries || a.IsLabelled)
	switch {
	case page.OnlyReads(r.Method):
		// What follows a submit, such as a search for the new record, is no second one.
		isFirst := (a.IsLabelled || isDocument) && !a.IsPast && r.Carries == Data && !r.tracks()
		if a.Lasts && !r.IsRedirect && (isFirst || (a.IsLabelled && r.SendsForm)) {
			return Submit
		}
		return Lookup
	case r.IsRedirect:
		return Background
	case r.Purpose == Query:
		return Lookup
	case !carries && !a.IsLabelled && (r.Purpose == Aside || r.Type == network.ResourceTypeWebSocket):
		return Background
	case isDocument && (isWanted || r.Carries == Data):
		return Submit
	case r.Carries == Data && (r.IsSameSite || !r.tracks()), a.Lasts && r.IsSameSite && carries:
	case r.tracks():
		return Telemetry
	case !isWanted || r.IsRoutine:
		return Background
	}
	if r.Type == network.ResourceTypePing || (r.IsBeacon && (!r.IsSameSite || !carries)) {
		return Beacon
	}
	return Submit
}

// tracks goes by the address. No tracker puts, patches or deletes.
func (r Request) tracks() bool {
	isNamed := telemetry.MatchString(r.URL.Hostname()+r.URL.Path) || (!r.IsSameSite && foreignTelemetry.MatchString(r.URL.Path))
	return r.IsAd || (isNamed && (r.Method == http.MethodPost || page.OnlyReads(r.Method)))
}

// Answer is what came back for a write. The zero value is nothing so far.
type Answer struct {
	Status int
	// Denial is set if its body has said no all the same.
	Denial Denial
	// Redirect is where it led, if it was one.
	Redirect string
	// Loss is why none will come, and Cause the network's error.
	Loss  Loss
	Cause string
}

// Loss is a reason why a write has no answer.
type Loss int

const (
	networkError Loss = iota + 1
	timedOut
	// givenUp was cancelled by its page, and withheld never left.
	givenUp
	withheld
	// needless was cancelled for a newer request or another page, or stopped by a dry run.
	needless
)

// Outcome is how a write ended.
type Outcome int

// The outcomes.
const (
	Pending Outcome = iota
	Accepted
	// Invalid means that the site turned down what was entered, and Refused that it did not take the
	// request for another reason. Both are rejections: the site has stored nothing.
	Invalid
	Refused
	// Failed may have been stored or not.
	Failed
	// Abandoned has no answer, and nobody misses that.
	Abandoned
)

// IsRejection reports whether the site plainly said no.
func (o Outcome) IsRejection() bool { return o == Invalid || o == Refused }

var invalidInput = []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity}

// Judge says how a write ended.
func Judge(a Answer) Outcome {
	switch {
	case a.Loss == needless:
		return Abandoned
	case a.Loss != 0, a.Status >= http.StatusInternalServerError, a.Status == http.StatusRequestTimeout, a.Denial == troubled:
		return Failed
	case slices.Contains(invalidInput, a.Status), a.Denial == denied:
		return Invalid
	case a.Status >= http.StatusBadRequest:
		return Refused
	case a.Status != 0:
		return Accepted
	}
	return Pending
}

// String completes a sentence that begins with the write's name.
func (a Answer) String() string {
	switch {
	case a.Denial != 0:
		return "was answered with an error"
	case a.Status != 0:
		return fmt.Sprintf("answered %d", a.Status)
	case a.Loss == networkError:
		return "failed (" + a.Cause + ")"
	case a.Loss == givenUp:
		return "was given up before its answer came"
	case a.Loss == withheld:
		return "was not sent"
	}
	return "got no answer"
}
