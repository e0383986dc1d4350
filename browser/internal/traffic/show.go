package traffic

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/js"
	"github.com/fovea-agent/fovea/browser/internal/page"
)

const (
	// downloadsOrigin is where a download is shown. The name is reserved, so no server has it.
	downloadsOrigin = "https://downloads.invalid"
	// largestShown fits one message to Chrome, and longestShownText is laid out in a few seconds.
	largestShown, longestShownText = 50e6, 5e6
	mostListed                     = 20
	inert                          = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)

// moment matches a date, with any time after it, or a Unix time. Unlike stamp it matches no invoice's number.
var moment = regexp.MustCompile(`20\d\d[-_.]?[01]\d[-_.]?[0-3]\d([-_T ]?\d\d([-_.]?\d\d){1,2})?|\b1\d{9}(\d{3})?\b`)

// shownFile is a download as the one tab that was opened for it gets it.
type shownFile struct {
	address, kind string
	body          []byte
}

// Show opens a download in a new tab, by the name that it was saved as.
func (all *Downloads) Show(ctx context.Context, name string) error {
	w := all.window
	saved, _ := all.Wait(ctx) // One that is still missing is not offered.
	path, err := findDownload(saved, name)
	if err != nil {
		return page.Refuse("%s", w.Quote(err.Error(), 1000))
	}
	file, err := readShown(path)
	if err != nil {
		return page.Refuse("%q cannot be shown: %s", filepath.Base(path), w.Quote(err.Error(), 200))
	}
	return w.OpenAt(ctx, file.address, func(t *page.Tab) {
		for other := range all.shown {
			if w.TabShowingLocked(other.MainFrameID()) == nil {
				delete(all.shown, other)
			}
		}
		all.shown[t] = file
	})
}

// IsShownBy reports whether a tab shows one.
func (all *Downloads) IsShownBy(t *page.Tab) bool {
	main, err := t.Frame(t.MainFrameID())
	return err == nil && main.Origin == downloadsOrigin
}

// keepInert stops the scripts of a PDF, which no content security policy reaches.
func (all *Downloads) keepInert(a page.Attachment) {
	if _, isShown := all.shown[a.Tab]; isShown && !a.IsWorker {
		page.AddScript(a.Session, js.InertPDF)
	}
}

// serveLocked answers the request of a tab for the download that it was opened for, and reports whether it was one.
func (all *Downloads) serveLocked(t *page.Tab, r page.PausedRequest) bool {
	file, isShown := all.shown[t]
	if !isShown || !strings.HasPrefix(r.Request.URL, downloadsOrigin+"/") {
		return false
	}
	if r.ResourceType == network.ResourceTypeDocument && r.FrameID == t.MainFrameID() && sameAddress(r.Request.URL, file.address) {
		r.Answer(file.kind, inert, file.body)
	} else {
		r.Fail(network.ErrorReasonAborted)
	}
	return true
}

func sameAddress(a, b string) bool {
	a, _ = url.PathUnescape(a)
	b, _ = url.PathUnescape(b)
	return a == b
}

// findDownload takes the exact name or, since a replay's export bears another time, the one that differs only in that.
func findDownload(paths []string, name string) (string, error) {
	if i := slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == name }); i >= 0 {
		return paths[i], nil
	}
	alike := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return moment.ReplaceAllString(filepath.Base(path), "\x00") != moment.ReplaceAllString(name, "\x00")
	})
	switch {
	case len(alike) == 1:
		return alike[0], nil
	case len(paths) == 0:
		return "", errors.New("nothing has been downloaded, and only a download can be opened")
	}
	var names []string
	for _, path := range paths[max(len(paths)-mostListed, 0):] {
		names = append(names, strconv.Quote(filepath.Base(path)))
	}
	return "", fmt.Errorf("no download was saved as %q; the latest are %s", name, strings.Join(names, ", "))
}

func readShown(path string) (shownFile, error) {
	file := shownFile{address: downloadsOrigin + "/" + url.PathEscape(filepath.Base(path))}
	info, err := os.Lstat(path)
	switch {
	case err != nil, !info.Mode().IsRegular():
		return file, errors.New("it is no longer there")
	case info.Size() > largestShown:
		return file, fmt.Errorf("it has over %s", event.Size(largestShown))
	}
	content, err := os.ReadFile(path)
	if err == nil {
		file.kind, file.body, err = present(path, content)
	}
	return file, err
}

// present returns a file as something that can run no script. Markup is shown as its source.
func present(name string, content []byte) (kind string, body []byte, err error) {
	switch kind = http.DetectContentType(content); {
	case kind == "application/pdf":
		return kind, content, nil
	case strings.HasPrefix(kind, "image/") && !isPlainText(content): // "BM" begins a bitmap, and a list of BMWs.
		return kind, content, nil
	case !strings.HasPrefix(kind, "text/") && !isPlainText(content):
		return "", nil, errors.New("it is no text, picture or PDF")
	case len(content) > longestShownText:
		return "", nil, fmt.Errorf("it is a text of over %s", event.Size(longestShownText))
	case strings.EqualFold(filepath.Ext(name), ".svg"):
		return "text/html", []byte(`<img src="data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString(content) + `">`), nil
	case utf8.Valid(content):
		return "text/plain; charset=utf-8", content, nil
	}
	return "text/plain; charset=windows-1252", content, nil // A byte order mark overrides this.
}

func isPlainText(content []byte) bool {
	return utf8.Valid(content) && !bytes.Contains(content, []byte{0})
}
