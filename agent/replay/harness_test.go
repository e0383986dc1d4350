package replay

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const password = "correct horse 42"

var click = modeltest.Click

// testBed is one browser, in which pages are shown in turn: first to a model, then to its recording.
type testBed struct {
	*testing.T
	session *engine.Session
	site    *sitetest.Site
	page    atomic.Pointer[string]
	// told is the text of the last request to the model.
	told    atomic.Pointer[string]
	replies chan modeltest.Reply
	vars    Variables
	// patience is short, since most pages of a test never come to fit.
	patience time.Duration
	heard    int
	// player is that of the last replay, which hurries unless it is to take every picture.
	player   *Player
	pictures bool
	// whileAsked, if set, happens before consent is given.
	whileAsked func()
	approved   []string
}

func newTestBed(t *testing.T) *testBed {
	t.Parallel()
	s := &testBed{T: t, site: sitetest.Serve(""), replies: make(chan modeltest.Reply, 20), patience: time.Millisecond}
	t.Cleanup(s.site.Close)
	s.site.Mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { s.site.Write(w, *s.page.Load()) })
	model := modeltest.Serve(func(r modeltest.Request) modeltest.Reply {
		s.told.Store(new(r.Text()))
		select {
		case reply := <-s.replies:
			return reply
		default:
			return modeltest.Decide(action.Done{Success: true, Answer: "the model's answer"})
		}
	})
	t.Cleanup(model.Close)
	secret, err := guard.ParseSecret("PASSWORD", func(string) (string, bool) { return password, true })
	check.Must(s, err)
	config := engine.Config{URL: s.site.URL, Out: t.TempDir(), Secrets: []guard.Secret{secret}, Person: s}
	config.Browser.Headless, config.Browser.Pool, config.Model.BaseURL = true, browsertest.Options().Pool, model.URL
	s.session, err = engine.Open(t.Context(), "do it", config)
	check.Must(s, err)
	t.Cleanup(func() {
		_, err := s.session.Close(engine.Outcome{Status: history.Success}, nil)
		check.Must(s, err)
	})
	return s
}

func (s *testBed) Answer(context.Context, string) (string, error) { return "blue", nil }

func (s *testBed) Approve(_ context.Context, what string) (bool, error) {
	s.approved = append(s.approved, what)
	if s.whileAsked != nil {
		s.whileAsked()
	}
	return true, nil
}

// lively makes each click and key change the page, so that none waits for a reaction.
const lively = `<script>for (const type of ['click', 'keydown']) addEventListener(type, () => document.body.append(document.createElement('i')))</script>`

func (s *testBed) show(page string) {
	s.Helper()
	s.page.Store(new(page + lively))
	// The pointer of the last page would hover over this one.
	_, _ = s.session.Browser().Do(s.Context(), action.Hover{Point: action.Point{X: 1270, Y: 710}})
	_, err := s.session.Browser().Do(s.Context(), action.Goto{URL: s.site.URL + "/page"})
	check.Must(s, err)
	check.Must(s, s.session.Look(s.Context()))
	s.heard = len(s.site.Recorded())
}

// do has the model take one action a turn, and then end the task.
func (s *testBed) do(first engine.Decider, actions ...action.Action) engine.Outcome {
	s.Helper()
	for _, a := range actions {
		s.replies <- modeltest.Decide(a)
	}
	task := engine.Task{Text: "do it", Variables: s.vars}
	if first != nil {
		task.Decider = engine.Fallback(first, engine.Model{})
	}
	end, err := s.session.Do(s.Context(), task)
	if err != nil || end.Status != history.Success {
		s.Fatalf("the task ended %s (%s): %v", end.Status, end.Reason, err)
	}
	return end
}

// record returns the recording of actions on a page, as it comes back from a file.
func (s *testBed) record(page string, actions ...action.Action) *Recording {
	s.Helper()
	s.show(page)
	return s.stored(Record(s.session.Dir(), s.do(nil, actions...), s.vars))
}

func (s *testBed) stored(recording *Recording, err error) *Recording {
	s.Helper()
	check.Must(s, err)
	path := filepath.Join(s.TempDir(), "do.txt")
	check.Must(s, recording.Save(path))
	recording, err = Load(path)
	check.Must(s, err)
	return recording
}

// variation is a page, with what a replay must make it record and the words of its handover, if any.
type variation struct {
	name, page string
	recorded   []string
	handover   string
}

func (s *testBed) replay(recording *Recording, variations ...variation) (end engine.Outcome) {
	s.Helper()
	for _, v := range variations {
		s.show(v.page)
		s.player = recording.Player(s.vars, Options{Patience: s.patience, Hurries: !s.pictures})
		end = s.do(s.player)
		got := s.site.Recorded()[s.heard:]
		if !slices.Equal(got, v.recorded) || (end.Handover == "") != (v.handover == "") || !strings.Contains(end.Handover, v.handover) {
			s.Errorf("%s: the site recorded %q, with the handover %q; want %q and %q", v.name, got, end.Handover, v.recorded, v.handover)
		}
	}
	return end
}

// says wants a recording to be these lines.
func (s *testBed) says(recording *Recording, lines ...string) *Recording {
	s.Helper()
	if got := string(recording.encode(true)); got != strings.Join(append([]string{"fovea recording, format 2"}, lines...), "\n")+"\n" {
		s.Errorf("the recording is\n%s\nwant %q", got, lines)
	}
	return recording
}

// written returns the recording of lines that a person wrote.
func (s *testBed) written(lines ...string) *Recording {
	s.Helper()
	steps, err := parseSteps(lines, 2)
	check.Must(s, err)
	return &Recording{steps: steps, path: "do.txt"}
}

func heard(texts ...string) []string { return texts }
