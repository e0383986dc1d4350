package verdicts

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
)

// Job is the command that a site is put to.
type Job string

// The jobs.
const (
	Run  Job = "run"
	Test Job = "test"
	Fill Job = "fill"
)

// fate is what becomes of the first try to save a person. Any later one is accepted.
type fate string

const (
	accepted    fate = "accepted"
	invalid     fate = "4xx"
	crashed     fate = "5xx"
	deniedIn200 fate = "error in a 200"
	// dropped is stored, and its connection closed without an answer.
	dropped fate = "dropped"
	refused fate = "refused"
)

// call is one kind of request that a page makes.
type call struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	// Op tells it from the others where all have one address.
	Op string `json:"op"`
	// When is the event of the page that makes it.
	When string `json:"when"`
	// Sends is what it holds: "form", "name", "id", "event" or nothing.
	Sends     string `json:"sends"`
	IsQuery   bool   `json:"isQuery"`
	IsForeign bool   `json:"isForeign"`
	IsBeacon  bool   `json:"isBeacon"`

	kind   string
	status int
}

// plan is all that makes one site differ from another. The page is given its exported fields.
type plan struct {
	// Via is "form", "fetch", "xhr" or "socket".
	Via string `json:"via"`
	// Shape is "json", "nested", "urlencoded" or "multipart", or for one address "graphql", "rpc" or "action".
	Shape  string    `json:"shape"`
	Fields [2]string `json:"fields"`
	Save   call      `json:"save"`
	Others []call    `json:"others"`
	// Delay is in milliseconds. It follows the button or, if the page SavesItself, the last key.
	Delay       int  `json:"delay"`
	SavesItself bool `json:"savesItself"`
	// IsOptimistic thanks before the answer, and any other page after it. None reads it.
	IsOptimistic bool `json:"isOptimistic"`
	// Retries sends a save again after a 5xx.
	Retries bool `json:"retries"`
	// Live is "stream", "poll", "posted poll", "socket" or nothing.
	Live string `json:"live"`

	job Job
	// isChecked gives a test a check after its step.
	isChecked      bool
	fates          []fate
	yes, no        string
	created        int
	rejection, bug int
}

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func newPlan(seed uint64) plan {
	d := dice{rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // A seed must give the same site again.
	p := plan{
		job:     []Job{Fill, Run, Test, Fill, Run}[seed%5],
		Via:     oneOf(d, "form", "fetch", "fetch", "fetch", "xhr", "xhr", "socket"),
		Shape:   oneOf(d, "json", "json", "nested", "urlencoded", "multipart", "graphql", "rpc", "action"),
		Fields:  oneOf(d, [2]string{"name", "email"}, [2]string{"fullName", "emailAddress"}, [2]string{"contact_name", "mail"}, [2]string{"f1", "f2"}),
		created: oneOf(d, 200, 200, 201), rejection: oneOf(d, 400, 403, 409, 422, 429), bug: oneOf(d, 500, 502, 503),
	}
	p.Save = call{
		kind: "save", Sends: "form", Method: oneOf(d, "POST", "POST", "POST", "PUT", "PATCH"),
		Path: oneOf(d, "/api/contacts", "/api/v2/customers", "/people", "/index.php/member/add", "/signup", "/api/events/7/guests", "/rest/leads.json"),
		Op:   oneOf(d, "createContact", "addCustomer", "register", "upsertPerson", "submitForm"),
	}
	if p.Via != "form" {
		p.IsOptimistic, p.Retries = d.chance(40), p.Via != "socket" && d.chance(25)
	}
	if d.chance(20) {
		p.Delay = 1000 + d.IntN(2001)
		p.IsOptimistic, p.SavesItself = true, p.Via != "form" && p.job != Fill && d.chance(50)
	}
	if d.chance(40) {
		p.Live = oneOf(d, "stream", "poll", "posted poll", "socket")
	}
	p.addOthers(d)
	p.shareAddress(d)
	p.chooseBodies(d)
	p.chooseFates(d)
	p.isChecked = p.job == Test && d.chance(50)
	return p
}

func (p *plan) addOthers(d dice) {
	add := func(percent int, c call) {
		if d.chance(percent) {
			p.Others = append(p.Others, c)
		}
	}
	add(35, call{
		kind: "own telemetry", Method: "POST", Sends: "event", When: oneOf(d, "load", "press", "press", "saved", "change"), IsBeacon: d.chance(30),
		Path: oneOf(d, "/api/events", "/_vercel/insights/event", "/ingest/e/", "/cdn-cgi/rum", "/matomo.php", "/api/log", "/t", "/monitoring", "/ahoy/events"),
		Op:   oneOf(d, "trackEvent", "logClick", "recordMetric"), status: oneOf(d, 404, 429, 500, 204),
	})
	add(30, call{
		kind: "foreign telemetry", Method: "POST", Sends: "event", When: oneOf(d, "load", "press", "saved"), IsForeign: true, IsBeacon: d.chance(40),
		Path: oneOf(d, "/g/collect", "/v1/t", "/api/4711/envelope/", "/2/httpapi", "/i/v0/e/", "/tr"), status: oneOf(d, 403, 429, 503),
	})
	add(25, call{
		kind: "silent 401", Method: oneOf(d, "POST", "POST", "GET"), When: oneOf(d, "load", "press", "change"), status: http.StatusUnauthorized,
		Path: oneOf(d, "/auth/refresh", "/api/auth/session", "/oauth/token", "/api/me", "/users/whoami"), Op: oneOf(d, "refreshToken", "currentUser"),
	})
	if !p.SavesItself {
		add(30, call{
			kind: "draft", Method: oneOf(d, "POST", "PUT"), Sends: "form", When: oneOf(d, "input", "change"), status: oneOf(d, 200, 200, 409, 500),
			Path: oneOf(d, "/api/drafts", "/autosave", "/api/forms/12/progress", "/wip"), Op: oneOf(d, "saveDraft", "autosave", "keepProgress"),
		})
	}
	add(30, call{
		kind: "lookup", Method: oneOf(d, "POST", "POST", "GET"), Sends: "name", When: oneOf(d, "input", "change"), IsQuery: true, status: http.StatusNotFound,
		Path: oneOf(d, "/api/lookup", "/api/contacts/search", "/check-name", "/api/duplicates", "/exists"), Op: oneOf(d, "findContact", "checkName", "duplicates"),
	})
	if p.Via != "form" {
		add(30, call{
			kind: "follow-up", Method: "POST", Sends: oneOf(d, "name", "id", "form"), When: "saved", status: oneOf(d, 404, 429, 500, 200),
			Path: oneOf(d, "/api/welcome-mail", "/api/notify", "/hooks/crm", "/api/newsletter/subscribe"), Op: oneOf(d, "sendWelcome", "notifyTeam", "syncCrm"),
		})
	}
}

func (p plan) hasOneAddress() bool {
	return p.Shape == "graphql" || p.Shape == "rpc" || p.Shape == "action"
}

func (p *plan) shareAddress(d dice) {
	if p.hasOneAddress() {
		path := map[string]string{
			"graphql": oneOf(d, "/graphql", "/api/gql"), "rpc": oneOf(d, "/rpc", "/jsonrpc.php"), "action": oneOf(d, "/wp-admin/admin-ajax.php", "/ajax"),
		}[p.Shape]
		for i := range p.Others {
			if c := &p.Others[i]; !c.IsForeign {
				c.Method, c.Path = http.MethodPost, path
			}
		}
		if p.Via != "form" {
			p.Save.Method, p.Save.Path = http.MethodPost, path
		}
	}
	if p.Via == "form" {
		p.Save.Method = http.MethodPost
	}
}

// chooseBodies gives the answers of a 200. Most that say yes hold a word of those that say no.
func (p *plan) chooseBodies(d dice) {
	switch p.Shape {
	case "graphql":
		p.yes = oneOf(d, `{"data":{"result":{"id":"41"}}}`, `{"data":{"result":{"id":"41","userErrors":[]}}}`, `{"data":{"result":{"id":"41","errors":null}},"errors":[]}`)
		p.no = oneOf(d, `{"data":null,"errors":[{"message":"Internal server error"}]}`, `{"errors":[{"message":"Not allowed"}]}`,
			`{"data":{"result":null},"errors":[{"message":"Taken","path":["result"]}]}`, `{"data":{"result":{"id":null,"userErrors":[{"field":"email","message":"is taken"}]}}}`)
	case "rpc":
		p.yes = oneOf(d, `{"jsonrpc":"2.0","id":1,"result":41}`, `{"id":1,"result":{"id":41},"error":null}`)
		p.no = `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"Invalid params"}}`
	default:
		p.yes = oneOf(d, `{"id":41}`, `{"ok":true}`, `{"success":true,"errors":[]}`, `{"error":null,"id":41}`, `{"error":false,"message":"No errors"}`,
			`{"id":41,"status":"pending","verified":false}`, `{"status":"ok","failed":0,"errors":{}}`, `{"id":41,"lastImport":{"success":false}}`, `{"error":"","code":0}`, `OK`)
		p.no = oneOf(d, `{"ok":false,"error":"name_taken"}`, `{"success":false,"data":"Not allowed"}`, `{"status":"error","message":"Could not save"}`,
			`{"error":"Duplicate entry"}`, `{"errors":{"email":["is taken"]}}`, `{"status":"fail","data":{"email":"is taken"}}`, `{"Success":false}`,
			`{"error":{"code":17,"message":"Quota exceeded"}}`, `{"result":"error","msg":"Try again later"}`)
	}
}

func (p *plan) chooseFates(d dice) {
	mishaps := map[string][]fate{
		"form": {invalid, crashed, dropped, refused}, "socket": {deniedIn200},
	}[p.Via]
	if mishaps == nil {
		mishaps = []fate{invalid, crashed, deniedIn200, deniedIn200, dropped, refused}
	}
	// The first of several is mostly accepted, so that the others are replayed.
	for _, percent := range map[Job][]int{Run: {50}, Test: {15, 55}, Fill: {20, 60, 25}}[p.job] {
		next := accepted
		if d.chance(percent) {
			next = oneOf(d, mishaps...)
		}
		p.fates = append(p.fates, next)
	}
}

// traits is no String method, as a template would give the page that.
func (p plan) traits() string {
	traits := []string{fmt.Sprintf("%s %s %s by %s as %s, fates %q, yes %s, no %s", p.Save.Method, p.Save.Path, p.Save.Op, p.Via, p.Shape, p.fates, p.yes, p.no)}
	note := func(has bool, trait string) {
		if has {
			traits = append(traits, trait)
		}
	}
	note(p.Delay > 0, fmt.Sprintf("delayed %d ms", p.Delay))
	note(p.SavesItself, "saves itself")
	note(p.IsOptimistic, "thanks at once")
	note(p.isChecked, "checked")
	note(p.Retries, "retries")
	note(p.Live != "", "live "+p.Live)
	for _, c := range p.Others {
		note(true, fmt.Sprintf("%s on %s (%s %s %s, sends %q, beacon %t, %d)", c.kind, c.When, c.Method, c.Path, c.Op, c.Sends, c.IsBeacon, c.status))
	}
	return strings.Join(traits, "; ")
}
