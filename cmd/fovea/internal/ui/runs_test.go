package ui

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (l *launch) writeRun(name, task string) string {
	return filepath.Dir(l.write(name+"/run.json", fmt.Sprintf(`{"format":1,"task":%q,"status":"success"}`, task)))
}

func TestRunsComeNewestFirstInPagesAndCanBeSearched(t *testing.T) {
	l := start(t, Options{})
	for n := range runsPerPage + 2 {
		l.writeRun(fmt.Sprintf("runs/%03d", n), fmt.Sprintf("Task %03d", n))
	}
	l.write("runs/999/run.json", "damaged")
	first := get[runsPage](l, "runs", runsRequest{})
	rest := get[runsPage](l, "runs", runsRequest{Before: first.Next})
	if first.Runs[0].Task != "Task 041" || len(rest.Runs) != 2 || rest.Next != "" {
		t.Errorf("the pages are %+v and %+v", first, rest)
	}
	if found := get[runsPage](l, "runs", runsRequest{Search: "task 000"}); len(found.Runs) != 1 {
		t.Errorf("the search found %+v", found)
	}
}

func TestOnlyARunInTheRunsFolderIsDeleted(t *testing.T) {
	l := start(t, Options{})
	run, outside, other := l.writeRun("runs/a", "inside"), l.writeRun("outside", "outside"), l.write("runs/notes/mine.txt", "")
	l.writeRun("runs", "the folder itself")
	l.writeRun(".", "its parent")
	if err := os.Symlink(outside, filepath.Join(l.server.runsDir, "link")); err == nil {
		must(t, os.Symlink(outside, filepath.Join(run, "link")))
	}
	for _, name := range []string{"", ".", "..", "../outside", outside, "a/..", "a/link", "link", "notes"} {
		l.wantRefused(post(l, "runs/delete", runName{name}), "run")
	}
	get[nothing](l, "runs/delete", runName{"a"})
	for path, kept := range map[string]bool{run: false, filepath.Join(outside, "run.json"): true, other: true} {
		if _, err := os.Stat(path); (err == nil) != kept {
			t.Errorf("%s: %v, want kept = %v", path, err, kept)
		}
	}
}

func TestARunsFilesRunNoScriptAndLeadNowhereElse(t *testing.T) {
	l := start(t, Options{})
	run, private := l.writeRun("runs/a", "task"), l.write("private.jpg", "private")
	for name, kind := range map[string]string{
		"report.html": "text/html", "frames/1.jpg": "image/jpeg", "downloads/report.html": "application/octet-stream", "x.svg": "application/octet-stream",
	} {
		l.write("runs/a/"+name, "<script>")
		r := l.fetch(http.MethodGet, l.root+"/runs/a/"+name, nil)
		if r.body != "<script>" || !strings.HasPrefix(r.header.Get("Content-Type"), kind) || r.header.Get("Content-Security-Policy") != filePolicy {
			t.Errorf("%s came as %+v", name, r)
		}
	}
	_ = os.Symlink(private, filepath.Join(run, "link.jpg")) // Windows may not allow one.
	for _, path := range []string{"runs/a/link.jpg", "runs/a/..%2f..%2fprivate.jpg", "runs/%2e%2e/private.jpg", "output/private.jpg", "output/ui.go"} {
		if r := l.fetch(http.MethodGet, l.root+"/"+path, nil); r.status != http.StatusNotFound {
			t.Errorf("%s answered %d: %.50s", path, r.status, r.body)
		}
	}
}
