//go:build unix

package chrome

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func bounded(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func start(t testing.TB, options Options) *Chrome {
	t.Helper()
	options.Headless = true
	c := must(Start(bounded(t), options))(t)
	t.Cleanup(func() { stop(t, c) })
	return c
}

func stop(t testing.TB, c *Chrome) {
	t.Helper()
	if err := c.Stop(); err != nil {
		t.Error(err)
	}
}

func serve(t testing.TB, html string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, html)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// open loads url in a new tab.
func open(t testing.TB, c *Chrome, url string) devtools.Session {
	t.Helper()
	ctx, root := bounded(t), c.Conn.Session("")
	created := must(devtools.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"}))(t)
	attached := must(devtools.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)}))(t)
	tab := c.Conn.Session(attached.SessionID)
	if result := must(devtools.Call(ctx, tab, page.Navigate, page.NavigateParams{URL: url}))(t); result.ErrorText != "" {
		t.Fatal(result.ErrorText)
	}
	evaluate(t, tab, `document.readyState == "complete" || new Promise(done => addEventListener("load", () => done(true)))`)
	return tab
}

// evaluate returns an expression's awaited value as text.
func evaluate(t testing.TB, tab devtools.Session, expression string) string {
	t.Helper()
	result := must(devtools.Call(bounded(t), tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "(async () => String(await (" + expression + ")))()", AwaitPromise: new(true),
	}))(t)
	if result.ExceptionDetails != nil {
		t.Fatal(result.ExceptionDetails)
	}
	var text string
	if err := json.Unmarshal(result.Result.Value, &text); err != nil {
		t.Fatal(err)
	}
	return text
}

// script writes a shell script that stands in for Chrome.
func script(t testing.TB, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// withFlags returns a program that runs the real Chrome with more flags.
func withFlags(t testing.TB, flags string) string {
	return script(t, fmt.Sprintf(`exec '%s' "$@" %s`, must(Find(""))(t), flags))
}
