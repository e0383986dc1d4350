package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	// replyLimit is how long a server may take over a submit.
	replyLimit = 60 * time.Second
	// After lateAnswer, watch.js may have ceased to wait for a request.
	lateAnswer  = 5 * time.Second
	mostLines   = 200
	longestLine = 500
	// linesBinding is the function by which js/inspect tells of text as it appears.
	linesBinding = "reportLines"
)

// Tone is how a page presents a line.
type Tone int

// A Notice has the role of a status or an alert, or the class of a success or a message. An Error
// has such a class, is red, describes an invalid field, or is the browser's validation message.
const (
	Plain Tone = iota
	Heading
	Notice
	Error
)

// Line is one block of a page's text, with secrets redacted.
type Line struct {
	Text string
	// Box is in screen pixels, and may lie out of view. It is empty for text that has gone.
	Box  image.Rectangle
	Tone Tone
	// Listed is set for an item of a list, or a cell of a table.
	Listed bool
}

// Reply is what came of a submit. It is not for a model.
type Reply struct {
	// Lines are the text that is new since MarkSubmit, in document order, and then what came and went.
	Lines []Line
	// Held is set if the form still holds most of the texts that were entered.
	Held bool
	// Writes counts the submits that left since MarkSubmit.
	Writes int
	// Status is that of the last one's own first answer, or 0 if none came.
	Status int
	// Redirect is where that answer led, if it was a redirect.
	Redirect string
	// Failure says that the last one failed or had an error status or, if none left, what was withheld.
	Failure string
}

// receipt gathers what has happened since MarkSubmit. Browser.mu guards it.
type receipt struct {
	// marked is the document that was submitted, and before counts its lines.
	marked view
	before map[string]int
	// told holds the lines of the last Reply. If a page shows one again, it is a message.
	told    map[string]bool
	passing []pageLine
	// count is of all the writes that left; of those that have ended, only the last is kept.
	count    int
	writes   []*departure
	withheld string
}

// departure is a write that has left.
type departure struct {
	suspect
	status            int
	redirect, failure string
}

func (d *departure) isOpen() bool { return d.status == 0 && d.failure == "" }

func (r *receipt) add(s suspect) {
	r.count++
	r.writes = slices.DeleteFunc(r.writes, func(d *departure) bool { return !d.isOpen() })
	r.writes = append(r.writes, &departure{suspect: s})
}

// giveUp ends the wait for writes whose answer will never come.
func (r *receipt) giveUp(which func(*departure) bool) {
	for _, d := range r.writes {
		if d.isOpen() && which(d) {
			d.failure = "got no answer"
		}
	}
}

// answeredLocked notes the first answer to a write.
func (b *Browser) answeredLocked(e fetch.EventRequestPaused) {
	i := slices.IndexFunc(b.receipt.writes, func(d *departure) bool { return d.paused.RequestID == e.RequestID })
	if i < 0 {
		return
	}
	d := b.receipt.writes[i]
	switch d.status, d.failure = int(e.ResponseStatusCode), ""; {
	case e.ResponseErrorReason != "":
		d.status, d.failure = 0, "failed ("+b.causeLocked(hostOf(e.Request.URL), string(e.ResponseErrorReason))+")"
	case d.status >= http.StatusBadRequest:
		d.failure = fmt.Sprintf("answered %d", d.status)
	case d.status >= http.StatusMultipleChoices:
		from, err := url.Parse(e.Request.URL)
		for _, header := range e.ResponseHeaders {
			if to, badTarget := url.Parse(header.Value); err == nil && badTarget == nil && strings.EqualFold(header.Name, "Location") {
				d.redirect = b.options.Secrets.Redact(from.ResolveReference(to).String())
			}
		}
	}
}

// pageLine is a line as js/inspect reads it.
type pageLine struct {
	Text   string `json:"text"`
	Box    box    `json:"box"`
	Tone   Tone   `json:"tone"`
	Listed bool   `json:"listed"`
	// Renewed is set for text that was put there or shown after the mark, in the same document.
	Renewed bool `json:"renewed"`
	// Validation is set for a message of the browser's own.
	Validation bool `json:"validation"`
}

func (b *Browser) followLines(s devtools.Session) {
	on(b, s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var lines []pageLine
		r := &b.receipt
		if e.Name != linesBinding || json.Unmarshal([]byte(e.Payload), &lines) != nil {
			return
		}
		for _, line := range lines {
			isKnown := slices.ContainsFunc(r.passing, func(other pageLine) bool { return other.Text == line.Text })
			if r.before != nil && !isKnown && len(r.passing) < mostLines && (r.before[line.Text] == 0 || r.isShownAgain(line, false)) {
				r.passing = append(r.passing, line)
			}
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: linesBinding, ExecutionContextName: ownWorldName})
}

// isShownAgain tells a message that was given once more from the text that a page always has.
func (r *receipt) isShownAgain(line pageLine, isNewDocument bool) bool {
	return (line.Renewed && line.Tone >= Notice) || ((line.Renewed || isNewDocument) && r.told[line.Text])
}

func (b *Browser) readLines(ctx context.Context, t *tab, function string) ([]finding[pageLine], error) {
	return reading[pageLine]{b, t, func(root *element) answer[[]part[pageLine]] {
		return ask[[]part[pageLine]](root.frame, function, empty{})
	}, frameLimit}.all(ctx)
}

// MarkSubmit notes the page's text just before an action that may submit, for Reply. Behind a
// dialog, the mark from before that dialog stands.
func (b *Browser) MarkSubmit(ctx context.Context) error {
	if err := b.Settle(ctx); err != nil {
		return err
	}
	b.update(func() {
		if r := &b.receipt; !b.checkpoint.isManned {
			b.manCheckpointLocked()
		} else {
			r.count, r.writes, r.withheld = 0, nil, ""
		}
	})
	err := b.whenAnswering(ctx, func(ctx context.Context, t *tab) error {
		lines, err := b.readLines(ctx, t, "markLines")
		b.update(func() {
			r := &b.receipt
			r.marked, r.before, r.passing = view{tab: t, documents: t.documents}, map[string]int{}, nil
			for _, line := range lines {
				r.before[line.value.Text]++
			}
		})
		return err
	})
	if errors.Is(err, errDialog) {
		return nil
	}
	return named(err)
}

// overhear has a document that came after the mark tell of its text, which may not last until it is idle.
func (b *Browser) overhear(t *tab) {
	if read(b, func() bool { return b.receipt.before != nil && b.receipt.count > 0 }) {
		askAll(b, t, func(f *frame) answer[empty] { return ask[empty](f, "overhearLines", empty{}) })
	}
}

// Reply waits for the answer to what was submitted since MarkSubmit, and says what came of it.
func (b *Browser) Reply(ctx context.Context) (Reply, error) {
	if err := b.awaitAnswers(ctx); err != nil {
		return Reply{}, err
	}
	var lines []finding[pageLine]
	var held map[*value]holding
	err := b.whenAnswering(ctx, func(ctx context.Context, t *tab) (err error) {
		if err = b.orient(ctx, t); err != nil {
			return err
		}
		if lines, err = b.readLines(ctx, t, "readLines"); err == nil {
			held, err = b.holdings(ctx)
		}
		return err
	})
	if err != nil && !errors.Is(err, errDialog) {
		return Reply{}, named(err)
	}
	return read(b, func() Reply {
		r := &b.receipt
		reply := Reply{Lines: b.newLinesLocked(lines), Held: b.row.isHeld(held, err != nil), Writes: r.count, Failure: r.withheld}
		if len(r.writes) > 0 {
			last := r.writes[len(r.writes)-1]
			if reply.Status, reply.Redirect = last.status, last.redirect; last.status == 0 || last.failure != "" {
				reply.Failure = last.Name + " " + cmp.Or(last.failure, "got no answer")
			}
		}
		return reply
	}), nil
}

// awaitAnswers waits until the page is idle, and each write that left has had its answer and its effect.
func (b *Browser) awaitAnswers(ctx context.Context) error {
	start := time.Now()
	bounded, cancel := b.within(ctx, replyLimit)
	defer cancel()
	isAnswered := func() bool {
		return b.current.obstacle() != nil || (b.checkpoint.held == 0 && !slices.ContainsFunc(b.receipt.writes, (*departure).isOpen))
	}
	for {
		if err := b.Settle(ctx); err != nil {
			return err
		}
		if read(b, isAnswered) && time.Since(start) < lateAnswer {
			return nil
		}
		switch err := b.await(bounded, isAnswered); {
		case errors.Is(err, errNoAnswer):
			return nil
		case err != nil:
			return err
		}
		// The page's work on this answer may not be traced to the action, so it is given time to show.
		if time.Since(start) >= lateAnswer {
			if err := b.pause(ctx, reactionLimit); err != nil {
				return err
			}
		}
		start, b.last.unsettled = time.Now(), true
	}
}

func (b *Browser) newLinesLocked(now []finding[pageLine]) []Line {
	r := &b.receipt
	isNewDocument := b.current != r.marked.tab || b.current.documents != r.marked.documents
	var lines []Line
	told, seen := map[string]bool{}, map[string]int{}
	add := func(line pageLine, at image.Rectangle) {
		told[line.Text] = true
		lines = append(lines, Line{Text: b.quote(line.Text, longestLine), Box: at, Tone: line.Tone, Listed: line.Listed})
	}
	if open := b.current.dialog; open != nil {
		add(pageLine{Text: open.message, Tone: Notice}, image.Rectangle{})
	}
	for _, found := range now {
		line := found.value
		seen[line.Text]++
		if (seen[line.Text] > r.before[line.Text] || r.isShownAgain(line, isNewDocument)) && (!line.Validation || r.count == 0) {
			add(line, b.toScreen(found.in.place.outwardBox(line.Box)))
		}
	}
	for _, line := range r.passing {
		if !told[line.Text] {
			add(line, image.Rectangle{})
		}
	}
	r.told = told
	// Of a long page, the plain lines at its end go first.
	excess := len(lines) - mostLines
	for i := len(lines) - 1; i >= 0 && excess > 0; i-- {
		if lines[i].Tone == Plain {
			lines, excess = slices.Delete(lines, i, i+1), excess-1
		}
	}
	return lines[:min(len(lines), mostLines)]
}

// isHeld reports whether most of the texts that can be in an open form still are. Behind a dialog,
// the press that opened it tells.
func (r *row) isHeld(held map[*value]holding, isBehindDialog bool) bool {
	balance := 0
	for _, v := range r.values {
		h := holdingOf(held, v)
		if isBehindDialog {
			h = v.pressed
		}
		switch {
		case v.Kind != textValue || v.Want == "" || h == nil || h.Private || h.Gone:
		case v.isIn(*h):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}
