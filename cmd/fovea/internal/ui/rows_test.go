package ui

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestAStepKeepsNoLeaveThatTheOneBeforeWasGiven(t *testing.T) {
	read := &sheet.Sheet{Rows: []sheet.Row{{Number: 1, Line: 4}, {Number: 2, Line: 7}}}
	second, _ := fill.ParseRange("2")
	last := filled{order: fillOrder{sheet: read, isTrial: true, replaces: "folder", settlement: fill.Settlement{Word: fill.WasSaved},
		rows: fill.Options{Key: "SKU", Rows: second, Retry: true, Resend: fill.Resend{Duplicates: true, Edited: true}}}}
	for request, want := range map[nextRequest]fillOrder{
		{Step: "rest"}:          {},
		{Step: "retry"}:         {rows: fill.Options{Retry: true}},
		{Step: "duplicates"}:    {rows: fill.Options{Resend: fill.Resend{Duplicates: true}}},
		{Step: "edits"}:         {rows: fill.Options{Resend: fill.Resend{Edited: true}}},
		{Step: "lost", Line: 7}: {rows: fill.Options{Rows: second}, settlement: fill.Settlement{Word: fill.WasUnsent}},
	} {
		want.sheet, want.rows.Key = read, "SKU"
		if got, err := last.next(request); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%+v gives %+v (%v), want %+v", request, got, err, want)
		}
	}
	for _, request := range []nextRequest{{Step: "apply"}, {Step: "undo"}, {Step: "afresh"}, {Step: "arrived"}, {Step: "anyway"}, {Step: "lost", Line: 2}, {Step: "lookup"}} {
		if got, err := last.next(request); err == nil {
			t.Errorf("%+v gives %+v, want a refusal", request, got)
		}
	}
}

func TestRowsAreListedInPagesAndOnlyForTheJobThatIsShown(t *testing.T) {
	l, text := start(t, Options{}), new(strings.Builder)
	for n := range rowsPerPage + 2 {
		fmt.Fprintf(text, "Ann %d\n", n%(rowsPerPage+1))
	}
	read, err := sheet.Read(l.write("list.csv", "Name\n"+text.String()), sheet.Options{})
	must(t, err)
	job := fill.Job{Sheet: read, Task: "Add", Ledger: fill.Options{StateDir: l.server.options.StateDir}}
	job.Config.URL = l.origin
	result, err := fill.Settle(t.Context(), job, fill.Settlement{Word: fill.WasSaved}) // It writes results, and needs no browser.
	must(t, err)
	l.server.stateStore.update(func(s *state) { s.Job, s.filled = 2, &filled{order: fillOrder{sheet: read}, result: result} })

	if page := get[rowsPage](l, "sheet/rows", rowsRequest{Job: 2}); len(page.Rows) != rowsPerPage || !page.More || page.Waiting != rowsPerPage+1 || page.Duplicates != 1 {
		t.Errorf("the first page is %+v", page)
	}
	if page := get[rowsPage](l, "sheet/rows", rowsRequest{Job: 2, From: rowsPerPage}); len(page.Rows) != 2 || page.More || page.Rows[0].IsHeld || !page.Rows[1].IsHeld {
		t.Errorf("the last page is %+v", page)
	}
	if page := get[rowsPage](l, "sheet/rows", rowsRequest{Job: 2, Status: fill.Saved}); len(page.Rows) > 0 {
		t.Errorf("the saved rows are %+v", page.Rows)
	}
	l.wantRefused(post(l, "sheet/next", nextRequest{Job: 1, Step: "rest"}), "no longer the latest")
}
