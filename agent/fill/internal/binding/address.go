package binding

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// Address is a web address that may have bindings after its host.
type Address struct{ template Template }

// pastHost matches the start of an address up to where nothing can change its host.
var pastHost = regexp.MustCompile(`(?i)^(https?://)?[^/\\?#:][^/\\?#]*[^/\\?#:][/?#]`)

// ParseAddress reads the bindings in an address. It fails if a cell could choose the site.
func (s *Source) ParseAddress(text string) (Address, error) {
	t, err := s.Parse(text)
	switch {
	case err != nil:
		return Address{}, err
	case len(t.bindings) > 0 && !pastHost.MatchString(t.bindings[0].before):
		return Address{}, errors.New("a cell cannot choose the site; write the host out, as in https://example.com/orders/{{Order}}")
	case t.Repeats():
		return Address{}, errors.New("an address takes one value of a cell, so it cannot have each")
	}
	return Address{t}, nil
}

// IsBound reports whether the address differs from row to row.
func (a Address) IsBound() bool { return len(a.template.bindings) > 0 }

// Columns returns the columns that a binds, each once.
func (a Address) Columns() []int { return a.template.Columns() }

// For returns a row's address. Each cell is escaped, so it stays one segment or one parameter's value.
func (a Address) For(row sheet.Row) (string, error) {
	var address strings.Builder
	for _, b := range a.template.bindings {
		values, err := b.values(row)
		switch {
		case err != nil:
			return "", fmt.Errorf("column %q: %w", b.name, err)
		case len(values) == 0:
			return "", fmt.Errorf("the address needs a value in column %q", b.name)
		case strings.Trim(values[0].text, ".") == "": // A browser takes dots for a folder, escaped or not.
			return "", fmt.Errorf("column %q: %q cannot be part of an address", b.name, values[0].text)
		}
		address.WriteString(b.before + strings.ReplaceAll(url.QueryEscape(values[0].text), "+", "%20"))
	}
	return address.String() + a.template.tail, nil
}
