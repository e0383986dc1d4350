package report

import (
	"iter"
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// mostJoined bounds the steps of one card.
const mostJoined = 20

// card is one step, or the replayed steps between two pictures. A replay takes no picture after
// each field, so they stand together as the turn that was recorded did, with the form empty before
// them and filled after.
type card struct {
	history.Step
	// Joined are the numbers of the steps after the first, and Last is that of the last with an action to show.
	Joined     []int
	Last       int
	Happenings []history.Remark
}

func cardOf(step history.Step) *card {
	c := &card{Step: step, Last: step.Number, Happenings: step.Happenings()}
	if step.IsReplayed() && step.After == step.Before {
		c.After = "" // None was taken.
	}
	if step.Model == history.Replayed && !step.IsCheck() {
		c.Rationale = ""
		c.Acts = slices.DeleteFunc(slices.Clone(step.Acts), isSilentEnd)
	}
	return c
}

// isSilentEnd reports whether an act ends a task with nothing to tell.
func isSilentEnd(act history.Act) bool {
	done, isDone := actionOf(act).(action.Done)
	return isDone && done.Success && done.Answer == "" && act.Outcome == history.Performed
}

// actionOf returns nil for a check, or an action that is damaged.
func actionOf(act history.Act) action.Action {
	if a, err := action.Unmarshal(act.Action); err == nil {
		return a
	}
	return nil
}

// Cards streams the steps as they are shown.
func (p *page) Cards() iter.Seq[*card] {
	return func(yield func(*card) bool) {
		var open *card
		for step := range p.steps() {
			next := cardOf(step)
			if open != nil && open.takes(next) {
				open.join(next)
				continue
			}
			if open != nil && !yield(open.before(next.Before)) {
				return
			}
			open = next
		}
		if open != nil {
			yield(open.before(p.End.Screen))
		}
	}
}

func (c *card) takes(next *card) bool {
	isOneReplay := c.IsReplayed() && next.Model == c.Model && next.Task == c.Task && next.Rationale == c.Rationale && next.Handover == ""
	if !isOneReplay || c.IsCheck() || next.IsCheck() || failures(c.Step) > 0 {
		return false
	}
	return len(next.Acts) == 0 || c.After == "" && next.Before == c.Before && next.URL == c.URL && len(c.Joined) < mostJoined
}

func (c *card) join(next *card) {
	if c.Joined = append(c.Joined, next.Number); len(next.Acts) > 0 {
		c.Last = next.Number
	}
	c.Acts, c.Crops = slices.Concat(c.Acts, next.Acts), slices.Concat(c.Crops, next.Crops)
	c.Happenings, c.Problems = slices.Concat(c.Happenings, next.Happenings), slices.Concat(c.Problems, next.Problems)
	if c.ActionMillis += next.ActionMillis; next.After != "" {
		c.After = next.After
	}
}

// before lets the next picture that was taken show what came of a card that has none after it.
func (c *card) before(frame string) *card {
	if c.After == "" && c.Before != "" && frame != c.Before && !c.OnlyLooks() {
		c.After = frame
	}
	return c
}

// OnlyLooks reports whether nothing was done to the page, so that one picture is enough.
func (c *card) OnlyLooks() bool {
	return !slices.ContainsFunc(c.Acts, func(act history.Act) bool {
		a := actionOf(act)
		return act.Outcome == history.Performed && !act.IsCheck() && (a == nil || !action.Observes(a))
	})
}

// HasFailed reports whether an action, a check or what they sent has failed.
func (c *card) HasFailed() bool {
	return failures(c.Step) > 0 || slices.ContainsFunc(c.Happenings, history.Remark.IsFailure)
}

// Decider says who chose the actions, if that was no model.
func (c *card) Decider() string {
	return map[string]string{history.Replayed: "no model", history.Repeated: "repeated", history.ByHand: "by hand"}[c.Model]
}

// Marks numbers the card's actions from 1.
func (c *card) Marks() []mark {
	marks := make([]mark, len(c.Acts))
	for i, act := range c.Acts {
		if marks[i].Act = act; !act.IsCheck() {
			marks[i].Number = i + 1
		}
	}
	return marks
}

// BeginsTask reports whether a card belongs to another task than the last one shown. A check is
// a step by itself, and no task.
func (p *page) BeginsTask(c *card) bool {
	last := p.task
	if p.task = c.Task; c.IsCheck() {
		p.task = ""
	}
	return p.task != "" && p.task != last
}
