package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/history"
)

// fillSetup is a sheet, its form, and the folder that a fill resumes from.
type fillSetup struct {
	dir  string
	rows []filltest.Row
	site *filltest.Site
}

// newFillSetup calls onSave, if set, while the site holds back its answer to a row that it has saved.
func newFillSetup(rows int, onSave func()) (*fillSetup, error) {
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return nil, err
	}
	o := &fillSetup{dir: dir, rows: filltest.Rows(rows)}
	o.site = filltest.Serve(filltest.Options{OnSave: func(http.ResponseWriter, url.Values) bool {
		if onSave != nil {
			onSave()
		}
		return false
	}})
	return o, filltest.WriteCSV(o.path("customers.csv"), o.rows)
}

func (o *fillSetup) path(name string) string { return filepath.Join(o.dir, name) }

func (o *fillSetup) close() {
	o.site.Close()
	_ = os.RemoveAll(o.dir)
}

func (b *bench) beginFill(ctx context.Context, o *fillSetup, out string, flags ...string) (*session, error) {
	model := filltest.Plain()
	return b.launch(ctx, func(_ int, request modeltest.Request) modeltest.Reply { return model(request) }, func(*session) []string {
		return append([]string{"fill", o.path("customers.csv"), "--url", o.site.URL, "--task", "Add the customer.", "--out", o.path(out)}, flags...)
	})
}

// audit is what the site has of each row, against what results.csv says.
type audit struct {
	saved, unknownArrived, unknownLost int
}

// audit fails for a row that arrived twice or changed, and for a status that the site belies.
func (o *fillSetup) audit(out string) (audit, error) {
	var found audit
	arrived := map[string][]url.Values{}
	for _, form := range o.site.Saved() {
		arrived[form.Get("Name")] = append(arrived[form.Get("Name")], form)
	}
	file, err := os.Open(filepath.Join(o.path(out), "results.csv"))
	if err != nil {
		return found, err
	}
	defer file.Close()
	results, err := csv.NewReader(file).ReadAll()
	if err != nil || len(results) != len(o.rows)+1 {
		return found, errors.Join(err, fmt.Errorf("results.csv has %d lines for %d rows", len(results), len(o.rows)))
	}
	column := slices.Index(results[0], "fovea_status")
	for i, row := range o.rows {
		forms, status := arrived[row["Name"]], fill.Status(results[i+1][column])
		switch {
		case results[i+1][0] != row["Name"]:
			return found, fmt.Errorf("line %d of results.csv is not %s", i+2, row["Name"])
		case len(forms) == 1 && row.Mismatch(forms[0]) != nil:
			return found, row.Mismatch(forms[0])
		case len(forms) == 1 && status == fill.Saved:
			found.saved++
		case len(forms) == 1 && status == fill.Unknown:
			found.unknownArrived++
		case len(forms) == 0 && status == fill.Unknown:
			found.unknownLost++
		default:
			return found, fmt.Errorf("%s arrived %d times, and is %s: %s", row["Name"], len(forms), status, results[i+1][column+1])
		}
	}
	return found, nil
}

func (b *bench) fill(ctx context.Context) error {
	const parts = 4
	var fovea atomic.Pointer[session]
	var mu sync.Mutex
	var times []time.Time
	var memory []int
	o, err := newFillSetup(parts*b.times(250), func() {
		mu.Lock()
		defer mu.Unlock()
		times, memory = append(times, time.Now()), append(memory, memoryOf(fovea.Load().command.Process.Pid, "VmRSS"))
	})
	if err != nil {
		return err
	}
	defer o.close()
	s, err := b.beginFill(ctx, o, "out")
	if err != nil {
		return err
	}
	defer s.close()
	fovea.Store(s)
	result := s.wait()
	found, err := o.audit("out")
	if err != nil || result.Status != history.Success {
		return errors.Join(err, fmt.Errorf("the run ended %s: %s", result.Status, result.Reason))
	}
	header("Rows", "Rows a second", "Memory")
	for from, size := 0, len(o.rows)/parts; from < len(o.rows); from += size {
		row(fmt.Sprintf("%d to %d", from+1, from+size), fmt.Sprintf("%.2f", float64(size-1)/times[from+size-1].Sub(times[from]).Seconds()),
			megabytes(median(memory[from:from+size])))
	}
	opened, err := timeReport(ctx, o.path("out"))
	fmt.Printf("\n%d rows arrived once and exact in %.0f s, with %d model calls. The report opened in %s.\n",
		found.saved, result.Seconds, result.ModelCalls, millis(opened))
	return err
}

func (b *bench) kills(ctx context.Context) error {
	kills, k := b.times(100), newKiller()
	o, err := newFillSetup(3*kills, k.noteWrite)
	if err != nil {
		return err
	}
	defer o.close()
	if err := k.killAndResume(kills, func() (*session, error) { return b.beginFill(ctx, o, "out") }); err != nil {
		return err
	}
	found, err := o.audit("out")
	if err != nil {
		return err
	}
	header("Kills", "Rows", "Saved, once and exact", "Unknown, and arrived", "Unknown, and did not")
	row(strconv.Itoa(kills), strconv.Itoa(len(o.rows)), strconv.Itoa(found.saved), strconv.Itoa(found.unknownArrived), strconv.Itoa(found.unknownLost))
	return nil
}
