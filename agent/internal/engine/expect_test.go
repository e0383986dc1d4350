package engine

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

func buttonThat(does string) string {
	return `<button style="--x:0;--y:0" onclick="` + does + `">Go</button><p id=out style="margin-top:200px">Orders</p>`
}

func TestATurnThatActsEndsTheTaskOnlyIfItsWordsCameAndItsWritesHeld(t *testing.T) {
	saved := action.Done{Success: true, Answer: "it is saved", Expect: "saved"}
	for name, c := range map[string]struct{ does, told string }{
		"saved":        {`fetch('/save',{method:'POST'}).then(() => out.append(' Saved'))`, ""},
		"dead button":  {`out.append(' Working')`, "the expected words do not show"},
		"false thanks": {`fetch('/broken',{method:'POST'}).then(() => out.append(' Saved'))`, "`done` was ignored"},
		"a question":   {`confirm('Have it saved')`, "`done` was ignored"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, buttonThat(c.does))
			f.site.Mux.HandleFunc("/save", func(http.ResponseWriter, *http.Request) { f.site.Record("saved") })
			f.site.Mux.HandleFunc("/broken", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
			submit := press
			submit.Effect = action.Submit
			f.play(decide(submit, saved), decide(action.Done{Answer: "it did not work"}))
			if c.told != "" {
				f.wantEnding(history.Failed, "")
				f.wantTold(1, c.told)
				return
			}
			f.wantEnding(history.Success, "the words that the model expected")
			if f.wantRecorded("saved"); len(f.requests) != 1 {
				t.Errorf("it took %d requests", len(f.requests))
			}
		})
	}
}

func TestAConfirmIsAcceptedUnseenOnlyByItsWordsAndNeverIfIrreversible(t *testing.T) {
	final := press
	final.Effect = action.Irreversible
	for name, c := range map[string]struct {
		press    action.Click
		answer   action.Dialog
		recorded []string
	}{
		"named":              {press, action.Dialog{Accept: true, Expect: "archive this"}, []string{"archived"}},
		"other words":        {press, action.Dialog{Accept: true, Expect: "delete"}, nil},
		"unnamed":            {press, action.Dialog{Accept: true}, nil},
		"irreversible":       {press, action.Dialog{Accept: true, Expect: "archive", Effect: action.Irreversible}, nil},
		"irreversible press": {final, action.Dialog{Accept: true, Expect: "archive"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, buttonThat(`confirm('Archive this order?') && (record('archived'), out.append(' Archived'))`))
			f.config.Yes = true
			f.play(decide(c.press, c.answer, action.Done{Success: true, Expect: "archived"}), decide(action.Done{Answer: "no"}))
			if f.wantRecorded(c.recorded...); c.recorded == nil {
				f.wantTold(1, "read the dialog's notice first")
			} else {
				f.wantEnding(history.Success, "expected")
			}
		})
	}
}

func TestAWaitForWordsHoldsTheTurnUntilTheyComeOrGo(t *testing.T) {
	next := action.Click{Naming: action.Naming{On: "Next", Unplaced: true}, Button: "left", Count: 1}
	page := buttonThat(`out.textContent = 'Working'; setTimeout(() => out.textContent = 'Ready', 1300)`) +
		`<button style="--x:0;--y:50" onclick="record(out.textContent); out.append('.')">Next</button>`
	for name, c := range map[string]struct {
		wait     action.Wait
		recorded []string
	}{
		"come":  {action.Wait{Seconds: 20, Text: "ready"}, []string{"Ready"}},
		"go":    {action.Wait{Seconds: 20, Text: "Working", Gone: true}, []string{"Ready"}},
		"never": {action.Wait{Seconds: 0.1, Text: "Shipped"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, page)
			f.play(decide(press, c.wait, next), decide(succeed))
			if f.wantRecorded(c.recorded...); c.recorded == nil {
				f.wantTold(1, "those words did not show")
			}
		})
	}
}

func TestAZoomSaysWhichActionItFollowed(t *testing.T) {
	f := newFixture(t, counter)
	zoom := action.Zoom{Box: action.Box{W: 200, H: 40}}
	f.play(decide(zoom, press, zoom), decide(succeed))
	f.wantTold(1, "Your zoom before any other action")
	f.wantTold(1, "Your zoom after click 100,20")
}

func TestAChoiceThatSavesByItselfEndsATaskWithNoWords(t *testing.T) {
	for does, requests := range map[string]int{`fetch('/record',{method:'POST',body:'on'})`: 1, `out.append(' Unsaved')`: 2} {
		t.Run(does, func(t *testing.T) {
			f := newFixture(t, `<input type=checkbox style="--x:0;--y:0" onchange="`+does+`"><p id=out style="margin-top:200px">Alerts</p>`)
			f.play(decide(action.Set{Point: press.Point, Checked: true}, succeed), decide(succeed))
			if f.wantEnding(history.Success, ""); len(f.requests) != requests {
				t.Errorf("it took %d requests, want %d", len(f.requests), requests)
			}
		})
	}
}

func TestAWholeZoomCostsPicturesOnlyWhereSomethingScrolls(t *testing.T) {
	for page, told := range map[string]string{counter: "nothing scrolls there", counter + `<p style="margin-top:1500px">End`: "Your zoom on the whole, from its top"} {
		t.Run(told, func(t *testing.T) {
			f := newFixture(t, page)
			f.play(decide(action.Zoom{Box: action.Box{W: 600, H: 600}, Whole: true}), decide(succeed))
			f.wantTold(1, told)
			if scrolls := page != counter; (len(f.pictures(1)) > 1) != scrolls || strings.Contains(f.requests[0].Text(), "screens below") != scrolls {
				t.Errorf("it had %d pictures, after:\n%s", len(f.pictures(1)), f.requests[0].Text())
			}
		})
	}
}

func TestAWaitIsNotEndedByWhatItsOwnTurnHasDone(t *testing.T) {
	f := newFixture(t, buttonThat(`out.append(' More words'); record(window.first ? Date.now() - first >= 700 : 'first'); first = Date.now()`))
	f.play(decide(press, action.Wait{Seconds: 0.7}, press), decide(succeed))
	f.wantRecorded("first", "true")
}

func TestATurnSubmitsNothingAfterAnEntryThatWentWrong(t *testing.T) {
	f := newFixture(t, buttonThat(`record(price.value)`)+`<input id=price style="--x:0;--y:100" oninput="value = value.replace('.', '')">`)
	submit := press
	submit.Effect = action.Submit
	f.play(decide(action.Type{Point: &action.Point{X: 100, Y: 120}, Text: "1.50"}, submit), decide(action.Done{Answer: "it takes no cents"}))
	f.wantTold(1, "first see whether what you typed is right")
	f.wantRecorded()
}
