package traffic

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/fetch"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// pieceSize is the most of a file that one message carries, so that other messages get their turn.
const pieceSize = 1 << 20

// printCopy is a document at one moment, as js/inspect writes it down.
type printCopy struct {
	HTML   string `json:"html"`
	Origin string `json:"origin"`
	Title  string `json:"title"`
	// Blanks counts the frames and canvases that could not be copied.
	Blanks int `json:"blanks"`
}

func pdfName(title string) string { return cmp.Or(strings.TrimSpace(title), "page") + ".pdf" }

// followPrints makes a PDF of each document whose script calls print(). Chrome can print neither one
// frame nor a page that closes at once, so a copy is printed.
func (all *Downloads) followPrints(a page.Attachment) {
	if !a.IsWorker {
		page.Bind(all.window, a.Session, "reportPrint", all.printLocked)
	}
}

func (all *Downloads) printLocked(c printCopy) {
	w := all.window
	if c.Blanks > 0 {
		w.EventsLocked().Add(event.Event{Kind: event.PartOfWhole, Detail: "what the page shows from other sites, in frames or canvases, is blank in the PDF"})
	}
	all.makeLocked(pdfName(c.Title), func(ctx context.Context) (_ []byte, err error) {
		if c.HTML, err = maskMarkup(c.HTML, w.Secrets); err != nil {
			return nil, err
		}
		return all.print(ctx, c)
	})
}

// SavePage keeps the tab's page as a PDF. Boxes over secrets would leave their text in the file, so a run
// that has any prints a copy without them.
func (all *Downloads) SavePage(ctx context.Context, t *page.Tab, title string) error {
	if all.window.Secrets.Rule() == nil {
		pdf, err := printPage(ctx, t.Session)
		if devtools.IsRefusal(err) {
			return page.Refuse("not saved: Chrome could not print this page (%s)", all.window.Quote(err.Error(), 200))
		} else if err == nil {
			all.Keep(pdfName(title), pdf)
		}
		return err
	}
	copies, err := page.ReadAll[printCopy](ctx, t, "printCopy", page.Empty{})
	if err != nil || len(copies) == 0 {
		return cmp.Or(err, page.ErrInterrupted)
	}
	all.window.Update(func() { all.printLocked(copies[0].Value) })
	return nil
}

func printPage(ctx context.Context, s devtools.Session) (pdf []byte, err error) {
	printed, err := devtools.Call(ctx, s, cdppage.PrintToPDF, cdppage.PrintToPDFParams{
		PrintBackground: new(true), PreferCSSPageSize: new(true), TransferMode: cdppage.PrintToPDFTransferModeReturnAsStream,
	})
	if err != nil {
		return nil, err
	}
	defer devtools.Send(s, cdpio.Close, cdpio.CloseParams{Handle: printed.Stream})
	for {
		piece, err := devtools.Call(ctx, s, cdpio.Read, cdpio.ReadParams{Handle: printed.Stream, Size: pieceSize})
		if pdf = append(pdf, piece.Data...); err != nil || piece.EOF {
			return pdf, err
		}
	}
}

// print loads a copy in its own origin, so that its fonts and pictures load as they did for the page.
func (all *Downloads) print(ctx context.Context, c printCopy) ([]byte, error) {
	w := all.window
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Action, fmt.Errorf("it was not printed within %s", w.Limits.Action))
	defer cancel()
	aside, err := w.OpenAside(ctx)
	if err != nil {
		return nil, err
	}
	defer aside.Close()
	s, address, loaded := aside.Session, c.Origin+"/", make(chan struct{})
	if !strings.HasPrefix(address, "http") {
		address = downloadsOrigin + "/"
	}
	noteLoaded := sync.OnceFunc(func() { close(loaded) })
	var isServed bool
	page.On(w, s, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		switch r, isDocument := (page.PausedRequest{EventRequestPaused: e, Session: s}), e.ResourceType == network.ResourceTypeDocument; {
		case isDocument && !isServed:
			isServed = true
			r.Answer("text/html; charset=utf-8", "script-src 'none'; object-src 'none'; frame-src 'none'", []byte(c.HTML))
		case isDocument, !page.OnlyReads(e.Request.Method), w.Hosts.CheckNavigation(e.Request.URL) != nil:
			r.Fail(network.ErrorReasonAborted)
		default:
			r.Continue(false)
		}
	})
	page.On(w, s, cdppage.LoadEventFired, func(cdppage.EventLoadEventFired) {
		if isServed {
			noteLoaded()
		}
	})
	if err := holdRequests(s, &fetch.RequestPattern{URLPattern: "*"}).Err(ctx); err != nil {
		return nil, err
	}
	if err := (devtools.Batch{devtools.Send(s, cdppage.Enable, cdppage.EnableParams{}), devtools.Send(s, cdppage.Navigate, cdppage.NavigateParams{URL: address})}).Err(ctx); err != nil {
		return nil, err
	}
	// A picture that never arrives does not keep a person from printing either.
	patience, giveUp := context.WithTimeout(ctx, w.Limits.Answer)
	defer giveUp()
	select {
	case <-loaded:
	case <-patience.Done():
		devtools.Send(s, cdppage.StopLoading, page.Empty{})
		w.Notify(event.Event{Kind: event.PartOfWhole, Detail: "some of the page's pictures or styles did not load in time for the PDF"})
	}
	return printPage(ctx, s)
}

// holdRequests pauses those of a page aside, which a site's service worker would otherwise get first.
func holdRequests(s devtools.Session, patterns ...*fetch.RequestPattern) devtools.Batch {
	return devtools.Batch{
		devtools.Send(s, network.Enable, page.NetworkReports),
		devtools.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}),
		devtools.Send(s, fetch.Enable, fetch.EnableParams{Patterns: patterns}),
	}
}
