package traffic

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

const textFrame = 1

var (
	// socketIO matches what stands before the JSON of an event or an acknowledgement, and finds its number.
	socketIO  = regexp.MustCompile(`^4[234](?:/[^,]*,)?(\d*)([\[{])`)
	heartbeat = regexp.MustCompile(`(?i)^(\d{0,2}|ping|pong|\{"\w+": ?"(ping|pong|heartbeat|ka)"[^{}]{0,40}\})$`)
	// pairKeys hold the number by which an answer names its question.
	pairKeys = []string{"requestid", "invocationid", "replyto", "ref", "id"}
)

// message is a text that went over a socket, without its protocol's framing.
type message struct {
	// pair is shared by a question and its answer, and event is its name. Either may be empty.
	pair, event string
	body        []byte
}

func messageOf(frame []byte) message {
	m := message{body: []byte(strings.TrimSuffix(string(frame), "\x1e"))} // SignalR ends each one so.
	found := socketIO.FindSubmatchIndex(m.body)
	if found != nil {
		m.pair, m.body = string(m.body[found[2]:found[3]]), m.body[found[4]:]
	}
	list := listIn(m.body)
	isText := func(i int) bool { return list[i][0] == '"' }
	switch {
	case found == nil && len(list) == 5 && isText(2) && isText(3): // Phoenix
		m.pair, m.event, m.body = strings.TrimSuffix(textOf(list[1]), "null"), textOf(list[3]), list[4]
	case len(list) > 0 && (found != nil || isText(0)):
		if isText(0) {
			m.event = textOf(list[0])
		}
		if i := slices.IndexFunc(list, func(item json.RawMessage) bool { return item[0] == '{' }); i >= 0 {
			m.body = list[i]
		}
	default:
		o := objectIn(m.body)
		for _, key := range pairKeys {
			m.pair = cmp.Or(m.pair, strings.TrimSuffix(textOf(o[key]), "null"))
		}
		m.event = textOf(o["type"])
	}
	return m
}

// answerTo says what a message means for a write over its socket. One that is not final may be
// other news, which a refusal can still follow.
func (m message) answerTo(sent content, pair string) (a Answer, isFinal bool) {
	if pair != "" && m.pair != "" && m.pair != pair {
		return Answer{}, false
	}
	isPaired, body, o := pair != "" && m.pair == pair, m.body, objectIn(m.body)
	if isPaired && textOf(o["id"]) == pair {
		delete(o, "id") // It is no record's.
		body, _ = json.Marshal(o)
	}
	a = Answer{Status: http.StatusOK, Denial: denialIn(body, sent)}
	if saysError.MatchString(m.event) {
		a.Denial = cmp.Or(a.Denial, denied)
	}
	isFinal = isPaired || a.Denial != 0 || o.saysYes()
	if !isFinal && (pair != "" || heartbeat.Match(m.body)) {
		return Answer{}, false
	}
	return a, isFinal
}

// exchange is the part of a Write that went over a socket.
type exchange struct {
	socket network.RequestID
	pair   string
	// heedsUntil is when a message ceases to be taken for its answer.
	heedsUntil time.Time
	// answered is when the first came, by the page's clock.
	answered cdp.MonotonicTime
}

func (s *Writes) followSockets(a page.Attachment) {
	addresses := map[network.RequestID]string{}
	page.On(s.window, a.Session, network.WebSocketCreated, func(e network.EventWebSocketCreated) { addresses[e.RequestID] = e.URL })
	page.On(s.window, a.Session, network.WebSocketClosed, func(e network.EventWebSocketClosed) { delete(addresses, e.RequestID) })
	page.On(s.window, a.Session, network.WebSocketFrameSent, func(e network.EventWebSocketFrameSent) {
		if e.Response.Opcode == textFrame && (s.actionLasts() || len(s.owed.open) > 0) && (s.action.labelled || len(s.typed)+len(s.data) > 0) {
			s.sentOver(a.Tab, e.RequestID, addresses[e.RequestID], e.Response.PayloadData)
		}
	})
	page.On(s.window, a.Session, network.WebSocketFrameReceived, func(e network.EventWebSocketFrameReceived) {
		heeds := func(w *Write) bool { return w.socket == e.RequestID && time.Now().Before(w.heedsUntil) }
		if frame := e.Response; frame.Opcode == textFrame && len(frame.PayloadData) <= longestAnswer && slices.ContainsFunc(s.writes, heeds) {
			before, done := s.heard, make(chan struct{})
			s.heard = done
			go s.hear(slices.DeleteFunc(slices.Clone(s.writes), func(w *Write) bool { return !heeds(w) }), frame.PayloadData, e.Timestamp, before, done)
		}
	})
}

// sentOver begins the record of a message. A socket need not answer, so silence is no failure, and
// is waited out only once for each call.
func (s *Writes) sentOver(t *page.Tab, socket network.RequestID, address string, frame []byte) {
	if heartbeat.Match(frame) {
		return
	}
	request := &network.Request{Method: http.MethodPost, URL: address, PostDataEntries: []*network.PostDataEntry{{Bytes: frame}}}
	w := s.add(t, "", t.MainFrameID(), network.ResourceTypeWebSocket, request)
	if w == nil {
		return
	}
	w.name, w.isTraced, w.action.Lasts = "WS"+strings.TrimPrefix(w.name, http.MethodPost), true, true
	w.exchange = exchange{socket: socket, heedsUntil: time.Now().Add(s.window.Limits.Answer)}
	s.receipt.sent = append(s.receipt.sent[max(0, len(s.receipt.sent)-mostWrites):], w)
	limit := s.window.Limits.Body
	go func() {
		_ = s.window.Await(s.window.Life(), w.isScanned)
		if page.Read(s.window, func() bool { return w.class() == Submit && !s.silent.Get(w.endpoint) }) {
			ctx, cancel := s.window.Within(s.window.Life(), limit)
			defer cancel()
			_ = s.window.Await(ctx, func() bool { return w.outcome() != Pending })
		}
		s.window.Update(func() {
			s.silent.Put(w.endpoint, w.outcome() == Pending)
			w.end(Answer{Status: http.StatusOK})
			s.review()
		})
	}()
}

// hear gives a message to the write that it answers. Messages are heard in their order, off the lock.
func (s *Writes) hear(open []*Write, frame []byte, came cdp.MonotonicTime, before <-chan struct{}, done chan<- struct{}) {
	defer close(done)
	if before != nil {
		<-before
	}
	m := messageOf(frame)
	// Without a number, an answer is to the latest action's first message that has none.
	slices.SortStableFunc(open, func(a, b *Write) int { return b.turn - a.turn })
	for _, w := range open {
		_ = s.window.Await(s.window.Life(), w.isScanned)
		var sent content
		var pair string
		var heeds bool
		s.window.Update(func() { sent, pair, heeds = w.content, w.pair, !w.heedsUntil.IsZero() && w.class() == Submit })
		a, isFinal := m.answerTo(sent, pair)
		if !heeds || a.Status == 0 {
			continue
		}
		s.window.Update(func() {
			w.first, w.last, w.answered = a, a, cmp.Or(w.answered, came)
			if isFinal {
				w.heedsUntil = time.Time{}
			}
			s.review()
		})
		if isFinal {
			return
		}
	}
}
