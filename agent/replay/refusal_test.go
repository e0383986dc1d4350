package replay

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

const (
	loginForm = `<form method=post action=/login><input aria-label=User name=user style="--x:0;--y:0"><button style="--x:0;--y:50">Log in</button></form>`
	complaint = `<p class=errornote style="margin-top: 200px">Please enter the correct name.</p>`
)

var logIn = []action.Action{action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "ada"}, click(100, 70)}

// answersLogin has the site answer under status 200 with whatever page is put into the result.
func (s *testBed) answersLogin(page string) (answer *atomic.Pointer[string]) {
	answer = &atomic.Pointer[string]{}
	answer.Store(&page)
	s.site.Mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		s.site.Record(r.FormValue("user"))
		s.site.Write(w, *answer.Load())
	})
	return answer
}

func TestAFormThatIsRefusedUnderStatus200FailsItsStep(t *testing.T) {
	s := newTestBed(t)
	answer := s.answersLogin("Welcome")
	recording := s.says(s.record(loginForm, logIn...), `type "ada" into the field "User"`, `click "Log in"`, writes, "  expect no error")

	answer.Store(new(`<p style="color: red">3 invoices are overdue`))
	s.replay(recording, variation{"red news on the next page", loginForm, heard("ada"), ""})
	const note = `<p style="color: red; margin-top: 300px">All fields are required`
	answer.Store(new(loginForm + note))
	s.replay(recording, variation{"a red note that was there before", loginForm + note, heard("ada"), ""})

	const refusal = `click "Log in" was refused: expected no error, but the page says "Please enter the correct name."`
	late := strings.Replace(loginForm, "<form", `<form onsubmit="event.preventDefault(); record(user.value); setTimeout(() => late.hidden = false, 200)"`, 1)
	s.replay(recording, variation{"a moment after the answer", late + "<div id=late hidden>" + complaint, heard("ada"), refusal})
	answer.Store(new(loginForm + complaint))
	s.pictures = true
	end := s.replay(recording, variation{"a second time", loginForm + complaint, heard("ada"), refusal})
	if told := *s.told.Load(); strings.Contains(told, "correct name") || !strings.Contains(told, "looks like an error") {
		t.Errorf("the model was told %s", told)
	}
	if _, err := s.player.Revised(s.session.Dir(), end, nil); !errors.Is(err, ErrNotHealed) {
		t.Errorf("it was healed by doing nothing: %v", err)
	}

	s.show(loginForm)
	end, err := s.session.Do(t.Context(), engine.Task{Text: "do it", MayBeRejected: true, Decider: recording.Player(nil, Options{Hurries: true})})
	check.Must(t, err)
	if end.Status != history.Success {
		t.Errorf("a step that a check follows ended %s: %s", end.Status, end.Reason)
	}
}

func TestAStepThatWasRefusedWhenRecordedMayBeAgain(t *testing.T) {
	s := newTestBed(t)
	s.answersLogin(loginForm + complaint)
	recording := s.says(s.record(loginForm, logIn...), `type "ada" into the field "User"`, `click "Log in"`, writes)
	check.Words(t, *s.told.Load(), "looks like an error")
	s.replay(recording, variation{"refused again", loginForm, heard("ada"), ""})
}
