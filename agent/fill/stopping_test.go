package fill_test

import (
	"context"
	"fmt"
	"html/template"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/fill"
	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

// checksEmail has the form write to its site long before Save.
const checksEmail = `<script>document.forms[0].Email.onchange = (e) => fetch('/check', {method: 'POST', body: e.target.value})</script>`

var threeFields = turn{typed(0, "{{Name}}"), typed(1, "{{Email}}"), typed(2, "{{Code}}")}

func shortRows(n int) (rows []filltest.Row) {
	for _, row := range filltest.Rows(n) {
		rows = append(rows, filltest.Row{"Name": row["Name"], "Email": row["Email"], "Code": row["Code"]})
	}
	return rows
}

// stopAt ends a run some time after a stage has come up a number of times.
type stopAt struct {
	stage string
	left  atomic.Int32
	delay time.Duration
	stop  context.CancelFunc
}

func TestAStopAtAnyStageLeavesEachRowSavedOrPendingAsTheSiteHasIt(t *testing.T) {
	for seed, extra := range []template.HTML{"", checksEmail} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var next atomic.Pointer[stopAt]
			reach := func(stage string) {
				if at := next.Load(); at.stage == stage && at.left.Add(-1) == 0 {
					time.AfterFunc(at.delay, at.stop)
				}
			}
			model := filltest.Script(threeFields, turn{filltest.Save}, turn{filltest.Confirmed})
			d := newFixture(t, filltest.Options{
				Extra:  `<img src="/shown">` + extra,
				OnSave: func(http.ResponseWriter, values) bool { reach("save"); return false },
			}, func(request modeltest.Request) modeltest.Reply { reach("model"); return model(request) })
			d.site.Mux.HandleFunc("/shown", func(http.ResponseWriter, *http.Request) { reach("form") })
			d.site.Mux.HandleFunc("/check", func(http.ResponseWriter, *http.Request) { reach("check") })
			rows, random := shortRows(40), rand.New(rand.NewPCG(uint64(seed), 14))
			d.load(rows)

			// The model has the row until one is saved. A replayed row has two holds for each of its five actions.
			type moment struct {
				stage string
				nth   int32
			}
			moments := []moment{{"model", 1}, {"hold", 3}, {"model", 2}, {"save", 1}, {"form", 1},
				{"hold", 1 + random.Int32N(6)}, {"hold", 7}, {"hold", 8}, {"save", 1}, {"hold", 9 + random.Int32N(2)}}
			if extra != "" {
				moments = append(moments, moment{"check", 1})
			}
			for _, m := range moments {
				ctx, stop := context.WithCancel(t.Context())
				at := &stopAt{stage: m.stage, delay: time.Duration(random.IntN(2)*random.IntN(30)) * time.Millisecond, stop: stop}
				at.left.Store(m.nth)
				next.Store(at)
				// As the window's does, the hold never lets a stopped run go on.
				d.job.Config.Hold = func(held context.Context) (bool, error) {
					if reach("hold"); ctx.Err() != nil {
						<-held.Done()
					}
					return false, held.Err()
				}
				result, err := fill.Run(ctx, d.job)
				stop()
				if err != nil || result.Status != history.Stopped {
					t.Fatalf("a stop at %v ended as %s: %v", m, result.Status, err)
				}
				saved := len(d.site.Saved())
				t.Logf("a stop %s after %v leaves %d saved", at.delay, m, saved)
				d.results(result, strings.TrimSpace(strings.Repeat("saved ", saved)+strings.Repeat("pending ", len(rows)-saved)))
				d.wantSaved(rows[:saved]...)
			}
		})
	}
}

// clerk answers each request for consent as told.
type clerk func(ctx context.Context, what string) (bool, error)

func (c clerk) Approve(ctx context.Context, what string) (bool, error) { return c(ctx, what) }
func (c clerk) Answer(context.Context, string) (string, error)         { return "", nil }

func TestARowThatGetsNoYesIsPendingThoughItsFormHasWritten(t *testing.T) {
	const asksFirst = `<script>document.forms[0].onsubmit = () => confirm('Sure?')</script>`
	sure := action.Dialog{Accept: true, Effect: action.Irreversible}
	for name, c := range map[string]struct {
		extra           template.HTML
		stops, confirms bool
	}{
		"a no to the plan":       {checksEmail, false, true},
		"a stop during the plan": {checksEmail, true, true},
		"a no to a dialog":       {asksFirst, false, false},
		"a stop during a dialog": {asksFirst, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, filltest.Options{Extra: c.extra}, filltest.Script(threeFields, turn{filltest.Save}, turn{sure}))
			d.site.Mux.HandleFunc("/check", func(http.ResponseWriter, *http.Request) {})
			d.load(shortRows(2))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			person := clerk(func(asked context.Context, _ string) (bool, error) {
				if c.stops {
					stop()
					<-asked.Done()
				}
				return false, asked.Err()
			})
			if d.job.Config.Person = person; c.confirms {
				d.job.Confirm = func(asked context.Context, _ fill.Plan) (bool, error) { return person(asked, "") }
			}
			result, err := fill.Run(ctx, d.job)
			if err != nil || result.Status != history.Stopped {
				t.Errorf("the run ended as %s: %v", result.Status, err)
			}
			d.results(result, "pending pending")
			d.wantPosts(0)
		})
	}
}

func TestAYesToAFirstRowThatHasChangedMeanwhileSendsNothing(t *testing.T) {
	const changes = `<script>new EventSource('/change').onmessage = (e) => { e.target.close(); document.forms[0].Price.value = 9500; fetch('/changed') }</script>`
	d := newFixture(t, filltest.Options{Extra: changes}, filltest.Script(append(threeFields[:3:3], filltest.Save), turn{filltest.Save}))
	change, changed := make(chan struct{}), make(chan struct{})
	d.site.Mux.HandleFunc("/change", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-change:
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: now\n\n")
		case <-r.Context().Done():
		}
	})
	d.site.Mux.HandleFunc("/changed", func(http.ResponseWriter, *http.Request) { close(changed) })
	d.load(shortRows(1))
	var plans []fill.Plan
	d.job.Confirm = func(_ context.Context, plan fill.Plan) (bool, error) {
		if plans = append(plans, plan); len(plans) == 1 {
			close(change)
			<-changed
		}
		return len(plans) == 1, nil
	}
	d.fill("pending")
	d.wantPosts(0)
	if len(plans) != 2 {
		t.Fatalf("the person was asked %d times", len(plans))
	}
	check.Words(t, fmt.Sprint(plans[0].Mapping), "{Email {{Email}} c1@example.com column Email <nil>}")
}

func TestOneApprovalHoldsForEveryRow(t *testing.T) {
	pay := filltest.Save
	pay.Effect = action.Irreversible
	d := newFixture(t, filltest.Options{}, filltest.Script(append(threeFields[:3:3], pay), turn{filltest.Confirmed}))
	var asked []string
	d.job.Config.Person = clerk(func(_ context.Context, what string) (bool, error) {
		asked = append(asked, what)
		return true, nil
	})
	rows := shortRows(2)
	d.load(rows)
	d.fill("saved saved")
	d.wantSaved(rows...)
	if check.Words(t, asked[0], `Click "Save"`, "every row", "Name: Customer 1"); len(asked) != 1 {
		t.Errorf("the person was asked %d times", len(asked))
	}
}
