package fact

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
)

// Finding is what came of confirming facts.
type Finding struct {
	// Fault says, for people, what was expected and what was found. It is "" if all holds.
	Fault string
	// Boxes mark the fault, or else the lines that bear the facts out.
	Boxes []image.Rectangle
}

var ellipses = strings.NewReplacer(place.AnyPhrases, "…", place.AnyText, "…")

func fault(box image.Rectangle, format string, args ...any) Finding {
	found := Finding{Fault: ellipses.Replace(fmt.Sprintf(format, args...))}
	if !box.Empty() {
		found.Boxes = []image.Rectangle{box}
	}
	return found
}

// Confirm tests facts whose slots are filled against a scene. Whether that has settled is for the caller to ask.
func (s Set) Confirm(now Scene) Finding { return s.confirm(now).WithError(now) }

func (s Set) confirm(now Scene) Finding {
	if found := s.confirmEvents(now); found.Fault != "" {
		return found
	}
	var all Finding
	previous := -1
	for _, f := range s.Facts {
		var found Finding
		switch {
		case f.Message != "":
			found = f.confirmMessage(now)
		case f.Absent != "":
			if found = f.confirmAbsent(now.Page); found.Fault == "" && f.Spares {
				found = f.confirmSpared(now)
			}
		default:
			if found, previous = f.confirmShown(now.Page, previous); found.Fault == "" {
				if old := f.confirmAdded(now, previous); old.Fault != "" {
					return old
				}
			}
		}
		if found.Fault != "" {
			return found
		}
		all.Boxes = append(all.Boxes, found.Boxes...)
	}
	switch {
	case s.Title != "" && !place.Matches(s.Title, now.Title):
		return fault(image.Rectangle{}, "expected the title %q, found %q", s.Title, now.Title)
	case s.Path != "" && !place.Matches(s.Path, now.Path):
		return fault(image.Rectangle{}, "expected the address %q, found %q", s.Path, now.Path)
	case s.Tabs != 0 && s.Tabs != now.Tabs:
		return fault(image.Rectangle{}, "expected %d tabs, found %d", s.Tabs, now.Tabs)
	}
	if found := s.ConfirmErrors(now); found.Fault != "" {
		return found
	}
	return all
}

// ConfirmErrors is the part of Confirm that looks for errors which the set does not allow.
func (s Set) ConfirmErrors(now Scene) Finding {
	for _, m := range now.Messages {
		if m.IsError && m.Floats && s.Errors != AnyErrors {
			return fault(m.Box, "expected no error, found the message %s", m.quoted())
		}
	}
	for _, line := range now.Page.Lines {
		if s.Errors == NoErrors && line.IsError && !slices.ContainsFunc(s.Red, func(red string) bool { return place.Matches(red, line.Text) }) {
			return fault(line.Box, "expected no error, found %q", line.Text)
		}
	}
	return Finding{}
}

func isLike(wanted, e event.Event) bool {
	if isDownload(wanted) {
		isEmptied := wanted.Kind == e.Kind && wanted.Number > 0 && e.Number == 0
		return (e.Kind == wanted.Kind || e.Kind == event.DownloadComplete) && !isEmptied && place.Matches(wanted.Subject, e.Subject)
	}
	return wanted.Kind == e.Kind && wanted.Status == e.Status && place.Matches(wanted.Subject, e.Subject) && place.Matches(wanted.Value, e.Value)
}

func describe(e event.Event) string {
	switch {
	case IsDialog(e):
		return fmt.Sprintf("the %s dialog %q", e.Kind, e.Subject)
	case e.Kind == event.DownloadComplete && e.Number == 0:
		return fmt.Sprintf("the empty download %q", e.Subject)
	case isDownload(e):
		return fmt.Sprintf("the download %q", e.Subject)
	case e.Kind == event.SubmitFailed && e.Status == 0:
		return fmt.Sprintf("that %s %s", e.Subject, cmp.Or(e.Detail, "failed"))
	case e.Kind == event.SubmitFailed:
		return fmt.Sprintf("that %s failed (status %d)", e.Subject, e.Status)
	}
	return strings.TrimSpace(fmt.Sprintf("%q %s %s", strings.ReplaceAll(string(e.Kind), "_", " "), e.Subject, e.Detail))
}

func (s Set) confirmEvents(now Scene) Finding {
	others := slices.DeleteFunc(slices.Clone(now.Events), func(e event.Event) bool {
		return slices.ContainsFunc(s.Events, func(wanted event.Event) bool { return isLike(wanted, e) })
	})
	for _, wanted := range s.Events {
		if slices.ContainsFunc(now.Events, func(e event.Event) bool { return isLike(wanted, e) }) {
			continue
		}
		if len(others) > 0 {
			return fault(image.Rectangle{}, "expected %s, found %s", describe(wanted), describe(others[len(others)-1]))
		}
		return fault(image.Rectangle{}, "expected %s, found no such thing", describe(wanted))
	}
	if others = slices.DeleteFunc(others, isDownload); len(others) > 0 {
		return fault(image.Rectangle{}, "found %s, which was not so when the check was recorded", describe(others[0]))
	}
	return Finding{}
}

func (m Message) quoted() string {
	if m.Field == "" {
		return strconv.Quote(m.Text)
	}
	return fmt.Sprintf("%q in the field %q", m.Text, m.Field)
}

func (f Fact) confirmMessage(now Scene) Finding {
	var closest Message
	best := 0.0
	for _, m := range now.Messages {
		if place.Matches(f.Message, m.Text) && (f.At.Label == "" || place.Matches(f.At.Label, m.Field)) {
			return Finding{}
		}
		score := likeness(f.Message, m.Text)
		if m.Floats {
			score += alike
		}
		if score >= max(best, alike) {
			closest, best = m, score
		}
	}
	if best > 0 {
		return fault(closest.Box, "expected the message %q%s, found %s", f.Message, f.where(), closest.quoted())
	}
	if old := slices.IndexFunc(now.Page.Lines, func(l place.Line) bool { return place.Matches(f.Message, l.Text) }); old >= 0 {
		return fault(now.Page.Lines[old].Box, "expected the message %q, found only one from before the last step", f.Message)
	}
	if len(now.Messages) > 0 {
		latest := now.Messages[len(now.Messages)-1]
		return fault(latest.Box, "expected the message %q, found none; the last text that came up is %q", f.Message, latest.Text)
	}
	return fault(image.Rectangle{}, "expected the message %q, found none", f.Message)
}

// forbidden lists the lines that hold the absent words where they must not be.
func (f Fact) forbidden(p *place.Page) (lines []int) {
	for i, line := range p.Lines {
		if from, to, found := place.Index(line.Text, f.Absent); !found || f.Whole && to-from < len(line.Text) || line.Kind == place.Tick {
			continue
		}
		area := p.AreaOf(i)
		isInScope := (area == f.At.Area || !f.Listed && (area == "" || area == place.Dialog)) && (line.Kind != place.Field || f.At.Kind == place.Field)
		if isInScope && (!f.Listed || p.RowOf(i) != 0) && p.IsInSection(i, f.At.Section) && (f.At.Row == "" || p.IsInRow(i, f.At.Row)) && !slices.ContainsFunc(f.Except, func(at place.Place) bool { return isExcepted(p, i, at) }) {
			lines = append(lines, i)
		}
	}
	return lines
}

// isExcepted tells a line by its words before and after too, so that "No results for x" excuses no row.
func isExcepted(p *place.Page, line int, at place.Place) bool {
	_, _, fits := place.Between(at.Before, at.After, p.Lines[line].Text)
	return fits && (place.HasWords(at.Before+at.After) && p.Lines[line].Kind == at.Kind || p.Stands(line, at))
}

func (f Fact) confirmAbsent(p *place.Page) Finding {
	if lines := f.forbidden(p); len(lines) > 0 {
		return fault(p.Lines[lines[0]].Box, "expected no %q, found %q %s", f.Absent, p.Lines[lines[0]].Text, p.Of(lines[0], ""))
	} else if p.IsCut {
		return fault(image.Rectangle{}, "expected no %q, but the page is too long to read to its end", f.Absent)
	}
	return Finding{}
}

// run follows Shows from a line. It returns how many fit, and the line after those. A row's own
// controls are passed over, as they come and go under the pointer.
func (f Fact) run(p *place.Page, first int) (fitting, next int) {
	for next = first; fitting < len(f.Shows) && next < len(p.Lines); next++ {
		if place.Matches(f.Shows[fitting], p.Lines[next].Text) {
			fitting++
		} else if fitting == 0 || !isRowControl(p, next) {
			break
		}
	}
	return fitting, next
}

func isRowControl(p *place.Page, line int) bool {
	row := p.Blocks[p.RowOf(line)]
	if p.Lines[line].Kind == place.Tick {
		return row.IsRow && row.From == line
	}
	return p.Lines[line].IsControl && row.IsRow && row.From < line && p.AreaOf(line) != place.Navigation &&
		(strings.Contains(p.Lines[line].Text, " | ") || p.Lines[line].IsButton)
}

// matches lists the lines at the fact's place from which all of Shows follows.
func (f Fact) matches(p *place.Page) (firsts []int) {
	for i := range p.Lines {
		if fitting, _ := f.run(p, i); fitting == len(f.Shows) && (!f.Listed || p.RowOf(i) != 0) && p.Stands(i, f.At) {
			firsts = append(firsts, i)
		}
	}
	return firsts
}

// rivals are lines at the same place that differ from the fact's only in their figures. In another row that is no fault.
func (f Fact) rivals(p *place.Page, first int) (lines []int) {
	shape := place.AnyNumbers(f.Shows[0], "")
	for i, line := range p.Lines {
		if shape != f.Shows[0] && len(f.Shows) == 1 && place.Matches(shape, line.Text) && !place.Matches(f.Shows[0], line.Text) && p.RowOf(i) == p.RowOf(first) && p.Stands(i, f.At) {
			lines = append(lines, i)
		}
	}
	return lines
}

// confirmShown also returns the first line that bears the fact out.
func (f Fact) confirmShown(p *place.Page, previous int) (Finding, int) {
	firsts := f.matches(p)
	if len(firsts) == 0 {
		return f.explain(p), -1
	}
	if rivals := f.rivals(p, firsts[0]); len(rivals) > 0 && !f.Rivalled {
		return fault(p.Lines[rivals[0]].Box, "expected %q, found %q as well", f.Shows[0], p.Lines[rivals[0]].Text), -1
	}
	if len(firsts) < f.Times {
		return fault(p.Lines[firsts[0]].Box, "expected %q %d times%s, found it %d", f.Shows[0], f.Times, f.where(), len(firsts)), -1
	}
	found := f.confirmUnmoved(p, firsts)
	if found.Fault != "" {
		return found, -1
	}
	for _, first := range firsts {
		if found = f.confirmAround(p, first, previous); found.Fault == "" {
			return found, first
		}
	}
	return found, -1
}

// positionOf returns the number of a line's row, and the length of its list. A card by itself is a list of one.
func positionOf(p *place.Page, line int) (position, rows int) {
	row := p.RowOf(line)
	if row == 0 {
		return 1, 1
	}
	all := p.Rows(row)
	return slices.Index(all, row) + 1, len(all)
}

// rowWithout returns a row of a line's list that does not bear the fact out, or 0.
func (f Fact) rowWithout(p *place.Page, line int) int {
	if p.RowOf(line) == 0 {
		return 0
	}
	firsts := f.matches(p)
	for _, row := range p.Rows(p.RowOf(line)) {
		if !slices.ContainsFunc(firsts, p.Blocks[row].Holds) {
			return row
		}
	}
	return 0
}

func (f Fact) confirmAround(p *place.Page, first, previous int) Finding {
	_, next := f.run(p, first)
	var box image.Rectangle
	for _, line := range p.Lines[first:next] {
		box = box.Union(line.Box)
	}
	switch position, rows := positionOf(p, first); {
	case f.Rows != 0 && rows != f.Rows:
		list := p.Blocks[p.RowOf(first)].Parent
		names, _ := quote(p, func(i int) bool {
			if row := p.RowOf(i); row == 0 || p.Blocks[row].Parent != list {
				return false
			}
			key, _ := p.KeyOf(p.RowOf(i), -1, "")
			return key == i
		})
		return fault(p.Blocks[list].Box, "expected %d %s in the list with %q, found %d%s", f.Rows, cmp.Or(map[int]string{1: "row"}[f.Rows], "rows"), f.Shows[0], rows, strings.TrimSuffix(": "+names, ": "))
	case f.Each && f.rowWithout(p, first) != 0:
		row := p.Blocks[f.rowWithout(p, first)]
		return fault(row.Box, "expected %q in each of the %d rows, found none in the row %q", f.Shows[0], rows, cmp.Or(p.RowName(row.From, ""), p.Lines[row.From].Text))
	case f.Position > 0 && position != f.Position, f.Position < 0 && position != rows:
		return fault(box, "expected %q in row %d, found it in row %d", f.Shows[0], cmp.Or(max(f.Position, 0), rows), position)
	case f.Follows && first < previous:
		return fault(box, "expected %q after %q, found it before", f.Shows[0], p.Lines[previous].Text)
	}
	from, to := first, next
	if f.Alone > 0 {
		block := p.Blocks[p.Shared(first, next-1)]
		for range f.Alone - 1 {
			block = p.Blocks[block.Parent]
		}
		from, to = block.From, block.To
	}
	if f.Last && next < len(p.Lines) && p.AreaOf(next) == f.At.Area && p.LayerOf(next) == p.LayerOf(first) {
		to = max(to, next+1)
	}
	for i := from; i < to; i++ {
		if (i < first || i >= next) && !isRowControl(p, i) {
			return fault(p.Lines[i].Box, "expected nothing beside %q, found %q", f.Shows[len(f.Shows)-1], p.Lines[i].Text)
		}
	}
	return Finding{Boxes: []image.Rectangle{box}}
}

func (f Fact) where() string {
	if f.At == (place.Place{Behind: f.At.Behind}) {
		return ""
	}
	return " " + f.At.String()
}

// ShowsMessage reports whether a page has one of the set's messages, new or old.
func (s Set) ShowsMessage(p *place.Page) bool {
	return slices.ContainsFunc(s.Facts, func(f Fact) bool {
		return f.Message != "" && slices.ContainsFunc(p.Lines, func(l place.Line) bool { return place.Matches(f.Message, l.Text) })
	})
}
