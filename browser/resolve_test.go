package browser

import (
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// playUnseen finds an action's target by its fingerprint, and performs it with no picture.
func playUnseen(t testing.TB, b *Browser, row *Row, mark action.Fingerprint, a action.Action) {
	t.Helper()
	ctx, was := t.Context(), action.Points(a)[0]
	p, err := b.Recognize(ctx, mark, was, nil)
	if errors.Is(err, ErrCovered) {
		p, err = b.Recognize(ctx, mark, was, nil)
	}
	must(t, err)
	a = action.WithPoints(a, []action.Point{p})
	_, err = b.Fingerprints(ctx, a, nil)
	must(t, errors.Join(err, b.Aim(ctx, []action.Action{a})))
	if _, clicks := a.(action.Click); clicks {
		_, err = b.Do(ctx, a)
	} else {
		err = row.Enter(ctx, a)
	}
	must(t, err)
}

// registry is a ten-field form, and a browser that has learned it.
type registry struct {
	browser *Browser
	site    *sitetest.Site
	marks   []action.Fingerprint
}

func registration(n int) (actions []action.Action) {
	for i, text := range []string{"Ada", "Lovelace", fmt.Sprintf("ada%d@example.org", n), "020 7946 0018", "12 Elm Road", "London"} {
		actions = append(actions, retypeAt(100, float64(50*i+20), text))
	}
	return append(actions, retypeAt(100, 320, "1815-12-10"), selectAt(100, 370, "Globex"), setAt(100, 420, true),
		retypeAt(100, 470, "Prefers to be called after noon."), submitAt(520))
}

func openRegistry(t testing.TB, b *Browser) registry {
	var form strings.Builder
	for i, field := range []string{"input", "input", "input type=email", "input", "input", "input", "input type=date", "select", "input type=checkbox", "textarea"} {
		fmt.Fprintf(&form, `<label for=f%d>Field %d</label><%s id=f%[1]d name=f%[1]d style="--x:90;--y:%[4]d">`, i, i, field, 50*i)
		form.WriteString(map[string]string{"select": "<option><option>A1 Globex<option>Globex</select>", "textarea": "</textarea>"}[field])
	}
	r := registry{browser: b, site: sitetest.Serve(`<form method=post action=/save>` + form.String() + `<button style="--x:90;--y:500">Save</button></form>`)}
	t.Cleanup(r.site.Close)
	r.site.Mux.HandleFunc("/save", func(w http.ResponseWriter, request *http.Request) {
		r.site.Record(request.FormValue("f2") + " " + request.FormValue("f7"))
		http.Redirect(w, request, "/done", http.StatusSeeOther)
	})
	r.site.Page("/done", `<p class=success>Saved</p>`)
	must(t, b.Start(t.Context(), r.site.URL))
	for _, a := range registration(0) {
		marks, err := b.Fingerprints(t.Context(), a, nil)
		must(t, err)
		r.marks = append(r.marks, marks[0])
	}
	return r
}

func (r registry) register(t testing.TB, n int) {
	b, ctx, actions := r.browser, t.Context(), registration(n)
	row := b.NewRow(func(Write) bool { return true })
	must(t, b.Start(ctx, r.site.URL))
	for i, a := range actions[:10] {
		playUnseen(t, b, row, r.marks[i], a)
	}
	faults, err := row.ReadBack(ctx)
	must(t, err)
	submit, err := row.MarkSubmit(ctx)
	must(t, err)
	playUnseen(t, b, row, r.marks[10], actions[10])
	reply, err := submit.Reply(ctx)
	must(t, err)
	if len(faults) > 0 || reply.Status != http.StatusSeeOther || len(reply.Lines) != 1 {
		t.Fatalf("row %d: faults %q, reply %+v", n, faults, reply)
	}
	_, err = b.Look(ctx)
	must(t, err)
}

func BenchmarkRow(b *testing.B) {
	browser, err := Open(b.Context(), pooled(Options{}))
	must(b, err)
	defer browser.Close()
	r := openRegistry(b, browser)
	for n := 0; b.Loop(); n++ {
		r.register(b, n)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-heap")
}

func TestRowsAreFilledWithoutAPicture(t *testing.T) {
	t.Parallel()
	v := openSite(t, serve(t, ""))
	r := openRegistry(t, v.browser)
	r.register(t, 1)
	r.register(t, 2)
	v.site = r.site
	v.wantRecorded("ada1@example.org Globex", "ada2@example.org Globex")
}

func TestAnUnseenTargetIsReachedInANewPopupBelowTheFold(t *testing.T) {
	t.Parallel()
	const field = `<input aria-label=Name style="--x:0;--y:%d" oninput="record(value)">`
	site := serve(t, fmt.Sprintf(field, 0)+`<button style="--x:0;--y:50" onclick="window.open('/more', '', 'width=400,height=300')">More</button>`)
	site.Page("/more", fmt.Sprintf(field, 2000))
	v := openSite(t, site)
	name, more := v.fingerprintAt(100, 20), v.fingerprintAt(100, 70)
	playUnseen(t, v.browser, v.row(), more, click(100, 70))
	playUnseen(t, v.browser, v.row(), name, typeAt(100, 20, "x"))
	v.wantRecorded("x")
	if got := v.browser.Address(); got != site.URL+"/more" {
		t.Errorf("Address = %q, want that of the popup", got)
	}
}

func TestAnUnseenTargetThatChangedAfterResolveIsRefused(t *testing.T) {
	t.Parallel()
	v := open(t, `<button id=b style="--x:0;--y:0" onclick="record('clicked')">Save</button><script>whenReleased(() => b.textContent = 'Delete')</script>`)
	_, err := v.browser.Do(t.Context(), action.Hover{Point: at(600, 600)}) // The picture is old from now on.
	must(t, err)
	p, err := v.browser.Recognize(t.Context(), v.fingerprintAt(100, 20), at(100, 20), nil)
	must(t, err)
	v.release()
	must(t, v.browser.Aim(t.Context(), []action.Action{click(p.X, p.Y)}))
	_, err = v.browser.Do(t.Context(), click(p.X, p.Y))
	if refusal, _ := errors.AsType[*Refusal](err); refusal == nil || !refusal.Stale {
		t.Errorf("Do = %v, want a stale refusal", err)
	}
	v.wantRecorded("released")
}

func TestAnIrreversibleActionsTargetIsDescribedAgainAfterItsAim(t *testing.T) {
	t.Parallel()
	v := open(t, `<ul><li><span id=who>Ada</span><button style="--x:0;--y:100">Delete</button></ul><script>whenReleased(() => who.textContent = 'Bob')</script>`)
	erase, was := click(100, 120), v.fingerprintAt(100, 120)
	erase.Effect = action.Irreversible
	_, err := v.browser.Do(t.Context(), action.Hover{Point: at(600, 600)})
	must(t, err)
	must(t, v.browser.Verify(t.Context(), was, erase.Point, nil))
	must(t, v.browser.Aim(t.Context(), []action.Action{erase}))
	v.release()
	if now, err := v.browser.Fingerprints(t.Context(), erase, nil); err != nil || now[0].Is(was) {
		t.Errorf("Fingerprints = %+v, %v, as if the row were still Ada's", now, err)
	}
}
