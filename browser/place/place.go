package place

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"
)

// longestName bounds, in bytes, a text by which a place is named.
const longestName = 120

// Place is where a text stands. Its texts are patterns (see Matches), and may hold {{slots}}.
type Place struct {
	Kind Kind `json:"kind,omitempty"`
	// Label is a field's, a column's, or the caption before the text.
	Label string `json:"label,omitempty"`
	// Before and After are the rest of its line.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Row is another text of its row or card, and Section the heading over it.
	Row     string `json:"row,omitempty"`
	Section string `json:"section,omitempty"`
	Area    Area   `json:"area,omitempty"`
	// Behind is set for what a dialog has dimmed.
	Behind bool `json:"behind,omitempty"`
	// Nth counts from 1 among the Of lines that nothing else tells apart.
	Nth int `json:"nth,omitempty"`
	Of  int `json:"of,omitempty"`
}

// Text is some words, and where they stand.
type Text struct {
	Words string
	Box   image.Rectangle
	Place Place
}

// Map changes each text of the place, such as to name or to fill its slots.
func (at Place) Map(change func(string) string) Place {
	for _, text := range []*string{&at.Label, &at.Before, &at.After, &at.Row, &at.Section} {
		*text = change(*text)
	}
	return at
}

// String is for people, such as `in the column "Price" in the row "Blue mug"`.
func (at Place) String() string {
	label := cmp.Or(map[Kind]string{Field: "in the field", Tick: "at the tick box", Cell: "in the column"}[at.Kind], "next to")
	var parts []string
	if unnamed := map[Kind]string{Field: "in a field", Tick: "at a tick box", Heading: "as a heading", Column: "over a column", Cell: "in a table"}; at.Label == "" && at.Kind != "" {
		parts = append(parts, unnamed[at.Kind])
	}
	for _, part := range [][2]string{{"after", at.Before}, {"before", at.After}, {label, at.Label}, {"in the row", at.Row}, {"under", at.Section}} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s %q", part[0], part[1]))
		}
	}
	if at.Area != "" {
		parts = append(parts, "in the "+string(at.Area))
	}
	return cmp.Or(strings.Join(parts, " "), "on the page")
}

// Of returns where a line stands, without a caption or a row. Ids, times and numbers stay in its
// names only if the hint has them.
func (p *Page) Of(line int, hint string) Place {
	own := p.Lines[line]
	at := Place{Kind: own.Kind, Label: name(own.Label, hint), Area: p.AreaOf(line), Behind: own.Dimmed}
	if own.Kind != Heading {
		at.Section = name(p.sectionsOf(line).own, hint)
	}
	return at
}

func name(text, hint string) string {
	return Shorten(AnyNumbers(Lasting(Line{Text: text}, hint), hint))
}

// Caption returns a line's label, or the caption before it, as a Place's Label.
func (p *Page) Caption(line int, hint string) string { return name(p.labelOf(line), hint) }

// KeyOf returns the line, other than one, by which a row is best known, or -1. That is one which the hint
// names, or else the first that no other row has.
func (p *Page) KeyOf(row, except int, hint string) (key int, isNamed bool) {
	key, best := -1, 0
	own := p.Blocks[row]
	list := p.Blocks[own.Parent]
	for i := own.From; row != 0 && i < own.To; i++ {
		line := p.Lines[i]
		if i == except || line.Kind == Tick || line.Text == "" || len(line.Text) > longestName || p.RowOf(i) != row {
			continue
		}
		isSame := func(other Line) bool {
			return other.Text == line.Text || other.IsWholeRow && strings.Contains(other.Text, line.Text)
		}
		isShared := slices.ContainsFunc(p.Lines[list.From:own.From], isSame) || slices.ContainsFunc(p.Lines[own.To:list.To], isSame)
		hasID, isQuoted, isWordy := SharesID(line.Text, hint), Contains(hint, line.Text) && !line.IsButton, HasWords(Lasting(line, hint))
		rank := 0
		for weight, is := range map[int]bool{8: hasID, 4: !isShared && (isQuoted || isWordy), 2: isQuoted, 1: isQuoted && isWordy} {
			if is {
				rank += weight
			}
		}
		if rank > best {
			key, best, isNamed = i, rank, hasID || isQuoted && isWordy
		}
	}
	return key, isNamed
}

// RowName returns the other text by which a line's row is best known, or "".
func (p *Page) RowName(line int, hint string) string {
	key, _ := p.KeyOf(p.RowOf(line), line, hint)
	if key < 0 {
		return ""
	}
	return Lasting(p.Lines[key], hint)
}

// SectionAround returns the section that a row's list is in.
func (p *Page) SectionAround(row int, hint string) string {
	return name(p.sectionsOf(p.Blocks[row].From).own, hint)
}

// IsInSection is IsUnder, also for a line of a card that has a heading of its own. All is in the section of no name.
func (p *Page) IsInSection(line int, section string) bool {
	row := p.RowOf(line)
	return section == "" || p.IsUnder(line, section) || row != 0 && p.IsUnder(p.Blocks[row].From, section)
}

// Stands reports whether a line is at a place, whatever it says. Before, After and Nth play no part.
func (p *Page) Stands(line int, at Place) bool {
	own := p.Lines[line]
	if own.Kind != at.Kind || own.Dimmed && !at.Behind || p.AreaOf(line) != at.Area || at.Label != "" && !Matches(at.Label, p.labelOf(line)) {
		return false
	}
	return (own.Kind == Heading || p.IsUnder(line, at.Section)) && (at.Row == "" || p.IsInRow(line, at.Row))
}

// IsUnder reports whether a line is in a section. That of no name is all that has no heading of its own.
func (p *Page) IsUnder(line int, section string) bool {
	s := p.sectionsOf(line)
	if section == "" {
		return !s.isInner
	}
	return slices.ContainsFunc(s.all, func(heading string) bool { return Matches(section, heading) })
}

// IsInRow reports whether another line of a row has a name. It takes a card that has none like it, and so is not known for one, to be a small block.
func (p *Page) IsInRow(line int, name string) bool {
	row := p.RowOf(line)
	for i := max(line-longestRow, 0); i < min(line+longestRow, len(p.Lines)); i++ {
		if i != line && p.RowOf(i) == row && Matches(name, p.Lines[i].Text) && (row != 0 || p.Blocks[p.Shared(line, i)].Size() <= longestRow/4) {
			return true
		}
	}
	return false
}

// Stretch returns some bytes of a line's Text, with all the place that it takes to read them again.
func (p *Page) Stretch(line, from, to int, hint string) Text {
	own, at := p.Lines[line], p.Of(line, hint)
	before, after := own.Text[:from], own.Text[to:]
	start, end := Phrase(own.Text, from, to)
	context := func(text string) string {
		return AnyNumbers(Lasting(Line{Text: strings.TrimSpace(text), Times: own.Times}, hint), hint)
	}
	// What stands alone in brackets is known by the words before them.
	isBracketed := strings.HasSuffix(before, "(") && strings.HasPrefix(after, ")")
	if isBracketed {
		start, _ = Phrase(own.Text, max(from-2, 0), from)
		start, end = from-len(strings.TrimLeft(before[start:], "|·•/ ")), to+1
	}
	at.Before, at.After = context(before[start:]), context(after[:end-to])
	if isBracketed && numbers.MatchString(own.Text[from:to]) {
		at.Before = AnyCountOf(at.Before)
	}
	if start > 0 {
		at.Before = AnyText + at.Before
	}
	if end < len(own.Text) || isBracketed {
		at.After += AnyText
	}
	if !hasLetters(Literal(at.Before + at.After)) {
		at.Label = p.Caption(line, hint)
	}
	// A line that tells itself from the others by its own words needs no row, unless it is one of a list.
	if row := p.RowOf(line); p.Blocks[row].IsRow || len(p.candidates(at)) > 1 || row != 0 && Contains(hint, p.RowName(line, hint)) {
		at.Row = p.RowName(line, hint)
	}
	if all := p.candidates(at); len(all) > 1 {
		at.Nth, at.Of = slices.Index(all, line)+1, len(all)
	}
	return Text{Words: own.Text[from:to], Box: own.boxOf(from, to), Place: at}
}

// Within returns the bytes of the line's Text from the first word that a box covers to the last.
func (l Line) Within(box image.Rectangle) (from, to int) {
	from = -1
	l.spans(func(start, end int, word image.Rectangle) {
		if Covers(box, word) {
			if to = end; from < 0 {
				from = start
			}
		}
	})
	return max(from, 0), to
}

// spans calls use with the offsets of each word in the line's Text.
func (l Line) spans(use func(from, to int, box image.Rectangle)) {
	at := 0
	for _, word := range l.Words {
		text := strings.TrimSpace(word.Text)
		at += max(strings.Index(l.Text[at:], text), 0)
		use(at, at+len(text), word.Box)
		at += len(text)
	}
}

func (l Line) boxOf(from, to int) (box image.Rectangle) {
	l.spans(func(start, end int, word image.Rectangle) {
		if start < to && end > from {
			box = box.Union(word)
		}
	})
	return cmp.Or(box, l.Box)
}

// In returns the text in a box of the screen. Of several lines it takes the one that fills most of the
// box. The hint is the task with its values, whose words are preferred to name a row.
func (p *Page) In(box image.Rectangle, hint string) (Text, bool) {
	best, most := -1, 0
	for _, i := range p.Boxed(box) {
		if shared := box.Intersect(p.Lines[i].Box); shared.Dx()*shared.Dy() > most {
			best, most = i, shared.Dx()*shared.Dy()
		}
	}
	if best < 0 {
		return Text{}, false
	}
	from, to := p.Lines[best].Within(box)
	if from > 0 { // The sentence's own punctuation is no part of a value in it.
		to = from + max(len(strings.TrimRight(p.Lines[best].Text[from:to], ".,;:!?")), 1)
	}
	return p.Stretch(best, from, to, hint), true
}

// mostFound bounds the answer of Find.
const mostFound = 50

// Find returns the places where a text shows as whole words, in any case. The hint is as for In.
func (p *Page) Find(text, hint string) (found []Text) {
	for i := 0; i < len(p.Lines) && len(found) < mostFound; i++ {
		if from, to, ok := Index(p.Lines[i].Text, text); ok && p.Lines[i].Kind != Tick {
			found = append(found, p.Stretch(i, from, to, hint))
		}
	}
	return found
}

func (p *Page) candidates(at Place) (lines []int) {
	for i, line := range p.Lines {
		if line.Kind != at.Kind {
			continue
		}
		if from, to, ok := Between(at.Before, at.After, line.Text); ok && (from < to || line.Kind == Field) && p.Stands(i, at) {
			lines = append(lines, i)
		}
	}
	return lines
}

// At returns the text that is at a place now. Its error quotes the place, and so is for people only.
func (p *Page) At(at Place) (Text, error) {
	lines := p.candidates(at)
	switch {
	case len(lines) == 0:
		return Text{}, fmt.Errorf("no text shows %s", at)
	case len(lines) != max(at.Of, 1) || at.Nth > len(lines):
		return Text{}, fmt.Errorf("%d texts show %s, and not %d", len(lines), at, max(at.Of, 1))
	}
	line := p.Lines[lines[max(at.Nth, 1)-1]]
	from, to, _ := Between(at.Before, at.After, line.Text)
	return Text{Words: line.Text[from:to], Box: line.boxOf(from, to), Place: at}, nil
}
