package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
)

var (
	longWord = regexp.MustCompile(`(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]{12,}`)
	// mixed matches digits amid letters or letters amid digits, as a random word has and a numbered one has not.
	mixed = regexp.MustCompile(`(?i)[a-z]\d+[a-z]|\d[a-z]+\d|^\d+[a-z]{9}|-`)
)

// recordIDIn returns an id in a text that the site has drawn at random, or "". A rehearsal cannot show that a test depends on
// one, since it has the same database. Serial numbers such as INV-1001 come again with the site's sample data.
func (e *explorer) recordIDIn(text string) string {
	for _, word := range longWord.FindAllString(e.passwords.Secrets(nil).Redact(text), -1) {
		if mixed.MatchString(word) && !strings.Contains(e.config.URL, word) {
			return word
		}
	}
	return ""
}

// recordIDOf returns such an id that a flow starts at, aims at or enters, or "".
func (e *explorer) recordIDOf(f *flow) string {
	var texts []string
	for _, on := range f.end().path() {
		texts = append(texts, e.secrets.Redact(on.Start))
		for _, step := range on.Steps {
			entered, _ := action.TextOf(step.Action())
			texts = append(texts, entered)
			for _, target := range step.Targets() {
				texts = slices.Concat(texts, []string{target.Words, target.Section}, target.Record.Phrases())
			}
		}
	}
	return e.recordIDIn(strings.Join(texts, " "))
}
