package traffic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/page"
	"github.com/fovea-agent/fovea/browser/internal/savefile"
)

const (
	mostDownloads = 1000
	// stagingName is the folder inside the one for downloads that holds what is not whole yet.
	stagingName = ".partial"
)

// Downloads are the files that our tabs have asked for.
type Downloads struct {
	window *page.Window
	dir    string

	running map[string]*download
	saved   []string
	// lost are those that broke off or could not be stored, and have not arrived since.
	lost []*download
	// landing is the folder that we told Chrome to write to, if any. It may be on another machine.
	landing string
	// bytes is the size of the saved files, and of those being saved.
	bytes  float64
	latest time.Time
	// saving is the work on what Chrome has downloaded, and making that on our own files.
	saving, making sync.WaitGroup
	// asides counts our own that are under way.
	asides    int
	isClosing bool
	shown     map[*page.Tab]shownFile
}

func newDownloads(w *page.Window, dir string) *Downloads {
	all := &Downloads{window: w, dir: dir, running: map[string]*download{}, shown: map[*page.Tab]shownFile{}}
	w.Attached.Subscribe(all.followPrints)
	w.Attached.Subscribe(all.keepInert)
	w.Attached.Subscribe(all.followLinks)
	w.DownloadBegan.Subscribe(all.began)
	w.DownloadProgressed.Subscribe(all.progressed)
	// A picture waits only for a download that is young.
	w.AddBusySource(func() bool { return len(all.running) > 0 && time.Since(all.latest) < w.Limits.QuickDownload })
	return all
}

type download struct {
	name, address string
	began         time.Time
	size          float64
	whole         bool
	// forgotten is set if it was being saved at a Reset.
	forgotten bool
	// fault is why it was lost.
	fault  string
	cancel func()
}

// stamp matches the date or time in the name of an export.
var stamp = regexp.MustCompile(`\d[\d_:.T -]{5,}`)

// repeats reports whether it is another try at the same file. An address may serve only once, and a
// name may hold the time.
func (d *download) repeats(old *download) bool {
	if d.name == old.name && d.size == old.size {
		return true
	}
	now, err := url.Parse(d.address)
	before, oldErr := url.Parse(old.address)
	if err != nil || oldErr != nil || stamp.ReplaceAllString(d.name, "") != stamp.ReplaceAllString(old.name, "") {
		return false
	}
	query := func(u *url.URL) content { return contentOf(Request{URL: u}, message{}) }
	return now.Host+now.Path == before.Host+before.Path && len(query(before).differences(query(now))) == 0
}

// direct has Chrome report downloads. Where they go can be set only for a whole context, so
// the profile of an attached Chrome keeps its own folder, and ours are taken from that.
func (all *Downloads) direct() devtools.Pending[page.Empty] {
	behavior := cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: all.window.Context, EventsEnabled: new(true),
	}
	switch {
	case all.window.Chrome.Attached && !all.window.Chrome.IsPooled:
		behavior.Behavior = cdpbrowser.SetDownloadBehaviorBehaviorDefault
	case all.dir != "":
		// Left to itself, a private context would ask where to save.
		if all.landing = all.stagingDir(); all.window.Chrome.Attached {
			all.landing = all.window.Chrome.TempPath()
		}
		behavior.Behavior, behavior.DownloadPath = cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, all.landing
	}
	return devtools.Send(all.window.Chrome.Root, cdpbrowser.SetDownloadBehavior, behavior)
}

func (all *Downloads) stagingDir() string { return filepath.Join(all.dir, stagingName) }

func (all *Downloads) began(e cdpbrowser.EventDownloadWillBegin) {
	all.beginLocked(e.GUID, e.SuggestedFilename, e.URL, func() { all.window.CancelDownload(e.GUID) })
}

func (all *Downloads) beginLocked(id, name, address string, cancel func()) *download {
	d := &download{name: savefile.Name(all.window.Secrets.Redact(name)), began: time.Now(), cancel: cancel}
	if strings.HasPrefix(address, "http") { // Any other may hold the whole file.
		d.address = address
	}
	all.running[id], all.latest = d, d.began
	switch {
	case all.dir == "":
		all.cancelLocked(id, "this run keeps no downloads")
	case len(all.saved)+len(all.running) > mostDownloads:
		all.cancelLocked(id, fmt.Sprintf("a run may download %d files", mostDownloads))
	default:
		all.window.EventsLocked().Add(event.Event{Kind: event.DownloadStarted, Subject: d.name})
	}
	return d
}

// growLocked notes a download's size, and reports whether the limits let it go on.
func (all *Downloads) growLocked(id string, size float64) bool {
	all.running[id].size = size
	total := all.bytes
	for _, other := range all.running {
		total += other.size
	}
	switch {
	case size > all.window.Limits.FileBytes:
		all.cancelLocked(id, "a file may have at most "+event.Size(all.window.Limits.FileBytes))
	case total > all.window.Limits.AllBytes:
		all.cancelLocked(id, "a run may download at most "+event.Size(all.window.Limits.AllBytes))
	}
	return all.running[id] != nil
}

func (all *Downloads) progressed(e cdpbrowser.EventDownloadProgress) {
	d := all.running[e.GUID]
	if d == nil || d.whole {
		return
	}
	switch {
	case !all.growLocked(e.GUID, max(e.TotalBytes, e.ReceivedBytes)):
	case e.State == cdpbrowser.DownloadProgressStateCanceled:
		all.endLocked(e.GUID, event.Event{Kind: event.DownloadFailed, Detail: cmp.Or(all.whyUnreachable(), "the connection broke, the site refused, or the disk is full")})
	case e.State == cdpbrowser.DownloadProgressStateCompleted:
		d.whole = true
		all.saving.Go(func() { all.save(e.GUID, d, func() (string, error) { return all.take(e, d) }) })
	}
	// A small file can be whole before it can be cancelled.
	if all.running[e.GUID] == nil && e.State == cdpbrowser.DownloadProgressStateCompleted && !all.window.Chrome.Attached {
		all.saving.Go(func() { _ = os.Remove(filepath.Join(all.stagingDir(), e.GUID)) }) // Close tries again.
	}
}

// whyUnreachable names what keeps Chrome's files from us, if something is known to.
func (all *Downloads) whyUnreachable() string {
	if all.window.Chrome.Confined {
		return "a snap or flatpak Chrome cannot write to hidden or temporary folders; give --out a visible folder in your home"
	}
	return ""
}

func (all *Downloads) save(id string, d *download, take func() (path string, err error)) {
	path, err := take()
	all.window.Update(func() {
		if d.forgotten {
			delete(all.running, id)
			return
		}
		if err != nil {
			all.endLocked(id, event.Event{Kind: event.DownloadFailed, Detail: cmp.Or(all.whyUnreachable(), all.window.Quote(err.Error(), 200))})
			return
		}
		all.saved, all.bytes = append(all.saved, path), all.bytes+d.size
		all.endLocked(id, event.Event{Kind: event.DownloadComplete, Value: filepath.Base(path), Number: int(d.size)})
	})
}

// take brings a whole file into our folder, and returns its path.
func (all *Downloads) take(e cdpbrowser.EventDownloadProgress, d *download) (string, error) {
	staged, size := filepath.Join(all.stagingDir(), e.GUID), int64(e.ReceivedBytes)
	if all.window.Chrome.Attached {
		// The path is a stranger's word, and may be of another machine.
		info, err := os.Lstat(e.FilePath)
		if err == nil && info.Mode().IsRegular() && info.Size() == size && !info.ModTime().Before(d.began.Add(-all.window.Limits.Answer)) {
			if path, err := savefile.Move(e.FilePath, all.dir, d.name); err == nil {
				return path, nil
			}
		}
		if staged, err = all.fetch(e.FilePath, size); err != nil {
			return "", fmt.Errorf("it could not be fetched from the attached Chrome: %w", err)
		}
	}
	return savefile.Move(staged, all.dir, d.name)
}

// fetch copies a file from Chrome's disk into the staging folder, and returns its path there.
func (all *Downloads) fetch(remote string, size int64) (string, error) {
	file, err := all.stage()
	if err != nil {
		return "", err
	}
	if err := errors.Join(all.window.Chrome.FetchFile(all.window.Life(), remote, size, file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func (all *Downloads) stage() (*os.File, error) {
	if err := os.MkdirAll(all.stagingDir(), 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(all.stagingDir(), "")
}

func (all *Downloads) cancelLocked(id, reason string) {
	all.running[id].cancel()
	all.endLocked(id, event.Event{Kind: event.DownloadCancelled, Detail: reason})
}

func (all *Downloads) endLocked(id string, outcome event.Event) {
	d := all.running[id]
	delete(all.running, id)
	all.lost = slices.DeleteFunc(all.lost, d.repeats)
	if d.fault = outcome.Detail; outcome.Kind != event.DownloadComplete && all.dir != "" {
		all.lost = append(all.lost, d)
	}
	outcome.Subject = d.name
	all.window.EventsLocked().Retract(event.DownloadStarted, d.name)
	all.window.EventsLocked().Add(outcome)
}

// Wait waits for the downloads in progress, under a limit, and returns the absolute
// paths of the whole files. It returns those even with an error, which says that others are missing.
func (all *Downloads) Wait(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, all.window.Limits.Download, fmt.Errorf("still running after %s", all.window.Limits.Download))
	defer cancel()
	err := all.window.Await(ctx, func() bool { return len(all.running) == 0 })
	var saved []string
	var missing error
	all.window.Update(func() {
		saved = slices.Clone(all.saved)
		for _, d := range all.running {
			missing = fmt.Errorf("the download of %q is not complete: %w", d.name, cmp.Or(err, page.ErrInterrupted))
		}
	})
	return saved, missing
}

// Lost describes a download that broke off or could not be stored, and has not arrived since, or returns "".
func (all *Downloads) Lost() string {
	return page.Read(all.window, func() string {
		if len(all.lost) == 0 {
			return ""
		}
		return fmt.Sprintf("the download of %q failed: %s", all.lost[0].name, all.lost[0].fault)
	})
}

// Excuse stops holding the lost ones against the run.
func (all *Downloads) Excuse() { all.window.Update(func() { all.lost = nil }) }

// Reset forgets every download so far, and ends those that are running. The limits count anew.
func (all *Downloads) Reset() {
	all.window.Update(func() {
		for id, d := range all.running {
			if d.forgotten = true; !d.whole {
				all.cancelLocked(id, "another row has begun")
			}
		}
		all.saved, all.lost, all.bytes = nil, nil, 0
	})
}

// cancelAll has Chrome drop its partial files, wherever it keeps them.
func (all *Downloads) cancelAll() {
	all.window.Update(func() {
		for id, d := range all.running {
			if !d.whole {
				all.cancelLocked(id, "the browser is closing")
			}
		}
		all.isClosing = true
	})
	all.making.Wait() // Their pages aside must not outlast us in an attached Chrome.
}

// sweep removes what is not whole, once Chrome can add nothing.
func (all *Downloads) sweep() error {
	all.saving.Wait()
	if all.dir == "" {
		return nil
	}
	_ = os.RemoveAll(all.landing) // An attached Chrome's may be another user's.
	return os.RemoveAll(all.stagingDir())
}
