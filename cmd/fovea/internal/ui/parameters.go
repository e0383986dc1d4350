package ui

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/slot"
)

// parameterName is what a slot holds if the person is to be asked for its value. Any other, such as {{7*7}}, is text.
var parameterName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN\x{200C}\x{200D}_ .'’-]{0,59}$`)

// parameters fills in the slots of a task and its start page. Neither case nor spaces tell two names apart.
type parameters struct {
	values  map[string]string
	secrets []guard.Secret
	// missing are those without a value, as they were first spelled.
	missing []string
}

func (p *parameters) value(inside string) (value string, isKnown bool) {
	name := strings.Join(strings.Fields(inside), " ")
	isSame := func(other string) bool { return strings.EqualFold(name, other) }
	if !parameterName.MatchString(name) {
		return "", false
	}
	for given, value := range p.values {
		if isSame(given) {
			return value, true
		}
	}
	if !slices.ContainsFunc(p.missing, isSame) {
		p.missing = append(p.missing, name)
	}
	return "", false
}

// fill spells each value for its place, which is what stands before it. A secret is no parameter: it stays
// a slot, for the browser to fill in.
func (p *parameters) fill(text string, spell func(before, value string) string) string {
	var filled strings.Builder
	done := 0
	for s := range slot.All(text) {
		filled.WriteString(text[done:s.Start])
		done = s.End
		if secret, isSecret := p.secretOf(s.Inside()); isSecret {
			filled.WriteString(secret)
		} else if value, isKnown := p.value(s.Inside()); isKnown {
			filled.WriteString(spell(filled.String(), value))
		} else {
			filled.WriteString(text[s.Start:s.End])
		}
	}
	return strings.TrimSpace(filled.String() + text[done:])
}

// secretOf prefers the secret of just that case.
func (p *parameters) secretOf(inside string) (placeholder string, isSecret bool) {
	name := strings.TrimSpace(inside)
	for _, secret := range p.secrets {
		if secret.Name() == name || !isSecret && strings.EqualFold(secret.Name(), name) {
			placeholder, isSecret = secret.String(), true
		}
	}
	return placeholder, isSecret
}

// inAddress leaves a value as it is where it names the site, keeps its slashes in a path, and makes it one value in a query.
func inAddress(before, value string) string {
	value = strings.TrimSpace(value)
	switch {
	case strings.Contains(before, "?"):
		return strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	case strings.ContainsAny(strings.Replace(before, "://", "", 1), "/#"):
		return (&url.URL{Path: value}).EscapedPath()
	}
	return value
}

// filled returns a task and its start page with the values in place, and the parameters that have none.
func (r taskRequest) filled(secrets []guard.Secret) (task, address string, missing []string) {
	p := parameters{values: r.Values, secrets: secrets}
	task, address = p.fill(r.Task, func(_, value string) string { return value }), p.fill(r.URL, inAddress)
	return task, address, p.missing
}

// namedSecrets are those that the task itself names. A parameter's value cannot call one up.
func (r taskRequest) namedSecrets(all []guard.Secret) []guard.Secret {
	task, _, _ := taskRequest{Task: r.Task}.filled(all)
	return secretsIn(task, all)
}
