package fill_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestADryRunGoesPastDraftsAndLetsOnlyReadsThrough(t *testing.T) {
	d := newFixture(t, filltest.Options{Extra: `<script>
		const post = (to, body) => fetch(to, {method: 'POST', body: JSON.stringify(body)});
		post('/api/opened', {});
		document.forms[0].Name.onchange = ({target: {value}}) => {
			post('/api/draft', {value});
			post('/api/mutation', {query: 'mutation { rename }', variables: {value}});
			post('/api/query', {query: 'query { taken }', variables: {value}});
			fetch('/api/get?name=' + value);
		}</script>`}, filltest.Plain())
	arrived := make(chan string, 100)
	d.site.Mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		arrived <- strings.TrimPrefix(r.URL.Path, "/api/")
		_, _ = io.WriteString(w, "{}")
	})
	rows := filltest.Rows(2)
	rows[1]["Code"] = "123456789"
	d.load(rows)
	d.job.Ledger.DryRun = true
	_, results := d.fill("pending failed")
	check.Words(t, results[0]["fovea_reason"], "filled and read back", "POST /api/draft")
	check.Words(t, results[1]["fovea_reason"], "short, to")
	d.wantPosts(0)
	seen := map[string]bool{}
	for len(arrived) > 0 {
		seen[<-arrived] = true
	}
	if len(seen) != 2 || !seen["get"] || !seen["query"] {
		t.Errorf("the site got %v, want the GET and the query", seen)
	}
}

func TestADryRunSaysHowFarItGotInAWizard(t *testing.T) {
	d, wizard := newWizard(t, filltest.WizardOptions{}, filltest.WizardRows(3))
	d.job.Ledger.DryRun = true
	result, results := d.fill("pending pending pending")
	check.Words(t, results[0]["fovea_reason"], "only as far as POST /apply/start", "Not reached: Code, City, Notes")
	check.Words(t, results[1]["fovea_reason"], "Not reached: Code, City")
	if wantCalls(t, result, 2); result.Status != history.Unverified || len(wizard.Drafts()) > 0 {
		t.Errorf("the run ended as %s, and the site has %v", result.Status, wizard.Drafts())
	}
}
