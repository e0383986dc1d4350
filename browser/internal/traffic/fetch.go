package traffic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Link is an address on a page, and the Name that the page suggests for its file, if any.
type Link struct {
	Address  string `json:"address"`
	Name     string `json:"name"`
	Referrer string `json:"referrer"`
}

// Fetch begins the download of a link, and returns once its server has answered. A script's own download
// would make the tab follow a link or a redirect to another origin, so this one is made in a page aside.
func (all *Downloads) Fetch(ctx context.Context, link Link) error {
	w := all.window
	if err := w.Hosts.CheckNavigation(link.Address); err != nil {
		return page.Refuse("not saved: %s", w.Quote(err.Error(), 400))
	}
	aside, err := w.OpenAside(ctx)
	if err != nil {
		return err
	}
	defer aside.Close()
	answer, err := all.request(ctx, aside.Session, link)
	if err != nil {
		return err
	}
	header := http.Header{}
	for _, h := range answer.ResponseHeaders {
		header.Add(h.Name, h.Value)
	}
	attachment := mime.FormatMediaType("attachment", map[string]string{"filename": FileName(answer.Request.URL, link.Name, header)})
	headers := slices.DeleteFunc(answer.ResponseHeaders, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, "Content-Disposition") })
	return w.AwaitDownload(ctx, answer.FrameID, func() error {
		return devtools.Send(aside.Session, fetch.ContinueResponse, fetch.ContinueResponseParams{
			RequestID: answer.RequestID, ResponseCode: answer.ResponseStatusCode,
			ResponseHeaders: append(headers, &fetch.HeaderEntry{Name: "Content-Disposition", Value: attachment}),
		}).Err(ctx)
	})
}

// followLinks takes over the links that have a download attribute, if the Window is Insecure. Chrome
// asks nobody about the certificate of such a request, and refuses a bad one.
func (all *Downloads) followLinks(a page.Attachment) {
	w := all.window
	if a.IsWorker || !w.Insecure {
		return
	}
	page.Bind(w, a.Session, "reportDownload", func(link Link) {
		all.asideLocked(FileName(link.Address, link.Name, nil), link.Address, func(ctx context.Context, id string, d *download) {
			ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Load, page.ErrNoAnswer)
			defer cancel()
			err := all.Fetch(ctx, link)
			w.Update(func() {
				if err != nil && all.running[id] != nil {
					all.endLocked(id, event.Event{Kind: event.DownloadFailed, Detail: w.Quote(err.Error(), 400)})
				} else if err == nil { // Chrome's own has taken its place.
					delete(all.running, id)
					w.EventsLocked().Retract(event.DownloadStarted, d.name)
				}
			})
		})
	})
}

// request follows a link's redirects under the host rules, and returns its answer, which stays paused.
func (all *Downloads) request(ctx context.Context, s devtools.Session, link Link) (found fetch.EventRequestPaused, err error) {
	w := all.window
	var answer fetch.EventRequestPaused
	var failure string
	page.On(w, s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		r := page.PausedRequest{EventRequestPaused: e, Session: s}
		switch blocked := w.Hosts.CheckNavigation(e.Request.URL); {
		case blocked != nil:
			failure = w.Quote(blocked.Error(), 400)
		case e.ResponseErrorReason != "":
			failure = w.Explain(page.HostOf(e.Request.URL), string(e.ResponseErrorReason))
		case e.ResponseStatusCode >= http.StatusBadRequest:
			failure = fmt.Sprint("its server answered ", e.ResponseStatusCode)
		case e.ResponseStatusCode == 0, e.ResponseStatusCode >= http.StatusMultipleChoices:
			r.Continue(false)
		default:
			answer = e
		}
	})
	held := holdRequests(s, &fetch.RequestPattern{ResourceType: network.ResourceTypeDocument},
		&fetch.RequestPattern{ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse})
	if err := held.Err(ctx); err != nil {
		return found, err
	}
	devtools.Send(s, cdppage.Navigate, cdppage.NavigateParams{URL: link.Address, Referrer: link.Referrer, ReferrerPolicy: cdppage.ReferrerPolicyStrictOriginWhenCrossOrigin})
	var reason string
	err = w.Await(ctx, func() bool {
		found, reason = answer, failure
		return found.RequestID != "" || reason != ""
	})
	if errors.Is(err, page.ErrNoAnswer) {
		reason = "its server did not answer"
	}
	if reason != "" {
		return found, page.Refuse("not saved: %s", reason)
	}
	return found, err
}

// commonExtensions are those of the types that have several.
var commonExtensions = map[string]string{"text/html": ".html", "text/plain": ".txt", "image/jpeg": ".jpg", "image/svg+xml": ".svg", "application/octet-stream": ""}

// FileName names a file as Chrome does: by its server's word, its link's, or its address.
func FileName(address, suggested string, header http.Header) string {
	_, disposition, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	name := cmp.Or(disposition["filename"], suggested)
	if parsed, err := url.Parse(address); name == "" && err == nil {
		_, name = path.Split(parsed.Path)
	}
	if name = cmp.Or(name, "download"); path.Ext(name) != "" {
		return name
	}
	kind, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	extension, isCommon := commonExtensions[kind]
	if known, _ := mime.ExtensionsByType(kind); !isCommon && len(known) > 0 {
		extension = known[0]
	}
	return name + extension
}
