package main

import (
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestReportRebuildsAndMergesTheShardsOfAFill(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("people.csv", "Name\nAnn\nBob\nCy\nDi\n")
	people, err := sheet.Read(u.path("work/people.csv"), sheet.Options{})
	must(t, err)
	for i, dir := range []string{"a", "b"} {
		tally, err := filltest.SaveAll(u.path("work/"+dir), people, fill.Shard{Index: i + 1, Count: 2})
		must(t, err)
		must(t, os.Remove(tally.Results))
	}
	wantWords(t, u.run(exitSuccess, "report", "a").stdout.String(), "report.html", "results.csv")
	wantWords(t, u.run(exitBadInput, "report", "a", "--out", "all").stderr.String(), "missing is shard 2/2")
	wantWords(t, u.run(exitSuccess, "report", "b", "a", "--out", "all").stderr.String(), "4 saved")
	results, err := os.ReadFile(u.path("work/all/results.csv"))
	if err != nil || strings.Count(string(results), ",saved,") != 4 {
		t.Errorf("got %v and\n%s", err, results)
	}
}
