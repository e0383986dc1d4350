package fact

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/place"
)

// span is the stretch of a line that a statement rests on.
type span struct {
	line, from, to int
	// continues is set if it belongs to one fact with the span before, and isChosen if its box holds
	// more that does not count.
	continues, isChosen bool
}

func (l *learner) whole(line int) span { return span{line: line, to: len(l.page.Lines[line].Text)} }

// isNamed reports whether the statement quotes a line, or a value in it.
func (l *learner) isNamed(line int) bool {
	text := l.page.Lines[line].Text
	return place.Contains(l.Statement, text) || slices.ContainsFunc(l.named, func(value string) bool { return place.Contains(text, value) })
}

// wholly returns all that the boxes hold, without what they only took in by being drawn by eye.
func (l *learner) wholly() (spans []span) {
	p := l.page
	for b, lines := range l.boxed {
		all := len(lines)
		lines = l.meant(slices.Clone(lines))
		for _, line := range lines {
			from, to := p.Lines[line].Within(l.Boxes[b])
			if !slices.ContainsFunc(spans, func(s span) bool { return s.line == line }) {
				spans = append(spans, span{line: line, from: from, to: to, isChosen: len(lines) < all})
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.line, b.line) })
	for i := 1; i < len(spans); i++ {
		before, line := spans[i-1].line, spans[i].line
		next := before + 1
		for next < line && isRowControl(p, next) {
			next++
		}
		spans[i].continues = next == line && p.LayerOf(before) == p.LayerOf(line) && p.AreaOf(before) == p.AreaOf(line) &&
			slices.ContainsFunc(l.boxed, func(lines []int) bool { return slices.Contains(lines, before) && slices.Contains(lines, line) })
	}
	return spans
}

// meant narrows a box's lines to a toast or to the row of a variable, and leaves out menus and a row's buttons.
func (l *learner) meant(lines []int) []int {
	p := l.page
	keep := func(wanted func(line int) bool) {
		if slices.ContainsFunc(lines, wanted) {
			lines = slices.DeleteFunc(lines, func(line int) bool { return !wanted(line) })
		}
	}
	if aboutMessage.MatchString(l.Statement) {
		keep(func(line int) bool {
			return slices.ContainsFunc(l.scene.Messages, func(m Message) bool { return m.Floats && m.Text == p.Lines[line].Text })
		})
	}
	keep(func(line int) bool {
		area := p.AreaOf(line)
		if p.Lines[line].Kind == place.Tick && p.Blocks[p.RowOf(line)].IsRow {
			return aboutTick.MatchString(l.Statement)
		}
		return l.isNamed(line) || area != place.Navigation && area != place.Footer && !isRowControl(p, line)
	})
	var rows []int
	for _, line := range lines {
		if row := p.RowOf(line); row != 0 && place.SharesID(p.Lines[line].Text, strings.Join(l.named, " ")) {
			rows = append(rows, row)
		}
	}
	if len(rows) > 0 {
		keep(func(line int) bool { return slices.Contains(rows, p.RowOf(line)) })
	}
	return lines
}

// occurrences finds some words among lines. They may run on over several, such as the cells of a row.
func (l *learner) occurrences(lines []int, words string) (found [][]span) {
	const longestRun = 12
	all := l.page.Lines
	for _, first := range lines {
		joined, starts := "", []int{}
		for i := first; i < min(first+longestRun, len(all)) && len(joined) < len(all[first].Text)+len(words)+1; i++ {
			starts, joined = append(starts, len(joined)), joined+all[i].Text+" "
		}
		if !place.Contains(joined, words) {
			continue
		}
		from, to, _ := place.Index(joined, words)
		var run []span
		for i, start := range starts {
			if length := len(all[first+i].Text); start < to && from < start+length {
				run = append(run, span{line: first + i, from: max(from-start, 0), to: min(to-start, length), continues: len(run) > 0})
			}
		}
		if len(run) > 0 && run[0].line == first {
			found = append(found, run)
		}
	}
	return found
}

// best picks the occurrence that a claim most likely means: one in a row that it names, one that the
// page says and nobody typed, and one that is a whole line.
func (l *learner) best(found [][]span) []span {
	p := l.page
	rank := func(run []span) (rank int) {
		line, row := p.Lines[run[0].line], p.Blocks[p.RowOf(run[0].line)]
		for _, words := range slices.Concat(l.Words, l.named) {
			if p.RowOf(run[0].line) != 0 && slices.ContainsFunc(p.Lines[row.From:row.To], func(other place.Line) bool { return place.Contains(other.Text, words) }) {
				rank += 2
			}
		}
		for _, is := range []bool{!line.IsInput(), !line.IsInput(), !line.Dimmed, p.AreaOf(run[0].line) != place.Navigation, run[0].to-run[0].from == len(line.Text)} {
			if is {
				rank++
			}
		}
		return rank
	}
	return slices.MaxFunc(found, func(a, b []span) int { return cmp.Compare(rank(a), rank(b)) })
}

// sought finds words in each box, or else near one, or else wherever they show.
func (l *learner) sought(words string) (spans []span) {
	const near = 48
	for _, lines := range l.boxed {
		if found := l.occurrences(lines, words); len(found) > 0 {
			spans = append(spans, l.best(found)...)
		}
	}
	if len(spans) > 0 {
		return spans
	}
	var nearby, all []int
	for _, box := range l.Boxes {
		nearby = append(nearby, l.page.Boxed(box.Inset(-near))...)
	}
	for i, line := range l.page.Lines {
		if !line.IsInput() || len(l.Boxes) == 0 {
			all = append(all, i)
		}
	}
	if found := l.occurrences(nearby, words); len(found) > 0 {
		return l.best(found)
	} else if found = l.occurrences(all, words); len(found) > 0 && !l.wasMessage(words) {
		return l.best(found)
	}
	return nil
}

func (l *learner) wasMessage(words string) bool {
	return slices.ContainsFunc(l.vanished(), func(m Message) bool { return place.Contains(m.Text, words) })
}

// isInBrowser reports whether words are those of a notice, the title or the address, which then count.
func (l *learner) isInBrowser(words string) bool {
	switch {
	case place.Contains(l.scene.Title, words) && (l.Set.Title != "" || len(l.Boxes) == 0):
		l.Set.Title = l.loose(l.scene.Title)
	case len(words) > 1 && (strings.Contains(l.scene.Path, words) || len(l.scene.Path) > 1 && strings.HasSuffix(words, l.scene.Path)) && (l.Set.Path != "" || len(l.Boxes) == 0):
		l.Set.Path = l.loose(l.scene.Path)
	default:
		return slices.ContainsFunc(l.scene.Events, func(e event.Event) bool { return place.Contains(e.String(), words) })
	}
	return true
}

// quoted returns the stretches that the claim's words are, and those that it should have given too.
func (l *learner) quoted() (spans []span, err error) {
	for _, words := range l.Words {
		words = strings.Trim(words, " …")
		if len(l.Boxes) == 0 && l.isInBrowser(words) {
			continue
		}
		found := l.sought(words)
		if len(found) == 0 {
			found = l.sought(strings.Trim(words, `.:*"“”`))
		}
		if len(found) == 0 {
			if found, err = l.unfound(words); err != nil {
				return nil, err
			}
		}
		spans = append(spans, found...)
	}
	return merged(append(spans, l.implied(spans)...)), nil
}

// unfound deals with words that no line has as they were given.
func (l *learner) unfound(words string) (spans []span, err error) {
	for _, m := range l.vanished() {
		if from, to, found := place.Index(m.Text, strings.TrimRight(words, ".!")); found {
			l.addMessage(m, from, to)
			return nil, nil
		}
	}
	boxed := slices.Concat(l.boxed...)
	if words == "" || l.isInBrowser(words) || slices.ContainsFunc(boxed, func(line int) bool {
		return l.page.Lines[line].IsInput() && place.Contains(l.page.Lines[line].Label, words)
	}) {
		return nil, nil
	}
	// They may be misspelled, or gathered from several places.
	parts := strings.FieldsFunc(words, func(r rune) bool { return strings.ContainsRune(" :|=", r) })
	var missing []string
	for _, part := range parts {
		if found := l.occurrences(boxed, strings.Trim(part, `.,;"()`)); len(found) > 0 {
			spans = append(spans, l.best(found)...)
		} else {
			missing = append(missing, part)
		}
	}
	if 2*len(missing) > len(parts) {
		l.Pixels = true // They are drawn, as on a canvas.
		return nil, nil
	}
	for _, part := range missing {
		if figure := figures.FindString(part); figure != "" && place.Contains(l.Statement, figure) && len(l.occurrences(boxed, figure)) == 0 {
			found := l.page.Lines[spans[0].line].Text
			if next := spans[0].line + 1; !figures.MatchString(found) && slices.Contains(boxed, next) {
				found += " " + l.page.Lines[next].Text
			}
			return nil, fmt.Errorf("%w, but expected %q, found %q", ErrContradicted, words, found)
		}
	}
	for i := range spans {
		spans[i] = l.whole(spans[i].line)
	}
	return spans, nil
}

// implied are the boxed ticks, fields, values and figures that the statement names and the spans leave out.
func (l *learner) implied(spans []span) (more []span) {
	const smallBox = 4
	p := l.page
	has := func(words string) bool {
		return slices.ContainsFunc(slices.Concat(spans, more), func(s span) bool { return place.Contains(p.Lines[s.line].Text[s.from:s.to], words) })
	}
	boxed := slices.Concat(l.boxed...)
	for _, words := range slices.Concat(l.named, figures.FindAllString(l.Statement, -1)) {
		if found := l.occurrences(boxed, words); len(found) > 0 && !has(words) && !slices.ContainsFunc(l.Absent, func(absent string) bool { return place.Contains(absent, words) }) &&
			(len(words) > 2 || len(boxed) <= smallBox) {
			more = append(more, l.best(found)...)
		}
	}
	for _, lines := range l.boxed {
		for _, i := range lines {
			line := p.Lines[i]
			isInRow := slices.ContainsFunc(spans, func(s span) bool { return p.RowOf(i) != 0 && p.RowOf(s.line) == p.RowOf(i) })
			isCalled := p.Blocks[p.RowOf(i)].IsRow == isInRow && len(line.Label) > 1 && place.Contains(l.Statement+"\n"+strings.Join(l.Words, "\n"), line.Label)
			if line.IsInput() && (isCalled || len(lines) == 1) || line.Kind == place.Tick && aboutTick.MatchString(l.Statement) && (isInRow || len(lines) <= smallBox) {
				more = append(more, l.whole(i))
			}
		}
	}
	return more
}

// merged leaves one span for each line.
func merged(spans []span) (all []span) {
	for _, s := range spans {
		if i := slices.IndexFunc(all, func(other span) bool { return other.line == s.line }); i >= 0 {
			all[i].from, all[i].to, all[i].continues = min(all[i].from, s.from), max(all[i].to, s.to), all[i].continues || s.continues
		} else {
			all = append(all, s)
		}
	}
	return all
}

// withUnseen makes sure of the values that the model could not compare.
func (l *learner) withUnseen(spans []span) ([]span, error) {
	for _, value := range l.unseen {
		has := func(text string) bool { return place.Contains(text, value) }
		if slices.ContainsFunc(l.Absent, has) || slices.ContainsFunc(spans, func(s span) bool { return has(l.page.Lines[s.line].Text) }) ||
			slices.ContainsFunc(l.Set.Facts, func(f Fact) bool { return has(f.Message) }) || has(l.Set.Title+" "+l.Set.Path) {
			continue
		}
		found := l.sought(value)
		switch {
		case len(found) > 0:
			spans = append(spans, found...)
		case negative.MatchString(l.Statement):
			l.Absent = append(l.Absent, value)
		default:
			return nil, fmt.Errorf("%w, but expected %q, found no such text that can be read", ErrContradicted, value)
		}
	}
	return merged(spans), nil
}

func area(box image.Rectangle) int { return box.Dx() * box.Dy() }
