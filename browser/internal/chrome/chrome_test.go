//go:build unix

package chrome

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// privateTemp moves the temporary folder, and fails the test if anything is left in it.
func privateTemp(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() { wantEmpty(t, dir) })
	return dir
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left := must(os.ReadDir(dir))(t); len(left) > 0 {
		t.Errorf("%s still holds %v", dir, left)
	}
}

func TestAPageGetsTheChosenLocaleAndNoPrompts(t *testing.T) {
	tab := open(t, start(t, Options{Locale: "de-DE"}), serve(t, ""))
	for expression, want := range map[string]string{
		`navigator.language`:                                     "de-DE",
		`navigator.userAgent.includes("HeadlessChrome/")`:        "true",
		`Notification.requestPermission()`:                       "denied",
		`window.open("about:blank")`:                             "null",
		`!!document.createElement("canvas").getContext("webgl")`: "true",
	} {
		if got := evaluate(t, tab, expression); got != want {
			t.Errorf("%s = %s, want %s", expression, got, want)
		}
	}
}

func TestOnlyPagesUseTheNetwork(t *testing.T) {
	var mu sync.Mutex
	var hosts []string
	site := serve(t, "")
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		hosts = append(hosts, "http://"+r.Host)
		fmt.Fprint(w, `<html lang=de><form method=post><input name=email value=a@b.test><input type=password name=p value=password></form>`)
	}))
	defer proxy.Close()

	c := start(t, Options{ProxyServer: proxy.URL})
	evaluate(t, open(t, c, site), `setTimeout(() => document.forms[0].submit(), 200)`)
	time.Sleep(3 * time.Second) // Chrome's own services call within this time; silence has no event.
	stop(t, c)

	mu.Lock()
	defer mu.Unlock()
	if got := slices.Compact(hosts); !slices.Equal(got, []string{site}) {
		t.Errorf("the proxy was asked for %v, want only %s", got, site)
	}
}

func TestAKeptProfileKeepsCookiesButNoTabs(t *testing.T) {
	options := Options{ProfileDir: filepath.Join(t.TempDir(), "work")}
	privateTemp(t)
	site := serve(t, "")
	first := start(t, options)
	evaluate(t, open(t, first, site+"/old"), `[document.cookie = "session=1", document.cookie = "lasting=2; max-age=999"]`)
	stop(t, first)

	second := start(t, options)
	if got := evaluate(t, open(t, second, site), `document.cookie.split("; ").sort()`); got != "lasting=2,session=1" {
		t.Errorf("cookies are %q", got)
	}
	var pages []string
	for _, info := range must(devtools.Call(bounded(t), second.Conn.Session(""), target.GetTargets, target.GetTargetsParams{}))(t).TargetInfos {
		if info.Type == "page" {
			pages = append(pages, info.URL)
		}
	}
	if !slices.Equal(pages, []string{site + "/"}) {
		t.Errorf("the tabs are %v, want only the new one", pages)
	}
	if mode := must(os.Stat(options.ProfileDir))(t).Mode().Perm(); mode != 0o700 {
		t.Errorf("the profile's mode is %o", mode)
	}
}

func TestAProfileInUseIsRefused(t *testing.T) {
	options := Options{Headless: true, ProfileDir: t.TempDir()}
	start(t, options)
	_, err := Start(bounded(t), options)
	wantError(t, err, "in use", "--profile")
}

func TestAStaleLockFromAnotherHostDoesNotStopAStart(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("another-host-4242", filepath.Join(dir, "SingletonLock")); err != nil {
		t.Fatal(err)
	}
	if got := evaluate(t, open(t, start(t, Options{ProfileDir: dir}), serve(t, "<title>up</title>")), "document.title"); got != "up" {
		t.Errorf("the title is %q", got)
	}
}

func TestAFailedStartNamesTheCauseAndLeavesNothing(t *testing.T) {
	for name, test := range map[string]struct{ program, want string }{
		"no sandbox": {script(t, "echo 'FATAL: No usable sandbox!' >&2; exit 1"), "user namespaces"},
		"no X":       {script(t, "echo 'Missing X server or $DISPLAY' >&2; exit 1"), "--headless"},
		"not Chrome": {script(t, `printf 'bad \033[2J' >&2; exit 3`), `"bad \x1b[2J"`},
		"missing":    {filepath.Join(t.TempDir(), "absent"), installCommand()},
	} {
		t.Run(name, func(t *testing.T) {
			privateTemp(t)
			_, err := Start(bounded(t), Options{Path: test.program, Headless: true})
			wantError(t, err, test.want)
		})
	}
}

func TestAStartEndsWithItsContext(t *testing.T) {
	program := script(t, "sleep 600")
	privateTemp(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Start(ctx, Options{Path: program, Headless: true}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestOurSecretsDoNotReachChrome(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "hunter2")
	t.Setenv("LC_TIME", "C")
	dump := filepath.Join(t.TempDir(), "env")
	_, err := Start(bounded(t), Options{Path: script(t, "env > "+dump), Headless: true})
	wantError(t, err, "did not start")
	if env := string(must(os.ReadFile(dump))(t)); strings.Contains(env, "hunter2") || !strings.Contains(env, "LC_TIME=C") {
		t.Errorf("Chrome's environment is:\n%s", env)
	}
}

func TestStoppingAnAttachedChromeOnlyDisconnects(t *testing.T) {
	dir := t.TempDir()
	owner := start(t, Options{Path: withFlags(t, "--remote-debugging-port=0"), ProfileDir: dir})
	var address []string
	eventually(t, "Chrome listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		address = strings.Fields(string(text))
		return len(address) == 2
	})
	port, path := address[0], address[1]
	// A port that was opened at chrome://inspect has only this.
	socketOnly := http.NewServeMux()
	socketOnly.Handle("/devtools/browser", &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL = &url.URL{Scheme: "http", Host: "127.0.0.1:" + port, Path: path}
	}})
	inspected := httptest.NewServer(socketOnly)
	defer inspected.Close()
	for _, address := range []string{inspected.Listener.Addr().String(), "localhost:" + port, "http://127.0.0.1:" + port + "/", "ws://127.0.0.1:" + port + path} {
		attached := must(Attach(bounded(t), address))(t)
		stop(t, attached)
		if _, err := greet(bounded(t), attached.Conn); !errors.Is(err, devtools.ErrClosed) {
			t.Errorf("%s: a call after Stop gave %v", address, err)
		}
	}
	if _, err := greet(bounded(t), owner.Conn); err != nil {
		t.Errorf("Chrome did not survive: %v", err)
	}
}

func TestAttachErrorsHideTokens(t *testing.T) {
	site := serve(t, "not Chrome")
	for address, want := range map[string]string{
		site + "?token=hunter2":                        "not a debugging port",
		"ws" + site[len("http"):] + "/x?token=hunter2": "cannot attach",
		"ftp://hunter2@localhost":                      "--cdp takes",
	} {
		_, err := Attach(bounded(t), address)
		wantError(t, err, want)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("the token is in %q", err)
		}
	}
}

func TestASweepSparesLiveNewAndForeignFolders(t *testing.T) {
	parent := t.TempDir()
	live := must(newScratch(parent))(t)
	defer live.lock.Close()
	dead := must(newScratch(parent))(t)
	if err := dead.lock.Unlock(); err != nil {
		t.Fatal(err)
	}
	folder := func(prefix string, age time.Duration) string {
		dir := must(os.MkdirTemp(parent, prefix))(t)
		if err := os.Chtimes(dir, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	stays := map[string]bool{
		live.dir: true, folder(scratchPrefix, 0): true, folder("other", time.Hour): true,
		dead.dir: false, folder(scratchPrefix, time.Hour): false,
	}
	sweep(parent)
	for dir, want := range stays {
		if _, err := os.Stat(dir); (err == nil) != want {
			t.Errorf("%s: stat gave %v, want it to stay: %t", dir, err, want)
		}
	}
}
