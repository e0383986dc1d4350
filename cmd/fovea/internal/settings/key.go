package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/proctree"
)

const (
	foveaKey      = "FOVEA_API_KEY"
	openAIKey     = "OPENAI_API_KEY"
	azureKey      = "AZURE_OPENAI_API_KEY"
	openAIBaseURL = "OPENAI_BASE_URL"
	azureEndpoint = "AZURE_OPENAI_ENDPOINT"

	keyCommandGrace = time.Second
)

// Model returns the model's loaded settings, with the key that may go to its endpoint, if any.
func (s *Settings) Model() (model.Config, error) {
	config, chosen := s.config.Model, s.named("base-url").from
	host := hostOf(cmp.Or(config.BaseURL, model.DefaultBaseURL))
	if s.keyCommand != "" {
		if chosen.file != "" {
			return config, fmt.Errorf("%s: a file in the working folder chose %s, so the key of --key-command is not sent there; "+
				"if you trust that address, pass it with --base-url", chosen, host)
		}
		config.KeySetting, config.FetchKey = "--key-command", s.runKeyCommand
		return config, nil
	}
	config.KeySetting = keyVariable(host, chosen)
	preferred := []string{foveaKey, config.KeySetting}
	keys := slices.Concat(
		fromEnvironment(preferred...), s.dotenv.lookup(preferred...),
		fromEnvironment(openAIKey), s.dotenv.lookup(openAIKey),
	)
	keys = slices.DeleteFunc(keys, func(key entry) bool { return key.name == openAIKey && config.IsForeignKey(key.text) })
	if config.KeySetting == openAIKey && config.IsForeignKey(s.variable(openAIKey).text) {
		config.KeySetting = foveaKey
	}
	if i := slices.IndexFunc(keys, func(key entry) bool { return mayReceive(chosen, key.origin) }); i >= 0 {
		config.Key, config.KeySetting = keys[i].text, keys[i].name
		if keys[i].file != "" {
			config.KeySetting += " in " + keys[i].file
		}
		return config, nil
	}
	if len(keys) > 0 {
		return config, fmt.Errorf("%s: a file in the working folder chose %s, so %s from outside the folder is not sent there; "+
			"if you trust that address, pass it with --base-url, or put its key in %s", chosen, host, keys[0].name, dotenvFile)
	}
	return config, nil
}

// runKeyCommand returns what the command prints. Its error holds what it printed on stderr.
func (s *Settings) runKeyCommand(ctx context.Context) (string, error) {
	var key, complaint strings.Builder
	command := proctree.Shell(s.keyCommand)
	command.Stdout, command.Stderr, command.WaitDelay = &key, &complaint, keyCommandGrace
	tree, err := proctree.Start(command, keyCommandGrace)
	if err != nil {
		return "", err
	}
	defer tree.Kill()
	defer context.AfterFunc(ctx, tree.Kill)()
	// ErrWaitDelay is a success that left a helper running.
	if err := command.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("%w: %s", err, complaint.String())
	}
	return key.String(), nil
}

// keyVariable returns the variable that usually holds the key for host.
func keyVariable(host string, chosen origin) string {
	if chosen.name == azureEndpoint || host == hostOf(os.Getenv(azureEndpoint)) {
		return azureKey
	}
	// OpenAI's is tried for any other host, since proxies and local servers use its name.
	if host = strings.TrimSuffix(host, ":443"); strings.Contains(host, ":") {
		return openAIKey
	}
	return cmp.Or(model.KeyVariable(host), openAIKey)
}

// mayReceive reports whether the address that was chosen may be sent a credential. One that a
// file chose gets only what the folder itself holds, and a linked .env holds someone else's.
func mayReceive(chosen, credential origin) bool {
	if chosen.file == "" || chosen.file == credential.file {
		return true
	}
	if credential.file == "" {
		return false
	}
	info, err := os.Lstat(credential.file)
	return err == nil && info.Mode().IsRegular()
}

// withAzurePath turns Azure's resource address, or the longer one that its portal shows, into
// the address of its OpenAI API. Any other entry is returned as it is.
func withAzurePath(e entry) entry {
	if u, err := url.Parse(e.text); err == nil && e.name == azureEndpoint {
		prefix, _, _ := strings.Cut(strings.TrimRight(u.Path, "/")+"/openai/", "/openai/")
		u.Path, u.RawQuery = prefix+"/openai/v1/", ""
		e.text = u.String()
	}
	return e
}

// hostOf returns the host and port of an address, or "" if it has none.
func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}
