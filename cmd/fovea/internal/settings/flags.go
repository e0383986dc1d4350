package settings

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

// The groups of settings. Each is a heading in the help, and a name that Attach takes.
const (
	Task     = "Task"
	Model    = "Model"
	Browser  = "Browser"
	Pictures = "Pictures"
	Limits   = "Limits"
	Guards   = "Guards"
	Output   = "Output"
	Many     = "Many"
	Tests    = "Tests"
	Sheet    = "Sheet"
	Rows     = "Rows"
	// Other holds the settings that one command takes by name.
	Other = "Other"
)

// Groups are the groups of a single run.
var Groups = []string{Task, Model, Browser, Pictures, Limits, Guards, Output}

// reach says who may choose a setting.
type reach int

const (
	// userOnly settings come from a flag or the environment alone: a folder may be a stranger's.
	userOnly reach = iota
	filesToo
)

// declare lists every setting, once. The flag, its FOVEA_ variable and its key in fovea.yaml
// all come from its row. The word after the name stands for the value in the help, and a row
// without one is a switch.
func (s *Settings) declare() {
	c, m, b := &s.config, &s.config.Model, &s.config.Browser
	var group string
	add := func(synopsis string, from reach, set setter, usage, fallback string) {
		name, value, _ := strings.Cut(synopsis, " ")
		s.all = append(s.all, &setting{name: name, value: value, group: group, reach: from, set: set, usage: usage, fallback: fallback})
	}

	group = Task
	add("url URL", filesToo, into(&c.URL, verbatim), "the start page", "")
	add("hint FILE", userOnly, into(&c.Hint, textfile.Read), "standing notes about the site, for the model", "")

	f := &s.fill
	group = Sheet
	add("sheet NAME", userOnly, into(&f.Sheet.Sheet, verbatim), "the workbook's sheet", "its only one")
	add("encoding NAME", userOnly, into(&f.Sheet.Encoding, verbatim), "a text file's encoding, such as windows-1252", "UTF-8")
	add("dates ORDER", userOnly, f.Sheet.SetDates, "how to read 03/04/2025: dmy, mdy or none, and 29221: days; Born=dmy for one column", "")
	add("key COLUMN", userOnly, into(&f.Ledger.Key, verbatim), "the column that tells rows apart", "a row's content")
	add("group COLUMN", userOnly, into(&f.Ledger.Group, verbatim), "make one form, with a line each, of the rows that agree in this column", "")

	group = Rows
	add("task TEXT", userOnly, into(&f.Task, verbatim), "what to do with each row, or where explore looks hardest", "")
	add("rows LIST", userOnly, into(&f.Ledger.Rows, fill.ParseRange), "do only these rows, such as 1-10,15", "")
	add("rate N", filesToo, into(&f.Rate, rate), "start at most N rows a minute; 2/s and 100/h work too", "")
	add("dry-run", userOnly, into(&f.Ledger.DryRun, boolean), "fill the form, and let no submit leave the browser", "")
	add("retry", userOnly, into(&f.Ledger.Retry, boolean), "take the failed and rejected rows again", "")
	add("resend LIST", userOnly, into(&f.Ledger.Resend, fill.ParseResend), "send held rows too: unknown, edited, duplicates", "")
	add("settle WORD", userOnly, into(&f.Settlement.Word, fill.ParseWord), "send nothing, and take your word for the unknown rows: saved or unsent", "")
	add("lookup TEXT", userOnly, into(&f.Settlement.Lookup, verbatim), "send nothing, and settle the unknown rows by finding their records this way", "")
	add("lookup-url URL", userOnly, into(&f.Settlement.URL, verbatim), "the page on which --lookup begins", "--url")

	group = Tests
	add("frozen", filesToo, into(&c.Frozen, boolean), "call no model and change no recording, as in CI", "")
	add("name TEXT", userOnly, into(&s.batch.Name, verbatim), "run only the tests whose name holds this text", "")
	add("tag TAG", userOnly, appendTo(&s.batch.Tags), "run only the tests that have this tag; repeatable", "")
	add("retries N", filesToo, into(&s.batch.Retries, retries), "run a failed test up to N more times; a pass is then flaky", "0")
	add("junit FILE", userOnly, into(&s.batch.JUnit, verbatim), "write the results as JUnit XML", "")

	group = Many
	add("workers N", filesToo, into(&s.batch.Workers, count), "work on N tests, rows or sections at once", "1")
	add("shard I/N", userOnly, into(&s.batch.Shard, shard.Parse), "do only part I of N, such as 2/4", "")

	group = Model
	add("model NAME", filesToo, into(&m.Model, verbatim), "a vision model, an Azure deployment, caller, or for fill person", model.DefaultModel)
	add("real-model NAME", filesToo, into(&m.RealModel, verbatim), "the model behind a deployment or an alias, for its profile and prices", "--model")
	add("base-url URL", filesToo, into(&m.BaseURL, endpointURL), "the provider's endpoint", model.DefaultBaseURL)
	add("api API", filesToo, into(&m.API, oneOf[string]("responses", "chat", "messages")), "responses, chat or messages", "by endpoint")
	add("key-command COMMAND", userOnly, into(&s.keyCommand, verbatim), "a shell command that prints a key, for keys that expire", "")
	add("effort LEVEL", filesToo, into(&m.Effort, verbatim), "reasoning effort, such as low, medium or high", model.DefaultEffort)
	add("coords SCALE", filesToo, into(&c.Coords, overlay.ParseUnits), "how the model points: pixels, 1000 or unit", "by model")
	add("model-timeout TIME", filesToo, into(&m.Timeout, textfile.Duration), "the limit on one model call", shortDuration(model.DefaultTimeout))
	add("escalate MODEL", filesToo, into(&c.Escalate, verbatim), "a stronger model, which takes the turn after a failure", "")
	add("prices IN,CACHED,OUT", userOnly, into(&m.Prices, model.ParsePrices), "dollars per million tokens", "by model")

	group = Browser
	add("chrome PATH", userOnly, into(&b.Chrome, verbatim), "Chrome, Chromium or Edge", "the one installed")
	add("headless", filesToo, into(&b.Headless, boolean), "show no window", "on without a display")
	add("viewport WxH", filesToo, into(&b.Viewport, textfile.Size), "the size of the screen", fmt.Sprintf("%dx%d", browser.DefaultViewport.X, browser.DefaultViewport.Y))
	add("zoom FACTOR", filesToo, into(&b.Zoom, positive), "enlarge pages, as Chrome's zoom does", "1")
	add("device NAME", filesToo, into(&b.Device, verbatim), "emulate a phone or tablet, such as \"iPhone 15\"", "")
	add("locale TAG", filesToo, into(&b.Locale, verbatim), "the browser's language, such as de-DE", "")
	add("geolocation LAT,LON", filesToo, intoPointer(&b.Geolocation, browser.ParsePosition), "the position that pages get, such as 48.21,16.37", "")
	add("insecure", userOnly, into(&b.Insecure, boolean), "accept any certificate of the start page's host", "")
	add("proxy URL", userOnly, into(&b.Proxy, verbatim), "an http, https or socks5 proxy for pages", "")
	add("profile NAME", userOnly, into(&b.ProfileDir, profileDir), "keep cookies and logins between runs, under this name", "")
	add("cdp URL", userOnly, into(&b.CDP, verbatim), "work in the running Chrome at this DevTools address", "")

	group = Pictures
	add("overlay LIST", filesToo, intoPointer(&c.Overlay, overlay.ParseStyle), "any of grid,labels,pointer,marks, or none", "by model")
	add("grid-step N", filesToo, into(&c.GridStep, count), "the distance between grid lines, in the model's units", strconv.Itoa(overlay.DefaultStyle.GridStep))
	add("before SIZE", filesToo, into(&c.Before, oneOf[agent.BeforeSize]("full", "half", "off")), "the picture of the last action: full, half or off", string(agent.BeforeHalf))
	add("history N", filesToo, into(&c.History, count), "show the model up to N past turns", strconv.Itoa(agent.DefaultHistory))

	group = Limits
	add("max-steps N", filesToo, into(&c.MaxSteps, count), "stop after N turns", strconv.Itoa(agent.DefaultMaxSteps))
	add("max-failures N", filesToo, into(&c.MaxFailures, count), "stop after N failures in a row", strconv.Itoa(agent.DefaultMaxFailures))
	add("max-actions N", filesToo, into(&c.MaxActions, count), "allow N actions in one turn", strconv.Itoa(agent.DefaultMaxActions))
	add("max-cost DOLLARS", filesToo, into(&c.MaxCost, dollars), "stop when the model has cost this much", "")
	add("timeout TIME", filesToo, into(&c.Timeout, textfile.Duration), "stop after this long, such as 90s or 2m", shortDuration(agent.DefaultTimeout))
	add("keys LIST", userOnly, into(&c.Keys, action.ParseKeys), "chords that the model may press, such as default,ctrl+p", "default")

	group = Guards
	add("secret NAME[@HOST]", userOnly, appendTo(&s.secrets), "a variable that the model types as {{NAME}} and never sees; repeatable", "")
	add("allow HOST", userOnly, appendTo(&c.Allow), "let requests go to these hosts only; repeatable", "")
	add("file PATH", userOnly, func(path string) error {
		b.Files = append(b.Files, path)
		return nil
	}, "a file or a folder that may be uploaded; repeatable", "")
	add("yes", userOnly, into(&c.Yes, boolean), "consent to irreversible actions in advance", "")

	group = Output
	add("out DIR", userOnly, into(&c.Out, verbatim), "the folder for steps, pictures and report", "in the state folder")
	add("json", filesToo, into(&s.json, boolean), "print one JSON object on stdout", "")
	add("schema FILE", userOnly, into(&c.Schema, schemaFile), "a JSON Schema that the answer's data must fit", "")
	add("verify", filesToo, into(&c.Verify, boolean), "have a fresh request judge the final screen before success", "")

	group = Other
	add("listen ADDR", userOnly, into(&s.listen, verbatim), "the loopback address to serve on", "a free port")
	add("gif", userOnly, into(&s.gif, boolean), "also make an animation of the run", "")
	add("older-than AGE", userOnly, into(&s.olderThan, age), "the age of the runs to delete, such as 30d or 12h", "")
}
