package event

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// declaration is a kind's trait and its words, in which a {slot} stands for a part of the event.
type declaration struct {
	isFact bool
	// says is for everyone, and advice follows it for a model.
	says, advice string
}

const behindDialog = "No picture can be taken behind it, so this one is old; answer it with `dialog`."

const goOn = "Go on from this screen, and do nothing twice."

var declarations = map[Kind]declaration{
	Alert:        {true, "A browser alert dialog is open: {quoted subject}.", behindDialog},
	Confirm:      {true, "A browser confirm dialog is open: {quoted subject}.", behindDialog},
	Prompt:       {true, "A prompt dialog is open: {quoted subject} (default text {quoted value}).", behindDialog},
	BeforeUnload: {true, "A beforeunload dialog asks whether to leave this page and lose its changes.", behindDialog},
	Login: {true, "A login is needed: {subject} asks for HTTP authentication ({quoted value}).",
		"Answer with `dialog` and the text \"user:password\", or dismiss it."},

	DownloadStarted:   {true, "The download of {quoted subject} has started, and goes on in the background.", ""},
	DownloadComplete:  {true, "The download of {quoted subject} is complete: saved as {quoted value} ({size}).", ""},
	DownloadFailed:    {true, "The download of {quoted subject} failed: {detail}.", ""},
	DownloadCancelled: {true, "The download of {quoted subject} was cancelled: {detail}.", ""},

	SubmitFailed: {true, "{subject} {outcome}: this submit did not go through, whatever the page shows.", ""},
	LoadFailed:   {true, "The page did not load: {detail}.", ""},
	LoadTimedOut: {true, "The server did not answer in {detail}, so loading was stopped. It may have received the request.", ""},
	NotOpened:    {true, "{quoted subject} was not opened: only http and https pages can be, and no other program is started.", ""},

	SubmitAccepted: {says: "{subject} has now been accepted."},
	WriteFailed:    {says: "{subject} {outcome}. That was a draft, or a call beside the submit.", advice: "Do not repeat a submit that went through."},
	WriteWithheld:  {says: "{subject} was not sent: {detail}."},
	HostBlocked:    {says: "{detail}."},

	TabOpened:    {says: "A new tab opened and is now the current one (tab {number})."},
	TabClosed:    {says: "The tab closed, and tab {number} is now the current one."},
	TabHasDialog: {says: "Tab {number} opened a dialog, and is now the current one."},
	TooManyTabs:  {says: "A new tab was closed at once, because {number} are open.", advice: "Close some with `close_tab`."},
	PageClosed:   {says: "The page at {subject} was closed because {detail}."},
	PageReopened: {says: "The page was opened again because {detail}. What was not saved is lost, and no form was sent again."},
	StillBusy:    {says: "The page is still busy, so the picture may be incomplete."},
	PDFShown: {says: "This is a PDF in the browser's viewer.",
		advice: "Scroll to read it; find and copy do not work in it. {detail}"},

	PermissionDenied: {says: "The page asked for {subject}, which was denied. {detail}"},
	PasskeyDeclined:  {says: "The page asked for a passkey or a security key, and there is none.", advice: "Sign in another way."},
	Tooltip:          {says: "Its tooltip says {quoted value}."},
	NearMatch:        {says: "No choice is {quoted subject}, so its one plain match {quoted value} was chosen."},
	Extent:           {says: "{detail}."},
	PartOfWhole:      {says: "That is not all of it: {detail}."},

	Found:    {says: "Found {number} of {total} for {quoted subject}, highlighted in orange."},
	NotFound: {says: "Found no {quoted subject} in the text of this page."},

	Scrolled:    {says: "Scrolled {detail}."},
	NotScrolled: {says: "Scrolled 0 px: nothing at that point can scroll further that way."},
	WheelHandled: {says: "The page handled the wheel itself, as a map or an editor does, and may move by a fixed step however large dy is.",
		advice: "To go far, drag its scrollbar or press PageDown."},
	WheelMaybeHandled: {says: "Scrolled 0 px, but the page changed, so it may have handled the wheel itself."},

	NativeMenu: {says: "The page has no menu of its own there, and Chrome's context menu cannot be used.",
		advice: "A middle click opens a link in a new tab, and `key` copies and pastes."},
	NativeList: {says: "{control} is a native list, which does not open in pictures.",
		advice: "Choose with `select` at that point. It is set to {choice}, and offers {detail}."},
	NativeSuggestions: {says: "{control} has suggestions that do not show in pictures: {detail}.", advice: "Enter one with `select` or `type`."},
	NativePicker: {says: "{control} is a native {input type} field, whose picker does not open in pictures. It holds {choice}.",
		advice: "Set it with `type` at that point, as {detail}."},

	LineBreaksDropped: {says: "That field takes one line, so line breaks were left out.", advice: "Only `enter` presses Enter."},
	KeysNotRead:       {says: "The keys went to something that is no text field, so they could not be read back."},
	EditorNotRead:     {says: "That editor's text could not be read back, so check it in the picture."},
	TextTaken:         {says: "The page has taken the text, so the field is empty or gone."},
	TextReshaped:      {says: "The field changed the form of what was typed{shows}."},
	TextAltered:       {says: "The field made another value of what was typed{shows}.", advice: "Unless that is meant, type it as the field expects."},

	FileAsked:    {says: "The page asks for a file, and no picker opens.", advice: "{detail}"},
	FileAttached: {says: "The file field now holds {quoted subject}."},
	FileTaken:    {says: "The page took {quoted subject} out of its file field.", advice: "The picture should show whether it kept the file."},
	FileDropped:  {says: "Dropped {quoted subject} there.", advice: "The picture should show whether the page kept it."},

	ActionRefused:  {says: "{subject} failed: {detail}"},
	ActionsSkipped: {says: "The actions after it were skipped."},
	DoneIgnored:    {says: "`done` was ignored, since {detail}.", advice: "Check the screen, and send it again if the task is done."},
	ErrorShown:     {says: "After {subject}, the page shows what looks like an error, so the site may have refused it."},
	Repeated:       {says: "Passes after your own: {number}. {detail}."},
	ReplyUnusable:  {says: "Your last reply was not used, and nothing was done: {detail}"},
	HandedOver:     {says: "A replay of an earlier run stopped because {detail}.", advice: goOn},
	TookOver:       {says: "The person took over and worked in the browser.", advice: goOn},
	TurnDropped:    {says: "Nothing of this turn was done, since the person took over."},
	TurnCut:        {says: "The rest of this turn was not done, since the person took over."},
	Collected:      {says: "Items collected: {value}, of which {number} new; {total} in all."},
	ValueRead:      {says: "{subject} has been read (words: {number}, characters: {total})."},
	PersonAnswered: {says: "The person answered: {quoted value}"},
	CallReturned:   {says: "{subject} gave: {quoted value}"},
	Unchanged:      {says: "The screen did not change."},
	LongUnchanged:  {says: "The screen has not changed in {number} turns. The run stops after {total}."},
	Repeating:      {says: "You did the same {number} times, and the screen did not change.", advice: "Do something else, or the run stops."},
}

// reported are people's words for the kinds whose own address the model, or keep something from it.
var reported = map[Kind]string{
	DoneIgnored:   "The task could not end yet, since {detail}.",
	Repeated:      "Passes that were repeated with no model: {number}. {detail}.",
	ReplyUnusable: "The model's reply could not be used, and nothing was done: {detail}",
	Repeating:     "The same was done {number} times, and the screen did not change.",
	ValueRead:     "{subject} is {quoted value}.",
	NotScrolled:   "Nothing there can scroll further that way.",
}

// String words the event for people. A kind from a later release goes by its name.
func (e Event) String() string { return e.fill(cmp.Or(reported[e.Kind], e.says())) }

// ForModel words the event for whoever chooses the next action.
func (e Event) ForModel() string {
	return strings.TrimSpace(e.fill(e.says()) + " " + e.fill(declarations[e.Kind].advice))
}

func (e Event) says() string {
	return cmp.Or(declarations[e.Kind].says, strings.TrimSpace(string(e.Kind)+" {subject}"))
}

// mostOfAKind keeps a page that causes facts without end from filling a request.
const mostOfAKind = 12

// ForModel words a Screen's events. Of a great many of one kind, the later ones are counted.
func ForModel(events []Event) []string {
	var sentences []string
	total, told := map[Kind]int{}, map[Kind]int{}
	for _, e := range events {
		total[e.Kind]++
	}
	for _, e := range events {
		told[e.Kind]++
		if told[e.Kind] == mostOfAKind && total[e.Kind] > mostOfAKind {
			sentences = append(sentences, fmt.Sprintf("%s %d more like it followed.", e.ForModel(), total[e.Kind]-mostOfAKind))
		} else if told[e.Kind] <= mostOfAKind {
			sentences = append(sentences, e.ForModel())
		}
	}
	return sentences
}

// fill makes one pass, so a page's text that looks like a slot stays text.
func (e Event) fill(words string) string {
	outcome, shows := e.Detail, ""
	if e.Status != 0 {
		outcome = fmt.Sprintf("answered %d", e.Status)
	}
	if e.Value != "" {
		shows = `; it shows "` + e.Value + `"`
	}
	return strings.NewReplacer(
		"{subject}", e.Subject, "{value}", e.Value, "{quoted subject}", strconv.Quote(e.Subject), "{quoted value}", strconv.Quote(e.Value),
		"{number}", strconv.Itoa(e.Number), "{total}", strconv.Itoa(e.Total), "{size}", Size(float64(e.Number)),
		"{detail}", e.Detail, "{outcome}", outcome, "{shows}", shows, "{input type}", e.InputType,
		"{control}", Named(e.Subject, "That"), "{choice}", Named(e.Value, "nothing"),
	).Replace(words)
}

// Named puts a name in quotation marks, or else returns the fallback.
func Named(name, fallback string) string {
	if name == "" {
		return fallback
	}
	return `"` + name + `"`
}

// Size words a number of bytes in three digits.
func Size(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB"}
	for ; bytes >= 1000 && len(units) > 1; units = units[1:] {
		bytes /= 1000
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
