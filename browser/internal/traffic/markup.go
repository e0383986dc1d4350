package traffic

import (
	"errors"
	"strings"

	"golang.org/x/net/html"

	"github.com/fovea-agent/fovea/browser/guard"
)

var errSplitSecret = errors.New("the page shows a secret that cannot be left out of a PDF")

// maskMarkup puts each secret's name in its place, wherever a PDF would hold it.
func maskMarkup(markup string, secrets *guard.Secrets) (string, error) {
	if secrets.Rule() == nil {
		return markup, nil
	}
	var masked, shown strings.Builder
	tokens, isStyle := html.NewTokenizer(strings.NewReader(markup)), false
	for tokens.Next() != html.ErrorToken {
		raw := string(tokens.Raw())
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && isStyle:
			masked.WriteString(secrets.Redact(raw))
		case token.Type == html.TextToken:
			text := secrets.Redact(token.Data)
			shown.WriteString(text + "\n")
			masked.WriteString(html.EscapeString(text))
		case token.Type == html.StartTagToken:
			if err := maskAttributes(&token, secrets, &shown); err != nil {
				return "", err
			}
			isStyle = token.Data == "style"
			masked.WriteString(token.String())
		default:
			isStyle = false
			masked.WriteString(raw)
		}
	}
	if secrets.Redact(shown.String()) != shown.String() { // It is spread over several elements.
		return "", errSplitSecret
	}
	return masked.String(), nil
}

func maskAttributes(tag *html.Token, secrets *guard.Secrets, shown *strings.Builder) (err error) {
	for i, a := range tag.Attr {
		switch {
		case a.Key == "srcdoc":
			if a.Val, err = maskMarkup(a.Val, secrets); err != nil {
				return err
			}
		case a.Key == "value" && tag.Data == "input":
			a.Val = secrets.Redact(a.Val)
			shown.WriteString(a.Val + "\n")
		case a.Key != "class" && a.Key != "id" && a.Key != "type": // Those only choose styles, and may equal a weak secret.
			a.Val = secrets.Redact(a.Val)
		}
		tag.Attr[i] = a
	}
	return nil
}
