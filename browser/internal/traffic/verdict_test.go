package traffic

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// history plays actions and their writes, parted by " | ". An action is press, submit or enter. A
// write is a status, a method, an address, a body or -, and perhaps traits.
func history(t *testing.T, script string) (all []*Write) {
	e := entered{typed: []string{"Ada", "Bob", "Oslo"}, hasFiles: true}
	var turn, entries int
	var doing string
	for step := range strings.SplitSeq(script, " | ") {
		words := strings.Fields(step)
		if len(words) == 1 {
			turn, doing = turn+1, step
			entries += strings.Count(step, "enter")
			continue
		}
		status, _ := strconv.Atoi(words[0])
		body := strings.NewReplacer("+", " ", "FILE", "").Replace(strings.TrimPrefix(words[3], "-"))
		w := &Write{
			name: words[2], request: requestOf(t, strings.Join(words[1:], " ")), action: Action{Lasts: true, IsLabelled: doing == "submit"},
			turn: turn, entries: entries, isOfField: doing == "enter" || slices.Contains(words, "blur"), first: Answer{Status: status}, last: Answer{Status: status},
		}
		w.content = contentOf(w.request, message{body: []byte(body)})
		w.request.Carries, w.carried = e.carriedIn(w.request, body, words[3] != "-")
		w.request.Purpose = purposeOf(w.request, w.content, len(w.carried) > 0)
		switch {
		case slices.Contains(words, "answeredMessage"):
			w.socket, w.answered = "1", 1
		case !slices.Contains(words, "unannounced"):
			w.isAnnounced, w.began = true, 2
		}
		all = append(all, w)
	}
	return all
}

func TestWhatAFailedWriteMeans(t *testing.T) {
	const save = "200 POST /save name=Ada"
	for want, scripts := range map[Standing][]string{
		harmless: {
			`submit | 404 POST /api/events {"event":"clicked"} | ` + save,
			`submit | 429 POST /ingest/e/ name=Ada | ` + save,
			`submit | ` + save + ` | 500 POST /api/log {"event":"saved","name":"Ada"}`,
			`submit | 404 POST /_vercel/insights/event en=x`,
			`press | 500 POST /t {"event":"clicked"}`,
			`press | 401 POST /auth/refresh {}`,
			`press | 500 POST /rpc {"jsonrpc":"2.0","method":"recordMetric","params":{"event":"clicked"}}`,
			`press | 429 POST /graphql {"query":"mutation+trackEvent+{+track+}"}`,
			`press | 401 POST /ajax action=refreshToken`,
			`press | 401 POST /api/account {}`,
			`press | 500 POST /graphql {"query":"query+Prices+{+plans+}"}`,
			`press | 404 POST /rpc {"jsonrpc":"2.0","method":"users.getByName","params":["Ada"]}`,
			`enter | 404 POST /api/lookup q=Ada`,
			`enter | 404 POST /people/match name=Ada | enter | 200 PUT /me name=Ada&city=Oslo`,
			`enter | 500 PUT /notes/1 name=Ada | submit | ` + save,
			`submit | 422 POST /taken name=Ada blur | ` + save,
			`submit | 404 POST /people/match name=Ada | ` + save,
			`submit | ` + save + ` | 400 POST /index.php?rest_route=/wp/v2/posts/5/autosaves title=Ada routine`,
			`submit | 403 POST /wp-admin/admin-ajax.php action=heartbeat&data=Ada | ` + save,
			`press | 401 POST /api/collections/users/auth-refresh -`,
			`press | 404 POST /api/realtime {"clientId":"x"}`,
		},
		followUp: {
			`enter | 200 PUT /me name=Ada&city=Oslo | 429 POST /notify name=Ada&city=Oslo`,
			`submit | 200 POST /cable name=Ada answeredMessage | 500 POST /notify name=Ada`,
			`submit | ` + save + ` | 429 POST /welcome-mail name=Ada`,
			`submit | 500 POST /prepare n=1 | ` + save,
			`submit | 200 POST /cart/1 - | 500 POST /recount -`,
			`submit | 200 POST /ajax action=save&name=Ada | 500 POST /ajax action=notify&name=Ada`,
		},
		failedDraft: {
			`enter | 200 POST /people/match name=Ada | 500 PUT /me name=Ada`,
			`enter | 500 PUT /me name=Ada`,
			`enter | 500 PUT /me field=name&value=Ada | enter | 200 PUT /me field=city&value=Oslo`,
			`press | 500 POST /drafts name=Ada`,
			`enter | 500 PUT /me name=Ada | 200 POST /people/match name=Ada`,
		},
		failedPart: {
			`submit | ` + save + ` | 422 POST /address city=Oslo`,
			`submit | ` + save + ` | 413 PUT /photo FILE`,
			`enter | 500 POST /upload FILE | submit | ` + save,
			`submit | 200 DELETE /items/1 - | 409 DELETE /items/2 -`,
		},
		failedSubmit: {
			`submit | 422 POST /cable name=Ada answeredMessage | 500 POST /notify name=Ada`,
			`submit | 422 POST /cable name=Ada answeredMessage | 200 POST /notify name=Ada unannounced`,
			`submit | 500 POST /cart {"name":"mug"} | submit | 200 POST /cart {"name":"jug"}`,
			`submit | 409 POST /cart {"name":"mug"} | submit | 200 POST /cart {"name":"jug"}`,
			`submit | 500 POST /cart?item=1 - | submit | 200 POST /cart?item=2 -`,
			`submit | 500 POST /cart/17 - | submit | 200 POST /cart/18 -`,
			`submit | 500 POST /save name=Ada | enter | submit | 200 POST /save name=Bob`,
			`submit | 422 POST /save id=1&name=Ada | enter | submit | 200 POST /save id=2&name=Ada`,
			`submit | 403 POST /ajax action=pay | enter | submit | 200 POST /ajax action=note`,
			`submit | 500 POST /graphql {"query":"mutation+{+pay+}"} | submit | 200 POST /graphql {"query":"mutation+{+note+}"}`,
			`submit | 502 POST /a name=x | 200 POST /a beat=1 routine`,
			`submit | 200 POST /prepare n=1 | 500 POST /save name=Ada | 200 POST /report name=Ada`,
			`submit | 404 POST /api/events {"title":"Ada"}`,
			`submit | 500 POST /contact/query name=Ada`,
			`press | 401 POST /session user=Ada`,
			`press | 401 POST /posts/5/like -`,
			`press | 500 POST /rpc {"jsonrpc":"2.0","method":"logEvent","params":{"title":"Ada"}}`,
		},
		repaired: {
			`submit | 500 POST /cart/17 - | submit | 200 POST /cart/17 -`,
			`submit | 502 POST /a name=x&_wpnonce=1&at=1798916400000 | 200 POST /a name=x&_wpnonce=2&at=1798916400900 routine`,
			`submit | 500 POST /rpc {"jsonrpc":"2.0","id":1,"method":"pay"} | submit | 200 POST /rpc {"jsonrpc":"2.0","id":2,"method":"pay"}`,
			`submit | 422 POST /save name=Ada | enter | submit | 200 POST /save name=Bob`,
			`submit | 422 POST /save name=Ada&plan=a | press | submit | 200 POST /save name=Ada&plan=b`,
			`submit | 422 POST /join name= | submit | 200 POST /again name=a&mail=b`,
			`enter | 500 PUT /me name=Ada | enter | 200 PUT /me name=Ada&city=Oslo`,
		},
	} {
		for _, script := range scripts {
			all := history(t, script)
			if got := weigh(all, all[slices.IndexFunc(all, func(w *Write) bool { return w.outcome() != Accepted })]); got != want {
				t.Errorf("%s: %d, want %d", script, got, want)
			}
		}
	}
}

func TestAStandingChangesWithNewsOfOtherWritesButNotAsTheyAreForgotten(t *testing.T) {
	s := Writes{writes: history(t, "submit | 200 POST /first name=Ada | 500 POST /second name=Ada")}
	first, second := s.writes[0], s.writes[1]
	for _, c := range []struct {
		news string
		tell func()
		want Standing
	}{
		{"nothing", func() {}, followUp},
		{"that the first was a field's", func() { first.isOfField = true }, failedSubmit},
		{"that it was not", func() { first.isOfField = false }, followUp},
		{"so much that the first is forgotten", func() { s.forget(0) }, followUp},
	} {
		c.tell()
		if second.standing = second.standingAmong(s.writes); second.standing != c.want {
			t.Errorf("told %s: %d, want %d", c.news, second.standing, c.want)
		}
	}
}

func TestAReceiptIsAboutTheSubmit(t *testing.T) {
	for script, want := range map[string]Receipt{
		"submit | 201 POST /save name=Ada | 429 POST /mail name=Ada":   {Writes: 2, Stored: true, Status: 201, Warning: "/mail answered 429"},
		"submit | 422 POST /save name=Ada | 200 POST /report name=Ada": {Writes: 2, Stored: true, Status: 422, Rejected: true, Failure: "/save answered 422"},
		"submit | 201 POST /save name=Ada | 413 PUT /photo FILE":       {Writes: 2, Stored: true, Status: 201, Failure: "only in part: /photo answered 413"},
		"submit | 503 POST /save name=Ada | 201 POST /save name=Ada":   {Writes: 2, Stored: true, Status: 201},
		"submit | 500 POST /save name=Ada | 409 POST /save name=Ada":   {Writes: 2, Status: 500, Failure: "/save answered 500"},
		"enter | 404 POST /people/match name=Ada":                      {Writes: 1, Status: 404},
	} {
		all := history(t, script)
		if got := (receipt{sent: all}).read(all, false); got != want {
			t.Errorf("%s: %+v, want %+v", script, got, want)
		}
	}
}

func TestWhichActionsAreStillOwedAWrite(t *testing.T) {
	for script, want := range map[string][]int{
		"press":                                            nil,
		"enter | press":                                    {1, 2},
		"enter | 200 PUT /me name=Ada":                     nil,
		"enter | 200 POST /lookup q=Ada":                   {1},
		"enter | submit | 200 POST /ping2 -":               {1, 2},
		"enter | submit | 200 POST /taken name=Ada blur":   {2},
		"enter | submit | 200 POST /save name=Ada | press": nil,
		"submit | submit | 200 DELETE /items/1 - late":     {2},
		"submit | submit | 200 DELETE /items/2 -":          {1},
	} {
		var owed debts
		all, turn := history(t, script), 0
		for step := range strings.SplitSeq(script, " | ") {
			if strings.Contains(step, " ") {
				all[0].isLate = strings.HasSuffix(step, "late")
				owed.pay(all[0])
				continue
			}
			turn++
			owed.note(debt{turn: turn, text: map[string]string{"enter": "Ada"}[step], isEntry: step == "enter", isSubmit: step == "submit"})
		}
		if got := owed.turns(); !slices.Equal(got, want) {
			t.Errorf("%s: %v, want %v", script, got, want)
		}
	}
}

func TestWhichDownloadRepeatsALostOne(t *testing.T) {
	lost := &download{name: "export-20270102-1200.csv", address: "https://a.test/file?id=1&token=x", size: 900}
	for d, want := range map[*download]bool{
		{name: "export-20270102-1201.csv", address: "https://a.test/file?id=1&token=y", size: 901}: true,
		{name: lost.name, address: "https://a.test/once/77", size: 900}:                            true,
		{name: lost.name, address: "https://a.test/file?id=2", size: 40}:                           false,
		{name: "other.csv", address: lost.address, size: 900}:                                      false,
	} {
		if got := d.repeats(lost); got != want {
			t.Errorf("%+v: %t", d, got)
		}
	}
}
