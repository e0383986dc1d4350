package traffic

import (
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// receipt is what has been let go since Mark, and what has not.
type receipt struct {
	sent     []*Write
	withheld string
}

// Receipt is what came of the writes since Mark.
type Receipt struct {
	// Writes counts those that left.
	Writes int
	// Stored is set if the site has accepted a write that a press sent: no GET, lookup or autosave.
	Stored bool
	// NeverLeft is set if, after all, no connection could be made for the submit.
	NeverLeft bool
	// Status is that of the submit's own first answer, or 0 if none came.
	Status int
	// Rejected is set if the site plainly said no, and has taken no part of it.
	Rejected bool
	// Redirect is where that answer led, if it was a redirect.
	Redirect string
	// Failure says that the submit failed, or a part of it or, if none left, what was withheld.
	Failure string
	// Warning says that the submit was taken, and another write of its action failed.
	Warning string
}

func isUnanswered(w *Write) bool { return Judge(w.first) == Pending || w.isUnread }

// Mark begins a new Receipt.
func (s *Writes) Mark() { s.window.Update(func() { s.receipt = receipt{} }) }

// IsAnsweredLocked reports whether no write is held, and each since Mark has had its first answer.
func (s *Writes) IsAnsweredLocked() bool {
	matters := func(w *Write) bool {
		return isUnanswered(w) && (!w.isAside() || submitOf(s.receipt.sent, w.turn) == nil)
	}
	return !slices.ContainsFunc(s.writes, func(w *Write) bool { return w.isHeld }) && !slices.ContainsFunc(s.receipt.sent, matters)
}

// Receipt says what has come of the writes since Mark. A draft's failure is in it only if it is
// final, as no submit will follow.
func (s *Writes) Receipt(isFinal bool) Receipt {
	return page.Read(s.window, func() Receipt { return s.receipt.read(s.writes, isFinal) })
}

func (c receipt) read(all []*Write, isFinal bool) Receipt {
	sent := slices.DeleteFunc(slices.Clone(c.sent), func(w *Write) bool { return !w.class().isWork() })
	r := Receipt{Writes: len(sent), Failure: c.withheld}
	if len(sent) == 0 {
		return r
	}
	r.NeverLeft = noneLeft(sent)
	shown := sent[len(sent)-1]
	if submit := submitOf(sent, shown.turn); submit != nil {
		shown = submit
	}
	mayBeStored := false
	for _, w := range sent {
		outcome, standing := Judge(w.first), w.standingAmong(all)
		switch failure := w.name + " " + w.first.String(); {
		case outcome == Accepted:
			r.Stored = r.Stored || w.isPressed() && !page.OnlyReads(w.request.Method)
			if shown.standingAmong(all) == repaired && w.repairs(shown) {
				shown = w
			}
		case standing == followUp:
			r.Warning = failure
		case standing == failedPart:
			r.Failure, mayBeStored = "only in part: "+failure, true
		case standing == failedSubmit, standing == failedDraft && isFinal,
			// Nothing else tells of a beacon, or of a request that its page has left behind.
			w == shown && !w.isAside() && !w.isDraft() && (outcome == Abandoned || w.class() == Beacon):
			if !mayBeStored {
				r.Failure, shown, r.Rejected, mayBeStored = failure, w, true, !outcome.IsRejection()
			}
		}
	}
	r.Status, r.Redirect, r.Rejected = shown.first.Status, shown.first.Redirect, r.Rejected && !mayBeStored
	if r.Failure != "" {
		r.Warning = ""
	}
	return r
}
