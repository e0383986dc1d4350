package export

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/fovea-agent/fovea/browser/place"
)

var (
	//go:embed spec.js.tmpl suite.js.tmpl
	layoutFiles embed.FS
	layouts     = template.Must(template.ParseFS(layoutFiles, "*.tmpl"))

	// helperSource is JavaScript functions, with an empty line after each.
	//go:embed helpers.js.tmpl
	helperSource string
	//go:embed reader.js
	readerSource string
	//go:embed finder.js
	finderSource string

	lintDirective = regexp.MustCompile(`^/\* exported \w+ \*/`)
	declaredName  = regexp.MustCompile(`(?m)^(?:async )?function (\w+)`)
)

// render fills a layout, and adds the helpers that the result needs.
func render(layout string, data any) (string, error) {
	var code strings.Builder
	if err := layouts.ExecuteTemplate(&code, layout, data); err != nil {
		return "", err
	}
	all := append(strings.SplitAfter(helperSource, "\n}\n"), wildcardsSource(), readerSource, finderSource)
	source, needed := code.String(), make([]bool, len(all))
	for pending := []string{source}; len(pending) > 0; pending = pending[1:] {
		for i, helper := range all {
			name := declaredName.FindStringSubmatch(helper)
			if name != nil && !needed[i] && regexp.MustCompile(`(?:^|[^.\w])`+name[1]+`[(,.]`).MatchString(pending[0]) {
				needed[i], pending = true, append(pending, helper)
			}
		}
	}
	if slices.Contains(needed, true) {
		source = strings.TrimRight(source, "\n") + "\n"
	}
	for i, helper := range all {
		source += when(needed[i], "\n"+strings.TrimLeft(lintDirective.ReplaceAllString(helper, ""), "\n"))
	}
	return source, nil
}

// wildcardsSource gives the spec the expressions of package place, in JavaScript's spelling.
func wildcardsSource() string {
	var entries []string
	for _, wildcard := range []string{place.AnyID, place.AnyTime, place.AnyNumber, place.AnyText, place.AnyEnding} {
		expression := strings.NewReplacer(`(?i:`, `(?:`, `\pL`, `\p{L}`).Replace(place.Expression(wildcard))
		entries = append(entries, fmt.Sprintf("    %s: %s,\n", quote(wildcard), quote(expression)))
	}
	return "function wildcards() {\n  return {\n" + strings.Join(entries, "") + "  };\n}\n"
}
