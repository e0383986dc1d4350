package fact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

var (
	amount = `(?P<amount>\d+(?:\.\d+)?|` + strings.Join(numerals[1:], "|") + `)`
	// sumForms match "one more than {{name}}" and "{{name}} minus 2.50".
	sumForms = []*regexp.Regexp{
		regexp.MustCompile(`(?i)(?P<before>^|\s)` + amount + ` (?:(?:more|higher|greater)|(?P<less>less|fewer|lower)) than \{\{(?P<name>\w+)\}\}(?P<after>)`),
		regexp.MustCompile(`(?i)(?P<before>)\{\{(?P<name>\w+)\}\} (?:(?:plus|\+)|(?P<less>minus)) ` + amount + `(?P<after>$|\s|[.,;](?:\s|$))`),
	}
	plainFigure = regexp.MustCompile(`-?\d+(?:\.\d+)?`)
)

// Sums puts a slot such as {{before|+1}} in place of each sum that a statement makes of a value that
// was read, and returns the results by those names. The value must hold one figure, with no grouping.
func Sums(statement string, read action.Variables) (string, action.Variables) {
	results := action.Variables{}
	for _, form := range sumForms {
		statement = form.ReplaceAllStringFunc(statement, func(sum string) string {
			part := func(name string) string { return form.FindStringSubmatch(sum)[form.SubexpIndex(name)] }
			change := part("amount")
			if spelled := slices.Index(numerals, strings.ToLower(change)); spelled > 0 {
				change = strconv.Itoa(spelled)
			}
			sign := "+"
			if part("less") != "" {
				sign = "-"
			}
			found := plainFigure.FindAllString(read[part("name")], 2)
			if len(found) != 1 {
				return sum
			}
			name := part("name") + "|" + sign + change
			results[name] = add(found[0], sign+change)
			return part("before") + slot.Of(name) + part("after")
		})
	}
	return statement, results
}

// add keeps as many decimals as the longer of two figures has.
func add(figures ...string) string {
	total, decimals := 0.0, 0
	for _, figure := range figures {
		value, _ := strconv.ParseFloat(figure, 64) // They have matched plainFigure.
		_, fraction, _ := strings.Cut(figure, ".")
		total, decimals = total+value, max(decimals, len(fraction))
	}
	return strconv.FormatFloat(total, 'f', decimals, 64)
}
