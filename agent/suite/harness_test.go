package suite

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// cart is a page whose button, at 100,20, adds to a badge. The page of a test goes after it.
const cart = `<title>Shop</title>
<button id="add" style="--x:0;--y:0" onclick="record('add'); badge.textContent++">Add</button>
<p id="badge" style="--x:0;--y:100">0</p>`

var badge = action.Box{X: 0, Y: 100, W: 100, H: 30}

// shop is a site, a folder with shop.yaml, and a model that does each task in one turn.
type shop struct {
	*testing.T
	site    *sitetest.Site
	dir     string
	options Options
	ctx     context.Context

	page atomic.Pointer[string]
	// act is what the model does for a task, and holds is its verdict on a statement.
	act   func(task string) action.Action
	holds func(statement string) bool
	// verdict, if set, is the whole answer in place of holds.
	verdict func(modeltest.Request) string
	// hastens has the model say done in the turn that acts.
	hastens bool
	calls   atomic.Int32
}

func newShop(t *testing.T, file string) *shop {
	t.Parallel()
	s := &shop{T: t, site: sitetest.Serve(""), dir: t.TempDir(), ctx: t.Context()}
	t.Cleanup(s.site.Close)
	s.site.Mux.HandleFunc("/shop/", func(w http.ResponseWriter, _ *http.Request) { s.site.Write(w, *s.page.Load()) })
	s.serve(cart)
	s.write(file)
	s.act = func(string) action.Action { return modeltest.Click(100, 20) }
	s.holds = func(string) bool { return true }
	endpoint := modeltest.Serve(s.answer)
	t.Cleanup(endpoint.Close)
	s.options = Options{Patience: 300 * time.Millisecond}
	s.options.Config.Model.BaseURL = endpoint.URL
	s.options.Config.Browser = browsertest.Options()
	return s
}

func (s *shop) serve(page string) { s.page.Store(&page) }

func (s *shop) path() string { return filepath.Join(s.dir, "shop.yaml") }

func (s *shop) write(file string) {
	must(s.T, os.WriteFile(s.path(), []byte("url: "+s.site.URL+"/shop/\nviewport: 640x480\n"+file), 0o600))
}

func (s *shop) answer(request modeltest.Request) modeltest.Reply {
	s.calls.Add(1)
	switch asked := request.Texts()[0]; {
	case request.SchemaName() == "verdict" && s.verdict != nil:
		return modeltest.Reply{Text: s.verdict(request)}
	case request.SchemaName() == "verdict":
		verdict, _ := json.Marshal(map[string]any{"observed": "A figure shows.", "holds": s.holds(asked), "evidence": []action.Box{badge}})
		return modeltest.Reply{Text: string(verdict), Usage: modeltest.Usage{Input: 1_000_000}}
	case len(request.Pictures()) > 1:
		return modeltest.Decide(action.Done{Success: true})
	case s.hastens:
		return modeltest.Decide(s.act(asked), action.Done{Success: true})
	default:
		return modeltest.Decide(s.act(asked))
	}
}

// run wants the tests to end so, and counts the model's calls from 0.
func (s *shop) run(want ...Status) Result {
	s.Helper()
	s.calls.Store(0)
	s.options.Config.Out = s.TempDir()
	result, err := Run(s.ctx, []string{s.dir}, s.options)
	must(s.T, err)
	var got []Status
	for _, test := range result.Tests {
		got = append(got, test.Status)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the tests ended %v, want %v: %+v", got, want, result.Tests)
	}
	if calls := int(s.calls.Load()); result.ModelCalls != calls {
		s.Fatalf("%d model calls were reported, and %d made", result.ModelCalls, calls)
	}
	return result
}

// runFrozen also wants no model call, and no change to the recordings.
func (s *shop) runFrozen(want ...Status) Result {
	s.Helper()
	before := s.recordings()
	s.options.Config.Frozen = true
	result := s.run(want...)
	s.options.Config.Frozen = false
	s.wantCalls(0)
	if after := s.recordings(); !slices.Equal(before, after) {
		s.Fatalf("a frozen run changed the recordings from %q to %q", before, after)
	}
	return result
}

func (s *shop) wantCalls(want int32) {
	s.Helper()
	if got := s.calls.Load(); got != want {
		s.Fatalf("the model was called %d times, want %d", got, want)
	}
}

// recordings lists the name and the hash of each file in shop.fovea.
func (s *shop) recordings() []string {
	var files []string
	must(s.T, filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == s.path() {
			return err
		}
		data, err := os.ReadFile(path)
		files = append(files, entry.Name()+" "+hash(data))
		return err
	}))
	return files
}

func (s *shop) countRecordings(prefix string) int {
	return len(slices.DeleteFunc(s.recordings(), func(name string) bool { return !strings.HasPrefix(name, prefix) }))
}

var must, wantWords = check.Must, check.Words

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	wantWords(t, err.Error(), words...)
}

// folderOf writes files, by their paths, into a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}
