package guard

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/fovea-agent/fovea/browser/slot"
)

const maxSecretBytes = 16 << 10

var secretName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Secret is a value that the model may have typed, as {{NAME}}, but never sees.
type Secret struct {
	name  string
	host  pattern
	value string
	// key is set when value is the seed of one-time codes.
	key       *otp.Key
	inReserve bool
}

// ParseSecret reads "NAME" or "NAME@HOST", and takes the value from lookup. The value is a
// TOTP seed if it is an otpauth:// address, or if NAME ends in _TOTP.
func ParseSecret(spec string, lookup func(name string) (string, bool)) (Secret, error) {
	name, host, bound := strings.Cut(spec, "@")
	if !secretName.MatchString(name) {
		// The text is not repeated, as it may be the secret itself.
		return Secret{}, errors.New("--secret takes the name of an environment variable, as NAME or NAME@HOST, and never a value")
	}
	s := Secret{name: name}
	var err error
	if bound {
		if s.host, err = parsePattern(host); err != nil {
			return Secret{}, fmt.Errorf("--secret %s: %w", name, err)
		}
	}
	value, found := lookup(name)
	switch {
	case !found, strings.TrimSpace(value) == "":
		return Secret{}, fmt.Errorf("--secret %s: the variable %[1]s is not set or is empty; set it in the environment or in .env", name)
	case len(value) > maxSecretBytes, !utf8.ValidString(value):
		return Secret{}, fmt.Errorf("--secret %s: the value must be UTF-8 text of at most 16 KB", name)
	}
	s.value = value
	if address, ok := s.keyAddress(); ok {
		if s.key, ok = parseKey(address); !ok {
			return Secret{}, fmt.Errorf("--secret %s: the value is not a TOTP seed; give the base32 key or the "+
				"otpauth://totp/ address that the site showed at set-up", name)
		}
	}
	return s, nil
}

func (s Secret) keyAddress() (string, bool) {
	if scheme, _ := splitScheme(s.value); scheme == "otpauth" {
		return s.value, true
	}
	seed := strings.Join(strings.Fields(s.value), "")
	return "otpauth://totp/?secret=" + url.QueryEscape(seed), strings.HasSuffix(s.name, "_TOTP")
}

// parseKey hides its cause, since the library's errors quote the seed.
func parseKey(address string) (*otp.Key, bool) {
	key, err := otp.NewKeyFromURL(address)
	if err != nil || key.Type() != "totp" || key.Secret() == "" {
		return nil, false
	}
	_, err = code(key, time.Unix(0, 0))
	return key, err == nil
}

func code(key *otp.Key, now time.Time) (string, error) {
	return totp.GenerateCodeCustom(key.Secret(), now, totp.ValidateOpts{
		Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm(), Encoder: key.Encoder(),
	})
}

// String returns the placeholder, so that printing a Secret shows no value.
func (s Secret) String() string { return slot.Of(s.name) }

// Name returns the name of its environment variable.
func (s Secret) Name() string { return s.name }

// GoString is String, for the %#v verb.
func (s Secret) GoString() string { return s.String() }

// typed returns what goes into the page.
func (s Secret) typed(now time.Time) (string, error) {
	if s.key != nil {
		return code(s.key, now)
	}
	return s.value, nil
}

// hidden returns the texts that must not be shown. Pages trim what they are given.
func (s Secret) hidden() []string {
	texts := []string{s.value}
	if trimmed := strings.TrimSpace(s.value); trimmed != s.value {
		texts = append(texts, trimmed)
	}
	if s.key != nil && s.key.Secret() != s.value {
		texts = append(texts, s.key.Secret())
	}
	return texts
}

// core returns the text whose parts are secret too. The rest of a seed's address is not.
func (s Secret) core() string {
	if s.key != nil {
		return s.key.Secret()
	}
	return s.value
}
