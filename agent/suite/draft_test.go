package suite

import (
	"errors"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

const guestBook = `<input id="who" aria-label="Name" style="--x:0;--y:0">
<button style="--x:0;--y:50" onclick="record(who.value); said.textContent = 'Welcome, ' + who.value; total.textContent = 'Guests: 1'">Sign</button>
<p id="said" style="--x:0;--y:100"></p><p id="total" style="--x:0;--y:200"></p>`

func TestADraftPassesFrozenFailsOnAChangeAndOverwritesNothing(t *testing.T) {
	s := newShop(t, "")
	must(t, os.Remove(s.path()))
	s.serve(guestBook)
	config := s.options.Config
	config.URL, config.Out, config.Browser.WatchesMessages = s.site.URL+"/shop/", t.TempDir(), true
	session, err := engine.Open(s.ctx, "a draft", config)
	must(t, err)
	draft := NewDraft(session, config)
	for _, a := range []action.Action{action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "ann" + draft.Unique()}, modeltest.Click(100, 70)} {
		must(t, draft.BeforeTurn(s.ctx))
		_, _, err := session.Turn(s.ctx, engine.Script(a))
		must(t, err)
	}
	if _, err := draft.Check(s.ctx, Mark{Words: []string{"Farewell"}}); !errors.Is(err, ErrUnmarked) {
		t.Fatalf("words that do not show were marked, with the error %v", err)
	}
	for _, mark := range []Mark{{Words: []string{"Welcome, ann" + draft.Unique()}}, {Statement: "one guest is counted", Boxes: []image.Rectangle{image.Rect(0, 195, 200, 240)}}} {
		_, err := draft.Check(s.ctx, mark)
		must(t, err)
	}
	_, err = session.Close(engine.Outcome{}, nil)
	must(t, err)
	_, err = draft.Save(s.path(), "a guest signs")
	must(t, err)
	text, err := os.ReadFile(s.path())
	must(t, err)
	if want := "type \"ann{{unique}}\" into the field \"Name\"\n          click \"Sign\"\n      - see: Welcome, ann{{unique}}\n      - check: one guest is counted\n"; !strings.HasSuffix(string(text), want) {
		t.Fatalf("the file is\n%s", text)
	}
	if _, err := draft.Save(s.path(), "again"); !errors.Is(err, engine.ErrInput) {
		t.Fatalf("saving over the file gave %v", err)
	}

	s.options.Config.Frozen = true
	s.run(Passed)
	if signed := s.site.Recorded(); len(signed) != 2 || signed[0] == signed[1] {
		t.Errorf("the site recorded %q, want two names", signed)
	}
	s.serve(strings.Replace(guestBook, "Guests: 1", "Guests: 2", 1))
	s.run(Failed)
}
