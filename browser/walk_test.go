package browser

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// virtualList is 400 pixels high, and draws the 16 of its rows of 30 pixels that are in view. It uses
// its elements again, so that they stand in any order, and answers a scroll after a delay.
func virtualList(attributes, head, row string, count, delay int) string {
	return fmt.Sprintf(`<div %s>%s<div id=list style="height:400px; width:600px; overflow:auto"><div id=room style="position:relative; height:%dpx">%s</div></div></div>
		<script>const draw = () => { const first = Math.min(list.scrollTop / 30 | 0, %d - 16);
			for (let i = first; i < first + 16; i++) { const e = room.children[i %% 16]; e.style.top = i * 30 + 'px'; (%s)(e, i + 1) } };
		draw(); list.onscroll = () => %d ? setTimeout(draw, %[7]d) : draw()</script>`,
		attributes, head, 30*count, strings.Repeat(`<div class=row style="position:absolute; height:30px; width:100%; display:flex; gap:9px"></div>`, 16), count, row, delay)
}

const (
	numberedRow = `(e, n) => e.textContent = 'Order ' + n + '.'`
	gridRow     = `(e, n) => { e.role = 'row'; e.innerHTML = '<p role=gridcell aria-colindex=2 style=margin:0>x<p role=gridcell aria-colindex=1 style=margin:0>' + n }`
	gridHead    = `<div role=row><span role=columnheader aria-colindex=1>No.</span></div>`
	// endlessList loads 30 rows from its site whenever its end comes into view, up to the number in total.
	endlessList = `<ul id=rows style="margin:0"></ul><p id=end>Loading</p><script>const add = () => { for (let i = 0; i < 30 && rows.children.length < total; i++)
		rows.insertAdjacentHTML('beforeend', '<li style="height:30px">Order ' + (rows.children.length + 1) + '.') };
		add(); new IntersectionObserver(([e]) => e.isIntersecting && fetch('/slow?ms=60').then(add)).observe(end)</script>`
)

func (v *visit) scrollOf(area string) float64 {
	v.Helper()
	top, err := page.Evaluate[float64](mainFrame(v.T, v.browser), area+".scrollTop").Wait(v.Context())
	must(v.T, err)
	return top
}

func (v *visit) wantNoEvents() {
	v.Helper()
	if len(v.screen.Events) > 0 {
		v.Fatalf("events = %q, want none", v.screen.Events)
	}
}

func TestCopyWholeTakesTheRowsThatAreNotDrawn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		body string
		copy action.Copy
		want []string
	}{
		"a grid": {virtualList("role=grid aria-rowcount=51", gridHead, gridRow, 50, 0), copyWhole("table", 0, 100, 300, 90),
			append([]string{"No."}, numberedItems("%d\tx", 50)...)},
		"identical rows":    {virtualList("", "", `(e) => e.textContent = 'Same'`, 50, 0), copyWhole("text", 0, 100, 300, 90), slices.Repeat([]string{"Same"}, 50)},
		"drawn after a lag": {virtualList("", "<p>Orders", numberedRow, 40, 40), copyWhole("text", 0, 100, 300, 90), numberedItems("Order %d.", 40)},
		"loaded at its end": {`<script>total = 100</script>` + endlessList, copyWhole("text", 0, 100, 300, 90), numberedItems("Order %d.", 100)},
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, c.body)
			v.do(action.Scroll{Point: at(100, 200), DY: 100})
			v.wantCopied(c.copy, c.want...)
			v.wantNoEvents()
			if top := v.scrollOf("(window.list ?? document.scrollingElement)"); top != 100 {
				t.Errorf("the list was left at %v", top)
			}
		})
	}
}

func TestCopyWholeTakesTheEarlierRowsOfAChatAndReturnsToItsEnd(t *testing.T) {
	t.Parallel()
	v := open(t, `<div id=chat style="height:400px; overflow:auto; overflow-anchor:none"></div><script>let n = 40;
		const add = () => { for (let i = 0; i < 20 && n; i++, chat.scrollTop += 30) chat.insertAdjacentHTML('afterbegin', '<div class=line style="height:30px">Line ' + n--) };
		add(); chat.scrollTop = 200; chat.onscroll = () => chat.scrollTop || setTimeout(add, 50)</script>`)
	v.wantCopied(copyWhole("text", 0, 100, 300, 90), numberedItems("Line %d", 40)...)
	if top := v.scrollOf("chat"); top != 800 {
		t.Errorf("the chat was left at %v", top)
	}
}

// wheeledList is 300 pixels high and scrolls nothing. At a turn of the wheel it moves, and draws the 12 of its
// rows of 30 pixels that are in view.
func wheeledList(row string, count int, step string) string {
	return fmt.Sprintf(`<p>Orders<div id=list style="height:300px; width:600px; overflow:hidden"><div id=rows></div></div><script>var offset = 0;
		const draw = () => { const first = offset / 30 | 0; rows.style.transform = 'translateY(' + -offset %% 30 + 'px)';
			rows.innerHTML = Array.from({length: Math.min(12, %[2]d - first)}, (_, i) => '<div class=row style=height:30px>' + (%[1]s)(first + i + 1) + '</div>').join('') };
		draw(); list.onwheel = (e) => { offset = Math.max(0, Math.min(offset + %[3]s, %[2]d * 30 - 300)); draw(); return false }</script>`, row, count, step)
}

func TestCopyWholeFollowsAListThatMovesItsRowsWithoutScrolling(t *testing.T) {
	t.Parallel()
	const order = `(n) => 'Order ' + n + '.'`
	var withStates []string
	for _, line := range numberedItems("Order %d.", 25) {
		withStates = append(withStates, line, "Paid")
	}
	for name, c := range map[string]struct {
		body string
		want []string
		part string
	}{
		"by the pixel":        {wheeledList(order, 40, "e.deltaY"), numberedItems("Order %d.", 40), ""},
		"by the notch":        {wheeledList(order, 22, "Math.sign(e.deltaY) * 120"), numberedItems("Order %d.", 22), ""},
		"with lines alike":    {wheeledList(`(n) => '<div style=float:left>Order ' + n + '.</div><div>Paid</div>'`, 25, "e.deltaY"), withStates, ""},
		"with all rows alike": {wheeledList(`() => 'Same'`, 40, "e.deltaY"), nil, "could not be followed to its end"},
		"by the page":         {wheeledList(order, 40, "Math.sign(e.deltaY) * 360"), nil, "could not be followed to its end"},
		"by no wheel":         {wheeledList(order, 40, "0"), nil, "goes on past its end"},
		"that is short":       {wheeledList(order, 10, "e.deltaY"), numberedItems("Order %d.", 10), ""},
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, c.body)
			offset := func() float64 { return v.scrollOf("({scrollTop: offset})") }
			v.do(action.Scroll{Point: at(100, 200), DY: 100})
			stood, got := offset(), v.do(copyWhole("text", 0, 100, 300, 90))
			if c.part != "" {
				v.wantNotice(c.part)
			} else if v.wantNoEvents(); !slices.Equal(got, c.want) || offset() != stood {
				t.Errorf("copied %q, and left the list at %v and not %v", got, offset(), stood)
			}
		})
	}
}

func TestCopyWholeSaysWhenItIsAPart(t *testing.T) {
	t.Parallel()
	v := open(t, virtualList("role=grid aria-rowcount=90 aria-colcount=5", gridHead, gridRow, 20, 0))
	v.do(copyWhole("table", 0, 100, 300, 90))
	v.wantNotice("the table counts 90 rows, and 21 were copied; the table draws 2 of its 5 columns")
}

func TestAWalkThroughAListWithoutAnEndGivesUp(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{}), serve(t, `<script>total = Infinity</script>`+endlessList))
	v.browser.screen.MostLoads = 2
	if got := v.do(copyWhole("text", 0, 100, 300, 90)); len(got) < 40 || !slices.Equal(got, numberedItems("Order %d.", len(got))) {
		t.Errorf("copied %q", got)
	}
	v.wantNotice("not all of it: the list kept loading more")
	v.do(findNth("nowhere", 1))
	v.wantNotice("not all of it: a list that draws its rows as it scrolls kept loading more")
}

func TestFindReachesRowsThatAreNotDrawn(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="height:160px">Order 5. stands first</div>`+virtualList("", "", numberedRow, 50, 0))
	v.do(findNth("Order 33.", 1))
	v.wantNotice("Found 1 of 1")
	v.wantCentredHighlight()
	stood := v.scrollOf("list")
	v.do(findNth("Order 51.", 1))
	if v.wantNotice("Found no"); len(v.screen.Events) != 1 || v.scrollOf("list") != stood {
		t.Errorf("a miss gave %q, and left the list at %v", v.screen.Events, v.scrollOf("list"))
	}
	v.do(findNth("Order 5.", 2))
	if v.wantNotice("Found 2 of 2"); v.scrollOf("list") != 0 || highlightOf(v).Min.Y != 160+4*30 {
		t.Errorf("the second match is at %v", highlightOf(v))
	}
}

func TestFindFollowsAListThatMovesItsRowsWithoutScrolling(t *testing.T) {
	t.Parallel()
	for _, step := range []string{"e.deltaY", "Math.sign(e.deltaY) * 120"} {
		t.Run(step, func(t *testing.T) {
			v := open(t, `<div>Order 3. stands first</div>`+wheeledList(`(n) => 'Order ' + n + '.'`, 34, step))
			offset := func() float64 { return v.scrollOf("({scrollTop: offset})") }
			v.do(findNth("Order 21.", 1))
			v.wantNotice("Found 1 of 1")
			stood := offset()
			if stood < 400 || stood > 520 || highlightOf(v).Empty() || v.scrollOf("list") != 0 {
				t.Errorf("the list stands at %v, with a highlight at %v", stood, highlightOf(v))
			}
			v.do(findNth("Order 35.", 1))
			if v.wantNotice("Found no"); len(v.screen.Events) != 1 || offset() != stood {
				t.Errorf("a miss gave %q, and left the list at %v and not %v", v.screen.Events, offset(), stood)
			}
			v.do(findNth("Order 3.", 2))
			if v.wantNotice("Found 2 of 2"); offset() != 0 {
				t.Errorf("the list stands at %v", offset())
			}
		})
	}
}

func TestFindTurnsNoWheelOverWhatIsNoList(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="height:100px; overflow:hidden" onwheel="record('wheel')">`+strings.Repeat(`<div style="height:20px">A line of a card</div>`, 5)+`</div>`)
	v.do(findNth("Order", 1))
	v.wantNotice("Found no")
	v.wantRecorded()
}

func TestAWholeZoomFollowsAListThatMovesItsRowsWithoutScrolling(t *testing.T) {
	t.Parallel()
	const row = `(n) => '<div style="height:30px; border-inline:9px solid; text-align:right; background:' + (n > 20 ? '#00f' : '#0f0') + '">Order ' + n + '.</div>'`
	for _, step := range []string{"e.deltaY", "Math.sign(e.deltaY) * 120"} {
		t.Run(step, func(t *testing.T) {
			v := open(t, wheeledList(row, 30, step)+`<div style="height:2000px"></div>`)
			offset := func() float64 { return v.scrollOf("({scrollTop: offset})") }
			v.do(action.Scroll{Point: at(100, 200), DY: 100})
			stood := offset()
			v.do(zoomWhole(50, 100, 200, 100))
			if got := v.stripes(600); got != "green600 blue300" || offset() != stood {
				t.Errorf("the pictures show %q, and the list stands at %v and not %v", got, offset(), stood)
			}
			v.wantNoEvents()
		})
	}
}

func TestFindLoadsTheRestOfAList(t *testing.T) {
	t.Parallel()
	v := open(t, `<script>total = 100</script>`+endlessList)
	v.do(findNth("Order 70.", 1))
	v.wantNotice("Found 1 of 1")
	v.wantCentredHighlight()
}

func TestLoadMoreStopsAtARowInTheMiddleOfAVirtualList(t *testing.T) {
	t.Parallel()
	v := open(t, virtualList("", "", numberedRow, 60, 0))
	for _, c := range []struct {
		text  string
		moves bool
	}{{"Order 61.", false}, {"Order 30.", true}} {
		must(t, v.browser.LoadMore(t.Context(), 5, func() (bool, error) {
			read, err := v.browser.Read(t.Context())
			return err == nil && len(read.Find(c.text, "")) > 0, err
		}))
		if top := v.scrollOf("list"); (top > 0) != c.moves || top > 900 {
			t.Errorf("looking for %q left the list at %v", c.text, top)
		}
	}
}

func zoomWhole(x, y, w, h float64) action.Zoom {
	a := zoomBox(x, y, w, h)
	a.Whole = true
	return a
}

// stripes reads the hues down the whole crops, 100 pixels into each column of a width, with their heights to the nearest ten.
func (v *visit) stripes(width int) string {
	v.Helper()
	var hues []string
	var heights []int
	for _, crop := range v.screen.Crops {
		pixels, err := crop.Frame.Pixels()
		if must(v.T, err); !crop.Whole || !pixels.Rect.In(image.Rect(0, 0, 1280, 896)) {
			v.Fatalf("a crop of %v is whole: %v", pixels.Rect, crop.Whole)
		}
		for column := 100; column < pixels.Rect.Max.X; column += width + 8 {
			for y := range pixels.Rect.Max.Y {
				switch hue := sitetest.Hue(pixels, column, y); {
				case !slices.Contains([]string{"red", "green", "blue", "black"}, hue):
				case hues != nil && hue == hues[len(hues)-1]:
					heights[len(heights)-1]++
				default:
					hues, heights = append(hues, hue), append(heights, 1)
				}
			}
		}
	}
	var all []string
	for i, hue := range hues {
		if height := (heights[i] + 5) / 10 * 10; height > 0 {
			all = append(all, fmt.Sprint(hue, height))
		}
	}
	return strings.Join(all, " ")
}

const stripedBlocks = `<div style="height:700px; background:#0f0"></div><div style="height:700px; background:#00f"></div><div style="height:500px; background:#0f0"></div>`

func TestAWholeZoomShowsAllOfAnAreaOnce(t *testing.T) {
	t.Parallel()
	const header = `<div style="position:sticky; top:0; height:50px; background:#f00"></div>`
	for name, c := range map[string]struct {
		body, area string
		width      int
		want       string
	}{
		"a page": {header + stripedBlocks + `<div style="position:fixed; bottom:0; width:100%; height:90px; background:#000"></div>`,
			"document.scrollingElement", 1280, "red50 green700 blue700 green500"},
		"an area that is partly in view": {`<div id=list style="margin:420px 0 900px; width:600px; height:400px; overflow:auto">` + header + stripedBlocks + `</div>`,
			"list", 600, "red50 green700 blue700 green500"},
		"an area that hides its overflow": {`<div id=list style="width:600px; height:700px; overflow:hidden">` + stripedBlocks + `<p style="color:#fff">Next</div>`,
			"list", 600, "green700 blue700 green500"},
		"a virtual list": {`<div style="height:200px"></div>` + virtualList("", "", `(e, n) => e.style.background = n > 30 ? '#00f' : '#0f0'`, 50, 20),
			"list", 600, "green900 blue600"},
		"a frame": {`<iframe style="margin:420px 0 900px; border:0; width:600px; height:400px" src="OTHER/inner"></iframe>`,
			"document.scrollingElement", 600, "red50 green700 blue700 green500"},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, c.body)
			site.Page("/inner", header+stripedBlocks)
			v := openSite(t, site)
			v.do(action.Scroll{Point: at(100, 500), DY: 100})
			stood := v.scrollOf(c.area)
			v.do(zoomWhole(50, 450, 200, 100))
			if got := v.stripes(c.width); got != c.want {
				t.Errorf("the pictures show %q, want %q", got, c.want)
			}
			if v.wantNoEvents(); v.screen.Changed() || v.scrollOf(c.area) != stood {
				t.Error("the screen changed")
			}
		})
	}
}

func TestAWholeZoomOfAPhonesPageIsAtItsScale(t *testing.T) {
	t.Parallel()
	v := openWith(t, pooled(Options{Device: "iPad"}), serve(t, strings.ReplaceAll(stripedBlocks, "700", "800")+`<div style="height:100px; border-inline:9px solid"></div>`))
	v.do(zoomWhole(0, 0, 500, 500))
	if got, want := v.stripes(960), "green1000 blue1000 green630"; got != want && got != strings.Replace(want, "630", "620", 1) {
		t.Errorf("the pictures show %q, want %q", got, want)
	}
}

func TestAWholeZoomOfTooMuchStartsAtTheScreenAndSaysSo(t *testing.T) {
	t.Parallel()
	v := open(t, `<div style="height:720px; background:#f00"></div><div style="height:20000px; background:#0f0"></div>`)
	v.do(action.Scroll{Point: at(100, 500), DY: 720}, zoomWhole(0, 0, 1280, 720))
	if got := v.stripes(1280); got != "green6660" || len(v.screen.Crops) > 8 {
		t.Errorf("%d pictures show %q", len(v.screen.Crops), got)
	}
	v.wantNotice("leave out 1 screen above and 19 screens below")
}

func TestAWholeZoomWhereNothingScrollsIsNeededOnlyIfThePageMovesOn(t *testing.T) {
	t.Parallel()
	v := open(t, `<p style="--x:0;--y:0; background:#f00; text-indent:60px" onclick="this.remove()">Page 1</p>`)
	if v.do(zoomWhole(0, 0, 200, 40)); !v.screen.Crops[0].IsOnScreen {
		t.Error("the crop is not known to be on the screen")
	}
	if v.do(zoomWhole(0, 0, 200, 40), click(100, 20)); v.screen.Crops[0].IsOnScreen {
		t.Error("what a click has removed counts as on the screen")
	}
	v.wantCrop(image.Pt(200, 40), "red", "red")
}

func TestAScrollReachesTextThatAPageCutsOff(t *testing.T) {
	t.Parallel()
	const locked = `<body style="overflow:hidden"><p id=slides style="height:1500px">First</p><p>Last</p>`
	for script, want := range map[string]float64{"": 300, `onwheel = () => slides.textContent = 'Second'`: 0} {
		v := open(t, locked+"<script>"+script+"</script>")
		if v.do(action.Scroll{Point: at(100, 200), DY: 300}); v.scrollOf("document.scrollingElement") != want {
			t.Errorf("with %q the page was not scrolled by %v: %q", script, want, v.screen.Events)
		}
	}
}

func TestAWholeZoomMasksSecrets(t *testing.T) {
	t.Parallel()
	v := openWithKey(t, "tulip-bulb47", strings.Repeat(`<p style="margin:0 20px 700px; font:36px/40px monospace; color:#00f; border-right:40px solid">tulip-bulb47</p>`, 3))
	v.do(zoomWhole(0, 0, 1280, 720))
	if got := v.stripes(1280); !strings.HasPrefix(got, "black1") || strings.Contains(got, " ") {
		t.Errorf("the pictures show %q, want three black boxes", got)
	}
}

func TestAScreenSaysHowMuchLiesBeyondIt(t *testing.T) {
	t.Parallel()
	const side = `<div style="--x:0;--y:0; height:720px; overflow:auto"><div style="height:1080px"></div></div>`
	for name, c := range map[string]struct{ body, want string }{
		"nothing":         {`<div style="height:730px"></div>`, ""},
		"a page":          {side + `<div style="height:2520px"></div>`, "The page goes on for 2.5 screens below. The area on the left goes on for 0.5 screens below."},
		"behind a dialog": {`<div style="height:2520px"></div><div style="position:fixed; inset:0"></div>`, ""},
		"a sliver":        {`<div style="width:1340px; height:9px"></div>`, ""},
		"a decoration":    {`<div style="height:700px; overflow:hidden"><p>Hello</p><div style="margin-top:900px; height:90px"></div></div>`, ""},
		"cut off": {`<div style="height:720px; overflow:hidden"><div style="padding-top:1060px; line-height:20px"><div>Next</div></div></div>`,
			"The main area goes on for 0.5 screens below."},
		"a chat": {`<div style="height:720px; overflow:auto; display:flex; flex-direction:column-reverse"><div style="flex:none; height:1440px"></div></div>`,
			"The main area goes on for 1 screen above."},
		"a frame": {`<iframe style="--x:900;--y:0; width:380px; height:720px; border:0" src="OTHER/inner"></iframe>`, "The area on the right goes on for 1.6 screens below."},
	} {
		t.Run(name, func(t *testing.T) {
			site := serve(t, c.body)
			site.Page("/inner", stripedBlocks)
			v := openSite(t, site)
			if got := strings.Join(event.ForModel(v.screen.Extent), " "); got != c.want {
				t.Errorf("the extent is %q, want %q", got, c.want)
			}
			v.wantNoEvents()
		})
	}
}

func TestAWholeZoomShowsNoRowAsHovered(t *testing.T) {
	t.Parallel()
	rows := `<style>p { margin: 0; height: 100px; background: #0f0 } p:hover { background: #f00 }</style>` + strings.Repeat(`<p onclick="record('row')"></p>`, 9)
	for width, body := range map[int]string{600: `<div style="width:600px; height:300px; overflow:auto">` + rows + `</div>`, 1280: rows} {
		v := open(t, body)
		v.do(action.Hover{Point: at(100, 150)}, zoomWhole(0, 0, 500, 300))
		if got := v.stripes(width); got != "green900" {
			t.Errorf("the pictures show %q", got)
		}
		v.do(click(100, 150))
		v.wantRecorded("row")
	}
}
