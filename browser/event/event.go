// Package event declares what can happen in a browser that no picture shows. An Event is data, to
// be stored and compared; words.go is the one place where it becomes a sentence.
package event

import "slices"

// Event is one thing that happened. Its texts are bounded, on one line, and hold no secret. Each
// kind's comment says which fields it uses.
type Event struct {
	Kind Kind `json:"kind"`
	// Subject is what it happened to, as the page or the user names that.
	Subject string `json:"subject,omitempty"`
	// Status is that of an HTTP answer.
	Status int `json:"status,omitempty"`
	// Value is a second text of the page's, such as what a field holds.
	Value string `json:"value,omitempty"`
	// InputType is that of a native field, such as "date".
	InputType string `json:"input_type,omitempty"`
	Number    int    `json:"number,omitempty"`
	Total     int    `json:"total,omitempty"`
	// Detail is a cause or a list in fovea's own words, which may change between releases.
	Detail string `json:"detail,omitempty"`
}

// Kind is a type of event. The names are stored, and never change.
type Kind string

// The kinds that a statement can be about.
const (
	Alert        Kind = "alert"        // Subject is the message.
	Confirm      Kind = "confirm"      // Subject is the message.
	Prompt       Kind = "prompt"       // Subject is the message, and Value the default text.
	BeforeUnload Kind = "beforeunload" // The page asks whether it may be left.
	Login        Kind = "login"        // Subject is the origin, and Value its realm.

	DownloadStarted   Kind = "download_started"   // Subject is the file's name.
	DownloadComplete  Kind = "download_complete"  // Subject was saved under the name Value, with Number bytes.
	DownloadFailed    Kind = "download_failed"    // Subject, for the cause Detail.
	DownloadCancelled Kind = "download_cancelled" // Subject, for the cause Detail.

	SubmitFailed Kind = "submit_failed" // Subject is a method and a path. Status is 0 if Detail says why none came.
	LoadFailed   Kind = "load_failed"   // Detail is the cause.
	LoadTimedOut Kind = "load_timeout"  // Detail is the limit.
	NotOpened    Kind = "not_opened"    // Subject is an address that is no web page.
)

// The kinds that only help to choose the next action.
const (
	SubmitAccepted Kind = "submit_accepted" // Subject had failed, and has been put right.
	WriteFailed    Kind = "write_failed"    // Like SubmitFailed, for a draft or a call beside the submit.
	WriteWithheld  Kind = "write_withheld"  // Subject, for the faults in Detail.
	HostBlocked    Kind = "host_blocked"    // Subject is the host, and Detail the rule's own sentence.

	TabOpened    Kind = "tab_opened"     // Number is the current tab, from 1.
	TabClosed    Kind = "tab_closed"     // the same
	TabHasDialog Kind = "tab_has_dialog" // the same
	TooManyTabs  Kind = "too_many_tabs"  // Number are open.
	PageClosed   Kind = "page_closed"    // Subject is the address, and Detail the cause.
	PageReopened Kind = "page_reopened"  // Detail is the cause.
	StillBusy    Kind = "still_busy"
	PDFShown     Kind = "pdf_shown"

	PermissionDenied Kind = "permission_denied" // Subject is what the page asked for, and Detail what would give it.
	PasskeyDeclined  Kind = "passkey_declined"
	Tooltip          Kind = "tooltip"       // Value is its text.
	NearMatch        Kind = "near_match"    // Value was chosen for the option Subject.
	Extent           Kind = "extent"        // Detail says how much lies beyond the screen.
	PartOfWhole      Kind = "part_of_whole" // Detail says what was left out, and why.

	Found    Kind = "found"     // Match Number of Total for the text Subject.
	NotFound Kind = "not_found" // Subject is the text.

	Scrolled          Kind = "scrolled" // Detail says how far.
	NotScrolled       Kind = "not_scrolled"
	WheelHandled      Kind = "wheel_handled"
	WheelMaybeHandled Kind = "wheel_maybe_handled"

	NativeMenu        Kind = "native_menu"
	NativeList        Kind = "native_list"        // Subject is its name, Value its choice, and Detail lists the choices.
	NativeSuggestions Kind = "native_suggestions" // Subject is the field's name, and Detail lists them.
	NativePicker      Kind = "native_picker"      // Subject is its name, Value what it holds, and Detail what its InputType takes.

	LineBreaksDropped Kind = "line_breaks_dropped"
	KeysNotRead       Kind = "keys_not_read"
	EditorNotRead     Kind = "editor_not_read"
	TextTaken         Kind = "text_taken"
	TextReshaped      Kind = "text_reshaped" // Value is what the field shows, if that may be told.
	TextAltered       Kind = "text_altered"  // the same

	FileAsked    Kind = "file_asked"    // Detail says which files can be given.
	FileAttached Kind = "file_attached" // Subject is the file's name.
	FileTaken    Kind = "file_taken"    // the same
	FileDropped  Kind = "file_dropped"  // the same
)

// The kinds that the loop tells of.
const (
	ActionRefused  Kind = "action_refused" // Subject is the action, and Detail the cause.
	ActionsSkipped Kind = "actions_skipped"
	DoneIgnored    Kind = "done_ignored"   // Detail is the cause.
	ErrorShown     Kind = "error_shown"    // Subject is the action.
	Repeated       Kind = "repeated"       // Number passes were added, and Detail says why no more.
	ReplyUnusable  Kind = "reply_unusable" // Detail is the cause.
	HandedOver     Kind = "handed_over"    // the same
	TookOver       Kind = "took_over"
	TurnDropped    Kind = "turn_dropped"
	TurnCut        Kind = "turn_cut"
	Collected      Kind = "collected"       // Value items, of which Number are new, make Total.
	ValueRead      Kind = "value_read"      // Subject is its {{name}}. It has Number words and Total characters, and only people are told its Value.
	PersonAnswered Kind = "person_answered" // Value is the answer.
	CallReturned   Kind = "call_returned"   // Subject is a program's own action, and Value its result.
	Unchanged      Kind = "unchanged"
	LongUnchanged  Kind = "long_unchanged" // for Number turns, of the Total that end a run
	Repeating      Kind = "repeating"      // Number times
)

// routine are the kinds that tell of an action that went as it was meant to.
var routine = []Kind{
	DownloadStarted, DownloadComplete, SubmitAccepted, HostBlocked, TabOpened, TabClosed, PDFShown, Tooltip, Found, Scrolled,
	TextReshaped, FileAttached, Collected, ValueRead,
}

// IsRoutine reports whether nobody need look at what came of an action because of such an event.
func (k Kind) IsRoutine() bool { return slices.Contains(routine, k) }

// IsFact reports whether a statement can be about events of the kind. Those are never dropped for
// lack of room.
func (k Kind) IsFact() bool { return declarations[k].isFact }
