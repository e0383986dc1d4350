package main

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

// mcpClient is an MCP client of one fovea process.
type mcpClient struct {
	*invocation
	session *sdk.ClientSession
	stdin   io.Closer
}

func (u *user) connect(options *sdk.ClientOptions, flags ...string) *mcpClient {
	u.t.Helper()
	c := &mcpClient{invocation: u.command(append([]string{"mcp", "--headless", "--json"}, flags...)...)}
	c.Stdout = nil
	stdin, err := c.StdinPipe()
	must(u.t, err)
	stdout, err := c.StdoutPipe()
	must(u.t, err)
	must(u.t, c.Start())
	c.stdin = stdin
	c.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(u.t.Context(), &sdk.IOTransport{Reader: stdout, Writer: stdin}, nil)
	must(u.t, err)
	return c
}

func (c *mcpClient) leave() {
	c.t.Helper()
	must(c.t, c.stdin.Close())
	c.exits(exitSuccess)
}

func toolCall(tool, arguments string) *sdk.CallToolParams {
	return &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments), Meta: sdk.Meta{"progressToken": tool}}
}

// call wants the words in a result's text. Each picture is the word "[picture]".
func (c *mcpClient) call(fails bool, tool, arguments string, words ...string) string {
	c.t.Helper()
	result, err := c.session.CallTool(c.t.Context(), toolCall(tool, arguments))
	must(c.t, err)
	var text strings.Builder
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			text.WriteString(content.Text + "\n")
		case *sdk.ImageContent:
			text.WriteString("[picture]\n")
		}
	}
	if failed := result.IsError || strings.HasPrefix(text.String(), "Not done."); failed != fails {
		c.t.Fatalf("%s %s: failed = %t\n%s", tool, arguments, failed, &text)
	}
	if strings.Contains(text.String(), "[picture]") && (result.IsError || result.StructuredContent != nil) {
		c.t.Errorf("%s %s has a picture that clients would lose", tool, arguments)
	}
	wantWords(c.t, text.String(), words...)
	return text.String()
}

func (c *mcpClient) does(tool, arguments string, words ...string) {
	c.t.Helper()
	c.call(false, tool, arguments, append(words, "[picture]")...)
}

func (c *mcpClient) isRefused(tool, arguments string, words ...string) {
	c.t.Helper()
	c.call(true, tool, arguments, words...)
}

func at(address string) string { return `{"url":"` + address + `"}` }

func servePage(t *testing.T, page string) *sitetest.Site {
	site := sitetest.Serve(page)
	t.Cleanup(site.Close)
	return site
}

func wantRecorded(t *testing.T, site *sitetest.Site, want ...string) {
	t.Helper()
	if got := site.Recorded(); !slices.Equal(got, want) {
		t.Errorf("the site recorded %q, want %q", got, want)
	}
}

func TestAClientsActionsMeetEveryGuardWithoutAKey(t *testing.T) {
	t.Parallel()
	site := servePage(t, `<input style="--x:0;--y:0" oninput="if (value == 'hunter2-b7') record(value)"><p style="--x:300;--y:0">Blue mug, hunter2-b7</p>
		<button id=pay style="--x:0;--y:100" onclick="record(textContent)">Pay</button>
		<form method=post action=/orders><button style="--x:0;--y:200">Order</button></form>
		<script>whenReleased(() => pay.textContent = 'Delete all')</script>`)
	site.Mux.HandleFunc("/orders", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Thanks", http.StatusBadGateway) })
	u := newUser(t)
	u.env = append(u.env, "PASSWORD=hunter2-b7")
	c := u.connect(nil, "--allow", "127.0.0.1", "--secret", "PASSWORD@127.0.0.1", "--out", u.path("run"))

	c.isRefused("run_task", `{"task":"pay"}`, "OPENAI_API_KEY", "other tools need none")
	c.isRefused("goto", at(site.OtherURL()), "--allow localhost")
	c.isRefused("goto", at("file://"+filepath.ToSlash(u.home)), "always blocked")
	c.does("goto", at(site.URL), site.URL)
	c.isRefused("click", `{"x":5000,"y":20}`, "off the screen")
	c.isRefused("key", `{"keys":"F12"}`, "not allowed")
	c.does("type", `{"x":100,"y":20,"text":"{{PASSWORD}}"}`)
	for range 2 {
		c.does("copy", `{"x":300,"y":0,"w":200,"h":40,"what":"text"}`, `Copied: "Blue mug, {{PASSWORD}}"`)
	}
	c.does("zoom", `{"x":0,"y":0,"w":200,"h":100}`, "Your zoom")
	c.isRefused("click", `{"x":100,"y":120,"effect":"irreversible"}`, "--yes")
	site.Release()
	c.isRefused("click", `{"x":100,"y":120}`, "not done")
	c.does("click", `{"x":100,"y":220,"effect":"submit"}`, "POST /orders answered 502")
	c.leave()

	wantRecorded(t, site, "hunter2-b7", "released")
	wantReport(t, u.path("run"), "POST /orders answered 502")
}

// publicSite is reserved for documentation. Only the proxy of servePublicly ever hears of it.
const publicSite = "http://192.0.2.1"

// servePublicly returns a proxy through which publicSite is the public site, and nothing exists but
// that and the local one.
func servePublicly(t *testing.T, public, local *sitetest.Site) string {
	sites := map[string]*sitetest.Site{publicSite: public, publicSite + ":80": public, local.URL: local, local.OtherURL(): local}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := sites["http://"+r.Host]
		if site == nil {
			http.Error(w, "unknown host", http.StatusBadGateway)
			return
		}
		if r.Method != http.MethodConnect {
			site.Mux.ServeHTTP(w, r)
			return
		}
		far, err := net.Dial("tcp", strings.TrimPrefix(site.URL, "http://"))
		if err != nil {
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go io.Copy(near, far) //nolint:errcheck // Either side may hang up.
		_, _ = io.Copy(far, near)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestALocalSiteIsOpenToAClientUntilItHasSeenAPublicPage(t *testing.T) {
	t.Parallel()
	local := servePage(t, `<title>Mine</title>`)
	local.Mux.HandleFunc("/private", func(http.ResponseWriter, *http.Request) { local.Record("reached") })
	public := servePage(t, `<title>Theirs</title><a style="--x:0;--y:0" href="`+local.URL+`/private">Go</a>`)
	c := newUser(t).connect(nil, "--proxy", servePublicly(t, public, local))

	c.does("goto", at(local.URL), "Mine")
	c.does("goto", `{"url":"`+local.OtherURL()+`","new_tab":true}`, "Tab 2 of 2")
	c.does("goto", at(publicSite), "Theirs", "new browser")
	c.does("click", `{"x":10,"y":10}`, "127.0.0.1 is blocked")
	c.isRefused("goto", at(local.URL+"/private"), "127.0.0.1 is blocked")
	c.leave()
	wantRecorded(t, local)
}

func TestATaskReportsProgressAsksForConsentAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	pay := strings.Replace(clickOrder, "submit", "irreversible", 1)
	baseURL, stalled := script(t, pay, `{"type":"done","success":true,"answer":"Ordered.","data":{"order":1}}`, sayOrdered)
	var asked, progress atomic.Int32
	c := newUser(t).connect(&sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) {
			if note.Params.ProgressToken == "run_task" && strings.Contains(note.Params.Message, "It is next.") {
				progress.Add(1)
			}
		},
		ElicitationHandler: func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			wantWords(t, request.Params.Message, `Click "`, "\nPicture: ")
			return &sdk.ElicitResult{Action: []string{"decline", "accept"}[asked.Add(1)-1]}, nil
		},
	}, "--base-url", baseURL)

	c.does("goto", at(shop.url))
	c.isRefused("click", `{"x":200,"y":200,"effect":"irreversible"}`, "declined")
	c.isRefused("run_task", `{"task":"order","schema":{"type":7}}`, "schema")
	c.does("run_task", `{"task":"order","schema":{"type":"object","properties":{"order":{"type":"integer"}},"required":["order"]}}`,
		`"status":"success"`, `"data":{"order":1}`, `"steps":2,"model_calls":2`)
	c.does("run_task", `{"task":"say what you did"}`, `"data":null`, `"steps":1,"model_calls":1`)

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-stalled
		cancel()
	}()
	if _, err := c.session.CallTool(ctx, toolCall("run_task", `{"task":"order more"}`)); err == nil {
		t.Error("the cancelled task was answered")
	}
	c.isRefused("click", `{"x":200,"y":200}`, "had not seen this screen", "[picture]")
	c.leave()
	if shop.orders.Load() != 1 || progress.Load() != 3 {
		t.Errorf("%d orders, and %d steps were reported", shop.orders.Load(), progress.Load())
	}
}

func TestTheServerEndsWithItsChromeInTheMiddleOfACall(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*mcpClient){
		"stdin closes": (*mcpClient).leave,
		"SIGTERM": func(c *mcpClient) {
			must(c.t, c.Process.Signal(syscall.SIGTERM))
			c.exits(exitInterrupted)
		},
	} {
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); name == "SIGTERM" && runtime.GOOS == "windows" {
				t.Skip("Windows has no such signal")
			}
			u := newUser(t)
			baseURL, stalled := script(t)
			c := u.connect(nil, "--base-url", baseURL, "--out", u.path("run"))
			go c.session.CallTool(t.Context(), toolCall("run_task", `{"task":"order at `+newShop(t).url+`"}`)) //nolint:errcheck // It gets no answer.
			<-stalled
			end(c)
			wantReport(t, u.path("run"), string(history.Stopped), "127.0.0.1")
		})
	}
}

func TestASecretWithoutAHostIsRefusedAtOnceSinceTheClientWouldChooseIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "PASSWORD=hunter2-b7")
	in := u.run(exitBadInput, "mcp", "--json", "--secret", "PASSWORD")
	if wantWords(t, in.stderr.String(), "PASSWORD@HOST"); in.stdout.Len() > 0 {
		t.Errorf("stdout holds %s", &in.stdout)
	}
}

func TestTheTypeScriptClientCanWorkAForm(t *testing.T) {
	t.Parallel()
	site := servePage(t, `<input id=field style="--x:0;--y:0">
		<button style="--x:0;--y:100" onclick="record(field.value); fetch('/pay', {method: 'POST'})">Pay</button>`)
	// The client's own failed submit must not count against the task that follows it.
	site.Mux.HandleFunc("/pay", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	baseURL, _ := script(t, sayOrdered)
	u := newUser(t)
	self, err := os.Executable()
	must(t, err)
	modules, err := filepath.Abs("../../testdata/widgets/node_modules")
	must(t, err)
	node := exec.CommandContext(t.Context(), "node", "testdata/mcp_client.js", site.URL, u.path("work"), self, "mcp", "--headless", "--base-url", baseURL)
	node.Env = append([]string{"NODE_PATH=" + modules}, u.env...)
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("the MCP SDK, which `make test` installs: %v\n%s", err, output)
	}
	wantRecorded(t, site, "Ada")
}
