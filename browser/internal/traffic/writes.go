package traffic

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	mostWrites = 200
	mostTyped  = 50
)

// Writes is the one tracker of what actions write to sites. It tells a success that a page shows
// from a real one, and can hold each write for a permit.
type Writes struct {
	// Sent is published, under the lock, when an action has sent its tab's form.
	Sent page.Topic[SentForm]

	window *page.Window
	action currentAction
	// typed holds the latest texts of actions, and data all of the user's since Reset.
	typed    []string
	data     []Datum
	hasFiles bool
	// entries counts the actions that entered a value.
	entries int
	owed    debts
	// routine holds the endpoints and call sites of the writes that pages make by themselves.
	routine page.Recent[string, bool]
	// silent holds the calls over sockets that got no answer, and heard ends once the last message has been.
	silent page.Recent[string, bool]
	heard  chan struct{}
	// writes are the latest, the oldest first.
	writes []*Write
	interceptor
}

// SentForm is the form of a tab that was sent, or that an action said it would send.
type SentForm struct {
	Tab *page.Tab
	// Wrote is set if a write is known to have left.
	Wrote bool
}

// Datum is one of a user's values, and the origin that it was given to.
type Datum struct {
	Text, Origin string
	// IsChoice is set for the label of an option, which a request need not hold.
	IsChoice bool
}

// currentAction is the last action that could submit something.
type currentAction struct {
	turn            int
	begun, labelled bool
	settled         time.Time
	// loaders are the documents that it opened. What they send on loading is their own affair.
	loaders []cdp.LoaderID
	// form is the address of a GET form that it sent.
	form string
	// tab is where it began, in the document that documents counts.
	tab       *page.Tab
	documents int
	// enters is set if it only puts a value into a field.
	enters bool
	// wrote is set once it has made a submit, permitted once one has been let go, and stopped once one has not.
	wrote, permitted, stopped bool
	// refused is set if it was not performed, and published once its form counts as sent.
	refused, published bool
}

func newWrites(w *page.Window, least page.Coverage) *Writes {
	s := &Writes{window: w, interceptor: interceptor{least: least}}
	w.Attached.Subscribe(s.follow)
	w.Left.Subscribe(s.left)
	w.AddBusySource(func() bool { return slices.ContainsFunc(s.writes, func(w *Write) bool { return !w.isScanned() }) })
	return s
}

func (s *Writes) actionLasts() bool {
	return s.action.begun && (s.action.settled.IsZero() || time.Since(s.action.settled) < s.window.Limits.LateWrite)
}

// BeginAction makes what pages write from now on the work of that action.
func (s *Writes) BeginAction(a action.Action) {
	s.window.Update(func() {
		s.publishSent()
		if action.Has(a, action.Looks|action.Waits) {
			return
		}
		t := s.window.CurrentLocked()
		typing, _ := a.(action.Type)
		labelled := action.HasEffect(a) || (action.Has(a, action.AnswersDialog) && s.action.labelled)
		turn := s.action.turn // What follows the answer to a dialog is the work of the press that opened it.
		if !action.Has(a, action.AnswersDialog) {
			turn = s.window.NextTurnLocked()
		}
		s.action = currentAction{
			turn: turn, begun: !action.Has(a, action.Navigates|action.Pointing), labelled: labelled,
			enters: action.Has(a, action.Enters) && !labelled && !typing.Enter, tab: t, documents: t.StateLocked().Documents,
		}
		text, kind := action.TextOf(a)
		if kind == action.TypedText && len(text) >= shortestText {
			s.typed = append(s.typed[max(0, len(s.typed)-mostTyped):], text)
		} else {
			text = ""
		}
		if action.Has(a, action.Enters) {
			s.entries++
		}
		if s.action.begun {
			s.owed.note(debt{turn: s.action.turn, text: text, isEntry: action.Has(a, action.Enters), isSubmit: labelled})
		}
		_, uploads := a.(action.Upload)
		s.hasFiles = s.hasFiles || uploads
	})
}

// EndAction says whether the action was refused.
func (s *Writes) EndAction(refused bool) { s.window.Update(func() { s.action.refused = refused }) }

// ActionSettled says that the page has done with the action.
func (s *Writes) ActionSettled() {
	s.window.Update(func() {
		if s.action.settled.IsZero() {
			s.action.settled = time.Now()
		}
		s.publishSent()
	})
}

func (s *Writes) publishSent() {
	a := &s.action
	wrote := a.permitted || (a.wrote && !a.stopped)
	hasSent := wrote || (a.labelled && !a.refused && !a.stopped)
	if hasSent && !a.enters && !a.published && !s.window.CurrentLocked().StateLocked().HasDialog {
		a.published = true
		s.Sent.Publish(SentForm{a.tab, wrote})
	}
}

// AddData makes a write that holds the value the work of an action, whenever it comes.
func (s *Writes) AddData(t *page.Tab, d Datum) {
	s.window.Update(func() { s.data = append(s.data, d) })
	s.MuteSockets(t)
}

// Reset forgets what has been entered and written. From now on each write that is an action's work is
// held until the permit has decided, if there is one.
func (s *Writes) Reset(permit Permit) {
	s.Excuse(func(Outcome) bool { return true })
	s.window.Update(func() {
		for _, w := range s.writes {
			w.carried = nil // The next row may have the same values.
		}
		s.action, s.typed, s.data, s.receipt, s.permit = currentAction{}, nil, nil, receipt{}, permit
		s.owed, s.hasFiles = debts{}, false
		s.cover()
	})
}

// Excuse stops holding the submits with some outcomes against the run. What was taken in part has Failed.
func (s *Writes) Excuse(which func(Outcome) bool) {
	s.window.Update(func() {
		for _, w := range s.writes {
			outcome := w.outcome()
			if w.standing == failedPart {
				outcome = Failed
			}
			w.isExcused = w.isExcused || which(outcome)
		}
	})
}

// FailedSubmit describes a submit whose own request failed and was not put right later, or
// returns "". It first waits for those that are delayed or on their way: one that gets no answer has failed.
func (s *Writes) FailedSubmit(ctx context.Context) (failure string, err error) {
	if err := s.AwaitDelayed(ctx); err != nil {
		return "", err
	}
	return page.Read(s.window, func() string {
		for _, w := range slices.Backward(s.writes) {
			if !w.isExcused && w.standingAmong(s.writes).counts() {
				return w.name + " " + w.last.String()
			}
		}
		return ""
	}), nil
}

func (s *Writes) follow(a page.Attachment) {
	if a.IsWorker {
		devtools.Send(a.Session, network.Enable, page.NetworkReports)
	}
	page.On(s.window, a.Session, cdppage.FrameRequestedNavigation, func(e cdppage.EventFrameRequestedNavigation) {
		if e.Reason == cdppage.ClientNavigationReasonFormSubmissionGet {
			s.action.form = e.URL
		}
	})
	page.On(s.window, a.Session, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) { s.announced(a, e) })
	page.On(s.window, a.Session, network.ResponseReceived, func(e network.EventResponseReceived) {
		if w := s.withID(e.RequestID); w != nil {
			w.end(Answer{Status: int(e.Response.Status)})
			s.review()
		}
	})
	page.On(s.window, a.Session, network.LoadingFailed, s.failed)
	s.followAnswers(a.Session)
	s.followSockets(a)
}

func (s *Writes) withID(id network.RequestID) *Write {
	if i := slices.IndexFunc(s.writes, func(w *Write) bool { return w.id == id }); i >= 0 && id != "" {
		return s.writes[i]
	}
	return nil
}

func (s *Writes) sendsForm(kind network.ResourceType, r *network.Request) bool {
	return kind == network.ResourceTypeDocument && strings.HasPrefix(s.action.form, r.URL)
}

var writingTypes = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypePing}

func (s *Writes) announced(a page.Attachment, e network.EventRequestWillBeSent) {
	w := s.withID(e.RequestID)
	if w != nil && w.isAnnounced {
		w.host = page.HostOf(e.Request.URL) // A redirect keeps the id.
		return
	}
	if e.Type == network.ResourceTypeDocument && s.actionLasts() {
		s.action.loaders = append(s.action.loaders, e.LoaderID)
	}
	if w == nil && (s.sendsForm(e.Type, e.Request) || (!page.OnlyReads(e.Request.Method) && slices.Contains(writingTypes, e.Type))) {
		w = s.add(a.Tab, e.RequestID, e.FrameID, e.Type, e.Request)
	}
	if w != nil {
		w.announce(a, e)
		if w.isLate {
			w.action.Lasts, w.request.IsRoutine = true, false
		} else {
			w.request.IsRoutine = w.request.IsRoutine || !w.action.Lasts || slices.Contains(s.action.loaders, e.LoaderID)
		}
		s.review()
	}
}

// add begins the record of a request, unless that goes to no host.
func (s *Writes) add(t *page.Tab, id network.RequestID, frame cdp.FrameID, kind network.ResourceType, r *network.Request) *Write {
	address, err := url.Parse(r.URL)
	if err != nil || address.Host == "" {
		return nil
	}
	w := &Write{
		id: id, tab: t, frame: frame, host: address.Hostname(),
		turn: s.action.turn, entries: s.entries, isOfField: s.action.enters,
		request: Request{Method: r.Method, URL: address, Type: kind, IsAd: r.IsAdRelated, SendsForm: s.sendsForm(kind, r)},
		action:  Action{Lasts: s.actionLasts(), IsLabelled: s.action.labelled, IsPast: s.action.permitted || t.StateLocked().Documents != s.action.documents},
	}
	w.request.IsSameSite = slices.ContainsFunc(t.OriginsLocked(frame), func(origin string) bool { return siteOf(page.HostOf(origin)) == siteOf(w.host) })
	place := address.EscapedPath()
	if !w.request.IsSameSite {
		place = address.Host + place
	}
	w.name = s.window.Quote(r.Method+" "+place, 120)
	s.makeRoom()
	s.writes = append(s.writes, w)
	s.scan(w, r)
	return w
}

// makeRoom drops the oldest write that can no longer matter. Of one request that fails again and
// again, the last failure says it all.
func (s *Writes) makeRoom() {
	for i := 0; i < len(s.writes) && len(s.writes) >= mostWrites; i++ {
		w := s.writes[i]
		failsAgain := func(later *Write) bool {
			return later.standing != 0 && later.endpoint == w.endpoint && later.isOpenSubmit()
		}
		if !w.isHeld && w.isScanned() && (!w.isOpenSubmit() || (w.standing != 0 && slices.ContainsFunc(s.writes[i+1:], failsAgain))) {
			s.forget(i)
		}
	}
}

func (s *Writes) forget(i int) {
	s.writes[i].keepsStanding = s.writes[i].standing != 0
	s.writes = slices.Delete(s.writes, i, i+1)
	for _, w := range s.writes {
		if w.standing != 0 && !w.standing.counts() && !w.keepsStanding && !w.isExcused {
			w.keepsStanding = weigh(s.writes, w).counts()
		}
	}
}

// scan searches a body on a goroutine of its own, since one reader serves every Window of a Chrome.
func (s *Writes) scan(w *Write, r *network.Request) {
	w.scans++
	serial, request, entered := w.scans, w.request, entered{s.typed, s.data, s.window.Secrets, s.hasFiles}
	go func() {
		body := bodyOf(r)
		carries, carried := entered.carriedIn(request, body, r.HasPostData)
		m := message{body: []byte(body)}
		if request.Type == network.ResourceTypeWebSocket {
			m = messageOf(m.body)
		}
		content := contentOf(request, m)
		purpose := purposeOf(request, content, len(carried) > 0)
		s.window.Update(func() {
			if serial > w.scanned {
				w.scanned, w.content, w.carried, w.pair = serial, content, carried, m.pair
				w.request.Carries, w.request.Purpose = carries, purpose
			}
			s.review()
		})
	}()
}

func (s *Writes) failed(e network.EventLoadingFailed) {
	w := s.withID(e.RequestID)
	if w == nil {
		return
	}
	w.reading.finish(false)
	s.noteUnheld(w, e)
	lost := Answer{Loss: needless}
	if !e.Canceled {
		lost = Answer{Loss: networkError, Cause: s.window.Explain(w.host, e.ErrorText)}
	} else if w.action.IsLabelled && w.request.Type != network.ResourceTypeDocument && !w.tab.StateLocked().IsLoading {
		lost.Loss = givenUp
	}
	w.first, w.last = cmp.Or(w.first, lost), cmp.Or(w.last, lost)
	s.review()
}

// left ends the writes whose outcome Chrome will never tell.
func (s *Writes) left(l page.Leaving) {
	for _, w := range s.writes {
		isArrival := w.frame == l.Frame && (w.request.Type == network.ResourceTypeDocument || w.loader == l.Loader)
		switch {
		case w.tab != l.Tab:
		case w.isOverdue && w.isPlain() && w.action.IsLabelled:
			w.end(Answer{Loss: timedOut})
		case l.CutOff:
			w.end(Answer{Loss: timedOut})
		case l.Frame == "", !isArrival && (l.Frame == w.frame || l.Frame == l.Tab.MainFrameID()):
			w.end(Answer{Loss: needless})
		}
	}
	s.review()
}

// review acts on what has become known of the writes. Each one's standing rests on the others.
func (s *Writes) review() {
	for _, w := range s.writes {
		if !w.isScanned() {
			return
		}
		if w.isAnnounced && !w.isTraced {
			s.trace(w)
		}
		if !w.hasPaid && (w.isTraced || w.outcome() != Pending) {
			w.hasPaid = true
			s.owed.pay(w)
		}
	}
	for _, w := range s.writes {
		if w.outcome() != Pending && !w.isExcused {
			w.standing = w.standingAmong(s.writes)
			s.tell(w)
		}
	}
}

func (s *Writes) trace(w *Write) {
	signature := w.endpoint + w.callSite
	if w.request.IsRoutine || s.routine.Get(signature) {
		w.request.IsRoutine = true
		s.routine.Put(signature, true)
	}
	w.isTraced = true
	if w.isOpenSubmit() {
		s.action.wrote, s.action.published = true, false
	}
}

// tell keeps the events in step with a write's standing. What nobody has been told yet is taken back.
func (s *Writes) tell(w *Write) {
	events := s.window.EventsLocked()
	kind := map[Standing]event.Kind{
		followUp: event.WriteFailed, failedDraft: event.WriteFailed, failedSubmit: event.SubmitFailed, failedPart: event.SubmitFailed,
	}[w.standing]
	if kind == w.told {
		return
	}
	isShared := slices.ContainsFunc(s.writes, func(other *Write) bool {
		return other != w && other.name == w.name && other.told == w.told && !other.isExcused
	})
	if w.told != "" && !isShared && !events.Retract(w.told, w.name) && w.standing == repaired {
		events.Add(event.Event{Kind: event.SubmitAccepted, Subject: w.name})
	}
	if w.told = kind; kind == "" {
		return
	}
	failure := event.Event{Kind: kind, Subject: w.name, Status: w.last.Status}
	if failure.Status == 0 || w.last.Denial != 0 {
		failure.Status, failure.Detail = 0, w.last.String()
	}
	events.Add(failure)
}
