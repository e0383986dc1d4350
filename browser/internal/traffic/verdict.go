package traffic

import (
	"net/http"
	"slices"
	"strings"
)

// Standing is what a write that has failed, or has no answer, means for the task.
type Standing int

// Those from failedDraft on count against a claim of success.
const (
	harmless Standing = iota + 1
	// repaired has been put right by a later write.
	repaired
	// followUp went beside a submit, and held nothing of its own. It is a warning.
	followUp
	// failedDraft was caused by an entry, and no submit has followed.
	failedDraft
	failedSubmit
	// failedPart went beside a submit that was taken, and held something of its own.
	failedPart
)

func (s Standing) counts() bool { return s >= failedDraft }

// weigh says what the failure of one of the writes means. They are in the order of their sending.
func weigh(all []*Write, w *Write) Standing {
	if outcome := w.outcome(); outcome == Accepted || outcome == Abandoned || w.class() != Submit {
		return harmless
	}
	later := all[slices.Index(all, w)+1:]
	if slices.ContainsFunc(later, func(next *Write) bool { return next.outcome() == Accepted && next.repairs(w) }) {
		return repaired
	}
	submit := submitOf(all, w.turn)
	switch {
	case w.isAside():
		// Where an action that was said to submit has sent nothing else, the name may have misled.
		if submit == nil && w.action.IsLabelled && !w.isEveryday() {
			return failedSubmit
		}
		return harmless
	case w.isDraft():
		return weighDraft(all, later, w)
	case submit == nil, w.foundNothing(all):
		return harmless
	case !w.isLike(submit) && len(w.aloneCarried(all)) == 0:
		return followUp
	case slices.ContainsFunc(all, func(other *Write) bool { return other.isLike(submit) && other.outcome() == Accepted }):
		return failedPart
	}
	return failedSubmit
}

// isEveryday reports whether it got what a lookup, a visitor's session check or telemetry gets on a healthy site.
func (w *Write) isEveryday() bool {
	status := w.last.Status
	return status == http.StatusNotFound || (len(w.carried) == 0 && (status == http.StatusUnauthorized || status == http.StatusTooManyRequests))
}

func weighDraft(all, later []*Write, w *Write) Standing {
	own, isFollowed := w.aloneCarried(all), slices.ContainsFunc(later, (*Write).isPlain)
	switch {
	case isFollowed && slices.ContainsFunc(own, isFile):
		return failedPart
	case slices.ContainsFunc(later, func(next *Write) bool { return next.supersedes(w) }):
		return harmless
	case isFollowed, len(own) == 0 && (len(w.carried) > 0 || submitOf(all, w.turn) != nil):
		return harmless
	case slices.ContainsFunc(all[:slices.Index(all, w)], w.followsSave):
		return followUp
	}
	return failedDraft
}

// submitOf returns an action's submit, or nil: its first write that carries something entered, or
// else its first at all. A request goes before a message over a socket, which may get no answer,
// unless the request is a script's and followed that answer.
func submitOf(all []*Write, turn int) (submit *Write) {
	rank := func(w *Write) int { return 2*min(len(w.carried), 1) - min(len(w.socket), 1) }
	goesBefore := func(w *Write) bool {
		return submit == nil || submit.followsAnswerTo(w) || (rank(w) > rank(submit) && !w.followsAnswerTo(submit))
	}
	for _, w := range all {
		if w.turn == turn && w.isPlain() && !w.foundNothing(all) && goesBefore(w) {
			submit = w
		}
	}
	return submit
}

// followsAnswerTo rests on a page telling its news in order: what it has yet to announce came after the answer.
func (w *Write) followsAnswerTo(message *Write) bool {
	return !w.isDocument() && w.socket == "" && len(message.carried) > 0 && message.answered > 0 && (!w.isAnnounced || message.answered < w.began)
}

// followsSave reports whether it repeats, to another call, what a write of its action had got taken.
// One value alone may have been a lookup's.
func (w *Write) followsSave(old *Write) bool {
	return old.turn == w.turn && old.endpoint != w.endpoint && old.class() == Submit && old.request.Purpose == Unnamed && old.outcome() == Accepted &&
		old.carriesAllOf(w) && slices.ContainsFunc(old.carried, func(value string) bool { return value != old.carried[0] })
}

// isPlain reports whether it may be an action's submit.
func (w *Write) isPlain() bool { return w.class() == Submit && !w.isAside() && !w.isDraft() }

func (w *Write) isAside() bool {
	// A page asks who is there under all kinds of names, but has nothing to send for that.
	asksWho := w.last.Status == http.StatusUnauthorized && !w.action.IsLabelled && len(w.values) == 0 && len(w.carried) == 0 &&
		w.request.Method == http.MethodPost && !strings.Contains(w.endpoint, "*")
	return w.request.Purpose == Aside || asksWho
}

// isDraft reports whether it was caused by an entry, by leaving a field, or by a page's own clock.
func (w *Write) isDraft() bool {
	return w.isOfField || w.request.Purpose == Draft || (w.request.IsRoutine && !w.isDocument())
}

// foundNothing reports whether it got a 404 for values that its action then went on to send.
func (w *Write) foundNothing(all []*Write) bool {
	return w.last.Status == http.StatusNotFound && len(w.carried) > 0 && slices.ContainsFunc(all[slices.Index(all, w)+1:], func(next *Write) bool {
		return next.turn == w.turn && next.isPlain() && next.endpoint != w.endpoint && next.carriesAllOf(w)
	})
}

// isLike reports whether it is a submit, or the same call of that action for another item.
func (w *Write) isLike(submit *Write) bool {
	return w.turn == submit.turn && w.isPlain() && w.endpoint == submit.endpoint && w.hasFieldsOf(submit.content)
}

func (w *Write) carriesAllOf(other *Write) bool {
	return !slices.ContainsFunc(other.carried, func(value string) bool { return !slices.Contains(w.carried, value) })
}

// aloneCarried returns what it held that no submit did, nor any write that was taken.
func (w *Write) aloneCarried(all []*Write) []string {
	return slices.DeleteFunc(slices.Clone(w.carried), func(value string) bool {
		return slices.ContainsFunc(all, func(other *Write) bool {
			return other != w && slices.Contains(other.carried, value) && other.isPlain() &&
				(other.outcome() == Accepted || other == submitOf(all, other.turn))
		})
	})
}

// supersedes reports whether it was taken, with all the texts of an earlier write and more.
func (w *Write) supersedes(old *Write) bool {
	return w.class() == Submit && !w.isAside() && w.outcome() == Accepted && len(old.carried) > 0 &&
		w.carriesAllOf(old) && !old.carriesAllOf(w) && !slices.ContainsFunc(old.carried, isFile)
}

// repairs reports whether the success of w puts an earlier write right: it is the same write again,
// or the same form with corrected input after that was turned down.
func (w *Write) repairs(old *Write) bool {
	changed, isSubmit := old.differences(w.content), w.class() == Submit
	isSameCall := w.endpoint == old.endpoint && w.call == old.call
	isSamePlace := isSameCall && w.request.URL.Path == old.request.URL.Path
	all := func(holds func(name string) bool) bool {
		return !slices.ContainsFunc(changed, func(name string) bool { return !holds(name) })
	}
	switch {
	case w.class() == Beacon:
		return false
	case isSamePlace && len(changed) == 0:
		return isSubmit || old.hasFieldsOf(w.content)
	case !isSubmit || !all(func(name string) bool { return !namesItem.MatchString(name) || isBlank(old.values[name]) }):
		return false
	case isSamePlace && old.isDraft() && w.hasFieldsOf(old.content):
		// A later draft of the same thing holds all that this one did.
		if w.turn == old.turn && old.isOfField || len(old.carried) > 0 && w.carriesAllOf(old) ||
			all(func(name string) bool { return strings.HasPrefix(w.values[name], old.values[name]) }) {
			return true
		}
	}
	// A form may come back under another address.
	isSameForm := isSamePlace || (!isSameCall && w.call == old.call && len(old.values) > 0 && w.isPlain() && w.turn != old.turn && w.hasFieldsOf(old.content))
	isCorrected := w.entries > old.entries || (w.turn != old.turn && len(old.carried) > 0 && w.carriesAllOf(old)) ||
		all(func(name string) bool { return isBlank(old.values[name]) })
	return old.outcome().IsRejection() && isSameForm && isCorrected
}
