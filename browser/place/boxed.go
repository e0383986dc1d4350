package place

import (
	"errors"
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Why a box gives no value. They hold nothing of the page.
var (
	ErrNoValue = errors.New("there is no text in that box")
	ErrSeveral = errors.New("that box holds several texts; box one value, or read each under a name of its own")
)

var (
	// asksForID matches the name of a value that is one word with a digit.
	asksForID = regexp.MustCompile(`(?i)(^|[^a-z])(id|no|nr|num|number|code|ref|reference)$|(?-i:[a-z](Id|ID|No|Number))$`)
	// spacedNumbers are written in groups, so that one word is not all of them.
	spacedNumbers = regexp.MustCompile(`(?i)phone|mobile|fax|post|zip|iban|card|vat`)
	// bracketedCount is as in "Drafts (4)".
	bracketedCount = regexp.MustCompile(`^[^\d(]*\((\d[\d,]*)\)[ |]*$`)
	asksForCount   = regexp.MustCompile(`(?i)count|number|total`)
	inlineLabel    = regexp.MustCompile(`^[^:\d]{1,40}(: |：)`)
)

// ValueIn returns the value that a box, drawn by eye, is meant to hold: whole words, without their
// label. The value's name helps to tell the two apart, and the hint is as for In.
func (p *Page) ValueIn(box image.Rectangle, name, hint string) (Value, error) {
	line, err := p.lineIn(box, name)
	if err != nil {
		return Value{}, err
	}
	from, to := p.stretchIn(line, box, name)
	return p.value(line, from, to, hint), nil
}

// lineIn passes over labels, and over the lines that a box only reaches into.
func (p *Page) lineIn(box image.Rectangle, name string) (int, error) {
	boxed := p.Boxed(box)
	lines := boxed
	for _, isAside := range []func(int) bool{
		func(i int) bool {
			text := p.Lines[i].Text
			labels := func(other int) bool {
				return p.Lines[other].Label != "" && Contains(text, p.Lines[other].Label) && p.Lines[i].Label == ""
			}
			return !p.Lines[i].IsInput() && (p.Lines[i].Kind == Column || strings.HasSuffix(text, ":") || isWordsOf(name, text) || slices.ContainsFunc(boxed, labels))
		},
		func(i int) bool {
			own, shared := p.Lines[i].Box, p.Lines[i].Box.Intersect(box)
			return !middleOf(box).In(own) && (4*shared.Dy() < 3*own.Dy() || 3*shared.Dx() < own.Dx())
		},
		func(i int) bool { return p.Lines[i].IsControl && p.Lines[i].Kind == "" },
		func(i int) bool {
			return slices.Contains(boxed, i+1) && len(boxed) == 2 && p.labelOf(i+1) != "" && p.isCaption(i)
		},
	} {
		if rest := slices.DeleteFunc(slices.Clone(lines), isAside); len(rest) > 0 {
			lines = rest
		}
	}
	switch {
	case len(lines) == 0, len(lines) == 1 && isLabel(p.Lines[lines[0]], name):
		return 0, ErrNoValue
	case len(lines) > 1:
		return 0, ErrSeveral
	}
	return lines[0], nil
}

// isCaption tells a label from the first line of an address, which has a figure or a label of its own.
func (p *Page) isCaption(line int) bool {
	return !numbers.MatchString(p.Lines[line].Text) && p.Lines[line].Block != p.Lines[line+1].Block
}

func isLabel(line Line, name string) bool {
	return line.Kind == Column || line.Kind == "" && (strings.HasSuffix(line.Text, ":") || strings.EqualFold(line.Text, name))
}

func middleOf(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

// isWordsOf reports whether a name, such as order_id, has all the words of a text.
func isWordsOf(name, text string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	return hasLetters(text) && !slices.ContainsFunc(words(text), func(word string) bool { return !slices.Contains(words(name), word) })
}

// shortValue is the number of words up to which a line with a label is one value.
const shortValue = 8

// stretchIn returns the offsets of the value in a line.
func (p *Page) stretchIn(line int, box image.Rectangle, name string) (from, to int) {
	own := p.Lines[line]
	if own.IsInput() {
		return 0, len(own.Text)
	}
	from = -1
	own.spans(func(start, end int, word image.Rectangle) {
		// A word that touches the last, as "50" in "18.<sup>50</sup>" does, goes with it.
		if Covers(box, word) && from < 0 {
			from = strings.LastIndex(own.Text[:start], " ") + 1
		}
		if Covers(box, word) {
			to = end + strings.Index(own.Text[end:]+" ", " ")
		}
	})
	text := own.Text
	// Brackets may also mean a loss, or an area code.
	isCount := own.Kind != Cell && !spacedNumbers.MatchString(name) && !strings.HasSuffix(text[:from], ": ")
	if at := bracketedCount.FindStringSubmatchIndex(text[from:to]); at != nil && isCount && (at[2] == 1 || asksForCount.MatchString(name) || isWordsOf(name, text[from:from+at[2]])) {
		return from + at[2], from + at[3]
	}
	start, end := Phrase(text, from, to)
	if label := inlineLabel.FindString(text[start:end]); label != "" && start+len(label) < end && own.Kind != Cell {
		from, to = min(max(from, start+len(label)), end), max(to, start+len(label))
		if len(strings.Fields(text[start+len(label):end])) <= shortValue {
			from, to = start+len(label), max(to, end)
		}
	} else if own.Kind == Cell || p.labelOf(line) != "" && len(own.Words) <= shortValue && !readsAsSentence(text, name) {
		from, to = 0, len(text)
	}
	return trim(text, from, to, name)
}

func readsAsSentence(text, name string) bool {
	first, _, _ := strings.Cut(text, " ")
	return isWordsOf(name, first) || strings.HasSuffix(text, ".") || len(strings.Fields(text)) > 3 && asksForID.MatchString(name)
}

var (
	figureWord = regexp.MustCompile(`[\pL\pN]*\pN[\pL\pN]*`)
	idWord     = regexp.MustCompile(`[\pL\pN]+(?:[-_./][\pL\pN]+)*`)
)

// trim leaves out what the name repeats, all but the id where one is asked for, and the end of a sentence.
func trim(text string, from, to int, name string) (start, end int) {
	ids := slices.DeleteFunc(idWord.FindAllStringIndex(text[from:to], -1), func(at []int) bool { return !figureWord.MatchString(text[from+at[0] : from+at[1]]) })
	if isLonger := strings.ContainsAny(text[from:to], " #"); isLonger && len(ids) == 1 && asksForID.MatchString(name) && !spacedNumbers.MatchString(name) && !hasCapitalsBeside(text[from:to], ids[0]) {
		return from + ids[0][0], from + ids[0][1]
	}
	for {
		first, rest, more := strings.Cut(text[from:to], " ")
		if !more || !isWordsOf(name, first) || !numbers.MatchString(rest) {
			break
		}
		from += len(first) + 1
	}
	if from > 0 || to < len(text) {
		to = from + len(strings.TrimRight(text[from:to], ".,;!"))
	}
	return from, to
}

var capitals = regexp.MustCompile(`\b\p{Lu}{2,4}\b`)

// hasCapitalsBeside finds the other part of an id such as "INV 2041".
func hasCapitalsBeside(text string, id []int) bool {
	beside := strings.ReplaceAll(text[:id[0]]+" "+text[id[1]:], "ID", "")
	return len(strings.Fields(beside)) == 1 && capitals.MatchString(beside)
}
