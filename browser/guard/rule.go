package guard

import (
	"net/url"
	"slices"
	"strings"
)

// Rule is how a page's script finds what Redact would. The patterns are JavaScript's.
type Rule struct {
	Parts         []Part `json:"parts"`
	Gaps          string `json:"gaps"`
	Incidental    string `json:"incidental"`
	Labelled      string `json:"labelled"`
	ContextLength int    `json:"contextLength"`
}

// JavaScript's encodeURIComponent leaves these as they are.
var asComponent = strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// Rule returns the present rule, with each Part plain and URL-encoded. It is nil if nothing is hidden.
func (s *Secrets) Rule() *Rule {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rule != nil || len(s.shown) == 0 {
		return s.rule
	}
	s.rule = &Rule{
		Gaps: "[" + strings.ReplaceAll(gaps, "-", `\-`) + "]|%20|%2[bB]", Incidental: incidental, Labelled: s.labelledSource(), ContextLength: contextLength,
	}
	for _, n := range s.shown {
		query := url.QueryEscape(n.Text)
		forms := []string{n.Text, query, asComponent.Replace(query), strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query), url.PathEscape(n.Text)}
		slices.Sort(forms)
		for _, form := range slices.Compact(forms) {
			if reach := s.reachOf(n); reach != "" {
				s.rule.Parts = append(s.rule.Parts, Part{form, reach})
			}
		}
	}
	return s.rule
}

// Widened runs compare with weak values hidden wherever they stand, as they are in the pictures and
// hashes that the first release stored. With no weak value it does nothing.
func (s *Secrets) Widened(compare func()) {
	if !slices.ContainsFunc(s.all(), func(secret Secret) bool { return wholeOf(secret.value).Reach == Alone }) {
		return
	}
	widen := func(isWide bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.isWide, s.rule = isWide, nil
	}
	widen(true)
	defer widen(false)
	compare()
}

func (s *Secrets) reachOf(n *needle) Reach {
	if s.isWide && n.kind != partOfValue {
		return Anywhere
	}
	return n.Reach
}
