package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

const (
	asCommand    = "RUN_AS_FOVEA"
	withPatience = "RUN_WITH_PATIENCE"
)

// afterTests end what several tests have shared.
var afterTests []func()

// TestMain lets the test binary stand in for fovea, so that tests see real signals and exit codes.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		patience, _ := time.ParseDuration(os.Getenv(withPatience)) // Without one, it is the default.
		(&app{patience: patience}).main()
	}
	m.Run()
	for _, end := range afterTests {
		end()
	}
}

// user has an empty working folder, temporary folder and state folder, and no settings.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	// Chrome puts a socket in TMPDIR, and the path of t.TempDir is too long for one.
	home, err := os.MkdirTemp("", "fovea-user")
	must(t, err)
	u := &user{t: t, home: home}
	must(t, os.Mkdir(u.path("work"), 0o700))
	must(t, os.Mkdir(u.path("tmp"), 0o700))
	u.env = []string{asCommand + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + u.path("tmp"), "XDG_STATE_HOME=" + u.path("state")}
	if runtime.GOOS == "windows" {
		u.env = append(u.env, "TMP="+u.path("tmp"), "TEMP="+u.path("tmp"))
		// Chrome is found through these, and needs them to start.
		for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData", "AppData", "UserProfile", "SystemDrive", "PATHEXT"} {
			u.env = append(u.env, name+"="+os.Getenv(name))
		}
	}
	if runtime.GOOS != "linux" { // There, leaving DISPLAY out does the same.
		u.env = append(u.env, "FOVEA_HEADLESS=true")
	}
	if chrome := os.Getenv("FOVEA_CHROME"); chrome != "" {
		u.env = append(u.env, "FOVEA_CHROME="+chrome)
	}
	t.Cleanup(func() {
		u.checkLeftovers()
		must(t, os.RemoveAll(home))
	})
	return u
}

// impatient is for a site on which nothing comes late, so that a misfit need not be waited out.
func (u *user) impatient() *user {
	u.env = append(u.env, withPatience+"=100ms")
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name, text string) {
	u.t.Helper()
	must(u.t, os.WriteFile(u.path("work/"+name), []byte(text), 0o600))
}

// checkLeftovers finds Chrome's processes by the profile in their command lines, where there is a /proc.
func (u *user) checkLeftovers() {
	if left, _ := filepath.Glob(u.path("tmp/*")); len(left) > 0 {
		u.t.Errorf("left in the temporary folder: %v", left)
	}
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, process := range processes {
		if command, _ := os.ReadFile(process); bytes.Contains(command, []byte("--user-data-dir="+u.home)) {
			u.t.Errorf("Chrome still runs: %s", process)
		}
	}
}

// invocation is one fovea process.
type invocation struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

func (u *user) command(args ...string) *invocation {
	u.t.Helper()
	self, err := os.Executable()
	must(u.t, err)
	ctx, cancel := context.WithTimeout(u.t.Context(), 2*time.Minute)
	u.t.Cleanup(cancel)
	in := &invocation{Cmd: exec.CommandContext(ctx, self, args...), t: u.t}
	in.Dir, in.Env, in.Stdout, in.Stderr = u.path("work"), u.env, &in.stdout, &in.stderr
	return in
}

// run runs fovea to its end, which must have the given exit code.
func (u *user) run(code int, args ...string) *invocation {
	u.t.Helper()
	in := u.command(args...)
	must(u.t, in.Start())
	return in.exits(code)
}

func (in *invocation) exits(code int) *invocation {
	in.t.Helper()
	if err := in.Wait(); in.ProcessState.ExitCode() != code {
		in.t.Fatalf("fovea %q ended with %v, want exit code %d\n%s%s", in.Args[1:], err, code, &in.stdout, &in.stderr)
	}
	return in
}

// result decodes stdout, which must be exactly one JSON object with the given status.
func (in *invocation) result(status history.Status) history.Result {
	in.t.Helper()
	var result history.Result
	if err := json.Unmarshal([]byte(in.stdout.String()), &result); err != nil || result.Status != status {
		in.t.Fatalf("want one object with status %s (%v), got:\n%s%s", status, err, &in.stdout, &in.stderr)
	}
	return result
}

var must, wantWords = check.Must, check.Words

func wantReport(t *testing.T, runDir string, words ...string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(runDir, history.ReportFile))
	must(t, err)
	wantWords(t, string(page), words...)
}

// shop is a page that is one large order button.
type shop struct {
	url    string
	orders atomic.Int32
}

func newShop(t *testing.T) *shop {
	s := &shop{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method == http.MethodPost {
			_, _ = fmt.Fprintf(w, "<h1>Order %d placed</h1>", s.orders.Add(1))
			return
		}
		_, _ = io.WriteString(w, `<form method=post><button style="width:600px;height:400px">Order</button></form>`)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

const (
	clickOrder = `{"type":"click","x":200,"y":200,"button":"left","count":1,"modifiers":[],"effect":"submit"}`
	sayOrdered = `{"type":"done","success":true,"answer":"Ordered.","evidence":[]}`
	giveUp     = `{"type":"done","success":false,"answer":"Sold out.","evidence":[]}`
)

func decision(action string) string {
	return `{"previous":"none","rationale":"It is next.","plan":null,"notes":null,"actions":[` + action + `]}`
}

// script serves a model that takes one action a turn. After the last it stalls, and says so.
func script(t *testing.T, actions ...string) (baseURL string, stalled <-chan struct{}) {
	var asked atomic.Int32
	stall := make(chan struct{})
	server := modeltest.Serve(func(modeltest.Request) modeltest.Reply {
		turn := int(asked.Add(1)) - 1
		if turn < len(actions) {
			return modeltest.Reply{Text: decision(actions[turn])}
		}
		if turn == len(actions) {
			close(stall)
		}
		return modeltest.Reply{Fault: modeltest.Stall}
	})
	t.Cleanup(server.Close)
	return server.URL, stall
}

// closedPort returns the address of a server that is gone.
func closedPort() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}
