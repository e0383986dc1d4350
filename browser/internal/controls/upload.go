package controls

import (
	"bytes"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/form"
	"github.com/fovea-agent/fovea/browser/internal/js"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

// fileTarget is what js/inspect says of the place of an upload.
type fileTarget struct {
	// Input is the file input that is there or is labelled there, or zero.
	Input   int  `json:"input"`
	Submits bool `json:"submits"`
}

// followFileChoosers keeps the system's file picker shut, and tells of each that a page asks for.
func (c *Controls) followFileChoosers(s devtools.Session) {
	page.On(c.window, s, cdppage.FileChooserOpened, func(e cdppage.EventFileChooserOpened) {
		if c.chooser != nil {
			*c.chooser = e
			return
		}
		c.window.EventsLocked().Add(event.Event{Kind: event.FileAsked, Detail: c.files.describe()})
	})
	devtools.Send(s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true})
}

func (p performer) upload(ctx context.Context, a action.Upload) (*form.Entry, error) {
	file, err := p.givenFile(a.File)
	if err != nil {
		return nil, err
	}
	at := p.screen.View().ToPage(a.Point)
	under, err := p.tab.ElementAt(ctx, at)
	if err != nil {
		return nil, err
	}
	switch target, err := page.Inspect[fileTarget](ctx, under.Frame, "fileTarget", under.ID); {
	case err != nil:
		return nil, err
	case target.Input != 0:
		return p.attach(ctx, under.Sibling(target.Input), file)
	case target.Submits:
		return nil, page.Refuse("not done: that button submits the form; point at the field or button that asks for the file")
	}
	switch input, err := p.clickForChooser(ctx, at); {
	case err != nil:
		return nil, err
	case input != nil:
		return p.attach(ctx, input, file)
	}
	return p.dropFile(ctx, under, at, file)
}

// clickForChooser clicks, and returns the input whose file chooser that opens, if there is one.
func (p performer) clickForChooser(ctx context.Context, at page.Point) (*page.Element, error) {
	var chooser cdppage.EventFileChooserOpened
	p.window.Update(func() { p.chooser = &chooser })
	defer p.window.Update(func() { p.chooser = nil })
	if err := p.clickAt(ctx, at, plainClick); err != nil {
		return nil, err
	}
	for start := time.Now(); ; {
		now, err := p.tab.Probe(ctx)
		if err != nil {
			return nil, err
		}
		if opened := page.Read(p.window, func() cdppage.EventFileChooserOpened { return chooser }); opened.BackendNodeID != 0 {
			return p.inputOf(ctx, opened)
		}
		if !now.Busy || time.Since(start) > p.window.Limits.Chooser {
			return nil, nil
		}
		if err := p.window.Pause(ctx, page.PollInterval); err != nil {
			return nil, err
		}
	}
}

func (p performer) inputOf(ctx context.Context, chooser cdppage.EventFileChooserOpened) (*page.Element, error) {
	f, err := p.tab.Frame(chooser.FrameID)
	if err != nil {
		return nil, err
	}
	defer f.ReleaseHandles()
	id, err := page.InspectNode[int](ctx, f, "holdInput", chooser.BackendNodeID)
	return &page.Element{Frame: f, ID: id}, err
}

func (p performer) attach(ctx context.Context, input *page.Element, file givenFile) (*form.Entry, error) {
	switch wantsFolder, err := page.Inspect[bool](ctx, input.Frame, "wantsFolder", input.ID); {
	case err != nil:
		return nil, err
	case wantsFolder && !file.isFolder:
		return nil, page.Refuse("not done: that field asks for a folder. %s", p.files.describe())
	case !wantsFolder && file.isFolder:
		return nil, page.Refuse("not done: that field asks for a file, and %q is a folder", file.name)
	}
	if err := p.carry(ctx, input.Frame, file); err != nil {
		return nil, err
	}
	entry, err := p.expect(ctx, form.Value{Field: input, Kind: form.File, Text: file.name})
	if err != nil {
		return nil, err
	}
	outcome, err := p.handOver(ctx, input, file)
	if err != nil {
		return nil, page.Delivered(err)
	}
	switch outcome {
	case "held":
		p.window.Notify(event.Event{Kind: event.FileAttached, Subject: file.name})
		return entry, nil
	case "emptied":
		p.window.Notify(event.Event{Kind: event.FileTaken, Subject: file.name})
	case "disabled":
		return nil, page.Refuse("not done: that file field is disabled")
	default:
		return nil, page.Refuse("the field did not take %q", file.name)
	}
	return nil, nil
}

// handOver gives the page the file that was carried. If the field held others, the page first gets the
// new one alone, since it may have sent or kept those. What it does then tells whether it needs them all.
func (p performer) handOver(ctx context.Context, input *page.Element, file givenFile) (outcome string, err error) {
	sent, stopWatching := p.window.WatchFor(func(r *network.Request) bool { return sendsFile(r, file.name) })
	defer stopWatching()
	if outcome, err = page.Inspect[string](ctx, input.Frame, "giveFile", input.ID); outcome != "alone" {
		return outcome, err
	}
	if err := p.tab.AwaitIdle(ctx, p.window.Limits.Chooser); err != nil {
		return "", err
	}
	keepsEarlier := sent()
	if !keepsEarlier {
		if keepsEarlier, err = keepsEarlierFiles(ctx, input.Frame); err != nil {
			return "", err
		}
	}
	return page.Inspect[string](ctx, input.Frame, "joinFiles", keepsEarlier)
}

// keepsEarlierFiles reports whether a page that was given a new file alone still has the earlier ones: in its field,
// on the screen, or gathered where only its scripts see them.
func keepsEarlierFiles(ctx context.Context, f *page.Frame) (bool, error) {
	type file struct {
		Name string `json:"name"`
		Size int64  `json:"size"`
	}
	inDoubt, err := page.Inspect[[]file](ctx, f, "filesInDoubt", page.Empty{})
	if len(inDoubt) == 0 || err != nil {
		return true, err
	}
	return page.SearchObjects[bool](ctx, f, js.Gathered, inDoubt)
}

// sendsFile reports whether a request names a file, or has a body that DevTools leaves out, as it does a file's.
func sendsFile(r *network.Request, name string) bool {
	address, _ := url.QueryUnescape(r.URL)
	return strings.Contains(address, name) || r.HasPostData && (len(r.PostDataEntries) == 0 ||
		slices.ContainsFunc(r.PostDataEntries, func(part *network.PostDataEntry) bool {
			return len(part.Bytes) == 0 || bytes.Contains(part.Bytes, []byte(name))
		}))
}

func (p performer) dropFile(ctx context.Context, zone *page.Element, at page.Point, file givenFile) (*form.Entry, error) {
	if file.isFolder {
		return nil, page.Refuse("nothing was uploaded: that point was clicked, but it asks for no folder, and a folder cannot be dropped")
	}
	if err := p.carry(ctx, zone.Frame, file); err != nil {
		return nil, err
	}
	if _, err := p.expect(ctx, form.Value{Field: zone, Kind: form.File, Text: file.name}); err != nil {
		return nil, err
	}
	switch taken, err := page.Inspect[bool](ctx, zone.Frame, "dropFile", zone.Place.Inward(at)); {
	case err != nil:
		return nil, page.Delivered(err)
	case !taken:
		return nil, page.Refuse("nothing was uploaded: that point was clicked, but it has no file field and takes no dropped file")
	}
	p.window.Notify(event.Event{Kind: event.FileDropped, Subject: file.name})
	return nil, nil
}
