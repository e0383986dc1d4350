package fact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
)

// A model's boxes and words do not say whether a count, an order or the address mattered. These tell
// that from an English statement.
var (
	aboutBrowser = anyOf(`download\w*|export\w*|files?|dialog|alert|refuse[sd]|reject\w*|fail\w*`)
	aboutTitle   = anyOf(`(page|tab|window|document|browser)('s)? (title|is titled)|title of the (page|tab|window|document)|^the title`)
	aboutPath    = regexp.MustCompile(`(?i)\b(urls?|path|route|address bar|redirect\w*)\b|(^|\s)/\pL|^the address`)
	addressWord  = anyOf(`address|query|location`)
	aboutTabs    = anyOf(`(new|second|another|other|one|two|same) (browser )?(tab|window)s?`)
	aboutDay     = anyOf(`today|tomorrow|yesterday|current (date|day)`)
	aboutPeriod  = anyOf(`(this|next|last|current) (week|month|year)`)
	aboutMessage = anyOf(`toast|message|notice|notification|snackbar|confirm\w*|says|tells`)
	aboutNoError = anyOf(`(no|not|without|n't)( \S+){0,3} (errors?|warnings?)|errors?( \w+)? (is|are|has|have) (gone|not|no longer|disappeared)`)
	aboutTick    = anyOf(`(un)?(tick|check|select)\w*|done|complete\w*|on|off|enabled|disabled|(in)?active`)
	aboutAdding  = anyOf(`add|create|new|insert|publish|register`)
	aboutRemoval = anyOf(`delete|remove|trash|archive`)
	tickState    = anyOf(`active|selected`)
	aboutLast    = anyOf(`last|bottom`)
	aboutOrder   = anyOf(`sorted|ordered|in order|before|after|above|below|then|followed`)
	notOfOrder   = anyOf(`(first|last) ?(name|modified|updated|page)`)
	negative     = anyOf(`no|not|none|nothing|empty|gone|without|absent|disappeared|hidden|\w+n't`)
	exhaustive   = anyOf(`only|exactly|no other|a single|just one`)
	aboutOne     = anyOf(`the only|only one|exactly one|a single|just one|no other`)
	aboutEach    = anyOf(`both|all|each|every`)
	aboutLooks   = anyOf(`red|green|blue|yellow|orange|purple|pink|gr[ae]y\w*|black|white|colou?r\w*|dark|light|bold|italic|struck|strike\w*|underlined|highlight\w*|` +
		`icon|image|picture|photo|logo|avatar|thumbnail|chart|graph|map|align\w*|cent(er|r)ed|layout|looks?|overlap\w*|left|right|disabled|enabled|selected|active|focus\w*`)
	ordinals  = []*regexp.Regexp{anyOf(`first|top`), anyOf(`second`), anyOf(`third`)}
	ordinalID = anyOf(`(first|second|third) (order|invoice|ticket)`)
	figures   = regexp.MustCompile(`\b\d+(?:[.,]\d+)*\b`)
)

func anyOf(words string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + words + `)\b`) }

var numerals = strings.Fields("no one two three four five six seven eight nine ten eleven twelve")

// names reports whether a text counts so many of something.
func names(text string, count int) bool {
	words := strings.Fields(strings.ToLower(text))
	return len(words) > 1 && slices.ContainsFunc(words[:len(words)-1], func(word string) bool {
		return word == strconv.Itoa(count) || count < len(numerals) && word == numerals[count]
	})
}

// MayBeAboutLooks stands in for a model's word on that, where none was asked for it. A word that the
// boxes hold, as in "Blue mug", is a name.
func MayBeAboutLooks(c Claim, p *place.Page) bool {
	var shown strings.Builder
	for _, box := range c.Boxes {
		for _, line := range p.Boxed(box) {
			shown.WriteString(p.Lines[line].Text + "\n")
		}
	}
	return slices.ContainsFunc(aboutLooks.FindAllString(c.Statement, -1), func(word string) bool { return !place.Contains(shown.String(), word) })
}

var (
	dateSpellings = []string{
		"YYYY-MM-DD", "YYYY/MM/DD", "DD.MM.YYYY", "D.M.YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "D/M/YYYY", "M/D/YYYY", "DD-MM-YYYY",
		"MMMM D, YYYY", "MMM D, YYYY", "MMM DD, YYYY", "D MMMM YYYY", "D MMM YYYY", "DD MMM YYYY", "MMMM D", "MMM D", "D MMMM", "D MMM",
	}
	asLayout = strings.NewReplacer("YYYY", "2006", "MMMM", "January", "MMM", "Jan", "MM", "01", "M", "1", "DD", "02", "D", "2")
)

// Dates are the values of slots such as {{today|YYYY-MM-DD}}.
func Dates(today time.Time) action.Variables {
	dates := action.Variables{}
	for offset, name := range []string{"yesterday", "today", "tomorrow"} {
		for _, spelling := range dateSpellings {
			dates[name+"|"+spelling] = today.AddDate(0, 0, offset-1).Format(asLayout.Replace(spelling))
		}
	}
	return dates
}
