package controls

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/traffic"
)

// outcome is one attempt at typing, read back.
type outcome struct {
	grade form.Grade
	// isTaken is set if the text became chips or left with its field, and isUncleared if it did not replace the old one.
	isTaken, isUncleared bool
	before, after        form.Contents
	text                 string
	// stays is the part of the old value that was to stay.
	stays string
}

func readBack(before, after form.Contents, text string, replace bool) outcome {
	o := outcome{before: before, after: after, text: text}
	if !replace {
		o.stays = before.Value
	}
	o.grade = form.CompareField(o.stays+text, after, nil)
	switch {
	case o.grade == form.Exact:
	case after.Gone:
		o.isTaken = true
	case replace && traffic.Essence(before.Value) != "" && after.Value == before.Value+text:
		o.isUncleared = true
	case o.grade > form.Altered:
		o.isTaken = form.BecameChips(before, after, text)
	}
	return o
}

func (o outcome) isDone() bool { return o.grade == form.Exact || o.isTaken }

func (o outcome) isLost() bool { return o.grade > form.Altered && !o.isTaken && !o.isUncleared }

// isInsertion reports whether the text stands whole between a start and an end of the old value.
func (o outcome) isInsertion() bool {
	was, is, text := strings.TrimSpace(form.Unbreak(o.before.Value)), form.Unbreak(o.after.Value), form.Unbreak(o.text)
	for from := 0; o.after.Value != o.before.Value && from < len(is); from++ {
		found := strings.Index(is[from:], text)
		if found < 0 {
			break
		}
		from += found
		head, tail := strings.TrimSpace(is[:from]), strings.TrimSpace(is[from+len(text):])
		if strings.HasPrefix(was, head) && strings.HasSuffix(was, tail) && len(head)+len(tail) <= len(was) {
			return true
		}
	}
	return false
}

// kept counts the characters of the text that the field has, in their order.
func (o outcome) kept() int {
	count, rest := 0, strings.ToLower(o.text)
	for _, r := range strings.ToLower(strings.TrimPrefix(o.after.Value, o.stays)) {
		if _, after, found := strings.Cut(rest, string(r)); found {
			count, rest = count+1, after
		}
	}
	return count
}

// hasStrayClosers reports whether the field seems to have closed brackets or quotes by itself.
func (o outcome) hasStrayClosers() bool {
	return strings.ContainsAny(o.text, closedByEditors) && slices.ContainsFunc(strings.Split(")]}>\"'`", ""), func(closer string) bool {
		return strings.Count(o.after.Value, closer) > strings.Count(o.stays+o.text, closer)
	})
}

// showsLastLine is as much as can be checked of an editor that draws only the lines in view.
func (o outcome) showsLastLine() bool {
	text := strings.TrimSpace(o.text)
	last := traffic.Essence(text[strings.LastIndex(text, "\n")+1:])
	return strings.Contains(traffic.Essence(o.after.Value), last) || strings.Contains(traffic.Essence(o.after.Beside), last)
}

// report tells of a field that shows something other than what was typed.
func (w typist) report(ctx context.Context, got outcome) error {
	value, shows := "", ""
	if !got.after.Private && w.field.Kind == lineField {
		value = w.window.Quote(got.after.Value, 200)
		shows = `; it shows "` + value + `"`
	}
	isWhole := got.grade <= form.Altered && !got.isUncleared
	switch {
	case got.grade == form.Exact:
	case w.field.Kind == relayField:
		if !got.showsLastLine() {
			w.window.Notify(event.Event{Kind: event.EditorNotRead})
		}
	case got.isTaken:
		w.window.Notify(event.Event{Kind: event.TextTaken})
	case isWhole && got.grade != form.Altered:
		w.window.Notify(event.Event{Kind: event.TextReshaped, Value: value})
	case isWhole && !w.sends:
		w.window.Notify(event.Event{Kind: event.TextAltered, Value: value})
	case w.secret:
		// Part of a secret would not be recognised, and so not masked.
		if err := page.Run(ctx, w.field.Frame, "rewindTyping", page.Empty{}); err != nil {
			return err
		}
		return page.Refuse("the field did not keep the secret, so none of it was left there")
	case isWhole:
		return page.Refuse("the field made another value of what was typed%s", shows)
	case got.isUncleared:
		return page.Refuse("the field kept its old text%s", shows)
	default:
		return page.Refuse("the field kept %d of %d characters%s", got.kept(), utf8.RuneCountInString(w.text), shows)
	}
	return nil
}
