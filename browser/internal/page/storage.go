package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/js"
)

// Storage is what sites have left in a browser. It holds logins, so it has no form for a file.
type Storage struct {
	cookies []*network.Cookie
	// origins has what storage.js saved of each.
	origins map[string]json.RawMessage
}

// CopyCookies gives the Window's context those of Chrome's own profile.
func (w *Window) CopyCookies(ctx context.Context) error {
	kept, err := devtools.Call(ctx, w.Chrome.Root, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return err
	}
	return w.setCookies(ctx, kept.Cookies)
}

func (w *Window) setCookies(ctx context.Context, cookies []*network.Cookie) error {
	var setting devtools.Batch
	for _, c := range cookies {
		copied := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			Priority: c.Priority, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, PartitionKey: c.PartitionKey,
		}
		if !c.Session {
			copied.Expires = cdp.TimeSinceEpoch(c.Expires)
		}
		// One at a time, as Chrome refuses a whole list for one old cookie that breaks today's rules.
		setting = append(setting, devtools.Send(w.Chrome.Root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{copied}, BrowserContextID: w.Context}))
	}
	for _, pending := range setting {
		if err := pending.Err(ctx); err != nil && !devtools.IsRefusal(err) {
			return err
		}
	}
	return nil
}

// SaveStorage returns every cookie, and the storage of the origins that the tabs show.
func (w *Window) SaveStorage(ctx context.Context) (*Storage, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Load, ErrNoAnswer)
	defer cancel()
	kept, err := devtools.Call(ctx, w.Chrome.Root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: w.Context})
	if err != nil {
		return nil, err
	}
	saved := &Storage{cookies: kept.Cookies, origins: map[string]json.RawMessage{}}
	for _, t := range append([]*Tab{w.Current()}, w.Tabs()...) {
		f, err := t.Frame(t.MainFrameID())
		if err == nil && saved.origins[f.Origin] == nil && strings.HasPrefix(f.Origin, "http") {
			saved.origins[f.Origin], err = evaluate[json.RawMessage](f.Session, f.ownWorld, "("+js.Storage+")(null)").Wait(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// RestoreStorage is for a Window that has shown no page yet. An origin gets its storage just before
// its first document in the current tab runs, and never again, so that a logout lasts.
func (w *Window) RestoreStorage(ctx context.Context, saved *Storage) error {
	ctx, cancel := context.WithTimeoutCause(ctx, w.Limits.Answer, ErrNoAnswer)
	defer cancel()
	t, scripts := w.Current(), map[string]cdppage.ScriptIdentifier{}
	for origin, stored := range saved.origins {
		added, err := addScript(t.Session, fmt.Sprintf("(%s)(%s)", js.Storage, stored), ownWorldName).Wait(ctx)
		if err != nil {
			return err
		}
		scripts[origin] = added.Identifier
	}
	On(w, t.Session, cdppage.FrameNavigated, func(e cdppage.EventFrameNavigated) {
		if script, ok := scripts[e.Frame.SecurityOrigin]; ok && e.Frame.ID == t.MainFrameID() {
			delete(scripts, e.Frame.SecurityOrigin)
			devtools.Send(t.Session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: script})
		}
	})
	return w.setCookies(ctx, saved.cookies)
}
