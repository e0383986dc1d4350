package devtools

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
)

func TestAnEventWithAMemberOfAnotherTypeIsHandledAndReported(t *testing.T) {
	_, commands := io.Pipe()
	replies, fromChrome := io.Pipe()
	conn := New(chromedp.NewPipeConn(replies, commands))
	defer conn.Close()
	reports, paused := make(chan error, 1), make(chan fetch.EventRequestPaused, 1)
	conn.OnMalformed(func(err error) { reports <- err })
	On(conn.Session(""), fetch.RequestPaused, func(e fetch.EventRequestPaused) { paused <- e })
	const event = `{"method":"Fetch.requestPaused","params":{"request":{"hasPostData":"yes","method":"POST"},"requestId":"7"}}`
	if _, err := io.WriteString(fromChrome, event+"\x00"); err != nil {
		t.Fatal(err)
	}
	select {
	case e := <-paused:
		if report := <-reports; e.RequestID != "7" || e.Request.Method != http.MethodPost || !strings.Contains(report.Error(), "hasPostData") {
			t.Errorf("handled %+v, and reported %v", e, report)
		}
	case <-time.After(10 * time.Second):
		t.Error("the request stays paused")
	}
}
