package browser

import (
	"image"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

func findNth(text string, nth int) action.Find { return action.Find{Text: text, Nth: nth} }

// highlightOf returns the bounds of the screen's orange pixels.
func highlightOf(v *visit) (bounds image.Rectangle) {
	pixels, err := v.screen.Frame.Pixels()
	must(v.T, err)
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			if r, g, b, _ := pixels.At(x, y).RGBA(); r>>8 > 240 && g>>8 > 135 && g>>8 < 165 && b>>8 < 70 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func (v *visit) wantCentredHighlight() {
	v.Helper()
	middle := v.screen.Frame.Size().Y / 2
	if found := highlightOf(v); found.Min.Y > middle || found.Max.Y < middle || found.Dy() > 60 {
		v.Fatalf("the highlight is at %v, want one line across y = %d", found, middle)
	}
}

func TestFindCentresEachVisibleMatchInReadingOrder(t *testing.T) {
	t.Parallel()
	site := serve(t, `<html style="scroll-behavior:smooth"><style>body > :not([hidden], script) { display:block; margin: 900px 0 }</style>
		<p hidden>red fox</p><p style="visibility:hidden">red fox</p><p style="height:0; overflow:hidden">red fox</p>
		<p>A <b>Re</b>d
		   <i>FOX</i></p><iframe src="OTHER/inner"></iframe>
		<div style="height:200px; overflow:auto"><p style="margin: 2000px 0 2000px 3000px; width:99px">red&nbsp;fox</div>
		<x-card id=host></x-card><details ontoggle="record('opened')"><summary>More</summary>red fox</details><script>
		host.attachShadow({mode: 'closed'}).innerHTML = '<p>red fox';
		new MutationObserver(([change]) => change.attributeName === 'open' || record('changed')).observe(document.body, {subtree: true, childList: true, attributes: true})</script>`)
	site.Page("/inner", `<p style="margin: 1000px 0" onclick="record('frame'); this.title++">red fox`)
	v := openSite(t, site)
	for nth := 1; nth <= 5; nth++ {
		v.do(findNth("red fox", nth))
		v.wantNotice("Found " + string(rune('0'+nth)) + " of 5")
		v.wantCentredHighlight()
	}
	v.do(findNth("red fox", 2))
	v.do(click(30, 360))
	v.wantRecorded("opened", "frame")
	if left := highlightOf(v); !left.Empty() {
		t.Fatalf("a highlight stays at %v after a click", left)
	}
	v.wantRefusal("1 to 5", findNth("red fox", 6))
	v.do(findNth("red.fox(", 1))
	v.wantNotice("Found no")
}

func TestFindCannotSpellOutASecret(t *testing.T) {
	t.Parallel()
	v := openWithKey(t, "tulip-4711", `<p>Your key is <b>tulip</b>-4711, so keep it.</p><input value="tulip-4711">`)
	for _, guess := range []string{"key is t", "tul", "1, so"} {
		v.do(findNth(guess, 1))
		v.wantNotice("Found no")
	}
	v.do(findNth("keep it", 1))
	v.wantNotice("Found 1 of 1")
}

func TestAClickAfterAFindInTheSameTurnIsDropped(t *testing.T) {
	t.Parallel()
	v := open(t, `<button style="--x:0;--y:0">Top</button><p style="margin:2000px 0">far down</p><script>onclick = () => record('click')</script>`)
	v.wantRefusal("earlier action", findNth("far down", 1), click(100, 20))
	v.wantRecorded()
}

// secretNamed returns one secret, which is for the site's host.
func secretNamed(t *testing.T, name, value string, site *sitetest.Site) *guard.Secrets {
	secret, err := guard.ParseSecret(name, func(string) (string, bool) { return value, true })
	must(t, err)
	secrets, err := guard.NewSecrets([]guard.Secret{secret}, site.URL)
	must(t, err)
	return secrets
}

func openWithKey(t *testing.T, value, body string) *visit {
	site := serve(t, body)
	return openWith(t, pooled(Options{Secrets: secretNamed(t, "KEY", value, site)}), site)
}
