package explore

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestProbesFindAFalseSuccessAndAControlThatPhonesLack(t *testing.T) {
	const send = `fetch('/save', {method: 'POST', body: n.value})`
	for name, c := range map[string]struct {
		script, style, want string
		// saves are the flow's own, the rehearsals' and the phone's.
		saves int
	}{
		"honest":      {script: send + `.then((r) => say(r.ok ? 'Saved' : 'It failed'), () => say('It failed'))`, saves: 4},
		"local":       {script: `localStorage.name = n.value; ` + send + `.catch(() => {}); say('Saved')`, saves: 4},
		"ignores 500": {script: send + `.then(() => say('Saved'), () => say('It failed'))`, want: "answered 500", saves: 4},
		"ignores all": {script: send + `.catch(() => {}); say('Saved')`, style: `button { display: none }`, want: "answered 500,phone's width", saves: 3},
	} {
		t.Run(name, func(t *testing.T) {
			x := newExploration(t, `<style>@media (max-width: 500px) {`+c.style+`}</style><label>Name <input id="n"></label>
				<button onclick="`+c.script+`">Save</button><p id="out"></p><script>const say = (text) => { out.textContent = text }</script>`)
			x.site.Mux.HandleFunc("/save", func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				x.site.Record(string(body))
			})
			x.plan(flowOf("save", changeFlow, enter("Ann", "Name"), submit("Save")))
			result := x.run(t.Context())

			want := strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })
			if len(result.Findings) != len(want) || len(x.site.Recorded()) != c.saves || result.ModelCalls != 2 {
				t.Fatalf("the site recorded %q, and the result is %+v", x.site.Recorded(), result)
			}
			for i, words := range want {
				if !strings.Contains(result.Findings[i].Title, words) {
					t.Errorf("found %q, want %q", result.Findings[i].Title, words)
				}
			}
		})
	}
}
