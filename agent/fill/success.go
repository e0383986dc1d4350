package fill

import (
	"image"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	mostPatternLines = 3
	// mostPlainLines are those of a pattern in which none stands out.
	mostPlainLines = 40
	// shortestCode is the length from which a word in capitals may be a reference.
	shortestCode = 5
)

// token is a word with the punctuation inside it, or a mark.
var token = regexp.MustCompile(`[\pL\pN]+(?:[-_./:,][\pL\pN]+)*|\S`)

// successPattern is how a site says that it has saved a row.
type successPattern struct {
	// Lines must all be in the reply. Beside are the other messages that may be.
	Lines  []linePattern `json:"lines"`
	Beside []linePattern `json:"beside,omitempty"`
	// Held means that the form still holds the row then.
	Held bool `json:"held,omitempty"`
	// Wrote means that it follows a request, and so counts for nothing without one.
	Wrote bool `json:"wrote,omitempty"`
	// Late means that it shows only after the submit has been answered.
	Late bool `json:"late,omitempty"`
}

// linePattern is a line of text, with slots for what differs from row to row.
type linePattern []piece

// piece is a constant word, a column's value, or a reference that was so many bytes long.
type piece struct {
	Word      string `json:"word,omitempty"`
	Column    string `json:"column,omitempty"`
	Reference int    `json:"reference,omitempty"`
	// Kept marks a reference that goes into the results.
	Kept bool `json:"kept,omitempty"`
	// Time marks one that goes there although it is a date or a time, since the model collected that.
	Time bool `json:"time,omitempty"`
}

// cells are a row's values by their column's name.
type cells map[string]string

// evidence say what the model found telling in a reply.
type evidence struct {
	boxes []image.Rectangle
	// collected is what it read, and copied where it copied from.
	collected []string
	copied    []image.Rectangle
}

func (p evidence) pointsAt(line browser.Line) bool {
	return slices.ContainsFunc(p.boxes, line.Box.Overlaps)
}

func (p evidence) collects(line browser.Line) bool {
	return slices.ContainsFunc(p.copied, line.Box.Overlaps) || slices.ContainsFunc(p.collected, func(item string) bool {
		return strings.Contains(line.Text, item)
	})
}

// learnPattern picks the lines that tell of success. ok is false if none has a constant word, since a
// page that only repeats the row proves nothing. A code that no known pattern has is taken to vary.
func learnPattern(reply browser.Reply, row cells, shown evidence, known []successPattern) (s successPattern, ok bool) {
	reply.Lines = withoutBadges(reply.Lines)
	varies := func(word string) bool {
		isNew := len(known) > 0 && !slices.ContainsFunc(known, func(s successPattern) bool { return s.has(word) })
		return (hasDigit(word) && word != "0") || slices.Contains(shown.collected, word) || (isNew && isCode(word))
	}
	patterns := make([]linePattern, len(reply.Lines))
	for i, line := range reply.Lines {
		patterns[i] = patternOf(line.Text, row, varies, shown)
	}
	telling := tellingLines(reply.Lines, patterns, row, shown)
	collects := slices.ContainsFunc(reply.Lines, shown.collects)
	s.Held, s.Wrote = reply.Held, reply.Writes > 0
	for i, line := range reply.Lines {
		place := slices.Index(telling, i)
		kept := shown.collects(line) || (!collects && (place >= 0 && place < mostPatternLines || isNotice(line)))
		for j, p := range patterns[i] {
			patterns[i][j].Kept = kept && p.Reference > 0
		}
		if place >= 0 {
			s.Lines = append(s.Lines, patterns[i])
		} else if kept || isMessage(line) {
			s.Beside = append(s.Beside, patterns[i])
		}
	}
	return s, len(s.Lines) > 0
}

// tellingLines returns the places of the lines that a pattern is made of: those that the model pointed
// at, and among them those that the page marks as messages. With neither to go by, any line may be
// the one that tells.
func tellingLines(lines []browser.Line, patterns []linePattern, row cells, shown evidence) []int {
	record := ownRecord(lines, patterns, row)
	var worded []int
	hasNotice := slices.ContainsFunc(lines, isNotice)
	for i, line := range lines {
		if patterns[i].hasWords() && (!line.Listed || isNotice(line) || record < 0 && !hasNotice) {
			worded = append(worded, i)
		}
	}
	most := mostPlainLines
	for _, isBetter := range []func(browser.Line) bool{shown.pointsAt, isNotice} {
		if better := slices.DeleteFunc(slices.Clone(worded), func(i int) bool { return !isBetter(lines[i]) }); len(better) > 0 {
			worded, most = better, mostPatternLines
		}
	}
	worded = worded[:min(len(worded), most)]
	if record >= 0 && len(worded) > 0 {
		return append(worded, record)
	}
	return worded
}

// ownRecord finds the row by its longest value in a list of records that has no message, or returns
// -1. Such a list looks the same whether or not the row was saved, but for that line.
func ownRecord(lines []browser.Line, patterns []linePattern, row cells) int {
	record, longest := -1, shortestEcho-1
	for i, line := range lines {
		if isNotice(line) && patterns[i].hasWords() {
			return -1
		}
		for _, p := range patterns[i] {
			if length := len(row[p.Column]); line.Listed && length > longest {
				record, longest = i, length
			}
		}
	}
	return record
}

// withoutBadges takes no word for a notice that several records of a list have, such as a green "Active".
func withoutBadges(lines []browser.Line) []browser.Line {
	lines, listed := slices.Clone(lines), map[string]int{}
	for _, line := range lines {
		if line.Listed && !strings.Contains(line.Text, " ") {
			listed[line.Text]++
		}
	}
	for i, line := range lines {
		if line.Listed && isNotice(line) && listed[line.Text] > 1 {
			lines[i].Tone = browser.Plain
		}
	}
	return lines
}

func mayBeBadge(line browser.Line) bool {
	return line.Listed && isNotice(line) && !strings.Contains(line.Text, " ")
}

func isNotice(line browser.Line) bool { return line.Tone == browser.Message }

func isMessage(line browser.Line) bool {
	return isNotice(line) || line.Tone == browser.Error
}

func patternOf(text string, row cells, varies func(word string) bool, shown evidence) linePattern {
	var columns []string
	numbered := action.Variables{}
	for _, column := range slices.Sorted(maps.Keys(row)) {
		numbered[strconv.Itoa(len(columns))] = oneLine(row[column])
		columns = append(columns, column)
	}
	var p linePattern
	addWords := func(text string) {
		for _, word := range token.FindAllString(text, -1) {
			if varies(word) {
				p = append(p, piece{Reference: len(word), Time: shown.collectsTime(word)})
			} else {
				p = append(p, piece{Word: word})
			}
		}
	}
	named, done := numbered.Name(strings.ReplaceAll(oneLine(text), "{{", "{ {")), 0
	for at := range slot.All(named) {
		if number, err := strconv.Atoi(at.Name); err == nil && numbered[at.Name] != "" {
			addWords(named[done:at.Start])
			p, done = append(p, piece{Column: columns[number]}), at.End
		}
	}
	addWords(named[done:])
	return p
}

func (p linePattern) hasWords() bool {
	return slices.ContainsFunc(p, func(p piece) bool { return strings.ContainsFunc(p.Word, unicode.IsLetter) })
}

func (s successPattern) has(word string) bool {
	return slices.ContainsFunc(s.Lines, func(p linePattern) bool { return slices.Contains(p, piece{Word: word}) })
}

// match reports whether a reply is this pattern for this row, with no other message beside it.
func (s successPattern) match(reply browser.Reply, row cells) (references []string, ok bool) {
	reply.Lines = withoutBadges(reply.Lines)
	explained := make([]bool, len(reply.Lines))
	for i, p := range slices.Concat(s.Lines, s.Beside) {
		found, read := false, p.reader(row)
		var readings [][]string
		for j, line := range reply.Lines {
			if kept, fits := read(line.Text); fits {
				found, explained[j] = true, true
				// An item that a list had already is an earlier row's.
				if !line.Again || isMessage(line) {
					readings = append(readings, kept)
				}
			}
		}
		references = append(references, p.referencesAmong(readings)...)
		if !found && i < len(s.Lines) {
			return nil, false
		}
	}
	// A list that is drawn anew beside the message may have only one record with some badge.
	hasToast := slices.ContainsFunc(reply.Lines, func(line browser.Line) bool { return isNotice(line) && !line.Listed })
	for j, line := range reply.Lines {
		if isMessage(line) && !explained[j] && (!hasToast || !mayBeBadge(line)) {
			return nil, false
		}
	}
	return references, (s.Held || !reply.Held) && (!s.Wrote || reply.Writes > 0)
}

// referencesAmong picks from what each fitting line gave. A line that is only a reference fits any word
// with a digit, so that must be about as long as the learned one. If lines disagree, none counts.
func (p linePattern) referencesAmong(readings [][]string) []string {
	if len(p) == 1 {
		readings = slices.DeleteFunc(readings, func(kept []string) bool {
			return len(kept) == 0 || len(kept[0]) < p[0].Reference-1 || len(kept[0]) > p[0].Reference+1
		})
	}
	if len(slices.CompactFunc(readings, slices.Equal)) != 1 {
		return nil
	}
	return readings[0]
}

// reader returns a function that tells whether a line fits, and gives its kept references.
func (p linePattern) reader(row cells) func(line string) (kept []string, fits bool) {
	var parts []string
	var slots []piece
	for _, piece := range p {
		switch {
		case piece.Reference > 0:
			parts, slots = append(parts, `([\pL\pN]+(?:[-_./:,][\pL\pN]+)*)`), append(slots, piece)
		case piece.Column != "":
			parts = append(parts, "(?i:"+regexp.QuoteMeta(strings.ToValidUTF8(oneLine(row[piece.Column]), ""))+")")
		default:
			parts = append(parts, regexp.QuoteMeta(piece.Word))
		}
	}
	whole, err := regexp.Compile("^ ?" + strings.Join(parts, " ?") + " ?$")
	return func(line string) (kept []string, fits bool) {
		if err != nil {
			return nil, false // The cell is too long for an expression, and so for a line.
		}
		line = oneLine(line)
		found := whole.FindStringSubmatchIndex(line)
		for i := 2; i < len(found); i += 2 {
			// "0 records saved" is no success, and neither is a word where a number stood.
			word, slot := line[found[i]:found[i+1]], slots[i/2-1]
			if word == "0" || !hasDigit(word) && (len(word) != slot.Reference || !isCode(word)) {
				return nil, false
			}
			if slot.Kept && (slot.Time || !tellsTime(line, found[i], found[i+1])) {
				kept = append(kept, word)
			}
		}
		return kept, found != nil
	}
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// isCode reports whether a word is not written as a word of a sentence is.
func isCode(word string) bool {
	return len(word) >= shortestCode && strings.ContainsFunc(word[1:], unicode.IsUpper)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
