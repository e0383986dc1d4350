package ui

import (
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/advice"
)

// pageWords say a fill's advice with the page's own controls.
var pageWords = map[advice.Advice]string{
	advice.RedoDone:        "“Start afresh” does such rows again",
	advice.RetryRows:       "“Try again” takes such rows again",
	advice.SettleRows:      "Say in the table whether each arrived, or press “Look up unknown rows”",
	advice.ResendCopies:    "“Send anyway” sends such a row again",
	advice.ResendRepeats:   "“Send anyway” sends such a row too",
	advice.ResendEdits:     "“Send anyway” sends such a row as a new one",
	advice.KeyOrResendAll:  "choose a column under “Tell rows apart by”, or press “Send anyway” for a row that is new",
	advice.ReopenUpdates:   "press “It did not” and then “Send the rest”, which sends nothing if a record holds the values",
	advice.SeeReason:       "Its note in the table says what to do",
	advice.SeeHowFar:       "the table says how far each row got",
	advice.NoUnknownChosen: "that row has been settled already",

	advice.ResendCopy:     "“Send anyway” sends it again",
	advice.ResendRepeat:   "“Send anyway” sends it too",
	advice.ResendEdit:     "“Send anyway” sends it as a new row",
	advice.ResendLines:    "“Send anyway” sends a saved group's new lines as a form of their own",
	advice.KeyOrResend:    "choose a column under “Tell rows apart by”, or press “Send anyway” if it is new",
	advice.RunGoesOn:      "“Send the rest” goes on from there",
	advice.RetryGoesOn:    "“Try again” goes on from there",
	advice.FinishOrUnsend: "finish it on the site and press “It arrived”, or press “It did not” to begin it anew",
	advice.ResendUnknown:  "look at the site, and say whether it arrived",
	advice.BeginAnew:      "“It did not” begins it anew",
	advice.LookAndSettle:  "look at it, and say whether it arrived",

	advice.DryRun:        "",
	advice.GiveAddress:   "give the address of the form",
	advice.InAddress:     "the address: ",
	advice.KeyNeeds:      "the column that tells rows apart needs",
	advice.GroupNeeds:    "grouping needs",
	advice.GiveGroup:     "go back to the sheet and group the rows by",
	advice.WasGrouped:    "was filled with its rows grouped by",
	advice.NoGroup:       "group the rows by nothing",
	advice.NewFolder:     "go back to the sheet and tick “Start afresh”",
	advice.EmptyFolder:   "give your file another name",
	advice.OtherPlace:    "make sure that fovea may write there",
	advice.RestElsewhere: "put only the rows that the site lacks into a file of another name",
	advice.OtherSplit:    "with other rows or other settings",
	advice.GiveSecret:    "run the sheet again, which asks for",
	advice.SameDates:     "go back to the sheet and choose its dates as before",
	advice.SameEncoding:  "go back to the sheet and choose its encoding as before",
	advice.RunAgain:      "run the sheet again",
	advice.WriteAgain:    "running the sheet again writes it anew from",
}

var toPageWords = func() *strings.Replacer {
	var pairs []string
	for said, words := range pageWords {
		pairs = append(pairs, string(said), words)
	}
	return strings.NewReplacer(pairs...)
}()

// withoutFlags is any message of a fill as the page shows it.
func withoutFlags(text string) string { return inWindowWords(withPageWords(advice.InRows(text))) }

// lineInNotice matches a line of the sheet by the words before it, and so passes over a field such as "Address line 2".
var lineInNotice = regexp.MustCompile(`(^|[:,] |\(|\b(?:repeats|with|but|when|on|After) )([Ll])ine (\d+(?: of )?)`)

// asNotice is withoutFlags for what a fill says of its whole sheet, whose lines the page calls rows.
func asNotice(text string) string {
	return lineInNotice.ReplaceAllStringFunc(withoutFlags(text), func(found string) string {
		if strings.HasSuffix(found, " of ") { // It is a line of a file.
			return found
		}
		return strings.NewReplacer("line", "row", "Line", "Row").Replace(found)
	})
}

// stepNotRepeated begins what a replay says of a step, by a number that the page does not show.
var stepNotRepeated = regexp.MustCompile(`^recorded step \d+\b.*`)

// whyUnserved says why the learned steps do not do a row.
func whyUnserved(why string) string {
	return withoutFlags(stepNotRepeated.ReplaceAllString(why, "the page is not as it was when the steps were learned"))
}

// withPageWords rewords what the fill itself says, and leaves what it passes on from the model or the browser.
func withPageWords(text string) string { return toPageWords.Replace(advice.WithoutOrders(text)) }

// tallyWords spells the statuses as words, where the results' column has them as names.
func tallyWords(t fill.Tally) string { return strings.ReplaceAll(t.Words(), "_", " ") }
