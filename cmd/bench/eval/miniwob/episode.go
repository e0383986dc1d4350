package miniwob

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"

	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
)

var (
	//go:embed episode.js
	episodeScript string
	//go:embed ended.html
	endedPage []byte
)

// episode serves one task's page once, and keeps the first of each thing that the page reports.
type episode struct {
	server    *httptest.Server
	url       string
	utterance chan string
	reward    chan float64
}

func (s *Suite) serve(name string) *episode {
	e := &episode{utterance: make(chan string, 1), reward: make(chan float64, 1)}
	page := "/miniwob/" + name + ".html"
	var served atomic.Bool

	mux := http.NewServeMux()
	mux.Handle("POST /utterance", keepFirst(e.utterance))
	mux.Handle("POST /reward", keepFirst(e.reward))
	mux.HandleFunc("GET /core/core.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = fmt.Fprintf(w, "%s;\n%s(%d);", s.core, episodeScript, s.seed)
	})
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		switch file := r.URL.Path; {
		case file == page && served.Swap(true):
			_, _ = w.Write(endedPage)
		case file == page:
			w.Header().Set("Cache-Control", "no-store")
			http.ServeFileFS(w, r, s.files, file)
		case path.Ext(file) == ".html" || !isFile(s.files, strings.TrimPrefix(file, "/")):
			// Another task's page could report a reward too, and a folder's listing leads to one.
			http.NotFound(w, r)
		default:
			http.ServeFileFS(w, r, s.files, file)
		}
	})
	e.server = httptest.NewServer(mux)
	e.url = e.server.URL + page
	return e
}

func isFile(files fs.FS, name string) bool {
	info, err := fs.Stat(files, name)
	return err == nil && !info.IsDir()
}

func keepFirst[T string | float64](first chan<- T) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var value T
		if err := json.NewDecoder(r.Body).Decode(&value); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		select {
		case first <- value:
		default:
		}
	}
}

// verdict judges an episode that was meant to show the given utterance.
func (e *episode) verdict(utterance string) (trial.Verdict, error) {
	select {
	case shown := <-e.utterance:
		if shown != utterance {
			return trial.Verdict{}, fmt.Errorf("the seed does not fix this page: it asked %q, then %q", utterance, shown)
		}
	default:
	}
	select {
	case reward := <-e.reward:
		return trial.Verdict{Passed: reward > 0, Why: fmt.Sprintf("reward %.3g", reward), Reward: &reward}, nil
	default:
		return trial.Verdict{Why: "the page never ended", Unfinished: true}, nil
	}
}
