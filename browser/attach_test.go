//go:build unix

package browser

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	cdptarget "github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// personsChrome starts a Chrome with a debugging port, for which shop.test is on loopback and
// no other name exists.
func personsChrome(t *testing.T, downloads, page string) (address string) {
	return chromeWithPreferences(t, fmt.Sprintf(`{"download":{"default_directory":%q}}`, downloads), page)
}

func chromeWithPreferences(t *testing.T, preferences, page string) (address string) {
	program, err := chrome.Find("")
	must(t, err)
	profile, err := os.MkdirTemp("", "person") // A test's own folder may be too deep for Chrome's socket.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	must(t, os.Mkdir(filepath.Join(profile, "Default"), 0o700))
	must(t, os.WriteFile(filepath.Join(profile, "Default", "Preferences"), []byte(preferences), 0o600))
	cmd := exec.Command(program, "--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server", "--disable-background-networking",
		"--host-resolver-rules=MAP shop.test 127.0.0.1, MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir="+profile, page)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Dir = profile
	cmd.Env = append(os.Environ(), "TMPDIR="+profile)
	log, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	lines := bufio.NewScanner(log)
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		for lines.Scan() { // The log ends with Chrome's last process.
			continue
		}
		_ = cmd.Wait()
	})
	for lines.Scan() {
		if address, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			return address
		}
	}
	t.Fatal("Chrome opened no debugging port")
	return ""
}

func TestAttachedWorkLeavesThePersonsChromeAlone(t *testing.T) {
	t.Parallel()
	site := serve(t, `<a style="--x:0;--y:0" href="/file?name=ours.txt&size=2">Get</a><a style="--x:0;--y:50" target=_blank href="/reach">Open</a>
		<button style="--x:0;--y:100" onclick="new WebSocket('/socket').onopen = () => { record('socket'); this.append('.') }">Talk</button>`)
	site.Page("/mine", `<script>whenReleased(() => location = '/file?name=mine.zip&size=4')</script>`)
	site.Page("/reach", strings.ReplaceAll(`<img src="OUT"><iframe src="OUT"></iframe>
		<script>new WebSocket('OUT'); new WebSocket('OUT'.replace('localhost', '127.0.0.1'));
		new Worker(URL.createObjectURL(new Blob(["new WebSocket('OUT'); fetch('OUT')"])))</script>
		<a style="--x:0;--y:0" target=_blank href="OUT">Open</a>`, "OUT", site.OtherURL()+"/out"))
	site.Mux.HandleFunc("/out", func(_ http.ResponseWriter, r *http.Request) {
		site.Record(r.Host + " " + r.Header.Get("Upgrade"))
	})
	offerFiles(site)
	guardWithPassword(site)
	theirs, ours, mine := t.TempDir(), t.TempDir(), site.URL+"/mine"
	address := personsChrome(t, theirs, mine)
	site.URL = strings.Replace(site.URL, "127.0.0.1", "shop.test", 1)

	v := openWith(t, Options{CDP: address, DownloadDir: ours, Hosts: hostRules(t, site.URL)}, site)
	v.release()
	v.do(nthButton(0))
	v.wantNotice("is complete")
	v.do(nthButton(2))
	v.do(nthButton(1))
	v.wantNotice("--allow localhost")
	v.do(nthButton(0))
	if len(v.screen.Tabs) != 3 {
		t.Fatalf("tabs = %v", v.screen.Tabs)
	}
	v.do(action.Goto{URL: site.URL})
	logInByChallenge(v)
	v.wantRecorded("released", "socket", "bo:wrong", "ada:a:b")
	must(t, v.browser.Close())
	wantFiles(t, ours, "ours.txt 2")
	wantFiles(t, theirs, "mine.zip 4")

	again, err := chrome.Attach(t.Context(), address)
	must(t, err)
	defer again.Conn.Close()
	left, err := devtools.Call(t.Context(), again.Conn.Session(""), cdptarget.GetTargets, cdptarget.GetTargetsParams{Filter: cdptarget.Filter{{Type: "page"}}})
	if err != nil || len(left.TargetInfos) != 1 || left.TargetInfos[0].URL != mine {
		t.Fatalf("the tabs left are %v, %v", left.TargetInfos, err)
	}
}

func TestAttachedWritesWaitForPermits(t *testing.T) {
	t.Parallel()
	checkEveryWriteWaits(openWith(t, Options{CDP: personsChrome(t, t.TempDir(), page.Blank)}, inbox(t, waysToWrite...)))
}

func TestAnAttachedChromeSendsADroppedWriteOnceWithoutAPermit(t *testing.T) {
	t.Parallel()
	v := dropsWrites(t, Options{CDP: personsChrome(t, t.TempDir(), page.Blank)}, `fetch('/drop', {method: 'POST', body: 'Ada'})`)
	v.do(asSubmit(nthButton(0)))
	v.wantRecorded("POST")
}

func TestAChromeThatCannotCloseItsIdleConnectionsWritesAndSaysThatItMayResend(t *testing.T) {
	t.Parallel()
	address := chromeWithPreferences(t, `{"policy":{"url_blocklist":["chrome://net-internals"]}}`, page.Blank)
	v := openWith(t, Options{CDP: address}, inbox(t, `fetch('/in/save', {method: 'POST'})`))
	v.newRow(func(Write) bool { return true })
	v.submit(asSubmit(nthButton(0)))
	if v.wantRecorded("/in/save"); !v.row().MayResend() {
		t.Error("MayResend is false")
	}
}

func TestAContextInARunningChromeGetsItsCookiesAndKeepsItsDownloads(t *testing.T) {
	t.Parallel()
	pool, ours := newPool(t), t.TempDir()
	pool.CopiesCookies = true
	site, address := serve(t, ""), personsChrome(t, t.TempDir(), page.Blank)
	keepsLogin(site)
	offerFiles(site)
	openWith(t, Options{CDP: address}, site).do(action.Goto{URL: site.URL + "/in"})
	v := openWith(t, Options{CDP: address, Pool: pool, DownloadDir: ours}, site)
	v.do(action.Goto{URL: site.URL + "/who"}, action.Goto{URL: site.URL + "/file?name=a.zip&size=2"})
	v.wantRecorded("cookie:user=ada storage:")
	_, err := v.browser.Downloads(t.Context())
	must(t, errors.Join(err, v.browser.Close()))
	wantFiles(t, ours, "a.zip 2")
}

func TestTheServerReceivesEveryFileOfAMultipleInput(t *testing.T) {
	t.Parallel()
	for name, attached := range map[string]bool{"by path": false, "by content, for an attached Chrome": true} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, `<form method=post action=/save enctype=multipart/form-data>
				<input type=file name=f multiple style="--x:0;--y:0"><input type=submit style="--x:0;--y:50"></form>`)
			site.Mux.HandleFunc("/save", func(_ http.ResponseWriter, r *http.Request) {
				parts, _ := r.MultipartReader()
				for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
					content, _ := io.ReadAll(part)
					site.Record(part.FileName() + " " + string(content))
				}
			})
			files := twoFiles(t)
			options := pooled(Options{Files: files})
			if attached {
				options = Options{Files: files, CDP: personsChrome(t, t.TempDir(), page.Blank)}
			}
			v := openWith(t, options, site)
			v.wantRefusal("submits", uploadAt(50, 70, "a.txt"))
			v.do(uploadAt(50, 10, "a.txt"), uploadAt(50, 10, "b.txt"), uploadAt(50, 10, "b.txt"))
			if attached {
				must(t, os.Remove(files[0]))
			}
			v.do(click(50, 70))
			v.wantRecorded("a.txt alpha", "b.txt beta")
		})
	}
}

func TestAnAttachedChromePrintsSavesAndTakesAFolder(t *testing.T) {
	t.Parallel()
	address := personsChrome(t, t.TempDir(), page.Blank)
	checkPrinting(t, Options{CDP: address})

	site := serve(t, `<a style="--x:0;--y:0" href="OTHER/file?name=a.zip&size=2">Get</a><input type=file webkitdirectory style="--x:0;--y:50" onchange="record(files.length)">`)
	offerFiles(site)
	folder := filepath.Dir(twoFiles(t)[0])
	v := openWith(t, Options{CDP: address, DownloadDir: t.TempDir(), Files: []string{folder}}, site)
	v.do(saveAt(20), uploadAt(50, 60, filepath.Base(folder)))
	v.wantDownloads("a.zip")
	v.wantRecorded("2")
}
