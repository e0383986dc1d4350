package report

import (
	"errors"
	"io"
	"slices"

	"golang.org/x/net/html"
)

// ownWords are the classes of the elements that hold fovea's messages, and not a person's, a page's or a model's text.
var ownWords = []string{"reason", "error", "notice", "handover", "warnings", "troubles"}

// Reword copies a report, with each of fovea's messages in it put into other words.
func Reword(to io.Writer, report io.Reader, reword func(string) string) error {
	tokens := html.NewTokenizer(report)
	// inside is the tag of such an element, none of which holds another of its tag.
	inside := ""
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		switch token := tokens.Token(); {
		case token.Type == html.StartTagToken && inside == "" && slices.ContainsFunc(token.Attr, isOwnClass):
			inside = token.Data
		case token.Type == html.EndTagToken && token.Data == inside:
			inside = ""
		case token.Type == html.TextToken && inside != "":
			raw = html.EscapeString(reword(token.Data))
		}
		if _, err := io.WriteString(to, raw); err != nil {
			return err
		}
	}
	if err := tokens.Err(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func isOwnClass(a html.Attribute) bool { return a.Key == "class" && slices.Contains(ownWords, a.Val) }
