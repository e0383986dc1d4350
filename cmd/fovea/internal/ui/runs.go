package ui

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/report"
)

const runsPerPage = 40

var errNoSuchRun = refuse("there is no such run; it may have been deleted")

type runName struct{ Name string }

type runsRequest struct {
	// Search has words that a run must all hold. Before is the Next of the page before.
	Search, Before string
}

type runsPage struct {
	Runs []pastRun `json:"runs"`
	// Next is empty on the last page.
	Next string `json:"next"`
}

// pastRun is a line of the list: a task, a replay, tests, an exploration or a fill.
type pastRun struct {
	Name string `json:"name"`
	Kind kind   `json:"kind"`
	Task string `json:"task"`
	URL  string `json:"url"`
	// Folder is where its tests or its results are.
	Folder  string         `json:"folder"`
	Status  history.Status `json:"status"`
	Answer  string         `json:"answer"`
	Started time.Time      `json:"started"`
	Steps   int            `json:"steps"`
	Seconds float64        `json:"seconds"`
	Dollars *float64       `json:"dollars"`
	// InHand is set for the run of the job that has not closed yet.
	InHand    bool `json:"inHand"`
	CanReplay bool `json:"canReplay"`

	// names are those of its tests or findings.
	names []string
}

func (p pastRun) matches(search string) bool {
	text := strings.ToLower(strings.Join(append(p.names, kindNames[p.Kind], p.Task, p.URL, p.Folder, p.Answer), "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(search)), func(word string) bool { return !strings.Contains(text, word) })
}

// kindNames are the words by which a search finds all runs of a kind.
var kindNames = map[kind]string{replayJob: "replay", testsJob: "tests", sheetJob: "spreadsheet fill", exploration: "exploration explore"}

// listed is a run that need not have been read yet. Its order sorts by its start, as a run folder's name does.
type listed struct {
	order string
	read  func() (run pastRun, isRun bool)
}

func (s *Server) newestFirst() ([]listed, error) {
	entries, err := os.ReadDir(s.runsDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []listed
	for _, e := range entries {
		if e.IsDir() {
			all = append(all, listed{e.Name(), func() (pastRun, bool) { return s.describeRun(filepath.Join(s.runsDir, e.Name())) }})
		}
	}
	for _, past := range s.pastFills() {
		all = append(all, listed{history.SortableTime(past.Started) + past.Name, func() (pastRun, bool) { return past, true }})
	}
	slices.SortFunc(all, func(a, b listed) int { return cmp.Compare(b.order, a.order) })
	return all, nil
}

// listRuns opens only the folders that it needs for one page.
func (s *Server) listRuns(ctx context.Context, r runsRequest) (page runsPage, err error) {
	all, err := s.newestFirst()
	last := ""
	for _, item := range all {
		if r.Before != "" && item.order >= r.Before || ctx.Err() != nil {
			continue
		}
		run, isRun := item.read()
		if !isRun || !run.matches(r.Search) {
			continue
		}
		if len(page.Runs) == runsPerPage {
			page.Next = last
			break
		}
		run.Task, run.Answer = guard.Line(run.Task, longestCaption), guard.Line(run.Answer, longestCaption)
		if run.Status == history.Success && (run.Kind == taskJob || run.Kind == replayJob) {
			_, _, unfit := replay.Needs(filepath.Join(s.runsDir, run.Name))
			run.CanReplay = unfit == nil
		}
		page.Runs, last = append(page.Runs, run), item.order
	}
	return page, cmp.Or(err, ctx.Err())
}

func (s *Server) describeRun(dir string) (run pastRun, isRun bool) {
	o, isRun := history.ReadOverview(dir)
	run = pastRun{
		Name: filepath.Base(dir), Kind: kind(o.Kind), Task: o.Title, URL: o.URL, Status: o.Status, Answer: o.Answer, Started: o.Started,
		Steps: o.Steps, Seconds: o.Seconds, Dollars: o.Usage.Dollars, InHand: s.isInHand(dir), names: o.Names,
	}
	if o.Steps == 0 || o.Status != history.Success {
		run.Answer = cmp.Or(o.Answer, inWindowWords(o.Reason))
	}
	switch run.Kind {
	case testsJob:
		run.Task, run.Folder = testsTitle(o.Title), o.Title
	case exploration:
		run.Task = "Exploration of " + o.URL
	}
	return run, isRun
}

func (s *Server) isInHand(dir string) bool {
	now, _ := s.stateStore.peek()
	return (now.Working || now.Open) && now.dir == dir
}

// isPlainName reports whether a name can only mean something directly inside a folder.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name == filepath.Base(name) && name != "."
}

// runDir returns a folder that lies directly in the runs folder.
func (s *Server) runDir(name string) (string, error) {
	dir := filepath.Join(s.runsDir, name)
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !isPlainName(name) {
		return "", errNoSuchRun
	}
	return dir, nil
}

// closedRun is runDir for a run that is not in hand.
func (s *Server) closedRun(name string) (string, history.Overview, error) {
	dir, err := s.runDir(name)
	if err != nil {
		return "", history.Overview{}, err
	}
	overview, isRun := history.ReadOverview(dir)
	switch {
	case !isRun:
		err = errNoSuchRun
	case s.isInHand(dir):
		err = refuse("that run is still open; finish it first")
	}
	return dir, overview, err
}

// openRun readies a run's report. One that was killed has none, and one that is live elsewhere may have got further.
func (s *Server) openRun(_ context.Context, r runName) (pastRun, error) {
	dir, overview, err := s.closedRun(r.Name)
	if err != nil {
		return pastRun{}, err
	}
	_, absent := os.Lstat(filepath.Join(dir, history.ReportFile))
	switch isSingle := overview.Kind == history.TaskKind || overview.Kind == history.ReplayKind; {
	case absent == nil && overview.Status != history.Running:
	case isSingle:
		_, err = report.Write(dir)
	default:
		_, err = report.WriteUnfinished(dir, overview)
	}
	run, _ := s.describeRun(dir)
	run.Folder = dir
	return run, err
}

func (s *Server) deleteRun(_ context.Context, r runName) error {
	dir, _, err := s.closedRun(r.Name)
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
