package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
)

// wizardAudit is what a wizard has of each row, against what results.csv says. The lists have the
// numbers of the unknown rows: those that are complete, those of which the site has no more than the
// journal knows, and those whose last page arrived unanswered.
type wizardAudit struct {
	saved                   int
	complete, lacking, open []string
}

// auditWizard fails for a draft or a page that arrived twice, and for a status that the site belies.
func auditWizard(site *filltest.Wizard, rows []filltest.Row, results string) (found wizardAudit, _ error) {
	drafts := map[string]filltest.Draft{}
	for _, d := range site.Drafts() {
		name := d.Values.Get("Name")
		if _, isTwice := drafts[name]; isTwice || len(slices.Compact(slices.Clone(d.Pages))) < len(d.Pages) {
			return found, fmt.Errorf("something of %s arrived twice: %v", name, d.Pages)
		}
		drafts[name] = d
	}
	table, err := sheet.Read(results, sheet.Options{})
	if err != nil {
		return found, err
	}
	text, err := os.ReadFile(results)
	if err != nil {
		return found, err
	}
	lines := strings.Split(string(text), "\n")[1:]
	for i, row := range rows {
		d, status, number := drafts[row["Name"]], fill.Status(table.Rows[i].Result.Status), strconv.Itoa(i+1)
		taken := map[int]string{1: "taken page 1,", 2: "taken pages 1 to 2,", 3: "taken pages 1 to 3,"}[len(d.Pages)]
		switch isComplete := slices.Contains(d.Pages, "review"); {
		case status != fill.Unknown && (status != fill.Saved || !isComplete):
			return found, fmt.Errorf("the site has the pages %v of: %s", d.Pages, lines[i])
		case isComplete && d.Mismatch(row) != nil:
			return found, d.Mismatch(row)
		case status == fill.Saved:
			found.saved++
		case isComplete:
			found.complete = append(found.complete, number)
		case strings.Contains(lines[i], taken):
			found.lacking = append(found.lacking, number)
		default:
			found.open = append(found.open, number)
		}
	}
	return found, nil
}

// wizard kills a fill of a form that the site keeps page by page. It then settles the unknown rows as
// a person would who has looked at the site, and resumes.
func (b *bench) wizard(ctx context.Context) error {
	kills, k := b.times(100), newKiller()
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	rows, site := filltest.WizardRows(2*kills+1), filltest.ServeWizard(filltest.WizardOptions{OnPage: func(string, url.Values) { k.noteWrite() }})
	defer site.Close()
	path, results := filepath.Join(dir, "applicants.csv"), filepath.Join(dir, "out", "results.csv")
	if err := filltest.WriteCSV(path, rows); err != nil {
		return err
	}
	begin := func(flags ...string) (*session, error) {
		return b.launch(ctx, func(_ int, request modeltest.Request) modeltest.Reply { return filltest.WizardModel(request) }, func(*session) []string {
			return append([]string{"fill", path, "--url", site.Start, "--task", "Apply.", "--out", filepath.Dir(results)}, flags...)
		})
	}
	if err := finish(begin("--rows", "1")); err != nil {
		return err
	}
	if err := k.killAndResume(kills, func() (*session, error) { return begin() }); err != nil {
		return err
	}
	resumed, err := auditWizard(site, rows, results)
	for word, numbers := range map[fill.Word][]string{fill.WasSaved: resumed.complete, fill.WasUnsent: resumed.lacking} {
		if err == nil && len(numbers) > 0 {
			err = finish(begin("--settle", string(word), "--rows", strings.Join(numbers, ",")))
		}
	}
	if err == nil {
		err = finish(begin())
	}
	if err != nil {
		return err
	}
	settled, err := auditWizard(site, rows, results)
	if left := slices.Concat(settled.complete, settled.lacking); err == nil && len(left) > 0 {
		err = fmt.Errorf("rows %v were settled, and are still unknown", left)
	}
	header("Kills", "Rows", "Saved, each page once", "Saved once settled", "A draft to finish by hand")
	row(strconv.Itoa(kills), strconv.Itoa(len(rows)), strconv.Itoa(resumed.saved), strconv.Itoa(settled.saved-resumed.saved), strconv.Itoa(len(settled.open)))
	return err
}
