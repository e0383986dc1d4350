package fill_test

import (
	"encoding/csv"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

type turn = []action.Action

// fixture has a form, a scripted model and a folder to resume from.
type fixture struct {
	t    *testing.T
	site *filltest.Site
	job  fill.Job
	// register stands in for site where rows update records.
	register *sitetest.Site

	mu    sync.Mutex
	asked []string
}

func newFixture(t *testing.T, options filltest.Options, script func(modeltest.Request) modeltest.Reply) *fixture {
	t.Parallel()
	d := &fixture{t: t, site: filltest.Serve(options)}
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		d.mu.Lock()
		d.asked = append(d.asked, request.Text())
		d.mu.Unlock()
		return script(request)
	})
	t.Cleanup(endpoint.Close)
	t.Cleanup(d.site.Close)
	d.job = fill.Job{Task: "Add the customer.", Ledger: fill.Options{StateDir: t.TempDir()}, Config: engine.Config{
		URL: d.site.URL, Out: filepath.Join(t.TempDir(), "out"), Model: model.Config{BaseURL: endpoint.URL},
		Browser: browsertest.Options(),
	}}
	d.job.SetPatience(100 * time.Millisecond)
	return d
}

func (d *fixture) givePassword() {
	secret, err := guard.ParseSecret("PASSWORD", func(string) (string, bool) { return filltest.Password, true })
	if err != nil {
		d.t.Fatal(err)
	}
	d.job.Config.Secrets = []guard.Secret{secret}
}

// load makes the rows the job's sheet.
func (d *fixture) load(rows []filltest.Row, more ...string) {
	d.t.Helper()
	path := filepath.Join(d.t.TempDir(), "customers.csv")
	err := filltest.WriteCSV(path, rows, more...)
	if err == nil {
		d.job.Sheet, err = sheet.Read(path, sheet.Options{})
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

// fill runs the job, whose rows must end with these statuses. It returns the lines of results.csv.
func (d *fixture) fill(statuses string) (fill.Result, []filltest.Row) {
	d.t.Helper()
	result, err := fill.Run(d.t.Context(), d.job)
	if err != nil {
		d.t.Fatal(err)
	}
	return result, d.results(result, statuses)
}

func (d *fixture) results(result fill.Result, statuses string) []filltest.Row {
	d.t.Helper()
	text, err := os.ReadFile(result.Results)
	if err != nil {
		d.t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(text), "\ufeff"))).ReadAll()
	if err != nil {
		d.t.Fatal(err)
	}
	var rows []filltest.Row
	var got []string
	for _, record := range records[1:] {
		row := filltest.Row{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows, got = append(rows, row), append(got, row["fovea_status"])
	}
	if strings.Join(got, " ") != statuses {
		d.t.Fatalf("the rows are %q, want %s (%s)\n%s\nlast request: %s", got, statuses, result.Reason, text, d.asked[max(len(d.asked)-1, 0):])
	}
	return rows
}

// wantSaved checks that the site has exactly these rows, each once and exact.
func (d *fixture) wantSaved(rows ...filltest.Row) {
	d.t.Helper()
	saved := d.site.Saved()
	if len(saved) != len(rows) {
		d.t.Fatalf("the site saved %d rows, want %d: %v", len(saved), len(rows), saved)
	}
	for _, row := range rows {
		i := slices.IndexFunc(saved, func(got url.Values) bool { return got.Get("Name") == row["Name"] })
		if i < 0 {
			d.t.Errorf("%s was not saved", row["Name"])
		} else if err := row.Mismatch(saved[i]); err != nil {
			d.t.Error(err)
		}
	}
}

func (d *fixture) wantPosts(want int) {
	d.t.Helper()
	if posts, _ := d.site.Counts(); posts != want {
		d.t.Errorf("the form was sent %d times, want %d", posts, want)
	}
}

func wantCalls(t *testing.T, result fill.Result, want int) {
	t.Helper()
	if result.ModelCalls != want {
		t.Errorf("the model was called %d times, want %d", result.ModelCalls, want)
	}
}
