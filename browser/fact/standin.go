package fact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/place"
)

// This file keeps the same words from standing in for evidence: those of an older row, or of another line.

// learnBelow keeps the line over evidence that no label or row pins down.
func (l *learner) learnBelow(f *Fact, line int) {
	over := proseBefore(l.page, line)
	if over < 0 || f.At.Label+f.At.Row != "" || l.page.Lines[line].IsInput() {
		return
	}
	f.Below = place.Shorten(place.AnyNumbers(place.Lasting(l.page.Lines[over], ""), ""))
	if l.name(f.Below) != f.Below || l.filled(*f).hiddenAfter(l.page) >= 0 {
		f.Below = ""
	}
}

func proseBefore(p *place.Page, line int) int {
	for line--; line >= 0 && p.Lines[line].IsInput(); {
		line--
	}
	return line
}

// hiddenAfter returns the line after which the fact's words stand as they did, but cannot be read, or -1.
func (f Fact) hiddenAfter(p *place.Page) int {
	return slices.IndexFunc(p.Lines, func(line place.Line) bool {
		return f.Below != "" && hides(line, f.Shows[0]) && (place.Matches(f.Below, line.Text) || hides(line, f.Below))
	})
}

// hides reports whether some words are in the unread text after a line.
func hides(line place.Line, pattern string) bool {
	return place.Matches(place.AnyText+" "+strings.ReplaceAll(pattern, place.AnyPhrases, place.AnyText)+" "+place.AnyText, " "+line.Unread+" ")
}

// confirmUnmoved lets lines move, unless they have left their hidden selves behind.
func (f Fact) confirmUnmoved(p *place.Page, firsts []int) Finding {
	isInPlace := func(first int) bool {
		over := proseBefore(p, first)
		return over >= 0 && place.Matches(f.Below, p.Lines[over].Text)
	}
	if f.Below == "" || slices.ContainsFunc(firsts, isInPlace) {
		return Finding{}
	}
	if over := f.hiddenAfter(p); over >= 0 {
		return fault(p.Lines[over].Box, "expected %q after %q, found it hidden or covered there, and shown only in another place", f.Shows[0], p.Lines[over].Text)
	}
	return Finding{}
}

// learnAddition has a row count only if it is new, where the test has added it and nothing in it tells this run's
// from an earlier one's. twins is the number of other rows that read the same.
func (l *learner) learnAddition(f *Fact, line, twins int) {
	p, filled := l.page, l.filled(*f)
	key, _ := p.KeyOf(p.RowOf(line), -1, l.hint)
	if twins == 0 && (key < 0 || place.SharesID(p.Lines[key].Text, l.hint) || l.page.Lines[line].IsInput() || f.At.Area == place.Navigation) {
		return
	}
	// A list may have shown behind the form that added to it.
	list := Fact{Shows: []string{place.AnyText}, At: f.At, Listed: true}
	list.At.Row, list.At.Behind, filled.At.Behind = "", true, true
	length := func(p *place.Page) int {
		rows := map[int]bool{}
		for _, first := range list.matches(p) {
			rows[p.RowOf(first)] = true
		}
		return len(rows)
	}
	longest := length(p)
	for back, before := range l.scene.Before {
		isEmpty := f.At.Kind == place.Cell && slices.ContainsFunc(before.Lines, func(l place.Line) bool { return l.Kind == place.Column && place.Matches(filled.At.Label, l.Text) })
		if rows := length(before); rows == 0 && !isEmpty {
			continue
		} else if len(filled.matches(before)) > twins {
			longest = max(longest, rows)
			continue
		} else if twins > 0 {
			f.Added = len(filled.matches(before)) == twins
		} else if f.Added = rows+1 == longest && !slices.ContainsFunc(before.Lines, func(l place.Line) bool { return l.Text == p.Lines[key].Text }); !f.Added {
			return
		}
		if f.Added {
			f.Back = back
			return
		}
		break
	}
	const cure = "name that by a value of the test's own, such as {{unique}}"
	if twins > 0 {
		l.Warning = fmt.Sprintf("another row shows %q too, so the check would pass without the one that was meant; %s", f.Shows[0], cure)
	} else if aboutAdding.MatchString(l.Context) && place.Contains(l.Context, p.Lines[key].Text) {
		l.Warning = fmt.Sprintf("the list did not show before the row %q was added, so one that an earlier run has left would pass for it; %s", p.Lines[key].Text, cure)
	}
}

// shortestPage is the length from which a list may be one page of several.
const shortestPage = 10

// confirmAdded counts. But a full page of a list loses a row for each that it gains, so there it goes by all that the rows say.
func (f Fact) confirmAdded(now Scene, first int) Finding {
	if !f.Added || f.Back < 0 || f.Back >= len(now.Before) {
		return Finding{}
	}
	f.At.Behind = true
	_, rows := positionOf(now.Page, first)
	gain := map[string]int{}
	for p, sign := range map[*place.Page]int{now.Before[f.Back]: -1, now.Page: 1} {
		for _, first := range f.matches(p) {
			var said strings.Builder
			row := p.Blocks[p.RowOf(first)]
			for _, line := range p.Lines[row.From:row.To] {
				if !line.IsControl && rows >= shortestPage {
					said.WriteString(line.Text + "\n")
				}
			}
			gain[said.String()] += sign
		}
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(gain)), func(n int) bool { return n > 0 }) {
		return Finding{}
	}
	return fault(now.Page.Lines[first].Box, "expected one more %q%s, found only what was there before", f.Shows[0], f.where())
}
