//go:build unix

package chrome

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"golang.org/x/net/websocket"
)

func TestEachSystemGetsItsFlags(t *testing.T) {
	const roomy, container = 8 << 30, 64 << 20
	for name, c := range map[string]struct {
		on         system
		has, lacks string
	}{
		"Linux":       {system{goos: "linux", sharedMemory: roomy}, "--disable-gpu", "--disable-dev-shm-usage --no-sandbox"},
		"a container": {system{goos: "linux", sharedMemory: container, isRoot: true}, "--disable-dev-shm-usage --no-sandbox", ""},
		"macOS":       {system{goos: "darwin", isRoot: true}, "MacAppCodeSignClone", "--disable-gpu --disable-dev-shm-usage --no-sandbox"},
		"Windows":     {system{goos: "windows"}, "msImplicitSignin --do-not-de-elevate", "--disable-gpu --disable-dev-shm-usage"},
	} {
		flags := c.on.flags(Options{Headless: true}, "profile", "scratch")
		// Chrome reads only the last list of features.
		for _, flag := range slices.Backward(flags) {
			if features, found := strings.CutPrefix(flag, "--disable-features="); found {
				flags = append(flags, strings.Split(features, ",")...)
				break
			}
		}
		for flag := range strings.FieldsSeq(c.has + " " + c.lacks) {
			if want := strings.Contains(c.has, flag); slices.Contains(flags, flag) != want {
				t.Errorf("%s: %s should be there: %t", name, flag, want)
			}
		}
	}
}

func TestWindowsBrowsersAreFoundWithTheVariablesThatMCPClientsPass(t *testing.T) {
	const chrome, edge = "/Google/Chrome/Application/chrome.exe", "/Microsoft/Edge/Application/msedge.exe"
	for name, c := range map[string]struct {
		variables map[string]string
		want      []string
	}{
		"the Python SDK": {
			map[string]string{"SYSTEMDRIVE": "D:", "LOCALAPPDATA": "D:/Local"},
			[]string{"D:/Program Files" + chrome, "D:/Local" + chrome, "D:/Program Files (x86)" + edge},
		},
		"the TypeScript SDK": {
			map[string]string{"SYSTEMDRIVE": "C:", "PROGRAMFILES": "E:/Apps"},
			[]string{"E:/Apps" + chrome, "C:/Program Files (x86)" + edge},
		},
		"only a home": {map[string]string{"USERPROFILE": "C:/Users/u"}, []string{"C:/Program Files" + chrome, "C:/Users/u/AppData/Local" + chrome}},
	} {
		tried := system{goos: "windows", getenv: func(name string) string { return c.variables[strings.ToUpper(name)] }}.fullBrowsers()
		if found := slices.DeleteFunc(tried, func(path string) bool { return !slices.Contains(c.want, path) }); !slices.Equal(found, c.want) {
			t.Errorf("%s: of %q, only %q are tried, in that order", name, c.want, found)
		}
	}
}

func TestAConfinedBrowserGetsFoldersThatItCanReach(t *testing.T) {
	const kept, snap, flatpaks = "/home/u/.local/state/fovea/profiles/work", "/home/u/snap/chromium/common", "/var/lib/flatpak/exports/bin/"
	const chrome = "/home/u/.var/app/com.google.Chrome"
	for _, c := range []struct{ program, given, temp, profile string }{
		{"/snap/bin/chromium", kept, snap, snap + "/fovea-profiles/work-*"},
		{"/snap/bin/chromium", "/home/u/profiles/.work", snap, "/home/u/profiles/.work"},
		{"/snap/bin/chromium", "/home/user/work", snap, snap + "/fovea-profiles/work-*"},
		{script(t, `exec /snap/bin/chromium "$@"`), kept, snap, snap + "/fovea-profiles/work-*"},
		{flatpaks + "org.chromium.Chromium", kept, "/home/u/.var/app/org.chromium.Chromium/cache", kept},
		{flatpaks + "com.google.Chrome", kept, chrome + "/cache", chrome + "/data/fovea-profiles/work-*"},
		{flatpaks + "com.google.Chrome", chrome + "/data/work", chrome + "/cache", chrome + "/data/work"},
		{script(t, `exec /usr/lib/chromium/chromium "$@"`), kept, "", kept},
	} {
		confined := confinementOf(c.program, "/home/u")
		if profile := confined.profileDir(c.given); confined.temp != c.temp || !must(filepath.Match(c.profile, profile))(t) {
			t.Errorf("%s with %s: got %q and %s, want %q and %s", c.program, c.given, confined.temp, profile, c.temp, c.profile)
		}
	}
}

func TestASnapIsStartedOnAProfileInItsOwnFolder(t *testing.T) {
	home, dump := t.TempDir(), filepath.Join(t.TempDir(), "flags")
	t.Setenv("HOME", home)
	snap := script(t, `echo "$@" > `+dump+` # Stands in for /snap/bin/chromium.`)
	_, err := Start(bounded(t), Options{Path: snap, Headless: true, ProfileDir: filepath.Join(home, ".local/work")})
	wantError(t, err, "did not start")
	if flags := string(must(os.ReadFile(dump))(t)); !strings.Contains(flags, "--user-data-dir="+home+"/snap/chromium/common/fovea-profiles/work-") {
		t.Errorf("its flags are %s", flags)
	}
}

func TestAHeldFileIsWaitedForOnlyOnWindows(t *testing.T) {
	for _, c := range []struct {
		goos      string
		refusals  int
		limit     time.Duration
		isRemoved bool
	}{{"windows", 2, 5 * time.Second, true}, {"windows", 1 << 30, time.Millisecond, false}, {"linux", 1, 5 * time.Second, false}} {
		left := c.refusals
		err := outlastReaders(c.goos, c.limit, func() error {
			if left--; left >= 0 {
				return errors.New("in use by another process")
			}
			return nil
		})
		if (err == nil) != c.isRemoved {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestWhichVersionsAreTooOld(t *testing.T) {
	for product, isTooOld := range map[string]bool{
		"Chrome/136.0.7103.113": true, "HeadlessChrome/99.0.4844.0": true, "Edg/120.0.2210.91": true,
		"Chrome/137.0.7151.55": false, "Edg/1000.0": false, "Other/3.1": false, "": false,
	} {
		if err := checkVersion(product, oldestVersion); (err != nil) != isTooOld {
			t.Errorf("%q: got %v", product, err)
		}
	}
	attached := Chrome{About: browser.GetVersionResult{Product: "Chrome/148.0.7778.168"}}
	wantError(t, attached.CheckCutsSockets(), "149 or later", "--cdp")
}

func TestAnOldChromeIsRefusedAtTheStart(t *testing.T) {
	const answer = `{"id":1,"result":{"product":"Chrome/120.0.6099.109"}}`
	old := script(t, `head -c 1 <&3 >/dev/null; printf '%s\0' '`+answer+`' >&4; cat <&3 >/dev/null`)
	privateTemp(t)
	_, err := Start(bounded(t), Options{Path: old, Headless: true})
	wantError(t, err, "version 120", "137 or later", "--chrome")

	running := httptest.NewServer(websocket.Server{Handler: func(socket *websocket.Conn) {
		for command := ""; websocket.Message.Receive(socket, &command) == nil; {
			_ = websocket.Message.Send(socket, answer)
		}
	}})
	defer running.Close()
	_, err = Attach(bounded(t), "ws://"+running.Listener.Addr().String())
	wantError(t, err, "version 120", "137 or later", "--cdp")
}

func TestAWindowForAPersonThatCrashesIsNotTakenForSaved(t *testing.T) {
	t.Setenv("DISPLAY", ":none")
	window := ByHand{Address: "about:blank", Started: func(string) <-chan struct{} { return nil }}
	for body, want := range map[string]string{"kill -KILL $$": "may be lost", "echo 'Missing X server' >&2; exit 1": "DISPLAY"} {
		wantError(t, window.Show(bounded(t), Options{Path: script(t, body), ProfileDir: t.TempDir()}), want)
	}
}
