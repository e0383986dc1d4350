package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/agent/suite"
	"github.com/fovea-agent/fovea/history"
)

const orderTests = `
tests:
  - name: an order is placed
    steps:
      - do: place an order
      - check: it is the first order
`

func TestTestRecordsAndThenFailsFrozenOnAChangedFigure(t *testing.T) {
	t.Parallel()
	u, shop := newUser(t).impatient(), newShop(t)
	u.write("shop.yaml", "url: http://localhost:3000"+orderTests)
	replies := make(chan string, 3)
	replies <- decision(clickOrder)
	replies <- decision(sayOrdered)
	replies <- `{"observed":"Order 1 placed.","holds":true,"evidence":[{"x":0,"y":0,"w":300,"h":80}]}`
	close(replies)
	endpoint := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: <-replies} })
	defer endpoint.Close()

	recorded := u.run(exitSuccess, "test", ".", "--url", shop.url, "--base-url", endpoint.URL)
	wantWords(t, recorded.stdout.String(), "1 recorded")
	wantWords(t, recorded.stderr.String(), "2 model calls: the step had no recording", "report: ")

	frozen := u.run(exitTaskFailed, "test", "shop.yaml", "--url", shop.url, "--frozen", "--json", "--junit", "ci/results.xml", "--out", "out")
	var result suite.Result
	must(t, json.Unmarshal([]byte(frozen.stdout.String()), &result))
	if result.Status != history.Failed || result.Counts[suite.Failed] != 1 || result.ModelCalls != 0 || shop.orders.Load() != 2 {
		t.Errorf("after %d orders: %s", shop.orders.Load(), &frozen.stdout)
	}
	wantReport(t, result.RunDir, "expected.jpg", "actual.jpg", "tests/001-an-order-is-placed/report.html")
	junit, err := os.ReadFile(u.path(filepath.Join("work", "ci", "results.xml")))
	must(t, err)
	wantWords(t, string(junit), `failures="1"`, "Order 2 placed")
}

func TestTestRefusesBadInputBeforeChromeStarts(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "FOVEA_CHROME=no-such-chrome", "OPENAI_API_KEY=sk-mine", "ALIAS=sk-mine")
	start := "url: " + closedPort()
	for file, want := range map[string]string{
		start + "\nsetpu: []":               "line 2: setpu: no such key; did you mean setup?",
		start + "\nsecrets: PASSWORD":       "line 2: secrets: PASSWORD is not set",
		start + "\nsecrets: OPENAI_API_KEY": "line 2: secrets: OPENAI_API_KEY is a model's key",
		start + "\nsecrets: ALIAS":          "line 2: secrets: ALIAS is a model's key",
	} {
		u.write("shop.yaml", file+orderTests)
		wantWords(t, u.run(exitBadInput, "test", "shop.yaml", "--json").result(history.Errored).Reason, "shop.yaml", want)
	}
	u.write("shop.yaml", start+orderTests)
	wantWords(t, u.run(exitBadInput, "test", "shop.yaml", "--shard", "3/2").stderr.String(), "--shard", "from 1 to N")
	wantWords(t, u.run(exitBadInput, "test", "--junit", "shop.yaml", ".").stderr.String(), "such as results.xml")
	wantWords(t, u.run(exitSuccess, "test", "shop.yaml", "--shard", "2/2").stdout.String(), "no test is in this shard")
	wantWords(t, u.run(exitBroken, "test", "shop.yaml").stderr.String(), "no-such-chrome")
}
