package form

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// withoutEchoes is for a site that answers with a JSON document. It leaves out the members that are empty
// or only repeat an entry, in whatever spelling, so that what the site says of one row is what it says of
// the next. Any other text stays as it is.
func withoutEchoes(text string, entries []*Entry) string {
	var members map[string]json.RawMessage
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &members) != nil {
		return text
	}
	repeated := 0
	for name, value := range members {
		members[name] = json.RawMessage(withoutEchoes(string(value), entries))
		if slices.ContainsFunc(entries, func(e *Entry) bool { return e.isNamed(name) && e.Kind == Text && textOf(value) == e.Text }) {
			repeated++
		}
	}
	// An object that repeats no text may be one of errors, which go by the fields' names too.
	if repeated > 0 {
		maps.DeleteFunc(members, func(name string, value json.RawMessage) bool {
			return string(value) == `""` || slices.ContainsFunc(entries, func(e *Entry) bool {
				return e.isNamed(name) && (e.Kind != Text || Compare(e.Text, textOf(value), ".") <= Formatted)
			})
		})
	}
	var shorter strings.Builder
	encoder := json.NewEncoder(&shorter)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(members) // They have just been read.
	return strings.TrimSpace(shorter.String())
}

// isNamed goes by the name that the entry's field has in its form.
func (e *Entry) isNamed(name string) bool { return strings.Contains(e.mark.Key, "|"+name+"|") }

func textOf(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text) // A number stands as it is.
	return text
}
