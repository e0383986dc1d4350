package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/history"
)

func TestExploreExitsByItsFindings(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/faulty" {
			_, _ = io.WriteString(w, "<script>cart.load()</script>")
		}
		_, _ = io.WriteString(w, "<h1>Shop</h1>")
	}))
	defer site.Close()
	endpoint := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Text: `{"observed":"A shop.","faults":[],"check":null,"evidence":[],"more_below":false,"moves":[]}`}
	})
	defer endpoint.Close()
	u := newUser(t)

	clean := u.run(exitSuccess, "explore", "--url", site.URL, "--base-url", endpoint.URL, "--json")
	wantReport(t, clean.result(history.Success).RunDir, "0 findings")
	wantWords(t, clean.stdout.String(), `"findings":[]`, `"model_calls":1`)

	faulty := u.run(exitTaskFailed, "explore", "--url", site.URL+"/faulty", "--base-url", endpoint.URL)
	wantWords(t, faulty.stdout.String(), "1. exception: ReferenceError: cart is not defined", "1-fault.jpg")

	wantWords(t, u.run(exitBadInput, "explore").stderr.String(), "--url")
}
