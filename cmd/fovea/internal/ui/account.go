package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/calibrate"
	"github.com/fovea-agent/fovea/agent/model"
)

const (
	keyringService = "fovea"
	// keyringLimit leaves a person the time to unlock it.
	keyringLimit = time.Minute
	checkLimit   = 2 * time.Minute
	// keyField is how the model's errors name a key that was typed into the page.
	keyField = "the key field"
)

// keyHome is where a key is kept.
type keyHome string

const (
	noKey         keyHome = ""
	inKeyring     keyHome = "keyring"
	inMemory      keyHome = "launch"
	inEnvironment keyHome = "environment"
)

// preferences are what is kept in a file. A key never is.
type preferences struct {
	Endpoint string  `json:"endpoint,omitempty"`
	Model    string  `json:"model,omitempty"`
	KeyHome  keyHome `json:"key_home,omitempty"`
	// IsOverEnvironment is set for a choice that was made in place of the environment's, and so wins over it.
	IsOverEnvironment bool   `json:"over_environment,omitempty"`
	Theme             string `json:"theme,omitempty"`
	Limits            limits `json:"limits,omitzero"`
}

// account is the model that runs use. The keyring holds a key under its endpoint's address, so
// nothing that changes the endpoint can take the key along.
type account struct {
	// given comes from the command line and the environment.
	given model.Config
	saved *store[preferences]

	mu     sync.Mutex
	loaded bool
	config model.Config
	home   keyHome
	ready  bool
}

// accountView is what the page is told.
type accountView struct {
	Ready    bool                `json:"ready"`
	Endpoint string              `json:"endpoint"`
	Model    string              `json:"model"`
	KeyHome  keyHome             `json:"keyHome"`
	Checks   []calibrate.Finding `json:"checks"`
	Adopted  bool                `json:"adopted"`
	// IsOverruled is set if the next launch, given what this one was, would take another model or key.
	IsOverruled bool `json:"isOverruled"`
}

// lock takes the account, which is loaded on first use because a keyring may have to be unlocked.
func (a *account) lock(ctx context.Context) (unlock func()) {
	a.mu.Lock()
	if !a.loaded {
		a.loaded = true
		a.load(context.WithoutCancel(ctx))
	}
	return a.mu.Unlock
}

func (a *account) load(ctx context.Context) {
	saved, _ := a.saved.load() // A damaged file leads to the first use, which reports it.
	if a.config, a.home = atLaunch(a.given, saved); a.home == inKeyring {
		a.config.Key, _ = askKeyring(ctx, func() (string, error) { return keyring.Get(keyringService, saved.Endpoint) })
	}
	switch {
	case a.home == inEnvironment:
		a.ready = true
	case a.home != noKey && a.config.Key == "": // It is asked for again.
		a.home = noKey
	case a.config.BaseURL != "":
		_, err := model.New(a.config)
		a.ready = err == nil
	}
}

func hasKey(c model.Config) bool { return c.Key != "" || c.FetchKey != nil }

// atLaunch returns the model that a launch begins with, and where its key is. What the command line
// names wins, and the environment's key goes to no endpoint but its own.
func atLaunch(given model.Config, saved preferences) (model.Config, keyHome) {
	config, home := given, inEnvironment
	givenEndpoint, _ := endpointOf(given.BaseURL)
	isSavedInUse := saved.Endpoint != "" && (given.BaseURL == "" || givenEndpoint == saved.Endpoint)
	switch {
	case saved.KeyHome == inEnvironment && (!hasKey(given) || givenEndpoint != saved.Endpoint):
		isSavedInUse = false
	case hasKey(given):
		isSavedInUse = isSavedInUse && saved.IsOverEnvironment && (given.Model == "" || givenEndpoint == saved.Endpoint)
	}
	if !hasKey(given) || isSavedInUse && saved.KeyHome != inEnvironment {
		config.Key, config.FetchKey, config.KeySetting, home = "", nil, keyField, noKey
	}
	if isSavedInUse {
		config.BaseURL, config.Model, home = saved.Endpoint, cmp.Or(given.Model, saved.Model), saved.KeyHome
	}
	if hasKey(given) && home == inMemory { // The typed key went with its launch.
		return given, inEnvironment
	}
	return config, home
}

// endpointOf returns an address in the one spelling under which its key is kept.
func endpointOf(address string) (string, error) {
	client, err := model.New(model.Config{BaseURL: address, Key: "unused"})
	if err != nil {
		return "", err
	}
	return client.BaseURL(), nil
}

// askKeyring bounds a call that takes no context.
func askKeyring(ctx context.Context, ask func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, keyringLimit)
	defer cancel()
	var text string
	answered := make(chan error, 1)
	go func() {
		var err error
		text, err = ask()
		answered <- err
	}()
	select {
	case err := <-answered:
		return text, err
	case <-ctx.Done():
		return "", errors.New("the keyring does not answer")
	}
}

// model returns the settings for a run, and whether a model can be asked with them.
func (a *account) model(ctx context.Context) (model.Config, bool) {
	defer a.lock(ctx)()
	if !a.ready {
		return model.Config{}, false
	}
	return a.config, true
}

func (a *account) describe(ctx context.Context, _ nothing) (accountView, error) {
	defer a.lock(ctx)()
	return a.view(), nil
}

func (a *account) view() accountView {
	endpoint, _ := endpointOf(a.config.BaseURL) // An address that is refused may hold a credential.
	view := accountView{Ready: a.ready, Endpoint: endpoint, Model: cmp.Or(a.config.Model, model.DefaultModel), KeyHome: a.home}
	saved, _ := a.saved.load() // Without the file, the next launch has what this one was given.
	next, home := atLaunch(a.given, saved)
	nextEndpoint, _ := endpointOf(next.BaseURL)
	view.IsOverruled = a.ready && (nextEndpoint != endpoint || cmp.Or(next.Model, model.DefaultModel) != view.Model || home != a.home)
	return view
}

type connectRequest struct{ Endpoint, Model, Key string }

// connect tests a model with real requests, and adopts it if the endpoint takes the key. One slip
// in the other checks does not prove a model useless, so those only warn.
func (a *account) connect(ctx context.Context, r connectRequest) (accountView, error) {
	if strings.TrimSpace(r.Endpoint) == "" || strings.TrimSpace(r.Model) == "" {
		return accountView{}, refuse("give the provider's address and the model's name")
	}
	endpoint, err := endpointOf(r.Endpoint)
	if err != nil {
		return accountView{}, agent.BadInput(err)
	}
	// The account stays unlocked meanwhile, so that an endpoint that hangs holds up nothing else.
	config, home := a.candidate(ctx, endpoint, r)
	checks, err := check(ctx, config)
	if ctx.Err() != nil {
		return accountView{}, ctx.Err()
	}
	defer a.lock(ctx)()
	accepted := slices.ContainsFunc(checks, func(f calibrate.Finding) bool { return f.Name == "key" && f.Verdict == calibrate.Passed })
	if accepted {
		err = a.adopt(ctx, config, home)
	}
	view := a.view()
	view.Checks, view.Adopted = checks, accepted
	return view, err
}

// candidate returns the settings to test. The key in use goes along only to the endpoint that has it.
func (a *account) candidate(ctx context.Context, endpoint string, r connectRequest) (config model.Config, home keyHome) {
	defer a.lock(ctx)()
	config = a.given
	config.BaseURL, config.Model = endpoint, strings.TrimSpace(r.Model)
	config.Key, config.FetchKey, config.KeySetting = strings.TrimSpace(r.Key), nil, keyField
	if config.Model != a.given.Model {
		config.RealModel = ""
	}
	if config.Key == "" && endpoint == a.view().Endpoint {
		config.Key, config.FetchKey, config.KeySetting, home = a.config.Key, a.config.FetchKey, a.config.KeySetting, a.home
	}
	return config, home
}

func check(ctx context.Context, config model.Config) ([]calibrate.Finding, error) {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	checks, _, err := agent.TryModel(ctx, agent.Config{Model: config})
	if err != nil {
		return nil, agent.BadInput(err)
	}
	for i := range checks {
		checks[i].Cure = inWindowWords(checks[i].Cure)
	}
	return checks, nil
}

// adopt uses a model from now on. home is noKey for a key that has just been typed.
func (a *account) adopt(ctx context.Context, config model.Config, home keyHome) error {
	var old preferences
	if home == noKey && config.Key != "" {
		home = inKeyring
		if _, err := askKeyring(ctx, func() (string, error) { return "", keyring.Set(keyringService, config.BaseURL, config.Key) }); err != nil {
			home = inMemory
		}
	}
	if _, err := a.saved.change(func(p *preferences) {
		old, p.Endpoint, p.Model, p.KeyHome, p.IsOverEnvironment = *p, config.BaseURL, config.Model, home, hasKey(a.given)
	}); err != nil {
		return err
	}
	a.config, a.home, a.ready = config, home, true
	if old.KeyHome == inKeyring && (old.Endpoint != config.BaseURL || home != inKeyring) {
		return dropKey(ctx, old.Endpoint)
	}
	return nil
}

func dropKey(ctx context.Context, endpoint string) error {
	_, err := askKeyring(ctx, func() (string, error) { return "", keyring.Delete(keyringService, endpoint) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("the key for %s is still in the keyring, where you can remove it by hand: %w", endpoint, err)
	}
	return nil
}

func (a *account) forget(ctx context.Context, _ nothing) (accountView, error) {
	defer a.lock(ctx)()
	if a.home == inKeyring {
		if err := dropKey(ctx, a.view().Endpoint); err != nil {
			return accountView{}, err
		}
	}
	if _, err := a.saved.change(func(p *preferences) { p.IsOverEnvironment = false }); err != nil {
		return accountView{}, err
	}
	if a.config.Key, a.config.FetchKey, a.home, a.ready = "", nil, noKey, false; hasKey(a.given) {
		a.load(ctx)
	}
	return a.view(), nil
}

func (a *account) theme() string {
	saved, _ := a.saved.load() // Without the file, the system chooses.
	return saved.Theme
}

func (a *account) setTheme(_ context.Context, r struct{ Theme string }) error {
	if !slices.Contains([]string{"", "light", "dark"}, r.Theme) {
		return agent.BadInput(errors.New("the theme is light, dark or empty"))
	}
	_, err := a.saved.change(func(p *preferences) { p.Theme = r.Theme })
	return err
}
