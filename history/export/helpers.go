package export

import (
	"embed"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/place"
)

var (
	//go:embed spec.js.tmpl suite.js.tmpl
	layoutFiles embed.FS
	layouts     = template.Must(template.ParseFS(layoutFiles, "*.tmpl"))

	//go:embed helpers.js.tmpl
	helperSource string
	//go:embed controls.js.tmpl
	controlsSource string
	//go:embed node/place.js
	placeSource string
	//go:embed node/facts.js
	factsSource string
	//go:embed node/denial.js
	denialSource string
	//go:embed page/targets.js
	targetsSource string

	// entryPoint is how a helper calls js/inspect.
	entryPoint = regexp.MustCompile(`\binspect\(\w+, '(\w+)'|\]\??\.(\w+)\(`)
)

// render fills a layout, and adds the helpers that the result needs, and what they need of fovea's own page script.
func render(layout string, data any) (string, error) {
	var code strings.Builder
	if err := layouts.ExecuteTemplate(&code, layout, data); err != nil {
		return "", err
	}
	all := statementsOf(strings.Join([]string{helperSource, controlsSource, factsSource, placeSource, denialSource, expressionsSource()}, "\n"))
	helpers := strings.Join(neededBy(namesIn(notCode.ReplaceAllString(code.String(), "")), all), "\n")
	entries := []string{"fovea"}
	for _, found := range entryPoint.FindAllStringSubmatch(helpers, -1) {
		entries = append(entries, "fovea."+found[1]+found[2])
	}
	script := wholeLineComments.ReplaceAllString(strings.Join(neededBy(entries, statementsOf(browser.PageScript()+targetsSource)), ""), "")
	return fmt.Sprintf("%s\n\n%s\n// This runs in each document. It is the script by which fovea itself finds and reads.\nfunction pageScript() {\n%s\n}\n",
		strings.TrimRight(code.String(), "\n"), helpers, indent("'use strict';\n"+script+"globalThis[Symbol.for('inspect')] = fovea;")), nil
}

// expressionsSource gives the spec the expressions of package place, in JavaScript's spelling.
func expressionsSource() string {
	entries := []string{fmt.Sprintf("    phraseEnd: %s,\n", quote(place.PhraseEnd))}
	for _, wildcard := range []string{place.AnyID, place.AnyTime, place.AnyNumber, place.AnyText, place.AnyEnding} {
		expression := strings.NewReplacer(`(?i:`, `(?:`, `\pL`, `\p{L}`).Replace(place.Expression(wildcard))
		entries = append(entries, fmt.Sprintf("    %s: %s,\n", quote(wildcard), quote(expression)))
	}
	return "function expressions() {\n  return {\n" + strings.Join(entries, "") + "  };\n}\n"
}
