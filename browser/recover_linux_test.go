package browser

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

func (v *visit) signalChrome(signal syscall.Signal) {
	about, err := devtools.Call(v.Context(), v.browser.root, systeminfo.GetProcessInfo, empty{})
	must(v.T, err)
	for _, process := range about.ProcessInfo {
		if process.Type == "browser" {
			must(v.T, syscall.Kill(int(process.ID), signal))
		}
	}
}

func TestAKilledChromeIsNamed(t *testing.T) {
	t.Parallel()
	v := openWith(t, Options{Headless: true}, serve(t, ""))
	v.signalChrome(syscall.SIGKILL)
	v.wantGone("killed")
}

func TestAStoppedChromeIsNamedEvenWithAFullPipe(t *testing.T) {
	t.Parallel()
	v := openWith(t, Options{Headless: true}, serve(t, ""))
	v.shortenAnswerLimit(200 * time.Millisecond)
	v.signalChrome(syscall.SIGSTOP)
	devtools.Send(v.currentTab().session, runtime.Evaluate, runtime.EvaluateParams{Expression: strings.Repeat(" ", 1<<20)})
	v.wantGone("stopped answering")
}
