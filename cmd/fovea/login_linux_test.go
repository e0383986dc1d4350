package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestARunWithAProfileHasTheCookiesOfItsLogin(t *testing.T) {
	var signedIn atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1", MaxAge: 3600})
		case "/account":
			signedIn.Store(len(r.CookiesNamed("session")) == 1)
		}
		_, _ = w.Write([]byte("<h1>Welcome</h1>"))
	}))
	defer site.Close()
	u := newUser(t)
	wantWords(t, u.run(exitBadInput, "login", "--profile", "work").stderr.String(), "display")

	sitetest.Display(t)
	login := u.command("login", "--profile", "work", "--url", site.URL+"/login")
	login.Env = append(login.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	typeAtPrompt(t, login, "press Enter.", "\n")
	wantWords(t, login.exits(exitSuccess).stdout.String(), "--profile work")

	baseURL, _ := script(t, sayOrdered)
	u.run(exitSuccess, "run", "look", "--profile", "work", "--url", site.URL+"/account", "--base-url", baseURL)
	if !signedIn.Load() {
		t.Error("the run came without the login's cookie")
	}
}
