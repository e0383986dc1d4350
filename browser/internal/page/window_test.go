package page

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

func TestRecentForgetsOnlyWhatIsOld(t *testing.T) {
	var r Recent[int, bool]
	for n := range 5 * recentKeys {
		r.Put(n, true)
		if oldest := max(0, n-recentKeys+1); !r.Get(oldest) {
			t.Fatalf("%d was forgotten when %d was put", oldest, n)
		}
	}
	if r.Get(0) {
		t.Error("nothing is ever forgotten")
	}
}

func TestIdleWorkHasEndedBeforeAnOperationBegins(t *testing.T) {
	w, hasEnded := New(Config{Limits: DefaultLimits}), false
	w.WhileIdle(func(ctx context.Context) {
		<-ctx.Done()
		time.Sleep(time.Millisecond)
		hasEnded = true
	})
	_, _, done := w.Operation(t.Context(), time.Minute)
	defer done()
	if !hasEnded {
		t.Error("the two share the tab")
	}
}

func TestALoginChallengeBeforeTheFirstTabIsCancelled(t *testing.T) {
	fromUs, commands := io.Pipe()
	replies, _ := io.Pipe()
	conn := devtools.New(chromedp.NewPipeConn(replies, commands))
	defer conn.Close()
	New(Config{}).challenged(conn.Session(""), fetch.EventAuthRequired{RequestID: "7", AuthChallenge: &fetch.AuthChallenge{}})
	if sent, err := bufio.NewReader(fromUs).ReadString(0); err != nil || !strings.Contains(sent, "CancelAuth") {
		t.Errorf("Chrome was sent %q, %v", sent, err)
	}
}
