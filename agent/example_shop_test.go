package agent_test

import (
	"encoding/json"
	"os"
	"sync/atomic"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/browsertest"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

var (
	addMug     = modeltest.Click(100, 20)
	askStock   = action.Call{Name: "stock", Input: json.RawMessage(`{"product":"mug"}`)}
	reportOne  = action.Done{Success: true, Answer: "1 mug"}
	reportTwo  = action.Done{Success: true, Answer: "2 mugs"}
	reportCart = action.Done{Success: true, Data: json.RawMessage(`{"items":0,"total":"€0"}`)}
)

// shopConfig lets the examples run with no key: it serves a shop, and a model that takes these turns.
func shopConfig(turns ...action.Action) (_ agent.Config, closeShop func()) {
	out, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	shop := sitetest.Serve(`<button style="--x:0;--y:0" onclick="document.title = 'Cart: ' + ++this.textContent">0</button>`)
	var asked atomic.Int32
	endpoint := modeltest.Serve(func(modeltest.Request) modeltest.Reply { return modeltest.Decide(turns[asked.Add(1)-1]) })
	config := agent.Config{URL: shop.URL, Out: out, Model: model.Config{BaseURL: endpoint.URL}, Browser: browsertest.Options()}
	return config, func() {
		endpoint.Close()
		shop.Close()
		_ = os.RemoveAll(out)
	}
}
