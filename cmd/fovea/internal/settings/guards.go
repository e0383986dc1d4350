package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/guard"
)

// readSecrets finds the value of each --secret in the environment, then in .env.
func (s *Settings) readSecrets() error {
	for _, spec := range s.secrets {
		var found variable
		secret, err := guard.ParseSecret(spec, func(name string) (string, bool) {
			found = s.dotenv[name]
			if value := os.Getenv(name); value != "" {
				found = variable{entry: entry{origin{name: name}, value}}
			}
			return found.text, found.text != ""
		})
		if err != nil {
			return err
		}
		if found.file != "" {
			if err := found.checkExact(); err != nil {
				return err
			}
		}
		if page := s.named("url").from; !strings.Contains(spec, "@") && !mayReceive(page, found.origin) {
			return fmt.Errorf("%s: a file in the working folder chose the start page, so %s from outside the folder is not bound to it; "+
				"pass the page with --url, or name the host with --secret %[2]s@HOST", page, spec)
		}
		s.config.Secrets = append(s.config.Secrets, secret)
	}
	return nil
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
