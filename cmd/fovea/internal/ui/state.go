package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	// mostEntries is how many of the latest entries are kept. The report has them all.
	mostEntries    = 300
	longestCaption = 300
	longestAddress = 32 << 10
	// A viewer rests between two updates. While the job runs by itself it rests long, so that
	// drawing them takes little from the job.
	shortRest = 10 * time.Millisecond
	longRest  = 500 * time.Millisecond
)

// state is all that the page shows of the job in hand, so a reload loses nothing. Its slices and
// pointers are replaced and never changed, which makes a copy safe to read.
type state struct {
	// Job counts the jobs of this launch, and is 0 before the first.
	Job   int    `json:"job"`
	Kind  kind   `json:"kind"`
	Title string `json:"title"`
	// Working is set until the task has ended, and Open for as long as its browser can be used.
	Working bool   `json:"working"`
	Open    bool   `json:"open"`
	Doing   string `json:"doing"`
	Wish    intent `json:"wish"`
	// Held means that a pause has taken hold, and Lent that the person has the browser.
	Held   bool     `json:"held"`
	Lent   bool     `json:"lent"`
	Prompt *prompt  `json:"prompt"`
	Plan   []string `json:"plan"`
	Screen screen   `json:"screen"`
	// Done counts steps, tests or rows. Total and SecondsLeft are 0 where they are unknown.
	Done        int           `json:"done"`
	Total       int           `json:"total"`
	SecondsLeft float64       `json:"secondsLeft"`
	Usage       history.Usage `json:"usage"`
	// Seconds were worked before Since, which is when the work in hand began.
	Seconds float64   `json:"seconds"`
	Since   time.Time `json:"since"`
	// Status is how the last work ended, and Links lead to what it left.
	Status history.Status `json:"status"`
	Links  []link         `json:"links"`
	// HasRows is set with filled, once a fill has left results.
	HasRows bool     `json:"hasRows"`
	Hand    handwork `json:"hand"`
	// IsOnly is set for the job of a command, with which fovea ends.
	IsOnly bool `json:"isOnly"`

	controls
	// dir is the job's folder, once that is known.
	dir     string
	filled  *filled
	frame   []byte
	entries []entry
	// entered counts the job's entries, those that were dropped too.
	entered int
}

// screen describes the latest frame.
type screen struct {
	// Number changes with the frame, and is 0 while there is none.
	Number  int             `json:"number"`
	Size    image.Point     `json:"size"`
	Pointer *image.Point    `json:"pointer"`
	Tabs    []browser.Tab   `json:"tabs"`
	Current int             `json:"current"`
	Dialog  *browser.Dialog `json:"dialog"`
	Offer   *gesture.Offer  `json:"offer"`
	IsBusy  bool            `json:"isBusy"`
	Refusal string          `json:"refusal"`
	// Caption says what the frame shows, if that is not the browser as it is now.
	Caption string `json:"caption"`
}

// entry is one item of the feed: a task, a step, a test, a row, a note or an ending.
type entry struct {
	Kind   string `json:"kind"`
	Number int    `json:"number,omitempty"`
	Title  string `json:"title"`
	// Place is a test's file and line, and Picture the file in the job's folder that shows its failure.
	Place   string   `json:"place,omitempty"`
	Picture string   `json:"picture,omitempty"`
	Text    string   `json:"text,omitempty"`
	Status  string   `json:"status,omitempty"`
	Lines   []line   `json:"lines,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	Dollars *float64 `json:"dollars,omitempty"`
}

type line struct {
	Text   string `json:"text"`
	Status string `json:"status,omitempty"`
	Note   string `json:"note,omitempty"`
}

// link is a file in the job's folder.
type link struct {
	Label string `json:"label"`
	File  string `json:"file"`
	// IsReport is set for the file that is shown, and not downloaded.
	IsReport bool `json:"isReport,omitempty"`
}

func (s *state) runsByItself() bool { return s.Working && s.Wish == goOn && s.Prompt == nil && !s.Lent }

// add words what fovea says in an entry for the window. Any other title is a person's, a page's or a model's.
func (s *state) add(e entry) {
	if e.Text = inWindowWords(e.Text); e.Kind == "warning" || e.Kind == "note" {
		e.Title = inWindowWords(e.Title)
	}
	for i := range e.Lines {
		e.Lines[i].Note = inWindowWords(e.Lines[i].Note)
	}
	s.entries = append(s.entries[max(0, len(s.entries)-mostEntries+1):], e)
	s.entered++
}

func (s *state) addStep(step history.Step) {
	e := entry{
		Kind: "step", Number: step.Number, Title: step.Rationale,
		Seconds: (step.ModelMillis + step.ActionMillis) / 1000, Dollars: step.Usage.Dollars,
	}
	for _, act := range step.Acts {
		done := line{Text: act.Sentence(), Status: string(act.Outcome), Note: act.Cause()}
		if act.Outcome == history.Skipped && strings.HasPrefix(act.Text, action.Ask{}.Type()) {
			done.Status = "" // A record leaves out a question for which the person's own actions stand.
		}
		e.Lines = append(e.Lines, done)
	}
	for _, remark := range step.Happenings() {
		if remark.IsFailure() || remark.Kind == event.HostBlocked {
			e.Lines = append(e.Lines, line{Text: inWindowWords(remark.Text), Status: string(history.Failed)})
		}
	}
	if step.Handover != "" {
		s.add(entry{Kind: "note", Title: "The recording no longer fits: " + step.Handover})
	}
	if step.Model == history.ByHand {
		if strings.HasPrefix(step.Acts[0].Text, action.Scroll{}.Type()) {
			return
		}
		e = entry{Kind: "deed", Lines: e.Lines}
		if s.Kind == recordJob {
			s.Done++
		}
	}
	if len(step.Acts) == 0 {
		e.Text = "Nothing was done in this step."
		if step.ModelCalls > 0 && step.Rationale == "" {
			e.Text = "The model's reply could not be used, so it is asked again."
		}
	}
	s.add(e)
	if s.Usage = s.Usage.Plus(step.Usage); step.Plan != nil {
		s.Plan = step.Plan
	}
}

func (s *state) show(view browser.View, pointer *image.Point) {
	next := screen{
		Number: s.Screen.Number, Size: view.Frame.Size(), Pointer: pointer, Current: view.Current, Dialog: view.Dialog, Offer: view.Offer, IsBusy: view.IsBusy, Refusal: inWindowWords(view.Refusal),
	}
	for _, tab := range view.Tabs {
		next.Tabs = append(next.Tabs, browser.Tab{Title: guard.Line(tab.Title, longestCaption), URL: guard.Line(tab.URL, longestAddress)})
	}
	if !bytes.Equal(view.Frame.Bytes(), s.frame) {
		s.frame = view.Frame.Bytes()
		next.Number++
	}
	s.Screen = next
}

// showLook shows a run's own look. Unlike those of a person's view, its addresses may hold secrets.
func (s *state) showLook(look browser.Screen) {
	if s.Lent { // They have their own pointer, and keep the address that they may be editing.
		s.show(browser.View{Frame: look.Frame, Tabs: s.Screen.Tabs, Current: s.Screen.Current, IsBusy: true}, nil)
		return
	}
	tabs := slices.Clone(look.Tabs)
	for i, tab := range tabs {
		tabs[i].URL = bare(tab.URL)
	}
	s.show(browser.View{Frame: look.Frame, Tabs: tabs, Current: look.Current}, look.Pointer)
}

// bare leaves out the parts of an address in which a secret may stand.
func bare(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	u.User, u.RawQuery, u.Fragment = nil, "", ""
	return u.String()
}

// stateStore is where a job and the page meet. Writing to it never waits for a viewer: each viewer
// takes the latest state when it is ready for one.
type stateStore struct {
	mu      sync.Mutex
	now     state
	changed chan struct{}
}

func newStateStore() *stateStore { return &stateStore{changed: make(chan struct{})} }

// peek returns the state, and a channel that is closed when it changes.
func (b *stateStore) peek() (state, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.now, b.changed
}

func (b *stateStore) update(change func(*state)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change(&b.now)
	close(b.changed)
	b.changed = make(chan struct{})
}

// try is update for a change that the state may refuse.
func (b *stateStore) try(change func(*state) error) (err error) {
	b.update(func(s *state) { err = change(s) })
	return err
}

// serveEvents sends the state each time it changes, with the entries that are new to this viewer,
// and once more as the server ends.
func (b *stateStore) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	var told state
	for fresh := true; ; fresh = false {
		isLast := r.Context().Err() != nil
		now, changed := b.peek()
		if fresh = fresh || now.Job != told.Job; fresh {
			told = state{}
		}
		news := now.entries[max(0, len(now.entries)-(now.entered-told.entered)):]
		event, _ := json.Marshal(struct { // It is plain data.
			state
			Fresh   bool    `json:"fresh"`
			Entries []entry `json:"entries"`
		}{now, fresh, news})
		if _, err := fmt.Fprintf(w, "data: %s\n\n", event); err != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		if told = now; isLast {
			return
		}
		b.awaitNews(r.Context(), told, changed)
	}
}

// awaitNews waits for a change, and then for the viewer's rest.
func (b *stateStore) awaitNews(ctx context.Context, told state, changed <-chan struct{}) {
	short, long := time.After(shortRest), time.After(longRest)
	select {
	case <-changed:
		<-short
	case <-ctx.Done():
		return
	}
	for {
		now, changed := b.peek()
		if !told.runsByItself() || !now.runsByItself() {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		case <-long:
			return
		}
	}
}

func (b *stateStore) serveFrame(w http.ResponseWriter, r *http.Request) {
	now, _ := b.peek()
	if now.frame == nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(now.frame) // The viewer may have left.
}
