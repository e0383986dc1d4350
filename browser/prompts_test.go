package browser

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/poll"
)

// awaitRecorded is for what Chrome answers in its own time, such as a request for a permission.
func (v *visit) awaitRecorded(want ...string) {
	v.Helper()
	_, err := poll.Until(v.Context(), patience, page.PollInterval, func() (bool, error) { return len(v.site.Recorded()) >= len(want), nil })
	must(v.T, err)
	v.wantRecorded(want...)
}

func TestAPageAndItsFramesFindAMouseAndADesktopsScreen(t *testing.T) {
	t.Parallel()
	const tell = `<script>record(matchMedia('(hover: hover) and (pointer: fine)').matches + ' ' + (screen.width >= 1280))</script>`
	site := serve(t, tell+`<iframe src="OTHER/inner"></iframe>`)
	site.Page("/inner", tell)
	openSite(t, site).wantRecorded("true true", "true true")
}

func TestAPasskeyIsDeclinedAndThePageGoesOn(t *testing.T) {
	t.Parallel()
	site := serve(t, buttonsFor(`ask('optional')`, `record('password'); this.append('.')`)+`<script>
		const ask = (mediation) => navigator.credentials.get({mediation, publicKey: {challenge: new Uint8Array(16)}}).catch((e) => { record(e.name); document.body.append('.') });
		ask('required')</script>`)
	site.URL = site.OtherURL() // An IP address can have no passkey.
	v := openSite(t, site)
	v.wantNotice("passkey")
	v.do(nthButton(0), nthButton(1))
	v.wantRecorded("NotAllowedError", "NotAllowedError", "password")
}

const asksForPosition = `navigator.geolocation.getCurrentPosition((p) => record(p.coords.latitude + ' ' + p.coords.longitude), (e) => record('denied ' + e.code)); this.append('.')`

func TestADeniedPermissionIsTold(t *testing.T) {
	t.Parallel()
	asks := []struct{ script, recorded, notice string }{
		{asksForPosition, "denied 1", "the location"},
		{`Notification.requestPermission().then(record); this.append('.')`, "denied", "notifications"},
		{`navigator.clipboard.readText().catch((e) => record(e.name)); this.append('.')`, "NotAllowedError", "the clipboard"},
	}
	v := open(t, buttonsFor(asks[0].script, asks[1].script, asks[2].script))
	var recorded []string
	for i, ask := range asks {
		_, err := v.browser.Do(t.Context(), v.aimed(nthButton(i)))
		must(t, err)
		recorded = append(recorded, ask.recorded)
		v.awaitRecorded(recorded...)
		v.look()
		v.wantNotice(ask.notice + ", which was denied")
	}
}

func (v *visit) aimed(a action.Action) action.Action {
	must(v.T, v.browser.Aim(v.Context(), []action.Action{a}))
	return a
}

func TestAGivenPositionReachesAFrameOfAnotherSite(t *testing.T) {
	t.Parallel()
	site := serve(t, `<iframe allow=geolocation style="--x:0;--y:0; border:0" src="OTHER/inner"></iframe>`)
	site.Page("/inner", buttonsFor(asksForPosition))
	v := openWith(t, pooled(Options{Geolocation: &Position{Latitude: 48.2, Longitude: 0}}), site)
	v.do(nthButton(0))
	v.awaitRecorded("48.2 0")
}

func TestWhatAPageCopiesIsWhatIsPasted(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, buttonsFor(`navigator.clipboard.writeText('one'); this.append('.')`,
		`navigator.clipboard.write([new ClipboardItem({'text/plain': new Blob(['two'], {type: 'text/plain'})})]).then(() => this.append('.'))`,
		`code.select(); this.append(document.execCommand('copy'))`,
		`navigator.clipboard.writeText('`+typedSecret+`'); this.append('.')`)+
		`<input id=code style="--x:250;--y:50" value=three><input style="--x:250;--y:0" oninput="record(value); value = ''">
		<script>oncopy = (e) => { e.isTrusted && record('the system clipboard was used') }</script>`)
	for i := range 3 {
		v.do(nthButton(i))
		v.do(click(300, 20), chord("ctrl+v"))
	}
	v.wantRefusal("never a secret", nthButton(3), click(300, 20), chord("ctrl+v"))
	v.wantRecorded("one", "two", "three")
}

func TestOnlyTheStartHostsBadCertificateIsAccepted(t *testing.T) {
	t.Parallel()
	site := serve(t, `<script>record('start'); const other = location.origin.replace('127.0.0.1', 'localhost')</script>
		<script>document.write('<img src=' + other + '/out>')</script>
		<a style="--x:0;--y:0" download href="/file?name=a.zip&size=2">Get</a><a style="--x:0;--y:50" target=_blank href=/popup>Open</a>`)
	site.Page("/popup", `<script>record('popup')</script>`)
	site.Mux.HandleFunc("/out", func(http.ResponseWriter, *http.Request) { site.Record("out") })
	offerFiles(site)
	staging := httptest.NewUnstartedServer(site.Mux)
	staging.Config.ErrorLog = log.New(io.Discard, "", 0)
	staging.Config.SetKeepAlivesEnabled(false) // Each request then has its certificate judged.
	staging.StartTLS()
	defer staging.Close()
	site.URL = staging.URL

	strict, err := Open(t.Context(), pooled(Options{}))
	must(t, err)
	if err := strict.Start(t.Context(), site.URL); err == nil || !strings.Contains(err.Error(), "--insecure") {
		t.Errorf("Start = %v, want a refusal that names --insecure", err)
	}
	must(t, strict.Close())

	dir := t.TempDir()
	v := openWith(t, pooled(Options{Insecure: true, DownloadDir: dir, Hosts: hostRules(t, site.URL, "localhost")}), site)
	v.wantNotice("localhost has a certificate that is not trusted")
	v.wantRefusal("not trusted", action.Goto{URL: site.OtherURL() + "/out"})
	v.do(nthButton(0))
	v.do(saveAt(20))
	v.wantDownloads("a (2).zip", "a.zip")
	v.do(nthButton(1))
	v.wantRecorded("start", "popup")
}

func TestTheViewportChangesWithinARun(t *testing.T) {
	t.Parallel()
	site := serve(t, `<style>@media (max-width: 500px) { button { background: #00f } }</style>`+buttonsFor(`record(innerWidth + 'x' + innerHeight); this.append('.')`)+
		`<button style="--x:1100;--y:0" onclick="record('off the screen')">Far</button>`)
	v := openWith(t, pooled(Options{}), site)
	v.wantRefusal("from 100 to 4096", action.Viewport{W: 5000, H: 600})
	v.wantRefusal("not done", action.Viewport{W: 400, H: 900}, click(1200, 20))
	if v.wantHue(10, 20, "blue"); v.screen.Size.X != 400 || v.screen.Size.Y != 900 || !v.screen.Changed() {
		t.Fatalf("the picture's size is %v", v.screen.Size)
	}
	v.do(nthButton(0))
	v.do(action.Goto{URL: site.URL, NewTab: true})
	v.do(nthButton(0))
	v.wantRecorded("400x900", "400x900")
}
