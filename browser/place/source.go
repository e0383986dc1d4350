package place

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
)

// The kinds of Source that are not on the page. An Address is a part of that, and its Label the part
// before. A Message came up and may have gone, as a toast does.
const (
	Address Kind = "address"
	Message Kind = "message"
)

// OfMessages returns a Page that has only these.
func OfMessages(texts []string) *Page {
	var lines []Line
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		lines = append(lines, Line{Text: text, Kind: Message, Box: image.Rect(0, 0, 1, 1)})
	}
	return NewPage([]Block{{}}, lines)
}

// Source is where a value is read.
type Source struct {
	Place
	// Next is the line after a captioned value, which takes its place if the value is empty.
	Next string `json:"next,omitempty"`
	// MayBeEmpty lets a label or a cell with nothing in it give an empty value.
	MayBeEmpty bool `json:"may_be_empty,omitempty"`
}

// Value is a text that has been read, with its Source.
type Value struct {
	Text   string
	Box    image.Rectangle
	Source Source
	// Line is the one that shows it, for a result of Values.
	Line int
}

// Map changes each text of the Source, such as to name or to fill its slots.
func (s Source) Map(change func(string) string) Source {
	s.Place, s.Next = s.Place.Map(change), change(s.Next)
	return s
}

// IsNamed reports whether words of its own tell the Source, and not only its order on the page.
func (s Source) IsNamed() bool {
	return s.Of == 0 && (s.Kind == Heading || Literal(s.Label+s.Before+s.After+s.Row) != "")
}

// value returns a stretch of a line with its Source.
func (p *Page) value(line, from, to int, hint string) Value {
	text := p.Stretch(line, from, to, hint)
	s := Source{Place: text.Place}
	if s.Kind == "" && s.Label != "" && s.Before+s.After == "" && line+1 < len(p.Lines) && hasLetters(p.Lines[line+1].Text) {
		s.Next = Shorten(p.Lines[line+1].Text)
	}
	// A page's title is often the name of its record, which says nothing of where the value stands.
	title := slices.IndexFunc(p.Lines, func(l Line) bool { return l.Kind == Heading && l.Dimmed == s.Behind && Matches(s.Section, l.Text) })
	isTitle := title >= 0 && !slices.ContainsFunc(p.headings, func(h int) bool {
		return h < title && p.AreaOf(h) == s.Area && p.Lines[h].Dimmed == s.Behind
	})
	anywhere := s.Place
	anywhere.Section = AnyText
	if isTitle && s.Kind != Heading && s.IsNamed() && !hasFigureOf(s.Section, hint) && !Contains(hint, s.Section) && len(p.candidates(anywhere)) == 1 {
		s.Place = anywhere
	}
	return Value{Text: text.Words, Box: text.Box, Source: s, Line: line}
}

func hasFigureOf(text, hint string) bool {
	return slices.ContainsFunc(strings.Fields(Literal(text)), func(word string) bool { return numbers.MatchString(word) && Contains(hint, word) })
}

// Values returns each showing of a text, as whole words and in any case, on a screen of the given size.
func (p *Page) Values(text, hint string, screen image.Point) (found []Value) {
	for i := 0; i < len(p.Lines) && len(found) < mostFound; i++ {
		line := p.Lines[i]
		if line.Kind == Tick || !line.Box.Overlaps(image.Rectangle{Max: screen}) || !Contains(line.Text, text) {
			continue
		}
		from, to, _ := Index(line.Text, text)
		found = append(found, p.value(i, from, to, hint))
	}
	return found
}

// noValue matches what a page may draw, as a hint, in the place of an empty value.
var noValue = regexp.MustCompile(`(?i)^[(\[<]?(n/a|null|nil|none|empty|not set|[-–—]+)[)\]>]?$`)

// ValueAt returns the value that a Source has now. Its error quotes the page, and so is for people only.
func (p *Page) ValueAt(s Source) (Value, error) {
	text, err := p.At(s.Place)
	lines := p.candidates(s.Place)
	if err == nil && s.Next != "" && Matches(s.Next, text.Words) {
		if next := lines[max(s.Nth, 1)-1] + 1; next == len(p.Lines) || !Matches(s.Next, p.Lines[next].Text) {
			text.Words = ""
		}
	}
	if err == nil && s.MayBeEmpty && noValue.MatchString(text.Words) && p.Lines[lines[max(s.Nth, 1)-1]].IsHint {
		text.Words = ""
	}
	switch {
	case s.MayBeEmpty && len(lines) == 0 && p.hasRoomFor(s.Place):
		return Value{Source: s}, nil
	case len(lines) == 0, err == nil && text.Words == "" && !s.MayBeEmpty:
		return Value{}, fmt.Errorf("no text shows %s", s)
	}
	return Value{Text: text.Words, Box: text.Box, Source: s}, err
}

// hasRoomFor reports whether the cell or the caption of a place is there, with no text of its own.
func (p *Page) hasRoomFor(at Place) bool {
	if at.Label == "" || at.Before+at.After != "" || at.Of > 0 {
		return false
	}
	var hasColumn, hasRow, hasCaption bool
	for i, line := range p.Lines {
		if line.Dimmed != at.Behind || p.AreaOf(i) != at.Area || !p.IsUnder(i, at.Section) {
			continue
		}
		hasColumn = hasColumn || line.Kind == Column && Matches(at.Label, line.Text)
		hasRow = hasRow || line.Kind == Cell && at.Row != "" && Matches(at.Row, line.Text) && !p.hasCell(i, at.Label)
		isLast := i+1 == len(p.Lines) || p.RowOf(i) != p.RowOf(i+1)
		hasCaption = hasCaption || line.Kind == "" && isLast && Matches(at.Label, line.Text)
	}
	return at.Kind == Cell && hasColumn && hasRow || at.Kind == "" && hasCaption && (at.Row == "" || at.Row == at.Label)
}

// hasCell reports whether a line's row has anything under a column.
func (p *Page) hasCell(line int, column string) bool {
	row := p.Blocks[p.RowOf(line)]
	return slices.ContainsFunc(p.Lines[row.From:row.To], func(l Line) bool { return Matches(column, l.Label) })
}

var addressPart = regexp.MustCompile(`[^/?&=#]+`)

// InAddress returns the Source of an id that is one whole part of an address.
func InAddress(address, id string) (Source, bool) {
	parts := addressPart.FindAllString(address, -1)
	at := slices.Index(parts, id)
	if at < 1 {
		return Source{}, false
	}
	s := Source{Place: Place{Kind: Address, Label: name(parts[at-1], "")}}
	found, err := AtAddress(address, s)
	return s, err == nil && found.Text == id
}

// AtAddress returns the id that an address has at a Source.
func AtAddress(address string, s Source) (Value, error) {
	var ids []string
	parts := addressPart.FindAllString(address, -1)
	for i := 1; i < len(parts); i++ {
		if Matches(s.Label, parts[i-1]) && Matches(AnyID, parts[i]) {
			ids = append(ids, parts[i])
		}
	}
	if ids = slices.Compact(ids); len(ids) != 1 {
		return Value{}, fmt.Errorf("%d ids stand %s, and not 1", len(ids), s)
	}
	return Value{Text: ids[0], Source: s}, nil
}
