package fill

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/history"
)

var (
	claimed    = engine.Outcome{Status: history.Success}
	gaveUp     = engine.Outcome{Status: history.Failed, Answer: "it is taken"}
	halted     = engine.Outcome{Status: history.Failed, Reason: "Code was cut", Cause: &engine.Halt{}}
	unverified = engine.Outcome{Status: history.Unverified, Reason: "a submit failed"}
)

func TestTheVerdictOnARowThatWasSent(t *testing.T) {
	answer := func(status int, held bool, tone browser.Tone, texts ...string) browser.Reply {
		reply := replyOf(tone, texts...)
		reply.Writes, reply.Rejected, reply.Held = 1, status == http.StatusUnprocessableEntity, held
		if status >= http.StatusBadRequest {
			reply.Failure = "it answered " + strconv.Itoa(status)
		}
		return reply
	}
	thanks, complaint, stayed := answer(200, false, browser.Message, "Thanks"), answer(200, true, browser.Error, "No email"), answer(200, true, browser.Plain, "Hm")
	warned := complaint
	warned.Warning = "POST /mail answered 429"
	for name, c := range map[string]struct {
		row    sentRow
		status journal.Status
		reason string
		needs  followUp
	}{
		"a known pattern":                   {row: sentRow{end: claimed, reply: thanks, matched: true}, status: Saved},
		"a pattern, and the model gave up":  {row: sentRow{end: gaveUp, byModel: true, reply: thanks, matched: true}, needs: askIfRejected},
		"a pattern after a failed submit":   {row: sentRow{end: unverified, reply: thanks, matched: true}, status: Unknown, reason: "a submit failed"},
		"a replay that meets new words":     {row: sentRow{end: claimed, reply: thanks}, needs: askModel},
		"the model's first success":         {row: sentRow{end: claimed, byModel: true, reply: thanks}, needs: learnIt},
		"a success with the form held":      {row: sentRow{end: claimed, byModel: true, reply: stayed}, needs: learnIt},
		"that, where no pattern holds it":   {row: sentRow{end: claimed, byModel: true, reply: stayed, patterns: []successPattern{{}}}, needs: askModel},
		"an error on the form":              {row: sentRow{end: claimed, reply: complaint}, status: Rejected, reason: "No email"},
		"that, called a success":            {row: sentRow{end: claimed, byModel: true, reply: complaint}, needs: settleIt},
		"a 422, called a success":           {row: sentRow{end: claimed, byModel: true, reply: answer(422, false, browser.Plain)}, status: Rejected, reason: "422"},
		"a 500 that says thanks":            {row: sentRow{end: claimed, reply: answer(500, false, browser.Message, "Thanks")}, status: Unknown, reason: "500"},
		"the model gave up at the form":     {row: sentRow{end: gaveUp, byModel: true, reply: stayed}, status: Rejected, reason: "Hm"},
		"an error after a failed follow-up": {row: sentRow{end: claimed, reply: warned}, status: Unknown, reason: "accepted, but then"},
		"a pattern, and a part that failed": {row: sentRow{end: claimed, reply: answer(413, false, browser.Message, "Thanks"), matched: true}, status: Unknown, reason: "413"},
		"no request and no words":           {row: sentRow{end: claimed, byModel: true}, status: Unknown, reason: "no request was seen"},
	} {
		if got, needs := c.row.verdict(); got.Status != c.status || !strings.Contains(got.Reason, c.reason) || needs != c.needs {
			t.Errorf("%s: %s (%s), needing %d", name, got.Status, got.Reason, needs)
		}
	}
}

func TestWhichRowsAreKnownNotToHaveBeenSent(t *testing.T) {
	tb := newTable(t, "Name", "Ann")
	for name, c := range map[string]struct {
		attempt attempt
		end     engine.Outcome
		status  journal.Status
		reason  string
	}{
		"no submit":                    {attempt{hasCells: true}, gaveUp, Failed, "not sent: it is taken"},
		"a submit before any cell":     {attempt{sends: []*send{{step: tb.save()}}}, halted, Failed, "not sent: Code was cut"},
		"a halt on a wizard's page 2":  {attempt{sends: []*send{{step: tb.save(), hasCells: true, overtaken: true}}}, halted, Failed, "not sent in full"},
		"only a field's own autosave":  {attempt{sends: []*send{{step: tb.typed("Name", "Ann"), hasCells: true, reply: browser.Reply{Held: true}}}}, gaveUp, Failed, "not sent in full"},
		"a halt after the last submit": {attempt: attempt{sends: []*send{{step: tb.save(), hasCells: true}}}, end: halted},
		"a submit, and a success":      {attempt: attempt{sends: []*send{{step: tb.save(), hasCells: true}}}, end: claimed},
	} {
		if got, known := c.attempt.unsent(c.end, true); got.Status != c.status || !strings.Contains(got.Reason, c.reason) || known != (c.status != "") {
			t.Errorf("%s: %s (%s)", name, got.Status, got.Reason)
		}
	}
}

func TestWhenUnsavedRowsStopTheRun(t *testing.T) {
	statuses := map[rune]journal.Status{'s': Saved, 'p': Pending, 'r': Rejected, 'f': Failed, 'u': Unknown}
	for _, c := range []struct {
		rows           string
		isRetry, stops bool
		unsaved        int
	}{
		{"rfur", false, false, 4}, {"srfurf", false, true, 5}, {"rrrrsrrrr", false, false, 8}, {"ffffpf", false, false, 5},
		{"rrrrrr", true, false, 6}, {"ffrfff", true, true, 6},
	} {
		var unsaved unsavedRows
		var why error
		for _, letter := range c.rows {
			why = unsaved.note(journal.Outcome{Status: statuses[letter]}, c.isRetry)
		}
		if (why != nil) != c.stops || unsaved.all != c.unsaved {
			t.Errorf("%+v: %d unsaved, and stopped by %v", c, unsaved.all, why)
		}
	}
}
