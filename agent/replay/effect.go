package replay

import (
	"slices"

	"github.com/fovea-agent/fovea/browser/action"
)

// effect is something that a step caused when it was recorded, in the words of a script.
type effect string

const (
	aWrite      effect = "a write"
	anotherPage effect = "another page"
	aDialog     effect = "a dialog"
	aDownload   effect = "a download"
	// noError is that of a form whose page did not refuse it. A step without it may be a test of bad input.
	noError effect = "no error"
	// perhapsAWrite is waited for until the page rests, and fails nothing.
	perhapsAWrite effect = "perhaps a write"
	// moreToShow is that of a scroll which loads more. It says when to stop, and fails nothing.
	moreToShow effect = "more to show"
)

var effects = []effect{aWrite, perhapsAWrite, noError, anotherPage, aDialog, aDownload, moreToShow}

// lackIn says how an effect is missing, or returns "".
func (e effect) lackIn(came action.Consequences) string {
	switch {
	case e == aWrite && !came.Wrote:
		return "expected a write, but nothing was sent to the site"
	case e == anotherPage && !came.Navigated:
		return "expected another page, but the same one shows"
	case e == aDialog && !came.Dialog:
		return "expected a dialog, but none opened"
	case e == aDownload && !came.Download:
		return "expected a download, but none began"
	}
	return ""
}

// caused is a step with what came of it.
type caused struct {
	Step
	came action.Consequences
}

// isScroll reports whether the step moved an area and nothing else, by the wheel or by a key.
func (c caused) isScroll() bool {
	key, _ := c.action.(action.Key)
	isScrollKey := slices.Contains([]string{"PageDown", "PageUp", "End", "Home", "ArrowDown", "ArrowUp", "Space"}, key.Keys) && c.Target().Role == action.PageRole
	return (is[action.Scroll](c.Step) || isScrollKey) && c.came.Scrolled && !c.came.Wrote
}

// expected returns what a replay must see the step cause. A write that nothing marks as a submit may
// be one that a site sends only now and then, so it is demanded only where no later step bears the step out.
func (c caused) expected(isLast bool) (all []effect) {
	a, came := c.action, c.came
	typing, _ := a.(action.Type)
	switch {
	case c.isScroll() && came.Changed:
		return []effect{moreToShow}
	case a == nil, !action.Has(a, action.Presses|action.UsesKeyboard|action.AnswersDialog), action.Has(a, action.Enters) && !typing.Enter:
		return nil
	}
	if came.Wrote && (came.Carried || action.HasEffect(a) || isLast) {
		all = append(all, aWrite)
	}
	if came.Unrefused && (came.Carried || action.HasEffect(a)) {
		all = append(all, noError)
	}
	if came.Dialog {
		all = append(all, aDialog)
	}
	if came.Download {
		all = append(all, aDownload)
	}
	if came.Navigated && all == nil {
		all = append(all, anotherPage)
	}
	if came.Wrote && !slices.Contains(all, aWrite) {
		all = append(all, perhapsAWrite)
	}
	return all
}

// onlyDismisses reports whether the step closed a banner, and did nothing that a test could be about.
func (c caused) onlyDismisses() bool {
	came := c.came
	submits := came.Carried || came.Wrote && action.HasEffect(c.action)
	return is[action.Click](c.Step) && came.Dismissed && action.EffectOf(c.action) != action.Irreversible &&
		!submits && !came.Navigated && !came.Dialog && !came.Download
}

// edit turns what a run did into what a replay must do: it marks the optional steps, notes the effects,
// and leaves out what only brought the next target into view, unless a screen is compared at that position.
func edit(done []caused) []Step {
	steps, isLast, isCompared := []Step{}, true, false
	for _, c := range slices.Backward(done) {
		findsItsWay := len(steps) > 0 && (steps[len(steps)-1].isFoundByWords() || steps[len(steps)-1].loadsMore())
		isCompared = c.screen != nil || isCompared && !c.came.Navigated
		if findsItsWay && !isCompared && (is[action.Find](c.Step) || c.isScroll() && !c.came.Changed) {
			continue
		}
		if c.optional = c.onlyDismisses(); !c.optional {
			c.expects = c.expected(isLast)
		}
		isLast = isLast && (c.action == nil || c.optional || action.Has(c.action, action.Looks|action.Waits|action.Pointing))
		steps = append(steps, c.Step)
	}
	slices.Reverse(steps)
	return steps
}

func (s Step) loadsMore() bool { return slices.Contains(s.expects, moreToShow) }
