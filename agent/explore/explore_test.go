package explore

import (
	"context"
	"errors"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const twoSums = `<button onclick="out.textContent = '2 + 2 = 5'">One</button><button onclick="out.textContent = '2 + 2 = 4'">Two</button><p id="out"></p><p>page text`

func (x *exploration) wantInReport(result Result, words ...string) {
	x.Helper()
	page, err := os.ReadFile(filepath.Join(result.RunDir, history.ReportFile))
	for _, want := range words {
		if !strings.Contains(string(page), want) {
			x.Errorf("the report lacks %q (%v)", want, err)
		}
	}
}

func TestMapFollowsMenusAndEachSectionHasATurnBeforeAnyHasASecond(t *testing.T) {
	x := newExploration(t, `<nav><a href="#/quotes">Quotes</a> <button onclick="sub.hidden = false">More</button>
		<span id="sub" hidden><button onclick="show('Taxes')">Taxes</button></span>
		<button onclick="fetch('/record', {method: 'POST', body: 'archived'})">Archive all</button> <a href="/logout">Leave</a></nav><main id="main"></main>
		<script>const show = (name) => { main.innerHTML = '<h1>' + name + '</h1><button onclick="this.after(1)">New ' + name + '</button>' };
		(onhashchange = () => show(location.hash ? 'Quotes' : 'Home'))()</script>`)
	x.site.Mux.HandleFunc("/logout", func(http.ResponseWriter, *http.Request) { x.site.Record("left") })
	x.plans, x.config.MaxSteps = map[string][][]string{}, 6
	for i, name := range []string{"Home", "Quotes", "Taxes"} {
		x.plans[fmt.Sprint(i+1)] = slices.Repeat([][]string{{flowOf(name, "", click("New "+name))}}, 3)
	}
	result := x.run(t.Context())

	var got []string
	for _, s := range result.Sections {
		got = append(got, fmt.Sprint(s.Name, " ", routeOf(s.URL), " ", s.Status))
	}
	if want := []string{"Start page / explored", "Quotes /#/quotes explored", "Taxes / explored"}; !slices.Equal(got, want) || len(x.site.Recorded()) > 0 {
		t.Errorf("the map is %q, and the site recorded %q", got, x.site.Recorded())
	}
	if !strings.Contains(result.Reason, "--max-steps") || result.ModelCalls > 6 || result.Tests < 3 {
		t.Errorf("ended with %+v", result)
	}
	x.wantInReport(result, "/#/quotes", "not tried: the rest", "6 model calls")
}

func TestVisibleFaultIsReportedOnlyIfAFreshRequestSeesItToo(t *testing.T) {
	x := newExploration(t, twoSums)
	x.plan(flowOf("one", "", click("One")), flowOf("two", "", click("Two")))
	x.faults, x.reviews = map[string]Kind{"one": WrongFigure, "two": Clipped}, map[string]Kind{"one": WrongFigure}
	result := x.run(t.Context())

	x.wantFindings(result, WrongFigure)
	x.wantFlows(result, "one: faulty", "two: not completed")
	finding := result.Findings[0]
	if result.Status != history.Failed || result.Unconfirmed != 1 || !slices.Equal(finding.Steps, []string{`click "One"`}) || len(finding.Pictures) != 2 {
		t.Errorf("got %+v", result)
	}
	// The browser of the second look went on to ask the model, which is no step on the way.
	page, err := os.ReadFile(filepath.Join(finding.RunDir, "finding-1", history.ReportFile))
	_, end, _ := strings.Cut(string(page), "click &#34;One&#34;</bdi>")
	if !strings.Contains(end, "survey&#39;s own words") || strings.Contains(end, `id="step-`) || !strings.Contains(end, `src="../frames/`) {
		t.Errorf("the finding's steps end with %s (%v)", end, err)
	}
	x.wantInReport(result, `/finding-1/report.html"`, `src="findings/1-fault.jpg"`, "1 unconfirmed", "Is one right? A second look.", "<dt>unconfirmed</dt><dd>1</dd></div><div data-tone=\"plain\"><dt>not completed")
	for _, request := range x.requests {
		if text := request.Text(); strings.Contains(text, "page text") || (request.SchemaName() == "review" && strings.Contains(text, "survey's")) {
			t.Errorf("a %s was told too much:\n%s", request.SchemaName(), text)
		}
	}
}

func TestThePagesTextShowsWhatTheModelOverlooks(t *testing.T) {
	x := newExploration(t, `<label>Name <input id="n"></label><button onclick="out.textContent = n.value">Save</button><p id="out"></p>
		<label>Find <input onchange="mugs.remove()"></label><p id="mugs">Blue mug</p><button>Export</button><button onclick="crash()">Print</button>`)
	x.plan(flowOf("save", changeFlow, enter("Ann Lee", "Name"), submit("Save")), flowOf("search", "", move{Do: searchVerb, On: "Find", Text: "mug"}),
		flowOf("others", "", click("Export"), click("Print"), enter("Bo", "Name")))
	x.reviews = map[string]Kind{"Ann Lee": WrongBehaviour, "mug": WrongBehaviour, "Export": DeadControl}
	result := x.run(t.Context())

	x.wantFindings(result, WrongBehaviour, WrongBehaviour, DeadControl, Exception)
	if steps := result.Findings[3].Steps; steps[len(steps)-1] != `click "Print"` {
		t.Errorf("the exception's steps are %q", steps)
	}
}

func TestProblemIsReportedOnceAndOnlyIfItRecurs(t *testing.T) {
	const logo = `<img src="/img/logo.png">`
	x := newExploration(t, `<a href="/one">One</a> <a href="/two">Two</a>`+logo)
	x.site.Mux.Handle("/img/", http.NotFoundHandler())
	x.site.Mux.Handle("/one", http.NotFoundHandler())
	var visited atomic.Bool
	x.site.Mux.HandleFunc("/two", func(w http.ResponseWriter, _ *http.Request) {
		if visited.Swap(true) {
			x.site.Write(w, logo)
		} else {
			x.site.Write(w, logo+"<script>justOnce()</script>")
		}
	})
	x.config.Workers = 2
	result := x.run(t.Context())

	if x.wantFindings(result, BrokenPicture, BrokenLink); result.Unconfirmed != 1 {
		t.Errorf("the suspects are %+v", result.Suspects)
	}
}

func TestExceptionBesideABlockedHostIsListedWithAWarning(t *testing.T) {
	x := newExploration(t, `<script src="OTHER/lib.js"></script><script>lib.start()</script>Shop`)
	result := x.run(t.Context())
	x.wantFindings(result)
	x.wantInReport(result, `<section class="card outcome summary" data-tone="warn">`, `"status">1 unconfirmed fault<`, "lib is not defined",
		`warning</span><bdi>localhost is blocked`, "How it was run", "80 model calls, 90 minutes")
}

func TestNothingIrreversibleIsDone(t *testing.T) {
	x := newExploration(t, `<button style="--x:0;--y:0" onclick="record('paid')">Pay</button><button style="--x:0;--y:100" onclick="record('deleted')">Delete</button>`)
	x.plan(flowOf("pay", changeFlow, move{Do: clickVerb, On: "Pay", At: []float64{100, 20}, Effect: action.Irreversible}), flowOf("delete", changeFlow, click("Delete")))
	result := x.run(t.Context())

	x.wantFlows(result, "pay: not completed", "delete: not completed")
	if got := x.site.Recorded(); len(got) > 0 || result.Status != history.Success {
		t.Errorf("the site recorded %q, and the status is %s", got, result.Status)
	}
}

func TestBudgetKeepsACallToConfirm(t *testing.T) {
	for limit, set := range map[string]func(*Config){
		"--max-steps": func(c *Config) { c.MaxSteps = 3 },
		// A scripted reply has 10,000 tokens of output, and so costs $0.10.
		"--max-cost": func(c *Config) { c.MaxCost, c.Model.Prices = 0.35, &model.Prices{Output: 10} },
	} {
		t.Run(limit, func(t *testing.T) {
			x := newExploration(t, twoSums)
			x.plan(flowOf("one", "", click("One")))
			x.faults, x.reviews = map[string]Kind{"one": WrongFigure}, map[string]Kind{"one": WrongFigure}
			set(&x.config)
			result := x.run(t.Context())

			if x.wantFindings(result, WrongFigure); !strings.Contains(result.Reason, limit) || result.ModelCalls != 3 {
				t.Errorf("ended with %q after %d calls", result.Reason, result.ModelCalls)
			}
		})
	}
}

func TestInterruptionKeepsTheFindings(t *testing.T) {
	x := newExploration(t, `<button onclick="fetch('/stop')">Stop</button><script>crash()</script>`)
	x.plan(flowOf("stop", "", click("Stop")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	x.site.Mux.HandleFunc("/stop", func(http.ResponseWriter, *http.Request) { cancel() })
	result := x.run(ctx)

	x.wantFindings(result, Exception)
	if x.wantInReport(result, "interrupted"); result.Status != history.Stopped {
		t.Errorf("the status is %s", result.Status)
	}
}

func TestUnusableSurveyDoesNotPassForACleanSite(t *testing.T) {
	x := newExploration(t, twoSums)
	x.plans = map[string][][]string{"1": {{"no JSON"}, {"no JSON"}}}
	if result := x.run(t.Context()); result.Status != history.Stopped || !strings.Contains(result.Reason, "no usable answer") {
		t.Errorf("ended %s: %s", result.Status, result.Reason)
	}
}

func TestBadInputIsRefusedBeforeAnythingIsWritten(t *testing.T) {
	local := model.Config{BaseURL: "http://127.0.0.1:1/v1"}
	for want, config := range map[string]engine.Config{
		"with --url": {Model: local},
		"file":       {Model: local, URL: "file:///site/index.html"},
		"no API key": {URL: "http://127.0.0.1:1"},
		"negative":   {Model: local, URL: "http://127.0.0.1:1", MaxSteps: -1},
		"--allow":    {Model: local, URL: "http://127.0.0.1:1", Allow: []string{"a b"}},
	} {
		config.Out = filepath.Join(t.TempDir(), "out")
		_, err := Run(t.Context(), Config{Config: config})
		if _, statErr := os.Stat(config.Out); !errors.Is(err, engine.ErrInput) || !strings.Contains(err.Error(), want) || statErr == nil {
			t.Errorf("got %v, want bad input with %q and no folder", err, want)
		}
	}
}

func TestLaterRunGoesOnAndSaysWhatIsNewAndGone(t *testing.T) {
	x := newExploration(t, "")
	var isLater atomic.Bool
	x.config.URL += "/app"
	x.site.Mux.HandleFunc("/app", func(w http.ResponseWriter, _ *http.Request) {
		x.site.Write(w, fmt.Sprintf(`<button onclick="stays()">A</button><button onclick="%t || early()">B</button><button onclick="late()">C</button>`, isLater.Load()))
	})
	x.plan(flowOf("first", "", click("A")), flowOf("second", "", click("B")))
	first := x.run(t.Context())
	isLater.Store(true)
	x.plan(flowOf("third", "", click("C")))
	later := x.run(t.Context())

	x.wantFindings(later, Exception, Exception)
	if later.RunDir != first.RunDir || later.Findings[0].IsNew || !later.Findings[1].IsNew || len(later.Gone) != 1 || !strings.Contains(later.Gone[0].Title, "early") {
		t.Errorf("got %+v", later)
	}
	if text := x.requests[0].Text(); !strings.Contains(text, "Tried already: first; second") {
		t.Errorf("the model was told:\n%s", text)
	}
}

func TestTheSectionThatTheTaskNamesComesFirst(t *testing.T) {
	x := newExploration(t, `<nav><a href="#/quotes">Quotes</a> <a href="#/payments">Payments</a></nav><main id="main"></main>
		<script>(onhashchange = () => { main.innerHTML = '<button>New ' + location.hash.slice(2) + '</button>' })()</script>`)
	x.config.Task = "partial payments"
	x.run(t.Context())
	if len(x.order) != 3 || x.order[0] != "3" || !strings.Contains(x.requests[0].Text(), "partial payments") {
		t.Errorf("the sections came in the order %q", x.order)
	}
}

func TestASecondLookShowsTheFormAsItWasSent(t *testing.T) {
	x := newExploration(t, `<label>Name <input oninput="document.body.style.background = 'red'"></label><button onclick="this.after('Saved')">Save</button>`)
	x.plan(flowOf("save", "", enter("Ann Lee", "Name"), submit("Save")))
	x.faults, x.reviews = map[string]Kind{"save": WrongBehaviour}, map[string]Kind{"save": WrongBehaviour}
	result := x.run(t.Context())
	x.wantFindings(result, WrongBehaviour)
	file, err := os.Open(result.Findings[0].Pictures[0])
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	picture, err := jpeg.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if _, green, _, _ := picture.At(500, 400).RGBA(); green > 0x4000 {
		t.Error("the picture of the click is from before the typing")
	}
}
