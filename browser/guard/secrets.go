package guard

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/browser/slot"
)

// Secrets are the secrets of a run, each bound to its hosts. They are safe for concurrent use,
// and a nil *Secrets holds none.
type Secrets struct {
	secrets   atomic.Pointer[[]Secret]
	reserve   []Secret
	startHost pattern
	httpsOnly bool
	// expectsPasswords is set if Learn may add some.
	expectsPasswords bool

	mu       sync.RWMutex
	labelled *regexp.Regexp
	finder   finder
	// shown are the needles that pages are searched for, and rule is made of them when it is needed.
	shown []*needle
	rule  *Rule
	// isWide is set during Widened.
	isWide bool
}

// NewSecrets binds each secret that names no host to the start page's. A name may come more
// than once, for several hosts.
func NewSecrets(secrets []Secret, startURL string) (*Secrets, error) {
	scheme, host, err := parseStart(startURL)
	if err != nil {
		return nil, fmt.Errorf("the start page: %w", err)
	}
	s := &Secrets{startHost: pattern(host), httpsOnly: scheme == "https"}
	s.reserve = slices.DeleteFunc(slices.Clone(secrets), func(secret Secret) bool { return !secret.inReserve })
	if err := s.bind(slices.DeleteFunc(slices.Clone(secrets), func(secret Secret) bool { return secret.inReserve })); err != nil {
		return nil, err
	}
	s.RedactOwn(startURL)
	return s, nil
}

// InReserve returns the secret as one that a run neither types nor looks for until it is admitted.
func (s Secret) InReserve() Secret {
	s.inReserve = true
	return s
}

// Admit puts to use the secrets in reserve that a person's own words name.
func (s *Secrets) Admit(words string) error {
	return s.bind(slices.DeleteFunc(slices.Clone(s.reserve), func(secret Secret) bool {
		return !strings.Contains(words, secret.String()) || s.Uses(secret.String())
	}))
}

// Expected reports whether there are secrets, or may be later.
func (s *Secrets) Expected() bool {
	return s != nil && (s.expectsPasswords || len(s.all())+len(s.reserve) > 0)
}

func (s *Secrets) bind(more []Secret) error {
	all := slices.Concat(s.all(), more)
	for i := range more {
		secret := &more[i]
		if secret.host = cmp.Or(secret.host, s.startHost); secret.host == "" {
			return fmt.Errorf("--secret %s has no host to be typed on; give --url, or write --secret %[1]s@HOST", secret.name)
		}
		if slices.ContainsFunc(all, func(other Secret) bool { return strings.Contains(secret.value, other.String()) }) {
			return fmt.Errorf("--secret %s: the value holds a secret's placeholder; set it to the text to type", secret.name)
		}
	}
	s.add(more)
	return nil
}

func (s *Secrets) add(more []Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.secrets.Store(new(slices.Concat(s.all(), more)))
	s.labelled, s.rule = regexp.MustCompile("(?i)"+s.labelledSource()), nil
	for _, secret := range more {
		add := func(kind needleKind, part Part) {
			n := &needle{Part: part, placeholder: secret.String(), kind: kind}
			if s.finder.add(n); kind != verbatim {
				s.shown = append(s.shown, n)
			}
		}
		for _, text := range secret.hidden() {
			whole := wholeOf(text)
			add(wholeValue, whole)
			add(verbatim, Part{text, whole.Reach})
			for _, form := range base64Forms(text) {
				add(verbatim, Part{form, Anywhere})
			}
		}
		for _, part := range partsOf(secret.core()) {
			add(partOfValue, part)
		}
	}
}

func (s *Secrets) labelledSource() string {
	return fmt.Sprintf(labelled, strings.Join(append([]string{""}, s.Names()...), "|"))
}

func (s *Secrets) all() []Secret {
	if s == nil || s.secrets.Load() == nil {
		return nil
	}
	return *s.secrets.Load()
}

// Names returns each secret's name once, in the order given.
func (s *Secrets) Names() []string {
	var names []string
	for _, secret := range s.all() {
		if !slices.Contains(names, secret.name) {
			names = append(names, secret.name)
		}
	}
	return names
}

// Uses reports whether text holds a secret's placeholder.
func (s *Secrets) Uses(text string) bool { return len(s.slots(text)) > 0 }

// slots returns each {{NAME}} that stands for a secret.
func (s *Secrets) slots(text string) []slot.Slot {
	return slices.DeleteFunc(slices.Collect(slot.All(text)), func(at slot.Slot) bool {
		return !slices.ContainsFunc(s.all(), func(secret Secret) bool { return secret.name == at.Inside() })
	})
}

// Expand returns text as it is to be typed into the frame at frameURL, with each secret's
// placeholder replaced by its value, or by its code at the time now. It fails if the frame is
// not on that secret's host. Any other {{...}} is plain text.
func (s *Secrets) Expand(text, frameURL string, now time.Time) (string, error) {
	var expanded strings.Builder
	done := 0
	for _, at := range s.slots(text) {
		secret, err := s.release(at.Name, frameURL)
		if err != nil {
			return "", err
		}
		value, err := secret.typed(now)
		if err != nil {
			return "", fmt.Errorf("making a code for %s: %w", secret, err)
		}
		expanded.WriteString(text[done:at.Start] + value)
		done = at.End
	}
	return expanded.String() + text[done:], nil
}

func (s *Secrets) release(name, frameURL string) (Secret, error) {
	placeholder := slot.Of(name)
	scheme, host, err := webHost(frameURL)
	if err != nil {
		return Secret{}, fmt.Errorf("%s was not typed: the field is not in an http or https page", placeholder)
	}
	var hosts []string
	for _, secret := range s.all() {
		switch {
		case secret.name != name:
		case !secret.host.matches(host):
			hosts = append(hosts, string(secret.host))
		case s.httpsOnly && scheme != "https":
			return Secret{}, fmt.Errorf("%s was not typed: the run began on https, and this page is plain http", placeholder)
		default:
			return secret, nil
		}
	}
	return Secret{}, fmt.Errorf("%s was not typed: it is only for %s, and this field is on %s; to permit it, add --secret %s@%[3]s",
		placeholder, strings.Join(hosts, " and "), host, name)
}
