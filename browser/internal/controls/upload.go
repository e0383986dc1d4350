package controls

import (
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/form"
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
	if err := p.carry(ctx, input.Frame, file); err != nil {
		return nil, err
	}
	entry, err := p.expect(ctx, form.Value{Field: input, Kind: form.File, Text: file.name})
	if err != nil {
		return nil, err
	}
	outcome, err := page.Inspect[string](ctx, input.Frame, "attachFile", input.ID)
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
	case "folder":
		return nil, page.Refuse("not done: that field asks for a folder, and only files can be given")
	default:
		return nil, page.Refuse("the field did not take %q", file.name)
	}
	return nil, nil
}

func (p performer) dropFile(ctx context.Context, zone *page.Element, at page.Point, file givenFile) (*form.Entry, error) {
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
