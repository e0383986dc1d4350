package action

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/slot"
)

// shortestVariable is the length from which a value is unlikely to occur by chance.
const shortestVariable = 3

// Variables are values that may differ from run to run, by name.
type Variables map[string]string

// WithOrigin returns the variables with the origin of a start page as "url", unless they have
// one, so that addresses and texts survive another host or port.
func (v Variables) WithOrigin(start string) Variables {
	all := Variables{}
	if page, err := url.Parse(start); err == nil && page.Host != "" {
		all["url"] = page.Scheme + "://" + page.Host
	}
	maps.Copy(all, v)
	return all
}

// Name puts {{name}} in place of each value that stands in the text as whole words. Longer values
// go first, and placeholders stay as they are.
func (v Variables) Name(text string) string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(v)), func(name string) bool {
		return utf8.RuneCountInString(v[name]) < shortestVariable || !strings.Contains(text, v[name])
	})
	if len(names) == 0 {
		return text
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(v[b])-len(v[a]), cmp.Compare(a, b)) })
	slotEnds := map[int]int{}
	for s := range slot.All(text) {
		slotEnds[s.Start] = s.End
	}
	var named strings.Builder
	for at := 0; at < len(text); {
		rest := text[at:]
		found := slices.IndexFunc(names, func(name string) bool {
			return strings.HasPrefix(rest, v[name]) && !splitsWord(text, at) && !splitsWord(text, at+len(v[name]))
		})
		if found >= 0 {
			named.WriteString(slot.Of(names[found]))
			at += len(v[names[found]])
			continue
		}
		end := max(at+1, slotEnds[at])
		named.WriteString(text[at:end])
		at = end
	}
	return named.String()
}

// Nameable lists the values that Name knows, a line for each. Any other would stay in a recording as it is now.
func (v Variables) Nameable() string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Values(v)), func(value string) bool { return utf8.RuneCountInString(value) < shortestVariable }), "\n")
}

// splitsWord reports whether an offset lies between two letters or digits. Scripts that have no
// case mostly have no spaces either, so their letters do not count.
func splitsWord(text string, at int) bool {
	inWord := func(r rune, _ int) bool { return unicode.In(r, unicode.Upper, unicode.Lower, unicode.Digit) }
	return inWord(utf8.DecodeLastRuneInString(text[:at])) && inWord(utf8.DecodeRuneInString(text[at:]))
}

// Fill puts each value in place of its {{name}}.
func (v Variables) Fill(text string) string {
	return slot.Replace(text, func(name string) (string, bool) {
		value, known := v[name]
		return value, known
	})
}

// NameIn is Name for an action's text. In an address it also finds a value that is escaped, and
// writes {{name|query}} or {{name|path}}.
func (v Variables) NameIn(a Action) Action {
	text, kind := TextOf(a)
	return WithText(a, v.spelledFor(kind).Name(text))
}

// FillIn undoes NameIn.
func (v Variables) FillIn(a Action) Action {
	text, kind := TextOf(a)
	return WithText(a, v.spelledFor(kind).Fill(text))
}

// UsedIn returns the sorted names of the variables that some actions hold.
func (v Variables) UsedIn(actions ...Action) []string {
	used := map[string]bool{}
	for _, a := range actions {
		text, kind := TextOf(a)
		known := v.spelledFor(kind)
		for s := range slot.All(text) {
			if _, ok := known[s.Inside()]; ok {
				used[s.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(used))
}

// spelledFor returns the slots that may stand in a kind of text.
func (v Variables) spelledFor(kind TextKind) Variables {
	switch kind {
	case TypedText, OptionText, SoughtText:
		return v
	case AddressText:
		all := Variables{}
		for name, value := range v {
			all[name], all[name+"|query"], all[name+"|path"] = value, url.QueryEscape(value), url.PathEscape(value)
		}
		return all
	default:
		return nil
	}
}

// HoldsWord reports whether a word stands in a text by itself, and not as part of a longer one.
func HoldsWord(text, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		if at += from; !splitsWord(text, at) && !splitsWord(text, at+len(word)) {
			return true
		}
		from = at + 1
	}
	return false
}
