package browser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
)

func copyBox(what string, x, y, w, h float64) action.Copy {
	return action.Copy{Box: action.Box{X: x, Y: y, W: w, H: h}, What: what}
}

func copyWhole(what string, x, y, w, h float64) action.Copy {
	a := copyBox(what, x, y, w, h)
	a.Whole = true
	return a
}

func (v *visit) wantCopied(a action.Copy, want ...string) {
	v.Helper()
	if got := v.do(a); !slices.Equal(got, want) {
		v.Errorf("%+v gave %q, want %q", a, got, want)
	}
}

func numberedItems(format string, count int) (items []string) {
	for n := range count {
		items = append(items, fmt.Sprintf(format, n+1))
	}
	return items
}

// Lines are 20 pixels high, and those of a paragraph hold 10 characters.
const ruledLines = `<style>* { margin:0; padding:0; border-spacing:0; font:16px/20px monospace } p { width:10.5ch }</style>`

func TestCopyTakesTheLinesThatTheBoxCovers(t *testing.T) {
	t.Parallel()
	v := open(t, ruledLines+`<p>one   two <b>thr</b>ee<span hidden>x</span> four
		five six</p><div style="text-transform:uppercase">a&nbsp;b <br> c</div><pre>  x	y</pre>
		<p style="--x:300;--y:0">beside</p><p style="--x:600;--y:0">beneath</p><p style="--x:600;--y:0; background:#fff">on top</p>
		<div style="--x:900;--y:0; height:20px; overflow:auto"><p>shown</p><p>clipped</p></div>`)
	v.wantCopied(copyBox("text", 0, 0, 305, 125), "one two three four five six", "A\u00a0B\nC", "  x\ty")
	v.wantCopied(copyBox("text", 0, 16, 200, 28), "three four")
	v.wantCopied(copyWhole("text", 0, 16, 200, 28), "one two three four five six")
	v.wantCopied(copyBox("text", 590, 0, 600, 100), "on top", "shown")
	v.wantRefusal("no text", copyBox("text", 0, 400, 200, 100))
	v.wantRefusal("no links", copyBox("links", 0, 0, 200, 100))
}

func TestCopyReadsFramesAndShadowRootsInOrder(t *testing.T) {
	t.Parallel()
	site := serve(t, ruledLines+`<div><a href=/1>first</a> <a href="javascript:0">script</a></div><iframe style="display:block" src="OTHER/inner"></iframe>
		<div id=host></div><a href="mailto:a@example.com">last</a><script>host.attachShadow({mode: 'closed'}).innerHTML = '<a href=3?a=b#c>third</a>'</script>`)
	site.Page("/inner", `<a href=2>second</a><p style="margin-top:200px"><a href=below>below</a>`)
	v := openSite(t, site)
	v.wantCopied(copyBox("text", 0, 0, 400, 400), "first script", "second", "third", "last")
	v.wantCopied(copyBox("links", 0, 0, 400, 400), site.URL+"/1", site.OtherURL()+"/2", site.URL+"/3?a=b#c")
}

func TestWholeTakesAListToItsEndAndNotTheNavigation(t *testing.T) {
	t.Parallel()
	for name, list := range map[string][2]string{
		"a list":  {`<ul>%s</ul>`, `<li><a href=/%[1]d>Item %[1]d</a>`},
		"a table": {`<table><tr><td><table>%s</table><td><a href=/side>Side</a></table>`, `<tr><td><a href=/%[1]d>Item %[1]d</a>`},
		"cards":   {`<div>%s<div class=pager><a href=/next>Next</a></div></div>`, `<div class="card n%[1]d"><ul><li><a href=/%[1]d>Item %[1]d</a></ul></div>`},
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, ruledLines+`<nav><ul><li><a href=/home>Home</a></ul></nav>`+
				fmt.Sprintf(list[0], strings.Join(numberedItems(list[1], 100), ""))+`<footer><a href=/about>About</a></footer>`)
			v.wantCopied(copyWhole("links", 0, 0, 300, 80), numberedItems(v.site.URL+"/%d", 100)...)
			v.wantCopied(copyWhole("text", 0, 0, 300, 80), numberedItems("Item %d", 100)...)
		})
	}
}

func TestCopyGivesATableRowByRow(t *testing.T) {
	t.Parallel()
	v := open(t, ruledLines+`<style>td, [role=gridcell] { width:100px } [role=row] { display:flex }</style><table>`+
		strings.Join(numberedItems(`<tr><td>%d<td><td><b>a</b> b<td hidden>x`, 60), "")+`</table>
		<div role=grid style="--x:500;--y:0">`+strings.Join(numberedItems(`<div role=row><div role=gridcell>%d</div><div role=gridcell>z</div></div>`, 50), "")+`</div>`)
	v.wantCopied(copyBox("table", 0, 18, 310, 45), "2\t\ta b", "3\t\ta b")
	v.wantCopied(copyBox("table", 0, 0, 104, 40), "1", "2")
	v.wantCopied(copyWhole("table", 0, 18, 50, 20), numberedItems("%d\t\ta b", 60)...)
	v.wantCopied(copyWhole("table", 500, 0, 200, 40), numberedItems("%d\tz", 50)...)
}

func TestCopyNeverTakesPartOfASecret(t *testing.T) {
	t.Parallel()
	v := openWithKey(t, "tulip-bulb47", ruledLines+`<p>key tulip-bulb47 ok</p>`)
	v.wantCopied(copyBox("text", 0, 0, 200, 20), "key {{KEY}}")
	v.wantCopied(copyBox("text", 0, 20, 200, 20), "{{KEY}} ok")
}

func TestACopyPastTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	v := open(t, `<ul id=list><li>first</ul><style>li + li { content-visibility:auto; height:20px }</style>
		<script>list.innerHTML += ('<li>' + 'word '.repeat(20000)).repeat(110); list.style.paddingTop = 0; list.children[1].style.marginTop = '9000px'</script>`)
	v.wantRefusal("10 MB", copyWhole("text", 0, 0, 300, 60))
}
