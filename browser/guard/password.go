package guard

import (
	"fmt"
	"slices"
	"strings"
)

// Mask adds to the Rule a password that was typed as plain text. Redact leaves it, since the
// model knows it and a replay needs it, but pictures go into reports.
func (s *Secrets) Mask(password string) {
	part := wholeOf(password)
	if part.Reach == Alone {
		part.Reach = Labelled
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.shown, func(n *needle) bool { return n.Part == part }) {
		s.shown, s.rule = append(s.shown, &needle{Part: part, kind: partOfValue}), nil
	}
}

// Passwords makes secrets, only to redact with, of what was typed into password fields. In that
// order they are PASSWORD, PASSWORD_2 and so on, but for the names that are taken.
func Passwords(values, taken []string) *Secrets {
	var named []Secret
	for n := 1; len(named) < len(values); n++ {
		if name := strings.TrimSuffix(fmt.Sprintf("PASSWORD_%d", n), "_1"); !slices.Contains(taken, name) {
			named = append(named, Secret{name: name, value: values[len(named)]})
		}
	}
	s := &Secrets{}
	s.add(named)
	return s
}

// Learn makes a secret of a password that a person has typed on a page, unless it is one, and returns its placeholder.
func (s *Secrets) Learn(password, pageURL string) string {
	_, host, _ := webHost(pageURL) // A secret without a host is typed nowhere.
	name := Passwords([]string{password}, s.takenNames()).Names()[0]
	for _, known := range slices.Concat(s.all(), s.reserve) {
		if known.value == password {
			name = known.name
		}
	}
	secret := Secret{name: name, host: pattern(host), value: password}
	if !slices.ContainsFunc(s.all(), func(known Secret) bool { return known.name == name && known.host.matches(host) }) {
		s.add([]Secret{secret})
	}
	return secret.String()
}

func (s *Secrets) takenNames() (names []string) {
	for _, known := range slices.Concat(s.all(), s.reserve) {
		names = append(names, known.name)
	}
	return names
}

// ExpectPasswords comes before the browser opens, if a person may come to type one there.
func (s *Secrets) ExpectPasswords() { s.expectsPasswords = true }
