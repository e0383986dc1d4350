package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// chooserLimit is how long a click's work may take to open a file chooser. Chrome allows no longer.
const chooserLimit = 5 * time.Second

// fileTarget is what js/inspect says of the place of an upload.
type fileTarget struct {
	// Input is the file input that is there or is labelled there, or zero.
	Input   int  `json:"input"`
	Submits bool `json:"submits"`
}

// followFileChoosers keeps the system's file picker shut, and tells of each that a page asks for.
func (b *Browser) followFileChoosers(_ *tab, s devtools.Session) {
	on(b, s, page.FileChooserOpened, func(e page.EventFileChooserOpened) {
		if b.chooser != nil {
			*b.chooser = e
			return
		}
		b.events.Add(event.Event{Kind: event.FileAsked, Detail: b.describeFiles()})
	})
	devtools.Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
}

func (b *Browser) upload(ctx context.Context, t *tab, a action.Upload) error {
	file, err := b.givenFile(a.File)
	if err != nil {
		return err
	}
	at := b.toPage(a.Point)
	under, err := b.elementAt(ctx, t, at)
	if err != nil {
		return err
	}
	switch target, err := inspect[fileTarget](ctx, under.frame, "fileTarget", under.id); {
	case err != nil:
		return err
	case target.Input != 0:
		input := *under
		input.id = target.Input
		return b.attach(ctx, &input, file)
	case target.Submits:
		return refuse("not done: that button submits the form; point at the field or button that asks for the file")
	}
	switch input, err := b.clickForChooser(ctx, t, at); {
	case err != nil:
		return err
	case input != nil:
		return b.attach(ctx, input, file)
	}
	return b.dropFile(ctx, under, at, file)
}

// clickForChooser clicks, and returns the input whose file chooser that opens, if there is one.
func (b *Browser) clickForChooser(ctx context.Context, t *tab, at point) (*element, error) {
	var chooser page.EventFileChooserOpened
	b.update(func() { b.chooser = &chooser })
	defer b.update(func() { b.chooser = nil })
	if err := b.clickAt(ctx, t, at, plainPress); err != nil {
		return nil, err
	}
	for start := time.Now(); ; {
		now, err := b.probe(ctx, t)
		if err != nil {
			return nil, err
		}
		if opened := read(b, func() page.EventFileChooserOpened { return chooser }); opened.BackendNodeID != 0 {
			return b.inputOf(ctx, t, opened)
		}
		if !now.Busy || time.Since(start) > chooserLimit {
			return nil, nil
		}
		if err := b.pause(ctx, probeInterval); err != nil {
			return nil, err
		}
	}
}

func (b *Browser) inputOf(ctx context.Context, t *tab, chooser page.EventFileChooserOpened) (*element, error) {
	f, err := b.frameOf(t, chooser.FrameID)
	if err != nil {
		return nil, err
	}
	defer f.releaseHandles()
	id, err := inspectNode[int](ctx, f, "holdInput", chooser.BackendNodeID)
	return &element{frame: f, id: id, place: topLevel}, err
}

func (b *Browser) attach(ctx context.Context, input *element, file givenFile) error {
	if err := b.carry(ctx, input.frame, file); err != nil {
		return err
	}
	if err := b.keep(ctx, input, fileValue, file.name); err != nil {
		return err
	}
	outcome, err := inspect[string](ctx, input.frame, "attachFile", input.id)
	if err != nil {
		return delivered(err)
	}
	switch outcome {
	case "held":
		b.noteEntry(input, file.name)
		b.notify(event.Event{Kind: event.FileAttached, Subject: file.name})
	case "emptied":
		b.notify(event.Event{Kind: event.FileTaken, Subject: file.name})
	case "disabled":
		return refuse("not done: that file field is disabled")
	case "folder":
		return refuse("not done: that field asks for a folder, and only files can be given")
	default:
		return refuse("the field did not take %q", file.name)
	}
	return nil
}

func (b *Browser) dropFile(ctx context.Context, zone *element, at point, file givenFile) error {
	if err := b.carry(ctx, zone.frame, file); err != nil {
		return err
	}
	if err := b.keep(ctx, zone, fileValue, file.name); err != nil {
		return err
	}
	switch taken, err := inspect[bool](ctx, zone.frame, "dropFile", zone.place.inward(at)); {
	case err != nil:
		return delivered(err)
	case !taken:
		return refuse("nothing was uploaded: that point was clicked, but it has no file field and takes no dropped file")
	}
	b.notify(event.Event{Kind: event.FileDropped, Subject: file.name})
	return nil
}
