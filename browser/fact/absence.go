package fact

import (
	"image"
	"slices"

	"github.com/fovea-agent/fovea/browser/place"
)

// learnAbsence keeps the words that must not show, and what proves that their container does.
func (l *learner) learnAbsence() {
	p := l.page
	l.Set.Settled = true
	scope := l.scope()
	if !slices.ContainsFunc(l.Set.Facts, func(f Fact) bool { return len(f.Shows) > 0 }) {
		l.learnContainer(scope)
	}
	boxed := slices.Concat(l.boxed...)
	for _, words := range l.Absent {
		f := scope
		if f.Absent = words; place.Literal(words) == "" || slices.ContainsFunc(l.Set.Facts, func(other Fact) bool { return other.Absent == words }) {
			continue
		}
		for _, line := range f.forbidden(p) {
			from, to, _ := place.Index(p.Lines[line].Text, words)
			isWhole, isRecord := to-from == len(p.Lines[line].Text), p.Blocks[p.RowOf(line)].IsRow && slices.Contains(boxed, line)
			// The model has not judged a row of the list that lies outside its boxes.
			isUnjudged := p.RowOf(line) != 0 && !slices.Contains(boxed, line) && slices.ContainsFunc(boxed, func(other int) bool {
				return p.RowOf(other) != 0 && p.Blocks[p.RowOf(other)].Parent == p.Blocks[p.RowOf(line)].Parent
			})
			switch {
			case isUnjudged && (isWhole || place.SharesID(words, words)):
				// It is just where it must not be, and Learn says so.
			case (isRecord || isUnjudged) && !isWhole:
				f.Whole = true // "Blue mug XL" is no "Blue mug".
			case isWhole && !p.Lines[line].IsControl && (isRecord || f.Listed):
				// So is this.
			default:
				at := p.Stretch(line, from, to, l.hint).Place
				if at.Nth, at.Of, at.Behind = 0, 0, true; at.Before+at.After != "" {
					at.Label, at.Row = p.Of(line, l.hint).Label, ""
				}
				f.Except = append(f.Except, at)
			}
		}
		// A toast that tells of the deletion may have gone by now, and still show at a replay.
		for _, m := range l.vanished() {
			if from, to, found := place.Index(m.Text, words); found && to-from < len(m.Text) {
				f.Except = append(f.Except, place.Place{Before: l.loose(m.Text[:from]), After: l.loose(m.Text[to:])})
			}
		}
		f.Spares = f.Listed && aboutRemoval.MatchString(l.Context) && f.confirmSpared(l.scene).Fault == ""
		l.Set.Facts = append(l.Set.Facts, f)
	}
}

// confirmSpared fails if all the other rows of a list have gone with the absent one. A single one may have been another test's.
func (f Fact) confirmSpared(now Scene) Finding {
	if len(now.Before) == 0 {
		return Finding{}
	}
	before := now.Before[0]
	for _, line := range f.forbidden(before) {
		row := before.Blocks[before.RowOf(line)]
		list, left := before.Blocks[row.Parent], map[string]bool{}
		for i, other := range now.Page.Lines {
			left[other.Text] = left[other.Text] || now.Page.RowOf(i) != 0 && now.Page.AreaOf(i) == f.At.Area && other.Kind != place.Tick
		}
		isLeft := func(other place.Line) bool { return left[other.Text] }
		if _, rows := positionOf(before, line); rows > 2 && !slices.ContainsFunc(before.Lines[list.From:list.To], isLeft) {
			return fault(list.Box, "expected only %q to go, found the other %d rows gone too", f.Absent, rows-1)
		}
	}
	return Finding{}
}

// scope is where absent words are looked for: the boxed row or list, or else the page.
func (l *learner) scope() (f Fact) {
	p := l.page
	boxed := slices.Concat(l.boxed...)
	if len(boxed) == 0 {
		return f
	}
	f.At.Area = p.AreaOf(boxed[len(boxed)/2])
	if !slices.ContainsFunc(boxed, func(line int) bool { return p.Lines[line].Kind != place.Field }) {
		f.At.Kind = place.Field
	}
	inRows := slices.DeleteFunc(slices.Clone(boxed), func(line int) bool { return p.RowOf(line) == 0 })
	if len(inRows) == 0 || aboutNoError.MatchString(l.Statement) {
		return f
	}
	middle := inRows[len(inRows)/2]
	row := p.RowOf(middle)
	if key, isNamed := p.KeyOf(row, -1, l.Statement); isNamed && !slices.ContainsFunc(inRows, func(line int) bool { return p.RowOf(line) != row }) {
		f.At.Row = place.Lasting(p.Lines[key], l.hint)
		return f
	}
	list := p.Blocks[p.Blocks[row].Parent]
	if slices.ContainsFunc(l.Boxes, func(box image.Rectangle) bool { return 2*area(box.Intersect(list.Box)) >= area(box) }) {
		// A card that is left by itself is not known for a row.
		f.Listed, f.At.Area, f.At.Section = p.Blocks[row].IsRow, p.AreaOf(middle), p.SectionAround(row, l.hint)
	}
	return f
}

// learnContainer keeps the boxed row, column headings or heading. Rows themselves come and go, so of a
// list without headings it keeps only that it has some.
func (l *learner) learnContainer(scope Fact) {
	p := l.page
	boxed := slices.Concat(l.boxed...)
	isFixture := func(line int) bool {
		return p.RowOf(line) == 0 && p.LayerOf(line) == 0 && place.HasWords(p.Lines[line].Text) && !p.Lines[line].IsInput() && p.AreaOf(line) == scope.At.Area
	}
	// The boxed list is the one that the middle line is in, and not its toolbar.
	rows := slices.DeleteFunc(slices.Clone(boxed), func(line int) bool { return p.RowOf(line) == 0 })
	isListed := func(line int) bool {
		return p.RowOf(line) != 0 && p.Blocks[p.RowOf(line)].Parent == p.Blocks[p.RowOf(rows[len(rows)/2])].Parent && !p.Lines[line].IsInput()
	}
	for _, wanted := range []func(line int) bool{
		func(line int) bool { return scope.At.Row != "" && place.Matches(scope.At.Row, p.Lines[line].Text) },
		func(line int) bool { return p.Lines[line].Kind == place.Column && place.HasWords(p.Lines[line].Text) },
		func(line int) bool { return isListed(line) && (scope.Listed || l.commonLine(p.RowOf(line)) >= 0) },
		func(line int) bool { return p.Lines[line].Kind == place.Heading && isFixture(line) },
		isFixture,
		func(line int) bool { return !p.Lines[line].IsInput() && p.AreaOf(line) == scope.At.Area },
	} {
		i := slices.IndexFunc(boxed, wanted)
		if i < 0 {
			continue
		}
		line := boxed[i]
		f := Fact{Shows: []string{place.Shorten(l.loose(p.Lines[line].Text))}, At: p.Of(line, l.hint), Rivalled: true}
		if scope.At.Row == "" && p.RowOf(line) != 0 {
			f.Shows[0] = place.AnyText
			// Buttons side by side pass for a list too, so it is told by any words that all its rows have.
			if common := l.commonLine(p.RowOf(line)); common >= 0 {
				f.Shows[0], f.At = l.loose(p.Lines[common].Text), p.Of(common, l.hint)
			}
			if f.Listed = true; f.At.Section != scope.At.Section {
				continue
			}
		}
		l.Set.Facts = append(l.Set.Facts, f)
		return
	}
	if line := l.lineOver(); line >= 0 {
		l.Set.Facts = append(l.Set.Facts, Fact{Shows: []string{place.Shorten(l.loose(p.Lines[line].Text))}, At: p.Of(line, l.hint), Rivalled: true})
	} else {
		l.Set.Path = l.loose(l.scene.Path)
	}
}

// commonLine returns the first line of a row whose words all the rows of a list of some length have, or -1.
func (l *learner) commonLine(row int) int {
	const shortestList = 4
	p := l.page
	rows := p.Rows(row)
	for i := p.Blocks[row].From; i < p.Blocks[row].To && len(rows) >= shortestList; i++ {
		line := p.Lines[i]
		isLacking := func(other int) bool {
			return !slices.ContainsFunc(p.Lines[p.Blocks[other].From:p.Blocks[other].To], func(own place.Line) bool { return own.Text == line.Text })
		}
		if line.Kind == "" && place.HasWords(l.loose(line.Text)) && !slices.ContainsFunc(rows, isLacking) {
			return i
		}
	}
	return -1
}

// lineOver returns the nearest line above the first box that is in no list, or with no box the first heading, or -1.
func (l *learner) lineOver() int {
	p, found := l.page, -1
	if len(l.Boxes) == 0 {
		return slices.IndexFunc(p.Lines, func(line place.Line) bool { return line.Kind == place.Heading && !line.Dimmed })
	}
	box := l.Boxes[0]
	for i, line := range p.Lines {
		isOver := line.Box.Min.Y < box.Min.Y && line.Box.Min.X < box.Max.X && p.RowOf(i) == 0 && !line.Dimmed && p.AreaOf(i) != place.Navigation && p.AreaOf(i) != place.Footer
		if isOver && (found < 0 || line.Box.Max.Y >= p.Lines[found].Box.Max.Y) {
			found = i
		}
	}
	return found
}

// learnEmptiness keeps that nothing comes after the boxed lines, or in a blank box, but what came there.
func (l *learner) learnEmptiness() {
	p := l.page
	if l.hasMessage() || len(l.Boxes) == 0 {
		return
	}
	l.Set.Settled = true
	var last int
	if len(l.evidence) > 0 {
		last = l.evidence[len(l.evidence)-1]
	} else if last = l.lineOver(); last >= 0 {
		l.Set.Facts = append(l.Set.Facts, Fact{Shows: []string{l.loose(p.Lines[last].Text)}, At: p.Of(last, l.hint), Rivalled: true})
	}
	if last < 0 || len(l.evidence) > 0 && p.Lines[last].Kind != place.Column && p.Lines[last].Kind != place.Heading {
		return
	}
	f := &l.Set.Facts[len(l.Set.Facts)-1]
	if next := last + 1; next < len(p.Lines) && p.AreaOf(next) == p.AreaOf(last) && p.LayerOf(next) == p.LayerOf(last) {
		f.Shows, f.Alone = append(f.Shows, place.Shorten(l.loose(p.Lines[next].Text))), 0
	} else {
		f.Last = true
	}
}
