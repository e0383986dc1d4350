package fill_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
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

func TestUnknownRowsAreSettledByALookupOrByWordAndSentOnce(t *testing.T) {
	const lookup = "Search the customers for the email."
	plain, search := filltest.Plain(), filltest.Script(
		turn{action.Type{Point: &action.Point{X: 60, Y: 20}, Text: "{{Email}}", Enter: true}}, turn{modeltest.Click(30, 75)}, turn{action.Done{Success: true}})
	var isDown atomic.Bool
	isDown.Store(true)
	d := newFixture(t, filltest.Options{Extra: `<script>document.forms[0].action = '/unsteady'</script>`}, func(request modeltest.Request) modeltest.Reply {
		if strings.Contains(request.Text(), lookup) {
			return search(request)
		}
		return plain(request)
	})
	// While the site is down, it keeps every customer but the third, and answers none but the first.
	d.site.Mux.HandleFunc("POST /unsteady", func(w http.ResponseWriter, r *http.Request) {
		name := r.FormValue("Name")
		if r.URL.Path = "/customers"; !isDown.Load() || name == "Customer 1" {
			d.site.Mux.ServeHTTP(w, r)
			return
		} else if name != "Customer 3" {
			d.site.Mux.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	d.site.Mux.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Error("the lookup wrote to the site")
		}
		fmt.Fprint(w, `<!doctype html><script>if (!location.search) fetch('/list', {method: 'POST'})</script><form role=search style="height: 30px"><input name=q aria-label=Search></form>
			<table><tr><th>Email<th>Name`)
		hits := 0
		for _, saved := range d.site.Saved() {
			if email := html.EscapeString(saved.Get("Email")); strings.Contains(email, r.FormValue("q")) {
				fmt.Fprintf(w, `<tr><td><a href="/record?email=%s">%[1]s</a><td>%s`, email, html.EscapeString(saved.Get("Name")))
				hits++
			}
		}
		fmt.Fprintf(w, "</table><p>%d results", hits)
	})
	d.site.Mux.HandleFunc("/record", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><h1>%s</h1>", html.EscapeString(r.FormValue("email")))
	})
	rows := filltest.Rows(5)
	d.load(rows)
	d.fill("saved unknown unknown unknown unknown")
	isDown.Store(false)
	settle := func(selected string, how fill.Settlement, statuses string) (fill.Result, []filltest.Row) {
		t.Helper()
		job := d.job
		job.Ledger.Rows, _ = fill.ParseRange(selected)
		result, err := fill.Settle(t.Context(), job, how)
		check.Must(t, err)
		return result, d.results(result, statuses)
	}

	if result, _ := settle("1", fill.Settlement{Word: fill.WasUnsent}, "saved unknown unknown unknown unknown"); result.Status != history.Failed {
		t.Errorf("settling a saved row ended as %s", result.Status)
	}
	settle("5", fill.Settlement{Word: fill.WasSaved}, "saved unknown unknown unknown saved")
	result, results := settle("", fill.Settlement{Lookup: lookup, URL: d.site.URL + "/list"}, "saved saved pending saved saved")
	wantCalls(t, result, 3)
	check.Words(t, results[2]["fovea_reason"], "a lookup found no record")
	d.wantPosts(4)
	d.fill("saved saved saved saved saved")
	d.fill("saved saved saved saved saved")
	d.wantSaved(rows...)
}
