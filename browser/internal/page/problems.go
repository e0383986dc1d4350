package page

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	mostProblems   = 20
	longestProblem = 300
)

// Problem is a fault of a page that no picture need show. It is for reports, not for a model.
type Problem struct {
	// Kind is "exception", "console", "request", or "protocol" for news from Chrome that could not all be read.
	Kind string
	// Text is the message, or the status or error of a request.
	Text string
	// URL is the address that was requested, or that of the script.
	URL string
	// Status is that of a request's answer. If none came, NetError is Chrome's name for the cause.
	Status   int
	NetError string
}

// requestFailure matches how Chrome logs a request that got an error status, or no answer.
var requestFailure = regexp.MustCompile(`status of (\d{3})|^net::(ERR_\w+)`)

func (w *Window) followProblems(s devtools.Session) {
	On(w, s, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		thrown := e.ExceptionDetails
		message, _, _ := strings.Cut(cmp.Or(textOf(thrown.Exception), thrown.Text), "\n")
		w.noteProblem("exception", message, thrown.URL)
	})
	On(w, s, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		if e.Type != runtime.ConsoleAPICalledTypeError {
			return
		}
		var words []string
		for _, argument := range e.Args {
			words = append(words, textOf(argument))
		}
		script := ""
		if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
			script = e.StackTrace.CallFrames[0].URL
		}
		w.noteProblem("console", strings.Join(words, " "), script)
	})
	On(w, s, log.EntryAdded, func(e log.EventEntryAdded) {
		entry := e.Entry
		// Chrome asks for an icon by itself.
		if entry.Source == log.EntrySourceNetwork && entry.Level == log.EntryLevelError && !strings.HasSuffix(entry.URL, "/favicon.ico") {
			w.noteProblem("request", strings.TrimPrefix(entry.Text, "Failed to load resource: "), entry.URL)
		}
	})
	devtools.Send(s, log.Enable, Empty{})
}

func textOf(value *runtime.RemoteObject) string {
	if value == nil {
		return ""
	}
	var text string
	if json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	return cmp.Or(value.Description, string(value.Value))
}

func (w *Window) noteProblem(kind, text, address string) {
	if len(w.problems) == mostProblems {
		return
	}
	problem := Problem{Kind: kind, Text: w.Quote(text, longestProblem), URL: w.Quote(address, longestProblem)}
	if found := requestFailure.FindStringSubmatch(text); found != nil && kind == "request" {
		problem.Status, _ = strconv.Atoi(found[1]) // A request with no answer has none.
		if problem.NetError = found[2]; problem.NetError != "" {
			problem.Text = w.Explain(HostOf(address), text)
		}
	}
	if !slices.Contains(w.problems, problem) {
		w.problems = append(w.problems, problem)
	}
}
