package browser

import (
	"net/http"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

var (
	acceptDialog  = action.Dialog{Accept: true}
	dismissDialog = action.Dialog{}
)

func replyWith(text string) action.Dialog { return action.Dialog{Accept: true, Text: &text} }

func answerEachKindOfDialog(v *visit) {
	v.do(nthButton(0), acceptDialog)
	v.wantRefusal("read the dialog", nthButton(1), acceptDialog)
	v.wantNotice(`confirm dialog is open: "Sure?"`)
	v.wantRefusal("a dialog is open", action.Reload{})
	v.do(dismissDialog)
	v.do(nthButton(2))
	v.wantNotice(`"Name?" (default text "Bo")`)
	v.do(replyWith("Ada"))
	v.wantRecorded("alerted", "false", "Ada")
}

var dialogButtons = buttonsFor(`alert('Hi'); record('alerted')`, `record(confirm('Sure?'))`, `record(prompt('Name?', 'Bo'))`)

func TestADialogIsToldAndItsAnswerReachesThePage(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe style="border:0; height:200px" src="OTHER/frame"></iframe>`)
	site.Page("/frame", dialogButtons)
	answerEachKindOfDialog(openSite(t, site))
}

func TestADialogThatNoActionOpenedIsTold(t *testing.T) {
	t.Parallel()
	site := serve(t, `<script>const gate = new EventSource('/gate'); gate.onmessage = () => { gate.close(); record('now'); record(confirm('Late')) }</script>`)
	site.Page("/loading", `<script>record(confirm('Early'))</script>`+greenPage)
	v := openSite(t, site)
	v.do(action.Goto{URL: site.OtherURL() + "/loading", NewTab: true})
	v.wantNotice("Early")
	v.do(acceptDialog)
	v.wantHue(600, 400, "green")
	v.release()
	must(t, v.browser.window.Await(t.Context(), func() bool { return v.browser.window.CurrentLocked().StateLocked().HasDialog }))
	v.wantRefusal("a dialog is open", nthButton(0))
	v.wantNotice("Tab 1 opened a dialog")
	v.do(dismissDialog)
	v.wantRecorded("true", "now", "false")
}

func TestDismissingBeforeunloadStaysAndAcceptingLeaves(t *testing.T) {
	t.Parallel()
	site := serve(t, greenPage)
	site.Page("/draft", buttonsFor(`this.append('.')`)+`<a style="--x:0;--y:50" href="/">Leave</a>
		<script>onbeforeunload = (event) => event.preventDefault()</script>`)
	v := openWith(t, pooled(Options{}), site)
	for _, leave := range []action.Action{nthButton(1), action.Goto{URL: site.URL}, action.Back{}, action.CloseTab{Index: 2}} {
		t.Logf("%#v", leave)
		_, closes := leave.(action.CloseTab)
		v.do(action.Goto{URL: site.URL + "/draft", NewTab: closes})
		v.do(nthButton(0))
		for _, try := range []action.Action{action.Reload{}, leave} {
			v.do(try)
			v.wantNotice("beforeunload")
			v.do(dismissDialog)
			v.wantHue(600, 400, "white")
		}
		v.do(leave)
		v.do(acceptDialog)
		v.wantHue(600, 400, "green")
	}
}

func TestEndlessDialogsCloseThePage(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, buttonsFor(`for (;;) alert('Again')`)))
	v.do(nthButton(0))
	for range 10 {
		v.do(acceptDialog)
	}
	v.wantNotice("dialogs without end")
}

// guardWithPassword makes /private record the credentials that it is sent, and take only ada's.
func guardWithPassword(site *sitetest.Site) {
	site.Mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		user, password, given := r.BasicAuth()
		if given {
			site.Record(user + ":" + password)
		}
		if user != "ada" {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			http.Error(w, "Who are you?", http.StatusUnauthorized)
			return
		}
		site.Write(w, greenPage)
	})
}

func logInByChallenge(v *visit) {
	private := action.Goto{URL: v.site.URL + "/private"}
	v.do(private)
	v.wantNotice("login is needed")
	v.do(dismissDialog)
	v.do(private)
	v.wantRefusal("user:password", replyWith("ada"))
	v.do(replyWith("bo:wrong"))
	v.wantNotice("login is needed")
	v.do(replyWith("ada:a:b"))
	v.wantHue(600, 400, "green")
}

func TestABasicChallengeIsAnsweredAsADialog(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	guardWithPassword(site)
	v := openWith(t, pooled(Options{}), site)
	logInByChallenge(v)
	v.wantRecorded("bo:wrong", "ada:a:b")
}

func TestNothingOfAHeadedChromeTakesTheInput(t *testing.T) {
	sitetest.Display(t)
	site := serve(t, dialogButtons)
	guardWithPassword(site)
	site.Page("/prompts", buttonsFor(`print(); this.append('.')`, `Notification.requestPermission().then(record); this.append('.')`,
		`location = 'zoommtg://join'`, `fetch('/private').then((r) => record(r.status), () => {}); this.append('.')`)+
		`<form method=post action=/home><input name=user value=admin><input type=password name=password value=password>
		<button style="--x:0;--y:200">Log in</button></form>`)
	site.Page("/home", buttonsFor(`record('home'); this.append('.')`))
	v := openWith(t, Options{}, site)
	answerEachKindOfDialog(v)
	v.do(action.Goto{URL: site.URL + "/prompts"})
	v.do(nthButton(0), nthButton(1), nthButton(2))
	v.wantNotice("no other program")
	v.do(nthButton(3))
	v.wantNotice("login is needed")
	v.do(dismissDialog)
	v.do(nthButton(4))
	v.do(nthButton(0))
	logInByChallenge(v)
	v.wantRecorded("alerted", "false", "Ada", "denied", "401", "home", "bo:wrong", "ada:a:b")

	site.Page("/lamp", sitetest.Plain)
	workOutOfSight(v, v.putAnotherTabBefore)
}
