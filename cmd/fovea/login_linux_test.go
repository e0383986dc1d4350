package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestARunWithAProfileHasTheCookiesOfItsLogin(t *testing.T) {
	var signedIn atomic.Bool
	automated := make(chan string, 1)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/login":
			http.SetCookie(w, &http.Cookie{Name: "lasting", Value: "1", MaxAge: 3600})
			http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
			_, _ = w.Write([]byte(`<script>fetch('/seen?' + navigator.webdriver)</script>`))
		case "/seen":
			automated <- r.URL.RawQuery
		case "/account":
			signedIn.Store(len(r.Cookies()) == 2)
		}
		_, _ = w.Write([]byte("<h1>Welcome</h1>"))
	}))
	defer site.Close()
	u := newUser(t)
	wantWords(t, u.run(exitBadInput, "login", "--profile", "work").stderr.String(), "display")

	sitetest.Display(t)
	login := u.command("login", "--profile", "work", "--url", site.URL+"/login")
	login.Env = append(login.Env, "DISPLAY="+os.Getenv("DISPLAY"))
	login.Stderr = nil
	terminal, err := pty.Start(login.Cmd)
	must(t, err)
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	select {
	case webdriver := <-automated:
		if webdriver != "false" {
			t.Errorf("navigator.webdriver is %s, for which Google refuses a sign-in", webdriver)
		}
	case <-time.After(time.Minute):
		t.Fatal("the window did not open the page")
	}
	_, err = terminal.WriteString("\n")
	must(t, err)
	wantWords(t, login.exits(exitSuccess).stdout.String(), "--profile work")

	baseURL, _ := script(t, sayOrdered)
	u.run(exitSuccess, "run", "look", "--profile", "work", "--url", site.URL+"/account", "--base-url", baseURL)
	if !signedIn.Load() {
		t.Error("the run came without the login's cookies")
	}
}
