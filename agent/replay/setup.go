package replay

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/history"
)

// inheritSetup fills in from a run what the user has not set. A run folder may be a stranger's,
// so it grants nothing: it can only narrow the hosts, and say which secrets and files it lacks.
func inheritSetup(config *engine.Config, run history.Run, recording *Recording) error {
	b, setup := &config.Browser, run.Setup
	b.Viewport = cmp.Or(b.Viewport, image.Pt(setup.Width, setup.Height))
	b.Zoom, b.Device, b.Locale = cmp.Or(b.Zoom, setup.Zoom), cmp.Or(b.Device, setup.Device), cmp.Or(b.Locale, setup.Locale)
	if b.CDP == "" {
		b.Geolocation = cmp.Or(b.Geolocation, (*browser.Position)(setup.Geolocation))
	}

	problems := []error{inheritStartPage(config, run), inheritHosts(config, setup.Allow)}
	for _, name := range setup.Secrets {
		if !slices.ContainsFunc(config.Secrets, func(s guard.Secret) bool { return s.String() == slot.Of(name) }) {
			problems = append(problems, fmt.Errorf("the run had the secret %s; give it again with --secret %[1]s", name))
		}
	}
	for _, name := range recording.uploads() {
		if !b.CanUpload(name) {
			problems = append(problems, fmt.Errorf("the run uploaded %s; give a file of that name with --file", name))
		}
	}
	return errors.Join(problems...)
}

// uploads names each file once.
func (r *Recording) uploads() (names []string) {
	for _, a := range r.Actions() {
		if upload, ok := a.(action.Upload); ok && !slices.Contains(names, upload.File) {
			names = append(names, upload.File)
		}
	}
	return names
}

func inheritStartPage(config *engine.Config, run history.Run) error {
	if config.URL != "" || run.URL == "" {
		return nil
	}
	config.URL = run.URL
	if slices.ContainsFunc(run.Setup.Secrets, func(name string) bool { return strings.Contains(run.URL, slot.Of(name)) }) {
		return errors.New("the run's start page held a secret, which was not kept; give the page with --url")
	}
	if len(config.Allow) == 0 {
		return nil
	}
	hosts, err := guard.NewHosts(config.Allow)
	if err == nil && hosts.CheckNavigation(run.URL) != nil {
		return fmt.Errorf("the run's start page, %s, is outside --allow; allow its host, or pass the page with --url", run.URL)
	}
	return err
}

// inheritHosts takes over a run's list only on a private site, where every host is open without
// one. Anywhere else, a listed name could lead into the private network.
func inheritHosts(config *engine.Config, allow []string) error {
	if len(config.Allow) > 0 || len(allow) == 0 {
		return nil
	}
	start, _ := guard.NormalizeURL(config.URL) // No start page is no private one.
	if unlisted, err := guard.NewHosts(nil, start); err != nil || unlisted.Restricts() {
		return fmt.Errorf("the run had a list of hosts, which a run folder cannot grant; give it again with --allow %s", strings.Join(allow, " --allow "))
	}
	config.Allow = allow
	return nil
}
