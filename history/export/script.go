package export

import (
	"regexp"
	"slices"
	"strings"
)

// A statement of a script begins in the first column, with the comments above it.
type statement struct {
	source string
	// declares and uses are names. An entry point of js/inspect goes by fovea.NAME.
	declares, uses []string
}

var (
	statementStart = regexp.MustCompile(`^[^\s})\]]`)
	declaration    = regexp.MustCompile(`(?m)^(?:(?:async )?function\*?|const|let) (\w+|\[[\w, ]+\])|^\s*(fovea\.\w+) =`)
	identifiers    = regexp.MustCompile(`fovea\.\w+|(?:\.\.\.|\.)?\w+`)
	// forTools are the comments that only a linter reads.
	forTools = regexp.MustCompile(`(?ms)^ */\*(?:\*| global | exported )(?:[^*]|\*[^/])*?\*/\n|/\*\* @[^\n]*?\*/ `)
	notCode  = regexp.MustCompile(`(?m)^ *//.*$|"(?:[^"\\\n]|\\.)*"`)
)

func namesIn(code string) (names []string) {
	for _, name := range identifiers.FindAllString(code, -1) {
		names = append(names, strings.TrimPrefix(name, "..."))
	}
	return names
}

func statementsOf(script string) (all []statement) {
	var comment string
	for line := range strings.Lines(forTools.ReplaceAllString(script, "")) {
		switch {
		case strings.HasPrefix(line, "//"):
			comment += line
		case statementStart.MatchString(line):
			all, comment = append(all, statement{source: comment + line}), ""
		case comment != "":
			comment = "" // It heads a file.
		case len(all) > 0:
			all[len(all)-1].source += line
		}
	}
	for i, s := range all {
		for _, found := range declaration.FindAllStringSubmatch(s.source, -1) {
			all[i].declares = append(all[i].declares, namesIn(found[1]+found[2])...)
		}
		all[i].uses = namesIn(wholeLineComments.ReplaceAllString(s.source, ""))
	}
	return all
}

var wholeLineComments = regexp.MustCompile(`(?m)^ *//.*\n`)

// neededBy returns the statements that some names lead to, in their order.
func neededBy(names []string, all []statement) (source []string) {
	wanted, isNeeded := map[string]bool{}, make([]bool, len(all))
	for len(names) > 0 {
		for _, name := range names {
			wanted[name] = true
		}
		names = nil
		for i, s := range all {
			if !isNeeded[i] && slices.ContainsFunc(s.declares, func(name string) bool { return wanted[name] }) {
				isNeeded[i], names = true, append(names, s.uses...)
			}
		}
	}
	for i, s := range all {
		if isNeeded[i] {
			source = append(source, strings.TrimRight(s.source, "\n")+"\n")
		}
	}
	return source
}
