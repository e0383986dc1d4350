package traffic

import "testing"

func TestWhatAnAnswersBodyDenies(t *testing.T) {
	const mutation = `{"query":"mutation Add { add(name: \"x\") { id } }"}`
	for want, cases := range map[Denial][][2]string{
		denied: {
			{"", `{"ok":false}`}, {"", `{"Success":"false","id":null}`}, {"", `{"success":false,"data":{"message":"Bad nonce"}}`},
			{"", `{"status":"error"}`}, {"", `{"result":"fail"}`}, {"", `{"error":"taken"}`}, {"", `{"errors":{"name":["taken"]}}`},
			{"", `{"status":422,"message":"no"}`}, {"", `{"contact_form_id":5,"status":"mail_failed","message":"Try later"}`},
			{"", `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"bad"}}`}, {"", `{"jsonrpc":"2.0","id":1,"result":{"ok":false}}`},
			{"", `[{"error":{"json":{"message":"no"}}}]`}, {"", `{"responses":[{"status":400,"body":{"code":"x"}}]}`}, {"", "ERROR: taken"},
			{mutation, `{"data":null,"errors":[{"message":"no"}]}`}, {mutation, `{"data":{"add":null},"errors":[{"message":"no"}]}`},
			{mutation, `{"data":{"add":{"item":null,"userErrors":[{"message":"no"}]}}}`},
		},
		troubled: {
			{mutation, `{"errors":[{"message":"Internal server error"}]}`}, {"", `[{"id":1,"result":1},{"id":2,"error":{"code":1}}]`},
			{mutation, `{"data":{"a":{"id":1},"b":null},"errors":[{"message":"no"}]}`}, {"", `{"results":[{"ok":true},{"ok":false}]}`},
		},
		0: {
			{"", ``}, {"", `{}`}, {"", `[]`}, {"", `false`}, {"", `<p>error</p>`}, {"", "Error handling, saved"}, {"", `{"ok":tr`},
			{"", `{"errors":[],"error":null}`}, {"", `{"error":false}`}, {"", `{"error":0}`}, {"", `{"error":{"code":0,"message":"ok"}}`},
			{"", `{"errors":{"name":[]}}`}, {"", `{"success":true,"errors":["a warning"]}`}, {"", `{"status":200}`},
			{"", `{"id":7,"status":"failed"}`}, {"", `{"id":7,"name":"Build","status":"failed","error":"exit 1","success":false}`},
			{"", `{"name":"Build","status":"failed"}`}, {"", `{"data":{"id":7,"title":"x","status":"rejected"}}`},
			{`{"status":"failed","message":"x"}`, `{"status":"failed","message":"x"}`}, {`{"build":{"status":"failed"}}`, `{"data":{"status":"failed"}}`},
			{`{"name":"Lift","ok":false}`, `{"id":1,"name":"Lift","ok":false}`}, {"", `[{"id":1,"job":"a","status":"failed"}]`},
			{mutation, `{"data":{"add":{"id":1,"avatar":null}},"errors":[{"message":"no avatar"}]}`},
			{`{"operationName":"Add"}`, `{"data":{"add":{"id":1}},"errors":[{"message":"no avatar"}]}`},
			{mutation, `{"data":{"add":{"status":"FAILED"}}}`}, {mutation, `{"data":{"add":{"userErrors":[]}}}`}, {mutation, `{"data":{"add":null}}`},
			{"", `{"wp-auth-check":true,"server_time":1798916400}`}, {"", `{"id":5,"status":"draft","title":{"raw":"error"},"type":"post"}`},
		},
	} {
		for _, c := range cases {
			if got := denialIn([]byte(c[1]), contentOf(requestOf(t, "POST /a"), message{body: []byte(c[0])})); got != want {
				t.Errorf("%s in answer to %q is %d, want %d", c[1], c[0], got, want)
			}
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
