package browser

import (
	"fmt"
	"image"
	"net/http"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

// press clicks whatever is at a point now, and does not wait for what comes of it.
func (v *visit) press(a action.Click) {
	v.Helper()
	b, ctx := v.browser, v.Context()
	marks, err := b.Fingerprints(ctx, a, nil)
	must(v.T, err)
	_, err = b.Recognize(ctx, marks[0], a.Point, nil)
	must(v.T, err)
	must(v.T, b.Aim(ctx, []action.Action{a}))
	_, err = b.Do(ctx, a)
	must(v.T, err)
}

func (v *visit) reply() Reply {
	v.Helper()
	reply, err := v.marked.Reply(v.Context())
	must(v.T, err)
	return reply
}

func (v *visit) submit(a action.Click) Reply {
	v.Helper()
	v.mark()
	v.press(a)
	return v.reply()
}

func (v *visit) wantLines(reply Reply, want ...string) {
	v.Helper()
	var got []string
	for _, line := range reply.Lines {
		text := fmt.Sprintf("%s: %s", []string{"plain", "heading", "message", "error"}[line.Tone], line.Text)
		if line.Box.Empty() {
			text += " (gone)"
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		v.Fatalf("lines = %q, want %q", got, want)
	}
}

func TestAReplyTellsARejectionWithStatus200FromASuccess(t *testing.T) {
	t.Parallel()
	form := func(top, name string) string {
		return `<p class=alert>Mind the deadline</p>` + top + `<form method=post action=/save>
			<input name=name aria-label=Name required aria-invalid=true aria-describedby=why style="--x:400;--y:0" value="` + name + `">
			<button style="--x:400;--y:50">Save</button></form>`
	}
	site := serve(t, form("", ""))
	site.Page("/done", form(`<h1>People</h1><ul class=messagelist><li class=success>Added <a href=/>Ada</a>.</ul><p hidden>Oops</p>
		<p style="opacity:0">Oops</p><div contenteditable>Draft</div><iframe srcdoc="<p>No. 7"></iframe>`, ""))
	site.Mux.HandleFunc("/save", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("name") == "Ada" {
			http.Redirect(w, r, "/done", http.StatusFound)
			return
		}
		site.Write(w, form(`<p class=errornote>Correct this.</p><p id=why>Taken.</p><p style="color:#c00">Really.</p>`, r.FormValue("name")))
	})
	v, save := openSite(t, site), submitAt(70)
	save.X = 500

	reply := v.submit(save)
	v.wantLines(reply, "error: Name: Please fill out this field.")
	v.look()
	v.enter(typeAt(500, 20, "Bob"))
	for range 2 {
		reply = v.submit(save)
		v.wantLines(reply, "error: Correct this.", "error: Taken.", "error: Really.")
		if !reply.Held || reply.Writes != 1 || reply.Status != http.StatusOK || reply.Redirect != "" {
			t.Errorf("the rejection's reply = %+v", reply)
		}
	}
	v.look()
	v.enter(retypeAt(500, 20, "Ada"))
	reply = v.submit(save)
	v.wantLines(reply, "heading: People", "message: Added Ada.", "plain: No. 7")
	if reply.Held || reply.Status != http.StatusFound || reply.Redirect != site.URL+"/done" || !reply.Lines[1].Box.In(image.Rect(0, 50, 200, 200)) {
		t.Errorf("the success's reply = %+v", reply)
	}
}

func TestAReplyHasMessagesThatPassOrAreShownAgain(t *testing.T) {
	t.Parallel()
	v := openSite(t, serve(t, buttonsFor(
		`toast.hidden = false; setTimeout(() => toast.hidden = true, 30)`,
		`note.textContent = 'Saved'`,
		`note.className = 'fading'`,
		`alert('Stored')`,
	)+`<p id=toast class=toast hidden style="--x:300;--y:0">Sent</p><p id=note role=status style="--x:300;--y:50">Saved</p>`))
	v.wantLines(v.submit(nthButton(0)), "message: Sent (gone)")
	v.wantLines(v.submit(nthButton(1)), "message: Saved")
	v.wantLines(v.submit(nthButton(2)))
	v.wantLines(v.submit(nthButton(3)), "message: Stored (gone)")
}

func TestAReplySaysThatASubmitFailed(t *testing.T) {
	t.Parallel()
	site := shop(t, buttonsFor(`post('/save?s=500')`, `post('/drop')`, `post('/save?s=429')`))
	site.Mux.HandleFunc("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	v := openSite(t, site)
	if reply := v.submit(nthButton(0)); reply.Status != 500 || reply.Rejected || reply.Failure != "POST /save answered 500" {
		t.Errorf("reply = %+v", reply)
	}
	if reply := v.submit(nthButton(2)); !reply.Rejected {
		t.Errorf("reply = %+v", reply)
	}
	if reply := v.submit(nthButton(1)); reply.Status != 0 || reply.Writes != 1 || reply.Failure == "" {
		t.Errorf("reply = %+v", reply)
	}
}
