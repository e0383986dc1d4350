package model

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// soleAnswer returns the one answer that texts hold, however often they repeat it.
func soleAnswer(texts []string) (string, *failure) {
	var answers []string
	for _, text := range texts {
		answers = append(answers, answersIn(text)...)
	}
	switch {
	case len(answers) == 0:
		return "", &failure{kind: Empty}
	case len(slices.CompactFunc(answers, sameJSON)) > 1:
		return "", &failure{kind: Ambiguous}
	}
	return answers[0], nil
}

// answersIn takes the JSON objects out of the prose, code fence or thinking that a model
// without an enforced schema puts around them. If any object is broken, the text stays whole
// for the caller to reject: a piece of an answer must never pass for an answer.
func answersIn(text string) []string {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") {
		if _, after, thought := strings.Cut(text, "</think>"); thought {
			text = strings.TrimSpace(after)
		}
	}
	if text == "" {
		return nil
	}
	if json.Valid([]byte(text)) || strings.HasPrefix(text, "<think>") {
		return []string{text}
	}
	var objects []string
	for rest := text; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
			return []string{text}
		}
		objects, rest = append(objects, string(object)), rest[len(object):]
	}
	if objects == nil {
		return []string{text}
	}
	return objects
}

func sameJSON(a, b string) bool {
	var x, y bytes.Buffer
	return a == b || json.Compact(&x, []byte(a)) == nil && json.Compact(&y, []byte(b)) == nil && bytes.Equal(x.Bytes(), y.Bytes())
}
