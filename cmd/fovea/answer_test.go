package main

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/history"
)

// guestBook is a form whose receipt has a script that throws and a picture that is missing.
type guestBook struct {
	url string

	mu    sync.Mutex
	names []string
}

func newGuestBook(t *testing.T) *guestBook {
	b := &guestBook{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch {
		case r.URL.Path != "/":
			http.NotFound(w, r)
		case r.Method == http.MethodPost:
			b.mu.Lock()
			defer b.mu.Unlock()
			b.names = append(b.names, r.FormValue("name"))
			_, _ = io.WriteString(w, `<h1 style="margin:0">Thank you for signing</h1><img src=/gone.png><script>throw new Error("no\nNotice: ink")</script>`)
		default:
			_, _ = io.WriteString(w, `<p>Marmalade</p><form method=post><label>Name <input name=name></label> <button>Sign</button></form>`)
		}
	}))
	t.Cleanup(server.Close)
	b.url = server.URL
	return b
}

func (b *guestBook) want(t *testing.T, names ...string) {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if got := slices.Sorted(slices.Values(b.names)); !slices.Equal(got, names) {
		t.Fatalf("the site received %q, want %q", got, names)
	}
}

// waiting runs fovea up to a request of the given kind. The job is stopped with the test.
func (u *user) waiting(kind string, args ...string) waitingOutcome {
	u.t.Helper()
	in := u.run(exitWaiting, args...)
	var request waitingOutcome
	must(u.t, json.Unmarshal([]byte(in.stdout.String()), &request))
	u.t.Cleanup(func() {
		job, _, _ := strings.Cut(request.Request, "-")
		if dir := u.path("state/fovea/jobs/" + job); os.WriteFile(filepath.Join(dir, "stop"), nil, 0o600) == nil {
			awaitFile(u.t, filepath.Join(dir, "ending.json"))
		}
	})
	if request.Status != "waiting" || string(request.Kind) != kind || len(request.Pictures) == 0 {
		u.t.Fatalf("want a waiting %s with a picture, got %s", kind, &in.stdout)
	}
	return request
}

func awaitFile(t *testing.T, path string) {
	t.Helper()
	if there, _ := poll.Until(context.WithoutCancel(t.Context()), time.Minute, 20*time.Millisecond, func() (bool, error) {
		_, err := os.Stat(path)
		return err == nil, nil
	}); !there {
		t.Fatalf("%s never came", path)
	}
}

func TestACallerDoesARunAndHearsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	u.env = append(u.env, "GUEST=Zebulon Quist")
	first := u.waiting("decision", "run", "sign the book", "--url", site.url, "--model", "caller", "--secret", "GUEST", "--json", "--out", "run")
	wantWords(t, first.Text, "fovea answer", "Task: sign the book", "{{GUEST}}")
	picture, err := os.Open(first.Pictures[0])
	must(t, err)
	defer picture.Close()
	if size, err := png.DecodeConfig(picture); err != nil || size.Width < 1280 || strings.Contains(first.Text, "Marmalade") {
		t.Errorf("the picture is %+v (%v), and the text %q", size, err, first.Text)
	}
	if info, err := os.Stat(filepath.Dir(first.Pictures[0])); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the job's folder is open to others: %v %v", info, err)
	}

	const sign = `type "{{GUEST}}" into "Name"; click "Sign" submit`
	wantWords(t, u.run(exitBadInput, "answer", first.Request, sign, "click 9000,1").stderr.String(), "off the screen", "answer "+first.Request+" again")
	wantWords(t, newUser(t).run(exitBadInput, "answer", first.Request, sign).stderr.String(), "there is no job")
	site.want(t)
	second := u.waiting("decision", "answer", first.Request, `type "{{GUEST}}" into "Name"; text; click "Sign" submit; text`)
	wantWords(t, second.Text, "> Marmalade\n", "Name | [•••]", "> Thank you", `Page error after click on "Sign" (submit): "Error: no"`, fmt.Sprintf(": 404 at %q", site.url+"/gone.png"))
	if strings.Contains(second.Text, "Task:") || strings.Contains(second.Text, "fovea answer") || len(second.Pictures) != 1 {
		t.Errorf("the second request repeats the first: %+v", second)
	}
	wantWords(t, u.run(exitBadInput, "answer", first.Request, sign).stderr.String(), "is not open", second.Request)
	wantWords(t, u.run(exitSuccess, "jobs").stdout.String(), second.Request, "waiting", "run sign the book")
	if again := u.waiting("decision", "jobs", first.Request); again.Request != second.Request || !strings.Contains(again.Text, "Task: sign the book") {
		t.Errorf("shown again, it is %+v", again)
	}

	result := u.run(exitSuccess, "answer", second.Request, `{"actions":[{"type":"done","success":true,"answer":"The book is signed."}]}`).result(history.Success)
	if result.Answer != "The book is signed." || result.ModelCalls != 2 {
		t.Errorf("the result is %+v", result)
	}
	site.want(t, "Zebulon Quist")
	wantWords(t, u.run(exitSuccess, "jobs").stdout.String(), "no jobs")
	u.run(exitSuccess, "replay", "run", "--secret", "GUEST")
	site.want(t, "Zebulon Quist", "Zebulon Quist")
}

func TestOfTwoAnswersAtOnceOneIsTaken(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newShop(t)
	request := u.waiting("decision", "run", "order", "--url", site.url, "--model", "caller", "--json")
	answers := []*invocation{u.command("answer", request.Request, "click 200,200 submit", "back"), u.command("answer", request.Request, "click 200,200 submit", "back")}
	var codes []int
	for _, in := range answers {
		must(t, in.Start())
	}
	for _, in := range answers {
		_ = in.Wait() // The exit code tells.
		codes = append(codes, in.ProcessState.ExitCode())
	}
	if slices.Sort(codes); !slices.Equal(codes, []int{exitBadInput, exitWaiting}) || site.orders.Load() != 1 {
		t.Errorf("they ended with %v, after %d orders", codes, site.orders.Load())
	}
	u.run(exitSuccess, "jobs", request.Request, "--stop").result(history.Stopped)
}

func TestAJobThatNobodyAnswersEndsAndSaysWhy(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newShop(t)
	request := u.waiting("decision", "run", "order", "--url", site.url, "--model", "caller", "--model-timeout", "2s", "--json")
	awaitFile(t, filepath.Join(filepath.Dir(request.Pictures[0]), "ending.json"))
	u.checkLeftovers()
	u.run(exitBadInput, "answer", request.Request, "click 200,200")
	wantWords(t, u.run(exitInterrupted, "jobs", request.Request).result(history.Stopped).Reason, "no answer in 2s")
}

func TestAJobThatCannotStartEndsAsItsCommandWould(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	wantWords(t, u.run(exitBadInput, "test", "missing.yaml", "--model", "caller").stderr.String(), "missing.yaml")
	u.env = append(u.env, "PASSWORD=hunter2-b7")
	wantWords(t, u.run(exitBadInput, "run", "log in", "--model", "caller", "--secret", "PASSWORD").stderr.String(), "PASSWORD@HOST")
	wantWords(t, u.run(exitBadInput, "doctor", "--model", "caller").stderr.String(), "is for run")
	wantWords(t, u.run(exitBadInput, "answer", "../runs", "back").stderr.String(), "is no ID")
}

func TestACallerRecordsATestThatPassesFrozen(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	u.write("book.yaml", "url: "+site.url+"\nvars: {guest: Ann}\ntests:\n  - name: signing\n    steps:\n      - do: sign as {{guest}}\n      - check: the guest is thanked\n")
	do := u.waiting("decision", "test", "book.yaml", "--model", "caller", "--json")
	check := u.waiting("check", "answer", do.Request, `type "{{guest}}" into "Name"`, `click "Sign" submit`, "done")
	wantWords(t, check.Text, "Statement: the guest is thanked", "Page error")
	wantWords(t, u.run(exitBadInput, "answer", check.Request, "click 5,5").stderr.String(), "this request is a check")
	u.run(exitSuccess, "answer", check.Request, `yes 0,0,600,60 "Thank you for signing"`)
	wantWords(t, u.run(exitSuccess, "test", "book.yaml", "--frozen", "--model", "caller").stdout.String(), "1 passed")
	site.want(t, "Ann", "Ann")
}

func TestACallerTeachesAFillItsFirstRow(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	u.write("guests.csv", "Name\nAnn\nBob\nCid\n")
	row := u.waiting("decision", "fill", "guests.csv", "--url", site.url, "--task", "sign for each", "--model", "caller", "--yes", "--json", "--workers", "2")
	wantWords(t, row.Text, "{{Column}}", "Ann")
	receipt := u.waiting("decision", "answer", row.Request, `type "{{Name}}" into "Name"`, `click "Sign" submit`)
	u.run(exitSuccess, "answer", receipt.Request, "done 0,0,600,40")
	site.want(t, "Ann", "Bob", "Cid")
}

func TestACallerSurveysForAnExploration(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newShop(t)
	survey := u.waiting("check", "explore", "--url", site.url, "--model", "caller", "--json")
	wantWords(t, survey.Text, "plan the next", `"untried"`)
	wantWords(t, u.run(exitBadInput, "answer", survey.Request, "yes").stderr.String(), "no survey")
	u.run(exitSuccess, "answer", survey.Request, `{"observed":"One button."}`).result(history.Success)
}

func TestAnAnswerThatACallerRememberedIsNotReplayedOnceItsScreenHasChanged(t *testing.T) {
	t.Parallel()
	u, site := newUser(t).impatient(), servePage(t, "")
	var price atomic.Int32
	price.Store(18)
	site.Mux.HandleFunc("/price", func(w http.ResponseWriter, _ *http.Request) {
		site.Write(w, fmt.Sprintf(`<h1>The mug costs %d</h1><a href=/>Home</a>`, price.Load()))
	})
	first := u.waiting("decision", "run", "find the price", "--url", site.URL+"/price", "--model", "caller", "--json", "--out", "run")
	home := u.waiting("decision", "answer", first.Request, "goto /")
	u.run(exitSuccess, "answer", home.Request, `done "18"`)
	u.run(exitSuccess, "replay", "run")
	price.Store(25)
	u.run(exitTaskFailed, "replay", "run")
}

func TestADoneIsTakenRightAfterItsResultWasSeen(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newShop(t)
	request := u.waiting("decision", "run", "order", "--url", site.url, "--model", "caller", "--json")
	piped := u.command("answer", request.Request, "-")
	piped.Stdin = strings.NewReader("\ufeffclick \"Order\" submit\r\nsee \"placed\"\r\ndone\r\n") // as PowerShell writes it
	must(t, piped.Start())
	piped.exits(exitSuccess).result(history.Success)
}
