package ui

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

const key = "sk-of-the-test"

// provider takes any key but a wrong one, which it repeats. It sends on the keys that it was given.
func provider(t *testing.T) (endpoint string, keys <-chan string) {
	given := make(chan string, 20)
	server := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		sent := strings.TrimSpace(strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer"))
		if given <- sent; strings.Contains(sent, "wrong") {
			return modeltest.Reply{Status: http.StatusUnauthorized, Body: `{"error":{"message":"Bad key ` + sent + `"}}`}
		}
		return modeltest.Decide(action.Done{Success: true})
	})
	t.Cleanup(server.Close)
	return server.URL, given
}

func (l *launch) connect(endpoint, key string) accountView {
	l.Helper()
	request := connectRequest{Endpoint: endpoint, Model: model.DefaultModel, Key: key}
	return get[accountView](l, "account/connect", request)
}

// relaunch starts another server on the same state, and returns the model that its runs would have.
func (l *launch) relaunch(given model.Config) (model.Config, bool) {
	return start(l.T, Options{StateDir: l.server.options.StateDir, Config: agent.Config{Model: given}}).server.account.model(l.Context())
}

func TestAKeyOutlastsALaunchInTheKeyringAndNowhereElse(t *testing.T) {
	keyring.MockInit()
	endpoint, _ := provider(t)
	l := start(t, Options{})
	if view := l.connect(endpoint+"/", key); !view.Ready || view.KeyHome != inKeyring {
		t.Fatalf("the account is %+v", view)
	}
	saved, err := os.ReadFile(filepath.Join(l.server.options.StateDir, "ui", "settings.json"))
	must(t, err)
	if told := post(l, "account", nothing{}).body; strings.Contains(string(saved)+told, key) {
		t.Errorf("the key is in %s or %s", saved, told)
	}
	if config, ready := l.relaunch(model.Config{}); !ready || config.Key != key || config.BaseURL != endpoint {
		t.Errorf("the next launch has %+v", config)
	}
	get[accountView](l, "account/forget", nothing{})
	if config, ready := l.relaunch(model.Config{}); ready {
		t.Errorf("after the key was forgotten, the next launch has %+v", config)
	}
}

func TestAKeyGoesOnlyToItsOwnEndpoint(t *testing.T) {
	keyring.MockInit()
	own, _ := provider(t)
	other, keys := provider(t)
	l := start(t, Options{})
	l.connect(own, key)
	if config, _ := l.relaunch(model.Config{BaseURL: other}); config.Key != "" {
		t.Error("--base-url took the stored key along")
	}
	fromEnvironment := start(t, Options{Config: agent.Config{Model: model.Config{BaseURL: own, Key: key}}})
	if view := get[accountView](fromEnvironment, "account", nothing{}); !view.Ready {
		t.Error("a key from the environment did not spare the first use")
	}
	fromEnvironment.connect(other, "")
	l.connect(other, "")
	for len(keys) > 0 {
		if <-keys == key {
			t.Error("the form took the key along")
		}
	}
	if _, err := keyring.Get(keyringService, own); !errors.Is(err, keyring.ErrNotFound) {
		t.Error("the key that is no longer used was left in the keyring")
	}
}

func TestWithoutAKeyringAKeyLastsForOneLaunch(t *testing.T) {
	keyring.MockInitWithError(errors.New("there is no keyring"))
	endpoint, _ := provider(t)
	l := start(t, Options{})
	if view := l.connect(endpoint, key); !view.Ready || view.KeyHome != inMemory {
		t.Errorf("the account is %+v", view)
	}
	if _, ready := l.relaunch(model.Config{}); ready {
		t.Error("the next launch does not ask for the key")
	}
}

func TestARefusedKeyIsNeitherKeptNorRepeated(t *testing.T) {
	keyring.MockInit()
	endpoint, _ := provider(t)
	l := start(t, Options{})
	l.connect(endpoint, key)
	told := post(l, "account/connect", connectRequest{Endpoint: endpoint, Model: model.DefaultModel, Key: "sk-wrong"}).body
	if !strings.Contains(told, "did not accept") || strings.Contains(told, "sk-wrong") {
		t.Errorf("the page was told %s", told)
	}
	if config, _ := l.relaunch(model.Config{}); config.Key != key {
		t.Errorf("the key that worked gave way to %q", config.Key)
	}
}

func TestAnEndpointThatHangsHoldsUpNothingAndCanBeCancelled(t *testing.T) {
	keyring.MockInit()
	asked := make(chan struct{}, 1)
	hanging := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		asked <- struct{}{}
		return modeltest.Reply{Fault: modeltest.Stall}
	})
	defer hanging.Close()
	l := start(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := l.server.account.connect(ctx, connectRequest{Endpoint: hanging.URL, Model: model.DefaultModel, Key: key})
		ended <- err
	}()
	<-asked
	endpoint, _ := provider(t)
	l.connect(endpoint, key)
	cancel()
	if err, view := <-ended, get[accountView](l, "account", nothing{}); !errors.Is(err, context.Canceled) || view.Endpoint != endpoint {
		t.Errorf("it ended with %v, and the account is %+v", err, view)
	}
}

func TestAChoiceMadeBesideAKeyInTheEnvironmentLastsOrSaysThatItDoesNot(t *testing.T) {
	own, _ := provider(t)
	other, _ := provider(t)
	environment := model.Config{Key: "sk-of-the-environment"}
	atOwn := model.Config{Key: environment.Key, BaseURL: own}
	for name, c := range map[string]struct {
		given       model.Config
		chosen      connectRequest
		wantKey     string
		isOverruled bool
	}{
		"another model":                 {atOwn, connectRequest{own, "gpt-5.4", ""}, environment.Key, false},
		"another key":                   {atOwn, connectRequest{own, "gpt-5.4", key}, key, false},
		"another provider":              {environment, connectRequest{other, "gpt-5.4", key}, key, false},
		"a provider that needs none":    {environment, connectRequest{other, "gpt-5.4", ""}, "", false},
		"against the command's address": {atOwn, connectRequest{other, "gpt-5.4", key}, environment.Key, true},
		"against the command's model":   {model.Config{Key: environment.Key, BaseURL: own, Model: "o9"}, connectRequest{own, "gpt-5.4", ""}, environment.Key, true},
	} {
		keyring.MockInit()
		l := start(t, Options{Config: agent.Config{Model: c.given}})
		view := get[accountView](l, "account/connect", c.chosen)
		next, _ := l.relaunch(c.given)
		if isKept := next.BaseURL == c.chosen.Endpoint && next.Model == c.chosen.Model; view.IsOverruled != c.isOverruled || isKept == c.isOverruled || next.Key != c.wantKey {
			t.Errorf("%s: the page was told %+v, and the next launch has %+v", name, view, next)
		}
	}
}

func TestAKeyThatComesIntoTheEnvironmentLaterWinsOverAStoredOne(t *testing.T) {
	keyring.MockInit()
	endpoint, _ := provider(t)
	l := start(t, Options{})
	l.connect(endpoint, key)
	if next, _ := l.relaunch(model.Config{Key: "sk-of-the-environment"}); next.Key != "sk-of-the-environment" || next.BaseURL != "" {
		t.Errorf("the next launch has %+v", next)
	}
}
