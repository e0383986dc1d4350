package page

import (
	"cmp"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/security"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// cdproto leaves these out as deprecated, but their successor can only accept every host's certificate.
var (
	overrideCertificateErrors = cdp.Command[certificateOverride, Empty]{Method: "Security.setOverrideCertificateErrors"}
	certificateError          = cdp.Event[badCertificate]{Method: "Security.certificateError"}
	handleCertificateError    = cdp.Command[certificateVerdict, Empty]{Method: "Security.handleCertificateError"}
)

type (
	certificateOverride struct {
		Override bool `json:"override"`
	}
	badCertificate struct {
		ID    int64  `json:"eventId"`
		Fault string `json:"errorType"`
		URL   string `json:"requestURL"`
	}
	certificateVerdict struct {
		ID     int64                           `json:"eventId"`
		Action security.CertificateErrorAction `json:"action"`
	}
)

// StartAt names the start page. Only the first call counts.
func (w *Window) StartAt(address string) {
	w.Update(func() { w.startHost = cmp.Or(w.startHost, HostOf(address)) })
}

// judgeCertificates accepts a bad one of the start host, if the Window is Insecure. It holds for all the frames of a tab.
func (w *Window) judgeCertificates(s devtools.Session) {
	if !w.Insecure {
		return
	}
	On(w, s, certificateError, func(e badCertificate) {
		verdict := certificateVerdict{e.ID, security.CertificateErrorActionContinue}
		if host := HostOf(e.URL); host == "" || host != w.startHost && !w.Hosts.IsStart(host) {
			// Chrome shows no error page for this, and reports it like any request that was called off.
			verdict.Action = security.CertificateErrorActionCancel
			reason := w.Quote(host, 260) + " has a certificate that is not trusted (" + e.Fault + "), and only the start host may"
			w.events.Add(event.Event{Kind: event.HostBlocked, Subject: w.Quote(host, 260), Detail: reason})
			if t := w.tabWhere(func(t *Tab) bool { return t.Session == s }); t != nil && t.navigation != nil {
				t.requests.failure = reason
			}
		}
		devtools.Send(s, handleCertificateError, verdict)
	})
	devtools.Send(s, security.Enable, Empty{})
	devtools.Send(s, overrideCertificateErrors, certificateOverride{true})
}
