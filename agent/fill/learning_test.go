package fill_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/testdata/check"
)

func named(names ...string) []filltest.Row {
	var rows []filltest.Row
	for _, name := range names {
		rows = append(rows, filltest.Row{"Name": name})
	}
	return rows
}

func typed(field int, text string) action.Type {
	return action.Type{Point: new(filltest.Field(field)), Text: text, Replace: true}
}

func TestAModelThatWritesValuesOutAndRepeatsItsTurnSendsEachRowOnce(t *testing.T) {
	// The answer is an empty form, at the address that the last one was posted to.
	d := newFixture(t, filltest.Options{OnSave: func(w http.ResponseWriter, _ values) bool {
		_, _ = io.WriteString(w, `<!doctype html><form method=post enctype=multipart/form-data>
			<input name=Name aria-label=Name style="position: absolute; left: 150px; top: 24px">
			<button style="position: absolute; left: 80px; top: 424px">Save</button></form><p class=success style="margin: 99px">Added.`)
		return true
	}}, func(request modeltest.Request) modeltest.Reply {
		if filltest.Turn(request) == 0 {
			return modeltest.Reply{Text: `{"observed":"It says Added.","holds":true,"evidence":[]}`}
		}
		if filltest.Turn(request) == 2 {
			return modeltest.Decide(action.Reload{})
		}
		return modeltest.Decide(typed(0, "Ann"), filltest.Save, filltest.Confirmed)
	})
	rows := named("Ann", "Bob")
	d.load(rows)
	result, _ := d.fill("saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 5)
}

func TestNeitherADoubleClickNorASecondOneOnTheEmptiedFormSendsAgain(t *testing.T) {
	twice := unlabelled
	twice.Count = 2
	d := newFixture(t, filltest.Options{Extra: `<p id=said class=success></p><script>onsubmit = async (e) => {
		e.preventDefault();
		await fetch('/customers', {method: 'POST', body: new FormData(e.target)});
		e.target.reset();
		said.textContent = 'Thank you.' }</script>`,
	}, filltest.Script(turn{typed(0, "{{Name}}"), twice}, turn{filltest.Save}, turn{filltest.Confirmed}))
	d.load(named("Ann", "Bob"))
	d.fill("saved saved")
	d.wantPosts(2)
}

func TestAListOfAllRecordsConfirmsOnlyARowThatItShows(t *testing.T) {
	var d *fixture
	d = newFixture(t, filltest.Options{
		Extra: `<a href="#" id=banner style="position: fixed; inset: 0" onclick="sessionStorage.seen = 1; this.remove()">Accept cookies</a>
			<script>if (sessionStorage.seen) banner.remove()</script>`,
		OnSave: func(w http.ResponseWriter, _ values) bool {
			_, _ = io.WriteString(w, "<!doctype html><h1>Customers</h1><table>")
			for _, saved := range d.site.Saved() {
				if name := saved.Get("Name"); name != "Lost" {
					_, _ = fmt.Fprintf(w, "<tr><td>%s<td>active", name)
				}
			}
			return true
		},
	}, filltest.Script(turn{modeltest.Click(700, 300)}, turn{typed(0, "{{Name}}"), filltest.Save}, turn{action.Done{Success: true}}))
	d.load(named("Ann", "Bob", "Lost"))
	result, _ := d.fill("saved saved unknown")
	wantCalls(t, result, 5)
}

func TestTheModelIsToldWhyAReplayDidNotFitAndNotAskedAgainAfterTheSameRefusal(t *testing.T) {
	enter := turn{typed(0, "{{Name}}"), action.Select{Point: filltest.Field(7), Option: "{{Company}}"}, filltest.Save}
	d := newFixture(t, filltest.Options{}, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), `"Bob"`) {
			return modeltest.Decide(enter...)
		}
		return filltest.Script(enter, turn{filltest.Confirmed})(request)
	})
	rows := named("Ann", "Bob")
	rows[0]["Company"], rows[1]["Company"] = "Globex", "Ini"
	d.load(rows)
	result, _ := d.fill("saved failed")
	wantCalls(t, result, 4)
	check.Words(t, d.asked[2], `"Initech"`)
}

func TestARowThatAPersonTookOverIsNotLearnedSoTheNextNeedsAModel(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(turn{typed(0, "{{Name}}"), filltest.Save}, turn{filltest.Confirmed}))
	holds := 0
	d.job.Config.Hold = func(context.Context) (bool, error) {
		holds++
		return holds == 1, nil
	}
	d.load(named("Ann"))
	d.fill("saved")

	d.load(named("Ann", "Bob"))
	d.job.Config.Frozen = true
	result, err := fill.Run(t.Context(), d.job)
	if !errors.Is(err, engine.ErrInput) || !errors.Is(err, engine.ErrNoModel) {
		t.Errorf("got %v, want an input error for the missing model", err)
	}
	d.results(result, "saved pending")
}

func TestASuccessWithoutASubmitIsUnknownIfThePageAnswered(t *testing.T) {
	d := newFixture(t, filltest.Options{Extra: `<p id=said></p><script>onsubmit = (e) => {
		e.preventDefault();
		if (e.target.Name.value == 'Ann') said.textContent = 'Thank you.' }</script>`,
	}, filltest.Script(turn{typed(0, "{{Name}}"), unlabelled}, turn{filltest.Confirmed}))
	d.load(named("Ann", "Bob"))
	d.fill("unknown failed")
}

func TestAFormWithoutLabelsThatSendsByGETIsReplayed(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Script(turn{typed(0, "{{Name}}"), typed(1, "{{Email}}"), unlabelled}, turn{filltest.Confirmed}))
	got := make(chan string, 10)
	d.site.Mux.HandleFunc("/bare", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			got <- r.FormValue("a") + " " + r.FormValue("b")
			_, _ = io.WriteString(w, "<!doctype html><p>Thank you.")
			return
		}
		_, _ = io.WriteString(w, `<!doctype html><style>form * { position: absolute; left: 80px }</style>
			<form><input name=a style="top: 24px"><input name=b style="top: 64px"><button style="top: 424px">Save</button></form>`)
	})
	d.job.Config.URL += "/bare"
	d.load([]filltest.Row{{"Name": "Annabel Lee", "Email": "annabel@example.com"}, {"Name": "Bob", "Email": "b@example.com"}})
	result, _ := d.fill("saved saved")
	wantCalls(t, result, 2)
	if len(got) != 2 || <-got != "Annabel Lee annabel@example.com" || <-got != "Bob b@example.com" {
		t.Error("each row is to arrive once, and exact")
	}
}

func TestAChoiceThatTheListLacksCostsTheModelOnce(t *testing.T) {
	plain, givesUp := filltest.Plain(), filltest.Script()
	d := newFixture(t, filltest.Options{}, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), "Hooli") {
			return givesUp(request)
		}
		return plain(request)
	})
	rows := filltest.Rows(3)
	rows[1]["Company"], rows[2]["Company"] = "Hooli", "Hooli"
	d.load(rows)
	if result, _ := d.fill("saved failed failed"); result.ModelRows != 2 {
		t.Errorf("the model did %d rows, want 2", result.ModelRows)
	}
	d.wantSaved(rows[0])
}
