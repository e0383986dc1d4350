package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

func TestEachAttemptsTokensAreCountedApartAndScored(t *testing.T) {
	model := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: " one"} })
	defer model.Close()
	out, body := t.TempDir(), `{"messages":[{"role":"user","content":"`+strings.Repeat(" red", 2000)+`"}]}`
	for _, name := range []string{"a", "b"} {
		flags, end := options{countAt: model.URL}.startCount(t.Context())
		for range 2 {
			response, err := http.Post(flags[1]+"/chat/completions", "application/json", strings.NewReader(body))
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
		}
		if err := appendResult(out, result{taskID: taskID{Task: name}, tally: end()}); err != nil {
			t.Fatal(err)
		}
	}
	var printed strings.Builder
	if err := score(&printed, out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"counted in 2 attempts: 8000 tokens in (4000 uncached), 4 out", "4000 tokens in (2000 uncached)"} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("the score lacks %q:\n%s", want, &printed)
		}
	}
}
