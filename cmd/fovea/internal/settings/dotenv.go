package settings

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// variable is one assignment in .env.
type variable struct {
	entry
	// comment is what was cut from the end of an unquoted value, from its # on.
	comment string
}

// dotenv holds the variables of .env by name.
type dotenv map[string]variable

var (
	assignment = regexp.MustCompile(`^[\t\p{Zs}]*(?:export[\t\p{Zs}]+)?([\pL_][\pL\pN_.-]*)[\t\p{Zs}]*=`)
	// A quoted value may span lines, as other programs' certificates do.
	quotedValue = regexp.MustCompile(`^[\t\p{Zs}]*(?:'([^']*)'|"((?s:[^"\\]|\\.)*)")[\t\p{Zs}]*(?:#.*)?(?:\n|$)`)
	lineComment = regexp.MustCompile(`[\t\p{Zs}](#.*)`)
	shellEscape = regexp.MustCompile("\\\\([\"\\\\$`])")
)

// parseDotenv reads NAME=value lines. The dotenv libraries expand $NAME or cut at any #, and
// so change passwords; here a value is what was written. No error quotes the file's text.
func parseDotenv(text string) (dotenv, error) {
	vars := dotenv{}
	for line := 1; text != ""; {
		first, rest, _ := strings.Cut(text, "\n")
		if trimmed := strings.TrimSpace(first); trimmed != "" && trimmed[0] != '#' {
			head := assignment.FindStringSubmatch(first)
			if head == nil {
				return nil, fmt.Errorf("%s, line %d: not an assignment; write NAME=value, or start a comment with #", dotenvFile, line)
			}
			at := origin{file: dotenvFile, line: line, name: head[1]}
			var err error
			if vars[at.name], rest, err = cutValue(at, text[len(head[0]):]); err != nil {
				return nil, err
			}
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return vars, nil
}

// cutValue reads the value at the start of text, and returns the lines that follow it.
func cutValue(at origin, text string) (v variable, rest string, err error) {
	v.origin = at
	if quoted := quotedValue.FindStringSubmatch(text); quoted != nil {
		v.text = quoted[1] + shellEscape.ReplaceAllString(quoted[2], "$1")
		return v, text[len(quoted[0]):], nil
	}
	value, rest, _ := strings.Cut(text, "\n")
	if comment := lineComment.FindStringSubmatch(value); comment != nil {
		value, v.comment = strings.TrimSuffix(value, comment[0]), comment[1]
	}
	v.text = strings.TrimSpace(value)
	if strings.IndexAny(v.text, `"'`) == 0 {
		return v, "", fmt.Errorf("%s: the value does not end with its closing quote; close it, or put the other kind of quote around all of it", at)
	}
	return v, rest, nil
}

// lookup returns the named variables that have a value, in the order of names.
func (d dotenv) lookup(names ...string) []entry {
	var found []entry
	for _, name := range names {
		if v := d[name]; v.text != "" {
			found = append(found, v.entry)
		}
	}
	return found
}

// checkExact refuses a value that may not be the password that its writer meant.
func (v variable) checkExact() error {
	switch {
	case len(v.comment) > 1 && v.comment[1] != ' ':
		return fmt.Errorf("%s: the # may start a comment or belong to the value; put the value in single quotes", v.origin)
	case strings.ContainsRune(v.text, utf8.RuneError):
		return fmt.Errorf("%s: the value is not valid UTF-8; save the file as UTF-8", v.origin)
	}
	return nil
}
