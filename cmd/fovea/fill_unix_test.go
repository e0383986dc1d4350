//go:build unix

package main

import (
	"net/http"
	"net/url"
	"os"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

func TestAFillThatIsKilledJustAfterASubmitResumesAndFlagsThatRow(t *testing.T) {
	t.Parallel()
	u, rows := newUser(t), filltest.Rows(3)
	must(t, filltest.WriteCSV(u.path("work/customers.csv"), rows))
	victim := make(chan *os.Process, 1)
	site := filltest.Serve(filltest.Options{OnSave: func(_ http.ResponseWriter, form url.Values) bool {
		if form.Get("Name") == rows[1]["Name"] {
			_ = (<-victim).Kill() // Its exit code shows that this worked.
		}
		return false
	}})
	t.Cleanup(site.Close)
	endpoint := modeltest.Serve(filltest.Plain())
	t.Cleanup(endpoint.Close)
	args := []string{"fill", "customers.csv", "--url", site.URL, "--task", "Add the customer."}

	first := u.command(append(args, "--base-url", endpoint.URL)...)
	typeAtPrompt(t, first, "Send 3 rows? [y/N]", "y\n")
	victim <- first.Process
	first.exits(-1)

	// The same command finds its journal, and needs no model.
	second := u.run(exitTaskFailed, args...)
	wantWords(t, second.stdout.String(), "1 unknown", "2 saved", "results.csv")
	wantWords(t, second.stderr.String(), "--resend unknown")
	saved := site.Saved()
	if len(saved) != len(rows) {
		t.Fatalf("the site saved %d rows", len(saved))
	}
	for i, row := range rows {
		must(t, row.Mismatch(saved[i]))
	}
}
