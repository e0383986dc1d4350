package model

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// messages returns a Responses reply with a message for each pair of phase and text.
func messages(phasesAndTexts ...string) modeltest.Reply {
	var items []string
	for i := 0; i < len(phasesAndTexts); i += 2 {
		items = append(items, fmt.Sprintf(`{"type":"message","phase":%q,"content":[{"type":"output_text","text":%q}]}`,
			phasesAndTexts[i], phasesAndTexts[i+1]))
	}
	return raw(http.StatusOK, `{"status":"completed","output":[`+strings.Join(items, ",")+`]}`)
}

// apiOf returns the API to which a reply's own body belongs, or "".
func apiOf(reply modeltest.Reply) string {
	switch {
	case reply.Body == "":
		return ""
	case strings.Contains(reply.Body, `"choices"`):
		return chatAPI
	case strings.Contains(reply.Body, `"stop_reason"`):
		return messagesAPI
	}
	return responsesAPI
}

func TestEachAPIGivesTheAnswerAndTheReasoning(t *testing.T) {
	for _, api := range allAPIs {
		r := newTestClient(t, Config{API: api}, inTurn(modeltest.Reply{Text: testAnswer, Reasoning: "Thought."}))
		if reply := r.mustAsk(t); reply.Text != testAnswer || reply.Reasoning != "Thought." || reply.Calls != 1 {
			t.Errorf("%s: %+v", api, reply)
		}
	}
}

func TestTheOneAnswerIsTakenOutOfItsWrapping(t *testing.T) {
	for name, reply := range map[string]modeltest.Reply{
		"commentary":    messages("commentary", `{"zebra":"draft"}`, "final_answer", testAnswer),
		"said twice":    messages("", testAnswer, "", strings.ReplaceAll(testAnswer, ",", ", ")),
		"twice in one":  {Text: testAnswer + "\n" + testAnswer},
		"code fence":    {Text: "Here:\n```json\n" + testAnswer + "\n```"},
		"thinking":      {Text: `<think>Maybe {"zebra":"no"}.</think>` + testAnswer},
		"list of parts": raw(http.StatusOK, fmt.Sprintf(`{"choices":[{"message":{"content":[{"type":"text","text":%q}]}}]}`, testAnswer)),
	} {
		t.Run(name, func(t *testing.T) {
			if got := newTestClient(t, Config{API: apiOf(reply)}, inTurn(reply)).mustAsk(t).Text; got != testAnswer {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestNoPieceOfABrokenAnswerPassesForAnAnswer(t *testing.T) {
	for _, text := range []string{
		`{"outer":` + testAnswer,
		testAnswer + ` No, rather {"zebra":"y",`,
		`<think>I could say ` + testAnswer,
		"I cannot see it.",
	} {
		if got := newTestClient(t, Config{}, inTurn(modeltest.Reply{Text: text})).mustAsk(t).Text; got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAnUnusableReplyIsNamedAtOnceAndPaidFor(t *testing.T) {
	for _, api := range allAPIs {
		for _, c := range []struct {
			reply modeltest.Reply
			kind  Kind
		}{
			{modeltest.Reply{Refusal: "No."}, Refused},
			{modeltest.Reply{Text: testAnswer, CutOff: true}, CutOff},
			{modeltest.Reply{Text: " \n"}, Empty},
			{modeltest.Reply{Text: testAnswer + `{"zebra":"other"}`}, Ambiguous},
			{messages("final_answer", testAnswer, "final_answer", `{"zebra":"other"}`), Ambiguous},
			{messages("commentary", testAnswer), Empty},
			{raw(http.StatusOK, `{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`), Refused},
			{raw(http.StatusOK, `{"choices":[{"finish_reason":"content_filter","message":{}}]}`), Refused},
			{raw(http.StatusOK, `{"choices":[]}`), Empty},
			{raw(http.StatusOK, `{"content":[{"type":"text","text":"{}"}],"stop_reason":"model_context_window_exceeded"}`), Overflow},
		} {
			reply, _ := newTestClient(t, Config{API: cmp.Or(apiOf(c.reply), api)}, inTurn(c.reply)).mustFail(t, c.kind)
			if reply.Calls != 1 || reply.Usage.InputTokens == 0 {
				t.Errorf("%s, %s: %+v", api, c.kind, reply)
			}
		}
	}
}

func TestALastingErrorIsNamedAtOnceWithItsCure(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   Kind
		says   string
	}{
		{401, `{"error":{"message":"Incorrect API key","code":"invalid_api_key"}}`, BadKey, "MY_KEY"},
		{400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`, BadKey, "Please pass"},
		{403, `{"detail":"Not allowed"}`, BadKey, "(HTTP 403: Not allowed)"},
		{429, `{"error":{"type":"insufficient_quota","code":"credit_balance_exhausted"}}`, NoQuota, "MY_KEY"},
		{400, `{"error":{"message":"Your credit balance is too low"}}`, NoQuota, "MY_KEY"},
		{200, `{"error":{"code":402,"message":"Insufficient credits"}}`, NoQuota, "MY_KEY"},
		{404, `{"error":{"code":"model_not_found"}}`, UnknownModel, "--model"},
		{404, `{"error":"model 'llava' not found"}`, UnknownModel, "'llava'"},
		{404, `{"error":{"code":"DeploymentNotFound"}}`, UnknownModel, "deployment"},
		{400, `{"error":{"code":"context_length_exceeded","message":"900 in response_format"}}`, Overflow, "--history"},
		{400, `{"object":"error","message":"This model's maximum context length is 4096"}`, Overflow, "4096"},
		{400, `{"error":{"code":"content_filter"}}`, Refused, "reword"},
		{200, `{"status":"failed","error":{"code":"invalid_image","message":"Bad picture"}}`, Rejected, "Bad picture"},
		{400, `plain words on an image`, Rejected, "plain words"},
		{401, `{"type":"error","error":{"type":"authentication_error","message":"invalid x-api-key"}}`, BadKey, "MY_KEY"},
		{404, `{"type":"error","error":{"type":"not_found_error","message":"model: claude-9"}}`, UnknownModel, "claude-9"},
		{400, `{"message":"The provided model identifier is invalid."}`, UnknownModel, "--model"},
	} {
		reply, failed := newTestClient(t, Config{KeySetting: "MY_KEY"}, inTurn(raw(c.status, c.body))).mustFail(t, c.kind)
		if reply.Calls != 1 || reply.Usage.InputTokens != 0 || !strings.Contains(failed.Error(), c.says) {
			t.Errorf("%s: %+v, %v", c.body, reply, failed)
		}
	}
}

func TestAnEndpointsWordsAreBoundedInertAndFreeOfTheKey(t *testing.T) {
	echo := "\x1b[2J\u202eBad key " + testKey + "\n" + strings.Repeat("x", 5000)
	var texts []string
	config := Config{OnRetry: func(cause string, _ time.Duration) { texts = append(texts, cause) }}
	_, failed := newTestClient(t, config, inTurn(raw(500, echo), raw(401, echo))).mustFail(t, BadKey)
	if texts = append(texts, failed.Error()); len(texts) != 2 {
		t.Fatalf("got %q", texts)
	}
	for _, text := range texts {
		if strings.Contains(text, testKey) || strings.ContainsAny(text, "\x1b\u202e\n") || len(text) > 600 || !strings.Contains(text, "Bad key") {
			t.Errorf("got %q", text)
		}
	}
}
