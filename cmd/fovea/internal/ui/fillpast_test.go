package ui

import (
	"os"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/history"
)

func TestAPastFillIsListedAndOpenedWithoutItsFile(t *testing.T) {
	l := start(t, Options{})
	read, err := sheet.Read(l.write("list.csv", "Name\nAnn\nBob\n"), sheet.Options{})
	must(t, err)
	job := fill.Job{Sheet: read, Task: "Add", Ledger: fill.Options{StateDir: l.server.options.StateDir}}
	job.Config.URL = l.origin
	result, err := fill.Settle(t.Context(), job, fill.Settlement{Word: fill.WasSaved}) // It writes results, and needs no browser.
	must(t, err)
	must(t, os.Remove(read.Path))
	must(t, os.Remove(result.Report)) // As after a kill.

	fills := l.server.pastFills()
	if len(fills) != 1 || fills[0].Task != "list.csv: Add" || fills[0].Answer != "2 pending" || fills[0].Status != history.Running || fills[0].Folder != result.RunDir {
		t.Fatalf("the fills are %+v", fills)
	}
	l.wantRefused(post(l, "sheet/open", runName{result.RunDir}), "no such fill")
	get[nothing](l, "sheet/open", runName{fills[0].Name})
	now, changed := l.server.stateStore.peek()
	for ; now.Working; now, changed = l.server.stateStore.peek() {
		<-changed
	}
	if page := get[rowsPage](l, "sheet/rows", rowsRequest{Job: now.Job}); page.Waiting != 2 || page.IsClosed || len(now.Links) != 2 {
		t.Errorf("the rows are %+v, and the links %+v", page, now.Links)
	}
	if status := l.server.pastFills()[0].Status; status != history.Stopped {
		t.Errorf("once it has results, it is %s", status)
	}
}
