package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// released holds what release 980b0ab stored. Its tests know only the command, so that they stay
// as they are when packages change.
const released = "testdata/980b0ab"

// upgrader is a user who has a copy of those files, and no model: whatever needs one fails.
func upgrader(t *testing.T) *user {
	t.Helper()
	u := newUser(t)
	must(t, os.CopyFS(u.path("work"), os.DirFS(released)))
	must(t, os.Rename(u.path("work/state"), u.path("state")))
	return u
}

func (u *user) wantStored(name string, words ...string) {
	u.t.Helper()
	text, err := os.ReadFile(u.path(name))
	must(u.t, err)
	wantWords(u.t, string(text), words...)
}

// printed is the part of the output of --json that the tests of a release rest on.
type printed struct {
	Answer     string   `json:"answer"`
	Downloads  []string `json:"downloads"`
	ModelCalls int      `json:"model_calls"`
	Tests      []struct {
		Name   string `json:"name"`
		Status string `json:"status"`
		Reason string `json:"reason"`
	} `json:"tests"`
}

func (in *invocation) withoutModel() printed {
	in.t.Helper()
	var p printed
	if err := json.Unmarshal([]byte(in.stdout.String()), &p); err != nil || p.ModelCalls != 0 {
		in.t.Fatalf("want one object with no model calls (%v), got:\n%s", err, &in.stdout)
	}
	return p
}

// club is the site on which the files were made.
type club struct {
	url string

	mu    sync.Mutex
	posts []string
}

// clubHabits are what a stored check knows of the site, and no picture shows.
type clubHabits struct {
	reminder, question, cardName string
	refusal                      int
}

var clubAsRecorded = clubHabits{
	reminder: "The reminder was sent.", question: "Close the desk?", cardName: "card.txt", refusal: http.StatusUnprocessableEntity,
}

func serveClub(t *testing.T, habits clubHabits) *club {
	c := &club{}
	reword := strings.NewReplacer(clubAsRecorded.reminder, habits.reminder, clubAsRecorded.question, habits.question)
	send := func(w http.ResponseWriter, status int, kind, name string) {
		text, err := os.ReadFile(filepath.Join(released, "site", name))
		if err != nil {
			t.Error(err)
		}
		w.Header().Set("Content-Type", kind)
		w.WriteHeader(status)
		_, _ = reword.WriteString(w, string(text))
	}
	submit := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // One that is cut short fails wantPosts.
		c.mu.Lock()
		defer c.mu.Unlock()
		c.posts = append(c.posts, string(body))
		if strings.Contains(string(body), "name=Taken") {
			send(w, habits.refusal, "text/html", "refused.html")
			return
		}
		http.Redirect(w, r, "/saved.html", http.StatusSeeOther)
	}

	mux := http.NewServeMux()
	mux.HandleFunc("POST /join", submit)
	mux.HandleFunc("POST /members", submit)
	for _, page := range []string{"desk.html", "join.html", "new.html", "saved.html"} {
		mux.HandleFunc("GET /"+page, func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, "text/html; charset=utf-8", page) })
	}
	mux.HandleFunc("GET /plain.css", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, "text/css", "plain.css") })
	mux.HandleFunc("GET /card.txt", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+habits.cardName)
		send(w, http.StatusOK, "text/plain", "card.txt")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *club) wantPosts(t *testing.T, want ...string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(c.posts, want) {
		t.Errorf("the site was sent %q, want %q", c.posts, want)
	}
}
