package ui

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

const runsPerPage = 40

type runName struct{ Name string }

type runsRequest struct {
	// Search is text that a run's task or start page must hold. Before is the last name of the page before.
	Search, Before string
}

type runsPage struct {
	Runs []pastRun `json:"runs"`
	More bool      `json:"more"`
}

// pastRun has no Status if it is the report of many runs, such as tests.
type pastRun struct {
	Name    string         `json:"name"`
	Kind    kind           `json:"kind"`
	Folder  string         `json:"folder"`
	Task    string         `json:"task"`
	URL     string         `json:"url"`
	Status  history.Status `json:"status"`
	Answer  string         `json:"answer"`
	Started time.Time      `json:"started"`
	Steps   int            `json:"steps"`
	Seconds float64        `json:"seconds"`
	Dollars *float64       `json:"dollars"`
	// InHand is set for the run of the job that has not closed yet.
	InHand bool `json:"inHand"`
}

// listRuns opens only the folders that it needs for one page. Their names sort by their start.
func (s *Server) listRuns(ctx context.Context, r runsRequest) (runsPage, error) {
	entries, err := os.ReadDir(s.runsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return runsPage{}, err
	}
	var page runsPage
	for _, e := range slices.Backward(entries) {
		if !e.IsDir() || r.Before != "" && e.Name() >= r.Before || ctx.Err() != nil {
			continue
		}
		dir := filepath.Join(s.runsDir, e.Name())
		run, isRun := describeRun(dir)
		if !isRun || !strings.Contains(strings.ToLower(run.Task+"\n"+run.URL), strings.ToLower(r.Search)) {
			continue
		}
		if page.More = len(page.Runs) == runsPerPage; page.More {
			break
		}
		run.Task, run.Answer, run.InHand = guard.Line(run.Task, longestCaption), guard.Line(run.Answer, longestCaption), s.isInHand(dir)
		page.Runs = append(page.Runs, run)
	}
	return page, ctx.Err()
}

// readRun reads a run's summary alone. history.Open would read every step.
func readRun(dir string) (run history.Run, err error) {
	data, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if err == nil {
		err = json.Unmarshal(data, &run)
	}
	return run, err
}

func describeRun(dir string) (past pastRun, isRun bool) {
	name := filepath.Base(dir)
	if run, err := readRun(dir); err == nil && run.Format > 0 {
		return pastRun{
			Name: name, Task: run.Task, URL: run.URL, Status: run.Status, Answer: run.Answer, Started: run.Started,
			Steps: run.Steps, Seconds: run.Seconds, Dollars: run.Usage.Dollars,
		}, true
	}
	info, err := os.Stat(filepath.Join(dir, history.ReportFile))
	if err != nil {
		return pastRun{}, false
	}
	past = pastRun{Name: name, Task: "Report of several runs", Started: info.ModTime()}
	if _, err := os.Stat(filepath.Join(dir, "tests")); err == nil {
		past.Task = "Tests"
	}
	return past, true
}

func (s *Server) isInHand(dir string) bool {
	now, _ := s.stateStore.peek()
	return (now.Working || now.Open) && now.dir == dir
}

// isPlainName reports whether a name can only mean something directly inside a folder.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name == filepath.Base(name) && name != "."
}

// closedRun returns the folder of a run that lies directly in the runs folder, and is not in hand.
func (s *Server) closedRun(name string) (string, error) {
	dir := filepath.Join(s.runsDir, name)
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || !isPlainName(name) {
		return "", refuse("there is no such run; it may have been deleted")
	}
	if _, isRun := describeRun(dir); !isRun {
		return "", refuse("%s is not a run", name)
	}
	if s.isInHand(dir) {
		return "", refuse("that run is still open; finish it first")
	}
	return dir, nil
}

func (s *Server) deleteRun(_ context.Context, r runName) error {
	dir, err := s.closedRun(r.Name)
	if err != nil {
		return err
	}
	s.stateStore.update(func(now *state) {
		if now.dir == dir {
			now.Links = nil
		}
	})
	return os.RemoveAll(dir)
}

func (s *Server) serveRunFile(w http.ResponseWriter, r *http.Request) {
	dir, err := s.closedRun(r.PathValue("name"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	file := r.PathValue("file")
	if _, err := os.Lstat(filepath.Join(dir, history.ReportFile)); file == history.ReportFile && err != nil {
		_, _ = report.Write(dir) // A run that was killed has none. If none can be made, none is found.
	}
	serveFile(w, r, dir, file)
}

// serveOutput serves the folder of the latest job.
func (s *Server) serveOutput(w http.ResponseWriter, r *http.Request) {
	now, _ := s.stateStore.peek()
	serveFile(w, r, now.dir, r.PathValue("file"))
}

// serveFile shows reports and their pictures, and has anything else downloaded. A site may have
// chosen the content of either.
func serveFile(w http.ResponseWriter, r *http.Request, dir, name string) {
	w.Header().Set("Content-Security-Policy", filePolicy)
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		http.Error(w, "That file is no longer there.", http.StatusNotFound)
		return
	}
	defer file.Close()
	folder := path.Base(path.Dir(name))
	switch wasDownloaded := folder == history.DownloadsDir || folder == fill.FilesDir; {
	case !wasDownloaded && path.Base(name) == history.ReportFile:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
	case !wasDownloaded && path.Ext(name) == ".jpg":
		w.Header().Set("Content-Type", "image/jpeg")
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(name)}))
	}
	http.ServeContent(w, r, "", time.Time{}, file)
}
