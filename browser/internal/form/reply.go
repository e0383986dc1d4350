package form

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

const (
	mostLines   = 200
	longestLine = 500
)

// Tone is how a page presents a line.
type Tone int

// A Message has the role of a status or an alert, or the class of a success or a message. An Error
// has such a class, is red, describes an invalid field, or is the browser's validation message.
const (
	Plain Tone = iota
	Heading
	Message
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
	// Again is set for text that the page had before the submit too.
	Again bool
}

// Reply is what came of a submit. It is not for a model.
type Reply struct {
	traffic.Receipt
	// Lines are the text that is new since the mark, in document order, and then what came and went.
	Lines []Line
	// Held is set if the form still holds most of the texts that were entered.
	Held bool
}

// messages tells the text that a submit brought from that which was there before.
type messages struct {
	// marked is the document that was submitted, and before counts its lines.
	marked page.View
	before map[string]int
	// told holds the lines of the last Reply. If a page shows one again, it is a message.
	told    map[string]bool
	passing []pageLine
}

// pageLine is a line as js/inspect reads it.
type pageLine struct {
	Text   string   `json:"text"`
	Box    page.Box `json:"box"`
	Tone   Tone     `json:"tone"`
	Listed bool     `json:"listed"`
	// Renewed is set for text that was put there or shown after the mark, in the same document.
	Renewed bool `json:"renewed"`
	// Validation is set for a message of the browser's own.
	Validation bool `json:"validation"`
}

func (m *messages) notePassing(lines []pageLine) {
	for _, line := range lines {
		isKnown := slices.ContainsFunc(m.passing, func(other pageLine) bool { return other.Text == line.Text })
		if m.before != nil && !isKnown && len(m.passing) < mostLines && (m.before[line.Text] == 0 || m.isShownAgain(line, false)) {
			m.passing = append(m.passing, line)
		}
	}
}

// isShownAgain tells a message that was given once more from the text that a page always has.
func (m *messages) isShownAgain(line pageLine, isNewDocument bool) bool {
	return (line.Renewed && line.Tone >= Message) || ((line.Renewed || isNewDocument) && m.told[line.Text])
}

// MarkSubmit notes the page's text just before an action that may submit, for Reply. Behind a
// dialog, the mark from before that dialog stands.
func (f *Tracker) MarkSubmit(ctx context.Context) error {
	if err := f.screen.Settle(ctx); err != nil {
		return err
	}
	f.writes.Mark()
	f.window.SetLoadLimit(f.window.Limits.Reply)
	err := f.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) error {
		lines, err := page.ReadAll[pageLine](ctx, t, "markLines", page.Empty{})
		f.window.Update(func() {
			f.messages = messages{marked: page.View{Tab: t, Documents: t.StateLocked().Documents}, before: map[string]int{}, told: f.messages.told}
			for _, line := range lines {
				f.messages.before[line.Value.Text]++
			}
		})
		return err
	})
	if errors.Is(err, page.ErrDialog) {
		return nil
	}
	return page.AsGone(err)
}

// watchNewDocuments has one that came after the mark tell of its text, which may not last until it is idle.
func (f *Tracker) watchNewDocuments(t *page.Tab) {
	if page.Read(f.window, func() bool { return f.messages.before != nil }) && f.writes.Receipt(false).Writes > 0 {
		page.AskAll[page.Empty](t, "watchLines", page.Empty{})
	}
}

// Reply waits for the answer to what was submitted since MarkSubmit, and says what came of it.
func (f *Tracker) Reply(ctx context.Context) (Reply, error) {
	if err := f.awaitAnswers(ctx); err != nil {
		return Reply{}, err
	}
	data := f.where(isData)
	var lines []page.Finding[pageLine]
	var holdings map[*Entry]holding
	err := f.window.WhenAnswering(ctx, func(ctx context.Context, t *page.Tab) (err error) {
		if err = f.screen.Orient(ctx, t); err != nil {
			return err
		}
		if lines, err = page.ReadAll[pageLine](ctx, t, "readLines", page.Empty{}); err == nil {
			holdings, err = f.read(ctx, data)
		}
		return err
	})
	if errors.Is(err, page.ErrDialog) { // The press that opened it tells.
		holdings = map[*Entry]holding{}
		f.window.Update(func() {
			for _, e := range data {
				holdings[e] = *cmp.Or(e.pressed, &holding{Contents: Contents{Gone: true}})
			}
		})
	} else if err != nil {
		return Reply{}, page.AsGone(err)
	}
	for i := range lines {
		lines[i].Value.Text = withoutEchoes(lines[i].Value.Text, data)
	}
	held, lost := textsHeld(data, holdings)
	receipt := f.writes.Receipt(false)
	return Reply{Receipt: receipt, Lines: f.newLines(lines, receipt.Writes > 0), Held: held > lost}, nil
}

// awaitAnswers waits until the page is idle, and each write that left has had its answer and its effect.
func (f *Tracker) awaitAnswers(ctx context.Context) error {
	w, start := f.window, time.Now()
	bounded, cancel := w.Within(ctx, w.Limits.Reply)
	defer cancel()
	isAnswered := func() bool { return w.CurrentLocked().StateLocked().Obstacle() != nil || f.writes.IsAnsweredLocked() }
	for {
		if err := f.screen.Settle(ctx); err != nil {
			return err
		}
		if page.Read(w, isAnswered) && time.Since(start) < w.Limits.LateAnswer {
			return nil
		}
		switch err := w.Await(bounded, isAnswered); {
		case errors.Is(err, page.ErrNoAnswer):
			return nil
		case err != nil:
			return err
		}
		// The page's work on this answer may not be traced to the action, so it is given time to show.
		if time.Since(start) >= w.Limits.LateAnswer {
			if err := w.Pause(ctx, w.Limits.Reaction); err != nil {
				return err
			}
		}
		start = time.Now()
		f.screen.Unsettle()
	}
}

func (f *Tracker) newLines(now []page.Finding[pageLine], wrote bool) []Line {
	var lines []Line
	told, seen := map[string]bool{}, map[string]int{}
	m := page.Read(f.window, func() messages { return f.messages })
	add := func(line pageLine, at image.Rectangle) {
		told[line.Text] = true
		lines = append(lines, Line{Text: f.window.Quote(line.Text, longestLine), Box: at, Tone: line.Tone, Listed: line.Listed, Again: m.before[line.Text] > 0})
	}
	if open := f.window.Dialog(); open != nil {
		add(pageLine{Text: open.Message, Tone: Message}, image.Rectangle{})
	}
	isNewDocument := !m.marked.IsShownBy(f.window.Current())
	for _, found := range now {
		line := found.Value
		seen[line.Text]++
		if (seen[line.Text] > m.before[line.Text] || m.isShownAgain(line, isNewDocument)) && (!line.Validation || !wrote) {
			add(line, f.screen.View().ToScreen(found.In, line.Box))
		}
	}
	for _, line := range m.passing {
		if !told[line.Text] {
			add(line, image.Rectangle{})
		}
	}
	f.window.Update(func() { f.messages.told = told })
	// Of a long page, the plain lines at its end go first.
	for i := len(lines) - 1; i >= 0 && len(lines) > mostLines; i-- {
		if lines[i].Tone == Plain {
			lines = slices.Delete(lines, i, i+1)
		}
	}
	return lines[:min(len(lines), mostLines)]
}
