package traffic

import (
	"encoding/json"
	"errors"
	"os"
	"testing"
)

func TestWhatAnAnswersBodyDenies(t *testing.T) {
	// An exported test is held to the same cases.
	var cases []struct {
		Denial       Denial
		Sent, Answer string
	}
	data, err := os.ReadFile("testdata/denials.json")
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if got := denialIn([]byte(c.Answer), contentOf(requestOf(t, "POST /a"), message{body: []byte(c.Sent)})); got != c.Denial {
			t.Errorf("%s in answer to %q is %d, want %d", c.Answer, c.Sent, got, c.Denial)
		}
	}
}

func TestWhatAMessageMeansForAWriteOverItsSocket(t *testing.T) {
	for _, c := range []struct {
		sent, heard string
		want        Outcome
	}{
		{`Ada`, `{"status":"error"}`, Invalid},
		{`Ada`, `{"type":"error","text":"no"}`, Invalid},
		{`Ada`, `saved`, Accepted},
		{`Ada`, `{"type":"ping"}`, Pending},
		{`{"id":4,"name":"Ada"}`, `{"id":4,"name":"Ada","error":"taken"}`, Invalid},
		{`{"id":4,"name":"Ada"}`, `{"id":3,"error":"taken"}`, Pending},
		{`{"id":4,"name":"Ada"}`, `{"online":12}`, Pending},
		{`{"id":4,"name":"Ada"}`, `{"id":4,"error":null}`, Accepted},
		{`4212["save",{"name":"Ada"}]`, `4312[{"ok":false}]`, Invalid},
		{`42/crm,7["save","Ada"]`, `43/crm,7[null,{"id":1}]`, Accepted},
		{`4212["save","Ada"]`, `4311[{"ok":false}]`, Pending},
		{`42["save","Ada"]`, `42["save:error","taken"]`, Invalid},
		{`42["save","Ada"]`, `2`, Pending},
		{`["4","9","lv:1","event",{"name":"Ada"}]`, `["4","9","lv:1","phx_reply",{"status":"error","response":{}}]`, Invalid},
		{"{\"type\":1,\"invocationId\":\"2\"}\x1e", "{\"type\":3,\"invocationId\":\"2\",\"error\":\"no\"}\x1e", Invalid},
	} {
		sent := messageOf([]byte(c.sent))
		if a, _ := messageOf([]byte(c.heard)).answerTo(contentOf(requestOf(t, "POST /ws"), sent), sent.pair); Judge(a) != c.want {
			t.Errorf("%s after %s: %d, want %d", c.heard, c.sent, Judge(a), c.want)
		}
	}
}
