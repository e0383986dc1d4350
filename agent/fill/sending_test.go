package fill_test

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

type values = url.Values

func rejectBadEmail(form values) string {
	if !strings.Contains(form.Get("Email"), "@") {
		return "The customer “" + form.Get("Name") + "” has no valid email."
	}
	return ""
}

// unlabelled presses Save as a model does that forgets the label.
var unlabelled = modeltest.Click(filltest.Save.X, filltest.Save.Y)

func TestARejectedRowKeepsTheSitesReasonAndTheRunGoesOn(t *testing.T) {
	var strict atomic.Bool
	strict.Store(true)
	d := newFixture(t, filltest.Options{Reject: func(form values) string {
		return map[bool]string{true: rejectBadEmail(form)}[strict.Load()]
	}}, filltest.Plain())
	rows := filltest.Rows(5)
	rows[0]["Email"], rows[2]["Email"], rows[3]["Name"] = "none", "neither", ""
	d.load(rows)
	// The model calls the first a success, and the browser itself stops the fourth.
	result, results := d.fill("rejected saved rejected rejected saved")
	d.wantSaved(rows[1], rows[4])
	check.Words(t, results[2]["fovea_reason"], "“Customer 3” has no valid email")
	check.Words(t, results[3]["fovea_reason"], "Name")
	if wantCalls(t, result, 8); result.Status != history.Failed {
		t.Errorf("the run ended as %s", result.Status)
	}

	strict.Store(false)
	d.fill("rejected saved rejected rejected saved")
	d.job.Ledger.Retry = true
	d.fill("saved saved saved rejected saved")
	d.wantSaved(rows[0], rows[1], rows[2], rows[4])
}

func TestASiteThatConfirmsInRedIsBelievedOnlyWithItsRequest(t *testing.T) {
	plain := filltest.Plain()
	d := newFixture(t, filltest.Options{Extra: `<p id=said class=error></p><script>onsubmit = async (e) => {
		e.preventDefault();
		if (e.target.City.value) await fetch('/customers', {method: 'POST', body: new FormData(e.target)});
		said.textContent = 'Thank you.' }</script>`,
	}, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), "confirms that it has saved") {
			return modeltest.Reply{Text: `{"observed":"It says thanks.","holds":true,"evidence":[]}`}
		}
		return plain(request)
	})
	rows := filltest.Rows(3)
	d.load(rows)
	result, _ := d.fill("saved saved rejected")
	d.wantSaved(rows[:2]...)
	wantCalls(t, result, 5)
}

func TestTheModelCanNeitherAlterARejectedRowNorSendOneTwice(t *testing.T) {
	mend := action.Type{Point: new(filltest.Field(1)), Text: "made@up.example", Replace: true}
	again := turn{action.Goto{URL: "/"}}
	d := newFixture(t, filltest.Options{Reject: rejectBadEmail}, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), `"none"`) {
			return filltest.Script(filltest.Bind(), turn{unlabelled}, turn{mend, unlabelled}, turn{unlabelled})(request)
		}
		return filltest.Script(filltest.Bind(), turn{unlabelled}, again, filltest.Bind(), turn{filltest.Confirmed})(request)
	})
	again[0] = action.Goto{URL: d.site.URL}
	rows := filltest.Rows(2)
	rows[0]["Email"] = "none"
	d.load(rows)
	d.fill("rejected saved")
	d.wantSaved(rows[1])
	d.wantPosts(2)
	check.Words(t, strings.Join(d.asked, "\n"), "is not entered twice")
}

func TestARowWithoutTheSignOfSuccessIsUnknownAndNotResent(t *testing.T) {
	d := newFixture(t, filltest.Options{OnSave: func(w http.ResponseWriter, form values) bool {
		switch name := form.Get("Name"); name {
		case "Customer 2":
			http.Error(w, "The customer “Customer 2” was added as C-2.", http.StatusInternalServerError)
		case "Customer 3":
			_, _ = io.WriteString(w, "<p>The customer “Customer 3” was not added as C-3.")
		default:
			return false
		}
		return true
	}}, filltest.Plain())
	rows := filltest.Rows(4)
	d.load(rows)
	d.fill("saved unknown unknown saved")
	d.job.Ledger.Retry = true
	d.fill("saved unknown unknown saved")
	d.wantSaved(rows...)
}

func TestTheJournalKnowsOfEachSubmitBeforeTheSiteDoes(t *testing.T) {
	var d *fixture
	var sends atomic.Int32
	d = newFixture(t, filltest.Options{OnSave: func(http.ResponseWriter, values) bool {
		journal, err := os.ReadFile(filepath.Join(d.job.Config.Out, "journal.jsonl"))
		if n := int(sends.Add(1)); err != nil || strings.Count(string(journal), `"unknown"`) < n {
			t.Errorf("submit %d came before its entry (%v)", n, err)
		}
		return false
	}}, filltest.Script(filltest.Bind(), turn{unlabelled}, turn{filltest.Confirmed}))
	rows := filltest.Rows(6)
	d.load(rows)
	d.job.Workers = 2
	result, _ := d.fill("saved saved saved saved saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 3)
}

func TestFiveUnsavedRowsInARowStopTheRun(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(turn{action.Done{Answer: "there is no such form"}}))
	d.load(named("A", "B", "C", "D", "E", "F"))
	if result, _ := d.fill("failed failed failed failed failed pending"); result.Status != history.Stopped {
		t.Errorf("the run ended as %s", result.Status)
	}
}

func TestNothingIsSentInADryRunOrWithoutAYes(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(filltest.Bind(), turn{unlabelled}, turn{filltest.Confirmed}))
	rows := filltest.Rows(3)
	rows[2]["Code"] = "123456789"
	d.load(rows, "Remark")
	d.job.Ledger.DryRun = true
	result, _ := d.fill("pending pending failed")
	wantCalls(t, result, 3)

	var plans []fill.Plan
	d.job.Ledger.DryRun = false
	d.answerWith(func(modeltest.Request) modeltest.Reply { return modeltest.Decide(unlabelled) })
	d.job.Confirm = func(_ context.Context, plan fill.Plan) (bool, error) {
		plans = append(plans, plan)
		return false, nil
	}
	result, _ = d.fill("pending pending pending")
	d.wantPosts(0)
	if len(plans) != 1 || plans[0].Mapping[1] != (fill.Binding{Field: "Email", Value: "{{Email}}", Holds: rows[0]["Email"], Source: "column Email"}) ||
		plans[0].Submit.Action != `Click "Save".` || !slices.Equal(plans[0].Unused, []string{"Remark"}) || result.Status != history.Stopped {
		t.Errorf("the run ended as %s, after the plans %+v", result.Status, plans)
	}
}

func TestALoginIsLearnedOnceAndRepeatedWhenItExpires(t *testing.T) {
	logIn := turn{
		action.Type{Point: new(filltest.Field(0)), Text: "clerk"},
		action.Type{Point: new(filltest.Field(1)), Text: "{{PASSWORD}}", Enter: true, Effect: action.Submit},
	}
	// Each row takes two requests, so logins end now at a form and now at its submit.
	d := newFixture(t, filltest.Options{LoginLasts: 5}, filltest.Script(logIn, filltest.Bind(), turn{filltest.Save}, turn{filltest.Confirmed}))
	d.givePassword()
	rows := filltest.Rows(5)
	d.load(rows)
	result, _ := d.fill("saved saved saved saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 4)
	if _, logins := d.site.Counts(); logins != 3 {
		t.Errorf("there were %d logins, want 3", logins)
	}
	if learned, err := os.ReadFile(filepath.Join(result.RunDir, "learned.json")); err != nil || strings.Contains(string(learned), filltest.Password) {
		t.Errorf("learned.json is missing (%v), or holds the password", err)
	}
}

func TestARelatedRecordsPopupIsASecondSubmitOfTheRow(t *testing.T) {
	popup := turn{
		action.Type{Point: &action.Point{X: 60, Y: 20}, Text: "{{Branch}}", Enter: true, Effect: action.Submit},
	}
	d := newFixture(t, filltest.Options{
		Extra: `<button type="button" style="--row: 11" onclick="open('/branch', '', 'width=400,height=300')">New branch</button>`,
	}, filltest.Script(filltest.Bind(), turn{modeltest.Click(100, filltest.Field(11).Y)}, popup, turn{filltest.Save}, turn{filltest.Confirmed}))
	branches := make(chan string, 10)
	d.site.Mux.HandleFunc("/branch", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			branches <- r.FormValue("branch")
			_, _ = io.WriteString(w, "<script>close()</script>")
			return
		}
		_, _ = io.WriteString(w, `<!doctype html><form method="post"><input name="branch" aria-label="Branch"></form>`)
	})
	rows := filltest.Rows(2)
	rows[0]["Branch"], rows[1]["Branch"] = "North", "South"
	d.load(rows, "Branch")
	result, _ := d.fill("saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 5)
	if len(branches) != 2 || <-branches != "North" || <-branches != "South" {
		t.Error("each branch is to be sent once")
	}
}

func TestALoginThatIsRefusedStopsTheRun(t *testing.T) {
	logIn := turn{action.Type{Point: new(filltest.Field(1)), Text: "{{PASSWORD}}!", Enter: true, Effect: action.Submit}}
	d := newFixture(t, filltest.Options{LoginLasts: 5}, filltest.Script(logIn))
	d.givePassword()
	d.load(filltest.Rows(3))
	result, _ := d.fill("pending pending pending")
	wantCalls(t, result, 2)
	check.Words(t, result.Reason, "did not take the login", "Wrong password.")
}
