package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"image"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser"
)

// echoTime is how long after a reply no prompt opens, so that the second half of a double click finds none.
const echoTime = time.Second

// prompt is something that the job waits to be told.
type prompt struct {
	// ID keeps a reply to one prompt from counting for the next.
	ID   string     `json:"id"`
	Kind promptKind `json:"kind"`
	Text string     `json:"text"`
	// Dialog is what the page asks.
	Dialog string `json:"dialog"`
	Lists  []list `json:"lists"`
	// Notes come after the lists.
	Notes []string `json:"notes"`
	// Answers are those of a choice.
	Answers []string `json:"answers"`
	// Mark is where on the screen the press will land. It is empty if that is not known.
	Mark image.Rectangle `json:"mark"`

	// frame, if set, is the picture that goes with it.
	frame   []byte
	replies chan reply
}

type promptKind string

const (
	question promptKind = "question"
	approval promptKind = "approval"
	mapping  promptKind = "mapping"
	theRest  promptKind = "rest"
	choice   promptKind = "choice"
	// snag is theRest after a row that did not end as it should.
	snag promptKind = "snag"
)

// list is some fields of a form, with what they hold.
type list struct {
	Title  string  `json:"title"`
	Fields []field `json:"fields"`
}

type field struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source,omitempty"`
	// Old is set if an existing record held something else.
	Old *string `json:"old,omitempty"`
}

type reply struct {
	ID   string
	Yes  bool
	Text string
	// Choice is the place of one of the Answers.
	Choice int
}

func (r reply) words() string { return cmp.Or(strings.TrimSpace(r.Text), remote.NothingToSay) }

// check lets a question go without words only if the person has answered it in the page.
func (r reply) check(kind promptKind, hasTakenOver bool) error {
	switch length := utf8.RuneCountInString(strings.TrimSpace(r.Text)); {
	case kind == question && length == 0 && !hasTakenOver:
		return refuse("type your answer first, or take over and do what it asks")
	case length > remote.LongestAnswer:
		return refuse("that answer has %d characters, and at most %d fit; shorten it", length, remote.LongestAnswer)
	}
	return nil
}

// closePrompt shows the prompt beneath again, if one has come up during another.
func (s *state) closePrompt(p *prompt) {
	s.open, s.Prompt = slices.DeleteFunc(slices.Clone(s.open), func(other *prompt) bool { return other == p }), nil
	if len(s.open) > 0 {
		s.Prompt = s.open[len(s.open)-1]
	}
}

func (b *stateStore) reply(_ context.Context, r reply) error {
	return b.try(func(s *state) error {
		if s.Prompt == nil || s.Prompt.ID != r.ID {
			return refuse("that question is no longer open")
		}
		if r.Choice < 0 || r.Choice > max(0, len(s.Prompt.Answers)-1) {
			return refuse("that is none of the answers")
		}
		if err := r.check(s.Prompt.Kind, s.takenDuring == s.Prompt); err != nil {
			return err
		}
		s.Prompt.replies <- r
		s.closePrompt(s.Prompt)
		s.answered = time.Now()
		if s.Wish == takeOver && s.Lent {
			s.setWish(goOn)
		}
		return nil
	})
}

// ask shows a prompt and waits for its reply.
func (j *job) ask(ctx context.Context, p prompt, takeover remote.Takeover) (reply, error) {
	now, _ := j.peek()
	select {
	case <-time.After(echoTime - time.Since(now.answered)):
	case <-ctx.Done():
		return reply{}, context.Cause(ctx)
	}
	p.ID, p.replies = rand.Text(), make(chan reply, 1)
	j.update(func(s *state) {
		s.open, s.Prompt = append(slices.Clip(s.open), &p), &p
		if p.frame != nil {
			s.frame, s.Screen.Pointer = p.frame, nil // The pointer's last place would pass for the target.
			s.Screen.Number++
		}
	})
	defer j.update(func(s *state) { s.closePrompt(&p) })
	if _, err := j.await(ctx, takeover, func(state) bool { return len(p.replies) > 0 }); err != nil {
		return reply{}, err
	}
	return <-p.replies, nil
}

// Answer implements agent.Person.
func (j *job) Answer(ctx context.Context, text string) (string, error) {
	answer, err := j.ask(ctx, prompt{Kind: question, Text: text}, j.takeover)
	return answer.words(), err
}

// Approve implements agent.Person.
func (j *job) Approve(ctx context.Context, _ string) (bool, error) {
	shown := remote.ApprovalIn(ctx)
	p := promptFor(approval, shown)
	p.Lists = slices.Concat(listOf("Entered", shown.Entered), listOf("Entered on earlier pages", shown.Earlier))
	if shown.Site != "" {
		p.Notes = append(p.Notes, "Site: "+shown.Site)
	}
	if shown.Why != "" {
		p.Notes = append(p.Notes, "Why: "+shown.Why)
	}
	if shown.ForEveryRow {
		p.Notes = append(p.Notes, "If you approve, that holds for every row.")
	}
	answer, err := j.ask(ctx, p, nil)
	return answer.Yes, err
}

// promptFor shows an action on a new picture.
func promptFor(kind promptKind, shown remote.Approval) prompt {
	if shown.Frame == nil {
		return prompt{Kind: kind}
	}
	// On its own, the sentence would read as an order to the person.
	text := "fovea will " + strings.ToLower(shown.Action[:1]) + shown.Action[1:]
	p := prompt{Kind: kind, Text: text, Dialog: shown.Dialog, Mark: shown.Mark, frame: shown.Frame.Bytes()}
	if len(shown.Restless) > 0 {
		p.Notes = append(p.Notes, "This part of the page keeps changing, and may differ by then: "+strings.Join(shown.Restless, " · "))
	}
	return p
}

func listOf(title string, fields []browser.Field) []list {
	if len(fields) == 0 {
		return nil
	}
	l := list{Title: title}
	for _, f := range fields {
		l.Fields = append(l.Fields, field{Name: cmp.Or(f.Name, "A field"), Value: f.Value})
	}
	return []list{l}
}
