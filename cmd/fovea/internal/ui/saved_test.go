package ui

import (
	"os"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/guard"
)

func TestParametersAreFilledInOnceAndSecretsAreLeftAlone(t *testing.T) {
	secret, err := guard.ParseSecret("PASSWORD", func(string) (string, bool) { return "hunter2", true })
	must(t, err)
	secrets := []guard.Secret{secret}
	r := taskRequest{Task: "Find {{größe}} as {{PASSWORD}}, then {{größe}}", URL: "{{site}}/?q={{größe}}"}
	if _, _, missing := r.filled(secrets); !slices.Equal(missing, []string{"größe", "site"}) {
		t.Errorf("missing = %q", missing)
	}
	r.Values = map[string]string{"größe": "a&b {{site}}", "site": "https://example.com", "PASSWORD": "other"}
	task, address, missing := r.filled(secrets)
	if task != "Find a&b {{site}} as {{PASSWORD}}, then a&b {{site}}" || address != "https://example.com/?q=a%26b%20%7B%7Bsite%7D%7D" || missing != nil {
		t.Errorf("got %q at %q, and missing %q", task, address, missing)
	}
	if len(secretsIn("Find the opening hours", secrets)) > 0 {
		t.Error("a task was given a secret that it does not name")
	}
}

func TestSavingLosesNoOtherTask(t *testing.T) {
	l := start(t, Options{})
	request := saveRequest{savedTask: savedTask{Name: "Hours", Task: "first"}}
	get[[]savedTask](l, "saved/add", request)
	request.Task = "second"
	l.wantRefused(post(l, "saved/add", request), "choose another name")
	request.Replaces = "Hours"
	if tasks := get[[]savedTask](l, "saved/add", request); !slices.Equal(tasks, []savedTask{request.savedTask}) {
		t.Errorf("after an edit, the tasks are %+v", tasks)
	}
	path := l.write("ui/tasks.json", `[{"name":"torn`)
	l.wantRefused(post(l, "saved/add", request), "repair it")
	if kept, _ := os.ReadFile(path); string(kept) != `[{"name":"torn` {
		t.Errorf("the damaged file became %s", kept)
	}
}
