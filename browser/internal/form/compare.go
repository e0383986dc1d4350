package form

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

// Grade is how far what a field holds is from what was entered.
type Grade int

// The grades, from the nearest. A user's data may at most be Formatted.
const (
	Exact Grade = iota
	// Formatted means the same: it differs only in spacing and in a mask's punctuation.
	Formatted
	// Reshaped has the same letters and digits, in another case or with other punctuation.
	Reshaped
	// Extended has them all, and more.
	Extended
	// Altered has them all too, but is another number or date, as 150 is of 1.50.
	Altered
	// Cut is only the start of it.
	Cut
	Emptied
	Different
)

var (
	amountShape = regexp.MustCompile(`^([-−]?) ?(\p{Sc}?) ?([-−]?)(\d{1,3}(?:[.,'’ ]\d{2,3})*?[.,'’ ]\d{3}|\d*)(?:([.,])(\d*))? ?([\p{Sc}%]?)$`)
	momentShape = regexp.MustCompile(`^(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}/\d{2,4})?[ T]?(\d{1,2}(:\d\d){1,2})?$`)
	// measure is a decimal number with a unit after it.
	measure      = regexp.MustCompile(`^-?\d+[.,]\d+ ?\pL+$`)
	decimalPoint = regexp.MustCompile(`\d[.,]\d`)
	signedNumber = regexp.MustCompile(`[-(]?\d+([.,]\d+)?`)
	countryCode  = regexp.MustCompile(`^\(?\+\d{1,3}[ ()-]`)
	phoneShape   = regexp.MustCompile(`^([ ()./-]*\d){7,}$`)
	digitRun     = regexp.MustCompile(`\d+`)
)

// CompareField is Compare for a field that may spell a date its own way, or put a country's code before a
// phone number. cells are the user's values, if want was made of those.
func CompareField(want string, got Contents, cells []string) Grade {
	grade := Compare(want, got.Value, got.Decimal)
	if grade <= Formatted {
		return grade
	}
	code := countryCode.FindString(got.Value)
	hasGainedCode := code != "" && phoneShape.MatchString(want) && traffic.Essence(want) == traffic.Essence(got.Value[len(code):])
	if hasGainedCode || isSameDate(want, got, cells) {
		return Formatted
	}
	return grade
}

// Compare grades a field's text. decimal is the mark that decides how "1.234" is read.
func Compare(want, got, decimal string) Grade {
	// A browser's editor makes spaces unbreakable, and has no line after a last line break.
	if got == want || Unbreak(got) == Unbreak(strings.TrimSuffix(want, "\n")) {
		return Exact
	}
	want, got = strings.Join(strings.Fields(want), " "), strings.Join(strings.Fields(got), " ")
	isSame, isOtherNumber := compareMeaning(want, got, cmp.Or(decimal, "."))
	wanted, held := traffic.Essence(want), traffic.Essence(got)
	switch {
	case isSame:
		return Formatted
	case got == "":
		return Emptied
	case strings.HasPrefix(want, got):
		return Cut
	case !strings.Contains(held, wanted):
		return Different
	case isOtherNumber || len(decimalPoint.FindAllString(want, -1)) > len(decimalPoint.FindAllString(got, -1)):
		return Altered
	case held == wanted:
		return Reshaped
	}
	return Extended
}

// compareMeaning reports whether two texts are the same value, and whether they are plainly two numbers or dates.
func compareMeaning(want, got, decimal string) (isSame, isOtherNumber bool) {
	wanted, isAmount := amountOf(want, decimal)
	held, holdsAmount := amountOf(got, decimal)
	switch {
	case want == got:
		return true, false
	case isAmount && holdsAmount:
		isSame = wanted.digits == held.digits && (wanted.unit == held.unit || wanted.unit == "" || held.unit == "")
		return isSame, !isSame
	case isAmount && strings.ContainsAny(wanted.digits, "-."), strings.HasPrefix(want, "-") != strings.HasPrefix(got, "-"),
		isAmount && strings.HasPrefix(got, "(") && strings.HasSuffix(got, ")"), // An accountant's minus sign.
		!measure.MatchString(want) && measure.MatchString(got):
		return false, !slices.Equal(signedNumber.FindAllString(want, -1), signedNumber.FindAllString(got, -1))
	case want != "" && momentShape.MatchString(want):
		// A mask that regroups the digits makes another date of them.
		isRegrouped := !slices.Equal(numbersIn(want), numbersIn(got)) && got != traffic.Essence(want)
		return !isRegrouped && !strings.ContainsFunc(got, unicode.IsLetter), isRegrouped
	case strings.ContainsFunc(want, unicode.IsDigit) && !strings.ContainsFunc(want, unicode.IsLower):
		// Only in a code, such as a phone number, may a mask put its own separators in the place of ours.
		separators := " -/()"
		if strings.Count(want, ".") > 1 {
			separators += "."
		}
		want = strings.Join(strings.FieldsFunc(want, func(r rune) bool { return strings.ContainsRune(separators, r) }), "")
	}
	return onlyAddsFiller(want, got), false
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
		rest, isNext := strings.CutPrefix(want, string(r))
		if !isNext && !traffic.IsFiller(r) {
			return false
		}
		want = rest
	}
	return want == ""
}

// Unbreak makes unbreakable spaces plain ones.
func Unbreak(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// BecameChips reports whether a field holds only the end of a text, and the words before that
// have appeared beside it.
func BecameChips(before, after Contents, text string) bool {
	moved, holdsEnd := strings.CutSuffix(text, after.Value)
	words := strings.FieldsFunc(strings.ToLower(moved), traffic.IsFiller)
	was, is := strings.ToLower(before.Beside), strings.ToLower(after.Beside)
	return holdsEnd && len(words) > 0 &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.Count(is, word) <= strings.Count(was, word) })
}
