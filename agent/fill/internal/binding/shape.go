package binding

import (
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
)

// value is a cell, or what earlier shapes made of it.
type value struct {
	text     string
	isNumber bool // a workbook stores it as one
}

// shape is one step after a | in a binding.
type shape struct {
	apply   func(value) ([]string, error)
	partial bool
	several bool
	// seeks is the item that a has looks for.
	seeks string
}

var errEachTwice = errors.New("one text can use each only once")

// bind reads the shapes that follow a column's name, such as "|part 1|upper".
func (s *Source) bind(column int, shapes string) (binding, error) {
	b := binding{column: column, name: s.sheet.Columns[column]}
	for _, text := range splitShapes(shapes) {
		if line := lineIn(text); line > 0 {
			b.line = line
			continue
		}
		next, err := parseShape(text, s.inputs(b))
		if err != nil {
			return b, err
		}
		if next.several && b.several {
			return b, errEachTwice
		}
		b.shapes = append(b.shapes, next)
		b.partial = b.partial || next.partial
		b.several = b.several || next.several
	}
	return b, nil
}

// inputs yields what b makes of every row that it can take.
func (s *Source) inputs(b binding) iter.Seq[value] {
	return func(yield func(value) bool) {
		for _, row := range s.sheet.Rows {
			values, _ := b.values(row) // such a row fails when its turn comes
			for _, v := range values {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// splitShapes splits at each | that a word follows. Any other is a separator, as in "|each |".
func splitShapes(text string) []string {
	var shapes []string
	for _, piece := range strings.Split(text, "|")[1:] {
		if len(shapes) == 0 || strings.IndexFunc(strings.TrimSpace(piece), unicode.IsLetter) == 0 {
			shapes = append(shapes, piece)
		} else {
			shapes[len(shapes)-1] += "|" + piece
		}
	}
	return shapes
}

func parseShape(text string, inputs iter.Seq[value]) (shape, error) {
	name, argument := cutWord(text)
	switch name {
	case "date":
		return dateShape(unquote(argument), inputs)
	case "number":
		return numberShape(unquote(argument), inputs)
	case "each":
		if argument == "" {
			return shape{}, errors.New("each needs the separator, as in each ;")
		}
		return shape{several: true, apply: func(v value) ([]string, error) { return split(v.text, separator(argument)), nil }}, nil
	case "has":
		return hasShape(unquote(argument))
	case "yesno":
		return yesNoShape(unquote(argument))
	case "part":
		return partShape(cutWord(argument))
	case "last", "rest":
		return partShape(name, argument)
	case "upper", "lower", "digits":
		if argument != "" {
			return shape{}, fmt.Errorf("nothing may follow %s", name)
		}
		if name == "digits" {
			return digitsShape(inputs), nil
		}
		change := strings.ToUpper
		if name == "lower" {
			change = strings.ToLower
		}
		return shape{apply: func(v value) ([]string, error) { return []string{change(v.text)}, nil }}, nil
	}
	return shape{}, fmt.Errorf("%q is no shape; there are date, number, each, has, yesno, part, upper, lower and digits", strings.TrimSpace(text))
}

// cutWord returns the letters and digits that begin text, in lower case, and the rest.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	word = strings.ToLower(strings.TrimSuffix(text, rest))
	if len(rest) > 1 {
		rest = strings.TrimPrefix(rest, ":") // as other template languages write it
	}
	return word, strings.TrimSpace(rest)
}

func unquote(text string) string {
	if n := len(text); n > 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return text
}

func separator(argument string) string {
	switch argument = unquote(argument); argument {
	case "", "space":
		return " "
	case "newline", `\n`:
		return "\n"
	case "tab", `\t`:
		return "\t"
	}
	return argument
}

// split returns the pieces of text without spaces round them. A space stands for any run of them.
func split(text, separator string) []string {
	if separator == " " {
		return strings.Fields(text)
	}
	pieces := strings.Split(text, separator)
	for i, piece := range pieces {
		pieces[i] = strings.TrimSpace(piece)
	}
	return pieces
}

// partShape takes a piece of a cell. The last is never the first, so a lone word fills one field.
func partShape(which, argument string) (shape, error) {
	index, err := strconv.Atoi(which)
	if which != "last" && which != "rest" && (err != nil || index < 1) {
		return shape{}, errors.New("part needs a number from 1, last or rest, as in part 1")
	}
	between := separator(argument)
	return shape{partial: true, apply: func(v value) ([]string, error) {
		pieces := split(v.text, between)
		switch {
		case len(pieces) < 2 && index == 0, index > len(pieces):
			return nil, nil
		case which == "last":
			return pieces[len(pieces)-1:], nil
		case which == "rest" && between == " ":
			return []string{strings.Join(pieces[1:], " ")}, nil
		case which == "rest":
			_, rest, _ := strings.Cut(v.text, between)
			return []string{strings.TrimSpace(rest)}, nil
		}
		return pieces[index-1 : index], nil
	}}, nil
}

// hasShape says yes or no to one checkbox of a group.
func hasShape(item string) (shape, error) {
	if item == "" {
		return shape{}, errors.New("has needs the item, as in has Red")
	}
	return shape{partial: true, seeks: item, apply: func(v value) ([]string, error) {
		for piece := range strings.FieldsFuncSeq(v.text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
			if strings.EqualFold(strings.TrimSpace(piece), item) {
				return []string{"yes"}, nil
			}
		}
		return []string{"no"}, nil
	}}, nil
}

// yesNoShape words a yes or a no as the form does.
func yesNoShape(words string) (shape, error) {
	both := split(words, "/")
	if len(both) != 2 || both[0] == "" || both[1] == "" {
		return shape{}, errors.New("yesno needs the form's two words, as in yesno 1/0")
	}
	return shape{apply: func(v value) ([]string, error) {
		isYes, err := Checked(v.text)
		if isYes {
			return both[:1], err
		}
		return both[1:], err
	}}, nil
}

func digitsShape(inputs iter.Seq[value]) shape {
	s := shape{apply: func(v value) ([]string, error) {
		digits := strings.Join(strings.FieldsFunc(v.text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
		if digits == "" {
			return nil, fmt.Errorf("%.60q has no digits", v.text)
		}
		return []string{digits}, nil
	}}
	for v := range inputs {
		s.partial = s.partial || strings.ContainsFunc(v.text, unicode.IsLetter)
	}
	return s
}
