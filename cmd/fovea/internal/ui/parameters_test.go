package ui

import (
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/guard"
)

func TestParametersAreFilledInOnceAndSecretsAreLeftAlone(t *testing.T) {
	secret, err := guard.ParseSecret("PASSWORD", func(string) (string, bool) { return "hunter2", true })
	must(t, err)
	secrets := []guard.Secret{secret}
	r := taskRequest{Task: "Find {{größe}} as {{ password }}, then {{größe}}", URL: "{{site}}/?q={{größe}}"}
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

func TestEachParameterIsAskedForOnce(t *testing.T) {
	for task, want := range map[string][]string{
		"{{ city }}":                        {"city"},
		"{{order.id}}":                      {"order.id"},
		"{{नाम}}":                           {"नाम"},
		"{{city}}, {{City}} and {{ CITY }}": {"city"},
		"{{first  name}} {{First name}}":    {"first name"},
		"{{7*7}} and {{ }} are text":        nil,
	} {
		r := taskRequest{Task: task, Values: map[string]string{}}
		_, _, missing := r.filled(nil)
		for _, name := range missing {
			r.Values[name] = "x"
		}
		if _, _, left := r.filled(nil); !slices.Equal(missing, want) || left != nil {
			t.Errorf("%s asks for %q and then %q, want %q", task, missing, left, want)
		}
	}
}

func TestAParameterIsSpelledForItsPlaceInTheStartPage(t *testing.T) {
	for _, c := range []struct{ address, value, want string }{
		{"{{p}}", "https://example.com/a?b=c", "https://example.com/a?b=c"},
		{" {{ p }}/new", "localhost:3000", "localhost:3000/new"},
		{"http://{{p}}/new", "localhost:3000", "http://localhost:3000/new"},
		{"https://{{p}}.example.com", " bücher ", "https://bücher.example.com"},
		{"https://example.com/{{p}}/issues", "my team/app?", "https://example.com/my%20team/app%3F/issues"},
		{"example.com/#/{{p}}", "orders/7", "example.com/#/orders/7"},
		{"https://example.com/?q={{p}}&n=1", "a/b & c", "https://example.com/?q=a%2Fb%20%26%20c&n=1"},
		{"{{p}}/?from={{p}}", "http://a.example", "http://a.example/?from=http%3A%2F%2Fa.example"},
	} {
		if _, got, _ := (taskRequest{URL: c.address, Values: map[string]string{"p": c.value}}).filled(nil); got != c.want {
			t.Errorf("%s with %q is %s, want %s", c.address, c.value, got, c.want)
		}
	}
}
