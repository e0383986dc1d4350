package suite

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/gesture"
	hand "github.com/fovea-agent/fovea/browser/gesture/gesturetest"
	"github.com/fovea-agent/fovea/browser/guard"
)

const controls = `<style>.menu ul { display: none; position: absolute; margin: 0; top: 40px } .menu:hover ul { display: block }</style>
<input aria-label="Name" id="who" style="--x:0;--y:0"><input aria-label="Secret" id="word" type="password" style="--x:0;--y:50">
<select aria-label="Size" id="size" style="--x:0;--y:100"><option>Small<option>Large</select>
<input aria-label="Day" id="day" type="date" style="--x:0;--y:150"><input aria-label="Gift" id="gift" type="checkbox" style="--x:0;--y:200">
<button style="--x:0;--y:250" onclick="paper.click()">Attach</button><input id="paper" type="file" hidden>
<div class="menu" style="--x:300;--y:0"><a href="#">More</a><ul><li><a href="#" style="display:block;width:150px;height:40px" onclick="record('extra')">Extra</a></ul></div>
<button style="--x:0;--y:300" onclick="if (confirm('Sure?')) { record([who.value, word.value, size.value, day.value, gift.checked, paper.files[0].name]); said.textContent = 'All in' }">Send</button>
<p id="said" style="--x:300;--y:300"></p>`

func TestWhatAPersonShowsReplaysAndTheirPasswordIsInNoFile(t *testing.T) {
	const password = "Wq7-zebra"
	s := newShop(t, "")
	must(t, os.Remove(s.path()))
	s.serve(controls)
	paper := filepath.Join(t.TempDir(), "paper.txt")
	must(t, os.WriteFile(paper, []byte("text"), 0o600))
	config := s.options.Config
	config.URL, config.Out = s.site.URL+"/shop/", t.TempDir()
	choose := func(text, path string) []gesture.Gesture {
		return hand.Just(gesture.Gesture{Kind: gesture.Choose, Accept: true, Text: text, Path: path})
	}
	saved, err := Record(s.ctx, Recording{Config: config, Path: s.path(), OnBegin: func(string) {}, OnCheck: func(Step) {}, Seat: engine.Seat{
		Show: func(browser.View) {},
		Gestures: hand.Queue(
			hand.Type("W"), // It has missed its field.
			hand.Click(100, 20), hand.Type("Anx", "Backspace"), hand.Just(gesture.Gesture{Kind: gesture.Paste, Text: "n 東京"}), hand.Type("", "Tab"), hand.Type(password),
			hand.Click(100, 120), choose("Large", ""), hand.Click(190, 170), choose("2031-02-03", ""), hand.Click(100, 220), hand.Click(100, 270), choose("paper.txt", paper),
			hand.Click(315, 10)[:1], hand.Just(gesture.Gesture{Kind: gesture.Mark, X: 315, Y: 10}), hand.Click(400, 60), hand.Click(100, 320), hand.Just(gesture.Gesture{Kind: gesture.Answer, Accept: true}),
			hand.Just(gesture.Gesture{Kind: gesture.Mark, X: 310, Y: 310}), hand.Just(gesture.Gesture{Kind: gesture.Finish, Accept: true}),
		),
	}})
	must(t, err)
	for _, dir := range []string{s.dir, config.Out} {
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(password)) || bytes.Contains(data, []byte(`"keys":"W"`)) {
				t.Errorf("%s holds the password, or a key of it", path)
			}
			return err
		}))
	}
	text, err := os.ReadFile(s.path())
	must(t, err)
	for _, want := range []string{`type "Ann 東京" into the field "Name"`, `type "{{PASSWORD}}" into the field "Secret"`, `hover over the link "More"`, "- see: All in"} {
		if !strings.Contains(string(text), want) || !slices.Equal(saved.Secrets, []string{"PASSWORD"}) {
			t.Fatalf("the test lacks %s, or its secrets %q are wrong:\n%s", want, saved.Secrets, text)
		}
	}

	s.options.Config.Frozen = true
	s.options.Secret = func(name string) (guard.Secret, error) {
		return guard.ParseSecret(name, func(string) (string, bool) { return password, true })
	}
	s.run(Passed)
	once := []string{"extra", "Ann 東京," + password + ",Large,2031-02-03,true,paper.txt"}
	if got := s.site.Recorded(); !slices.Equal(got, slices.Concat(once, once)) {
		t.Errorf("the site recorded %q, want %q twice", got, once)
	}
}

// showByHand records a test on a page from some gestures, and returns its file.
func (s *shop) showByHand(page string, gestures ...[]gesture.Gesture) (Saved, string) {
	s.Helper()
	must(s.T, os.Remove(s.path()))
	s.serve(page)
	config := s.options.Config
	config.URL, config.Out = s.site.URL+"/shop/", s.TempDir()
	seat := engine.Seat{Show: func(browser.View) {}, Gestures: hand.Queue(append(gestures, hand.Just(gesture.Gesture{Kind: gesture.Finish, Accept: true}))...)}
	saved, err := Record(s.ctx, Recording{Config: config, Path: s.path(), OnBegin: func(string) {}, OnCheck: func(Step) {}, Seat: seat})
	must(s.T, err)
	text, err := os.ReadFile(s.path())
	must(s.T, err)
	s.options.Config.Frozen = true
	return saved, string(text)
}

// ticketDesk gives a ticket in some words, and asks for it on the next page.
func ticketDesk(words, ticket string) string {
	return `<div id="desk"><p style="--x:600;--y:0">Silver Lake</p><button style="--x:0;--y:0" onclick="given.hidden = false">Issue</button>
<p id="given" style="--x:300;--y:100" hidden>` + words + ticket + `</p><a style="--x:0;--y:50" href="?next">Next</a></div>
<div id="gate" hidden><input aria-label="Code" id="code" style="--x:0;--y:0"><input aria-label="Town" id="town" style="--x:0;--y:50">
<button style="--x:0;--y:100" onclick="record([code.value, town.value]); said.textContent = 'Admitted with ' + code.value">Enter</button><p id="said" style="--x:300;--y:100"></p></div>
<script>gate.hidden = !(desk.hidden = location.search !== '')</script>`
}

func carryTicket(ticket string) []gesture.Gesture {
	return slices.Concat(hand.Click(100, 20), hand.Click(20, 60), hand.Click(100, 20), hand.Just(gesture.Gesture{Kind: gesture.Paste, Text: ticket}),
		hand.Type("", "Tab"), hand.Type("Silver Lake"), hand.Click(100, 120), hand.Just(gesture.Gesture{Kind: gesture.Mark, X: 310, Y: 110}))
}

func TestAValueThatAPersonTookFromAnEarlierPageIsReadAgain(t *testing.T) {
	s := newShop(t, "")
	saved, text := s.showByHand(ticketDesk("Your ticket: ", "TK-4821"), carryTicket("TK-4821"))
	if strings.Contains(text, "4821") || !strings.Contains(text, `- read: the value after "Your ticket:"`) || !strings.Contains(text, `type "Silver Lake"`) || len(saved.Warnings) > 0 || saved.Checks != 1 {
		t.Fatalf("it was saved as %+v:\n%s", saved, text)
	}
	s.serve(ticketDesk("Your ticket: ", "TK-7730"))
	s.run(Passed)
	if got, want := s.site.Recorded(), []string{"TK-4821,Silver Lake", "TK-7730,Silver Lake"}; !slices.Equal(got, want) {
		t.Errorf("the site recorded %q, want %q", got, want)
	}
}

func TestAnIDThatAPersonTookFromAPlaceWithNoLabelIsNotRepeated(t *testing.T) {
	s := newShop(t, "")
	saved, text := s.showByHand(ticketDesk("1111<br>", "TK-4821"), carryTicket("TK-4821"))
	if len(saved.Warnings) != 1 || !strings.Contains(saved.Warnings[0], "no label") {
		t.Errorf("it was saved as %+v:\n%s", saved, text)
	}
	s.run(Failed)
	if got := s.site.Recorded(); len(got) != 1 {
		t.Errorf("the site recorded %q, want only what the person sent", got)
	}
}

func TestAShortcutOfTwoKeysReplays(t *testing.T) {
	s := newShop(t, "")
	_, text := s.showByHand(`<h1 id="title" style="--x:0;--y:0">Home</h1><script>let last
onkeydown = ({key}) => { if (last === 'g' && key === 'i') { title.textContent = 'Inbox'; record('inbox') }; last = key }</script>`, hand.Type("wgi"))
	s.run(Passed)
	if got := s.site.Recorded(); !slices.Equal(got, []string{"inbox", "inbox"}) || strings.Contains(text, "press w") {
		t.Errorf("the site recorded %q of:\n%s", got, text)
	}
}
