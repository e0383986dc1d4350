package traffic

import (
	"errors"
	"testing"

	"github.com/fovea-agent/fovea/browser/guard"
)

func TestTheCopyThatIsPrintedHoldsNoSecret(t *testing.T) {
	secret, err := guard.ParseSecret("KEY", func(string) (string, bool) { return "tulip&bulb-4711", true })
	if err != nil {
		t.Fatal(err)
	}
	secrets, err := guard.NewSecrets([]guard.Secret{secret}, "https://a.test")
	if err != nil {
		t.Fatal(err)
	}
	for markup, want := range map[string]string{
		`<!doctype html><style>a > b {}</style><p>1 &#60; 2</p>`:        `<!doctype html><style>a > b {}</style><p>1 &lt; 2</p>`,
		`<p>Key: tulip&#38;bulb-4711</p>`:                               `<p>Key: {{KEY}}</p>`,
		`<input value="tulip&#38;bulb-4711">`:                           `<input value="{{KEY}}">`,
		`<textarea>tulip&#38;bulb-4711</textarea>`:                      `<textarea>{{KEY}}</textarea>`,
		`<iframe srcdoc="&#60;p&#62;tulip&#38;#38;bulb-4711"></iframe>`: `<iframe srcdoc="&lt;p&gt;{{KEY}}"></iframe>`,
		`<b>tulip</b><b>&#38;bulb</b><b>-4711</b>`:                      ``,
	} {
		if got, err := maskMarkup(markup, secrets); got != want || errors.Is(err, errSplitSecret) != (want == "") {
			t.Errorf("%s gives %s, %v", markup, got, err)
		}
	}
}
