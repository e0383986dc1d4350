package browser

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

const typedSecret = "tulip-bulb-4711"

// openWithSecret shows a page, beside another host's frame, with {{PASS}} bound to the page's host.
func openWithSecret(t *testing.T, body string) *visit {
	site := serve(t, body+`<iframe id=foreign style="--x:500;--y:0; border:0" src="OTHER/foreign"></iframe>`)
	site.Page("/foreign", `<body onfocus="f.focus()"><input id=f style="--x:0;--y:0" value=old oninput="record('foreign ' + value)">`)
	return openWith(t, pooled(Options{Secrets: secretNamed(t, "PASS", typedSecret, site)}), site)
}

func TestASecretIsTypedOnlyIntoAFrameOfItsHost(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, `<form onsubmit="record(keyed); title++; return false"><input type=password style="--x:0;--y:0" onkeyup="keyed = value"></form>
		<div style="--x:0;--y:50" onclick="foreign.contentWindow.focus()">Password</div>`)
	v.wantRefusal("nothing was typed", retypeAt(600, 20, "{{PASS}}"))
	v.wantRefusal("nothing was typed", retypeAt(100, 70, "{{PASS}}"))
	v.do(action.Type{Point: new(at(100, 20)), Text: "{{PASS}}", Enter: true})
	v.wantRecorded(typedSecret)
}

func TestASecretDoesNotFollowTheFocusIntoAnotherHostsFrame(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, `<input style="--x:0;--y:0" oninput="if (value.length == 3) foreign.contentWindow.focus()">`)
	v.wantRefusal("did not keep the secret", typeAt(100, 20, "{{PASS}}"))
	v.wantRecorded()
}

func TestACutSecretIsNeitherToldNorLeftInTheField(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, `<input id=f maxlength=9 style="--x:0;--y:0">`+reporter(`f.value`))
	if _, refusal := v.try(typeAt(100, 20, "{{PASS}}")); refusal == "" || strings.Contains(refusal, "tul") || strings.ContainsAny(refusal, "0123456789") {
		t.Fatalf("refusal = %q", refusal)
	}
	v.do(report)
	v.wantRecorded("")
}

func TestTheClipboardTakesNoPartOfASecret(t *testing.T) {
	t.Parallel()
	v := openWithSecret(t, `<input style="--x:0;--y:0"><p style="--x:0;--y:50">`+typedSecret)
	v.wantRefusal("no secret", typeAt(100, 20, "{{PASS}}"), chord("Backspace"), chord("shift+ArrowLeft"), chord("ctrl+c"))
	v.wantRefusal("no secret", action.Click{Point: at(10, 60), Button: "left", Count: 2}, chord("ctrl+c"))
}
