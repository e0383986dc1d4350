// Package place says where on a page a text stands, in words that outlast the text itself, and finds
// the text that stands there later. It works on a Page that the browser has read.
//
// It is for fovea's own use, and no promise to other programs.
package place

import (
	"image"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Kind is what sort of text a line is. Ordinary text has none.
type Kind string

// A Field's text is its value, and a Tick's is "ticked" or "not ticked". A Cell stands under a Column.
const (
	Field   Kind = "field"
	Tick    Kind = "tick"
	Heading Kind = "heading"
	Column  Kind = "column"
	Cell    Kind = "cell"
)

// Area is a part of a page that is not its main content, which has none.
type Area string

// The areas.
const (
	Dialog     Area = "dialog"
	Search     Area = "search"
	Navigation Area = "navigation"
	Footer     Area = "footer"
	Sidebar    Area = "sidebar"
)

// Word is a word with the space before it. Boxes are in screen pixels, and may lie out of view.
type Word struct {
	Text string
	Box  image.Rectangle
}

// Line is a paragraph, a cell, a button or a field's value.
type Line struct {
	Text  string          `json:"-"`
	Words []Word          `json:"-"`
	Box   image.Rectangle `json:"-"`
	Kind  Kind            `json:"kind"`
	// Label is a field's, or the heading of a cell's column.
	Label string `json:"label"`
	// Times are the parts that the page marks as times.
	Times []string `json:"times"`
	// Unread is the start of the text that comes next in the document, and that cannot be read.
	Unread string `json:"unread"`
	// Block is the one that holds it.
	Block int `json:"block"`
	// Dimmed is set behind a dialog, IsControl for nothing but links and buttons, and IsError for what is styled as one.
	Dimmed    bool `json:"dimmed"`
	IsControl bool `json:"isControl"`
	IsError   bool `json:"isError"`
	// IsButton tells a control that is a button.
	IsButton bool `json:"isButton"`
	// IsHint is set for a short text that is grey or in italics, unlike the text around it.
	IsHint bool `json:"isHint"`
	// IsWholeRow is set for all the texts of a far row, which a skim does not tell apart.
	IsWholeRow bool `json:"isWholeRow"`
}

// IsInput reports whether the line is something that a person enters, and not something that the page says.
func (l Line) IsInput() bool { return l.Kind == Field || l.Kind == Tick }

// Block is an element that holds lines. Block 0 holds all, and each comes after its Parent.
type Block struct {
	Parent int             `json:"parent"`
	Box    image.Rectangle `json:"-"`
	Area   Area            `json:"area"`
	// IsRow is set for a table's row or a list's item, and IsCard for one of several like blocks.
	IsRow   bool `json:"isRow"`
	IsCard  bool `json:"isCard"`
	IsFixed bool `json:"isFixed"`
	// From and To bound its lines.
	From, To int `json:"-"`
}

// Page is what a person could read at one moment. Lines are in reading order, and go by their index.
type Page struct {
	Blocks []Block
	Lines  []Line
	// IsCut is set if the page has more lines than were read.
	IsCut    bool
	headings []int
}

// NewPage tells each block which lines it holds.
func NewPage(blocks []Block, lines []Line) *Page {
	p := &Page{Blocks: blocks, Lines: lines}
	for i, line := range lines {
		for b := range p.Around(i) {
			if blocks[b].To == 0 {
				blocks[b].From = i
			}
			blocks[b].To = i + 1
		}
		if line.Kind == Heading {
			p.headings = append(p.headings, i)
		}
	}
	return p
}

// ShareTexts saves the memory of the lines that an earlier page has too, which most do.
func (p *Page) ShareTexts(earlier *Page) {
	known := make(map[string]string, len(earlier.Lines))
	for _, line := range earlier.Lines {
		known[line.Text] = line.Text
	}
	for i, line := range p.Lines {
		if same, found := known[line.Text]; found {
			if p.Lines[i].Text = same; len(line.Words) == 1 && line.Words[0].Text == same {
				line.Words[0].Text = same
			}
		}
	}
}

// EmptyPage stands for one that was not read.
func EmptyPage() *Page { return NewPage([]Block{{}}, nil) }

// HasDialog reports whether some of the page lies behind one.
func (p *Page) HasDialog() bool {
	return slices.ContainsFunc(p.Lines, func(line Line) bool { return line.Dimmed })
}

// Holds reports whether a line is in the block.
func (b Block) Holds(line int) bool { return b.From <= line && line < b.To }

// Size is the number of its lines.
func (b Block) Size() int { return b.To - b.From }

// Around yields the blocks that hold a line, from the inside out.
func (p *Page) Around(line int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for b := p.Lines[line].Block; yield(b) && b != 0; {
			b = p.Blocks[b].Parent
		}
	}
}

func (p *Page) nearest(line int, is func(Block) bool) int {
	for b := range p.Around(line) {
		if is(p.Blocks[b]) {
			return b
		}
	}
	return 0
}

// Shared returns the smallest block that holds two lines.
func (p *Page) Shared(a, b int) int {
	return p.nearest(a, func(block Block) bool { return block.Holds(b) })
}

// AreaOf returns the area that a line is in.
func (p *Page) AreaOf(line int) Area {
	return p.Blocks[p.nearest(line, func(b Block) bool { return b.Area != "" })].Area
}

// LayerOf returns the block around a line that stays in place when the page scrolls, or 0.
func (p *Page) LayerOf(line int) int { return p.nearest(line, func(b Block) bool { return b.IsFixed }) }

// RowOf returns the row, item or card that a line is in, or 0.
func (p *Page) RowOf(line int) int {
	if p.Lines[line].Kind == Column {
		return 0
	}
	row := p.nearest(line, func(b Block) bool { return b.IsRow })
	card := p.nearest(line, func(b Block) bool { return b.IsCard && b.Size() > 1 })
	if row != 0 && p.Blocks[row].Size() <= longestRow {
		return row
	} else if p.Blocks[card].Size() <= longestRow {
		return card
	}
	return 0
}

// longestRow is the number of lines past which a row or a card only lays out the page.
const longestRow = 40

// Rows returns the rows of the list that a row belongs to.
func (p *Page) Rows(row int) []int {
	var rows []int
	list := p.Blocks[row].Parent
	for line := p.Blocks[list].From; line < p.Blocks[list].To; line++ {
		if r := p.RowOf(line); r != 0 && p.Blocks[r].Parent == list && (len(rows) == 0 || rows[len(rows)-1] != r) {
			rows = append(rows, r)
		}
	}
	return rows
}

// sections are the headings that a line stands under.
type sections struct {
	// all may include a banner's, and own is the one that surely heads the line, or "".
	all []string
	own string
	// isInner is set if own heads a part of the page, and not all of it.
	isInner bool
}

// sectionsOf goes outwards until a heading is a block's own: its child, or alone in one.
func (p *Page) sectionsOf(line int) (s sections) {
	rest, _ := slices.BinarySearch(p.headings, line)
	for b := range p.Around(line) {
		block := p.Blocks[b]
		for ; rest > 0 && block.Holds(p.headings[rest-1]); rest-- {
			h := p.headings[rest-1]
			wrapper := p.nearest(h, func(w Block) bool { return w.Parent == b })
			if row := p.RowOf(h); p.AreaOf(h) != p.AreaOf(line) || row != 0 && !p.Blocks[row].Holds(line) || p.Blocks[wrapper].IsFixed {
				continue
			}
			s.all = append(s.all, p.Lines[h].Text)
			isChild := wrapper == p.Lines[h].Block
			isAlone := !slices.ContainsFunc(p.Lines[p.Blocks[wrapper].From:p.Blocks[wrapper].To], func(l Line) bool { return l.Kind != Heading && !l.IsControl })
			if isChild || isAlone && s.own == "" {
				s.own, s.isInner = p.Lines[h].Text, block.Parent != 0
			}
			if isChild {
				return s
			}
		}
		if s.own != "" || block.IsFixed || block.Area != "" {
			break
		}
	}
	return s
}

// labelOf is a line's Label, or else the caption just before it.
func (p *Page) labelOf(line int) string {
	if own := p.Lines[line]; own.Label != "" || own.Kind != "" || line == 0 {
		return own.Label
	}
	before, shared := p.Lines[line-1], p.Blocks[p.Shared(line, line-1)]
	areSiblings := p.Blocks[before.Block].Parent == p.Blocks[p.Lines[line].Block].Parent
	if before.IsInput() || len(before.Text) > longestName || !hasLetters(before.Text) || p.RowOf(line) != p.RowOf(line-1) || shared.Size() > 4 && !areSiblings {
		return ""
	}
	return before.Text
}

// HasWords reports whether a pattern has any letters of its own.
func HasWords(pattern string) bool { return hasLetters(Literal(pattern)) }

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// Covers reports whether a box that was drawn by eye means to hold another: most of its height, and
// enough of its width.
func Covers(box, inner image.Rectangle) bool {
	shared := box.Intersect(inner)
	return !shared.Empty() && 2*shared.Dy() >= min(inner.Dy(), box.Dy()) && 2*shared.Dx() >= min(inner.Dx(), box.Dx())
}

// Boxed returns the lines of which a box covers some word. Those behind a dialog count only alone.
func (p *Page) Boxed(box image.Rectangle) []int {
	var front, dimmed []int
	for i, line := range p.Lines {
		switch {
		case !slices.ContainsFunc(line.Words, func(w Word) bool { return Covers(box, w.Box) }):
		case line.Dimmed:
			dimmed = append(dimmed, i)
		default:
			front = append(front, i)
		}
	}
	if len(front) == 0 {
		return dimmed
	}
	return front
}
