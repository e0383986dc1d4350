// Package advice has each clause of a fill's messages that only one kind of reader can act on. A message
// travels as text, and may be read from a journal years later, so other readers find a clause by these
// constants, and put their own words in its place.
package advice

import (
	"regexp"
	"strings"
)

// Advice tells of the command line or of the results' columns. Journals hold some, so none may be reworded.
type Advice string

// What to do about rows that a run leaves out.
const (
	RedoDone        Advice = "Another --out does such rows again"
	RetryRows       Advice = "--retry takes such rows again"
	SettleRows      Advice = "Their fovea_reason says what to do: --lookup or --settle tells which, and --resend unknown sends such rows again"
	ResendCopies    Advice = "--resend duplicates sends such rows again"
	ResendRepeats   Advice = "--resend duplicates sends such rows too"
	ResendEdits     Advice = "--resend edited sends such rows as new ones"
	KeyOrResendAll  Advice = "give --key with a column that tells the rows apart, or --resend edited if all of these are new"
	ReopenUpdates   Advice = "--resend unknown opens each again, and sends nothing if it holds the values"
	SeeReason       Advice = "Its fovea_reason says what to do"
	SeeHowFar       Advice = "fovea_reason says how far each row got"
	NoUnknownChosen Advice = "--rows selects no unknown row; it counts the rows below the header from 1, and fovea_line counts the header too"
)

// What to do about one row.
const (
	ResendCopy     Advice = "--resend duplicates sends it again"
	ResendRepeat   Advice = "--resend duplicates sends it too"
	ResendEdit     Advice = "--resend edited sends it as a new row"
	ResendLines    Advice = "--resend edited sends a saved group's new lines as a form of their own"
	KeyOrResend    Advice = "give --key with a column that tells the rows apart, or --resend edited to send it as a new row"
	RunGoesOn      Advice = "the next run goes on from there"
	RetryGoesOn    Advice = "--retry goes on from there"
	FinishOrUnsend Advice = "finish it on the site and give --settle saved, or give --settle unsent to begin it anew"
	ResendUnknown  Advice = "if the site lacks it, --settle unsent or --resend unknown sends it again"
	BeginAnew      Advice = "--settle unsent begins it anew"
	LookAndSettle  Advice = "look at it, and give --settle"
)

// What to do about a job that cannot begin or end.
const (
	GiveAddress   Advice = `fill needs the form's address and a task, as in --url https://example.com/new --task "register each person"`
	InAddress     Advice = "--url: "
	KeyNeeds      Advice = "--key needs"
	GroupNeeds    Advice = "--group needs"
	GiveGroup     Advice = "give --group"
	WasGrouped    Advice = "was filled with --group"
	NoGroup       Advice = "leave out --group"
	NewFolder     Advice = "give --out a new folder"
	EmptyFolder   Advice = "give --out a new or empty folder"
	OtherPlace    Advice = "choose another with --out"
	RestElsewhere Advice = "fill only the rows that the site lacks, with another --out"
	OtherSplit    Advice = "with another sheet, --key or number of shards"
	GiveSecret    Advice = "give --secret"
	SameDates     Advice = "give --dates as before"
	SameEncoding  Advice = "give --encoding as before"
	RunAgain      Advice = "run the command again"
	WriteAgain    Advice = `"fovea report" writes it again from`
)

// DryRun begins what is said of a row, or of all, that nothing was sent for.
const DryRun Advice = "dry run: "

// Withheld is the refusal of a dry run's submit, which is no failure.
const Withheld = "this is a dry run, so the submit was held back"

// Order ends a refusal, and tells the model what to do instead. It is of no use to a person.
type Order string

// The orders.
const (
	End          Order = ". End with done"
	GoOnOrEnd    Order = ". Go on from this page, or end with done"
	EndIfAll     Order = ". If the row has nothing more to enter, end with done, success true"
	EndDryRun    Order = ". End with done: success true if the form has no further page to fill in, else false"
	GiveUp       Order = ". End with success false, and the site's reason"
	Reshape      Order = ". Give the cell another shape, or end with success false"
	EnterAgain   Order = ". Enter that again, if another shape would help, or end with success false"
	FindAnother  Order = ". Find the right one, or end with success false if there is none"
	BindEachLine Order = ". If each line has a field for it, write {{Column|line 1}} and so on, with its name. If the form has only one, end with success false"
)

// lineInReason matches only fovea's own phrases, since a reason may hold a site's "Address line 2".
var lineInReason = regexp.MustCompile(`(it is the same as |, and |, but |" and )line (\d+(?:; | has been sent| has "))`)

// InRows is a row's reason for the window and the report, which number rows where the results number lines.
func InRows(reason string) string { return lineInReason.ReplaceAllString(reason, "${1}row $2") }

// WithoutOrders is a refusal as a person reads it.
func WithoutOrders(text string) string {
	// End comes after EndDryRun, which begins with it.
	for _, order := range []Order{GoOnOrEnd, EndIfAll, EndDryRun, End, GiveUp, Reshape, EnterAgain, FindAnother, BindEachLine} {
		text = strings.ReplaceAll(text, string(order), "")
	}
	return text
}
