package traffic

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/network"
)

// requestOf reads a method, an address and some traits. The page is on shop.test.
func requestOf(t *testing.T, words string) Request {
	fields := strings.Fields(words)
	address, err := url.Parse("https://shop.test")
	if err == nil {
		address, err = address.Parse(fields[1])
	}
	if err != nil {
		t.Fatal(err)
	}
	has := func(trait string) bool { return slices.Contains(fields, trait) }
	r := Request{
		Method: fields[0], URL: address, Type: network.ResourceTypeFetch, IsSameSite: address.Host == "shop.test",
		IsAd: has("ad"), IsRedirect: has("redirect"), SendsForm: has("form"), IsRoutine: has("routine"), IsBeacon: has("keepalive"),
	}
	for _, kind := range []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypePing} {
		if has(string(kind)) {
			r.Type = kind
		}
	}
	if has("typed") {
		r.Carries = Typed
	} else if has("data") {
		r.Carries = Data
	}
	return r
}

func TestClassify(t *testing.T) {
	none, plain, labelled, past := Action{}, Action{Lasts: true}, Action{Lasts: true, IsLabelled: true}, Action{Lasts: true, IsLabelled: true, IsPast: true}
	for _, c := range []struct {
		request string
		action  Action
		want    Class
	}{
		{"POST /orders", plain, Submit},
		{"POST /orders", none, Background},
		{"POST /orders routine", labelled, Background},
		{"POST /orders routine typed", plain, Submit},
		{"POST /orders routine typed", none, Background},
		{"POST /draft routine data", none, Submit},
		{"POST /orders redirect data", labelled, Background},
		{"POST /logs", labelled, Submit},
		{"POST /metrics", labelled, Telemetry},
		{"POST /metrics typed", plain, Submit},
		{"PUT /tracking", plain, Submit},
		{"POST //pay.test/pay", plain, Background},
		{"POST //pay.test/pay", labelled, Submit},
		{"POST //pay.test/pay typed", plain, Submit},
		{"POST //pay.test/pay data", none, Submit},
		{"POST //other.test/logs data", labelled, Telemetry},
		{"POST //other.test/bid ad", labelled, Telemetry},
		{"POST /orders keepalive", labelled, Beacon},
		{"POST /orders keepalive typed", plain, Submit},
		{"POST //pay.test/pay keepalive data", labelled, Beacon},
		{"POST /orders Ping data", labelled, Beacon},
		{"POST /orders Document routine", plain, Submit},
		{"POST /orders Document", none, Background},
		{"POST /orders Document data", none, Submit},
		{"POST //sso.test/in Document", plain, Background},
		{"GET /picture", labelled, Lookup},
		{"GET /search Document form", labelled, Submit},
		{"GET /search Document form", plain, Lookup},
		{"GET /add Document data", plain, Submit},
		{"GET /add data", labelled, Submit},
		{"GET /add typed", labelled, Lookup},
		{"GET /suggest data", plain, Lookup},
		{"GET /list data", past, Lookup},
		{"GET /list data redirect", labelled, Lookup},
		{"GET //other.test/collect data", labelled, Lookup},
	} {
		if got := Classify(requestOf(t, c.request), c.action); got != c.want {
			t.Errorf("%s during %+v is of class %d, want %d", c.request, c.action, got, c.want)
		}
	}
}

func TestJudge(t *testing.T) {
	for want, answers := range map[Outcome][]Answer{
		Pending:   {{}},
		Accepted:  {{Status: 200}, {Status: 204}, {Status: 303, Redirect: "/done"}},
		Invalid:   {{Status: 400}, {Status: 401}, {Status: 403}, {Status: 409}, {Status: 422}, {Status: 200, Denial: denied}},
		Refused:   {{Status: 404}, {Status: 413}, {Status: 429}},
		Failed:    {{Status: 408}, {Status: 500}, {Status: 503}, {Status: 200, Denial: troubled}, {Loss: networkError}, {Loss: timedOut}, {Loss: givenUp}, {Loss: withheld}},
		Abandoned: {{Loss: needless}},
	} {
		for _, a := range answers {
			if got := Judge(a); got != want {
				t.Errorf("Judge(%#v) = %d, want %d", a, got, want)
			}
		}
	}
}

func TestWhatARequestCarries(t *testing.T) {
	e := entered{typed: []string{"King & Sons\nLondon", "mug"}, data: []Datum{{Text: "555-123-4567"}, {Text: "Al"}, {Text: "SO-7"}, {Text: "Globex", IsChoice: true}}}
	for _, c := range []struct {
		request, body string
		want          Payload
	}{
		{"POST /a", `{"to":"King \u0026 Sons\nLondon"}`, Typed},
		{"POST /a", "q=mug&n=1", Typed},
		{"POST /a", "q=smuggle&who=Also&firm=Globex", Nothing},
		{"POST /a", "q=mug&tel=%28555%29+123+4567", Data},
		{"POST /a", `{"name":"Al"}`, Data},
		{"GET /a?name=Al", "", Data},
		{"DELETE /orders/SO-7", "", Data},
		{"GET /orders/SO-7 Document", "", Nothing},
	} {
		if got, _ := e.carriedIn(requestOf(t, c.request), c.body, c.body != ""); got != c.want {
			t.Errorf("%s with %q carries %d, want %d", c.request, c.body, got, c.want)
		}
	}
	hidden := requestOf(t, "POST /a")
	data, _ := e.carriedIn(hidden, "", true)
	if typed, _ := (entered{typed: e.typed}).carriedIn(hidden, "", true); data != Data || typed != Nothing {
		t.Error("a body that Chrome does not show may hold data, and says nothing of typed text")
	}
}

func TestManyWritesPushOutNoneThatStillMatters(t *testing.T) {
	submit := func(w Write) *Write {
		w.request, w.action = requestOf(t, "POST /orders"), Action{Lasts: true}
		return &w
	}
	kept := []*Write{{request: requestOf(t, "POST /draft"), isHeld: true}, submit(Write{}), submit(Write{standing: failedSubmit})}
	s := Writes{writes: slices.Clone(kept)}
	for range 3000 {
		s.makeRoom()
		s.writes = append(s.writes, submit(Write{standing: failedSubmit, content: content{endpoint: "again and again"}}))
	}
	if len(s.writes) > mostWrites || !slices.Equal(s.writes[:len(kept)], kept) {
		t.Errorf("%d writes are kept, beginning with %+v", len(s.writes), s.writes[:len(kept)])
	}
}
