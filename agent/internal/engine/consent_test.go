package engine

import (
	"context"
	"image"
	"image/jpeg"
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

// transfer is a page whose patch at 400,20 is red until the amount is changed, and then green.
const transfer = `<input id=amount aria-label=Amount value=10 style="--x:0;--y:0" oninput="patch.style.background = '#0f0'">
	<div id=patch style="--x:300;--y:0;background:#f00"></div><p id=fee style="--x:300;--y:100">Fee 1</p>
	<input id=payee aria-label=Payee value=Ada style="--x:300;--y:200"><input id=account type=hidden name=account value=1>
	<button id=wire style="--x:0;--y:100" onclick="record('paid ' + amount.value)">Wire it</button>`

var (
	enterAmount = typeAt(20, "9500")
	wire        = action.Click{Point: action.Point{X: 100, Y: 120}, Button: "left", Count: 1, Effect: action.Irreversible}
)

func typeAt(y float64, text string) action.Type {
	return action.Type{Point: &action.Point{X: 100, Y: y}, Text: text, Replace: true}
}

// approver says yes, and keeps what it was shown.
type approver struct {
	person
	words     []string
	meanwhile func()
}

func (a *approver) Approve(_ context.Context, what string) (bool, error) {
	if a.words = append(a.words, what); a.meanwhile != nil && len(a.words) == 1 {
		a.meanwhile()
	}
	return true, nil
}

func (f *fixture) approves() *approver {
	a := &approver{}
	f.config.Person = a
	return a
}

func (f *fixture) pictureIn(words string) image.Image {
	f.Helper()
	_, path, _ := strings.Cut(words, "\nPicture: ")
	file, err := os.Open(path)
	check.Must(f, err)
	defer file.Close()
	picture, err := jpeg.Decode(file)
	check.Must(f, err)
	return picture
}

func (f *fixture) wantUnsaid(text string, words ...string) {
	f.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			f.Errorf("%q stands in:\n%s", word, text)
		}
	}
}

func TestAnApprovalShowsThePageAsItIsJustBeforeThePress(t *testing.T) {
	f := newFixture(t, transfer+`<input aria-label=PIN style="--x:0;--y:200"><input aria-label=Passphrase type=password style="--x:0;--y:300">
		<select aria-label=Speed style="--x:0;--y:400"><option>Slow<option>Instant</select>
		<input aria-label=Monthly type=checkbox name=how style="--x:0;--y:500"><input aria-label=Yearly type=checkbox name=how style="--x:300;--y:500">
		<input aria-label=Note style="--x:0;--y:600" oninput="value = value.toUpperCase()">`)
	secret, err := guard.ParseSecret("PIN", func(string) (string, bool) { return "k7-31x9-qq", true })
	check.Must(t, err)
	f.config.Secrets = []guard.Secret{secret}
	asked := f.approves()
	f.play(decide(enterAmount, typeAt(220, "{{PIN}}"), typeAt(320, "open sesame"), action.Select{Point: action.Point{X: 100, Y: 420}, Option: "Instant"},
		modeltest.Click(100, 520), typeAt(620, "rent"), wire), decide(succeed))
	f.wantEnding(history.Success, "")
	f.wantRecorded("paid 9500")
	words := asked.words[0]
	check.Words(t, words, `Click "Wire it".`, "Amount: 9500\n", "PIN: {{PIN}}\n", "Passphrase: (hidden)\n", "Speed: Instant\n", "Monthly: yes\n", "Note: RENT\n")
	f.wantUnsaid(words, "31x9", "sesame", "Payee", "Yearly")
	f.wantUnsaid(f.requests[1].Text(), "Wire it", "Monthly")
	picture := f.pictureIn(words)
	if hue := sitetest.Hue(picture, 400, 20); hue != "green" {
		t.Errorf("the patch is %s, so the picture is from before the turn", hue)
	}
	if sitetest.Hue(picture, 100, 140) == "white" || sitetest.Hue(picture, 100, 150) != "white" {
		t.Error("the button is not outlined")
	}
}

func TestAnApprovalHasADialogsTextAndWhatEarlierPagesTook(t *testing.T) {
	f := newFixture(t, `<form action=/review><input name=amount aria-label=Amount value=10 style="--x:0;--y:0"><button style="--x:0;--y:100">Next</button></form>`)
	f.site.Page("/review", `<button style="--x:0;--y:100" onclick="confirm('Send it all?') && record(location.search)">Wire it</button>`)
	asked := f.approves()
	f.play(decide(enterAmount, modeltest.Click(100, 120)), decide(wire), decide(action.Dialog{Accept: true, Effect: action.Irreversible}), decide(succeed))
	f.wantEnding(history.Success, "")
	f.wantRecorded("?amount=9500")
	check.Words(t, asked.words[0], "Entered on earlier pages:\n  Amount: 9500")
	check.Words(t, asked.words[1], `Accept the dialog, which came after: click "Wire it".`, "The page asks: Send it all?", "Amount: 9500")
}

func TestBehindADialogNoPictureFromBeforeAnEntryIsShown(t *testing.T) {
	f := newFixture(t, transfer+`<script>wire.onclick = () => confirm('Sure?') && record('paid ' + amount.value)</script>`)
	asked := f.approves()
	f.play(decide(enterAmount, modeltest.Click(100, 120)), decide(action.Dialog{Accept: true, Effect: action.Irreversible}), decide(succeed))
	f.wantRecorded("paid 9500")
	check.Words(t, asked.words[0], "The page asks: Sure?", "Amount: 9500")
	if sitetest.Hue(f.pictureIn(asked.words[0]), 400, 20) == "red" {
		t.Error("the picture shows the amount as it was before the turn")
	}
}

func TestNothingIsPressedIfThePageChangesWhileThePersonDecides(t *testing.T) {
	for change, isPressed := range map[string]bool{
		"amount.value = 99999":       false,
		"payee.value = 'Bob'":        false,
		"account.value = 2":          false,
		"fee.textContent = 'Fee 90'": false,
		"left.textContent = '9:59'":  true,
	} {
		t.Run(change, func(t *testing.T) {
			f := newFixture(t, transfer+`<p id=left style="--x:0;--y:300">10:00</p><script>whenReleased(() => { `+change+` })</script>`)
			f.approves().meanwhile = func() { f.site.Release() }
			f.play(decide(enterAmount, wire), decide(succeed))
			if isPressed {
				f.wantRecorded("released", "paid 9500")
				return
			}
			f.wantRecorded("released")
			f.wantTold(1, "the page changed while the person was deciding")
			f.wantUnsaid(f.requests[1].Text(), "99999", "Bob", "Fee")
		})
	}
}

func TestAPageThatNeverStandsStillCanBeApprovedOnceThePersonIsTold(t *testing.T) {
	f := newFixture(t, transfer+`<p id=offer style="--x:0;--y:300"></p><script>let n = 0; setInterval(() => offer.textContent = 'Offer ' + ++n, 10)</script>`)
	asked := f.approves()
	f.run(func(int, modeltest.Request) modeltest.Reply {
		if len(f.site.Recorded()) > 0 {
			return decide(succeed)
		}
		return decide(wire)
	})
	f.wantRecorded("paid 10")
	check.Words(t, asked.words[len(asked.words)-1], "Keeps changing, and may differ by then: Offer ")
}

func TestNoActionOfATurnFollowsATakeOver(t *testing.T) {
	// The holds come before the model's call, the entry, the press, and after the approval.
	for name, at := range map[string]int{"between two actions": 3, "during an approval": 4} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, transfer)
			holds, asked := 0, f.approves()
			f.config.Hold = func(context.Context) (bool, error) {
				holds++
				return holds == at, nil
			}
			f.play(decide(enterAmount, wire, wire), decide(succeed))
			f.wantEnding(history.Success, "")
			f.wantRecorded()
			f.wantTold(1, "The person took over")
			check.Words(t, f.requests[1].Text(), "The rest of this turn was not done")
			if acts := f.steps()[0].Acts; len(asked.words) != at-3 || acts[0].Outcome != history.Performed || acts[1].Outcome != history.Skipped {
				t.Errorf("%d approvals were asked for, and the actions are %+v", len(asked.words), acts)
			}
		})
	}
	t.Run("during a question", func(t *testing.T) {
		f := newFixture(t, counter)
		f.config.Person = person{answer: "I did it myself"}
		f.play(decide(action.Ask{Question: "Please log in."}, press), decide(succeed))
		f.wantRecorded()
		f.wantTold(1, "The actions after it were skipped")
	})
}

func TestAPasswordThatIsYetToBeTypedIsNotShown(t *testing.T) {
	f := newFixture(t, `<input aria-label=Passphrase type=password style="--x:0;--y:0" onkeydown="event.key == 'Enter' && record(value)">`)
	asked, confirm := f.approves(), typeAt(20, "open sesame")
	confirm.Enter, confirm.Effect = true, action.Irreversible
	f.play(decide(confirm), decide(succeed))
	f.wantRecorded("open sesame")
	check.Words(t, asked.words[0], `Type "(hidden)" into the field "Passphrase", and press Enter.`)
	f.wantUnsaid(asked.words[0], "sesame")
}
