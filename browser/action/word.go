package action

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Word is one part of a short command.
type Word struct {
	Text     string
	IsQuoted bool
	// Numbers are those of a word such as 3, 624,117 or 390x844.
	Numbers []float64
}

const number = `-?\d+(?:\.\d+)?`

var (
	commandWord = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'[^']*'|[;\n"']|(?:` + number + `, ?)+` + number + `\b|[a-z_]+=|[^\s;"]+`)
	numberList  = regexp.MustCompile(`^` + number + `(?:(?:, ?|x)` + number + `)*$`)
	oneNumber   = regexp.MustCompile(number)
)

// SplitCommands returns the words of each command in a text. A semicolon or a line's end outside quotes
// ends one. Double quotes take Go's escapes, and single quotes none.
func SplitCommands(text string) (commands [][]Word, err error) {
	var words []Word
	for _, found := range append(commandWord.FindAllString(text, -1), ";") {
		word := Word{Text: found}
		switch {
		case found == ";" || found == "\n":
			if len(words) > 0 {
				commands, words = append(commands, words), nil
			}
			continue
		case found == `"` || found == "'":
			return nil, fmt.Errorf("%s has a %s that is not closed", excerpt(text), found)
		case found[0] == '\'':
			word = Word{Text: found[1 : len(found)-1], IsQuoted: true}
		case found[0] == '"':
			word.IsQuoted = true
			if word.Text, err = strconv.Unquote(strings.ReplaceAll(found, "\n", `\n`)); err != nil {
				return nil, fmt.Errorf(`%s has a bad escape; write a backslash as \\`, excerpt(found))
			}
		case numberList.MatchString(found):
			for _, digits := range oneNumber.FindAllString(found, -1) {
				n, _ := strconv.ParseFloat(digits, 64) // One that is too large is infinite, and so out of every range.
				word.Numbers = append(word.Numbers, n)
			}
		}
		words = append(words, word)
	}
	return commands, nil
}

// Is reports whether the word is one of some keywords.
func (w Word) Is(keywords ...string) bool {
	for _, keyword := range keywords {
		if !w.IsQuoted && strings.TrimSuffix(w.Text, "=") == keyword {
			return true
		}
	}
	return false
}

// Box returns the box of a word such as 10,20,300,40.
func (w Word) Box() (Box, bool) {
	if len(w.Numbers) != 4 {
		return Box{}, false
	}
	return Box{w.Numbers[0], w.Numbers[1], w.Numbers[2], w.Numbers[3]}, true
}
