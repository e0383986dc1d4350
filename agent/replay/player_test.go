package replay

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/testdata/check"
)

func button(label string, x, y int) string {
	return fmt.Sprintf(`<button style="--x:%d;--y:%d" onclick="record('%s')">%[3]s</button>`, x, y, label)
}

// table has rows of 40 pixels, each with a button at x 200 to 300 that records the row's first word.
func table(rows ...string) string {
	page := `<style>td, td * { padding: 0; height: 40px } td button { width: 100px; display: block }</style><table cellspacing=0>`
	for _, row := range rows {
		page += fmt.Sprintf(`<tr><td width=200>%s<td><button onclick="record('%s')">Delete</button>`, row, strings.Fields(row)[0])
	}
	return page + "</table>"
}

func TestAControlIsFoundWhereverItWent(t *testing.T) {
	s := newTestBed(t)
	save := button("Save", 0, 0)
	s.replay(s.record(save+button("Erase", 0, 50), click(100, 20)),
		variation{"the same", save, heard("Save"), ""},
		variation{"swapped", button("Erase", 0, 0) + button("Save", 0, 50), heard("Save"), ""},
		variation{"restyled", save + `<style>button { font: bold 22px serif; width: 70px !important }</style>`, heard("Save"), ""},
		variation{"below the fold", button("Save", 300, 3000), heard("Save"), ""},
		variation{"in a frame", `<iframe style="margin: 90px" srcdoc="` + html.EscapeString(`<script>record = parent.record</script>`+save) + `"></iframe>`, heard("Save"), ""},
		variation{"in a closed root", `<br><br><br><x-box><template shadowrootmode=closed>` + save + `</template></x-box>`, heard("Save"), ""},
		variation{"relabelled", button("Save all", 0, 0), nil, `no button "Save"; the page has Save all`},
		variation{"with a twin", save + button("Save", 0, 50), nil, "twice"},
		variation{"with a twin in a frame", save + `<iframe style="margin: 90px" srcdoc="<button>Save</button>"></iframe>`, nil, "twice"},
		variation{"covered", save + `<div style="position: fixed; inset: 0" onclick="record('cover')"></div>`, nil, `"Save" is`},
		variation{"disabled", strings.Replace(save, "<button", "<button disabled", 1), nil, "disabled"},
	)
}

func TestARowIsKnownByItsText(t *testing.T) {
	s := newTestBed(t)
	s.replay(s.record(table("Ada", "Bob 2 minutes ago <time>Monday</time>", "Cy"), click(250, 60)),
		variation{"moved, and older", table("Dee", "Cy", "Ada", "Bob an hour ago <time>2 Jan</time>"), heard("Bob"), ""},
		variation{"gone", table("Ada", "Cy"), nil, "no row"},
	)
	s.replay(s.record(table("Ada"), click(250, 20)), variation{"the only row is another", table("Bob"), nil, "no row"})

	cards := func(names ...string) string {
		page := `<style>.card, .card * { height: 40px; margin: 0; min-width: 100px; display: flex }</style>`
		for _, name := range names {
			page += fmt.Sprintf(`<div class=card><h3>%s</h3><div><span>$5</span><button onclick="record('%[1]s')">Add</button></div></div>`, name)
		}
		return page
	}
	s.replay(s.record(cards("Mug", "Cup"), click(250, 20)),
		variation{"cards, reordered", cards("Jug", "Cup", "Mug"), heard("Mug"), ""},
		variation{"the only card", cards("Mug"), heard("Mug"), ""},
		variation{"another card at that price", cards("Cup"), nil, "no button"},
	)
}

func canvas(top int, rows ...string) string {
	names, _ := json.Marshal(rows)
	return fmt.Sprintf(`<canvas id=c width=600 height=300 style="display: block; margin: %dpx 0 0 %d.0px"></canvas><script>
		const rows = %s, g = c.getContext('2d');
		g.font = '15px sans-serif';
		rows.forEach((row, i) => {
			g.fillStyle = '#26c'; g.fillRect(400, 40 * i + 5, 100, 30);
			g.fillStyle = '#fff'; g.fillText('Delete', 425, 40 * i + 25);
			g.fillStyle = '#000'; g.fillText(row, 10, 40 * i + 25);
		});
		c.onclick = (event) => record(rows[Math.floor(event.offsetY / 40)]);
	</script>`, top, top%10, names)
}

func TestPixelsFindWhatHasNoNameOfItsOwn(t *testing.T) {
	s := newTestBed(t)
	s.replay(s.record(canvas(0, "Order 16", "Order 17", "Order 18"), click(450, 100)),
		variation{"moved and reordered", canvas(33, "Order 18", "Order 16", "Order 17"), heard("Order 18"), ""},
		variation{"below the fold", canvas(2000, "Order 16", "Order 17", "Order 18"), heard("Order 18"), ""},
		variation{"cut by the fold", canvas(660, "Order 16", "Order 17", "Order 18"), heard("Order 18"), ""},
		variation{"one digit differs", canvas(0, "Order 16", "Order 17", "Order 13"), nil, "nothing looks"},
		variation{"twice", canvas(0, "Order 18", "Order 17", "Order 18"), nil, "several places"},
		variation{"under glass", canvas(0, "Order 16", "Order 17", "Order 18") + `<p style="position: fixed; inset: 0"></p>`, nil, "canvas"},
	)
	twins := func(upper, lower string) string {
		line := `<span style="--x:0;--y:%d">%s</span><button style="--x:300;--y:%[1]d" onclick="record('%[2]s')">Add</button>`
		return fmt.Sprintf(line, 0, upper) + fmt.Sprintf(line, 100, lower)
	}
	s.replay(s.record(twins("Mug", "Cup"), click(400, 12)), variation{"twins, swapped", twins("Cup", "Mug"), heard("Mug"), ""})
}

func TestALateTargetIsWaitedForAndAPresentOneIsNot(t *testing.T) {
	s := newTestBed(t)
	s.patience = time.Minute
	recording := s.record(button("Save", 0, 0), action.Wait{Seconds: 0.01}, click(100, 20))
	late := button("Save", 0, 0) + `<div id=veil style="position: fixed; inset: 0; background: gray"></div><script>setTimeout(() => veil.remove(), 1300)</script>`
	s.replay(recording, variation{"late", late, heard("Save"), ""})
	if end := s.replay(recording, variation{"there", button("Save", 0, 0), heard("Save"), ""}); end.LastStep-end.FirstStep != 1 {
		t.Errorf("took steps %d to %d, want only the click and the end", end.FirstStep, end.LastStep)
	}
}

func TestAPageThatChangedAfterItsPictureIsLookedAtAgain(t *testing.T) {
	s := newTestBed(t)
	recording := s.record(table("Ada", "Bob"), click(250, 20))
	s.show(table("Ada", "Bob") + `<script>whenReleased(() => document.querySelector('tbody').append(document.querySelector('tr')))</script>`)
	if !s.site.Release() {
		t.Fatal("the page did not change")
	}
	end := s.do(recording.Player(nil, Options{}))
	if got := s.site.Recorded()[s.heard+1:]; len(got) != 1 || got[0] != "Ada" || end.Handover != "" {
		t.Errorf("the site recorded %q in %+v; want Ada", got, end)
	}
}

func TestATargetThatChangesWhileConsentIsAskedForIsNotClicked(t *testing.T) {
	s := newTestBed(t)
	erase := click(250, 20)
	erase.Effect = action.Irreversible
	page := table("Ada") + `<script>whenReleased(() => (document.querySelector('td').textContent = 'Bob'))</script>`
	recording := s.record(table("Ada"), erase)
	s.whileAsked = func() { s.site.Release() }
	s.replay(recording, variation{"another row", page, heard("released"), "no row"})
}

func TestAReplayAsksAboutTheValuesOfNowAndAgainIfTheyChange(t *testing.T) {
	s := newTestBed(t)
	const page = `<input id=amount aria-label=Amount style="--x:0;--y:0">
		<button style="--x:0;--y:100" onclick="record(amount.value)">Pay</button>`
	pay := click(100, 120)
	pay.Effect, s.vars = action.Irreversible, Variables{"amount": "1234"}
	recording := s.record(page, action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "1234"}, pay)
	s.vars["amount"], s.approved, s.whileAsked = "9500", nil, sync.OnceFunc(func() { s.site.Release() })
	s.replay(recording, variation{"changed", page + `<script>whenReleased(() => amount.value = 9600)</script>`, heard("released", "9600"), ""})
	if len(s.approved) != 2 {
		t.Fatalf("the person was asked %q", s.approved)
	}
	check.Words(t, s.approved[0], `Click "Pay".`, "Amount: 9500")
	check.Words(t, s.approved[1], "Amount: 9600")
}

func TestAQuestionForThePersonAlwaysHandsOver(t *testing.T) {
	s := newTestBed(t)
	page := button("Save", 0, 0)
	s.replay(s.record(page, action.Ask{Question: "Which colour?"}, click(100, 20)), variation{"the same", page, nil, "asked a person"})
}

func TestVariablesAndSecretsAreRecordedByName(t *testing.T) {
	s := newTestBed(t)
	page := func(rows ...string) string {
		return table(rows...) + `<input aria-label=Name style="--x:400;--y:0" onkeydown="event.key == 'Enter' && record(this.value)">`
	}
	s.site.Page("/found", `<script>record(location.search)</script>`)
	s.vars = Variables{"url": s.site.URL, "user": "Ada King"}
	recording := s.record(page("Ada King "+password, "Bob Lee "+password), click(250, 20),
		action.Type{Point: &action.Point{X: 500, Y: 20}, Text: "Ada King {{PASSWORD}}", Effect: action.NoEffect},
		action.Key{Keys: "Enter", Effect: action.NoEffect}, action.Goto{URL: s.site.URL + "/found?q=Ada+King"})
	s.says(recording, `click "Delete" in the row "{{user}} {{PASSWORD}}"`, "  expect perhaps a write", `type "{{user}} {{PASSWORD}}" into the field "Name"`,
		`press Enter in the field "Name"`, "  expect a write", "  expect no error", `goto "{{url}}/found?q={{user|query}}"`)
	s.vars["user"] = "Bob Lee"
	s.replay(recording, variation{"another value", page("Ada King "+password, "Bob Lee "+password), heard("Bob", "Bob Lee "+password, "?q=Bob+Lee"), ""})
	delete(s.vars, "user")
	s.replay(recording, variation{"no value", page("Ada King"), nil, "the variable user"})
}

func TestKeysDialogsAndDragsHaveTargetsToo(t *testing.T) {
	s := newTestBed(t)
	focused := func(label string) string {
		return strings.Replace(button(label, 0, 0), "<button", "<button autofocus", 1)
	}
	s.replay(s.record(focused("Save"), action.Key{Keys: "Enter", Effect: action.NoEffect}),
		variation{"another focus", focused("Erase"), nil, "focus"})

	s.replay(s.written(`type "Ada" into the field "Name", at the caret`),
		variation{"a field without the focus", `<label>Name <input oninput="value == 'Ada' && record(value)"></label>`, heard("Ada"), ""})

	unallowed := s.written("press ctrl+p")
	s.replay(unallowed, variation{"a key outside --keys", `<body onkeydown="record('key')">`, nil, "--keys"})

	board := func(y int) string {
		return fmt.Sprintf(`<p style="--x:0;--y:%d; user-select: none" onmousedown="record('from')">Card<p style="--x:400;--y:0" onmouseup="record('to')">Done`, y)
	}
	s.replay(s.record(board(0), action.Drag{Point: action.Point{X: 20, Y: 20}, ToX: 450, ToY: 20}),
		variation{"one end moved", board(200), heard("from", "to"), ""})

	asking := func(question string) string {
		return fmt.Sprintf(`<button style="--x:0;--y:0" onclick="record(confirm('%s'))">Go</button>`, question)
	}
	s.replay(s.record(asking("Delete 1 file?"), click(100, 20), action.Dialog{Accept: true, Effect: action.NoEffect}),
		variation{"the same question", asking("Delete 1 file?"), heard("true"), ""},
		variation{"another question", asking("Delete 9 files?"), nil, "Delete 9 files?"})
}

func TestAnAnswerIsRepeatedOnlyFromTheScreensItWasReadFrom(t *testing.T) {
	s := newTestBed(t)
	page := func(first, last int) string {
		return fmt.Sprintf(`<button style="--x:0;--y:0" onclick="record('next'); sum.textContent = %d; this.remove()">Next</button><p id=sum style="--x:0;--y:90">%d`, last, first)
	}
	s.show(page(18, 40))
	s.replies <- modeltest.Reply{Text: strings.Replace(modeltest.Decide(click(100, 20)).Text, `"notes":null`, `"notes":"18 so far"`, 1)}
	s.do(nil, action.Done{Success: true, Answer: "58"})
	recording := s.stored(RecordRun(s.session.Dir(), nil))
	for answer, v := range map[string]variation{
		"58":                 {"the same", page(18, 40), heard("next"), ""},
		"the model's answer": {"another last figure", page(18, 46), heard("next"), "screen differs"},
	} {
		if end := s.replay(recording, v); end.Answer != answer {
			t.Errorf("%s: answered %q, want %q", v.name, end.Answer, answer)
		}
	}
	s.replay(recording, variation{"another noted figure", page(13, 40), nil, "screen differs"})
}
