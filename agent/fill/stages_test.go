package fill_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/testdata/check"
)

func newWizard(t *testing.T, options filltest.WizardOptions, rows []filltest.Row) (*fixture, *filltest.Wizard) {
	d, wizard := newFixture(t, filltest.Options{}, filltest.WizardModel), filltest.ServeWizard(options)
	t.Cleanup(wizard.Close)
	d.job.Config.URL = wizard.Start
	d.load(rows)
	return d, wizard
}

// wantComplete checks that the wizard has one draft for each row, with each page once.
func wantComplete(t *testing.T, wizard *filltest.Wizard, rows []filltest.Row) {
	t.Helper()
	drafts := wizard.Drafts()
	if len(drafts) != len(rows) {
		t.Fatalf("the site has %v", drafts)
	}
	for i, row := range rows {
		check.Must(t, drafts[i].Mismatch(row))
	}
}

// rejectThird turns down the address of the third applicant while strict is set.
func rejectThird(strict *atomic.Bool) func(string, values) string {
	strict.Store(true)
	return func(page string, draft values) string {
		return map[bool]string{true: "We do not deliver there."}[strict.Load() && page == "address" && draft.Get("Name") == "Applicant 3"]
	}
}

func TestAWizardReplaysAroundItsConditionalPageAndARetryGoesOnWhereItStopped(t *testing.T) {
	var strict atomic.Bool
	rows := filltest.WizardRows(3)
	d, wizard := newWizard(t, filltest.WizardOptions{Reject: rejectThird(&strict)}, rows)
	result, results := d.fill("saved saved unknown")
	wantCalls(t, result, 5)
	check.Words(t, results[2]["fovea_reason"], "pages 1 to 2, with Name, Company, Notes", "We do not deliver there.", "--retry goes on")

	strict.Store(false)
	d.fill("saved saved unknown")
	d.job.Ledger.Retry = true
	result, _ = d.fill("saved saved saved")
	wantCalls(t, result, 0)
	wantComplete(t, wizard, rows)
}

func TestARetryLeavesAHalfSentRowAloneIfItsDraftIsInTheSession(t *testing.T) {
	var strict atomic.Bool
	rows := filltest.WizardRows(3)
	rows[0], rows[1] = rows[1], rows[0]
	d, wizard := newWizard(t, filltest.WizardOptions{InSession: true, Reject: rejectThird(&strict)}, rows)
	var why []string
	d.job.OnLearn = func(_ sheet.Row, reason string) { why = append(why, reason) }
	_, results := d.fill("saved saved unknown")
	check.Words(t, results[2]["fovea_reason"], "sent in part", "--settle unsent")

	// The second row was a variant, whose model was shown the first's steps and none of its cells.
	check.Words(t, strings.Join(why, "\n"), "nothing has been learned", "Notes was empty")
	last := d.asked[len(d.asked)-1]
	if check.Words(t, last, `type "{{City}}"`); strings.Contains(last, rows[0]["Name"]) || strings.Contains(last, "Apply") {
		t.Errorf("the model was shown another row, or the page's words:\n%s", last)
	}
	strict.Store(false)
	d.job.Ledger.Retry = true
	d.fill("saved saved unknown")
	if drafts := wizard.Drafts(); len(drafts) != 3 || len(drafts[2].Pages) != 2 {
		t.Errorf("the site has %v", drafts)
	}
}
