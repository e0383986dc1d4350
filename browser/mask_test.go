package browser

import (
	"encoding/json"
	"fmt"
	"image"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/guard/guardtest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/overlay"
)

const maskedValue = "Wm8&Wm8Wm8"

func secretsFor(t *testing.T, site *sitetest.Site) *guard.Secrets {
	return secretNamed(t, "PASS", maskedValue, site)
}

// inkIn counts the pixels of a hue. The pages write secrets in red and other text in blue.
func inkIn(t *testing.T, frame *overlay.Frame, area image.Rectangle, hue string) (n int) {
	pixels, err := frame.Pixels()
	must(t, err)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if sitetest.Hue(pixels, x, y) == hue {
				n++
			}
		}
	}
	return n
}

func (v *visit) wantMasked(what string, area image.Rectangle) {
	v.Helper()
	if red, black := inkIn(v.T, v.screen.Frame, area, "red"), inkIn(v.T, v.screen.Frame, area, "black"); red > 0 || black < 500 {
		v.Errorf("%s: %d pixels of the secret show, and %d of a mask", what, red, black)
	}
}

func TestSecretsAreMaskedWhereverTheyShow(t *testing.T) {
	t.Parallel()
	const style = `<style>*, ::placeholder { color: red; font: bold 32px sans-serif } iframe { border: 0; height: 55px }</style>`
	places := []string{
		`SECRET`, `<b>Wm8&</b><i>Wm8</i> <u>Wm8</u>`, `<p style="text-transform: uppercase; margin: 0">wm8&wm8wm8</p>`, url.QueryEscape(maskedValue),
		`<input id=field>`, `<textarea rows=1 cols=14>SECRET</textarea>`, `<input placeholder="SECRET">`, `<select><option>SECRET</select>`,
		`<iframe src="/frame"></iframe>`, `<iframe src="OTHER/frame"></iframe>`, `<iframe sandbox src="/frame"></iframe>`,
		`<div id=closed_></div>`, `<div><template shadowrootmode=open>SECRET</template></div>`,
	}
	area := func(i int) image.Rectangle { return image.Rect(0, 0, 480, 58).Add(image.Pt(300+480*(i%2), 60*(i/2))) }
	page := style + buttonsFor(`late.innerHTML = '<b>SECRET</b>'; modal.showModal()`, `record(field.value + prompt())`) +
		`<select style="--x:0;--y:400; color: blue"><option><option>SECRET</select><p style="--x:0;--y:200; color: blue">Plain</p>
		<dialog id=modal style="--x:0;--y:600; width: 400px; height: 100px; border: 0"><p id=late></dialog>`
	for i, place := range places {
		page += fmt.Sprintf(`<div style="--x:%d;--y:%d; width: 480px">%s</div>`, area(i).Min.X, area(i).Min.Y, place)
	}
	page += `<script>field.value = 'SECRET'; closed_.attachShadow({mode: 'closed'}).append('SECRET')</script>`
	site := serve(t, strings.ReplaceAll(page, "SECRET", maskedValue))
	site.Page("/frame", style+maskedValue)
	site.Page("/moving", style+`<style>@keyframes m { to { translate: 600px 300px } }</style><p style="animation: m 3s linear infinite">`+maskedValue)
	site.Page("/guess", `<script>function show(text) { document.body.append(text) }
		const look = () => record([document.documentElement.outerHTML.split('</bo' + 'dy>')[1], CSS.highlights.size, prompt()])</script>`+
		buttonsFor(`look(); show('`+maskedValue+`')`))
	v := openWith(t, pooled(Options{Secrets: secretsFor(t, site)}), site)
	for i, place := range places {
		v.wantMasked(place, area(i))
	}
	if inkIn(t, v.screen.Frame, image.Rect(0, 200, 200, 240), "blue") == 0 {
		t.Error("other text is masked too")
	}
	v.do(click(100, 420))
	if inkIn(t, v.screen.Frame, image.Rect(0, 400, 300, 600), "red") > 0 {
		t.Error("an open list shows the secret")
	}
	v.do(action.Zoom{Box: action.Box{X: 300, Y: 0, W: 400, H: 60}})
	if crop := v.screen.Crops[0].Frame; inkIn(t, crop, image.Rectangle{Max: crop.Size()}, "red") > 0 {
		t.Error("a zoom shows the secret")
	}
	v.do(nthButton(1))
	v.do(replyWith("{{PASS}}"))
	v.wantRecorded(maskedValue + maskedValue)
	v.do(nthButton(0))
	v.wantMasked("a later dialog", image.Rect(0, 600, 400, 700))

	screen := image.Rectangle{Max: DefaultViewport}
	v.do(action.Goto{URL: site.URL + "/moving"})
	v.wantMasked("moving text", screen)

	// Another host can neither be given the secret, nor tell a right guess from none.
	v.do(action.Goto{URL: site.OtherURL() + "/guess"})
	for range 2 {
		v.do(nthButton(0))
		v.wantRefusal("only for 127.0.0.1", replyWith("{{PASS}}"))
		v.do(dismissDialog)
	}
	if seen := site.Recorded()[1:]; len(seen) != 2 || seen[0] != seen[1] {
		t.Errorf("the page saw %q", seen)
	}

	// Chrome refuses port 1 without connecting, and shows the whole address.
	blackFor := func(value string) int {
		v.wantRefusal("UNSAFE_PORT", action.Goto{URL: "http://127.0.0.1:1/?p=" + url.QueryEscape(value)})
		return inkIn(t, v.screen.Frame, screen, "black")
	}
	if blackFor(maskedValue) < blackFor("harmless")+1500 {
		t.Error("Chrome's error page shows the secret in the address")
	}
}

func TestWhatIsLeftOfAnEditedSecretStaysMasked(t *testing.T) {
	t.Parallel()
	site := serve(t, `<input style="--x:0;--y:0; color:#f00; font:bold 28px sans-serif" onkeyup="event.key == 'Backspace' && record(value)">`)
	v := openWith(t, pooled(Options{Secrets: secretsFor(t, site)}), site)
	v.do(typeAt(100, 20, "{{PASS}}"), chord("Backspace"))
	v.wantRecorded(maskedValue[:len(maskedValue)-1])
	if red := inkIn(t, v.screen.Frame, image.Rect(0, 0, 200, 40), "red"); red > 0 {
		t.Fatalf("%d pixels of it show", red)
	}
}

func TestPagesFindTheSameSecretsAsRedactDoes(t *testing.T) {
	t.Parallel()
	site := serve(t, "")
	v := openSite(t, site)
	finder, err := os.ReadFile("internal/js/inspect/69-secrets.js")
	must(t, err)
	var script strings.Builder
	var want []string
	for _, c := range guardtest.Cases {
		secrets := secretNamed(t, "S", c.Value, site)
		secrets.RedactOwn(c.Task)
		arguments, err := json.Marshal([]any{secrets.Rule(), c.Plain()})
		must(t, err)
		fmt.Fprintf(&script, "redact(...%s),", arguments)
		want = append(want, c.Redacted("#"))
	}
	site.Page("/rule", `<meta charset=utf-8><script>const must = (value) => value;`+string(finder)+`
		const redact = (rule, text) => secretFinder(rule).spans(text).reduceRight((all, { from, to }) => all.slice(0, from) + '#' + all.slice(to), text);
		</script><button style="--x:0;--y:0" onclick="record(found.join('\n'))"></button><script>const found = [`+script.String()+`]</script>`)
	v.do(action.Goto{URL: site.URL + "/rule"})
	v.do(click(100, 20))
	v.wantRecorded(strings.Join(want, "\n"))
}

func TestARegroupedOrCutSecretIsNeitherSeenNorCopied(t *testing.T) {
	t.Parallel()
	places := []string{
		`4929 1234 5678 1881`, `4929&nbsp;-&nbsp;1234.5678<span style="color: blue">…</span>`, `<i>4929</i>-<b>1234</b> <u>5678</u>`, `<input value="4929-1234-56">`,
		`<input size=4 value=4929><input size=4 value=1234><input size=4 value=5678>`,
		`<div style="display: flex; gap: 9px"><div>4929</div><div>1234</div><div>5678</div></div>`,
	}
	area := func(i int) image.Rectangle { return image.Rect(0, 60*i, 700, 60*i+58) }
	page := `<meta charset=utf-8><style>* { color: red; font: bold 32px sans-serif }</style>`
	for i, place := range places {
		page += fmt.Sprintf(`<div style="--x:0;--y:%d; width: 700px">%s</div><p style="--x:800;--y:%[1]d">x</p>`, area(i).Min.Y, place)
	}
	site := serve(t, page+`<p style="--x:0;--y:400; width: 700px; color: blue">Visa ending in 1881</p>`)
	v := openWith(t, pooled(Options{Secrets: secretNamed(t, "CARD", "4929123456781881", site)}), site)
	for i, place := range places {
		v.wantMasked(place, area(i))
	}
	if inkIn(t, v.screen.Frame, image.Rect(0, 400, 700, 460), "black") > 100 {
		t.Error("the last four digits are masked")
	}
	copied := v.do(action.Copy{Box: action.Box{W: 700, H: 460}, What: "text"})
	if all := strings.Join(copied, "|"); strings.Contains(all, "4929") || strings.Contains(all, "5678") || !strings.Contains(all, "ending in 1881") {
		t.Errorf("copied %q", copied)
	}
}

func TestAPlainPasswordIsNotedAndMaskedWhereItShows(t *testing.T) {
	t.Parallel()
	site := serve(t, `<style>* { color: red; font: bold 32px sans-serif }</style><input id=field type=password style="--x:0;--y:0">
		<input style="--x:0;--y:50"><button style="--x:0;--y:100" onclick="field.type = 'text'; echo.append(field.value)"></button><p id=echo style="--x:0;--y:200">`)
	secrets, err := guard.NewSecrets(nil, site.URL)
	must(t, err)
	v := openWith(t, pooled(Options{Secrets: secrets}), site)
	v.do(typeAt(100, 70, "ada"))
	if got := v.browser.TakePassword(); got != "" {
		t.Errorf("a text field gave the password %q", got)
	}
	v.do(typeAt(100, 20, maskedValue))
	secrets.Mask(v.browser.TakePassword())
	v.do(click(100, 120))
	v.wantMasked("the field", image.Rect(0, 0, 200, 45))
	v.wantMasked("the echo", image.Rect(0, 200, 400, 260))
}
