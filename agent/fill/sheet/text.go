package sheet

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	separatorLine = lazyPattern(`(?i)^"?sep=([^"\n])"?[,;\t]*\n`)
	markup        = lazyPattern(`(?i)^\s*<(\?xml|!doctype|html|table|meta)`)
	// textFormula is how exports keep Excel from dropping zeros.
	textFormula = lazyPattern(`^="[^"]*"$`)
)

func (s *Sheet) readText(g *grid, data []byte, encoding string) error {
	text, err := decode(data, encoding)
	if err != nil {
		return err
	}
	if markup().MatchString(text) {
		return errors.New("it is HTML or XML; open it in a spreadsheet, and save it as .xlsx or CSV")
	}
	text = unfence(text)
	if declared := separatorLine().FindStringSubmatch(text); declared != nil {
		s.Separator, _ = utf8.DecodeRuneInString(declared[1])
		text = text[len(declared[0]):]
	} else if s.Separator, err = findSeparator(text, filepath.Ext(s.Path)); err != nil {
		return err
	}
	return eachRecord(text, s.Separator, func(line int, cells []string) error {
		for i, cell := range cells {
			if strings.HasPrefix(cell, "=") && textFormula().MatchString(cell) {
				cells[i] = cell[2 : len(cell)-1]
			}
		}
		return g.add(line, cells, nil)
	})
}

// decode returns a file's text, with \n for every line end.
func decode(data []byte, name string) (string, error) {
	name = cmp.Or(name, "UTF-8")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return "", fmt.Errorf("--encoding %q is unknown; try windows-1252, macintosh, shift_jis or utf-16le", name)
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return "", ask(EncodingOption, "name its encoding with --encoding", "it is not %s text (%v)", name, err)
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
	if at := strings.IndexAny(text, "\x00\ufffd"); at >= 0 {
		line := 1 + strings.Count(text[:at], "\n")
		q := ask(EncodingOption, "save the file as CSV UTF-8, or name its encoding, as in --encoding windows-1252", "line %d is not %s text", line, name)
		if text[at] == 0 {
			q = ask(EncodingOption, "remove it, or pass --encoding utf-16le if that is its encoding", "line %d holds a NUL character, as a file in UTF-16 does", line)
		}
		whole, _, _ := strings.Cut(text[1+strings.LastIndexByte(text[:at], '\n'):], "\n")
		q.Columns, q.Rows = []string{"Text"}, []Row{{Line: line, Cells: []string{strings.ReplaceAll(whole, "\x00", "\ufffd")}}}
		return "", q
	}
	return strings.TrimSuffix(text, "\x1a"), nil // old programs end a file with Ctrl-Z
}

// unfence empties the lines of a Markdown code fence round a table that was pasted from a chat.
func unfence(text string) string {
	const fence = "```"
	first, _, _ := strings.Cut(text, "\n")
	inside, closed := strings.CutSuffix(strings.TrimRight(text[len(first):], " \n"), "\n"+fence)
	if strings.HasPrefix(first, fence) && closed {
		return inside
	}
	return text
}

// findSeparator returns the one that makes the best table of the first rows: the longest run of
// rows with several cells, then the most rows of one width, then the greatest such width.
func findSeparator(text, extension string) (rune, error) {
	const sampleRows = 200
	enough := errors.New("enough rows")
	best, bestScore := ',', []int{0, 0, 0}
	for _, separator := range "\t;,|" {
		score, run, rows, ofWidth := []int{0, 0, 0}, 0, 0, map[int]int{}
		// A wrong separator fails at the first quoted cell, and scores only up to there.
		_ = eachRecord(text, separator, func(_ int, cells []string) error {
			if width := len(cells); width > 1 {
				run++
				ofWidth[width]++
				score[0] = max(score[0], run)
				if slices.Compare([]int{ofWidth[width], width}, score[1:]) > 0 {
					score[1], score[2] = ofWidth[width], width
				}
			} else if strings.TrimSpace(cells[0]) != "" {
				run = 0
			}
			if rows++; rows == sampleRows {
				return enough
			}
			return nil
		})
		if separator == '\t' && score[0] > 0 && strings.EqualFold(extension, ".tsv") {
			return separator, nil
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best, checkSeparator(text, best)
}

// checkSeparator fails if the separator may be punctuation in a single column, as in
// "Name" above "Lee, Ann": the first line lacks it, and a space always follows it in the second.
func checkSeparator(text string, separator rune) error {
	first, rest, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	mark := string(separator)
	if count := strings.Count(second, mark); count > 0 && count == strings.Count(second, mark+" ") &&
		!strings.Contains(first, mark) && !strings.HasPrefix(second, `"`) {
		return fmt.Errorf("%q in row 2 could part columns or belong to a cell; put sep=%s above the first line if it parts columns, "+
			"or else quotes round each cell", separator, mark)
	}
	return nil
}

// eachRecord calls visit with the cells of each record, which it must not keep, and its row in a
// spreadsheet: an empty line counts, and a line break in a cell does not.
func eachRecord(text string, separator rune, visit func(line int, cells []string) error) error {
	reader := newReader(text, separator)
	for line := 1; ; line++ {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		raw := text[start:reader.InputOffset()]
		line += len(raw) - len(strings.TrimLeft(raw, "\n"))
		if errors.Is(err, csv.ErrBareQuote) {
			cells, err = readInches(raw, separator)
		}
		if err != nil {
			return fmt.Errorf(`row %d has a quoted cell that does not end at a separator; close its quotes, and write a " inside them as ""`, line)
		}
		if err := visit(line, cells); err != nil {
			return err
		}
	}
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' && separator != ' ' // it would swallow empty cells
	return reader
}

// readInches reads a record with a quote inside an unquoted cell, as in 5" nail. To read the whole
// file so leniently would let one unclosed quote swallow the rows below it.
func readInches(record string, separator rune) ([]string, error) {
	reader := newReader(strings.TrimSuffix(record, "\n")+"\n", separator)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
		return nil, csv.ErrQuote
	}
	return cells, err
}
