package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

func commands(texts ...string) string {
	list, _ := json.Marshal(texts)
	return fmt.Sprintf(`{"actions":%s}`, list)
}

func TestAClientsSessionIsReplayedExportedAndSavedAsATest(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	c := u.connect(nil, "--out", u.path("run"))
	c.isRefused("look", `{"full_page":true}`, "full_page")
	c.isRefused("act", commands("goto "+site.url, "click 5,5"), "have not seen")
	shown := c.call(false, "act", commands("goto "+site.url, `type "Ann" into "Name"`, `click "Sign" submit`), `Page error: "Error: no"`, "Failed request: 404")
	if strings.Count(shown, "[picture]") != 1 {
		t.Errorf("one call gave:\n%s", shown)
	}
	c.isRefused("act", commands(`click "Sign again"`, "back"), "[picture]")
	c.isRefused("check", `{"words":["Goodbye"]}`, "nothing was marked")
	c.call(false, "check", `{"words":["Thank you for signing"]}`, "It holds")
	u.write("taken.yaml", "mine")
	c.isRefused("done", `{"task":"sign","test":"taken.yaml"}`, "not overwritten")
	c.isRefused("done", `{"task":"sign","test":"../book.yaml"}`, "working folder")
	c.call(false, "done", `{"task":"sign the book as Ann","test":"book.yaml"}`, `"status":"success"`, `"checks":1`)
	c.leave()

	wantReport(t, u.path("run"), "sign the book as Ann")
	u.run(exitSuccess, "replay", u.path("run"))
	wantWords(t, u.run(exitSuccess, "test", "book.yaml", "--frozen").stdout.String(), "1 passed")
	site.want(t, "Ann", "Ann", "Ann")
	wantWords(t, u.run(exitSuccess, "export", u.path("run")).stdout.String(), `"Ann"`, "Sign")
}

func TestASavedTestTypesANewUniqueTextEachTime(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	c := u.connect(nil)
	c.does("act", commands("goto "+site.url, `type "Ann {{unique}}" into "Name"`, `click "Sign" submit`, `see "Thank you"`))
	c.call(false, "done", `{"task":"sign","test":"book.yaml"}`)
	c.leave()
	u.run(exitSuccess, "test", "book.yaml", "--frozen")
	site.mu.Lock()
	defer site.mu.Unlock()
	if len(site.names) != 2 || site.names[0] == site.names[1] || !strings.HasPrefix(site.names[1], "Ann u") {
		t.Errorf("the site received %q", site.names)
	}
}

func TestASessionIsNoSuccessUntilItsFailedSubmitIsPutRight(t *testing.T) {
	t.Parallel()
	site := servePage(t, `<button style="--x:0;--y:0" onclick="fetch('/pay', {method: 'POST'})">Pay</button>`)
	site.Mux.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	baseURL, _ := script(t, giveUp)
	c := newUser(t).connect(nil, "--base-url", baseURL)
	c.isRefused("done", `{"task":"pay"}`, "begin with goto")
	c.does("act", commands("goto "+site.URL, `click "Pay" submit`), "502")
	c.isRefused("done", `{"task":"pay"}`, "no success", "502")
	c.isRefused("run_task", `{"task":"pay"}`, `"status":"failed"`)
	c.call(false, "done", `{"task":"pay","success":false}`, `"status":"failed"`)
	c.leave()
}

func TestASessionWithATaskInItReplaysToItsEnd(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), newGuestBook(t)
	baseURL, _ := script(t, `{"type":"type","on":"Name","text":"Ann"}`, sayOrdered)
	c := u.connect(nil, "--base-url", baseURL, "--out", u.path("run"))
	c.does("run_task", `{"task":"enter Ann","url":"`+site.url+`"}`)
	c.does("click", `{"on":"Sign","effect":"submit"}`)
	c.call(false, "done", `{"task":"sign as Ann"}`)
	c.leave()
	u.run(exitSuccess, "replay", u.path("run"))
	site.want(t, "Ann", "Ann")
}

func TestAGotoInsideACallCannotGetRoundTheRuleOnLocalAddresses(t *testing.T) {
	t.Parallel()
	public, local := servePage(t, "public"), servePage(t, "local")
	c := newUser(t).connect(nil, "--proxy", servePublicly(t, public, local))
	c.does("look", `{}`)
	c.isRefused("act", commands("wait 0", "goto "+publicSite), "must begin a call")
	c.isRefused("act", commands("goto "+local.URL, "goto "+publicSite), "must begin a call")
	c.does("act", commands("goto "+local.URL, "goto /?again"), local.URL+"/?again")
	c.isRefused("act", commands("reload", "goto "+publicSite), "must begin a call")
	c.leave()
}

func TestASessionIsNoSuccessAfterARefusalUnderStatus200AndReplaysOnAListThatGrows(t *testing.T) {
	t.Parallel()
	u, site := newUser(t).impatient(), servePage(t, "")
	var rows atomic.Int32
	site.Mux.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		page := `<form method=post><label>Name <input name=name></label><button>Add</button></form>`
		if r.Method == http.MethodPost && r.FormValue("name") == "" {
			page += `<p class=error role=alert style="color:red">Please correct the error below.</p>`
		} else if r.Method == http.MethodPost {
			page += "<p>It was added</p><table>" + strings.Repeat("<tr><td><a href=#>Hill Farm</a><td>12", int(rows.Add(1))) + "</table>"
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	})
	c := u.connect(nil, "--out", u.path("run"))
	c.does("act", commands("goto "+site.URL+"/list", `click "Add" submit`), "looks like an error")
	c.isRefused("done", `{"task":"add a farm"}`, "showed an error")
	c.does("act", commands(`type "Hill Farm" into "Name"`, `click "Add" submit`))
	c.isRefused("check", `{"absent":["Hill Farm"]}`, `the page shows "Hill Farm"`)
	c.call(false, "check", `{"words":["It was added"]}`)
	c.call(false, "done", `{"task":"add a farm"}`)
	c.leave()
	if u.run(exitSuccess, "replay", u.path("run")); rows.Load() != 2 {
		t.Errorf("the list has %d rows", rows.Load())
	}
}
