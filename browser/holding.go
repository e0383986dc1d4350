package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// holding is what js/inspect reads in the field of a value.
type holding struct {
	contents
	Serial int `json:"serial"`
	// Items are the options, the tick or the files of a field that takes no text.
	Items []string `json:"items"`
	// Original is unset for a field that was found again by its name.
	Original bool `json:"original"`
	// Withdrawn means that the form has disabled or removed the field, and so will not send it.
	Withdrawn bool `json:"withdrawn"`
	// Errors means that the page shows an error message.
	Errors bool `json:"errors"`
}

func (v *value) isIn(h holding) bool {
	if v.Kind != textValue {
		return slices.Contains(h.Items, v.Want)
	}
	// A phone number's mask may start with the code of a country.
	hasOwnStart := v.before.Masked && countryCode.MatchString(v.before.Value)
	return sameValue(v.Want, h.Value, v.Decimal) || (hasOwnStart && sameValue(v.before.Value+v.Want, h.Value, v.Decimal)) ||
		v.becameChips(h.contents)
}

func (v *value) becameChips(now contents) bool {
	return v.Kind == textValue && outcome{before: v.before, after: now, text: v.Want}.becameChips()
}

// faultOf says, for a clerk, what is wrong with a field, or returns "". It needs Browser.mu.
func (b *Browser) faultOf(v *value, h holding) string {
	name, want, got := b.nameOr(v.Name, "A field"), b.quoteValue(v.Want), b.quoteValue(h.Value)
	if v.Kind != textValue {
		got = b.quoteValue(strings.Join(h.Items, ", "))
	}
	isOurs := func(item string) bool {
		return slices.ContainsFunc(b.row.values, func(other *value) bool { return other.sharesField(v) && other.Want == item }) ||
			slices.Contains(b.submits.chosen, item)
	}
	switch isIn := v.isIn(h); {
	case h.Withdrawn && v.Want != "" && v.Want != toggleStates[false]:
		return fmt.Sprintf("%s was disabled or removed by the form, so it would not be sent", name)
	case isIn && v.Several && v.Kind == choiceValue && slices.ContainsFunc(h.Items, func(item string) bool { return !isOurs(item) }):
		return fmt.Sprintf("%s holds %s, which is more than was entered", name, got)
	case isIn:
		return ""
	case h.Private:
		return fmt.Sprintf("%s no longer holds the password that was entered", name)
	case h.Value == "" && len(h.Items) == 0:
		return fmt.Sprintf("%s is empty, but %s was entered", name, want)
	case v.Kind == textValue && h.Value != "" && strings.HasPrefix(v.Want, h.Value):
		return fmt.Sprintf("%s cut %s short, to %s (%d of %d characters)", name, want, got, len([]rune(h.Value)), len([]rune(v.Want)))
	}
	return fmt.Sprintf("%s holds %s, but %s was entered", name, got, want)
}

func (b *Browser) quoteValue(text string) string { return `"` + b.quote(text, 200) + `"` }

var (
	amountShape = regexp.MustCompile(`^([-−]?) ?(\p{Sc}?) ?([-−]?)(\d{1,3}(?:[.,'’ ]\d{2,3})*?[.,'’ ]\d{3}|\d*)(?:([.,])(\d*))? ?([\p{Sc}%]?)$`)
	momentShape = regexp.MustCompile(`^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}/\d{2,4})?[ T]?(\d{1,2}(:\d\d){1,2})?$`)
	// measure is a decimal number with a unit after it.
	measure     = regexp.MustCompile(`^-?\d+[.,]\d+ ?\pL+$`)
	countryCode = regexp.MustCompile(`^\(?\+\d{1,3}\D*$`)
	digitRun    = regexp.MustCompile(`\d+`)
)

// sameValue reports whether a field's text means what was entered: it may differ only in spacing
// and in a mask's punctuation. decimal is the mark that decides how "1.234" is read.
func sameValue(want, got, decimal string) bool {
	want, got = strings.Join(strings.Fields(want), " "), strings.Join(strings.Fields(got), " ")
	if want == got {
		return true
	}
	wanted, isAmount := amountOf(want, decimal)
	switch held, holdsAmount := amountOf(got, decimal); {
	case isAmount && holdsAmount:
		return wanted.digits == held.digits && (wanted.unit == held.unit || wanted.unit == "" || held.unit == "")
	case isAmount && strings.ContainsAny(wanted.digits, "-."), strings.HasPrefix(want, "-") != strings.HasPrefix(got, "-"):
		return false
	case isAmount && strings.HasPrefix(got, "(") && strings.HasSuffix(got, ")"), // An accountant's minus sign.
		!measure.MatchString(want) && measure.MatchString(got):
		return false
	case want != "" && momentShape.MatchString(want):
		// A mask that regroups the digits makes another date of them.
		return !strings.ContainsFunc(got, unicode.IsLetter) && (slices.Equal(numbersIn(want), numbersIn(got)) || got == essence(want))
	case strings.ContainsFunc(want, unicode.IsDigit) && !strings.ContainsFunc(want, unicode.IsLower):
		// Only in a code, such as a phone number, may a mask put its own separators in the place of ours.
		separators := " -/()"
		if strings.Count(want, ".") > 1 {
			separators += "."
		}
		want = strings.Join(strings.FieldsFunc(want, func(r rune) bool { return strings.ContainsRune(separators, r) }), "")
	}
	return onlyAddsFiller(want, got)
}

// amount is a number. Its digits keep their sign, decimal point and leading zeros.
type amount struct{ digits, unit string }

func amountOf(text, decimal string) (amount, bool) {
	parts := amountShape.FindStringSubmatch(text)
	if parts == nil || parts[4]+parts[6] == "" || (parts[5] != "" && strings.Contains(parts[4], parts[5])) {
		return amount{}, false
	}
	whole, fraction := parts[4], parts[6]
	if before, after, found := strings.Cut(whole, decimal); found && parts[5] == "" && !strings.Contains(after, decimal) {
		whole, fraction = before, after
	}
	digits := strings.Join(digitRun.FindAllString(whole, -1), "")
	if digits == "" {
		digits = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		digits += "." + fraction
	}
	if parts[1]+parts[3] != "" {
		digits = "-" + digits
	}
	return amount{digits, parts[2] + parts[7]}, true
}

func numbersIn(text string) []string {
	numbers := digitRun.FindAllString(text, -1)
	for i, number := range numbers {
		numbers[i] = strings.TrimLeft(number, "0")
	}
	return numbers
}

// onlyAddsFiller reports whether got is all of want, in order, with nothing else but punctuation and spaces.
func onlyAddsFiller(want, got string) bool {
	for _, r := range got {
		var isNext bool
		if want, isNext = strings.CutPrefix(want, string(r)); !isNext && !isFiller(r) {
			return false
		}
	}
	return want == ""
}
