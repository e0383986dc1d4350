package miniwob

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
)

func serveOne(t *testing.T) *episode {
	t.Helper()
	files := fstest.MapFS{"miniwob/one.html": {Data: []byte("Press one")}, "miniwob/two.html": {Data: []byte("Press two")}}
	e := (&Suite{files: files}).serve("one")
	t.Cleanup(e.server.Close)
	return e
}

func (e *episode) request(t *testing.T, method, path, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, e.server.URL+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := e.server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(reply)
}

func TestATaskIsServedOnceAndNoOtherAtAll(t *testing.T) {
	e := serveOne(t)
	for _, step := range []struct{ path, want string }{
		{"/miniwob/one.html", "Press one"},
		{"/miniwob/one.html?again", "The task has ended."},
		{"/miniwob/two.html", "not found"},
		{"/miniwob/", "not found"},
	} {
		if got := e.request(t, http.MethodGet, step.path, ""); !strings.Contains(got, step.want) {
			t.Errorf("%s gave %q, want %q", step.path, got, step.want)
		}
	}
}

func TestOnlyAFirstRewardAboveZeroPasses(t *testing.T) {
	for rewards, passes := range map[string]bool{"0.5 -1": true, "-1 1": false, "0": false, "": false} {
		e := serveOne(t)
		for reward := range strings.FieldsSeq(rewards) {
			e.request(t, http.MethodPost, "/reward", reward)
		}
		if got, err := e.verdict("Press one"); err != nil || got.Passed != passes || got.Unfinished != (rewards == "") {
			t.Errorf("rewards %q: %+v, %v", rewards, got, err)
		}
	}
}

func TestAPageThatAskedForSomethingElseIsNotJudged(t *testing.T) {
	e := serveOne(t)
	e.request(t, http.MethodPost, "/utterance", `"Press two"`)
	if got, err := e.verdict("Press one"); err == nil {
		t.Errorf("judged: %+v", got)
	}
}
