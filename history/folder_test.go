package history

import (
	"encoding/json"
	"errors"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/history/disk"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var started = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

func create(t *testing.T, dir string) *Folder {
	t.Helper()
	folder, err := Create(dir, Run{Task: "a task", Started: started})
	check(t, err)
	t.Cleanup(func() { _ = folder.steps.Close() })
	return folder
}

func open(t *testing.T, dir string) *Record {
	t.Helper()
	record, err := Open(dir)
	check(t, err)
	return record
}

func TestFinishedRunReadsBackAsWritten(t *testing.T) {
	folder := create(t, filepath.Join(t.TempDir(), "new", "run"))
	step := Step{Number: 1, Started: started, Rationale: strings.Repeat("long\n", 50_000), Acts: []Act{{
		Action: json.RawMessage(`{"type":"drag"}`), Outcome: Refused, Error: "moved",
		Path: []image.Point{{1, 2}, {3, 4}}, Boxes: []image.Rectangle{image.Rect(5, 6, 70, 80)},
	}}}
	result := Result{
		Status: Success, Answer: "42", Data: json.RawMessage("7"), Steps: 1,
		Collected: Strings{"a"}, Downloads: Strings{}, RunDir: folder.Dir(),
	}
	check(t, folder.Append(step))
	check(t, folder.Finish(result))

	record := open(t, folder.Dir())
	if want := (Run{Format: 1, Task: "a task", Started: started, Result: result}); !reflect.DeepEqual(record.Run, want) {
		t.Errorf("got  %+v\nwant %+v", record.Run, want)
	}
	if !reflect.DeepEqual(record.Last, step) {
		t.Errorf("the step changed; its actions are %+v", record.Last.Acts)
	}
}

func TestKilledRunIsStoppedWithTheTotalsOfItsWholeSteps(t *testing.T) {
	folder := create(t, t.TempDir())
	for n, text := range []string{"a", "b"} {
		check(t, folder.Append(Step{
			Number: n + 1, Started: started.Add(time.Duration(n) * time.Second), ModelMillis: 400, ActionMillis: 100,
			ModelCalls: 2, Usage: Usage{InputTokens: 10}, Collected: []Item{{Text: text}},
		}))
	}
	_, err := folder.steps.WriteAt([]byte(`{"step":3,"ratio`), folder.size)
	check(t, err)
	download := filepath.Join(folder.DownloadDir(), "whole.pdf")
	check(t, os.WriteFile(download, nil, 0o600))
	check(t, os.WriteFile(filepath.Join(folder.DownloadDir(), "half.crdownload"), nil, 0o600))

	got := open(t, folder.Dir()).Result
	want := Result{
		Status: Stopped, Reason: got.Reason, Collected: Strings{"a", "b"}, Downloads: Strings{download},
		Steps: 2, ModelCalls: 4, Usage: Usage{InputTokens: 20}, Seconds: 1.5, RunDir: folder.Dir(),
	}
	if !reflect.DeepEqual(got, want) || !strings.Contains(got.Reason, "never finished") {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestRunsThatShareADirEachGetAFolder(t *testing.T) {
	dir := t.TempDir()
	dirs := make([]string, 8)
	var runs sync.WaitGroup
	for i := range dirs {
		runs.Go(func() {
			folder, err := Create(dir, Run{})
			if err == nil {
				dirs[i] = folder.Dir()
				err = folder.Finish(Result{Status: Success, Steps: i})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	for i, d := range dirs {
		if open(t, d).Steps != i || d != dir && filepath.Dir(d) != dir {
			t.Errorf("run %d was overwritten, or strayed to %s", i, d)
		}
	}
	if !slices.Contains(dirs, dir) {
		t.Error("no run took the folder itself")
	}
}

func TestAReportOfTheUsersIsNotInTheWay(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "report.html"), nil, 0o600))
	if got := create(t, dir).Dir(); filepath.Dir(got) != dir {
		t.Errorf("the run went to %s, want a folder inside %s", got, dir)
	}
}

func TestIdenticalFramesAreStoredOnce(t *testing.T) {
	folder := create(t, t.TempDir())
	for _, frame := range []string{"one", "two", "one"} {
		path, err := folder.SaveFrame([]byte(frame))
		check(t, err)
		if got, err := fs.ReadFile(os.DirFS(folder.Dir()), path); string(got) != frame {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, frame)
		}
	}
	if files, err := os.ReadDir(filepath.Join(folder.Dir(), "frames")); len(files) != 2 {
		t.Errorf("got frames %v (%v), want two", files, err)
	}
}

func TestRunFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	folder := create(t, t.TempDir())
	_, err := folder.SaveFrame([]byte("frame"))
	check(t, err)
	check(t, filepath.Walk(folder.Dir(), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestFullDiskIsNamedAndLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	err := disk.Replace(path, func(io.Writer) error { return &fs.PathError{Op: "write", Path: path, Err: syscall.ENOSPC} })
	if !errors.Is(err, disk.ErrFull) {
		t.Errorf("got %v", err)
	}
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); string(content) != "old" || len(files) != 1 {
		t.Errorf("the file holds %q, among %v", content, files)
	}
}

func TestOpenSaysWhyAFolderCannotBeRead(t *testing.T) {
	for _, c := range []struct{ run, steps, want string }{
		{"", "", "not a run folder"},
		{`{"name":"another tool"}`, "", "not written by fovea"},
		{`{"format":2,"task":{}}`, "", "update fovea"},
		{`{"format":1}`, "{}\nnonsense\n{}\n", "line 2"},
	} {
		dir := t.TempDir()
		if c.run != "" {
			check(t, os.WriteFile(filepath.Join(dir, "run.json"), []byte(c.run), 0o600))
			check(t, os.WriteFile(filepath.Join(dir, "steps.jsonl"), []byte(c.steps), 0o600))
		}
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.run, err, c.want)
		}
	}
}

func TestEmptyListsOfAResultAreNotNull(t *testing.T) {
	data, err := json.Marshal(Result{})
	if want := `"collected":[],"downloads":[]`; !strings.Contains(string(data), want) {
		t.Errorf("got %s (%v), want %s", data, err, want)
	}
}

// The fixture is never regenerated: folders like it are on people's disks.
func TestFormat1StillOpens(t *testing.T) {
	record := open(t, filepath.Join("testdata", "format1"))
	if record.Status != Success || record.Answer != "The mug costs $12." || record.Usage.InputTokens != 6400 {
		t.Errorf("got %+v", record.Result)
	}
	if want := []Item{{"Blue mug, $12", "https://shop.example/mug"}}; !slices.Equal(record.Items, want) {
		t.Errorf("got items %v", record.Items)
	}
	var points []image.Point
	var boxes []image.Rectangle
	for step, err := range record.AllSteps() {
		check(t, err)
		for _, act := range step.Acts {
			points, boxes = append(points, act.Path...), append(boxes, act.Boxes...)
		}
	}
	if !slices.Equal(points, []image.Point{{20, 10}}) || !slices.Equal(boxes, []image.Rectangle{image.Rect(4, 6, 34, 18)}) {
		t.Errorf("got points %v and boxes %v", points, boxes)
	}
}
