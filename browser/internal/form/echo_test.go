package form

import "testing"

func TestAJSONAnswerIsReadWithoutWhatItRepeats(t *testing.T) {
	entry := func(name string, kind Kind, text string) *Entry {
		return &Entry{Value: Value{Kind: kind, Text: text}, mark: mark{place: place{Key: "input|" + name + "|"}}}
	}
	entries := []*Entry{entry("name", Text, "Zoë"), entry("note", Text, "a\nb"), entry("size", Choice, "Large")}
	for text, want := range map[string]string{
		`{"data":{"name":"Zo\u00eb","note":"a\r\nb","size":"l","fax":"","id":7},"message":"<Saved>"}`: `{"data":{"id":7},"message":"<Saved>"}`,
		`{"data":{"name":"Zoë","note":"too long","state":"refused"}}`:                                 `{"data":{"note":"too long","state":"refused"}}`,
		`{"errors":{"size":"sold out"}}`:                                                              `{"errors":{"size":"sold out"}}`,
		`{name} was saved`:                                                                            `{name} was saved`,
	} {
		if got := withoutEchoes(text, entries); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}
