package browser

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/browser/sitetest"
)

func TestAWindowShowsItsPageAloneUntilItIsClosed(t *testing.T) {
	sitetest.Display(t)
	// A script can close a window only if that has no page to go back to.
	site := serve(t, `<script>record(matchMedia('(display-mode: standalone)').matches); setInterval(close, 50)</script>`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(t, ShowWindow(ctx, "", site.URL+"/"))
	if got := site.Recorded(); ctx.Err() != nil || !slices.Equal(got, []string{"true"}) {
		t.Errorf("the page recorded %q, and the wait ended with %v", got, ctx.Err())
	}
}
