package replay

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/testdata/check"
)

// writes follows a last click that the site records.
const writes = "  expect a write"

func pressing(label, script string) string {
	return fmt.Sprintf(`<button style="--x:0;--y:0" onclick="record('%s'); %s">%[1]s</button>`, label, script)
}

func TestAStepWithoutItsEffectIsBlamedItself(t *testing.T) {
	s := newTestBed(t)
	s.site.Mux.HandleFunc("POST /save", func(http.ResponseWriter, *http.Request) {})
	saving := func(script string) string {
		return `<button style="--x:0;--y:0" onclick="` + script + `">Save</button>`
	}
	for expected, c := range map[string]struct{ script, lack string }{
		"a write":      {"setTimeout(() => fetch('/save', {method: 'POST'}), 50)", "nothing was sent"},
		"another page": {"history.pushState(0, '', '/saved')", "the same one shows"},
		"a download":   {"Object.assign(document.createElement('a'), {href: 'data:,x', download: 'x.txt'}).click()", "none began"},
	} {
		page := saving(c.script)
		recording := s.says(s.record(page, click(100, 20)), `click "Save"`, "  expect "+expected)
		end := s.replay(recording, variation{expected, page, nil, ""}, variation{"dead", saving(""), nil, `click "Save" had no effect: expected ` + expected + ", but " + c.lack})
		if _, err := s.player.Revised(s.session.Dir(), end, nil); errors.Is(err, ErrNotHealed) != (expected == "a write") || len(end.Marks) != 1 {
			t.Errorf("%s: healed by doing nothing: %v, with the marks %v", expected, err, end.Marks)
		}
	}
}

func TestThePagesWordsGoToPeopleAndNotToTheModel(t *testing.T) {
	s := newTestBed(t)
	end := s.replay(s.written(`type "1" into the field "Phone"`), variation{"gone", `<form><label>Nickname <input></label></form>`, nil, `no field "Phone"`})
	check.Words(t, end.Handover, "Nickname", "do.txt:2")
	if told := *s.told.Load(); strings.Contains(told, "Phone") || strings.Contains(told, "Nickname") || !strings.Contains(told, "missing") {
		t.Errorf("the model was told %s", told)
	}
}

func TestABannerReplaysWhetherItShowsOrNot(t *testing.T) {
	s := newTestBed(t)
	save := pressing("Save", "")
	const overlay = `<div id=banner role=dialog style="position: fixed; inset: 0; background: gray"><button style="--x:0;--y:200" onclick="record('OK'); banner.hidden = true">OK</button></div>`
	bare, covered := variation{"bare", save, heard("Save"), ""}, variation{"covered", save + overlay, heard("OK", "Save"), ""}
	lines := []string{`if it shows, click "OK" in the dialog`, `click "Save"`}
	s.replay(s.says(s.record(covered.page, click(100, 220), click(100, 20)), append(lines, writes)...), bare, covered)

	s.replay(s.written(`click "Save"`), variation{"beside the target", save + strings.Replace(overlay, "inset: 0", "inset: 90px 0 0", 1), heard("Save"), ""})
	s.replay(s.written(lines[1], lines[0]), variation{"early", covered.page, covered.recorded, ""})

	s.show(covered.page)
	player := s.written("# Kept", `if it shows, click "No thanks"`, `click "Save"`).Player(nil, Options{Patience: s.patience, Hurries: true})
	end := s.do(player, click(100, 220), click(100, 20))
	s.says(s.stored(player.Revised(s.session.Dir(), end, nil)), "# Kept", `if it shows, click "No thanks"`, lines[0], lines[1], writes)

	asking := pressing("Erase", "banner.hidden = false") + strings.Replace(overlay, "role=", "hidden role=", 1)
	s.says(s.record(asking, click(100, 20), click(100, 220)), `click "Erase"`, "  expect perhaps a write", `click "OK" in the dialog`, writes)
}

func TestOnlyAScrollThatLoadsMoreIsReplayed(t *testing.T) {
	s := newTestBed(t)
	scroll := action.Scroll{Point: action.Point{X: 640, Y: 360}, DY: 5000}
	const last = `<button style="display: block; width: 200px; height: 720px" onclick="record('last')">Last</button>`
	s.says(s.record(`<div style="height: 3000px"></div>`+last, scroll, click(100, 400)), `click "Last"`, writes)

	endless := func(pages int) string {
		return fmt.Sprintf(`<div id=list><div style="height: 2000px"></div></div><script>let left = %d;
			onscroll = () => scrollY + innerHeight > list.offsetHeight - 9 && left && list.insertAdjacentHTML('beforeend', --left ? '<div style="height: 2000px"></div>' : %q)</script>`, pages, last)
	}
	recording := s.says(s.record(endless(1), scroll, scroll, click(100, 400)), "scroll down 5000 at 50%,50%", "  expect more to show", `click "Last"`, writes)
	s.replay(recording, variation{"longer", endless(3), heard("last"), ""}, variation{"all there", last, heard("last"), ""}, variation{"without it", endless(0), nil, `no button "Last"`})
	s.replay(s.written(`click "Last"`), variation{"a list that has grown since", endless(3), heard("last"), ""})
}

func TestAHurriedReplayPressesNothingThatIsAboutToGo(t *testing.T) {
	s := newTestBed(t)
	const stale, fresh = `<button onclick="record('stale')">Open</button>`, "`<button onclick=record('fresh')>Open</button>`"
	s.replay(s.written(`type "b" into the field "Search"`, `click "Open"`), variation{"a list that is being filtered",
		`<input aria-label=Search oninput="setTimeout(() => hits.innerHTML = ` + fresh + `, 250)"><p id=hits>` + stale, heard("fresh"), ""})
	s.replay(s.written(`click "Go"`, "expect perhaps a write", `click the link "Leave"`), variation{"a write after a pause",
		`<button onclick="setTimeout(record, 250, 'kept'); hits.innerHTML = '<a href=/>Leave</a>'">Go</button><p id=hits>`, heard("kept"), ""})
	s.replay(s.written(`click "Go"`, `click "Open"`),
		variation{"replaced after a pause", pressing("Go", "setTimeout(() => hits.innerHTML = "+fresh+", 250)") + `<p id=hits style="margin: 90px">` + stale, heard("Go", "fresh"), ""},
		variation{"moving", pressing("Go", "slide(performance.now())") + `<script>function slide(start) {
			const b = document.body.appendChild(Object.assign(document.createElement('button'), {textContent: 'Open', onclick: () => record(b.style.marginTop)}));
			(function frame() { b.style.marginTop = Math.min(300, 60 + performance.now() - start) + 'px'; if (b.style.marginTop != '300px') requestAnimationFrame(frame) })() }</script>`, heard("Go", "300px"), ""})
}

func TestAHurriedReplayWaitsNeitherForRestNorForPictures(t *testing.T) {
	s := newTestBed(t)
	// The page is at work for almost four seconds after each press.
	const toil = "(function toil(left) { window.left = left; if (left) setTimeout(toil, 950 + left, left - 1) })(4)"
	s.show(pressing("Go", toil+"; hits.innerHTML = `<button onclick='record(left > 0); "+toil+"'>Open</button>`") + `<p id=hits style="margin: 90px">`)
	frame := s.session.Screen().Frame
	end, err := s.session.Do(t.Context(), engine.Task{Text: "go", Decider: s.written(`click "Go"`, `click "Open"`).Player(nil, Options{Hurries: true})})
	if got := s.site.Recorded(); err != nil || fmt.Sprint(got) != "[Go true]" || s.session.Screen().Frame != frame {
		t.Errorf("the site recorded %q in %+v (%v)", got, end, err)
	}
}

func TestARunKeepsTheScrollsThatItsLastScreenRestsOn(t *testing.T) {
	s := newTestBed(t)
	const page = `<div style="height: 4000px"></div><button style="--x:0;--y:1600" onclick="record('far')">Far</button>`
	s.show(page)
	end := s.do(nil, action.Scroll{Point: action.Point{X: 640, Y: 360}, DY: 1500}, click(100, 120))
	s.pictures = true
	s.replay(s.stored((&recorder{keepsReadings: true}).record(s.session.Dir(), end.FirstStep, end.LastStep)), variation{"the same", page, heard("far"), ""})
}
