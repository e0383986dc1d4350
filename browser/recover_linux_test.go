package browser

import (
	"strings"
	"syscall"
	"testing"
	"time"

	cdpruntime "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

func (v *visit) signalChrome(signal syscall.Signal) {
	about, err := devtools.Call(v.Context(), v.browser.window.Chrome.Root, systeminfo.GetProcessInfo, page.Empty{})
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
	devtools.Send(v.browser.window.Current().Session, cdpruntime.Evaluate, cdpruntime.EvaluateParams{Expression: strings.Repeat(" ", 1<<20)})
	v.wantGone("stopped answering")
}
