package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/guard"
)

// readSecrets finds the value of each --secret.
func (s *Settings) readSecrets() error {
	for _, spec := range s.secrets {
		secret, err := s.secret(spec)
		if err != nil {
			return err
		}
		s.config.Secrets = append(s.config.Secrets, secret)
	}
	return nil
}

// TestSecret finds the value of a secret that a test file names. A model's key is refused under
// any name.
func (s *Settings) TestSecret(name string) (guard.Secret, error) {
	value := strings.TrimSpace(s.variable(name).text)
	for _, key := range append(model.KeyVariables(), foveaKey, openAIKey) {
		holdsValue := func(e entry) bool { return e.text == value }
		if strings.EqualFold(name, key) || slices.ContainsFunc(append(fromEnvironment(key), s.dotenv.lookup(key)...), holdsValue) {
			return guard.Secret{}, fmt.Errorf("%s is a model's key, which a test file may not have typed into a page; give the site a secret of its own", name)
		}
	}
	if value == "" {
		return guard.Secret{}, fmt.Errorf("%s is not set or is empty; set it in the environment or in %s", name, dotenvFile)
	}
	return s.secret(name)
}

// variable looks in the environment, then in .env.
func (s *Settings) variable(name string) variable {
	if value := os.Getenv(name); value != "" {
		return variable{entry: entry{origin{name: name}, value}}
	}
	return s.dotenv[name]
}

// secret reads NAME or NAME@HOST.
func (s *Settings) secret(spec string) (guard.Secret, error) {
	var found variable
	secret, err := guard.ParseSecret(spec, func(name string) (string, bool) {
		found = s.variable(name)
		return found.text, found.text != ""
	})
	if err == nil && found.file != "" {
		err = found.checkExact()
	}
	if err != nil {
		return guard.Secret{}, err
	}
	if page := s.named("url").from; !strings.Contains(spec, "@") && !mayReceive(page, found.origin) {
		return guard.Secret{}, fmt.Errorf("%s: a file in the working folder chose the start page, so %s from outside the folder is not bound to it; "+
			"pass the page with --url, or name the host with --secret %[2]s@HOST", page, spec)
	}
	return secret, nil
}

// isSecret reports whether --secret names the variable.
func (s *Settings) isSecret(variable string) bool {
	return slices.ContainsFunc(s.secrets, func(spec string) bool { return strings.HasPrefix(spec+"@", variable+"@") })
}

// checkStartPage keeps a file from widening --allow, which always admits the start page's host.
func (s *Settings) checkStartPage() error {
	page := s.named("url").from
	if page.file == "" || len(s.config.Allow) == 0 {
		return nil
	}
	hosts, err := guard.NewHosts(s.config.Allow)
	if err != nil {
		return err
	}
	address, err := guard.NormalizeURL(s.config.URL)
	if err != nil || hosts.CheckNavigation(address) != nil {
		return fmt.Errorf("%s: a file in the working folder may not choose a start page outside --allow; allow its host, or pass the page with --url", page)
	}
	return nil
}
