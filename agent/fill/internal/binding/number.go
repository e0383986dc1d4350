package binding

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode"
)

// numeral is a number as digits, so that none is lost.
type numeral struct {
	negative        bool
	whole, fraction string // fraction has no final zeros
}

// numberFormat is how a form wants its numbers.
type numberFormat struct {
	group, mark string // mark is empty if the form takes whole numbers only
	decimals    int    // the least
}

func numberShape(pattern string, inputs iter.Seq[value]) (shape, error) {
	format, err := parseFormat(pattern)
	if err != nil {
		return shape{}, err
	}
	mark, err := decimalMark(inputs)
	if err != nil {
		return shape{}, err
	}
	return shape{apply: func(v value) ([]string, error) {
		readings, _ := read(v)
		n, ok := readings[mark]
		if len(readings) == 1 {
			for _, n = range readings {
				ok = true
			}
		}
		switch {
		case !ok:
			return nil, fmt.Errorf("%.60q is not a number", v.text)
		case n.fraction != "" && format.mark == "":
			return nil, fmt.Errorf("%.60q has decimals, for which the pattern %s has no room; nothing is rounded", v.text, pattern)
		}
		return []string{format.write(n)}, nil
	}}, nil
}

// parseFormat reads a spelling of 1234, perhaps with decimals.
func parseFormat(pattern string) (numberFormat, error) {
	var f numberFormat
	rest, starts := strings.CutPrefix(pattern, "1")
	group, decimals, found := strings.Cut(rest, "234")
	f.group = group
	if decimals != "" {
		f.mark, f.decimals = decimals[:1], len(decimals)-1
	}
	groupFits := group == "" || len([]rune(group)) == 1 && (isMark(group) || isGroupSpace([]rune(group)[0]))
	markFits := f.mark == "" || isMark(f.mark) && f.mark != group && allDigits(decimals[1:])
	if !starts || !found || !groupFits || !markFits {
		return f, errors.New("number needs 1234.56 written as the form wants it, as in number 1.234,56 or number 1234.5 or number 1234")
	}
	return f, nil
}

func (f numberFormat) write(n numeral) string {
	var out strings.Builder
	if n.negative {
		out.WriteByte('-')
	}
	for i, digit := range n.whole {
		if i > 0 && (len(n.whole)-i)%3 == 0 {
			out.WriteString(f.group)
		}
		out.WriteRune(digit)
	}
	if fraction := n.fraction + strings.Repeat("0", max(0, f.decimals-len(n.fraction))); fraction != "" {
		out.WriteString(f.mark + fraction)
	}
	return out.String()
}

// decimalMark returns the mark that a column's numbers show. It fails if a number such as 1,234
// needs one and they show none or both, or if dropping their units would make them mean the same.
func decimalMark(inputs iter.Seq[value]) (string, error) {
	var doubtful, firstUnit string
	shown := map[string]bool{}
	for v := range inputs {
		readings, unit := read(v)
		if len(readings) > 0 && unit != "" {
			if firstUnit != "" && unit != firstUnit {
				return "", fmt.Errorf("the column mixes %s and %s, which number would drop; bind it without number", firstUnit, unit)
			}
			firstUnit = unit
		}
		switch {
		case len(readings) == 1 && !v.isNumber:
			for mark := range readings {
				shown[mark] = true
			}
		case len(readings) == 2 && readings["."] != readings[","]:
			doubtful = v.text
		}
	}
	if doubtful != "" && len(shown) != 1 {
		return "", fmt.Errorf("%q could have a decimal mark or a thousands separator, and the column does not show which; "+
			"the sheet needs its numbers without thousands separators, or with another count of decimals", doubtful)
	}
	if shown[","] {
		return ",", nil
	}
	return ".", nil
}

// read returns what v means under each decimal mark that it fits, and its currency or percent sign.
func read(v value) (readings map[string]numeral, unit string) {
	first := strings.IndexAny(v.text, "0123456789.,")
	last := strings.LastIndexAny(v.text, "0123456789")
	if first < 0 || last < first {
		return nil, ""
	}
	unit = strings.Join(strings.Fields(v.text[:first]+v.text[last+1:]), "")
	negative := false
	for _, sign := range []string{"-", "−", "()", "+"} {
		rest := unit
		for _, r := range sign {
			rest = strings.Replace(rest, string(r), "", 1)
		}
		if len(rest) == len(unit)-len(sign) {
			unit, negative = rest, sign != "+"
			break
		}
	}
	if !isUnit(unit) {
		return nil, ""
	}
	readings = map[string]numeral{}
	for _, mark := range []string{".", ","} {
		whole, fraction, _ := strings.Cut(v.text[first:last+1], mark)
		if whole, ok := ungroup(whole); ok && allDigits(fraction) && (mark == "." || !v.isNumber) {
			readings[mark] = numeral{negative, whole, strings.TrimRight(fraction, "0")}
		}
	}
	return readings, unit
}

// isUnit knows %, currency signs such as € and R$, and the codes of the most traded currencies.
func isUnit(text string) bool {
	switch text {
	case "", "%", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "CAD", "AUD", "NZD", "INR", "SEK", "NOK", "DKK", "PLN":
		return true
	}
	sign := []rune(strings.TrimLeftFunc(text, unicode.IsUpper))
	return len(sign) == 1 && unicode.Is(unicode.Sc, sign[0])
}

// ungroup removes the thousands separators from a whole number, if they stand where such do.
func ungroup(whole string) (string, bool) {
	at := strings.IndexFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	switch {
	case whole == "":
		return "0", true
	case at < 0:
		return whole, true
	}
	between := []rune(whole[at:])[0]
	if at == 0 || at > 3 || whole[0] == '0' || !isMark(string(between)) && !isGroupSpace(between) {
		return "", false
	}
	groups := strings.Split(whole, string(between))
	for i, group := range groups[1:] {
		lakh := between == ',' && len(group) == 2 && i < len(groups)-2 // as in 12,34,567
		if !allDigits(group) || len(group) != 3 && !lakh {
			return "", false
		}
	}
	return strings.Join(groups, ""), true
}

func isMark(text string) bool { return text == "." || text == "," }

func isGroupSpace(r rune) bool { return unicode.Is(unicode.Zs, r) || r == '\'' || r == '’' }

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
