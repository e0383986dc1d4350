package browser

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

func TestFaultsOfAPageAreProblemsAndNoNotices(t *testing.T) {
	t.Parallel()
	v := open(t, `<img src="/gone.png"><button style="--x:0;--y:100" onclick="this.title++; console.log('fine'); console.error('no stock', 3); cart.add()">Go</button>`)
	if got := v.screen.Problems; len(got) != 1 || got[0].Kind != "request" || !strings.Contains(got[0].Text, "404") || got[0].URL != v.site.URL+"/gone.png" {
		t.Fatalf("problems = %+v", got)
	}
	v.do(click(100, 120))
	var got []string
	for _, problem := range v.screen.Problems {
		got = append(got, problem.Kind+": "+problem.Text)
	}
	if want := []string{"console: no stock 3", "exception: ReferenceError: cart is not defined"}; !slices.Equal(got, want) || len(v.screen.Events) > 0 {
		t.Fatalf("problems = %+v, events = %q", got, v.screen.Events)
	}
}

func TestASetClockGoesOnFromItsMoment(t *testing.T) {
	t.Parallel()
	site := serve(t, `<script>setTimeout(() => record([new Date().toISOString().slice(0, 16), Date.now() > 1904281689000, new Date(0).getTime(), new Date() instanceof Date]), 50)</script>`)
	v := openWith(t, pooled(Options{Clock: time.Date(2030, 5, 6, 7, 8, 9, 0, time.UTC)}), site)
	v.wantRecorded("2030-05-06T07:08,true,0,true")
}

func TestAHungFrameOfAnotherSiteDoesNotCostThePage(t *testing.T) {
	t.Parallel()
	site := serve(t, `<script>record('load')</script><button style="--x:0;--y:0" onclick="record('click'); this.title++">Go</button>
		<iframe style="--x:0;--y:100" src="OTHER/advert"></iframe>`)
	site.Page("/advert", `<script>whenReleased(() => setTimeout(() => { for (;;); }))</script>`)
	v := openWith(t, withLimits(pooled(Options{}), func(l *page.Limits) { l.Frame = 150 * time.Millisecond }), site)
	v.release()
	v.do(click(100, 20))
	v.wantRecorded("load", "released", "click")
}
