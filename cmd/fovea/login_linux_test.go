package main

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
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

	login := u.command("login", "--profile", "work", "--url", site.URL+"/login")
	login.Env = append(login.Env, "DISPLAY="+virtualDisplay(t))
	typeAtPrompt(t, login, "press Enter.", "\n")
	wantWords(t, login.exits(exitSuccess).stdout.String(), "--profile work")

	baseURL, _ := script(t, sayOrdered)
	u.run(exitSuccess, "run", "look", "--profile", "work", "--url", site.URL+"/account", "--base-url", baseURL)
	if !signedIn.Load() {
		t.Error("the run came without the login's cookie")
	}
}

func virtualDisplay(t *testing.T) string {
	t.Helper()
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return ":" + strings.TrimSpace(number)
}
