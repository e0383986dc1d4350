package tokens

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// tokensOf is a text of n tokens, each the same common word.
func tokensOf(word string, n int) string { return strings.Repeat(" "+word, n) }

func chatText(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, strconv.Quote(text))
}

func blankPicture(t *testing.T, width, height int) string {
	t.Helper()
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

// throughProxy posts each body to a proxy in front of a model that always gives the same reply.
// It returns what the proxy counted, and its last reply.
func throughProxy(t *testing.T, proxy *Proxy, reply modeltest.Reply, path string, bodies ...string) (Spending, string) {
	t.Helper()
	model := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return reply })
	defer model.Close()
	proxy.BaseURL = model.URL
	endpoint := proxy.Serve(t.Context())
	defer endpoint.Close()
	var last []byte
	for _, body := range bodies {
		response, err := http.Post(endpoint.URL+path, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		last, _ = io.ReadAll(response.Body)
		response.Body.Close()
	}
	spent, err := proxy.Total()
	if err != nil {
		t.Fatal(err)
	}
	return spent, string(last)
}

func chatBody(messages ...string) string { return `{"messages":[` + strings.Join(messages, ",") + `]}` }

func TestUncachedTokensFollowTheLongestPrefixOfAnyEarlierRequest(t *testing.T) {
	long, other := chatText("system", tokensOf("red", 1100)), chatText("system", tokensOf("blue", 1100))
	short := chatText("system", tokensOf("red", shortestCached-1))
	ask := chatText("user", tokensOf("one", 10))
	picture := func(width int) string {
		return fmt.Sprintf(`{"role":"user","content":[{"type":"image_url","image_url":{"url":%q}}]}`, blankPicture(t, width, 320))
	}
	for name, c := range map[string]struct {
		bodies          []string
		input, uncached int
	}{
		"not only the last":   {[]string{chatBody(long), chatBody(other), chatBody(long, ask)}, 3310, 2210},
		"within a message":    {[]string{chatBody(long), chatBody(chatText("system", tokensOf("red", 1150)))}, 2250, 1150},
		"under the minimum":   {[]string{chatBody(short), chatBody(short, ask)}, 2056, 2056},
		"through one picture": {[]string{chatBody(long, picture(320)), chatBody(long, picture(320), ask)}, 2450, 1230},
		"up to a new picture": {[]string{chatBody(long, picture(320), ask), chatBody(long, picture(319), ask)}, 2460, 1360},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			spent, _ := throughProxy(t, &Proxy{}, modeltest.Reply{}, "/chat/completions", c.bodies...)
			if want := (Spending{Calls: len(c.bodies), Input: c.input, Uncached: c.uncached}); spent != want {
				t.Errorf("counted %+v, want %+v", spent, want)
			}
		})
	}
}

func TestBothAPIsAreCountedAlike(t *testing.T) {
	text, picture := tokensOf("red", 30), blankPicture(t, 320, 320)
	for path, body := range map[string]string{
		"/chat/completions": `{"messages":[{"role":"user","content":[{"text":%q},{"image_url":{"url":%q}}]}]}`,
		"/responses":        `{"input":[{"role":"user","content":[{"text":%q},{"image_url":%q}]}]}`,
	} {
		spent, _ := throughProxy(t, &Proxy{}, modeltest.Reply{Text: tokensOf("one", 7)}, path, fmt.Sprintf(body, text, picture))
		if want := (Spending{Calls: 1, Input: 150, Uncached: 150, Output: 7}); spent != want {
			t.Errorf("%s: counted %+v, want %+v", path, spent, want)
		}
	}
}

func TestAnUnwrappedAnswerIsPassedOnAndCountedWithoutItsWrapper(t *testing.T) {
	text := tokensOf("one", 7)
	wrapped := modeltest.Reply{Text: `{"text":` + strconv.Quote(text) + `}`}
	spent, reply := throughProxy(t, &Proxy{Unwrap: true}, wrapped, "/chat/completions", chatBody())
	if answer, err := answerIn(reply); answer != text || err != nil || spent.Output != 7 {
		t.Errorf("passed on %q (%v) as %d tokens, want %q as 7", answer, err, spent.Output, text)
	}
}

func TestARefusedRequestIsPassedOnAndNotCounted(t *testing.T) {
	refusal := modeltest.Reply{Status: http.StatusTooManyRequests, Body: "slow down"}
	spent, reply := throughProxy(t, &Proxy{}, refusal, "/chat/completions", chatBody(chatText("user", "hello")))
	if spent != (Spending{}) || reply != refusal.Body {
		t.Errorf("counted %+v and passed on %q", spent, reply)
	}
}
