package browser

import (
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/place"
)

func (v *visit) read() *place.Page {
	v.Helper()
	read, err := v.browser.Read(v.Context())
	must(v.T, err)
	return read
}

// Each text says whether it can be read. All stand twice, the second time far below the screen.
func TestSkimGivesTheTextThatReadDoes(t *testing.T) {
	t.Parallel()
	prose := strings.Repeat(`Some <a href=/x>linked</a> words
		and <b>bo</b>ld ones. `, 12)
	v := open(t, `<p>`+prose+`<span style="opacity:0">clear</span></p><p style="margin-top:2000px">`+prose+`</p><p>Total <span style="opacity:0">1</span>2</p>
		<p style="color:#fff">`+strings.Repeat("white ", 50)+`</p><label>Town <input value=Graz></label>`)
	read, err := v.browser.Read(t.Context())
	must(t, err)
	skimmed, err := v.browser.Skim(t.Context())
	must(t, err)
	isSame := func(a, b place.Line) bool {
		return a.Text == b.Text && a.Kind == b.Kind && a.Block == b.Block && a.Box.Overlaps(b.Box)
	}
	if len(read.Lines) != 5 || !slices.EqualFunc(read.Lines, skimmed.Lines, isSame) || len(skimmed.Lines[1].Words) != 1 {
		t.Errorf("Read gave %+v\nand Skim %+v", read.Lines, skimmed.Lines)
	}
	// The next skim is begun ahead, before the new closed root is known.
	v.browser.DecodeAhead(true)
	defer v.browser.DecodeAhead(false)
	_, err = page.Evaluate[page.Empty](mainFrame(t, v.browser), `void (document.body.appendChild(document.createElement('x-card')).attachShadow({mode: 'closed'}).innerHTML = 'Zoe')`).Wait(t.Context())
	must(t, err)
	v.look()
	if skimmed, err = v.browser.Skim(t.Context()); err != nil || len(skimmed.Find("Zoe", "")) != 1 {
		t.Errorf("a skim after a change gave %+v, %v", skimmed, err)
	}
}

func TestReadHasWhatAPersonCouldRead(t *testing.T) {
	t.Parallel()
	const cases = `<div style="position:relative;display:grid;grid-template-columns:repeat(4,200px);gap:4px">
		<p>yes <b>pl</b>ain<span hidden> no</span></p><p hidden>no hidden</p><p style="visibility:hidden">no invisible</p>
		<div style="opacity:0"><p>no clear</p></div><p style="color:transparent">no ink</p><p style="font-size:0">no size</p>
		<div style="background:oklch(0.5 0.1 200)"><p style="color:oklch(0.5 0.1 200)">no contrast</p></div><p style="color:#fff">no white</p>
		<p style="position:absolute;left:-500px">no left</p><p style="position:fixed;left:100%">no drawer</p><p style="transform:scale(0)">no scale</p>
		<p style="position:absolute;clip:rect(0,0,0,0)">no clip</p><details><p>no folded</p><summary>yes summary</summary></details>
		<div style="height:20px;overflow:hidden"><p style="margin-top:40px">no cut off</p></div>
		<div style="height:20px;overflow:auto"><p style="margin-top:40px">yes scrolled</p></div>
		<div style="position:relative">no covered<div style="position:absolute;inset:0;background:#eee"></div></div>
		<div style="position:relative">no covered by a ghost<div style="position:absolute;inset:0;background:#eee;pointer-events:none"></div></div>
		<div style="position:relative">yes under glass<div style="position:absolute;inset:0"></div></div>
		<div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div><p style="position:relative;color:#fff">yes on black</p></div>
		<style>.over, .line, .under { position: relative; z-index: 0 } :is(.over, .line, .under)::after { content: ""; position: absolute; inset: 0; background: #333 }
		.line::after { width: 2px } .under::after { z-index: -1 }</style><p class=over>no placeholder</p><div class=line><p style="color:#fff">no white by a line</p></div>
		<style>.ghost::after, .ground::before { content: ""; position: absolute; inset: 0; background: #999; pointer-events: none }</style>
		<div class=ghost style="position:relative"><p><b style="position:relative">no outer ghost</b></p></div>
		<div class=ground style="position:relative"><p style="position:relative">yes lifted</p></div>
		<style>.minus::before { content: "-" }</style><p class=minus>12.75</p><p style="font-family:monospace;width:4ch;overflow:hidden">12.75</p><p style="width:1ch">12.75</p>
		<p class=under style="color:#fff">yes on its own ground</p>
		<div><template shadowrootmode="closed"><p>yes shadow</p></template></div><iframe height=50 width=150 srcdoc="yes frame"></iframe>
		<iframe style="opacity:0" height=50 width=150 srcdoc="no frame"></iframe><input value="yes value"><input hidden value="no value">
		<select><option>no option<option selected>yes choice</select><p>yes<span style="margin-left:9px">apart</span><i>&#xe901;</i></p></div>`
	v := open(t, cases+`<div style="height:2000px"></div>`+cases+`<p style="position:absolute;top:calc(100vh - 40px);margin:0">yes under a bar</p>
		<div style="position:fixed;inset:auto 0 0;height:60px;background:#000"></div>`)
	var got []string
	for _, line := range v.read().Lines {
		got = append(got, strings.TrimPrefix(line.Text, "yes "))
	}
	want := []string{"plain", "summary", "scrolled", "under glass", "on black", "lifted", "-12.75", "12.7", "12.75", "on its own ground", "shadow", "frame", "value", "choice", "apart"}
	if want = slices.Concat(want, want, []string{"under a bar"}); !slices.Equal(got, want) {
		t.Fatalf("read\n%q, want\n%q", got, want)
	}
}

func TestAPlaceOutlastsItsValue(t *testing.T) {
	t.Parallel()
	const body = `<nav><a href=#>Orders</a> <input type=search placeholder=Find value=@1></nav><h1>Order @2</h1><p>Thanks, Ann. Your ticket is <b>@3</b>. Keep it safe.</p>
		<dl><dt>Carrier<dd>@4<dt>Weight<dd>2 kg</dl><label>Note <input value=@5></label>
		<table><tr><th>id<th>Name<th>Price<tr><td>@0<td>Red cup<td>3.00<tr><td>@0<td>Blue mug<td>@6</table>
		<div class=card><h3>Post</h3><p>Fee @7</p></div><div class=card><h3>Pickup</h3><p>Fee 0.00</p></div>`
	before := []string{"k3j4h5g6f7", "mugs", "A-1001", "T-77", "Swift", "fragile", "18.50", "4.90"}
	after := []string{"z9y8x7w6v5", "cups", "B-2002", "T-1234", "Slow Post", "none", "7.00", "5.10"}
	fill := func(values []string) string {
		text := body
		for i, value := range values {
			text = strings.ReplaceAll(text, "@"+string(rune('0'+i)), value)
		}
		return text
	}
	v := open(t, fill(before))
	was := v.read()
	v.do(action.Goto{URL: serve(t, `<div><h2>Sale</h2><p>Ends soon</p></div>`+strings.Replace(fill(after), "Price", "Price<tr><td>1<td>Jug<td>9.00", 1)).URL})
	now := v.read()
	for i, want := range []string{
		1: `in the field "Find" in the search`, 2: `as a heading after "Order"`,
		3: `after "{{any text}}Your ticket is" before "{{any text}}" under "Order {{any id}}"`,
		4: `next to "Carrier" under "Order {{any id}}"`, 5: `in the field "Note" under "Order {{any id}}"`,
		6: `in the column "Price" in the row "Blue mug" under "Order {{any id}}"`, 7: `after "Fee" under "Post"`,
	} {
		if i == 0 {
			continue
		}
		boxed, _ := was.In(was.Find(before[i], "")[0].Box.Inset(-3), "")
		if got := boxed.Place.String(); got != want || boxed.Words != before[i] {
			t.Errorf("%q is %s, want %q %s", boxed.Words, got, before[i], want)
		}
		if got, err := now.At(boxed.Place); got.Words != after[i] {
			t.Errorf("%s is now %q (%v), want %q", boxed.Place, got.Words, err, after[i])
		}
	}
}

func TestSkimLooksIntoAFarRowThatMayComplain(t *testing.T) {
	t.Parallel()
	v := open(t, `<table id=list><tr><td>Graz<td>Ann<td>12</table><script>for (let i = 1; i <= 80; i++) list.insertRow().innerHTML = '<td>Town ' + i + '<td>open'
		list.rows[70].cells[1].style.color = 'red'; list.rows[80].cells[0].textContent = 'Graz'</script>`)
	skimmed, err := v.browser.Skim(t.Context())
	must(t, err)
	if !slices.ContainsFunc(skimmed.Lines, func(l place.Line) bool { return l.IsError }) || !skimmed.Lines[len(skimmed.Lines)-1].IsWholeRow {
		t.Errorf("the lines are %+v", skimmed.Lines)
	}
	if name := skimmed.RowName(2, ""); name != "Ann" {
		t.Errorf("the first row goes by %q, which a far one has too", name)
	}
}

func TestSkimKeepsTheWordsOfFarRows(t *testing.T) {
	t.Parallel()
	v := open(t, `<table id=list></table><script>for (let i = 1; i <= 300; i++) list.insertRow().innerHTML = '<td>Order ' + i + '<td>open'</script>`)
	skimmed, err := v.browser.Skim(t.Context())
	must(t, err)
	if first, last := skimmed.Lines[0].Text, skimmed.Lines[len(skimmed.Lines)-1].Text; first != "Order 1" || last != "Order 300 open" {
		t.Errorf("the lines run from %q to %q", first, last)
	}
}
