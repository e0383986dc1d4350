package ui

import (
	"regexp"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

type rewording struct {
	advice *regexp.Regexp
	words  string
}

// rewordings name the window's control in place of a message's advice on a flag. They are applied in order.
var rewordings = sync.OnceValue(func() (all []rewording) {
	// The flags of another program stay, since a test's reason may hold its output.
	ownFlag := `--(` + strings.Join(settings.New().Names(), "|") + `)\b`
	for _, r := range [][2]string{
		{` \(--(max-steps|timeout|max-cost)\)`, ", which you can raise in Settings"},
		{` \(` + ownFlag + `\)`, ""},
		{`(add|give it again with) --allow (\S*[^\s.,;)])( --allow \S*[^\s.,;)])*`, "list $2 under “Allowed sites” in Settings"},
		{`--allow: `, ""},
		{`outside --allow; .*`, "not under “Allowed sites” in Settings; list its host there"},
		{`--insecure accepts its certificate`, "accept its certificate in Settings"},
		{`--max-cost needs the prices of (\S+), which are unknown: .*`, "a limit on cost needs the prices of $1, which are unknown; clear it in Settings"},
		{`(the user gave none|[Tt]he user can give one) with --file`, "attach it to a new task"},
		{`To replay this run, set it as .*`, "A replay asks for it."},
		{`Put it in an environment variable, give --secret .*`, "Next time, take over and type it yourself."},
		{`--frozen forbids it`, "only replaying is allowed, or no model is connected"},
		{`run fovea test on (.+) without --frozen`, "with a model connected, run $1 with “Only replay” unticked"},
		{`(pass|give) --url`, "give an address in the form"},
		{`--url: `, "the start page: "},
		{`, --api and --model`, " and the model's name"},
		{`run fovea doctor to see`, "“Test and save” in Settings shows"},
		{`fovea doctor`, "“Test and save” in Settings"},
		{`--base-url`, "the model's address"},
		{`(another|a|stronger) --model\b`, "$1 model"},
		{`check --model `, "check the model's name "},
		{` in the environment or in \.env`, ""},
		// For any other flag the window has no control, so its clause or sentence is left out.
		{`(?:; |, or |, which |[.:] )[^;.:,\n]*\B` + ownFlag + `(?:[^;.\n]|\.\S)*`, ""},
		{`\B` + ownFlag, "the setting “$1”"},
	} {
		all = append(all, rewording{regexp.MustCompile(r[0]), r[1]})
	}
	return all
})

// quoted is a person's, a page's or a model's text, which stays as it is.
var quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|“[^”\n]*”`)

// firstMark and the characters after it, which are for private use, stand for the quoted texts meanwhile.
const firstMark = 0x100000

// inWindowWords rewords one of fovea's messages, which are written for the command line, so that it names no flag.
func inWindowWords(message string) string {
	if !strings.Contains(message, "--") && !strings.Contains(message, "fovea doctor") {
		return message
	}
	var marksAndQuotes []string
	message = quoted.ReplaceAllStringFunc(message, func(quote string) string {
		mark := string(rune(firstMark + len(marksAndQuotes)))
		marksAndQuotes = append(marksAndQuotes, mark, quote)
		return mark
	})
	for _, r := range rewordings() {
		message = r.advice.ReplaceAllString(message, r.words)
	}
	return strings.NewReplacer(marksAndQuotes...).Replace(message)
}
