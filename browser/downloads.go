package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
	"github.com/fovea-agent/fovea/browser/internal/savefile"
)

const (
	// quickDownload is how long a picture waits for a download, and downloadLimit how long Downloads does.
	quickDownload = time.Second
	downloadLimit = 2 * time.Minute
	mostDownloads = 1000
	// stagingName is the folder inside Options.DownloadDir that holds what is not whole yet.
	stagingName = ".partial"
)

// downloads are the files that our tabs have asked for.
type downloads struct {
	running map[string]*download
	saved   []string
	// landing is the folder that we told Chrome to write to, if any. It may be on another machine.
	landing string
	// bytes is the size of the saved files, and of those being saved.
	bytes  float64
	latest time.Time
	saving sync.WaitGroup
}

type download struct {
	name  string
	began time.Time
	size  float64
	whole bool
}

// directDownloads has Chrome report downloads. Where they go can be set only for a whole context, so
// the profile of an attached Chrome keeps its own folder, and ours are taken from that.
func (b *Browser) directDownloads() devtools.Pending[empty] {
	behavior := cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: b.context, EventsEnabled: new(true),
	}
	switch {
	case b.chrome.Attached && !b.chrome.isPooled:
		behavior.Behavior = cdpbrowser.SetDownloadBehaviorBehaviorDefault
	case b.options.DownloadDir != "":
		// Left to itself, a private context would ask where to save.
		if b.downloads.landing = b.stagingDir(); b.chrome.Attached {
			b.downloads.landing = chrome.TempPath(b.chrome.about.UserAgent)
		}
		behavior.Behavior, behavior.DownloadPath = cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, b.downloads.landing
	}
	return devtools.Send(b.root, cdpbrowser.SetDownloadBehavior, behavior)
}

func (b *Browser) stagingDir() string { return filepath.Join(b.options.DownloadDir, stagingName) }

func (b *Browser) downloadBegan(e cdpbrowser.EventDownloadWillBegin) {
	if t := b.tabShowing(e.FrameID); t != nil {
		t.requests.navigationStarted(e.FrameID)
	} else if b.chrome.Attached && !b.frameIDs[e.FrameID] {
		return
	}
	all := &b.downloads
	d := &download{name: savefile.Name(b.options.Secrets.Redact(e.SuggestedFilename)), began: time.Now()}
	all.running[e.GUID], all.latest = d, d.began
	switch {
	case b.options.DownloadDir == "":
		b.cancelDownloadLocked(e.GUID, "this run keeps no downloads")
	case len(all.saved)+len(all.running) > mostDownloads:
		b.cancelDownloadLocked(e.GUID, fmt.Sprintf("a run may download %d files", mostDownloads))
	default:
		b.events.Add(event.Event{Kind: event.DownloadStarted, Subject: d.name})
	}
}

func (b *Browser) downloadProgressed(e cdpbrowser.EventDownloadProgress) {
	all := &b.downloads
	d := all.running[e.GUID]
	if d == nil || d.whole {
		return
	}
	d.size = max(e.TotalBytes, e.ReceivedBytes)
	total := all.bytes
	for _, other := range all.running {
		total += other.size
	}
	switch {
	case d.size > b.limits.file:
		b.cancelDownloadLocked(e.GUID, "a file may have at most "+event.Size(b.limits.file))
	case total > b.limits.files:
		b.cancelDownloadLocked(e.GUID, "a run may download at most "+event.Size(b.limits.files))
	case e.State == cdpbrowser.DownloadProgressStateCanceled:
		b.endDownloadLocked(e.GUID, event.Event{Kind: event.DownloadFailed, Detail: cmp.Or(b.whyUnreachable(), "the connection broke, the site refused, or the disk is full")})
	case e.State == cdpbrowser.DownloadProgressStateCompleted:
		d.whole = true
		all.saving.Go(func() { b.saveDownload(e, d) })
	}
	// A small file can be whole before it can be cancelled.
	if all.running[e.GUID] == nil && e.State == cdpbrowser.DownloadProgressStateCompleted && !b.chrome.Attached {
		_ = os.Remove(filepath.Join(b.stagingDir(), e.GUID)) // Close tries again.
	}
}

// whyUnreachable names what keeps Chrome's files from us, if something is known to.
func (b *Browser) whyUnreachable() string {
	if b.chrome.Confined {
		return "a snap or flatpak Chrome cannot write to hidden or temporary folders; give --out a visible folder in your home"
	}
	return ""
}

func (b *Browser) saveDownload(e cdpbrowser.EventDownloadProgress, d *download) {
	path, err := b.takeDownload(e, d)
	b.update(func() {
		if err != nil {
			b.endDownloadLocked(e.GUID, event.Event{Kind: event.DownloadFailed, Detail: cmp.Or(b.whyUnreachable(), b.quote(err.Error(), 200))})
			return
		}
		b.downloads.saved, b.downloads.bytes = append(b.downloads.saved, path), b.downloads.bytes+d.size
		b.endDownloadLocked(e.GUID, event.Event{Kind: event.DownloadComplete, Value: filepath.Base(path), Number: int(d.size)})
	})
}

// takeDownload brings a whole file into our folder, and returns its path.
func (b *Browser) takeDownload(e cdpbrowser.EventDownloadProgress, d *download) (string, error) {
	staged, size := filepath.Join(b.stagingDir(), e.GUID), int64(e.ReceivedBytes)
	if b.chrome.Attached {
		// The path is a stranger's word, and may be of another machine.
		info, err := os.Lstat(e.FilePath)
		if err == nil && info.Mode().IsRegular() && info.Size() == size && !info.ModTime().Before(d.began.Add(-answerLimit)) {
			if path, err := savefile.Move(e.FilePath, b.options.DownloadDir, d.name); err == nil {
				return path, nil
			}
		}
		if staged, err = b.fetchDownload(e.FilePath, size); err != nil {
			return "", fmt.Errorf("it could not be fetched from the attached Chrome: %w", err)
		}
	}
	return savefile.Move(staged, b.options.DownloadDir, d.name)
}

// fetchDownload copies a file from Chrome's disk into the staging folder, and returns its path there.
func (b *Browser) fetchDownload(remote string, size int64) (string, error) {
	if err := os.MkdirAll(b.stagingDir(), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(b.stagingDir(), "")
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		defer cancel()
		_ = b.await(ctx, func() bool { return false }) // Until the Browser closes.
	}()
	if err := errors.Join(b.chrome.FetchFile(ctx, remote, size, file), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

func (b *Browser) abortDownload(id string) {
	devtools.Send(b.root, cdpbrowser.CancelDownload, cdpbrowser.CancelDownloadParams{GUID: id, BrowserContextID: b.context})
}

func (b *Browser) cancelDownloadLocked(id, reason string) {
	b.abortDownload(id)
	b.endDownloadLocked(id, event.Event{Kind: event.DownloadCancelled, Detail: reason})
}

func (b *Browser) endDownloadLocked(id string, outcome event.Event) {
	d := b.downloads.running[id]
	delete(b.downloads.running, id)
	outcome.Subject = d.name
	b.events.Retract(event.DownloadStarted, d.name)
	b.events.Add(outcome)
}

// busy reports whether a download is young enough for a picture to wait for it.
func (all *downloads) busy() bool {
	return len(all.running) > 0 && time.Since(all.latest) < quickDownload
}

// Downloads waits for the downloads in progress, for two minutes at most, and returns the absolute
// paths of the whole files. It returns those even with an error, which says that others are missing.
func (b *Browser) Downloads(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, downloadLimit, fmt.Errorf("still running after %s", downloadLimit))
	defer cancel()
	all := &b.downloads
	err := b.await(ctx, func() bool { return len(all.running) == 0 })
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, d := range all.running {
		return slices.Clone(all.saved), fmt.Errorf("the download of %q is not complete: %w", d.name, cmp.Or(err, errInterrupted))
	}
	return slices.Clone(all.saved), nil
}

// cancelDownloads has Chrome drop its partial files, wherever it keeps them.
func (b *Browser) cancelDownloads() {
	b.update(func() {
		for id, d := range b.downloads.running {
			if !d.whole {
				b.cancelDownloadLocked(id, "the browser is closing")
			}
		}
	})
}

// sweepDownloads removes what is not whole, once Chrome can add nothing.
func (b *Browser) sweepDownloads() error {
	b.downloads.saving.Wait()
	if b.options.DownloadDir == "" {
		return nil
	}
	_ = os.RemoveAll(b.downloads.landing) // An attached Chrome's may be another user's.
	return os.RemoveAll(b.stagingDir())
}
