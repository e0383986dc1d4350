package model

import (
	"image"
	"math"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/history"
)

func costs(u history.Usage, dollars float64) bool {
	return u.Dollars != nil && math.Abs(*u.Dollars-dollars) < 1e-12
}

func TestEachKindOfTokenHasItsOwnPrice(t *testing.T) {
	used := modeltest.Usage{Input: 5000, Cached: 3000, CacheWrite: 400, Output: 200, Reasoning: 50}
	for _, api := range allAPIs {
		got := newTestClient(t, Config{API: api}, inTurn(modeltest.Reply{Text: testAnswer, Usage: used})).mustAsk(t).Usage
		want := history.Usage{InputTokens: 5000, CachedTokens: 3000, CacheWriteTokens: 400, OutputTokens: 200, ReasoningTokens: 50, Dollars: got.Dollars}
		if got != want || !costs(got, (1600*1+3000*0.05+400*1.25+200*5)/1e6) {
			t.Errorf("%s: %v", api, got)
		}
	}
}

func TestDollarsComeFromTheFlagThenTheProviderThenNowhere(t *testing.T) {
	reported := raw(http.StatusOK, `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":1000,"completion_tokens":100,"cost":0.25}}`)
	if got := newTestClient(t, Config{Model: "mystery", Prices: &Prices{Input: 2, Output: 10}}, inTurn(reported)).mustAsk(t).Usage; !costs(got, 0.003) {
		t.Errorf("with prices: %v", got)
	}
	if got := newTestClient(t, Config{Model: "mystery"}, inTurn(reported)).mustAsk(t).Usage; !costs(got, 0.25) {
		t.Errorf("as reported: %v", got)
	}
	if got := newTestClient(t, Config{Model: "mystery"}, inTurn(answer)).mustAsk(t).Usage; got.Dollars != nil || got.InputTokens != 1000 {
		t.Errorf("unknown: %v", got)
	}
}

func TestAFailedAttemptThatWasChargedForIsCounted(t *testing.T) {
	charged := raw(http.StatusOK, `{"status":"failed","error":{"code":"server_error"},"usage":{"input_tokens":700,"output_tokens":0}}`)
	got := newTestClient(t, Config{}, inTurn(charged, modeltest.Reply{Fault: modeltest.Reset}, answer)).mustAsk(t)
	if got.Calls != 3 || got.Usage.InputTokens != 1700 || !costs(got.Usage, 0.0022) {
		t.Errorf("got %+v", got)
	}
}

func TestAReplyWithoutUsageIsChargedItsEstimate(t *testing.T) {
	r := newTestClient(t, Config{}, inTurn(messages("", testAnswer)))
	if got := r.mustAsk(t).Usage; !reflect.DeepEqual(got, r.Estimate(question)) || *got.Dollars == 0 {
		t.Errorf("got %v", got)
	}
}

func TestEstimateCountsTextSchemaAndPictures(t *testing.T) {
	q := Question{
		Instructions: strings.Repeat("i", 2000), Stable: []string{strings.Repeat("s", 1000)}, Schema: make([]byte, 1000),
		Tail: []Part{{Text: strings.Repeat("t", 400)}, question.Tail[1]},
	}
	got := mustNew(t, Config{Key: testKey}).Estimate(q)
	if got.InputTokens != 1000+100+1104 || !costs(got, (1000*1.25+1204+400*5)/1e6) {
		t.Errorf("got %v", got)
	}
}

func TestPictureTokensMatchTheDocumentedFigures(t *testing.T) {
	for model, want := range map[string][2]int{DefaultModel: {1104, 1104}, "claude-sonnet-5": {1196, 1242}} {
		c := mustNew(t, Config{Model: model, Key: testKey})
		if got := [2]int{c.pictureTokens(image.Pt(1280, 720)), c.pictureTokens(image.Pt(1280, 736))}; got != want {
			t.Errorf("%s: got %v, want %v", model, got, want)
		}
	}
}

func TestParsePricesTakesTwoOrThreeAmounts(t *testing.T) {
	for text, want := range map[string]Prices{"1, 0.05,5": {Input: 1, Cached: 0.05, Output: 5}, "2,8": {Input: 2, Cached: 2, Output: 8}, "0,0": {}} {
		if got, err := ParsePrices(text); err != nil || *got != want {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1", "1,2,3,4", "1,-2", "NaN,1", "1,Inf", "$1,$5"} {
		if _, err := ParsePrices(text); err == nil || !strings.Contains(err.Error(), "IN,CACHED,OUT") {
			t.Errorf("%q: %v", text, err)
		}
	}
}
